//! Text, icons and other marks that only show something.

use iced::widget::text::{IntoFragment, Wrapping};
use iced::widget::{Container, Text, container, space, text};
use iced::{Element, Fill};

use super::{Icon, passage};
use crate::ui::design::style::{self, DANGER, MUTED, Tone};
use crate::ui::design::theme::{self, LARGE, SMALL};

pub fn icon<'a>(icon: Icon) -> Text<'a> {
    text(char::from(icon))
        .font(theme::ICONS)
        .size(LARGE)
        .line_height(1.)
}

pub fn prose<'a>(words: impl IntoFragment<'a>) -> Text<'a> {
    text(words).wrapping(Wrapping::WordOrGlyph)
}

pub fn strong<'a>(words: impl IntoFragment<'a>) -> Text<'a> {
    prose(words).font(theme::STRONG)
}

pub fn small<'a>(words: impl IntoFragment<'a>) -> Text<'a> {
    prose(words).size(SMALL).style(style::toned(MUTED))
}

pub fn error_text<'a>(words: impl IntoFragment<'a>) -> Text<'a> {
    small(words).style(style::toned(DANGER))
}

pub fn code<'a, Message: 'a>(words: impl IntoFragment<'a>) -> Container<'a, Message> {
    container(passage(words).font(theme::CODE).size(SMALL))
        .padding([8, 12])
        .width(Fill)
        .style(style::inset)
}

pub fn tag<'a, Message: 'a>(label: impl IntoFragment<'a>, tone: Tone) -> Container<'a, Message> {
    let label = text(label)
        .size(SMALL)
        .wrapping(Wrapping::None)
        .style(style::toned(tone));
    container(label).padding([1, 6]).style(style::bubble)
}

pub fn dot<'a, Message: 'a>(tone: Tone) -> Container<'a, Message> {
    container(space())
        .width(8)
        .height(8)
        .style(style::dot(tone))
}

pub fn meter<'a, Message: 'a>(share: f32) -> Element<'a, Message> {
    iced::widget::progress_bar(0.0..=1., share)
        .girth(4)
        .style(style::meter)
        .into()
}
