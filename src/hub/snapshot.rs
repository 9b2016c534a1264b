//! What a face draws: a copy of the hub's state at one moment.

use std::sync::Arc;

use super::{Ask, BrowserId, Download, Driver, Hub, PhoneView, SessionId, StopKey};
use crate::browser::Status;
use crate::guard::address::Endpoint;
use crate::guard::sites::Lists;
use crate::store::Settings;
use crate::store::history::SessionRecord;

#[derive(Debug, Clone)]
pub struct Snapshot {
    /// Newest first.
    pub sessions: Vec<SessionView>,
    /// Oldest first.
    pub asks: Vec<Ask>,
    pub settings: Arc<Settings>,
    /// What is wrong with the settings file.
    pub broken_settings: Option<String>,
    pub notices: Vec<String>,
    pub has_computer: Option<SessionId>,
    /// Whether the Chromium that last started had its sandbox.
    pub sandboxed: Option<bool>,
    pub wants_stop_key: bool,
    pub stop_key: StopKey,
    pub download: Download,
    pub phone: PhoneView,
    /// The reply that is being read aloud.
    pub speaking: Option<(SessionId, u32)>,
}

#[derive(Debug, Clone)]
pub struct SessionView {
    pub record: SessionRecord,
    pub is_live: bool,
    /// A conversation's agent has its turn.
    pub is_busy: bool,
    pub browsers: Vec<BrowserView>,
    pub allowed: Vec<Endpoint>,
    pub sites: Lists,
}

#[derive(Debug, Clone)]
pub struct BrowserView {
    pub id: BrowserId,
    pub profile: Option<String>,
    /// `None` while the agent drives.
    pub driver: Option<Driver>,
    /// Or why it closed.
    pub status: Result<Status, String>,
}

impl Hub {
    pub fn snapshot(&self) -> Snapshot {
        let state = self.state.lock();
        let view = |session: &super::sessions::Session| {
            let live = session.live.as_ref();
            let browsers =
                live.into_iter()
                    .flat_map(|live| &live.browsers)
                    .filter_map(|(name, slot)| {
                        let status = slot
                            .open
                            .as_ref()
                            .map(|open| Ok(open.status.clone()))
                            .or(slot.closed.clone().map(Err))?;
                        let id = BrowserId {
                            session: session.record.id,
                            name: name.clone(),
                        };
                        Some(BrowserView {
                            id,
                            driver: slot.open.as_ref().and_then(|open| open.driver.clone()),
                            profile: slot.profile.as_ref().map(|profile| profile.name.clone()),
                            status,
                        })
                    });
            let (allowed, sites) = live
                .map(|live| (live.allowed.clone(), live.sites.clone()))
                .unwrap_or_default();
            SessionView {
                record: session.record.clone(),
                is_live: live.is_some(),
                is_busy: live.is_some_and(|live| live.talk.is_busy()),
                browsers: browsers.collect(),
                allowed,
                sites,
            }
        };
        Snapshot {
            sessions: state.sessions.values().rev().map(view).collect(),
            asks: state.asks.iter().cloned().collect(),
            settings: state.settings.good.clone(),
            broken_settings: state.settings.broken.as_ref().map(ToString::to_string),
            notices: state.notices.clone(),
            has_computer: state.holder.as_ref().map(|holder| holder.session),
            sandboxed: state.chromium.sandboxed,
            download: state.download.clone(),
            phone: state.phones.view(),
            speaking: state.speech.as_ref().map(|speech| speech.step),
            wants_stop_key: state.wants_stop_key(),
            stop_key: self.stop_key.borrow().clone(),
        }
    }
}

impl BrowserView {
    pub fn who_drives(&self) -> String {
        match &self.driver {
            None => "The agent is driving".into(),
            Some(Driver::Window) => "You are driving at the computer".into(),
            Some(Driver::Phone { name, .. }) => format!("You are driving on {name}"),
        }
    }
}

impl SessionView {
    /// A message has had no answer, and none is on its way.
    pub fn can_retry(&self) -> bool {
        !self.is_busy
            && self
                .record
                .conversation
                .as_ref()
                .is_some_and(|conversation| conversation.asked > conversation.answered)
    }

    /// `None` for one that Errand made, which is named by the session's number.
    pub fn chosen_folder(&self) -> Option<&std::path::Path> {
        Some(&*self.record.folder).filter(|folder| !folder.ends_with(self.record.id.0.to_string()))
    }

    pub fn name(&self) -> &str {
        if self.record.title.is_empty() {
            &self.record.agent
        } else {
            &self.record.title
        }
    }
}

impl Snapshot {
    pub fn session(&self, id: SessionId) -> Option<&SessionView> {
        self.sessions.iter().find(|session| session.record.id == id)
    }
}
