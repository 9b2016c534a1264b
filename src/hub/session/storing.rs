//! Opens the history, and writes sessions to it without holding the hub's state.

use std::sync::Arc;

use crate::hub::events::Events;
use crate::hub::{Error, Hub, Result, SessionId, Step, now};
use crate::store::Home;
use crate::store::history::{self, History, SessionRecord};

/// Also gives the stored sessions, oldest first. A damaged file is set aside for a new one.
pub fn open_history(home: &Home, events: &Arc<Events>) -> Result<(History, Vec<SessionRecord>)> {
    let path = home.history();
    let unusable = |cause: &dyn ToString| Error::History {
        path: path.clone(),
        cause: cause.to_string(),
    };
    // Opening reads only a part of the file, so damage that shows later is noted for the next start.
    let damage_mark = path.with_extension("damage-seen");
    let open = || {
        let events = events.clone();
        let damage_mark = damage_mark.clone();
        History::open(&path, move |error| {
            if matches!(error, history::Error::Damaged) {
                let _ = std::fs::write(&damage_mark, "");
            }
            events.notify(format!("A step could not be stored: {error}."));
        })
    };
    let was_marked = std::fs::remove_file(&damage_mark).is_ok() && path.exists();
    if !was_marked {
        match open() {
            Err(history::Error::Damaged) => {}
            opened => return opened.map_err(|cause| unusable(&cause)),
        }
    }
    let aside = history::set_aside(&path, now()).map_err(|cause| unusable(&cause))?;
    events.notify(format!(
        "The history was damaged, so a new one was started. The old one is kept as {}.",
        aside.display()
    ));
    open().map_err(|cause| unusable(&cause))
}

impl Hub {
    /// Changes a session's record, and stores it.
    pub(super) fn edit_record(&self, id: SessionId, edit: impl FnOnce(&mut SessionRecord)) {
        let _storing = self.storing.lock();
        let edited = self.change(|state| {
            let record = &mut state.sessions.get_mut(&id)?.record;
            edit(record);
            Some(record.clone())
        });
        if let Some(record) = edited {
            self.history.save_session(record);
        }
    }

    /// A step of a session that was deleted meanwhile is dropped.
    pub(super) fn store_step(&self, step: &Step) {
        let _storing = self.storing.lock();
        let record = self
            .state
            .lock()
            .sessions
            .get(&step.session)
            .map(|session| session.record.clone());
        if let Some(record) = record {
            self.history.add(record, step.clone());
        }
    }

    /// Removes a session and all that is stored of it, unless it is active.
    pub(super) fn forget_session(&self, id: SessionId) {
        let _storing = self.storing.lock();
        let removed = self.change(|state| {
            let has_ended = state
                .sessions
                .get(&id)
                .is_some_and(|session| session.active.is_none());
            has_ended && state.sessions.remove(&id).is_some()
        });
        if removed {
            self.history.delete(id);
        }
    }
}
