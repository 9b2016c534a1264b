//! Opens each session's browsers, follows them, and closes them.

use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use super::{Error, Hub, Question, Result, SessionId, State};
use crate::browser::{self, Browser, Dialog, DialogKind, Status};
use crate::guard::press::Policy;
use crate::store::Settings;
use crate::store::profiles::Profile;
use crate::store::settings::Answerer;

const IDLE: Duration = Duration::from_secs(15 * 60);
/// While it waits for the person, or they drive.
const IDLE_FOR_PERSON: Duration = Duration::from_secs(2 * 3_600);
const NAMES_KEPT: usize = 64;

/// A session's own browser is named "".
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct BrowserId {
    pub session: SessionId,
    pub name: String,
}

/// What to do when the browser is not open.
#[derive(Debug, Clone, PartialEq)]
pub enum Opening {
    /// Open it only if it was open before.
    Again,
    Any,
    /// Also replaces one that has another profile or none. The person must have allowed it.
    With(Profile),
}

#[derive(Default)]
pub struct Slot {
    pub open: Option<Open>,
    pub profile: Option<Profile>,
    /// Why it last closed.
    pub closed: Option<String>,
    opening: Arc<tokio::sync::Mutex<()>>,
}

pub struct Open {
    pub browser: Arc<Browser>,
    pub status: Status,
    pub used: Instant,
    /// `None` while the agent drives.
    pub driver: Option<super::Driver>,
}

impl Slot {
    pub fn browser(&self) -> Option<&Arc<Browser>> {
        self.open
            .as_ref()
            .map(|open| &open.browser)
            .filter(|browser| !browser.is_closed())
    }
}

impl State {
    pub(super) fn slot(&mut self, id: &BrowserId) -> Option<&mut Slot> {
        self.live(id.session).ok()?.browsers.get_mut(&id.name)
    }

    pub(super) fn slots(&self) -> impl Iterator<Item = (BrowserId, &Slot)> {
        self.all_live().flat_map(|(session, live)| {
            live.browsers.iter().map(move |(name, slot)| {
                (
                    BrowserId {
                        session,
                        name: name.clone(),
                    },
                    slot,
                )
            })
        })
    }
}

impl Hub {
    pub fn running(&self, id: &BrowserId) -> Option<Arc<Browser>> {
        self.state.lock().slot(id)?.browser().cloned()
    }

    pub fn profile_of(&self, id: &BrowserId) -> Option<Profile> {
        self.state.lock().slot(id)?.profile.clone()
    }

    pub async fn browser(
        self: &Arc<Self>,
        id: &BrowserId,
        opening: Opening,
    ) -> Result<Arc<Browser>> {
        let settings = self.settings()?;
        if !settings.browser.on {
            return Err(Error::BrowserOff);
        }
        let gate = {
            let mut state = self.state.lock();
            let slots = &mut state.live(id.session)?.browsers;
            if opening == Opening::Again
                && slots
                    .get(&id.name)
                    .is_none_or(|slot| slot.open.is_none() && slot.closed.is_none())
            {
                return Err(Error::NoBrowser);
            }
            if slots.len() >= NAMES_KEPT {
                slots.retain(|_, slot| slot.open.is_some());
            }
            slots.entry(id.name.clone()).or_default().opening.clone()
        };
        let _opening = gate.lock().await;
        let (running, profile) = (self.running(id), self.profile_of(id));
        let wanted = match opening {
            Opening::With(wanted) => Some(wanted),
            _ => profile
                .clone()
                .filter(|profile| self.may_use(id.session, profile)),
        };
        if let Some(running) = running {
            if wanted.as_ref().map(|wanted| &wanted.folder)
                == profile.as_ref().map(|profile| &profile.folder)
            {
                self.touch(id);
                return Ok(running);
            }
            if self.person_drives(id) {
                return Err(browser::Error::PersonDrives.into());
            }
            self.close_browsers("another profile was asked for", |other, _| other == id);
        }
        self.retire_closed();
        self.open_browser(id, wanted, &settings).await
    }

    async fn open_browser(
        self: &Arc<Self>,
        id: &BrowserId,
        profile: Option<Profile>,
        settings: &Settings,
    ) -> Result<Arc<Browser>> {
        let (setup, in_profile) = self.change(|state| {
            let others = state.slots().filter(|(other, slot)| {
                other != id && (slot.open.is_some() || slot.opening.try_lock().is_err())
            });
            if others.count() >= settings.browser.max_open as usize {
                return Err(Error::TooManyBrowsers(settings.browser.max_open));
            }
            let in_profile = profile
                .as_ref()
                .map(|profile| state.profiles.enter(profile))
                .transpose()?;
            state
                .slot(id)
                .ok_or(Error::SessionEnded)?
                .profile
                .clone_from(&profile);
            Ok((state.live(id.session)?.setup.clone(), in_profile))
        })?;
        let browser = self
            .start_browser(settings.browser.show_window, in_profile, setup)
            .await?;
        profile.inspect(|profile| self.note_use(profile));
        self.change(|state| {
            let slot = state.slot(id).ok_or(Error::SessionEnded)?;
            slot.open = Some(Open {
                browser: browser.clone(),
                status: browser.status(),
                used: Instant::now(),
                driver: None,
            });
            let kept = if slot.profile.is_some() {
                "its tabs"
            } else {
                "its tabs and sign-ins"
            };
            let reopened = slot.closed.take().map(|why| {
                format!("The browser had closed ({why}), so a new one was opened, without {kept}.")
            });
            reopened
                .into_iter()
                .try_for_each(|news| state.live(id.session).map(|live| live.tell(news)))
        })?;
        if self.note_sandbox(&browser) && !self.has_window() {
            self.state
                .lock()
                .live(id.session)?
                .tell("Tell the person: Chromium runs without its sandbox here.".into());
        }
        tokio::spawn(
            self.clone()
                .follow(id.clone(), Arc::downgrade(&browser), browser.changes()),
        );
        Ok(browser)
    }

    async fn follow(
        self: Arc<Self>,
        id: BrowserId,
        browser: Weak<Browser>,
        mut changes: tokio::sync::watch::Receiver<()>,
    ) {
        while changes.changed().await.is_ok()
            && let Some(status) = browser.upgrade().map(|browser| browser.status())
        {
            if status.closed {
                return self.retire_closed();
            }
            if self
                .state
                .lock()
                .slot(&id)
                .and_then(|slot| slot.open.as_ref())
                .is_some_and(|open| open.status != status)
            {
                self.take_status(&id, status);
            }
        }
    }

    /// Raises an ask for each pop-up, and withdraws those that the browser has moved on from.
    fn take_status(&self, id: &BrowserId, status: Status) {
        self.change(|state| {
            state.asks.withdraw(|ask| {
                ask.is_about(id)
                    && matches!(&ask.question, Question::Dialog { dialog, .. } if !status.dialogs.contains(dialog))
            });
            let left = state.asks.withdraw(|ask| match &ask.question {
                Question::Payment { page, .. } => {
                    ask.is_about(id) && !status.person_drives && !status.tabs.iter().any(|tab| tab.page == *page)
                }
                _ => false,
            });
            if let (false, Ok(live)) = (left.is_empty(), state.live(id.session)) {
                live.tell("The page was left, so the person is no longer asked to pay.".into());
            }
            if let Some(open) = state.slot(id).and_then(|slot| slot.open.as_mut()) {
                open.status = status.clone();
            }
        });
        for dialog in status
            .dialogs
            .iter()
            .filter(|dialog| self.can_ask() && (status.person_drives || !self.is_for_agent(dialog)))
        {
            let _ = self.raise(
                Some(id.session),
                Question::Dialog {
                    browser: id.name.clone(),
                    dialog: dialog.clone(),
                },
            );
        }
    }

    /// Whether the settings give this pop-up to the agent.
    pub fn is_for_agent(&self, dialog: &Dialog) -> bool {
        let settings = &self.state.lock().settings.good.browser;
        let on_test_site = Policy {
            test_sites: settings.test_sites.clone(),
            ..Policy::default()
        }
        .is_test_site(&dialog.address);
        !matches!(dialog.kind, DialogKind::SignIn { .. })
            && (settings.dialogs == Answerer::Agent || on_test_site)
    }

    pub(super) fn touch(&self, id: &BrowserId) {
        if let Some(open) = self
            .state
            .lock()
            .slot(id)
            .and_then(|slot| slot.open.as_mut())
        {
            open.used = Instant::now();
        }
    }

    /// `why` completes "The browser had closed (…)".
    pub fn close_browsers(&self, why: &str, mut which: impl FnMut(&BrowserId, &Slot) -> bool) {
        let chosen: Vec<_> = self
            .state
            .lock()
            .slots()
            .filter(|(id, slot)| slot.open.is_some() && which(id, slot))
            .map(|(id, _)| id)
            .collect();
        for id in chosen {
            let closed = self.change(|state| {
                let withdrawn = !state.asks.withdraw(|ask| ask.is_about(&id)).is_empty();
                let live = state.live(id.session).ok()?;
                if withdrawn {
                    live.tell(format!(
                        "The person is no longer asked, since the browser closed ({why})."
                    ));
                }
                let slot = live.browsers.get_mut(&id.name)?;
                let open = slot.open.take()?;
                let last = open
                    .status
                    .current()
                    .filter(|tab| tab.address.starts_with("http") && !open.status.person_drives);
                slot.closed = Some(last.map_or_else(
                    || why.into(),
                    |tab| format!("{why}; it last showed {}", tab.address),
                ));
                Some((open.browser, slot.profile.clone()))
            });
            if let Some((browser, profile)) = closed {
                browser.close();
                profile.inspect(|profile| self.note_use(profile));
            }
        }
    }

    /// Takes note of browsers that closed by themselves.
    fn retire_closed(&self) {
        let has_ended = |slot: &Slot, crashed: bool| {
            slot.open.as_ref().is_some_and(|open| {
                open.browser.is_closed() && open.browser.has_crashed() == crashed
            })
        };
        self.close_browsers("Chromium ended unexpectedly", |_, slot| {
            has_ended(slot, true)
        });
        self.close_browsers("its last tab was closed", |_, slot| has_ended(slot, false));
    }

    pub(super) fn close_idle_browsers(&self) {
        self.close_browsers_idle_at(Instant::now());
    }

    pub fn close_browsers_idle_at(&self, now: Instant) {
        let asks: Vec<_> = self.state.lock().asks.iter().cloned().collect();
        let watched: Vec<_> = self
            .state
            .lock()
            .slots()
            .filter(|(_, slot)| {
                slot.browser()
                    .is_some_and(|browser| browser.is_watched() && !browser.status().person_drives)
            })
            .map(|(id, _)| id)
            .collect();
        watched.iter().for_each(|id| self.touch(id));
        self.close_browsers("it was not used for a long time", |id, slot| {
            slot.open.as_ref().is_some_and(|open| {
                let for_person =
                    open.status.person_drives || asks.iter().any(|ask| ask.is_about(id));
                !watched.contains(id)
                    && now.saturating_duration_since(open.used)
                        > if for_person { IDLE_FOR_PERSON } else { IDLE }
            })
        });
    }
}
