//! The tools that work in the browser, and the hold on it that they share.

pub mod act;
mod downloads;
pub mod handover;
pub mod look;
pub mod open;
pub mod payment;
mod recover;
pub mod replay;
pub mod screenshot;
pub mod script;
mod show;
mod table;
pub mod tabs;

use super::{Call, Result};
use crate::browser::AgentAccess;
use crate::hub::{BrowserId, Opening};

const LONGEST_NAME: usize = 60;

/// A call that has a browser to itself until this is dropped.
pub struct Browsing<'a> {
    call: &'a mut Call,
    id: BrowserId,
    access: AgentAccess,
    /// How many errors the call has tried to recover from.
    recoveries: usize,
    has_asked_about_downloads: bool,
}

/// The browser that a call's `browser` argument means.
pub fn browser_id(call: &Call, name: Option<&str>) -> BrowserId {
    let name = name.unwrap_or_default().trim().to_lowercase();
    let name: String = name.chars().take(LONGEST_NAME).collect();
    BrowserId::named(call.session, &name)
}

impl<'a> Browsing<'a> {
    /// Waits for the agent's other calls to this browser, and starts the reply with the news.
    pub async fn begin(call: &'a mut Call, name: Option<&str>, opening: Opening) -> Result<Self> {
        let id = browser_id(call, name);
        let browser = call.hub.browser(&id, opening).await?;
        let access = browser.access().await?;
        // A call that fails shows no page, and its step still tells where it was.
        let address = access.tab()?.address();
        call.recorder.note_address(&address);
        let profile = call.hub.profile_of(&id).map(|profile| profile.name);
        call.recorder
            .note_browser(profile, address == "about:blank");
        call.tell_news();
        call.reply.lines(browser.take_news());
        let mut browsing = Self::new(call, id, access);
        browsing.ask_about_downloads().await?;
        Ok(browsing)
    }

    fn new(call: &'a mut Call, id: BrowserId, access: AgentAccess) -> Self {
        Self {
            call,
            id,
            access,
            recoveries: 0,
            has_asked_about_downloads: false,
        }
    }
}
