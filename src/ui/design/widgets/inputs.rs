//! Controls that hold a value.

use iced::keyboard::key::Named;
use iced::widget::button::Status;
use iced::widget::text::Wrapping;
use iced::widget::{TextInput, container, row, text, text_input, toggler};
use iced::{Center, Element, padding};

use super::control::with_list;
use super::{Icon, button, icon, pressable};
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

pub fn switch<'a, Message: Clone + 'a>(
    on: bool,
    toggled: impl Fn(bool) -> Message + 'a,
) -> Element<'a, Message> {
    let on_key = toggled(!on);
    let switch = toggler(on).size(20).on_toggle(toggled).style(style::switch);
    pressable(switch, Some(on_key))
}

pub fn tick_box<'a, Message: Clone + 'a>(
    label: &'a str,
    is_ticked: bool,
    toggled: impl Fn(bool) -> Message + 'a,
) -> Element<'a, Message> {
    let on_key = toggled(!is_ticked);
    let tick_box = iced::widget::checkbox(is_ticked)
        .label(label)
        .on_toggle(toggled)
        .style(style::tick_box);
    pressable(tick_box, Some(on_key))
}

/// The arrow keys go through its choices.
pub fn picker<'a, Message: Clone + 'a>(
    hint: &str,
    labels: Vec<String>,
    chosen: Option<String>,
    picked: impl Fn(String) -> Message + 'a,
) -> Element<'a, Message> {
    let at = labels
        .iter()
        .position(|label| Some(label) == chosen.as_ref());
    let next = at.and_then(|at| labels.get(at + 1)).or(labels.first());
    let previous = at.and_then(|at| labels[..at].last()).or(labels.last());
    let [next, previous] = [next, previous].map(|label| label.cloned().map(&picked));
    let list = iced::widget::pick_list(labels, chosen, picked)
        .placeholder(hint)
        .padding([6, 10])
        .style(style::picker)
        .menu_style(style::picker_menu);
    with_list(list, move |key| match key {
        Named::ArrowUp => previous.clone(),
        Named::ArrowDown => next.clone(),
        _ => None,
    })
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
        // Shading it under the pointer would make it look like the others.
        segment
            .style(|theme, _| style::plain_button(theme, Status::Active))
            .into()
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
