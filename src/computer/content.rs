//! Reads one document, table or field in full. Everything here blocks.

use std::time::{Duration, Instant};

use errand_platform::accessibility::{Node, Reader, Role, Tree};
use errand_platform::screen::Window;

use super::outline::{is_secret, words_of};
use super::{Error, Result};

pub const LONGEST_TEXT: usize = 1_000_000;
const TABLE_DEADLINE: Duration = Duration::from_secs(20);
/// A sheet does not say where its data ends. It is taken to end before this many empty rows or columns.
pub const EMPTY_ROWS: u32 = 50;
const EMPTY_COLUMNS: u32 = 8;
const MOST_COLUMNS: u32 = 200;

pub struct Content {
    /// It has yet to be redacted.
    pub text: String,
    pub end: End,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum End {
    Whole,
    /// A sheet was read until its rows stayed empty.
    AtEmptyRows,
    /// An app may tell only of the part of a document that is near its view.
    AsFarAsTold,
    Cut,
}

pub fn read(reader: &Reader, window: &Window, tree: &Tree, node: &Node) -> Result<Content> {
    if is_secret(node) {
        return Err(Error::SecretContent);
    }
    let text_of = |node: &Node| reader.text(window, node, LONGEST_TEXT);
    match node.role {
        Role::Table => read_table(reader, window, node),
        Role::Pane => Err(Error::Unreadable),
        Role::Document => {
            let inner = tree
                .nodes
                .iter()
                .skip_while(|other| other.id != node.id)
                .skip(1);
            let inner = inner
                .take_while(|other| other.area == node.area)
                .filter(|other| !is_secret(other));
            let is_inside = |other: &&Node| {
                other.bounds.width == 0 || node.bounds.overlap(other.bounds).is_some()
            };
            let whole = |part: &Node| match part.value.chars().count()
                < errand_platform::accessibility::LONGEST_VALUE
            {
                true => words_of(part).to_owned(),
                false => text_of(part).unwrap_or_else(|| part.value.clone()),
            };
            let text = Vec::from_iter(inner.filter(is_inside).map(whole)).join("\n");
            Ok(Content {
                text,
                end: End::AsFarAsTold,
            })
        }
        _ => {
            let text = text_of(node).unwrap_or_else(|| words_of(node).into());
            let end = if text.chars().count() >= LONGEST_TEXT {
                End::Cut
            } else {
                End::Whole
            };
            Ok(Content { text, end })
        }
    }
}

/// Gives a line for each row from the first, with tabs between its cells.
fn read_table(reader: &Reader, window: &Window, table: &Node) -> Result<Content> {
    let deadline = Instant::now() + TABLE_DEADLINE;
    let used_width = |block: &[Vec<String>]| {
        let widths = block
            .iter()
            .filter_map(|row| row.iter().rposition(|cell| !cell.is_empty()));
        widths.max().map_or(0, |last| last as u32 + 1)
    };
    let mut rows: Vec<Vec<String>> = Vec::new();
    let mut width = 2 * EMPTY_COLUMNS;
    let end = loop {
        let first = rows.len() as u32;
        let block = reader
            .cells(window, table, first..first + EMPTY_ROWS, 0..width)
            .ok_or(Error::Unreadable)?;
        let used = used_width(&block);
        let is_wider = block.first().is_some_and(|row| row.len() as u32 == width);
        if is_wider && used + EMPTY_COLUMNS > width && width < MOST_COLUMNS {
            width = MOST_COLUMNS.min(2 * width);
            continue;
        }
        let is_last = (block.len() as u32) < EMPTY_ROWS;
        rows.extend(block);
        if used == MOST_COLUMNS || Instant::now() > deadline {
            break End::Cut;
        } else if is_last {
            break End::Whole;
        } else if used == 0 {
            break End::AtEmptyRows;
        }
    };
    // A tab or a line end inside a cell would shift all that follows it.
    let cell_text = |cell: &String| cell.replace('\t', " ").replace('\n', " ⏎ ");
    let line_of = |row: &Vec<String>| {
        Vec::from_iter(row.iter().map(cell_text))
            .join("\t")
            .trim_end_matches('\t')
            .to_owned()
    };
    let text = Vec::from_iter(rows.iter().map(line_of)).join("\n");
    Ok(Content {
        text: text.trim_end_matches('\n').into(),
        end,
    })
}
