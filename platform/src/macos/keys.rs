//! Virtual key codes. A shortcut needs the key that gives its letter on this keyboard: on AZERTY, the key at the
//! place of A is Q.

use std::sync::Mutex;

use core_graphics::event::{CGEventFlags, CGKeyCode, KeyCode};
use objc2_core_graphics as quartz;

use crate::input::Key;

/// The US layout by key code, for keyboards without Latin letters. Spaces stand for keys that give no character.
const US_LAYOUT: &str = "asdfhgzxcv bqweryt123465=97-80]ou[ip lj'k;\\,/nm.  `";
const FUNCTION: [CGKeyCode; 12] = [
    KeyCode::F1,
    KeyCode::F2,
    KeyCode::F3,
    KeyCode::F4,
    KeyCode::F5,
    KeyCode::F6,
    KeyCode::F7,
    KeyCode::F8,
    KeyCode::F9,
    KeyCode::F10,
    KeyCode::F11,
    KeyCode::F12,
];

static LAYOUT: Mutex<Vec<(char, CGKeyCode)>> = Mutex::new(Vec::new());

/// Call on the main thread: the layout functions behind keyboard events trap on any other.
pub fn read_layout() {
    if let Ok(mut layout) = LAYOUT.lock() {
        *layout = (0..US_LAYOUT.len() as CGKeyCode)
            .filter_map(|code| Some((character(code)?.to_ascii_lowercase(), code)))
            .collect();
    }
}

fn character(code: CGKeyCode) -> Option<char> {
    let event = quartz::CGEvent::new_keyboard_event(None, code, true)?;
    let mut length = 0;
    let mut unit = 0;
    // SAFETY: both pointers are to live locals, and at most one unit is asked for.
    unsafe {
        quartz::CGEvent::keyboard_get_unicode_string(
            Some(&event),
            1,
            &raw mut length,
            &raw mut unit,
        )
    };
    if length != 1 {
        return None;
    }
    char::from_u32(unit.into())
}

pub fn code(key: Key) -> Option<CGKeyCode> {
    Some(match key {
        Key::Character(character) => character_code(character.to_ascii_lowercase())?,
        Key::Function(number) => *FUNCTION.get(usize::from(number).checked_sub(1)?)?,
        Key::Control => KeyCode::CONTROL,
        Key::Alt => KeyCode::OPTION,
        Key::Shift => KeyCode::SHIFT,
        Key::Meta => KeyCode::COMMAND,
        Key::Enter => KeyCode::RETURN,
        Key::Tab => KeyCode::TAB,
        Key::Space => KeyCode::SPACE,
        Key::Escape => KeyCode::ESCAPE,
        Key::Backspace => KeyCode::DELETE,
        Key::Delete => KeyCode::FORWARD_DELETE,
        Key::Home => KeyCode::HOME,
        Key::End => KeyCode::END,
        Key::PageUp => KeyCode::PAGE_UP,
        Key::PageDown => KeyCode::PAGE_DOWN,
        Key::Up => KeyCode::UP_ARROW,
        Key::Down => KeyCode::DOWN_ARROW,
        Key::Left => KeyCode::LEFT_ARROW,
        Key::Right => KeyCode::RIGHT_ARROW,
    })
}

fn character_code(wanted: char) -> Option<CGKeyCode> {
    let layout = LAYOUT.lock().ok()?;
    let in_layout = |wanted: char| {
        let (_, code) = layout.iter().find(|(character, _)| *character == wanted)?;
        Some(*code)
    };
    if let Some(code) = in_layout(wanted) {
        return Some(code);
    }
    // On another Latin keyboard, the key that has a sign in the US layout gives a different sign.
    let may_use_us_layout = wanted.is_ascii_alphanumeric() || in_layout('a').is_none();
    if may_use_us_layout && let Some(code) = US_LAYOUT.find(wanted) {
        return Some(code as CGKeyCode);
    }
    if wanted == '+' { in_layout('=') } else { None }
}

/// The flag that a modifier key sets while it is held.
pub fn flag(key: Key) -> CGEventFlags {
    match key {
        Key::Control => CGEventFlags::CGEventFlagControl,
        Key::Alt => CGEventFlags::CGEventFlagAlternate,
        Key::Shift => CGEventFlags::CGEventFlagShift,
        Key::Meta => CGEventFlags::CGEventFlagCommand,
        _ => CGEventFlags::empty(),
    }
}

/// The flags that a real keyboard sets on these keys, which the system's shortcuts need. A new
/// event's own flags cannot be used, since Fn stays latched in them.
pub fn own_flags(key: Key) -> CGEventFlags {
    match key {
        Key::Up | Key::Down | Key::Left | Key::Right => {
            CGEventFlags::CGEventFlagSecondaryFn | CGEventFlags::CGEventFlagNumericPad
        }
        Key::Function(_) | Key::Home | Key::End | Key::PageUp | Key::PageDown | Key::Delete => {
            CGEventFlags::CGEventFlagSecondaryFn
        }
        _ => CGEventFlags::empty(),
    }
}
