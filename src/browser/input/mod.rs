//! Real input events. A button or key is pressed for an agent only with the guard's [`Permit`].

pub mod keyboard;
pub mod mouse;
mod us_keyboard;

use std::time::Duration;

use errand_platform::screen::{self, Window};
use futures::future::try_join_all;

use self::mouse::{Button, Click, Point};
use super::cdp::Command;
use super::{Error, Result, Tab};
use crate::guard::press::Permit;
use crate::keys::{Key, Shortcut};

/// Events are sent this many at a time, without waiting for each.
const BURST: usize = 64;
/// How long after a press Chromium may still try to bring its window to the front.
const FOCUS_GRAB_TIME: Duration = Duration::from_millis(500);

/// Which way a key or a button moves.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stroke {
    Down,
    Up,
}

impl Tab {
    pub(super) async fn move_pointer(&self, to: Point) -> Result<()> {
        self.post(vec![mouse::move_event(to, None, &[])]).await
    }

    pub(super) async fn click(&self, _: &Permit, at: Point, click: Click<'_>) -> Result<()> {
        self.keep_window_focus();
        self.shared.note_press();
        self.post(mouse::click_events(at, click)).await
    }

    pub(super) async fn hold_button(&self, _: &Permit, at: Point) -> Result<()> {
        self.keep_window_focus();
        let events = vec![
            mouse::move_event(at, None, &[]),
            mouse::button_event(at, Stroke::Down, Click::single(Button::Left)),
        ];
        self.post(events).await
    }

    pub(super) async fn press(&self, _: &Permit, shortcut: &Shortcut) -> Result<()> {
        self.shared.note_press();
        self.post(keyboard::shortcut_events(shortcut)).await
    }

    /// Presses keys that only edit the field or list that has the focus, and so need no permit.
    ///
    /// The page's script holds them back from anything else. A page may take any Enter as "send" or
    /// "run", so it is never pressed here.
    pub(super) async fn edit_with(&self, shortcuts: &[Shortcut]) -> Result<()> {
        let events = shortcuts
            .iter()
            .filter(|shortcut| shortcut.key != Key::Enter)
            .flat_map(keyboard::shortcut_events)
            .collect();
        self.post(events).await
    }

    /// Keeps the focus with the window that the person works in. Chromium activates its own at
    /// every press of a button, and has no switch against that.
    pub(super) fn keep_window_focus(&self) {
        if self.shared.chromium.launch.show_window {
            screen::keep_focus_from(is_browser_window, FOCUS_GRAB_TIME);
        }
    }

    pub(super) async fn post<C: Command>(&self, mut events: Vec<C>) -> Result<()> {
        while !events.is_empty() {
            self.check_available()?;

            let burst = events.drain(..BURST.min(events.len()));
            let answers: Vec<_> = burst.map(|event| self.channel.call(event)).collect();
            match self.race(try_join_all(answers)).await {
                Ok(_) => {}
                // A pop-up that opens, or a page that goes, shows that the last input arrived.
                Err(Error::Dialog(_) | Error::TabClosed | Error::PageChanged)
                    if events.is_empty() => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}

fn is_browser_window(window: &Window) -> bool {
    let program = window.program.to_lowercase();
    program.contains("chrom") || program.contains("edge")
}
