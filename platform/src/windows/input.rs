//! Posts input through `SendInput`.

use std::time::Duration;

use enigo::{Direction, Enigo, InputError, Keyboard, Mouse};
use windows_sys::Win32::System::SystemInformation::GetTickCount;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetAsyncKeyState, GetKeyboardLayout, GetLastInputInfo, LASTINPUTINFO, VkKeyScanExW,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{
    GetForegroundWindow, GetSystemMetrics, GetWindowThreadProcessId, SM_SWAPBUTTON, SetCursorPos,
};

use crate::Error;
use crate::enigo_keys::{self, refused};
use crate::input::{Button, Event, Point};

/// Keeps the system's input queue short, so that typing ends when the person stops it.
const PACE: Duration = Duration::from_millis(2);

/// Posts events. Make one for each batch.
pub struct Poster {
    enigo: Enigo,
    pointer: Point,
    /// How many keys and buttons this is holding.
    held: i32,
}

/// The input may be the person's or Errand's.
pub fn time_since_last_input() -> Option<Duration> {
    let mut last = LASTINPUTINFO {
        cbSize: size_of::<LASTINPUTINFO>() as u32,
        dwTime: 0,
    };
    // SAFETY: the size given is the struct's, and the other call takes no arguments.
    let now = unsafe { (GetLastInputInfo(&raw mut last) != 0).then(|| GetTickCount()) }?;
    Some(Duration::from_millis(now.wrapping_sub(last.dwTime).into()))
}

impl Poster {
    pub fn new() -> Result<Self, Error> {
        super::check_computer_use()?;
        let enigo = enigo_keys::connect()?;
        let (x, y) = enigo.location().map_err(refused)?;
        Ok(Self {
            enigo,
            pointer: Point { x, y },
            held: 0,
        })
    }

    /// Whether the pointer has moved, or a key or button is down, that this did not post.
    pub fn is_disturbed(&mut self) -> bool {
        // SAFETY: it takes any key's number; the sign bit says that the key is down.
        let any_down = || (1..0xe0).any(|key| unsafe { GetAsyncKeyState(key) } < 0);
        // Our own last release may still be on its way, and a finger stays down for longer than that.
        let stays_down = || {
            std::thread::sleep(5 * PACE);
            any_down()
        };
        let Ok((x, y)) = self.enigo.location() else {
            return true;
        };
        let has_moved = self.pointer.is_far_from(Point { x, y });
        has_moved || (self.held == 0 && any_down() && stays_down())
    }

    /// Only X11 has to know a text ahead of its events.
    pub fn announce_text(&mut self, _text: &str) {}

    /// Does whatever waiting an event needs, so that the caller can check its lease just before posting.
    pub fn prepare(&mut self, _: &Event) -> Result<(), Error> {
        std::thread::sleep(PACE);
        Ok(())
    }

    pub fn post(&mut self, event: &Event) -> Result<(), Error> {
        self.held += match event {
            Event::ButtonDown(..) | Event::KeyDown(_) => 1,
            Event::ButtonUp(..) | Event::KeyUp(_) => -1,
            _ => 0,
        };
        match event {
            Event::Move(to) => {
                self.pointer = *to;
                // SAFETY: it takes only numbers. enigo's own move reaches the main display alone.
                let placed = unsafe { SetCursorPos(to.x, to.y) } != 0;
                if placed {
                    Ok(())
                } else {
                    Err(InputError::Simulate("the pointer could not be moved"))
                }
            }
            Event::ButtonDown(button, _) => self.enigo.button(physical(*button), Direction::Press),
            Event::ButtonUp(button, _) => self.enigo.button(physical(*button), Direction::Release),
            Event::Scroll { right, down } => enigo_keys::scroll(&mut self.enigo, *right, *down),
            Event::KeyDown(key) => self.enigo.key(enigo_keys::key(*key)?, Direction::Press),
            Event::KeyUp(key) => self.enigo.key(enigo_keys::key(*key)?, Direction::Release),
            Event::Type(grapheme) => self.enigo.text(grapheme),
        }
        .map_err(refused)
    }
}

/// Posted events name the physical button, and the person may have swapped the two.
fn physical(button: Button) -> enigo::Button {
    // SAFETY: it takes only a number.
    let swapped = unsafe { GetSystemMetrics(SM_SWAPBUTTON) } != 0;
    match button {
        Button::Left if swapped => enigo::Button::Right,
        Button::Right if swapped => enigo::Button::Left,
        _ => enigo_keys::button(button),
    }
}

/// Whether the front window's layout gives the character without modifiers.
pub fn has_own_key(character: char) -> bool {
    // SAFETY: these take only numbers and handles, and a null pointer for the process that is not wanted.
    let layout = unsafe {
        GetKeyboardLayout(GetWindowThreadProcessId(
            GetForegroundWindow(),
            std::ptr::null_mut(),
        ))
    };
    let Ok(unit) = u16::try_from(character) else {
        return false;
    };
    // SAFETY: it takes only a number and that handle.
    let key = unsafe { VkKeyScanExW(unit, layout) };
    // The high byte holds the modifiers that the character needs.
    (0..=0xff).contains(&key)
}
