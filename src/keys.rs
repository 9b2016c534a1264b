//! Key names as agents write them, for the browser and the computer alike.

use std::fmt;
use std::str::FromStr;

pub use errand_platform::input::Key;

use crate::wording::{Worded, Words};

/// A key, with the modifiers that are held around it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shortcut {
    pub held: Vec<Key>,
    pub key: Key,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub struct UnknownKey(String);

impl Worded for UnknownKey {
    fn words(&self) -> Words {
        Words::same(format!("\"{}\" is not a key.", self.0)).advise(
            "Name one such as Enter, Tab, ArrowDown, F5 or Control+a; \
             for text, use the action type.",
        )
    }
}

/// Each key's name on the web, then the others that it goes by.
const NAMES: [(Key, &str, &[&str]); 18] = [
    (Key::Control, "Control", &["ctrl", "⌃"]),
    (Key::Alt, "Alt", &["option", "opt", "⌥"]),
    (Key::Shift, "Shift", &["⇧"]),
    (
        Key::Meta,
        "Meta",
        &["cmd", "command", "super", "win", "windows", "⌘"],
    ),
    (Key::Enter, "Enter", &["return"]),
    (Key::Tab, "Tab", &[]),
    (Key::Space, "Space", &["spacebar"]),
    (Key::Escape, "Escape", &["esc"]),
    (Key::Backspace, "Backspace", &[]),
    (Key::Delete, "Delete", &["del"]),
    (Key::Home, "Home", &[]),
    (Key::End, "End", &[]),
    (Key::PageUp, "PageUp", &["pgup"]),
    (Key::PageDown, "PageDown", &["pgdn"]),
    (Key::Up, "ArrowUp", &["up", "uparrow"]),
    (Key::Down, "ArrowDown", &["down", "downarrow"]),
    (Key::Left, "ArrowLeft", &["left", "leftarrow"]),
    (Key::Right, "ArrowRight", &["right", "rightarrow"]),
];

/// Returns the key's name on the web.
pub fn name(key: Key) -> String {
    match key {
        Key::Character(character) => character.into(),
        Key::Function(number) => format!("F{number}"),
        _ => {
            let entry = NAMES.iter().find(|(named, ..)| *named == key);
            entry.map_or("", |(_, name, _)| name).into()
        }
    }
}

pub fn is_modifier(key: Key) -> bool {
    matches!(key, Key::Control | Key::Alt | Key::Shift | Key::Meta)
}

fn parse_key(typed: &str) -> Option<Key> {
    let plain = typed.to_lowercase().replace([' ', '_', '-'], "");
    for (key, name, aliases) in NAMES {
        if name.eq_ignore_ascii_case(&plain) || aliases.contains(&plain.as_str()) {
            return Some(key);
        }
    }

    if let Some(digits) = plain.strip_prefix('f')
        && let Ok(number @ 1..=12) = digits.parse()
    {
        return Some(Key::Function(number));
    }

    let character: char = typed.parse().ok()?;
    (!character.is_control()).then_some(Key::Character(character))
}

impl From<Key> for Shortcut {
    fn from(key: Key) -> Self {
        Self {
            held: Vec::new(),
            key,
        }
    }
}

impl FromStr for Shortcut {
    type Err = UnknownKey;

    fn from_str(typed: &str) -> Result<Self, UnknownKey> {
        let mut rest = typed.trim();
        let mut held = Vec::new();
        while let Some((first, after)) = rest.split_once(['+', '-'])
            && let Some(modifier) = parse_key(first.trim())
            && is_modifier(modifier)
        {
            if !held.contains(&modifier) {
                held.push(modifier);
            }
            rest = after.trim();
        }

        let key = match (typed, parse_key(rest)) {
            (" ", _) => Key::Space,
            ("\n", _) => Key::Enter,
            // Control+A means the key, and not Shift as well.
            (_, Some(Key::Character(letter))) if !held.is_empty() => {
                Key::Character(letter.to_ascii_lowercase())
            }
            (_, key) => key.ok_or_else(|| UnknownKey(typed.chars().take(40).collect()))?,
        };
        Ok(Self { held, key })
    }
}

impl fmt::Display for Shortcut {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for modifier in &self.held {
            write!(out, "{}+", name(*modifier))?;
        }
        out.write_str(&name(self.key))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_read_as_agents_write_them() {
        for (typed, meant) in [
            ("enter", "Enter"),
            (" Return\n", "Enter"),
            (" ", "Space"),
            ("ctrl + A", "Control+a"),
            ("Cmd-Shift-T", "Meta+Shift+t"),
            ("Control++", "Control++"),
            ("page_down", "PageDown"),
            ("f5", "F5"),
            ("F", "F"),
            ("-", "-"),
        ] {
            assert_eq!(
                typed.parse::<Shortcut>().unwrap().to_string(),
                meant,
                "{typed:?}"
            );
        }
    }

    #[test]
    fn text_is_no_key() {
        for typed in ["", "hello", "a+b", "F13", "Control+"] {
            assert!(typed.parse::<Shortcut>().is_err(), "{typed:?}");
        }
    }
}
