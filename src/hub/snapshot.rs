//! What a face draws: a copy of the hub's state at one moment.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::browsers::Slot;
use super::session::Session;
use super::{
    Ask, BrowserId, Download, Driver, Hub, PhoneView, Question, RoutineView, SessionId, StopKey,
};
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
    pub routines: Vec<RoutineView>,
    /// The session and the number of the reply that is being read aloud.
    pub speaking: Option<(SessionId, u32)>,
}

#[derive(Debug, Clone)]
pub struct SessionView {
    pub record: SessionRecord,
    pub is_live: bool,
    /// Whether the person stopped it, and has not let it go on.
    pub is_stopped: bool,
    /// Whether a conversation's agent has its turn.
    pub is_busy: bool,
    /// Whether it is live for one run of a routine.
    pub is_job: bool,
    pub browsers: Vec<BrowserView>,
    pub allowed: Vec<Endpoint>,
    pub sites: Lists,
}

#[derive(Debug, Clone)]
pub struct BrowserView {
    pub id: BrowserId,
    pub profile: Option<String>,
    /// This is `None` while the agent drives.
    pub driver: Option<Driver>,
    /// The error says why the browser closed.
    pub status: Result<Status, String>,
    agent: Activity,
}

/// What a browser's agent is doing.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Activity {
    Driving,
    Waiting,
    /// A conversation's agent has no turn.
    Resting,
    Stopped,
}

impl Hub {
    pub fn snapshot(&self) -> Snapshot {
        let state = self.state.lock();
        let stopped: BTreeSet<_> = state
            .stops
            .sessions
            .iter()
            .map(|stop| stop.session)
            .collect();
        let asks: Vec<_> = state.asks.iter().cloned().collect();
        let view = |session: &Session| {
            SessionView::of(session, stopped.contains(&session.record.id), &asks)
        };
        Snapshot {
            sessions: state.sessions.values().rev().map(view).collect(),
            asks,
            settings: state.settings.clone(),
            broken_settings: state.broken_settings.as_ref().map(ToString::to_string),
            notices: self.events.notices(),
            has_computer: state.computer_holder.as_ref().map(|holder| holder.session),
            sandboxed: self.chromiums.sandboxed(),
            download: self.download.progress(),
            phone: self.phones.view(),
            routines: self.routines.views(state.stops.last_press()),
            speaking: self.speech.speaking(),
            wants_stop_key: state.wants_stop_key(),
            stop_key: self.stop_key.borrow().clone(),
        }
    }
}

impl BrowserView {
    /// This is `None` for a browser that has never been open.
    fn of(id: BrowserId, slot: &Slot, agent: Activity) -> Option<Self> {
        let status = match &slot.open {
            Some(open) => Ok(open.status.clone()),
            None => Err(slot.closed.as_ref()?.for_the_person()),
        };
        Some(Self {
            id,
            profile: slot.profile.as_ref().map(|profile| profile.name.clone()),
            driver: slot.driver().cloned(),
            status,
            agent,
        })
    }

    pub fn who_drives(&self) -> String {
        match (&self.driver, self.agent) {
            (None, Activity::Driving) => "The agent is driving".into(),
            (None, Activity::Waiting) => "Waiting for you".into(),
            (None, Activity::Resting) => "Nobody is driving".into(),
            (None, Activity::Stopped) => "The agent is stopped".into(),
            (Some(Driver::Window), _) => "You are driving at the computer".into(),
            (Some(Driver::Phone(phone)), _) => format!("You are driving on {}", phone.name),
        }
    }
}

impl SessionView {
    fn of(session: &Session, is_stopped: bool, asks: &[Ask]) -> Self {
        let mut view = Self {
            record: session.record.clone(),
            is_live: false,
            is_stopped,
            is_busy: false,
            is_job: false,
            browsers: Vec::new(),
            allowed: Vec::new(),
            sites: Lists::default(),
        };
        let Some(active) = &session.active else {
            return view;
        };
        view.is_live = true;
        view.is_job = active.is_job;
        view.is_busy = active.turns.is_busy();
        view.allowed.clone_from(&active.grants.local_addresses);
        view.sites.clone_from(&active.sites);
        for (name, slot) in &active.browsers {
            let id = BrowserId {
                session: session.record.id,
                name: name.clone(),
            };
            let agent = if is_stopped {
                Activity::Stopped
            } else if asks.iter().any(|ask| ask.is_about(&id)) {
                Activity::Waiting
            } else if view.may_act() {
                Activity::Driving
            } else {
                Activity::Resting
            };
            view.browsers.extend(BrowserView::of(id, slot, agent));
        }
        view
    }

    /// An outside agent may call at any moment, and a conversation's only in its turn.
    pub fn may_act(&self) -> bool {
        self.is_live && !self.is_stopped && (self.record.conversation.is_none() || self.is_busy)
    }

    /// Whether a message has had no answer, and none is on its way.
    pub fn can_retry(&self) -> bool {
        !self.is_busy
            && self
                .record
                .conversation
                .as_ref()
                .is_some_and(|conversation| conversation.asked > conversation.answered)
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
    /// Whether a face shows its own button that lets the session go on. It does not while a card
    /// asks the same.
    pub fn offers_going_on(&self, session: &SessionView) -> bool {
        let is_its_card = |ask: &Ask| {
            ask.session == Some(session.record.id) && matches!(ask.question, Question::GoOn(_))
        };
        session.is_stopped && !self.asks.iter().any(is_its_card)
    }

    pub fn session(&self, id: SessionId) -> Option<&SessionView> {
        self.sessions.iter().find(|session| session.record.id == id)
    }
}
