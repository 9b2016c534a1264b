//! The system-wide key that stops every agent.

use std::fmt;
use std::sync::OnceLock;

use global_hotkey::hotkey::{HotKey, Modifiers};
use global_hotkey::{GlobalHotKeyEvent, GlobalHotKeyManager, HotKeyState};

use crate::input::Key;
use crate::{SYSTEM, System};

/// A modifier key, with the names that it goes by.
struct Modifier {
    flag: Modifiers,
    mac_symbol: &'static str,
    /// What is printed on the key on Linux and Windows.
    label: &'static str,
    web_name: &'static str,
    /// Its name in the XDG shortcuts specification.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    portal_name: &'static str,
    #[cfg_attr(not(target_os = "macos"), expect(dead_code))]
    key: Key,
}

static MODIFIERS: [Modifier; 4] = [
    Modifier {
        flag: Modifiers::CONTROL,
        mac_symbol: "⌃",
        label: "Ctrl",
        web_name: "Control",
        portal_name: "CTRL",
        key: Key::Control,
    },
    Modifier {
        flag: Modifiers::ALT,
        mac_symbol: "⌥",
        label: "Alt",
        web_name: "Alt",
        portal_name: "ALT",
        key: Key::Alt,
    },
    Modifier {
        flag: Modifiers::META,
        mac_symbol: "⌘",
        label: "Super",
        web_name: "Meta",
        portal_name: "LOGO",
        key: Key::Meta,
    },
    Modifier {
        flag: Modifiers::SHIFT,
        mac_symbol: "⇧",
        label: "Shift",
        web_name: "Shift",
        portal_name: "SHIFT",
        key: Key::Shift,
    },
];

static ON_PRESS: OnceLock<Box<dyn Fn() + Send + Sync>> = OnceLock::new();

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chord(HotKey);

/// Holds the key in whatever way the desktop has, until it is dropped. It is made and dropped as a
/// [`Registration`] is.
pub enum Hold {
    Registered(Registration),
    #[cfg(target_os = "linux")]
    Portal(crate::system::shortcut_portal::Binding),
}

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
    #[error("the stop key does nothing, since {0}")]
    Portal(String),
}

impl Chord {
    /// Reads a chord such as `Ctrl+Alt+Shift+Q`. An empty text is the system's default.
    pub fn parse(text: &str) -> Result<Self, Error> {
        let text = match (text.trim(), SYSTEM) {
            ("", System::MacOs) => "Cmd+Shift+Escape",
            ("", _) => "Ctrl+Alt+Shift+Q",
            (text, _) => text,
        };
        match text.parse::<HotKey>() {
            Ok(key) if !key.mods.is_empty() => Ok(Self(key)),
            _ => Err(Error::NotAChord(text.to_owned())),
        }
    }

    /// Its keys by the names that the web gives them, such as `Control+Alt+Q`.
    pub fn key_names(self) -> String {
        let mut names = String::new();
        for modifier in self.modifiers() {
            names.push_str(modifier.web_name);
            names.push('+');
        }
        names + &self.main_key_name()
    }

    fn modifiers(self) -> impl Iterator<Item = &'static Modifier> {
        MODIFIERS
            .iter()
            .filter(move |modifier| self.0.mods.contains(modifier.flag))
    }

    fn main_key_name(self) -> String {
        let code = self.0.key.to_string();
        code.trim_start_matches("Key")
            .trim_start_matches("Digit")
            .to_owned()
    }

    /// Such as `CTRL+ALT+q`. The main key has the name that xkbcommon gives it.
    #[cfg(target_os = "linux")]
    fn portal_trigger(self) -> String {
        let key = self.main_key_name();
        let key = match key.as_str() {
            "Enter" => "Return".into(),
            "Backspace" => "BackSpace".into(),
            "PageUp" => "Page_Up".into(),
            "PageDown" => "Page_Down".into(),
            "Quote" => "apostrophe".into(),
            "Backquote" => "grave".into(),
            "Space" | "Period" | "Comma" | "Minus" | "Equal" | "Slash" | "Backslash"
            | "Semicolon" | "BracketLeft" | "BracketRight" => key.to_lowercase(),
            _ if key.len() == 1 => key.to_lowercase(),
            _ => key.trim_start_matches("Arrow").into(),
        };
        let mut names: Vec<_> = self
            .modifiers()
            .map(|modifier| modifier.portal_name)
            .collect();
        names.push(&key);
        names.join("+")
    }

    /// Listens for the chord through an event tap, if its main key is Escape, a letter or a digit.
    #[cfg(target_os = "macos")]
    fn tap(self) -> Option<crate::system::Tap> {
        let held: Vec<Key> = self.modifiers().map(|modifier| modifier.key).collect();
        let key = match self.main_key_name().as_str() {
            "Escape" => Key::Escape,
            name => Key::Character(name.parse().ok()?),
        };
        crate::system::watch_for_chord(&held, key, report_press)
    }

    /// The same key with each wider set of modifiers. A grab matches only its exact modifiers, and
    /// the agent may be holding others when the person presses the chord.
    fn with_extra_modifiers(self) -> Vec<HotKey> {
        let mut sets = vec![self.0.mods];
        for modifier in &MODIFIERS {
            if !self.0.mods.contains(modifier.flag) {
                let wider: Vec<_> = sets.iter().map(|set| *set | modifier.flag).collect();
                sets.extend(wider);
            }
        }
        let wider = sets.into_iter().skip(1);
        wider
            .map(|set| HotKey::new(Some(set), self.0.key))
            .collect()
    }
}

impl fmt::Display for Chord {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        for modifier in self.modifiers() {
            if SYSTEM == System::MacOs {
                out.write_str(modifier.mac_symbol)?;
            } else {
                write!(out, "{}+", modifier.label)?;
            }
        }
        out.write_str(&self.main_key_name().replace("Escape", "Esc"))
    }
}

impl Hold {
    /// `report` gets the key's name once it works, or else the reason why it does not. With the
    /// portal that comes later, on another thread, and again at each change.
    pub fn new(
        chord: Chord,
        report: impl Fn(Result<String, Error>) + Send + 'static,
    ) -> Option<Self> {
        #[cfg(target_os = "linux")]
        if uses_portal() {
            let trigger = chord.portal_trigger();
            let binding = crate::system::shortcut_portal::bind(trigger, report_press, move |key| {
                report(key.map_err(|cause| Error::Portal(cause.to_string())));
            });
            return Some(Self::Portal(binding));
        }
        let registered = Registration::new(chord);
        let outcome = registered.as_ref().map(|_| chord.to_string());
        report(outcome.map_err(Clone::clone));
        registered.ok().map(Self::Registered)
    }
}

/// Whether the desktop holds the key for Errand. It may ask the person each time that it is to.
pub fn uses_portal() -> bool {
    #[cfg(target_os = "linux")]
    return crate::system::is_wayland();
    #[cfg(not(target_os = "linux"))]
    false
}

impl Registration {
    pub fn new(chord: Chord) -> Result<Self, Error> {
        let refused = |cause: String| Error::Refused { chord, cause };
        // This is checked first because global-hotkey reports success without an X connection.
        crate::system::check_stop_key().map_err(|error| refused(error.to_string()))?;
        let manager = GlobalHotKeyManager::new().map_err(|error| refused(error.to_string()))?;
        manager
            .register(chord.0)
            .map_err(|error| refused(error.to_string()))?;
        let mut held = vec![chord.0];
        for wider in chord.with_extra_modifiers() {
            // Another program may own a wider chord. The plain one still works then.
            if manager.register(wider).is_ok() {
                held.push(wider);
            }
        }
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

/// Sets what the key does. Call it once, before the first registration. `pressed` may run on any
/// thread.
pub fn on_press(pressed: impl Fn() + Send + Sync + 'static) {
    ON_PRESS.get_or_init(|| Box::new(pressed));
    GlobalHotKeyEvent::set_event_handler(Some(|event: GlobalHotKeyEvent| {
        if event.state == HotKeyState::Pressed {
            report_press();
        }
    }));
}

fn report_press() {
    if let Some(pressed) = ON_PRESS.get() {
        pressed();
    }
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
    fn a_chord_is_named_for_the_web_and_for_the_person() {
        let chord = Chord::parse("Shift+Ctrl+Escape").unwrap();
        assert_eq!(chord.key_names(), "Control+Shift+Escape");
        let shown = if SYSTEM == System::MacOs {
            "⌃⇧Esc"
        } else {
            "Ctrl+Shift+Esc"
        };
        assert_eq!(chord.to_string(), shown);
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
