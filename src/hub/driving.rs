//! The person takes a browser over, drives it, and hands it back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use url::Url;

use super::browsers::Slot;
use super::{Answer, BrowserId, Hub, Opening, Result, SessionId, State};
use crate::browser::PersonInput;
use crate::guard::address::{self, Endpoint};
use crate::store::profiles::Profile;
use crate::store::settings::SearchEngine;

/// Long enough to fetch a code from another app.
const PHONE_MAY_BE_GONE: Duration = Duration::from_secs(120);

/// Where the person drives from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Driver {
    Window,
    Phone { id: String, name: String },
}

impl Hub {
    /// Whoever drove before stops, and is told who does now. `phone_screen` is the width and height to lay pages out for.
    pub fn take_over(&self, id: &BrowserId, driver: Driver, phone_screen: Option<(u16, u16)>) {
        self.set_driver(id, Some(driver), phone_screen);
        self.touch(id);
    }

    fn set_driver(&self, id: &BrowserId, driver: Option<Driver>, phone_screen: Option<(u16, u16)>) {
        self.change(|state| {
            let open = state.slot(id)?.open.as_mut()?;
            open.browser.set_person_drives(driver.is_some());
            open.browser.lay_out_for(phone_screen);
            open.driver = driver;
            Some(())
        });
    }

    pub fn driver(&self, id: &BrowserId) -> Option<Driver> {
        self.state.lock().slot(id)?.open.as_ref()?.driver.clone()
    }

    /// Gives back the browsers of phones that have been gone too long. Their asks stay open.
    pub fn release_lost_drivers_at(&self, now: Instant) {
        self.release_drivers(|state, phone| {
            state
                .phones
                .gone_since(phone)
                .is_some_and(|since| now.saturating_duration_since(since) > PHONE_MAY_BE_GONE)
        });
    }

    pub(super) fn release_drivers(&self, is_lost: impl Fn(&State, &str) -> bool) {
        let state = self.state.lock();
        let is_held = |slot: &Slot| matches!(slot.open.as_ref().and_then(|open| open.driver.as_ref()), Some(Driver::Phone { id, .. }) if is_lost(&state, id));
        let held: Vec<_> = state
            .slots()
            .filter(|(_, slot)| is_held(slot))
            .map(|(id, _)| id)
            .collect();
        drop(state);
        held.iter().for_each(|id| self.set_driver(id, None, None));
    }

    /// Opens the session's own browser with the person driving, so that they can log in ahead of the task.
    pub async fn open_for_person(self: &Arc<Self>, session: SessionId) -> Result<()> {
        let id = BrowserId {
            session,
            name: String::new(),
        };
        self.wake(session)?;
        self.browser(&id, Opening::Any).await?;
        self.take_over(&id, Driver::Window, None);
        Ok(())
    }

    /// Gives the session's own browser a profile, or none. The person's choice is also their yes.
    pub async fn use_profile(
        self: &Arc<Self>,
        session: SessionId,
        profile: Option<Profile>,
    ) -> Result<()> {
        let id = BrowserId {
            session,
            name: String::new(),
        };
        let driver = self.driver(&id);
        self.close_browsers("the person chose another profile", |other, _| *other == id);
        self.change(|state| {
            let live = state.live(session)?;
            live.profiles.extend(
                profile
                    .iter()
                    .map(|profile| profile.folder.clone())
                    .filter(|folder| !live.profiles.contains(folder))
                    .collect::<Vec<_>>(),
            );
            live.browsers.entry(String::new()).or_default().profile = profile;
            Ok::<_, super::Error>(())
        })?;
        self.browser(&id, Opening::Any).await?;
        self.set_driver(&id, driver, None);
        Ok(())
    }

    /// Done: settles the ask that the person took over for, if there was one.
    pub fn hand_back(self: &Arc<Self>, id: &BrowserId) -> Result<()> {
        if let Some(ask) = self
            .open_asks(id.session)
            .into_iter()
            .find(|ask| ask.is_about(id) && ask.question.is_for_driving())
        {
            return self.answer(ask.id, Answer::Yes);
        }
        let news = format!(
            "The person drove the browser and has handed it back.{}",
            self.let_go(id)
        );
        self.change(|state| {
            let live = state.live(id.session)?;
            live.tell(news.clone());
            live.last_outcome = Some((news, Some(id.name.clone())));
            Ok(())
        })
    }

    /// Gives the browser back to the agent, and says which page shows.
    pub(super) fn let_go(&self, id: &BrowserId) -> String {
        self.set_driver(id, None, None);
        let status = self.running(id).map(|browser| browser.status());
        let page = status.as_ref().and_then(|status| status.current());
        page.map(|tab| format!(" The browser shows \"{}\" at {}", tab.title, tab.address))
            .unwrap_or_default()
    }

    pub fn person_drives(&self, id: &BrowserId) -> bool {
        self.running(id)
            .is_some_and(|browser| browser.status().person_drives)
    }

    /// Whether the person drives any of the session's browsers.
    pub fn person_drives_in(&self, session: SessionId) -> bool {
        let ids: Vec<_> = self
            .state
            .lock()
            .slots()
            .map(|(id, _)| id)
            .filter(|id| id.session == session)
            .collect();
        ids.iter().any(|id| self.person_drives(id))
    }

    /// Only the input of whoever drives counts.
    pub fn drive(&self, id: &BrowserId, driver: &Driver, input: PersonInput) {
        let _runtime = self.runtime.enter();
        self.running(id)
            .filter(|_| self.driver(id).as_ref() == Some(driver))
            .inspect(|browser| browser.person(input));
        self.touch(id);
    }

    /// What the person types into the address bar. A local address is thereby allowed for the session.
    pub async fn drive_to(
        &self,
        id: &BrowserId,
        driver: &Driver,
        typed: &str,
    ) -> std::result::Result<(), address::Error> {
        let url = self.address_or_search(typed)?;
        if let (Some(endpoint), Ok(rules)) = (Endpoint::of(&url), self.rules(id.session))
            && self.driver(id).as_ref() == Some(driver)
            && let Err(crate::net::ConnectError::Refused(crate::guard::network::Refusal::Local(
                local,
            ))) = crate::net::clear(&endpoint, &rules).await
        {
            let _ = self.change(|state| state.live(id.session).map(|live| live.allow(local)));
        }
        self.drive(id, driver, PersonInput::Open(url));
        Ok(())
    }

    /// Words that are no address become a search.
    pub fn address_or_search(&self, typed: &str) -> std::result::Result<Url, address::Error> {
        let words = match address::parse(typed) {
            Err(address::Error::Words(words)) => words,
            parsed => return parsed,
        };
        let engine = match self.state.lock().settings.good.browser.search_engine {
            SearchEngine::DuckDuckGo => "https://duckduckgo.com/",
            SearchEngine::Google => "https://www.google.com/search",
            SearchEngine::Bing => "https://www.bing.com/search",
        };
        Url::parse_with_params(engine, [("q", &words)])
            .map_err(|cause| address::Error::Malformed(words.clone(), cause))
    }
}
