//! Each session's browsers: opening them, and following what they show.

mod chromium;
mod closing;
mod driving;
mod profiles;
mod sign_ins;

use std::sync::{Arc, Weak};
use std::time::Instant;

pub use closing::{CloseReason, Closed};
pub use driving::{Driver, PhoneId, ScreenSize};
pub use profiles::{ProfileView, ProfilesInUse};
use tokio::sync::watch;

use super::{Error, Hub, Question, Result, SessionId, State, kinds};
use crate::browser::{self, Browser, Dialog, DialogKind, Status};
use crate::guard::press::Policy;
use crate::store::Settings;
use crate::store::profiles::Profile;
use crate::store::settings::Answerer;
use crate::wording::Words;

/// Past this many names, a session forgets the browsers that have closed.
const NAMES_KEPT: usize = 64;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct BrowserId {
    pub session: SessionId,
    /// This is empty for the session's own browser. Sub-agents give theirs a name.
    pub name: String,
}

/// What to do when the browser is not open.
#[derive(Debug, Clone, PartialEq)]
pub enum Opening {
    /// Open it only if it was open before.
    Again,
    Any,
    /// This also replaces a browser that has another profile or none. The person must have allowed
    /// the profile.
    With(Profile),
}

/// What a session keeps under one browser's name, whether that is open or not.
#[derive(Default)]
pub struct Slot {
    pub open: Option<OpenBrowser>,
    pub profile: Option<Profile>,
    pub closed: Option<Closed>,
    /// Who drove the browser that is being replaced. They drive the new one from its start.
    next_driver: Option<Driver>,
    /// This is held while the browser opens, so that two calls do not open two.
    opening: Arc<tokio::sync::Mutex<()>>,
}

pub struct OpenBrowser {
    browser: Arc<Browser>,
    pub status: Status,
    last_used: Instant,
    /// This is `None` while the agent drives.
    driver: Option<Driver>,
}

impl BrowserId {
    pub fn named(session: SessionId, name: &str) -> Self {
        Self {
            session,
            name: name.into(),
        }
    }

    /// The session's own browser.
    pub fn main(session: SessionId) -> Self {
        Self::named(session, "")
    }
}

impl Slot {
    pub fn browser(&self) -> Option<&Arc<Browser>> {
        let browser = &self.open.as_ref()?.browser;
        (!browser.is_closed()).then_some(browser)
    }

    pub fn driver(&self) -> Option<&Driver> {
        self.open.as_ref()?.driver.as_ref()
    }

    fn is_open_or_opening(&self) -> bool {
        self.open.is_some() || self.opening.try_lock().is_err()
    }

    fn has_profile(&self, folder: &std::path::Path) -> bool {
        self.profile
            .as_ref()
            .is_some_and(|profile| profile.folder == folder)
    }
}

impl State {
    fn slot(&mut self, id: &BrowserId) -> Option<&mut Slot> {
        self.active(id.session).ok()?.browsers.get_mut(&id.name)
    }

    fn open_browser(&mut self, id: &BrowserId) -> Option<&mut OpenBrowser> {
        self.slot(id)?.open.as_mut()
    }

    fn slots(&self) -> impl Iterator<Item = (BrowserId, &Slot)> {
        self.active_sessions().flat_map(|(id, session)| {
            session
                .browsers
                .iter()
                .map(move |(name, slot)| (BrowserId::named(id, name), slot))
        })
    }

    /// Gives the lock under which this browser opens.
    fn opening_lock(
        &mut self,
        id: &BrowserId,
        opening: &Opening,
    ) -> Result<Arc<tokio::sync::Mutex<()>>> {
        let slots = &mut self.active(id.session)?.browsers;
        let was_open = slots
            .get(&id.name)
            .is_some_and(|slot| slot.open.is_some() || slot.closed.is_some());
        if *opening == Opening::Again && !was_open {
            return Err(Error::NoBrowser);
        }
        if slots.len() >= NAMES_KEPT {
            slots.retain(|_, slot| slot.open.is_some());
        }
        Ok(slots.entry(id.name.clone()).or_default().opening.clone())
    }

    fn check_room_for(&self, id: &BrowserId, most: u64) -> Result<()> {
        let sessions_of_others: Vec<_> = self
            .slots()
            .filter(|(other, slot)| other != id && slot.is_open_or_opening())
            .map(|(other, _)| other.session)
            .collect();
        if sessions_of_others.len() as u64 >= most {
            return Err(Error::TooManyBrowsers(most));
        }
        let most_a_session = (most - 1).max(1);
        let own = sessions_of_others
            .iter()
            .filter(|session| **session == id.session);
        if own.count() as u64 >= most_a_session {
            return Err(Error::TooManyBrowsersInSession(most_a_session));
        }
        Ok(())
    }

    fn keep_opened(&mut self, id: &BrowserId, browser: Arc<Browser>) -> Result<()> {
        let slot = self.slot(id).ok_or(Error::SessionEnded)?;
        let driver = slot.next_driver.take();
        if driver.is_some() {
            browser.set_person_drives(true);
        }
        let status = browser.status();
        slot.open = Some(OpenBrowser {
            browser,
            status,
            last_used: Instant::now(),
            driver,
        });
        let lost = if slot.profile.is_some() {
            "its tabs"
        } else {
            "its tabs and sign-ins"
        };
        if let Some(closed) = slot.closed.take() {
            self.active(id.session)?.add_news(Words::same(format!(
                "The browser had closed ({closed}), so a new one was opened, without {lost}."
            )));
        }
        Ok(())
    }

    /// Withdraws the asks that the browser has moved on from.
    fn withdraw_outdated_asks(&mut self, id: &BrowserId, status: &Status) {
        self.asks.withdraw(|ask| match &ask.question {
            Question::Dialog(asked) => ask.is_about(id) && !status.dialogs.contains(&asked.dialog),
            Question::Downloads(_) => ask.is_about(id) && status.site_with_held_downloads.is_none(),
            _ => false,
        });
        let left_payment = self.asks.withdraw(|ask| match &ask.question {
            Question::Payment(payment) => {
                let is_shown = status.tabs.iter().any(|tab| tab.page == payment.page);
                ask.is_about(id) && !status.person_drives && !is_shown
            }
            _ => false,
        });
        if left_payment && let Ok(session) = self.active(id.session) {
            session.add_news(Words::apart(
                "The page was left, so the person is no longer asked to pay.",
                "The page was left, so you are no longer asked to pay.",
            ));
        }
    }
}

impl Hub {
    pub fn running(&self, id: &BrowserId) -> Option<Arc<Browser>> {
        self.state.lock().slot(id)?.browser().cloned()
    }

    pub fn browsers_of(&self, session: SessionId) -> Vec<BrowserId> {
        self.open_browsers_where(|id, _| id.session == session)
    }

    pub fn profile_of(&self, id: &BrowserId) -> Option<Profile> {
        self.state.lock().slot(id)?.profile.clone()
    }

    /// Gives the browser, and opens it first where `opening` allows.
    pub async fn browser(
        self: &Arc<Self>,
        id: &BrowserId,
        opening: Opening,
    ) -> Result<Arc<Browser>> {
        let settings = self.settings()?;
        if !settings.browser.on {
            return Err(Error::BrowserOff);
        }
        let lock = self.state.lock().opening_lock(id, &opening)?;
        let _opening = lock.lock().await;

        let current = self.profile_of(id);
        let wanted = match opening {
            Opening::With(wanted) => Some(wanted),
            Opening::Again | Opening::Any => current
                .clone()
                .filter(|profile| self.may_use(id.session, profile)),
        };
        if let Some(running) = self.running(id) {
            let folder_of = |profile: &Profile| profile.folder.clone();
            if wanted.as_ref().map(folder_of) == current.as_ref().map(folder_of) {
                self.mark_used(id);
                return Ok(running);
            }
            if self.person_drives(id) {
                return Err(browser::Error::PersonDrives.into());
            }
            self.close_browser(id, CloseReason::AgentChoseProfile);
        }
        self.close_ended_browsers();
        self.open_browser(id, wanted, &settings).await
    }

    async fn open_browser(
        self: &Arc<Self>,
        id: &BrowserId,
        profile: Option<Profile>,
        settings: &Settings,
    ) -> Result<Arc<Browser>> {
        let entered = self.change(|state| {
            state.check_room_for(id, settings.browser.max_open)?;
            let entered = profile
                .as_ref()
                .map(|profile| state.profiles.enter(profile))
                .transpose()?;
            state
                .slot(id)
                .ok_or(Error::SessionEnded)?
                .profile
                .clone_from(&profile);
            Ok::<_, Error>(entered)
        })?;
        let context = self.with_session(id.session, |session| session.context.clone())?;
        let candidates = self.chromium_candidates_for(profile.as_ref())?;
        let browser = self
            .chromiums
            .open(candidates, settings.browser.show_window, entered, context)
            .await?;
        if let Some(profile) = &profile {
            self.note_profile_use(profile);
        }
        self.change(|state| state.keep_opened(id, browser.clone()))?;
        if self.chromiums.warn_if_unsandboxed(&browser) && !self.has_window() {
            let warning = "Chromium runs without its sandbox here.";
            self.add_news(
                id.session,
                Words::apart(format!("Tell the person: {warning}"), warning),
            );
        }
        tokio::spawn(
            self.clone()
                .follow(id.clone(), Arc::downgrade(&browser), browser.changes()),
        );
        Ok(browser)
    }

    /// Keeps the slot's copy of the status current, until the browser closes.
    async fn follow(
        self: Arc<Self>,
        id: BrowserId,
        browser: Weak<Browser>,
        mut changes: watch::Receiver<()>,
    ) {
        while changes.changed().await.is_ok()
            && let Some(status) = browser.upgrade().map(|browser| browser.status())
        {
            if status.closed {
                return self.close_ended_browsers();
            }
            let differs = self
                .state
                .lock()
                .open_browser(&id)
                .is_some_and(|open| open.status != status);
            if differs {
                self.update_status(&id, &status);
                self.ask_about_dialogs(&id, &status);
                self.ask_about_downloads(&id, &status);
            }
        }
    }

    fn update_status(&self, id: &BrowserId, status: &Status) {
        self.change(|state| {
            state.withdraw_outdated_asks(id, status);
            if let Some(open) = state.open_browser(id) {
                open.status = status.clone();
            }
        });
    }

    /// Raises the cards for what pages have opened while there was nobody to ask.
    pub fn ask_about_what_waits(&self) {
        for id in self.open_browsers_where(|_, _| true) {
            if let Some(status) = self.running(&id).map(|browser| browser.status()) {
                self.ask_about_dialogs(&id, &status);
                self.ask_about_downloads(&id, &status);
            }
        }
    }

    fn ask_about_dialogs(&self, id: &BrowserId, status: &Status) {
        for dialog in &status.dialogs {
            if self.can_ask_in(id.session) && (status.person_drives || !self.is_for_agent(dialog)) {
                let question = kinds::Dialog {
                    browser: id.name.clone(),
                    dialog: dialog.clone(),
                };
                // With too many asks open, the agent's next call meets the pop-up and reports that.
                let _ = self.raise(Some(id.session), question.into());
            }
        }
    }

    fn ask_about_downloads(&self, id: &BrowserId, status: &Status) {
        if let Some(site) = &status.site_with_held_downloads
            && self.can_ask_in(id.session)
        {
            let question = kinds::Downloads {
                browser: id.name.clone(),
                site: site.clone(),
            };
            // With too many asks open, the agent's next call meets the downloads and reports that.
            let _ = self.raise(Some(id.session), question.into());
        }
    }

    /// Whether the settings give this pop-up to the agent.
    pub fn is_for_agent(&self, dialog: &Dialog) -> bool {
        if matches!(dialog.kind, DialogKind::SignIn { .. }) {
            return false;
        }
        let settings = self.last_good_settings();
        let policy = Policy {
            test_sites: settings.browser.test_sites.clone(),
            ..Policy::default()
        };
        let is_agents = settings.browser.dialogs == Answerer::Agent && !dialog.pays();
        is_agents || policy.is_test_site(&dialog.address)
    }

    fn mark_used(&self, id: &BrowserId) {
        if let Some(open) = self.state.lock().open_browser(id) {
            open.last_used = Instant::now();
        }
    }
}
