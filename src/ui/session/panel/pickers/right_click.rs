//! The menu for a right click on a page that has none of its own.

use super::{Message, Popup};
use crate::browser::{Button, MenuTarget, PersonInput, PickerArea, selection_modifier};
use crate::keys::Key;
use crate::ui::design::widgets::{Icon, menu_item};

const WIDTH: f32 = 240.;

pub fn popup(target: &MenuTarget, pointer: Option<PickerArea>) -> Popup<'_> {
    let mut items = Vec::new();
    if let Some(link) = &target.link {
        items.extend(pointer.map(|at| {
            (
                Icon::ExternalLink,
                "Open the link in a new tab",
                middle_click(at),
            )
        }));
        items.push((
            Icon::Link,
            "Copy the link's address",
            Message::Copy(link.clone()),
        ));
    }
    if let Some(picture) = &target.picture {
        items.push((
            Icon::Image,
            "Copy the picture's address",
            Message::Copy(picture.clone()),
        ));
    }
    if target.has_selection {
        items.extend(
            target
                .is_editable
                .then(|| (Icon::Scissors, "Cut", shortcut('x'))),
        );
        items.push((Icon::Copy, "Copy", shortcut('c')));
    }
    if target.is_editable {
        items.push((Icon::ClipboardPaste, "Paste", Message::Paste));
        items.push((Icon::TextCursor, "Select all", shortcut('a')));
    }
    if items.is_empty() {
        items.extend([
            (
                Icon::ArrowLeft,
                "Back",
                Message::close_and([PersonInput::Back]),
            ),
            (
                Icon::ArrowRight,
                "Forward",
                Message::close_and([PersonInput::Forward]),
            ),
            (
                Icon::RotateCw,
                "Reload",
                Message::close_and([PersonInput::Reload]),
            ),
        ]);
    }

    let items = items
        .into_iter()
        .map(|(symbol, label, message)| menu_item(Some(symbol), label).on_press(message).into());
    Popup::menu(items.collect(), WIDTH)
}

/// Chromium then opens the link as it would for the person, with its referrer and the guards.
fn middle_click(PickerArea { x, y, .. }: PickerArea) -> Message {
    Message::close_and([true, false].map(|down| PersonInput::Button {
        x,
        y,
        button: Button::Middle,
        down,
        count: 1,
        modifiers: Vec::new(),
    }))
}

fn shortcut(letter: char) -> Message {
    Message::close_and([true, false].map(|down| PersonInput::Key {
        key: Key::Character(letter),
        down,
        modifiers: vec![selection_modifier()],
    }))
}
