//! Posts input through XTEST.

use std::time::Duration;

use enigo::{Coordinate, Direction, Enigo, Keyboard, Mouse};
use x11rb::connection::Connection;
use xkeysym::Keysym;

use super::keymap::Keymap;
use super::outside_input::OutsideInput;
use crate::Error;
use crate::enigo_keys::{self, refused};
use crate::input::{Event, Key};

/// Keeps apps from falling so far behind that they go on typing after a stop.
const PACE: Duration = Duration::from_micros(800);

/// Posts events. Make one for each batch: it reads the keyboard's layout once, and restores it when dropped.
pub struct Poster {
    enigo: Enigo,
    keymap: Keymap,
    outside_input: OutsideInput,
}

/// The input may be the person's or Errand's.
pub fn time_since_last_input() -> Option<Duration> {
    let (connection, screen) = x11rb::connect(None).ok()?;
    let root = connection.setup().roots[screen].root;
    let info = x11rb::protocol::screensaver::query_info(&connection, root)
        .ok()?
        .reply()
        .ok()?;
    Some(Duration::from_millis(info.ms_since_user_input.into()))
}

impl Poster {
    pub fn new() -> Result<Self, Error> {
        super::check_computer_use()?;
        Ok(Self {
            enigo: enigo_keys::connect()?,
            keymap: Keymap::read().map_err(refused)?,
            outside_input: OutsideInput::watch().map_err(refused)?,
        })
    }

    /// Whether there has been input that this did not post.
    pub fn is_disturbed(&mut self) -> bool {
        self.outside_input.has_occurred().unwrap_or(true)
    }

    /// Tells it the text that the next events will type.
    pub fn announce_text(&mut self, text: &str) {
        self.keymap.announce_text(text);
    }

    /// Does whatever waiting an event needs, so that the caller can check its lease just before posting.
    pub fn prepare(&mut self, event: &Event) -> Result<(), Error> {
        std::thread::sleep(PACE);
        // Looking up a symbol lends it a key code if it needs one, and that can take a while.
        match event {
            Event::KeyDown(key) => {
                self.keymap
                    .stroke(enigo_keys::key(*key)?.into())
                    .map_err(refused)?;
            }
            Event::Type(grapheme) => {
                for character in grapheme.chars() {
                    self.keymap
                        .stroke(Keysym::from_char(character))
                        .map_err(refused)?;
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn post(&mut self, event: &Event) -> Result<(), Error> {
        match event {
            Event::Move(to) => {
                self.outside_input.note_own_move(*to);
                self.enigo
                    .move_mouse(to.x, to.y, Coordinate::Abs)
                    .map_err(refused)
            }
            Event::ButtonDown(button, _) => {
                self.outside_input.note_own_press();
                self.enigo
                    .button(enigo_keys::button(*button), Direction::Press)
                    .map_err(refused)
            }
            Event::ButtonUp(button, _) => self
                .enigo
                .button(enigo_keys::button(*button), Direction::Release)
                .map_err(refused),
            Event::Scroll { right, down } => {
                self.outside_input.note_own_press();
                enigo_keys::scroll(&mut self.enigo, *right, *down).map_err(refused)
            }
            Event::KeyDown(key) => self.post_key(enigo_keys::key(*key)?.into(), Direction::Press),
            Event::KeyUp(key) => self.post_key(enigo_keys::key(*key)?.into(), Direction::Release),
            Event::Type(grapheme) => grapheme.chars().try_for_each(|character| {
                self.post_key(Keysym::from_char(character), Direction::Click)
            }),
        }
    }

    fn post_key(&mut self, symbol: Keysym, direction: Direction) -> Result<(), Error> {
        let stroke = self.keymap.stroke(symbol).map_err(refused)?;
        let shifted = stroke.shifted && direction != Direction::Release;
        if shifted {
            self.post(&Event::KeyDown(Key::Shift))?;
        }
        if direction != Direction::Release {
            self.outside_input.note_own_press();
        }
        let posted = self
            .enigo
            .raw(stroke.code.into(), direction)
            .map_err(refused);
        if shifted {
            self.post(&Event::KeyUp(Key::Shift))?;
        }
        posted
    }
}
