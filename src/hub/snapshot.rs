//! What a face draws: a copy of the hub's state at one moment.

use std::sync::Arc;

use super::{Ask, BrowserId, Hub, SessionId, StopKey};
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
    pub wants_stop_key: bool,
    pub stop_key: StopKey,
}

#[derive(Debug, Clone)]
pub struct SessionView {
    pub record: SessionRecord,
    pub is_live: bool,
    pub browsers: Vec<BrowserView>,
    pub allowed: Vec<Endpoint>,
    pub sites: Lists,
}

#[derive(Debug, Clone)]
pub struct BrowserView {
    pub id: BrowserId,
    pub profile: Option<String>,
    /// Or why it closed.
    pub status: Result<Status, String>,
}

impl Hub {
    pub fn snapshot(&self) -> Snapshot {
        let state = self.state.lock();
        let view = |session: &super::sessions::Session| {
            let live = session.live.as_ref();
            let browsers = live.into_iter().flat_map(|live| &live.browsers).filter_map(|(name, slot)| {
                let status = slot.open.as_ref().map(|open| Ok(open.status.clone())).or(slot.closed.clone().map(Err))?;
                let id = BrowserId { session: session.record.id, name: name.clone() };
                Some(BrowserView { id, profile: slot.profile.as_ref().map(|profile| profile.name.clone()), status })
            });
            let (allowed, sites) = live.map(|live| (live.allowed.clone(), live.sites.clone())).unwrap_or_default();
            SessionView {
                record: session.record.clone(),
                is_live: live.is_some(),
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
            wants_stop_key: state.wants_stop_key(),
            stop_key: self.stop_key.borrow().clone(),
        }
    }
}

impl Snapshot {
    pub fn session(&self, id: SessionId) -> Option<&SessionView> {
        self.sessions.iter().find(|session| session.record.id == id)
    }
}
