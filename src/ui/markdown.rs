//! Draws a Markdown document, with a chip for each citation.

use iced::widget::text::Span;
use iced::widget::{
    Column, Row, button, column, container, image, rich_text, row, space, span, text,
};
use iced::{Center, Element, Fill, FillPortion, Font, Theme, border, padding};

use super::line::line;
use super::pictures::{Picture, Pictures};
use super::style::{self, MUTED};
use super::theme::{self, LARGE, NORMAL, SMALL, TITLE, tokens};
use super::widgets::{Icon, code, hairline, icon_button, link, prose, small, tip};
use crate::markdown::{Block, Inline, Source, Style, site_of, words_of};

const LEADING: f32 = 1.5;

#[derive(Debug, Clone)]
pub enum Message {
    Open(String),
    Copy(String),
}

#[derive(Clone, Copy)]
pub struct Pen<'a> {
    pub pictures: &'a Pictures,
    /// Spans take colours, and no style function.
    pub theme: &'a Theme,
}

impl<'a> Pen<'a> {
    pub fn blocks(self, blocks: &'a [Block]) -> Column<'a, Message> {
        column(blocks.iter().map(|block| self.block(block)))
            .spacing(10)
            .width(Fill)
    }

    fn block(self, block: &'a Block) -> Element<'a, Message> {
        match block {
            Block::Paragraph { inlines } => self.inlines(inlines, NORMAL, theme::BODY),
            Block::Heading { level, inlines } => {
                let size = [TITLE, LARGE]
                    .get(usize::from(*level).saturating_sub(1))
                    .copied()
                    .unwrap_or(NORMAL);
                container(self.inlines(inlines, size, theme::STRONG))
                    .padding(padding::top(4))
                    .into()
            }
            Block::Code { text } => {
                let copy = container(icon_button(
                    Icon::Copy,
                    "Copy the code",
                    Message::Copy(text.clone()),
                ))
                .align_right(Fill);
                iced::widget::hover(code(text), copy)
            }
            Block::Quote { blocks } => container(self.blocks(blocks))
                .padding([8, 12])
                .style(style::inset)
                .into(),
            Block::List { start, items } => {
                let item = |(place, blocks): (u64, &'a Vec<Block>)| {
                    let mark = start.map_or("•".into(), |start| format!("{}.", start + place));
                    row![
                        text(mark)
                            .line_height(LEADING)
                            .width(24)
                            .align_x(iced::Right)
                            .style(style::toned(MUTED)),
                        self.blocks(blocks).spacing(4)
                    ]
                    .spacing(8)
                    .into()
                };
                column((0..).zip(items).map(item)).spacing(4).into()
            }
            Block::Table { rows } => self.table(rows),
            Block::Rule => hairline(),
            Block::Picture { address, label } => {
                let shown = self
                    .pictures
                    .get(&Picture::Web(address.clone()))
                    .map(|handle| container(image(handle)).max_height(240));
                column![
                    shown,
                    link(format!("{label} ({})", site_of(address)))
                        .on_press(Message::Open(address.clone()))
                ]
                .spacing(4)
                .into()
            }
        }
    }

    /// A column's width follows its longest cell, within bounds.
    fn table(self, rows: &'a [Vec<Vec<Inline>>]) -> Element<'a, Message> {
        let length = |cell: &Vec<Inline>| {
            words_of(cell).chars().count()
                + 16 * cell
                    .iter()
                    .filter(|inline| matches!(inline, Inline::Chip { .. }))
                    .count()
        };
        let share = |place: usize| {
            rows.iter()
                .filter_map(|cells| cells.get(place))
                .map(length)
                .max()
                .unwrap_or(0)
                .min(48) as u16
                + 20
        };
        let shares: Vec<_> = (0..rows.first().map_or(0, Vec::len)).map(share).collect();
        let cell = |(inlines, share): (&'a Vec<Inline>, &u16)| {
            container(self.inlines(inlines, NORMAL, theme::BODY))
                .width(FillPortion(*share))
                .padding([6, 12])
                .into()
        };
        let lines = rows
            .iter()
            .flat_map(|cells| [hairline(), row(cells.iter().zip(&shares).map(cell)).into()])
            .skip(1);
        container(column(lines)).style(style::raised).into()
    }

    fn inlines(self, inlines: &'a [Inline], size: f32, font: Font) -> Element<'a, Message> {
        let run = |spans: Vec<Span<'a, String>>| {
            rich_text(spans)
                .size(size)
                .font(font)
                .line_height(LEADING)
                .wrapping(text::Wrapping::WordOrGlyph)
                .on_link_click(Message::Open)
                .into()
        };
        let piece = |words: &'a str, style: &Style| {
            if *style == Style::default() {
                prose(words)
                    .size(size)
                    .font(font)
                    .line_height(LEADING)
                    .into()
            } else {
                run(vec![self.span(words, style)])
            }
        };
        let spans = inlines.iter().map(|inline| {
            if let Inline::Text { text, style } = inline {
                Some(self.span(text, style))
            } else {
                None
            }
        });
        match (inlines, spans.collect()) {
            ([Inline::Text { text, style }], _) => piece(text, style),
            (_, Some(spans)) => run(spans),
            // Text cannot hold a widget, so a paragraph with chips is set word by word.
            _ => {
                let mut words = Row::new().align_y(Center);
                for inline in inlines {
                    words = match inline {
                        Inline::Text { text, style } => {
                            words.extend(text.split_inclusive(' ').map(|word| {
                                if word == "\n" {
                                    space().width(Fill).into()
                                } else {
                                    piece(word, style)
                                }
                            }))
                        }
                        Inline::Chip { site, sources } => words.push(self.chip(site, sources)),
                    };
                }
                words.wrap().into()
            }
        }
    }

    fn span(self, words: &'a str, style: &Style) -> Span<'a, String> {
        let tokens = tokens(self.theme);
        span(words)
            .font_maybe(
                style
                    .code
                    .then_some(theme::CODE)
                    .or((style.strong || style.emphasis).then_some(theme::STRONG)),
            )
            .background_maybe(style.code.then_some(tokens.hovered))
            .border(border::rounded(3))
            .strikethrough(style.struck)
            .color_maybe(style.link.as_ref().map(|_| tokens.accent))
            .link_maybe(style.link.clone())
    }

    fn chip(self, site: &'a str, sources: &'a [Source]) -> Element<'a, Message> {
        let Some(first) = sources.first() else {
            return space().into();
        };
        let more = (sources.len() > 1).then(|| small(format!("+{}", sources.len() - 1)));
        let chip = button(
            row![self.icon(first), text(site).size(SMALL), more]
                .spacing(4)
                .align_y(Center),
        )
        .padding(padding::all(1).left(3).right(7));
        let listed = column(sources.iter().map(|source| self.source(source)))
            .spacing(8)
            .width(320);
        tip(
            chip.style(style::chip)
                .on_press(Message::Open(first.address.clone())),
            listed,
        )
    }

    pub fn source(self, source: &'a Source) -> Element<'a, Message> {
        row![
            self.icon(source),
            column![line(&source.title), line(&source.address).small()]
        ]
        .spacing(8)
        .align_y(Center)
        .into()
    }

    pub fn icon(self, source: &Source) -> Element<'a, Message> {
        match self.pictures.get(&Picture::Icon(source.address.clone())) {
            Some(handle) => image(handle).width(14).height(14).into(),
            None => {
                let letter: String = crate::markdown::short_name(&source.address)
                    .chars()
                    .take(1)
                    .flat_map(char::to_uppercase)
                    .collect();
                let letter = text(letter)
                    .size(9)
                    .font(theme::STRONG)
                    .color(tokens(self.theme).page);
                container(letter).center(14).style(style::dot(MUTED)).into()
            }
        }
    }
}

/// The pictures that drawing these needs.
pub fn pictures_in(blocks: &[Block]) -> Vec<Picture> {
    let of = |block: &Block| match block {
        Block::Picture { address, .. } => vec![Picture::Web(address.clone())],
        Block::Quote { blocks } => pictures_in(blocks),
        Block::List { items, .. } => items.iter().flat_map(|item| pictures_in(item)).collect(),
        _ => Vec::new(),
    };
    blocks.iter().flat_map(of).collect()
}

impl Message {
    pub fn carry_out<T>(self, hub: &crate::hub::Hub) -> iced::Task<T> {
        match self {
            Self::Open(address) => super::open_link(hub, &address),
            Self::Copy(text) => return iced::clipboard::write(text),
        }
        iced::Task::none()
    }
}
