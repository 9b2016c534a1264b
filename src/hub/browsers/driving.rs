//! The person takes a browser over, drives it, and hands it back.

use std::sync::Arc;
use std::time::{Duration, Instant};

use url::Url;

use super::{BrowserId, CloseReason, Opening, Slot};
use crate::browser::PersonInput;
use crate::guard::address::{self, Endpoint};
use crate::guard::network::Refusal;
use crate::hub::asks::Answer;
use crate::hub::{Choice, Error, Hub, Resolution, Result, SessionId};
use crate::net::{self, ConnectError};
use crate::store::profiles::Profile;
use crate::store::settings::SearchEngine;
use crate::wording::Words;

/// This is long enough to fetch a code from another app.
const PHONE_MAY_BE_GONE: Duration = Duration::from_secs(120);

/// Where the person drives from.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Driver {
    Window,
    Phone(PhoneId),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PhoneId {
    pub token_hash: String,
    pub name: String,
}

/// The size in CSS pixels that pages are laid out for while a phone or a small window drives.
#[derive(Debug, Clone, Copy)]
pub struct ScreenSize {
    pub width: u16,
    pub height: u16,
}

impl Slot {
    fn person_drives(&self) -> bool {
        self.next_driver.is_some() || (self.browser().is_some() && self.driver().is_some())
    }
}

impl Hub {
    pub fn driver(&self, id: &BrowserId) -> Option<Driver> {
        self.state.lock().slot(id)?.driver().cloned()
    }

    pub fn person_drives(&self, id: &BrowserId) -> bool {
        let mut state = self.state.lock();
        state.slot(id).is_some_and(|slot| slot.person_drives())
    }

    /// Whether the person drives any of the session's browsers.
    pub fn person_drives_in(&self, session: SessionId) -> bool {
        self.with_session(session, |session| {
            session.browsers.values().any(Slot::person_drives)
        })
        .unwrap_or(false)
    }

    /// Whoever drove before stops, and is told who drives now.
    pub(in crate::hub) fn take_over(
        &self,
        id: &BrowserId,
        driver: Driver,
        screen: Option<ScreenSize>,
    ) {
        self.set_driver(id, Some(driver), screen);
        self.mark_used(id);
    }

    fn set_driver(&self, id: &BrowserId, driver: Option<Driver>, screen: Option<ScreenSize>) {
        self.change(|state| {
            if let Some(open) = state.open_browser(id) {
                open.browser.set_person_drives(driver.is_some());
                open.browser
                    .lay_out_for(screen.map(|screen| (screen.width, screen.height)));
                open.driver = driver;
            }
        });
    }

    /// Gives back the browsers of phones that have been gone too long. Their asks stay open.
    pub(in crate::hub) fn release_lost_drivers(&self, now: Instant) {
        self.release_phone_drivers(|phone| {
            let gone_since = self.phones.gone_since(&phone.token_hash);
            gone_since.is_some_and(|since| now.saturating_duration_since(since) > PHONE_MAY_BE_GONE)
        });
    }

    pub(in crate::hub) fn release_phone_drivers(&self, is_lost: impl Fn(&PhoneId) -> bool) {
        let held = self.open_browsers_where(|_, slot| match slot.driver() {
            Some(Driver::Phone(phone)) => is_lost(phone),
            _ => false,
        });
        for id in held {
            self.set_driver(&id, None, None);
        }
    }

    /// Opens the session's own browser with the person driving, so that they can log in ahead of
    /// the task.
    pub(in crate::hub) async fn open_for_person(
        self: &Arc<Self>,
        session: SessionId,
        driver: Driver,
    ) -> Result<()> {
        let id = BrowserId::main(session);
        if self.conversation(session).is_some() {
            self.activate_conversation(session)?;
        }
        self.browser(&id, Opening::Any).await?;
        self.take_over(&id, driver, None);
        Ok(())
    }

    /// Gives the session's own browser a profile, or none. The person's choice is also their yes.
    pub(in crate::hub) async fn use_profile(
        self: &Arc<Self>,
        session: SessionId,
        profile: Option<Profile>,
    ) -> Result<()> {
        let id = BrowserId::main(session);
        let settings = self.settings()?;
        if !settings.browser.on {
            return Err(Error::BrowserOff);
        }
        // Under this lock, no call of the agent's can open a browser in between.
        let lock = self.state.lock().opening_lock(&id, &Opening::Any)?;
        let _opening = lock.lock().await;

        self.change_session(session, |session| {
            if let Some(profile) = &profile {
                session.grants.allow_profile(profile.folder.clone());
            }
            let slot = session.browsers.entry(id.name.clone()).or_default();
            slot.next_driver = slot.driver().cloned();
        })?;
        self.close_browser(&id, CloseReason::PersonChoseProfile);
        let opened = self.open_browser(&id, profile, &settings).await;
        self.change(|state| state.slot(&id)?.next_driver.take());
        opened.map(drop)
    }

    /// This is Done. It settles the ask that the person took over for, if there was one.
    pub(in crate::hub) fn hand_back(self: &Arc<Self>, id: &BrowserId) -> Result<()> {
        let asks = self.open_asks(id.session);
        if let Some(ask) = asks
            .iter()
            .find(|ask| ask.is_about(id) && ask.question.is_for_driving())
        {
            return self.answer(ask.id, Answer::HandedBack);
        }
        let news = Words::apart(
            "The person drove the browser and has handed it back.",
            "You drove the browser and have handed it back.",
        );
        let resolution = Resolution {
            choice: Choice::Yes,
            words: self.return_to_agent(id, news),
            browser: Some(id.name.clone()),
        };
        self.change_session(id.session, |session| session.note_resolution(resolution))
    }

    /// Ends the person's driving, and adds to the news which page the browser shows.
    pub(in crate::hub) fn return_to_agent(&self, id: &BrowserId, news: Words) -> Words {
        self.set_driver(id, None, None);
        let status = self.running(id).map(|browser| browser.status());
        let Some(tab) = status.as_ref().and_then(|status| status.current()) else {
            return news;
        };
        // The agent gets a title only between the marks for outside text.
        Words::apart(
            format!("{} The browser shows {}", news.agent, tab.address),
            format!(
                "{} The browser shows \"{}\" at {}",
                news.person, tab.title, tab.address
            ),
        )
    }

    pub(in crate::hub) fn drive(&self, id: &BrowserId, input: PersonInput) {
        if let Some(browser) = self.running(id) {
            browser.person(input);
        }
        self.mark_used(id);
    }

    /// Opens what the person typed into the address bar. That allows a local address for the session.
    pub(in crate::hub) async fn drive_to(
        &self,
        id: &BrowserId,
        driver: &Driver,
        typed: &str,
    ) -> Result<()> {
        let url = self.address_or_search(typed)?;
        let rules = self.rules(id.session)?;
        if let Some(endpoint) = Endpoint::of(&url)
            && let Err(ConnectError::Refused(Refusal::Local(local))) =
                net::clear(&endpoint, &rules).await
        {
            self.change_session(id.session, |session| session.grants.allow_address(local))?;
        }
        // Looking the name up takes time, in which the browser may have changed hands.
        if self.driver(id).as_ref() == Some(driver) {
            self.drive(id, PersonInput::Open(url));
        }
        Ok(())
    }

    /// Words that are no address become a search.
    pub fn address_or_search(&self, typed: &str) -> std::result::Result<Url, address::Error> {
        let words = match address::parse(typed) {
            Err(address::Error::Words(words)) => words,
            parsed => return parsed,
        };
        let engine = match self.last_good_settings().browser.search_engine {
            SearchEngine::DuckDuckGo => "https://duckduckgo.com/",
            SearchEngine::Google => "https://www.google.com/search",
            SearchEngine::Bing => "https://www.bing.com/search",
        };
        Url::parse_with_params(engine, [("q", &words)])
            .map_err(|cause| address::Error::Malformed(words.clone(), cause))
    }
}
