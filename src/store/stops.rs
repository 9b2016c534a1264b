//! Who is stopped. This has a small file of its own, since the history holds no session without
//! steps, and its writes may wait behind many others.

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::history::SessionId;

/// Times are milliseconds since 1970.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Stops {
    /// When the person last pressed Stop. It also reaches the sessions that were waiting to be
    /// resumed at that time.
    last_press: i64,
    /// The sessions that the person has let go on since then.
    released: Vec<SessionId>,
    /// The oldest comes first.
    pub sessions: Vec<Stop>,
}

/// One stopped session.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    pub session: SessionId,
    pub since: i64,
    pub agent: String,
    /// This is `None` for a session whose folder Errand made.
    pub folder: Option<PathBuf>,
    /// Whether a refused call may ask the person to let the session go on.
    pub may_ask: bool,
    pub reach: Reach,
}

/// Whether a stop also holds for a new session that seems to be the same agent's.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    ThisSessionOnly,
    WhileConnected,
    Until(i64),
}

/// How many entries each list keeps. It is far above the number of sessions that can be connected.
const MOST_KEPT: usize = 1_000;

impl Stops {
    pub fn load(path: &Path) -> io::Result<Self> {
        match fs::read(path) {
            Ok(json) => Ok(serde_json::from_slice(&json)?),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(cause) => Err(cause),
        }
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        super::replace(path, &serde_json::to_string(self)?)
    }

    pub fn last_press(&self) -> i64 {
        self.last_press
    }

    pub fn note_press(&mut self, now: i64) {
        self.last_press = now;
        self.released.clear();
    }

    /// Whether Stop was pressed after this session began, and the person has not let it go on.
    pub fn is_behind_last_press(&self, session: SessionId) -> bool {
        // A session's id is the time at which it began.
        session.0 <= self.last_press && !self.released.contains(&session)
    }

    pub fn of(&self, session: SessionId) -> Option<&Stop> {
        self.sessions.iter().find(|stop| stop.session == session)
    }

    pub fn of_mut(&mut self, session: SessionId) -> Option<&mut Stop> {
        self.sessions
            .iter_mut()
            .find(|stop| stop.session == session)
    }

    /// Replaces the session's earlier stop. In a full list, the oldest of those goes whose session
    /// `is_connected` denies.
    pub fn add(&mut self, stop: Stop, is_connected: impl Fn(SessionId) -> bool) {
        self.remove(stop.session);
        if self.sessions.len() >= MOST_KEPT
            && let Some(spare) = self.sessions.iter().find(|old| !is_connected(old.session))
        {
            self.remove(spare.session);
        }
        self.sessions.push(stop);
    }

    pub fn remove(&mut self, session: SessionId) -> Option<Stop> {
        self.sessions
            .extract_if(.., |stop| stop.session == session)
            .next()
    }

    /// Gives the stop that the session was under, if there was one.
    pub fn release(&mut self, session: SessionId) -> Option<Stop> {
        let stop = self.remove(session)?;
        self.released.insert(0, session);
        self.released.truncate(MOST_KEPT);
        Some(stop)
    }
}

impl Reach {
    pub fn takes_in_new_sessions(self, now: i64) -> bool {
        match self {
            Self::ThisSessionOnly => false,
            Self::WhileConnected => true,
            Self::Until(end) => now < end,
        }
    }
}
