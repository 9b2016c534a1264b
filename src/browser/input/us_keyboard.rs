//! Where each key lies on a US keyboard. Pages read that as a key event's `code` and `keyCode`.

use crate::keys::{self, Key};

#[derive(Debug, PartialEq, Eq)]
pub struct PhysicalKey {
    pub code: String,
    /// The key's virtual-key code on Windows, which the web uses on every system.
    pub key_code: u32,
}

/// What the keys 0 to 9 give with Shift.
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";

/// `None` for a character that a US keyboard does not have.
pub fn physical_key(key: Key) -> Option<PhysicalKey> {
    let name = keys::name(key);
    let (code, key_code) = match key {
        Key::Character(character) => return key_giving(character),
        Key::Space => return key_giving(' '),
        Key::Function(number @ 1..=24) => (name, 111 + u32::from(number)),
        Key::Function(_) => return None,
        Key::Shift => ("ShiftLeft".into(), 16),
        Key::Control => ("ControlLeft".into(), 17),
        Key::Alt => ("AltLeft".into(), 18),
        Key::Meta => ("MetaLeft".into(), 91),
        Key::Backspace => (name, 8),
        Key::Tab => (name, 9),
        Key::Enter => (name, 13),
        Key::Escape => (name, 27),
        Key::PageUp => (name, 33),
        Key::PageDown => (name, 34),
        Key::End => (name, 35),
        Key::Home => (name, 36),
        Key::Left => (name, 37),
        Key::Up => (name, 38),
        Key::Right => (name, 39),
        Key::Down => (name, 40),
        Key::Delete => (name, 46),
    };
    Some(PhysicalKey { code, key_code })
}

pub fn needs_shift(character: char) -> bool {
    character.is_ascii_uppercase()
        || SHIFTED_DIGITS.contains(character)
        || "~_+{}|:\"<>?".contains(character)
}

fn key_giving(character: char) -> Option<PhysicalKey> {
    let (code, key_code) = match character {
        ' ' => ("Space", 32),
        '*' => ("NumpadMultiply", 106),
        '+' => ("NumpadAdd", 107),
        ';' | ':' => ("Semicolon", 186),
        '=' => ("Equal", 187),
        ',' | '<' => ("Comma", 188),
        '-' | '_' => ("Minus", 189),
        '.' | '>' => ("Period", 190),
        '/' | '?' => ("Slash", 191),
        '`' | '~' => ("Backquote", 192),
        '[' | '{' => ("BracketLeft", 219),
        '\\' | '|' => ("Backslash", 220),
        ']' | '}' => ("BracketRight", 221),
        '\'' | '"' => ("Quote", 222),
        _ => return letter_or_digit_key(character),
    };
    Some(PhysicalKey {
        code: code.into(),
        key_code,
    })
}

/// The key code of such a key is the ASCII code of the capital or digit that is printed on it.
fn letter_or_digit_key(character: char) -> Option<PhysicalKey> {
    let shifted_digit = SHIFTED_DIGITS
        .chars()
        .zip('0'..='9')
        .find(|(shifted, _)| *shifted == character);
    let printed = shifted_digit.map_or(character.to_ascii_uppercase(), |(_, digit)| digit);
    let code = match printed {
        'A'..='Z' => format!("Key{printed}"),
        '0'..='9' => format!("Digit{printed}"),
        _ => return None,
    };
    Some(PhysicalKey {
        code,
        key_code: printed.into(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_printable_ascii_character_has_a_key_and_no_other_has() {
        for character in ' '..='~' {
            assert!(key_giving(character).is_some(), "{character:?}");
        }
        assert_eq!(key_giving('é'), None);
    }

    #[test]
    fn keys_have_the_codes_that_pages_expect() {
        for (key, code, key_code) in [
            (Key::Character('a'), "KeyA", 65),
            (Key::Character('Z'), "KeyZ", 90),
            (Key::Character('7'), "Digit7", 55),
            (Key::Character('@'), "Digit2", 50),
            (Key::Character('('), "Digit9", 57),
            (Key::Character('?'), "Slash", 191),
            (Key::Function(5), "F5", 116),
            (Key::Down, "ArrowDown", 40),
            (Key::Space, "Space", 32),
        ] {
            let code = code.to_owned();
            assert_eq!(physical_key(key), Some(PhysicalKey { code, key_code }));
        }
    }
}
