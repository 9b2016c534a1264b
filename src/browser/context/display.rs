//! The screen that a browser's pages believe they are on.

use crate::browser::AgentAccess;
use crate::browser::cdp::Channel;
use crate::browser::cdp::emulation::{MediaFeature, SetEmulatedMedia, SetTouchEmulationEnabled};

/// Android and the usual style sheets draw the line between a phone and a tablet here.
const WIDEST_PHONE: u16 = 600;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Display {
    pub width: u16,
    pub height: u16,
    /// `None` leaves the choice to Chromium.
    pub is_dark: Option<bool>,
}

impl Default for Display {
    fn default() -> Self {
        Self {
            width: 1280,
            height: 800,
            is_dark: None,
        }
    }
}

impl Display {
    pub fn is_a_phones(self) -> bool {
        self.width <= WIDEST_PHONE
    }

    pub(in crate::browser) fn has_usual_size(self) -> bool {
        Self {
            is_dark: None,
            ..self
        } == Self::default()
    }

    /// A frame that runs in a process of its own has to be told by itself.
    pub(in crate::browser) fn tell(self, channel: &Channel) {
        channel.send(SetTouchEmulationEnabled {
            enabled: self.is_a_phones(),
            max_touch_points: 5,
        });
        let scheme = self.is_dark.map(|is_dark| MediaFeature {
            name: "prefers-color-scheme",
            value: if is_dark { "dark" } else { "light" },
        });
        channel.send(SetEmulatedMedia {
            features: Vec::from_iter(scheme),
        });
    }
}

impl AgentAccess {
    pub fn display(&self) -> Display {
        *self.browser.shared.display.lock()
    }

    /// It lasts for all the browser's tabs, until it is set again.
    pub fn set_display(&self, display: Display) {
        *self.browser.shared.display.lock() = display;
        for tab in self.browser.open_tabs() {
            tab.lay_out();
            display.tell(&tab.channel);
            let mut state = tab.state.lock();
            state.projection = None;
            for session in &state.frame_sessions {
                display.tell(&tab.channel.to(session));
            }
        }
    }
}
