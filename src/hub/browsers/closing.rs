//! Closes browsers, and remembers why, so that the agent can be told.

use std::fmt;
use std::time::{Duration, Instant};

use super::{BrowserId, OpenBrowser, Slot};
use crate::hub::{Hub, SessionId, State};
use crate::wording::Words;

const IDLE: Duration = Duration::from_secs(15 * 60);
/// This applies while the browser waits for the person, or they drive it.
const IDLE_FOR_PERSON: Duration = Duration::from_secs(2 * 3_600);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CloseReason {
    ByAgent,
    ByPerson,
    AgentChoseProfile,
    PersonChoseProfile,
    ProfileNeeded,
    DataForgotten,
    Stopped,
    SwitchedOff,
    Idle,
    LastTabClosed,
    Crashed,
    Frozen,
}

/// Why a browser last closed. Its text completes "The browser had closed (…)".
#[derive(Debug, Clone)]
pub struct Closed {
    reason: CloseReason,
    last_address: Option<String>,
}

impl fmt::Display for CloseReason {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::ByAgent => "you closed it",
            Self::ByPerson => "the person closed it",
            Self::AgentChoseProfile => "another profile was asked for",
            Self::PersonChoseProfile => "the person chose another profile",
            Self::ProfileNeeded => "the person needed its profile",
            Self::DataForgotten => "the person had all browser data forgotten",
            Self::Stopped => "the person pressed Stop, which ends the use of a profile",
            Self::SwitchedOff => "the person switched the browser off",
            Self::Idle => "it was not used for a long time",
            Self::LastTabClosed => "its last tab was closed",
            Self::Crashed => "Chromium ended unexpectedly",
            Self::Frozen => "Chromium stopped answering",
        })
    }
}

impl Closed {
    /// Completes "The browser has closed: …".
    pub fn for_the_person(&self) -> String {
        let cause = match self.reason {
            CloseReason::ByAgent => "the agent closed it",
            CloseReason::ByPerson => "you closed it",
            CloseReason::PersonChoseProfile => "you chose another profile",
            CloseReason::ProfileNeeded => "you needed its profile",
            CloseReason::DataForgotten => "you had all browser data forgotten",
            CloseReason::Stopped => "you pressed Stop, which ends the use of a profile",
            CloseReason::SwitchedOff => "you switched the browser off",
            _ => return self.to_string(),
        };
        cause.into()
    }
}

impl fmt::Display for Closed {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.last_address {
            Some(address) => write!(out, "{}; it last showed {address}", self.reason),
            None => self.reason.fmt(out),
        }
    }
}

impl OpenBrowser {
    /// Where the person went while they drove is not for the agent to know.
    fn address_to_report(&self) -> Option<String> {
        let tab = self.status.current()?;
        (tab.address.starts_with("http") && !self.status.person_drives).then(|| tab.address.clone())
    }
}

impl State {
    /// Takes the browser out of its slot, and withdraws the asks about it.
    fn take_browser(&mut self, id: &BrowserId, reason: CloseReason) -> Option<OpenBrowser> {
        // The person who chooses a profile in order to sign in goes on in the new browser.
        let goes_on = self.slot(id).is_some_and(|slot| slot.next_driver.is_some());
        let was_asked_about = self
            .asks
            .withdraw(|ask| ask.is_about(id) && !(goes_on && ask.question.is_for_signing_in()));
        let session = self.active(id.session).ok()?;
        if was_asked_about {
            session.add_news(Words::apart(
                format!("The person is no longer asked, since the browser closed ({reason})."),
                "You are no longer asked, since the browser closed.",
            ));
        }
        let slot = session.browsers.get_mut(&id.name)?;
        let open = slot.open.take()?;
        slot.closed = Some(Closed {
            reason,
            last_address: open.address_to_report(),
        });
        Some(open)
    }
}

impl Hub {
    /// Has the session's next page open in a new browser. Its Chromium runs on for as long as the
    /// old browser is held.
    pub fn renew_browser(
        &self,
        session: SessionId,
    ) -> Option<std::sync::Arc<crate::browser::Browser>> {
        let id = BrowserId::main(session);
        let old = self.running(&id);
        self.close_browser(&id, CloseReason::ByAgent);
        self.change(|state| {
            if let Some(slot) = state.slot(&id) {
                (slot.profile, slot.closed) = (None, None);
            }
        });
        old
    }

    pub(in crate::hub) fn close_browser(&self, id: &BrowserId, reason: CloseReason) {
        self.close_browsers(reason, |other, _| other == id);
    }

    /// Closes each open browser that `is_chosen` picks.
    pub(in crate::hub) fn close_browsers(
        &self,
        reason: CloseReason,
        is_chosen: impl Fn(&BrowserId, &Slot) -> bool,
    ) {
        for id in self.open_browsers_where(is_chosen) {
            let Some(open) = self.change(|state| state.take_browser(&id, reason)) else {
                continue;
            };
            open.browser.close();
            match self.profile_of(&id) {
                Some(profile) if reason == CloseReason::Stopped => {
                    self.note_profile_use_later(profile)
                }
                Some(profile) => self.note_profile_use(&profile),
                None => {}
            }
        }
    }

    pub(super) fn open_browsers_where(
        &self,
        is_chosen: impl Fn(&BrowserId, &Slot) -> bool,
    ) -> Vec<BrowserId> {
        let state = self.state.lock();
        let chosen = state
            .slots()
            .filter(|(id, slot)| slot.open.is_some() && is_chosen(id, slot));
        chosen.map(|(id, _)| id).collect()
    }

    /// Takes note of the browsers that closed by themselves.
    pub(super) fn close_ended_browsers(&self) {
        for reason in [
            CloseReason::Frozen,
            CloseReason::Crashed,
            CloseReason::LastTabClosed,
        ] {
            self.close_browsers(reason, |_, slot| how_it_ended(slot) == Some(reason));
        }
    }

    /// A browser that the person only watches counts as used.
    pub(in crate::hub) fn close_idle_browsers(&self, now: Instant) {
        let watched = self.open_browsers_where(|_, slot| {
            slot.browser()
                .is_some_and(|browser| browser.is_watched() && !browser.status().person_drives)
        });
        for id in &watched {
            self.mark_used(id);
        }
        let asked_about: Vec<_> = self
            .state
            .lock()
            .asks
            .iter()
            .filter_map(|ask| ask.browser())
            .collect();
        self.close_browsers(CloseReason::Idle, |id, slot| {
            let Some(open) = &slot.open else { return false };
            let is_for_person = open.status.person_drives || asked_about.contains(id);
            let limit = if is_for_person { IDLE_FOR_PERSON } else { IDLE };
            !watched.contains(id) && now.saturating_duration_since(open.last_used) > limit
        });
    }
}

fn how_it_ended(slot: &Slot) -> Option<CloseReason> {
    let browser = &slot.open.as_ref()?.browser;
    if !browser.is_closed() {
        None
    } else if browser.was_frozen() {
        Some(CloseReason::Frozen)
    } else if browser.has_crashed() {
        Some(CloseReason::Crashed)
    } else {
        Some(CloseReason::LastTabClosed)
    }
}
