//! Draws the styled text inside a block.

use iced::widget::text::Span;
use iced::widget::{Row, space, span};
use iced::{Center, Element, Fill, Font, font};

use super::{Message, Viewer};
use crate::markdown::{Inline, Style};
use crate::ui::design::theme::{self, tokens};
use crate::ui::design::widgets::Passage;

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
                Inline::Text { text, style } => spans.push(self.span(text, style, font)),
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
        rich(vec![self.span(words, style, font)], size, font)
    }

    fn span(self, words: &'a str, style: &Style, around: Font) -> Span<'a, String> {
        let tokens = tokens(self.theme);
        let upright = if style.strong { theme::STRONG } else { around };
        let font = if style.code {
            theme::CODE
        } else if style.emphasis {
            Font {
                style: font::Style::Italic,
                ..upright
            }
        } else {
            upright
        };
        span(words)
            .font(font)
            .background_maybe(style.code.then_some(tokens.hovered))
            .strikethrough(style.struck)
            .color_maybe(style.link.is_some().then_some(tokens.accent))
            .link_maybe(style.link.clone())
    }
}

fn rich<'a>(spans: Vec<Span<'a, String>>, size: f32, font: Font) -> Element<'a, Message> {
    Passage::of_spans(spans)
        .size(size)
        .font(font)
        .on_link(Message::Open)
        .into()
}
