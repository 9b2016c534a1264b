//! Posts input through `SendInput`.

use std::time::Duration;

use enigo::{Button, Coordinate, Direction, Enigo, Keyboard, Mouse};

use crate::Error;
use crate::enigo_keys::{self, refused};
use crate::input::Event;

/// Keeps the system's input queue short, so that typing ends when the person stops it.
const PACE: Duration = Duration::from_millis(2);

/// Posts events. Make one for each batch.
pub struct Poster(Enigo);

impl Poster {
    pub fn new() -> Result<Self, Error> {
        super::check_computer_use()?;
        enigo_keys::connect().map(Self)
    }

    /// Does whatever waiting an event needs, so that the caller can check its lease just before posting.
    pub fn prepare(&mut self, _: &Event) -> Result<(), Error> {
        std::thread::sleep(PACE);
        Ok(())
    }

    pub fn post(&mut self, event: &Event) -> Result<(), Error> {
        match event {
            Event::Move(to) => self.0.move_mouse(to.x, to.y, Coordinate::Abs),
            Event::ButtonDown => self.0.button(Button::Left, Direction::Press),
            Event::ButtonUp => self.0.button(Button::Left, Direction::Release),
            Event::KeyDown(key) => self.0.key(enigo_keys::key(*key)?, Direction::Press),
            Event::KeyUp(key) => self.0.key(enigo_keys::key(*key)?, Direction::Release),
            Event::Type(grapheme) => self.0.text(grapheme),
        }
        .map_err(refused)
    }
}
