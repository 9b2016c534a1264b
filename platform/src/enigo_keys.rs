//! What Linux and Windows share in posting through enigo.

use enigo::{Axis, Enigo, Mouse, Settings};

use crate::Error;
use crate::input::{Button, Key};

pub fn connect() -> Result<Enigo, Error> {
    Enigo::new(&Settings {
        linux_delay: 0,
        ..Settings::default()
    })
    .map_err(refused)
}

pub fn refused(cause: impl ToString) -> Error {
    Error::Input(cause.to_string())
}

pub fn key(key: Key) -> Result<enigo::Key, Error> {
    use enigo::Key as K;
    const FUNCTION: [K; 12] = [
        K::F1,
        K::F2,
        K::F3,
        K::F4,
        K::F5,
        K::F6,
        K::F7,
        K::F8,
        K::F9,
        K::F10,
        K::F11,
        K::F12,
    ];
    Ok(match key {
        // enigo types a character that the layout lacks as text, so Control+c would fail on a
        // Cyrillic layout.
        #[cfg(windows)]
        Key::Character(character) if character.is_ascii_alphanumeric() => {
            K::Other(character.to_ascii_uppercase().into())
        }
        #[cfg(windows)]
        Key::Character('+') => K::OEMPlus,
        // For a sign that needs Shift or AltGr, enigo sends a key that does not exist.
        #[cfg(windows)]
        Key::Character(character) if !crate::system::input::has_own_key(character) => {
            return Err(refused(format!(
                "{character} has no key of its own on this keyboard; name its key with Shift"
            )));
        }
        Key::Character(character) => K::Unicode(character),
        Key::Function(number) => *FUNCTION
            .get(usize::from(number).wrapping_sub(1))
            .ok_or_else(|| refused(format!("no key F{number}")))?,
        Key::Control => K::Control,
        Key::Alt => K::Alt,
        Key::Shift => K::Shift,
        Key::Meta => K::Meta,
        Key::Enter => K::Return,
        Key::Tab => K::Tab,
        Key::Space => K::Space,
        Key::Escape => K::Escape,
        Key::Backspace => K::Backspace,
        Key::Delete => K::Delete,
        Key::Home => K::Home,
        Key::End => K::End,
        Key::PageUp => K::PageUp,
        Key::PageDown => K::PageDown,
        Key::Up => K::UpArrow,
        Key::Down => K::DownArrow,
        Key::Left => K::LeftArrow,
        Key::Right => K::RightArrow,
    })
}

pub fn button(button: Button) -> enigo::Button {
    match button {
        Button::Left => enigo::Button::Left,
        Button::Right => enigo::Button::Right,
    }
}

pub fn scroll(enigo: &mut Enigo, right: i32, down: i32) -> enigo::InputResult<()> {
    if right == 0 {
        enigo.scroll(down, Axis::Vertical)
    } else {
        enigo.scroll(right, Axis::Horizontal)
    }
}
