//! Turns the text of a field with several lines into lines of a view.
//!
//! The text is redacted whole, before it is cut or searched, so that neither gives a secret away.

use std::ops::Range;

use serde::Deserialize;

use crate::browser::view::wording::EDGE;
use crate::guard::Secrets;

/// How many characters of a field's text the outline shows.
const LONGEST_START: usize = 2_000;
/// A longer line is continued on the next, so that it fits in a part.
const LONGEST_LINE: usize = 2_000;
/// In the outline, a field's text stands between a line that starts so and one of the two endings.
const START: &str = "(text of ";
const END: &str = "(end of text)";
const MORE_IN_TEXT_VIEW: &str = "(the text view has all of the text)";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FieldText {
    /// The index of its field among those that the script's answer refers to.
    pub field: usize,
    /// The field's number, as the script writes it.
    mark: String,
    /// Of a very long text, this is only the start.
    text: String,
    /// How many lines all of the text has.
    lines: usize,
    /// If this is false, the text is only what an editor draws.
    is_exact: bool,
    extent: Extent,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "lowercase")]
enum Extent {
    Start,
    Whole,
    Matching(String),
}

impl FieldText {
    pub fn into_lines(self, secrets: &Secrets) -> Vec<String> {
        let redacted = secrets.redact(&self.text);
        let lines: Vec<_> = redacted.as_str().split('\n').collect();
        match &self.extent {
            Extent::Matching(words) => self.matches(&lines, words),
            Extent::Start => self.block(&lines, LONGEST_START),
            Extent::Whole => self.block(&lines, usize::MAX),
        }
    }

    fn block(&self, lines: &[&str], most: usize) -> Vec<String> {
        let mut shown = vec![self.heading()];
        let mut size = 0;
        let mut is_cut = self.text.split('\n').count() < self.lines;
        for piece in lines.iter().flat_map(|line| pieces_of(line)) {
            if size >= most {
                is_cut = true;
                break;
            }
            size += piece.chars().count() + 1;
            shown.push(piece);
        }

        let ending = match self.extent {
            Extent::Start if is_cut || !self.is_exact => MORE_IN_TEXT_VIEW,
            _ if is_cut => "(the rest is too long to show)",
            _ => END,
        };
        shown.push(format!("{EDGE}{ending}"));
        shown
    }

    fn heading(&self) -> String {
        let Self { mark, lines, .. } = self;
        match lines {
            _ if !self.is_exact => format!("{EDGE}{START}{mark}, as far as it is drawn:)"),
            1 => format!("{EDGE}{START}{mark}:)"),
            _ => format!("{EDGE}{START}{mark}, {lines} lines:)"),
        }
    }

    fn matches(&self, lines: &[&str], words: &str) -> Vec<String> {
        let wanted = fold(words);
        let mut found = Vec::new();
        for (index, line) in lines.iter().enumerate() {
            let place = if self.is_exact {
                format!("line {}", index + 1)
            } else {
                "text".into()
            };
            for piece in pieces_of(line) {
                if fold(&piece).contains(&wanted) {
                    found.push(format!("{EDGE}{} {place}: {EDGE}{piece}", self.mark));
                }
            }
        }
        found
    }
}

/// Where an outline has the texts of fields, each with its heading and its ending.
pub fn blocks_in(outline: &[String]) -> Vec<Range<usize>> {
    let mut blocks = Vec::new();
    let mut start = None;
    for (index, line) in outline.iter().enumerate() {
        if line.starts_with(START) {
            start = Some(index);
        } else if line == END || line == MORE_IN_TEXT_VIEW {
            blocks.extend(start.take().map(|start| start..index + 1));
        }
    }
    blocks
}

/// Keeps tabs. Other control characters become spaces, since some of them are the script's marks.
pub fn printable(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() && character != '\t',
        " ",
    )
}

/// One piece, unless the line is very long. Each piece that is continued ends in `↩`.
fn pieces_of(line: &str) -> Vec<String> {
    let mut rest = line;
    let mut pieces = Vec::new();
    while let Some((limit, _)) = rest.char_indices().nth(LONGEST_LINE) {
        let end = rest[..limit].rfind(' ').map_or(limit, |space| space + 1);
        pieces.push(format!("{}↩", printable(&rest[..end])));
        rest = &rest[end..];
    }
    pieces.push(printable(rest));
    pieces
}

fn fold(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    words
        .join(" ")
        .to_lowercase()
        .replace(['‘', '’', '“', '”', '"'], "'")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_line_is_continued_and_loses_nothing() {
        let line = format!("\t{}{}", "wörd ".repeat(900), "x".repeat(2_500));
        let pieces = pieces_of(&line);
        assert!(
            pieces
                .iter()
                .all(|piece| piece.chars().count() <= LONGEST_LINE + 1)
        );
        assert_eq!(pieces.concat().replace('↩', ""), line);
    }
}
