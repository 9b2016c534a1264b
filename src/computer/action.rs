//! What an agent can ask of the mouse and keyboard, and what it is told afterwards.

use std::time::Duration;

use errand_platform::input::Button;

use super::{Error, ScrollDirection};
use crate::keys::{Key, Shortcut};
use crate::locator::Performed;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Place {
    /// An element's number in the outline.
    Number(u32),
    /// The x and y of a pixel in the last whole-screen picture.
    Pixel(f64, f64),
}

#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Click {
        place: Place,
        button: Button,
        count: u8,
        held: Vec<Key>,
    },
    Move(Place),
    Drag {
        from: Place,
        to: Place,
        held: Vec<Key>,
    },
    Scroll {
        place: Option<Place>,
        way: ScrollDirection,
        notches: usize,
    },
    /// The place, if there is one, is clicked first.
    Type {
        place: Option<Place>,
        text: String,
    },
    Press {
        shortcut: Shortcut,
        times: usize,
    },
    OpenApp(String),
    /// Brings forward the window with these words in its title.
    Switch(String),
    Wait(Duration),
}

/// How far a batch of actions got.
#[derive(Default)]
pub struct Report {
    /// Each action that was done, in order.
    pub performed: Vec<Performed>,
    /// Why the next action was not done.
    pub failure: Option<Error>,
    /// The id of the window that the last action worked in the background, if it did.
    pub in_background: Option<u64>,
}
