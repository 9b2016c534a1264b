//! Builds key events.

use errand_platform::{SYSTEM, System};

use super::{Stroke, us_keyboard};
use crate::browser::cdp::input::{DispatchKeyEvent, KeyEventKind};
use crate::keys::{self, Key, Shortcut};

const MODIFIER_BITS: [(Key, i64); 4] = [
    (Key::Alt, 1),
    (Key::Control, 2),
    (Key::Meta, 4),
    (Key::Shift, 8),
];

/// The modifier that adds to a selection, and that selects all with the letter A.
pub fn selection_modifier() -> Key {
    match SYSTEM {
        System::MacOs => Key::Meta,
        System::Linux | System::Windows => Key::Control,
    }
}

pub fn modifier_bits(held: &[Key]) -> i64 {
    MODIFIER_BITS
        .into_iter()
        .filter(|(key, _)| held.contains(key))
        .map(|(_, bit)| bit)
        .sum()
}

/// The modifiers go down in order, the key is struck, and the modifiers go up in reverse.
pub fn shortcut_events(shortcut: &Shortcut) -> Vec<DispatchKeyEvent> {
    let held = &shortcut.held;
    let mut events = Vec::new();
    for (index, modifier) in held.iter().enumerate() {
        events.push(key_event(*modifier, Stroke::Down, &held[..=index]));
    }
    events.push(key_event(shortcut.key, Stroke::Down, held));
    events.push(key_event(shortcut.key, Stroke::Up, held));
    for (index, modifier) in held.iter().enumerate().rev() {
        events.push(key_event(*modifier, Stroke::Up, &held[..index]));
    }
    events
}

pub fn key_event(key: Key, stroke: Stroke, held: &[Key]) -> DispatchKeyEvent {
    let key = match key {
        Key::Character(letter) if held.contains(&Key::Shift) => {
            Key::Character(letter.to_ascii_uppercase())
        }
        Key::Space => Key::Character(' '),
        other => other,
    };

    let mut modifiers = modifier_bits(held);
    if matches!(key, Key::Character(character) if us_keyboard::needs_shift(character)) {
        modifiers |= modifier_bits(&[Key::Shift]);
    }

    let physical = us_keyboard::physical_key(key);
    let mut event = DispatchKeyEvent {
        kind: KeyEventKind::KeyUp,
        modifiers,
        text: None,
        unmodified_text: None,
        windows_virtual_key_code: physical.as_ref().map(|physical| physical.key_code),
        code: physical.map(|physical| physical.code),
        key: keys::name(key),
        commands: Vec::new(),
    };
    if stroke == Stroke::Down {
        event.text = typed_text(key, held);
        event.unmodified_text = event.text.clone();
        event.kind = match event.text {
            Some(_) => KeyEventKind::KeyDown,
            None => KeyEventKind::RawKeyDown,
        };
        event.commands.extend(editing_command(key, held));
    }
    event
}

fn typed_text(key: Key, held: &[Key]) -> Option<String> {
    let is_shortcut = held
        .iter()
        .any(|modifier| matches!(modifier, Key::Control | Key::Meta | Key::Alt));
    match key {
        _ if is_shortcut => None,
        Key::Character(character) => Some(character.into()),
        Key::Enter => Some("\r".into()),
        _ => None,
    }
}

/// On macOS these commands come from the menu bar, which a driven browser lacks. On other systems
/// they make Meta work as Control does.
fn editing_command(key: Key, held: &[Key]) -> Option<&'static str> {
    let applies =
        held.contains(&Key::Meta) || (SYSTEM == System::MacOs && held.contains(&Key::Control));
    match key {
        _ if !applies => None,
        Key::Character('a') => Some("selectAll"),
        Key::Character('c') => Some("copy"),
        Key::Character('x') => Some("cut"),
        Key::Character('v') => Some("paste"),
        Key::Character('z') => Some("undo"),
        Key::Character('Z') => Some("redo"),
        _ => None,
    }
}
