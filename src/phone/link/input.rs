//! Turns a phone's touches and typing into the mouse and key events that a browser takes.

use crate::browser::{Button, PersonInput};
use crate::keys::{Key, Shortcut};
use crate::phone::wire::Input;

pub fn events_for(input: Input) -> Vec<PersonInput> {
    match input {
        Input::Tap { x, y } => click(x, y),
        Input::Scroll { x, y, right, down } => vec![PersonInput::Wheel { x, y, right, down }],
        Input::Key { name } => match name.parse::<Shortcut>() {
            Ok(shortcut) => press(shortcut.key),
            Err(_) => Vec::new(),
        },
        Input::Text { text } => match text.parse::<char>() {
            // One character is sent as a key press, since the boxes for a code move on only at
            // those.
            Ok(character) if character.is_ascii_graphic() => press(Key::Character(character)),
            _ => vec![PersonInput::Text(text)],
        },
        Input::Back => vec![PersonInput::Back],
        Input::Forward => vec![PersonInput::Forward],
        Input::Tab { number } => vec![PersonInput::SwitchTab(number)],
        Input::CloseTab { number } => vec![PersonInput::CloseTab(number)],
        Input::Reload => vec![PersonInput::Reload],
        Input::Pick { index } => vec![PersonInput::Pick(index)],
        Input::Value { value } => vec![PersonInput::PickValue(value)],
    }
}

fn click(x: f32, y: f32) -> Vec<PersonInput> {
    let arrive = PersonInput::Move {
        x,
        y,
        held: None,
        modifiers: Vec::new(),
    };
    let button = |down| PersonInput::Button {
        x,
        y,
        button: Button::Left,
        down,
        count: 1,
        modifiers: Vec::new(),
    };
    vec![arrive, button(true), button(false)]
}

fn press(key: Key) -> Vec<PersonInput> {
    let event = |down| PersonInput::Key {
        key,
        down,
        modifiers: Vec::new(),
    };
    vec![event(true), event(false)]
}
