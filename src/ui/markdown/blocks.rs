//! Draws a document's blocks: paragraphs, headings, code, lists, tables and pictures.

use iced::widget::{Column, column, container, hover, image, row, text};
use iced::{Element, Fill, FillPortion, Right, padding};

use super::{LINE_HEIGHT, Message, Viewer};
use crate::markdown::{Block, Inline, site_of, words_of};
use crate::ui::design::style::{self, MUTED};
use crate::ui::design::theme::{self, LARGE, NORMAL, TITLE};
use crate::ui::design::widgets::{Icon, code, divided, hairline, icon_button, link};
use crate::ui::pictures::Picture;

/// A table's columns are measured in characters, and a chip counts as this many.
const CHIP_LENGTH: usize = 16;
const LONGEST_CELL: usize = 48;
/// This is added to every column, so that one with short cells still has room.
const COLUMN_BASE: u16 = 20;

/// The cells of one row of a table.
type Cells = Vec<Vec<Inline>>;

impl<'a> Viewer<'a> {
    pub fn blocks(self, blocks: &'a [Block]) -> Column<'a, Message> {
        column(blocks.iter().map(|block| self.block(block)))
            .spacing(10)
            .width(Fill)
    }

    fn block(self, block: &'a Block) -> Element<'a, Message> {
        match block {
            Block::Paragraph { inlines } => self.inlines(inlines, NORMAL, theme::BODY),
            Block::Heading { level, inlines } => self.heading(usize::from(*level), inlines),
            Block::Code { text } => code_block(text),
            Block::Quote { blocks } => container(self.blocks(blocks))
                .padding([8, 12])
                .style(style::inset)
                .into(),
            Block::List { start, items } => self.list(*start, items),
            Block::Table { rows } => self.table(rows),
            Block::Rule => hairline(),
            Block::Picture { address, label } => self.picture(address, label),
        }
    }

    fn heading(self, level: usize, inlines: &'a [Inline]) -> Element<'a, Message> {
        let size = match level {
            0 | 1 => TITLE,
            2 => LARGE,
            _ => NORMAL,
        };
        container(self.inlines(inlines, size, theme::STRONG))
            .padding(padding::top(4))
            .into()
    }

    /// A list with a first number is numbered, and any other has bullets.
    fn list(self, first_number: Option<u64>, items: &'a [Vec<Block>]) -> Element<'a, Message> {
        let mut list = Column::new().spacing(4);
        for (index, blocks) in (0..).zip(items) {
            let marker = match first_number {
                Some(first) => format!("{}.", first + index),
                None => "•".into(),
            };
            let marker = text(marker)
                .line_height(LINE_HEIGHT)
                .width(24)
                .align_x(Right)
                .style(style::toned(MUTED));
            list = list.push(row![marker, self.blocks(blocks).spacing(4)].spacing(8));
        }
        list.into()
    }

    fn table(self, rows: &'a [Cells]) -> Element<'a, Message> {
        let columns = rows.first().map_or(0, Vec::len);
        let shares: Vec<_> = (0..columns)
            .map(|index| column_share(rows, index))
            .collect();
        let cell = |(inlines, share): (&'a Vec<Inline>, &u16)| {
            container(self.inlines(inlines, NORMAL, theme::BODY))
                .width(FillPortion(*share))
                .padding([6, 12])
                .into()
        };
        let rows = rows
            .iter()
            .map(|cells| row(cells.iter().zip(&shares).map(cell)).into());
        container(divided(rows)).style(style::raised).into()
    }

    fn picture(self, address: &str, label: &str) -> Element<'a, Message> {
        let handle = self.pictures.get(&Picture::Web(address.into()));
        let picture = handle.map(|handle| container(image(handle)).max_height(240));
        let caption =
            link(format!("{label} ({})", site_of(address))).on_press(Message::Open(address.into()));
        column![picture, caption].spacing(4).into()
    }
}

fn code_block(text: &str) -> Element<'_, Message> {
    let copy = icon_button(Icon::Copy, "Copy the code", Message::Copy(text.into()));
    hover(code(text), container(copy).align_right(Fill))
}

/// A column's share of the width follows its longest cell, within bounds.
fn column_share(rows: &[Cells], index: usize) -> u16 {
    let cells = rows.iter().filter_map(|cells| cells.get(index));
    let longest = cells.map(|cell| cell_length(cell)).max().unwrap_or(0);
    longest.min(LONGEST_CELL) as u16 + COLUMN_BASE
}

fn cell_length(cell: &[Inline]) -> usize {
    let chips = cell
        .iter()
        .filter(|inline| matches!(inline, Inline::Chip { .. }));
    words_of(cell).chars().count() + CHIP_LENGTH * chips.count()
}
