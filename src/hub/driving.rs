//! The person takes a browser over, drives it, and hands it back.

use url::Url;

use super::{Answer, BrowserId, Hub, Result};
use crate::browser::PersonInput;
use crate::guard::address::{self, Endpoint};
use crate::store::settings::SearchEngine;

impl Hub {
    pub fn take_over(&self, id: &BrowserId) {
        self.running(id).inspect(|browser| browser.set_person_drives(true));
        self.touch(id);
    }

    /// Done: settles the ask that the person took over for, if there was one.
    pub fn hand_back(&self, id: &BrowserId) -> Result<()> {
        if let Some(ask) =
            self.open_asks(id.session).into_iter().find(|ask| ask.is_about(id) && ask.question.is_for_driving())
        {
            return self.answer(ask.id, Answer::Yes);
        }
        let news = format!("The person drove the browser and has handed it back.{}", self.let_go(id));
        self.change(|state| {
            let live = state.live(id.session)?;
            live.tell(news.clone());
            live.last_outcome = Some((news, Some(id.name.clone())));
            Ok(())
        })
    }

    /// Gives the browser back to the agent, and says which page shows.
    pub(super) fn let_go(&self, id: &BrowserId) -> String {
        let status =
            self.running(id).inspect(|browser| browser.set_person_drives(false)).map(|browser| browser.status());
        let page = status.as_ref().and_then(|status| status.current());
        page.map(|tab| format!(" The browser shows \"{}\" at {}", tab.title, tab.address)).unwrap_or_default()
    }

    pub fn person_drives(&self, id: &BrowserId) -> bool {
        self.running(id).is_some_and(|browser| browser.status().person_drives)
    }

    /// Whether the person drives any of the session's browsers.
    pub fn person_drives_in(&self, session: super::SessionId) -> bool {
        let ids: Vec<_> = self.state.lock().slots().map(|(id, _)| id).filter(|id| id.session == session).collect();
        ids.iter().any(|id| self.person_drives(id))
    }

    pub fn drive(&self, id: &BrowserId, input: PersonInput) {
        let _runtime = self.runtime.enter();
        self.running(id).inspect(|browser| browser.person(input));
        self.touch(id);
    }

    /// What the person types into the address bar. A local address is thereby allowed for the session.
    pub async fn drive_to(&self, id: &BrowserId, typed: &str) -> std::result::Result<(), address::Error> {
        let url = self.address_or_search(typed)?;
        if let (Some(endpoint), Ok(rules)) = (Endpoint::of(&url), self.rules(id.session))
            && let Err(crate::net::Trouble::Refused(crate::guard::network::Refusal::Local(local))) =
                crate::net::clear(&endpoint, &rules).await
        {
            let _ = self.change(|state| state.live(id.session).map(|live| live.allow(local)));
        }
        self.drive(id, PersonInput::Open(url));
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
        Url::parse_with_params(engine, [("q", &words)]).map_err(|cause| address::Error::Malformed(words.clone(), cause))
    }
}
