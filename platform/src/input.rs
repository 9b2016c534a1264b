//! Input events, one at a time. Callers plan them; each system only posts them.

pub use crate::system::input::{Poster, time_since_last_input};

/// A hand that rests on the mouse moves it by up to this much.
const JITTER: i32 = 4;

/// A place on the desktop, in the units of [`crate::screen::Rect`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    /// Whether the distance is more than a resting hand would explain.
    pub fn is_far_from(self, other: Self) -> bool {
        (self.x - other.x).abs() > JITTER || (self.y - other.y).abs() > JITTER
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    Move(Point),
    /// It happens where the last move left the pointer. The number says which click of a series
    /// this is, counted from 1.
    ButtonDown(Button, u8),
    ButtonUp(Button, u8),
    /// One notch of the wheel: 1 is right or down, and -1 left or up.
    Scroll {
        right: i32,
        down: i32,
    },
    KeyDown(Key),
    KeyUp(Key),
    /// One grapheme, pressed and released, whatever the keyboard layout.
    Type(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Key {
    /// The key that gives this character.
    Character(char),
    /// F1 to F12.
    Function(u8),
    Control,
    Alt,
    Shift,
    /// Command on macOS, the Windows or Super key elsewhere.
    Meta,
    Enter,
    Tab,
    Space,
    Escape,
    Backspace,
    Delete,
    Home,
    End,
    PageUp,
    PageDown,
    Up,
    Down,
    Left,
    Right,
}
