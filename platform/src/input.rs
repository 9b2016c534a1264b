//! Input events, one at a time. Callers plan them; each system only posts them.

pub use crate::system::input::Poster;

/// A place on the desktop, in the units of [`crate::screen::Rect`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Event {
    Move(Point),
    /// The left button, where the last move left the pointer.
    ButtonDown,
    ButtonUp,
    KeyDown(Key),
    KeyUp(Key),
    /// One grapheme, pressed and released, whatever the keyboard layout.
    Type(String),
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
