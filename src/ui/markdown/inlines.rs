//! Draws the styled text inside a block.

use iced::widget::text::{Span, Wrapping};
use iced::widget::{Row, rich_text, space, span};
use iced::{Center, Element, Fill, Font, border};

use super::{LINE_HEIGHT, Message, Viewer};
use crate::markdown::{Inline, Style};
use crate::ui::design::theme::{self, tokens};
use crate::ui::design::widgets::prose;

impl<'a> Viewer<'a> {
    pub(super) fn inlines(
        self,
        inlines: &'a [Inline],
        size: f32,
        font: Font,
    ) -> Element<'a, Message> {
        if let [Inline::Text { text, style }] = inlines {
            return self.styled(text, style, size, font);
        }
        let mut spans = Vec::new();
        for inline in inlines {
            match inline {
                Inline::Text { text, style } => spans.push(self.span(text, style)),
                Inline::Chip { .. } => return self.word_by_word(inlines, size, font),
            }
        }
        rich(spans, size, font)
    }

    /// Text cannot hold a widget, so a paragraph with chips is a wrapping row of single words.
    fn word_by_word(self, inlines: &'a [Inline], size: f32, font: Font) -> Element<'a, Message> {
        let mut words = Row::new().align_y(Center);
        for inline in inlines {
            match inline {
                Inline::Chip { site, sources } => words = words.push(self.chip(site, sources)),
                Inline::Text { text, style } => {
                    for word in text.split_inclusive(' ') {
                        words = match word {
                            "\n" => words.push(space().width(Fill)),
                            _ => words.push(self.styled(word, style, size, font)),
                        };
                    }
                }
            }
        }
        words.wrap().into()
    }

    fn styled(self, words: &'a str, style: &Style, size: f32, font: Font) -> Element<'a, Message> {
        if *style != Style::default() {
            return rich(vec![self.span(words, style)], size, font);
        }
        prose(words)
            .size(size)
            .font(font)
            .line_height(LINE_HEIGHT)
            .into()
    }

    fn span(self, words: &'a str, style: &Style) -> Span<'a, String> {
        let tokens = tokens(self.theme);
        let font = if style.code {
            Some(theme::CODE)
        } else {
            (style.strong || style.emphasis).then_some(theme::STRONG)
        };
        span(words)
            .font_maybe(font)
            .background_maybe(style.code.then_some(tokens.hovered))
            .border(border::rounded(3))
            .strikethrough(style.struck)
            .color_maybe(style.link.is_some().then_some(tokens.accent))
            .link_maybe(style.link.clone())
    }
}

fn rich<'a>(spans: Vec<Span<'a, String>>, size: f32, font: Font) -> Element<'a, Message> {
    rich_text(spans)
        .size(size)
        .font(font)
        .line_height(LINE_HEIGHT)
        .wrapping(Wrapping::WordOrGlyph)
        .on_link_click(Message::Open)
        .into()
}
