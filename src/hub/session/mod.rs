//! Sessions: how they open and end, and what the tools read of them.

mod active;
mod attachments;
mod conversations;
mod findings;
mod grants;
mod messages;
mod shell;
mod sources;
mod steps;
mod storing;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use active::ActiveSession;
pub use attachments::{Attachment, MOST_ATTACHED_BYTES, MOST_ATTACHMENTS};
pub use conversations::{MOST_CONVERSATIONS, Spend, Turn};
pub use findings::Findings;
pub use grants::{Grants, base_rules, publish};
pub use messages::{LONGEST_MESSAGE, NewMessage};
use parking_lot::Mutex;
pub use shell::ShellSessions;
pub use storing::open_history;
use tokio_util::sync::CancellationToken;

use super::browsers::Slot;
use super::{Error, Hub, Resolution, Result, SessionId, State, now};
use crate::guard::network::Rules;
use crate::guard::{Redacted, Secrets};
use crate::store::history::SessionRecord;
use crate::store::saved_files::SavedFiles;
use crate::wording::Words;

/// The agent of the sessions that `errand search` and `errand read` open.
pub const COMMAND_LINE: &str = "Command line";
/// Conversations do not count towards this, and stay until the person deletes them.
const SESSIONS_KEPT: usize = 500;
const MOST_ACTIVE: usize = 128;
const LONGEST_AGENT_NAME: usize = 60;
const LONGEST_TITLE: usize = 120;

pub struct Session {
    pub record: SessionRecord,
    /// This is `None` once the session has ended.
    pub active: Option<ActiveSession>,
    /// These outlast the session's end, since its last words may be stored after that.
    secrets: Arc<Secrets>,
}

impl Session {
    pub fn ended(record: SessionRecord) -> Self {
        Self {
            record,
            active: None,
            secrets: Arc::default(),
        }
    }

    fn activate(&mut self) -> &mut ActiveSession {
        self.active
            .get_or_insert_with(|| ActiveSession::new(&self.record, self.secrets.clone()))
    }

    fn is_conversation(&self) -> bool {
        self.record.conversation.is_some()
    }
}

/// Makes a name from outside fit on one line, in at most this many characters.
pub fn short_name(text: &str, most: usize) -> String {
    let line = crate::text::squeeze(text);
    line.chars()
        .filter(|character| !character.is_control())
        .take(most)
        .collect()
}

impl State {
    pub(super) fn active(&mut self, id: SessionId) -> Result<&mut ActiveSession> {
        let session = self.sessions.get_mut(&id);
        session
            .and_then(|session| session.active.as_mut())
            .ok_or(Error::SessionEnded)
    }

    pub(super) fn active_sessions(&self) -> impl Iterator<Item = (SessionId, &ActiveSession)> {
        self.sessions
            .iter()
            .filter_map(|(id, session)| Some((*id, session.active.as_ref()?)))
    }

    pub(super) fn active_sessions_mut(&mut self) -> impl Iterator<Item = &mut ActiveSession> {
        self.sessions
            .values_mut()
            .filter_map(|session| session.active.as_mut())
    }

    fn check_room_for_a_session(&self) -> Result<()> {
        if self.active_sessions().count() >= MOST_ACTIVE {
            return Err(Error::TooManySessions(MOST_ACTIVE));
        }
        Ok(())
    }

    /// Ids are counted from the time, so that a session that was never stored shares none with a
    /// later one.
    fn next_session_id(&mut self) -> SessionId {
        self.last_session_id = now().max(self.last_session_id + 1);
        SessionId(self.last_session_id)
    }

    /// The record of an outside agent's session that has ended, and so can be taken up again.
    fn resumable(&self, id: SessionId) -> Option<&SessionRecord> {
        let session = self.sessions.get(&id)?;
        (session.active.is_none() && !session.is_conversation()).then_some(&session.record)
    }

    /// The ended session that goes when there are too many. Those of the command line go first,
    /// since a script's calls would otherwise push out all else.
    fn spare_session(&self) -> Option<SessionId> {
        let outside = self
            .sessions
            .values()
            .filter(|session| !session.is_conversation());
        if outside.clone().count() <= SESSIONS_KEPT {
            return None;
        }
        let ended = outside.filter(|session| session.active.is_none());
        let spare = ended.min_by_key(|session| session.record.agent != COMMAND_LINE)?;
        Some(spare.record.id)
    }
}

impl Hub {
    /// `resumes` is the session that the agent had before the hub restarted.
    pub fn open_session(
        &self,
        agent: &str,
        folder: &Path,
        resumes: Option<SessionId>,
    ) -> Result<SessionId> {
        let resumed = self.change(|state| {
            state.check_room_for_a_session()?;
            let record = resumes.and_then(|id| state.resumable(id)).cloned();
            Ok::<_, Error>(record.map(|record| activate(state, record)))
        })?;
        let id = match resumed {
            Some(id) => id,
            None => self.open_new_session(agent, folder)?,
        };
        if resumes.is_some() {
            self.add_news(
                id,
                Words::each(|reader| format!("Errand restarted. The browser, its tabs and all that {} had allowed were lost.", reader.person())),
            );
        }
        Ok(id)
    }

    fn open_new_session(&self, agent: &str, folder: &Path) -> Result<SessionId> {
        let id = self.state.lock().next_session_id();
        let record = SessionRecord {
            id,
            agent: short_name(agent, LONGEST_AGENT_NAME),
            title: String::new(),
            folder: self.folder_for(id, folder)?,
            started: now(),
            steps: 0,
            conversation: None,
        };
        let spare = self.change(|state| {
            state.check_room_for_a_session()?;
            activate(state, record);
            Ok::<_, Error>(state.spare_session())
        })?;
        if let Some(spare) = spare {
            self.forget_session(spare);
        }
        Ok(id)
    }

    /// Uploads reach all of a session's folder, so that is never the root or the home folder.
    fn folder_for(&self, id: SessionId, wanted: &Path) -> Result<PathBuf> {
        let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
        let holds_home = home.is_some_and(|home| home.starts_with(wanted));
        if wanted.parent().is_some() && !holds_home {
            return Ok(wanted.into());
        }
        let folder = self.home.session_folders().join(id.0.to_string());
        std::fs::create_dir_all(&folder).map_err(|cause| Error::Folder(cause.to_string()))?;
        Ok(folder)
    }

    pub fn end_session(&self, id: SessionId) {
        let ended = self.change(|state| {
            state.asks.withdraw(|ask| ask.session == Some(id));
            state.computer_holder.take_if(|holder| holder.session == id);
            state.running_steps.retain(|step| step.session != id);
            let session = state.sessions.get_mut(&id)?;
            let ended = Session {
                record: session.record.clone(),
                active: session.active.take(),
                secrets: session.secrets.clone(),
            };
            if ended.record.steps == 0 && ended.record.title.is_empty() {
                state.sessions.remove(&id);
            }
            Some(ended)
        });
        let Some(ended) = ended else { return };
        if self.is_stopped(id) {
            self.change_stops(|state| state.note_ended_stops(now()));
        }
        if let Some(active) = &ended.active {
            active.calls.cancel();
            for browser in active.browsers.values().filter_map(Slot::browser) {
                browser.close();
            }
        }
        if !ended.is_conversation() && ended.record.folder.starts_with(self.home.session_folders())
        {
            // This fails, as it should, if the folder holds anything.
            let _ = std::fs::remove_dir(&ended.record.folder);
        }
    }

    /// An empty title gives the session its agent's name again.
    pub(super) fn rename_session(&self, id: SessionId, title: &str) {
        self.edit_record(id, |record| record.title = short_name(title, LONGEST_TITLE));
    }

    /// An outside agent's session can be deleted only after it has ended.
    pub(super) fn delete_session(&self, id: SessionId) {
        if self.conversation(id).is_some() {
            self.end_session(id);
        }
        self.forget_session(id);
    }

    /// Reads from an active session.
    pub(super) fn with_session<T>(
        &self,
        id: SessionId,
        read: impl FnOnce(&mut ActiveSession) -> T,
    ) -> Result<T> {
        self.state.lock().active(id).map(read)
    }

    /// Changes an active session, in a way that the guards or the faces must follow.
    pub(super) fn change_session<T>(
        &self,
        id: SessionId,
        change: impl FnOnce(&mut ActiveSession) -> T,
    ) -> Result<T> {
        self.change(|state| state.active(id).map(change))
    }

    pub fn folder(&self, id: SessionId) -> Result<PathBuf> {
        self.with_session(id, |session| session.context.folder.clone())
    }

    pub fn saved_files(&self, id: SessionId) -> Result<Arc<Mutex<SavedFiles>>> {
        self.with_session(id, |session| {
            let new = || SavedFiles::new(session.context.folder.clone(), self.home.path().into());
            session
                .saved_files
                .get_or_insert_with(|| Arc::new(new().into()))
                .clone()
        })
    }

    pub fn secrets(&self, id: SessionId) -> Result<Arc<Secrets>> {
        self.with_session(id, |session| session.context.secrets.clone())
    }

    /// The secrets of a session that has been deleted are not known, so none of its text passes.
    pub fn redact(&self, id: SessionId, text: &str) -> Redacted {
        let state = self.state.lock();
        let secrets = state
            .sessions
            .get(&id)
            .map(|session| session.secrets.clone());
        drop(state);
        match secrets {
            Some(secrets) => secrets.redact(text),
            None => Redacted::default(),
        }
    }

    pub fn rules(&self, id: SessionId) -> Result<Rules> {
        self.with_session(id, |session| session.rules.borrow().clone())
    }

    /// The token is cancelled when the person stops the agents, or the session ends.
    pub fn stop_signal(&self, id: SessionId) -> Result<CancellationToken> {
        self.with_session(id, |session| session.calls.clone())
    }

    pub fn declined_providers(&self, id: SessionId) -> Vec<&'static str> {
        self.with_session(id, |session| session.declined_providers.clone())
            .unwrap_or_default()
    }

    /// News for a session that has ended is dropped.
    pub(super) fn add_news(&self, id: SessionId, news: Words) {
        let _ = self.with_session(id, |session| session.add_news(news));
    }

    pub fn has_news(&self, id: SessionId) -> bool {
        self.with_session(id, |session| !session.news.is_empty())
            .unwrap_or(false)
    }

    pub fn take_news(&self, id: SessionId) -> Vec<Words> {
        self.with_session(id, ActiveSession::take_news)
            .unwrap_or_default()
    }

    /// How the session's last ask ended. It is given once.
    pub fn take_last_resolution(&self, id: SessionId) -> Option<Resolution> {
        self.with_session(id, |session| session.last_resolution.take())
            .ok()?
    }
}

fn activate(state: &mut State, record: SessionRecord) -> SessionId {
    let id = record.id;
    let session = state
        .sessions
        .entry(id)
        .or_insert_with(|| Session::ended(record));
    session.activate();
    id
}
