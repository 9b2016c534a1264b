//! A drop-down's options.

use iced::Element;
use iced::widget::container;

use super::{CURRENT, Message, Popup};
use crate::browser::{ListOption, PersonInput};
use crate::ui::design::style::MUTED;
use crate::ui::design::widgets::{Icon, MENU_ITEM_HEIGHT, line, menu_item};

const WIDTH_OF_A_LETTER: f32 = 8.;
const WIDTH_BESIDE_A_LABEL: f32 = 64.;
const WIDEST: f32 = 480.;

pub fn popup(options: &[ListOption], field_width: f32) -> Popup<'_> {
    let mut rows = Vec::new();
    for group in options.chunk_by(|one, next| one.group == next.group) {
        let name = &group[0].group;
        rows.extend((!name.is_empty()).then(|| inert(line(name).small().strong(), 8.)));
        rows.extend(group.iter().map(item));
    }
    let longest = options
        .iter()
        .map(|option| option.label.chars().count())
        .max()
        .unwrap_or(0);
    let width = (longest as f32 * WIDTH_OF_A_LETTER + WIDTH_BESIDE_A_LABEL).min(WIDEST);
    Popup::menu(rows, width.max(field_width))
}

fn item(option: &ListOption) -> Element<'_, Message> {
    if !option.enabled {
        return inert(line(&option.label).toned(MUTED), 32.);
    }
    let pick = Message::Send(vec![PersonInput::Pick(Some(option.index))]);
    let item =
        container(menu_item(option.chosen.then_some(Icon::Check), &option.label).on_press(pick));
    if option.chosen {
        item.id(CURRENT).into()
    } else {
        item.into()
    }
}

fn inert<'a>(label: impl Into<Element<'a, Message>>, indent: f32) -> Element<'a, Message> {
    container(label)
        .center_y(MENU_ITEM_HEIGHT)
        .padding([0., indent])
        .into()
}
