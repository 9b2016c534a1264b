//! The settings in force, which follow the file.

use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::browsers::CloseReason;
use super::{Hub, Result};
use crate::store::settings_file::{self, Change};
use crate::store::{Settings, service_keys};

/// The settings file is read again when this differs.
#[derive(PartialEq)]
pub enum Stamp {
    Missing,
    Present { modified: SystemTime, bytes: u64 },
}

impl Stamp {
    fn of(path: &Path) -> Self {
        let stamp = std::fs::metadata(path).and_then(|file| {
            Ok(Self::Present {
                modified: file.modified()?,
                bytes: file.len(),
            })
        });
        stamp.unwrap_or(Self::Missing)
    }
}

impl Hub {
    /// This fails while the file is broken or has a dead rule, since what it was meant to forbid is
    /// then not known.
    pub fn settings(&self) -> Result<Arc<Settings>> {
        self.reload_settings();
        let state = self.state.lock();
        match &state.broken_settings {
            Some(broken) => Err(broken.clone().into()),
            None => Ok(state.settings.clone()),
        }
    }

    /// The last settings that parsed, for uses that no guard rests on.
    pub(super) fn last_good_settings(&self) -> Arc<Settings> {
        self.state.lock().settings.clone()
    }

    /// Checks a value as it was typed, and gives the change that [`super::Command::Set`] takes.
    pub fn prepare_change(&self, key: &str, value: &str) -> Result<Change> {
        Ok(Change::new(&self.home.settings(), key, value)?)
    }

    pub(super) fn apply_change(&self, change: &Change) -> Result<()> {
        change.write(&self.home.settings())?;
        self.reload_written_settings();
        Ok(())
    }

    /// An empty key removes the saved one. This may block on the keychain.
    pub(super) fn save_key(&self, table: &str, key: &str) -> Result<()> {
        service_keys::save(&self.home, table, key)?;
        self.reload_written_settings();
        Ok(())
    }

    /// A write may leave the file's time and size as they were, so the stamp is not trusted here.
    fn reload_written_settings(&self) {
        self.settings_stamp.lock().take();
        self.reload_settings();
    }

    pub(super) fn reload_settings(&self) {
        let path = self.home.settings();
        let mut last_stamp = self.settings_stamp.lock();
        let stamp = Some(Stamp::of(&path));
        if *last_stamp == stamp {
            return;
        }
        *last_stamp = stamp;
        let old = self.last_good_settings();
        let (new, error, notices) = match settings_file::load_with_notices(&path) {
            Ok(loaded) => (Arc::new(loaded.settings), loaded.dead_rule, loaded.notices),
            Err(error) => (old.clone(), Some(error), Vec::new()),
        };
        crate::net::proxy::set(&new.network.proxy);
        crate::net::user_agent::set_contact(&new.media.contact);
        self.change(|state| {
            state.settings = new.clone();
            state.broken_settings = error;
        });
        drop(last_stamp);

        // They are one notice, so that none pushes another out of the window.
        if !notices.is_empty() {
            self.notify(notices.join("\n"));
        }
        if old.computer.on && !new.computer.on {
            self.take_computer_back();
        }
        if old.browser.on && !new.browser.on {
            self.close_browsers(CloseReason::SwitchedOff, |_, _| true);
        }
    }
}
