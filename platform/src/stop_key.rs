//! The system-wide key that stops every agent.

use std::fmt;
use std::sync::OnceLock;

use global_hotkey::hotkey::{HotKey, Modifiers};
use global_hotkey::{GlobalHotKeyEvent, GlobalHotKeyManager, HotKeyState};

use crate::{SYSTEM, System};

const MODIFIERS: [(Modifiers, &str, &str); 4] = [
    (Modifiers::CONTROL, "⌃", "Ctrl+"),
    (Modifiers::ALT, "⌥", "Alt+"),
    (Modifiers::META, "⌘", "Super+"),
    (Modifiers::SHIFT, "⇧", "Shift+"),
];

static ON_PRESS: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chord(HotKey);

/// Holds the key until it is dropped. Make and drop it on the main thread, with the event loop running.
pub struct Registration {
    manager: GlobalHotKeyManager,
    held: Vec<HotKey>,
    #[cfg(target_os = "macos")]
    _tap: Option<crate::system::Tap>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("\"{0}\" is not a key with modifiers, such as Ctrl+Alt+Shift+Q")]
    NotAChord(String),
    #[error(
        "the stop key {chord} could not be registered ({cause}); set computer.stop_key to another"
    )]
    Refused { chord: Chord, cause: String },
}

impl Chord {
    /// Reads a chord such as `Ctrl+Alt+Shift+Q`. An empty text is the system's default.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let text = match (text.trim(), SYSTEM) {
            ("", System::MacOs) => "Cmd+Shift+Escape",
            ("", _) => "Ctrl+Alt+Shift+Q",
            (text, _) => text,
        };
        let key = text
            .parse::<HotKey>()
            .ok()
            .filter(|key| !key.mods.is_empty());
        key.map(Self)
            .ok_or_else(|| Error::NotAChord(text.to_owned()))
    }

    /// Its keys by the names that the web gives them, such as `Control+Alt+q`.
    pub fn key_names(self) -> String {
        let names = MODIFIERS
            .into_iter()
            .zip(["Control+", "Alt+", "Meta+", "Shift+"]);
        let held: String = names
            .filter(|((modifier, ..), _)| self.0.mods.contains(*modifier))
            .map(|(_, name)| name)
            .collect();
        held + self
            .0
            .key
            .to_string()
            .trim_start_matches("Key")
            .trim_start_matches("Digit")
    }

    /// For Escape, a letter or a digit.
    #[cfg(target_os = "macos")]
    fn tap(self) -> Option<crate::system::Tap> {
        use crate::input::Key;
        let keys = MODIFIERS
            .into_iter()
            .zip([Key::Control, Key::Alt, Key::Meta, Key::Shift]);
        let held: Vec<_> = keys
            .filter(|((modifier, ..), _)| self.0.mods.contains(*modifier))
            .map(|(_, key)| key)
            .collect();
        let key = match self.key_names().rsplit('+').next()? {
            "Escape" => Key::Escape,
            name => Key::Character(name.parse().ok()?),
        };
        crate::system::watch_for_chord(&held, key, report_press)
    }

    /// A grab needs exact modifiers, and the agent may be holding more.
    fn with_extra_modifiers(self) -> Vec<HotKey> {
        let mut sets = vec![self.0.mods];
        for (modifier, ..) in MODIFIERS
            .into_iter()
            .filter(|(modifier, ..)| !self.0.mods.contains(*modifier))
        {
            sets.extend(sets.clone().into_iter().map(|set| set | modifier));
        }
        sets.into_iter()
            .skip(1)
            .map(|set| HotKey::new(Some(set), self.0.key))
            .collect()
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (_, symbol, word) in MODIFIERS
            .into_iter()
            .filter(|(modifier, ..)| self.0.mods.contains(*modifier))
        {
            out.write_str(if SYSTEM == System::MacOs {
                symbol
            } else {
                word
            })?;
        }
        let key = self.0.key.to_string().replace("Escape", "Esc");
        out.write_str(key.trim_start_matches("Key").trim_start_matches("Digit"))
    }
}

impl Registration {
    pub fn new(chord: Chord) -> Result<Self, Error> {
        let refused = |cause: String| Error::Refused { chord, cause };
        // Without an X connection, global-hotkey reports success.
        crate::system::check_stop_key().map_err(|error| refused(error.to_string()))?;
        let manager = GlobalHotKeyManager::new().map_err(|error| refused(error.to_string()))?;
        manager
            .register(chord.0)
            .map_err(|error| refused(error.to_string()))?;
        let mut held = vec![chord.0];
        // Another program may own a wider chord; the plain one still works then.
        held.extend(
            chord
                .with_extra_modifiers()
                .into_iter()
                .filter(|key| manager.register(*key).is_ok()),
        );
        Ok(Self {
            manager,
            held,
            #[cfg(target_os = "macos")]
            _tap: chord.tap(),
        })
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        let _ = self.manager.unregister_all(&self.held);
    }
}

/// Sets what the key does. Works once, before the first registration; `pressed` may run on any thread.
pub fn on_press(pressed: impl Fn() + Send + Sync + 'static) {
    ON_PRESS.get_or_init(|| Box::new(pressed));
    GlobalHotKeyEvent::set_event_handler(Some(|event: GlobalHotKeyEvent| {
        if event.state == HotKeyState::Pressed {
            report_press();
        }
    }));
}

fn report_press() {
    ON_PRESS.get().inspect(|pressed| pressed());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chord_is_read_in_any_case_and_spacing() {
        assert_eq!(
            Chord::parse(" ctrl + ALT + q "),
            Chord::parse("Control+Alt+Q")
        );
        assert!(Chord::parse("Control+Alt+Q").is_ok());
    }

    #[test]
    fn a_bare_key_is_no_stop_key() {
        assert_eq!(Chord::parse("Q"), Err(Error::NotAChord("Q".into())));
    }

    #[test]
    fn the_chord_is_held_with_every_set_of_extra_modifiers() {
        let wider = Chord::parse("Cmd+Shift+Escape")
            .unwrap()
            .with_extra_modifiers();
        let expected = [
            "Ctrl+Cmd+Shift+Escape",
            "Alt+Cmd+Shift+Escape",
            "Ctrl+Alt+Cmd+Shift+Escape",
        ];
        assert_eq!(wider, expected.map(|text| Chord::parse(text).unwrap().0));
    }
}
