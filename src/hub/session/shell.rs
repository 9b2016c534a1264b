//! The sessions of `errand call`, which last from one command to the next.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::COMMAND_LINE;
use crate::hub::{Hub, Result, SessionId};

const IDLE: Duration = Duration::from_secs(30 * 60);

/// Its lock is a slow one.
#[derive(Default)]
pub struct ShellSessions(Mutex<HashMap<Key, Entry>>);

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Name(String),
    Folder(PathBuf),
}

struct Entry {
    session: SessionId,
    used: Instant,
}

impl Key {
    fn of(name: Option<&str>, folder: &Path) -> Self {
        match name {
            Some(name) => Self::Name(crate::text::squeeze(name).to_lowercase()),
            None => Self::Folder(folder.into()),
        }
    }
}

impl Hub {
    /// Gives the session with this name, or else this folder's. A new one is stopped if an agent
    /// that works there is, terminal or not, since an agent's shell may have one.
    pub fn shell_session(&self, name: Option<&str>, folder: &Path) -> Result<SessionId> {
        let mut sessions = self.shell_sessions.0.lock();
        let key = Key::of(name, folder);
        let known = sessions.get(&key).map(|entry| entry.session);
        let session = match known.filter(|id| self.folder(*id).is_ok()) {
            Some(session) => session,
            None => {
                let session = self.open_session(COMMAND_LINE, folder, None)?;
                self.inherit_stop(session, None);
                let place = folder.file_name().unwrap_or_default().to_string_lossy();
                self.rename_session(session, &format!("Shell: {}", name.unwrap_or(&place)));
                session
            }
        };
        let used = Instant::now();
        sessions.insert(key, Entry { session, used });
        Ok(session)
    }

    pub fn end_shell_session(&self, name: Option<&str>, folder: &Path) {
        let ended = self.shell_sessions.0.lock().remove(&Key::of(name, folder));
        if let Some(entry) = ended {
            self.end_session(entry.session);
        }
    }

    /// Whether a hub without a window must stay although nothing is connected.
    pub fn has_lasting_work(&self) -> bool {
        !self.shell_sessions.0.lock().is_empty() || self.has_routine_work()
    }

    pub(in crate::hub) fn end_idle_shell_sessions(&self, now: Instant) {
        self.shell_sessions.0.lock().retain(|_, entry| {
            let needs_person =
                self.person_drives_in(entry.session) || !self.open_asks(entry.session).is_empty();
            if needs_person || self.routine_running_in(entry.session).is_some() {
                entry.used = now;
            }
            let is_idle = now.saturating_duration_since(entry.used) > IDLE;
            if is_idle {
                self.end_session(entry.session);
            }
            !is_idle
        });
    }
}
