//! Controls that hold a value.

use iced::widget::text::Wrapping;
use iced::widget::{TextInput, button, container, row, text, text_input, toggler};
use iced::{Center, Element, padding};

use super::{Icon, icon};
use crate::ui::design::style;
use crate::ui::design::theme::SMALL;

/// One of the choices in [`segments`].
pub struct Segment<'a, Message> {
    pub label: &'a str,
    pub is_chosen: bool,
    pub on_press: Message,
}

/// One of the entries in [`chips`].
pub struct Chip<Message> {
    pub label: String,
    pub on_remove: Message,
}

pub fn field<'a, Message: Clone + 'a>(hint: &str, value: &str) -> TextInput<'a, Message> {
    text_input(hint, value).padding([6, 10]).style(style::field)
}

pub fn switch<'a, Message: 'a>(
    on: bool,
    toggled: impl Fn(bool) -> Message + 'a,
) -> Element<'a, Message> {
    toggler(on)
        .size(20)
        .on_toggle(toggled)
        .style(style::switch)
        .into()
}

pub fn tick_box<'a, Message: 'a>(
    label: &'a str,
    is_ticked: bool,
    toggled: impl Fn(bool) -> Message + 'a,
) -> Element<'a, Message> {
    iced::widget::checkbox(is_ticked)
        .label(label)
        .on_toggle(toggled)
        .style(style::tick_box)
        .into()
}

pub fn picker<'a, Message: Clone + 'a>(
    hint: &str,
    labels: Vec<String>,
    chosen: Option<String>,
    picked: impl Fn(String) -> Message + 'a,
) -> Element<'a, Message> {
    iced::widget::pick_list(labels, chosen, picked)
        .placeholder(hint)
        .padding([6, 10])
        .style(style::picker)
        .menu_style(style::picker_menu)
        .into()
}

/// Shows a few choices side by side, of which one is chosen.
pub fn segments<'a, Message: Clone + 'a>(
    choices: impl IntoIterator<Item = Segment<'a, Message>>,
) -> Element<'a, Message> {
    let choices = row(choices.into_iter().map(segment)).spacing(2).wrap();
    container(choices).padding(2).style(style::inset).into()
}

fn segment<'a, Message: Clone + 'a>(choice: Segment<'a, Message>) -> Element<'a, Message> {
    let segment = button(text(choice.label).wrapping(Wrapping::None))
        .padding([4, 10])
        .on_press(choice.on_press);
    if choice.is_chosen {
        segment.style(style::plain_button).into()
    } else {
        segment.style(style::quiet_button(false)).into()
    }
}

/// Shows the entries of a list, each with a button that removes it.
pub fn chips<'a, Message: Clone + 'a>(
    entries: impl IntoIterator<Item = Chip<Message>>,
) -> Element<'a, Message> {
    row(entries.into_iter().map(chip))
        .spacing(4)
        .wrap()
        .vertical_spacing(4)
        .into()
}

fn chip<'a, Message: Clone + 'a>(entry: Chip<Message>) -> Element<'a, Message> {
    let label = text(entry.label).size(SMALL).wrapping(Wrapping::None);
    let remove = button(icon(Icon::X).size(SMALL))
        .padding(4)
        .style(style::quiet_button(false))
        .on_press(entry.on_remove);
    container(row![label, remove].spacing(2).align_y(Center))
        .padding(padding::all(2).left(8))
        .style(style::inset)
        .into()
}
