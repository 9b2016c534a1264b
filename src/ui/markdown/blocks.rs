//! Draws a document's blocks: paragraphs, headings, code, lists and pictures.

use iced::widget::{Column, column, container, image, row, space, span};
use iced::{Center, Element, Fill, Shrink, padding};

use super::{Message, Viewer};
use crate::markdown::{Block, Inline, Token, Tokens, site_of};
use crate::ui::design::style::{self, ACCENT, DANGER, MUTED, SUCCESS, TEXT, Tone, WARNING};
use crate::ui::design::theme::{self, LARGE, NORMAL, SMALL, TITLE};
use crate::ui::design::widgets::{
    Icon, Passage, hairline, icon_button, line, link, passage, sideways,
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
            Block::Code {
                language,
                text,
                tokens,
            } => self.code(language, text, tokens),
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
            let (marker, copied) = match (tick, first_number) {
                (Some(true), _) => (tick_mark(Icon::SquareCheck).toned(ACCENT), "- [x]".into()),
                (Some(false), _) => (tick_mark(Icon::Square).toned(MUTED), "- [ ]".into()),
                (None, Some(first)) => {
                    let number = format!("{}.", first + index);
                    (passage(number.clone()).toned(MUTED), number)
                }
                (None, None) => (passage("•").toned(MUTED), "-".into()),
            };
            let marker = marker.copied_as(format!("{}{copied} ", "    ".repeat(self.list_depth)));
            let inside = Self {
                list_depth: self.list_depth + 1,
                ..self
            };
            let item = row![
                container(marker).align_right(28),
                inside.blocks(blocks).spacing(4)
            ];
            list = list.push(item.spacing(8));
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

    fn code(self, language: &'a str, text: &'a str, tokens: &Tokens) -> Element<'a, Message> {
        let copy = icon_button(Icon::Copy, "Copy the code", Message::Copy(text.into()));
        let heading = row![line(language).small(), copy]
            .align_y(Center)
            .padding(padding::left(12).right(2).top(2));
        let coloured = tokens.iter().map(|(piece, token)| {
            span(&text[piece.clone()]).color(tone_of(*token)(theme::tokens(self.theme)))
        });
        let code = if tokens.is_empty() {
            passage(text)
        } else {
            Passage::of_spans(coloured.collect())
        };
        let code = container(code.font(theme::CODE).size(SMALL)).padding(padding::all(12).top(0));
        container(column![heading, sideways(code)])
            .style(style::inset)
            .into()
    }
}

fn tick_mark<'a>(symbol: Icon) -> Passage<'a, Message> {
    passage(char::from(symbol)).font(theme::ICONS)
}

fn tone_of(token: Token) -> Tone {
    match token {
        Token::Plain => TEXT,
        Token::Comment => MUTED,
        Token::Keyword => ACCENT,
        Token::Quoted => SUCCESS,
        Token::Constant => WARNING,
        Token::Name => |tokens| tokens.name_in_code,
        Token::Removed => DANGER,
    }
}
