//! Buttons, by role.

use iced::widget::text::{IntoFragment, Wrapping};
use iced::widget::{Button, button, container, row, text};
use iced::{Center, Element, Fill};

use super::{Icon, icon, line, prose, with_tooltip};
use crate::ui::design::style::{self, MUTED};
use crate::ui::design::theme::{self, LARGE, SMALL};

pub fn plain_button<'a, Message: 'a>(label: impl IntoFragment<'a>) -> Button<'a, Message> {
    button(text(label).wrapping(Wrapping::None))
        .padding([6, 12])
        .style(style::plain_button)
}

pub fn main_button<'a, Message: 'a>(label: &'a str) -> Button<'a, Message> {
    button(text(label).font(theme::STRONG).wrapping(Wrapping::None))
        .padding([6, 12])
        .style(style::main_button)
}

pub fn danger_button<'a, Message: 'a>(label: &'a str) -> Button<'a, Message> {
    plain_button(label).style(style::danger_button)
}

pub fn stop_button<'a, Message: Clone + 'a>(message: Message) -> Element<'a, Message> {
    let label = row![icon(Icon::CircleStop), text("Stop").font(theme::STRONG)];
    button(label.spacing(6).align_y(Center))
        .padding([6, 12])
        .style(style::danger_button)
        .on_press(message)
        .into()
}

/// `meaning` is both its tooltip and its id. Without a message, it is disabled.
pub fn icon_button<'a, Message: Clone + 'a>(
    symbol: Icon,
    meaning: impl Into<String>,
    message: impl Into<Option<Message>>,
) -> Element<'a, Message> {
    let meaning = meaning.into();
    let button = button(icon(symbol))
        .padding(7)
        .style(style::quiet_button(false))
        .on_press_maybe(message.into());
    with_tooltip(
        container(button).id(meaning.clone()),
        text(meaning).size(SMALL),
    )
}

/// A row of a menu or a list. One without an icon leaves the room for it.
pub fn menu_item<'a, Message: 'a>(
    symbol: Option<Icon>,
    label: impl AsRef<str>,
) -> Button<'a, Message> {
    let symbol = symbol.map(|symbol| icon(symbol).style(style::toned(MUTED)));
    let content = row![container(symbol).width(LARGE), line(label)];
    button(content.spacing(8).align_y(Center))
        .padding([7, 8])
        .width(Fill)
        .style(style::quiet_button(false))
}

pub fn link<'a, Message: 'a>(label: impl IntoFragment<'a>) -> Button<'a, Message> {
    button(prose(label).size(SMALL))
        .padding(0)
        .style(style::link)
}
