//! Draws a document's blocks: paragraphs, headings, code, lists and pictures.

use iced::widget::{Column, column, container, image, row, space};
use iced::{Center, Element, Fill, Shrink, padding};

use super::{Message, Viewer};
use crate::markdown::{Block, Inline, site_of};
use crate::ui::design::style::{self, ACCENT, MUTED};
use crate::ui::design::theme::{self, LARGE, NORMAL, SMALL, TITLE};
use crate::ui::design::widgets::{
    Icon, hairline, icon, icon_button, line, link, passage, sideways,
};
use crate::ui::pictures::Picture;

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
            Block::Code { language, text } => code_block(language, text),
            Block::Quote { blocks } => {
                let bar = container(space())
                    .width(3)
                    .height(Fill)
                    .style(style::hairline);
                row![bar, self.blocks(blocks)]
                    .spacing(12)
                    .height(Shrink)
                    .into()
            }
            Block::List {
                start,
                items,
                ticks,
            } => self.list(*start, items, ticks),
            Block::Table { rows, columns } => self.table(rows, columns),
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
    fn list(
        self,
        first_number: Option<u64>,
        items: &'a [Vec<Block>],
        ticks: &[Option<bool>],
    ) -> Element<'a, Message> {
        let mut list = Column::new().spacing(4);
        for (index, (blocks, tick)) in (0..).zip(items.iter().zip(ticks)) {
            let marker: Element<'_, Message> = match (tick, first_number) {
                (Some(true), _) => icon(Icon::SquareCheck).style(style::toned(ACCENT)).into(),
                (Some(false), _) => icon(Icon::Square).style(style::toned(MUTED)).into(),
                (None, Some(first)) => passage(format!("{}.", first + index)).toned(MUTED).into(),
                (None, None) => passage("•").toned(MUTED).into(),
            };
            let marker = container(marker).align_right(28).center_y(1.5 * NORMAL);
            list = list.push(row![marker, self.blocks(blocks).spacing(4)].spacing(8));
        }
        list.into()
    }

    fn picture(self, address: &str, label: &str) -> Element<'a, Message> {
        let handle = self.pictures.get(&Picture::Web(address.into()));
        let picture = handle.map(|handle| container(image(handle)).max_height(240));
        let caption =
            link(format!("{label} ({})", site_of(address))).on_press(Message::Open(address.into()));
        column![picture, caption].spacing(4).into()
    }
}

fn code_block<'a>(language: &'a str, text: &'a str) -> Element<'a, Message> {
    let copy = icon_button(Icon::Copy, "Copy the code", Message::Copy(text.into()));
    let heading = row![line(language).small(), copy]
        .align_y(Center)
        .padding(padding::left(12).right(2).top(2));
    let code =
        container(passage(text).font(theme::CODE).size(SMALL)).padding(padding::all(12).top(0));
    container(column![heading, sideways(code)])
        .style(style::inset)
        .into()
}
