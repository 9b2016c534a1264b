//! The settings in force, which follow the file.

use std::sync::Arc;
use std::time::SystemTime;

use super::{Hub, Result};
use crate::store::Settings;
use crate::store::settings_file::{self, Change};

#[derive(Default)]
pub struct Loaded {
    /// The last that parsed.
    pub good: Arc<Settings>,
    pub broken: Option<settings_file::Error>,
    /// The file's time and size when it was read.
    stamp: Option<(SystemTime, u64)>,
}

impl Hub {
    /// Fails while the file is broken: what it was meant to forbid is not known.
    pub fn settings(&self) -> Result<Arc<Settings>> {
        self.reload_settings();
        let loaded = &self.state.lock().settings;
        loaded
            .broken
            .clone()
            .map_or_else(|| Ok(loaded.good.clone()), |broken| Err(broken.into()))
    }

    /// For the person's own changes, and those that they have allowed.
    pub fn set(&self, key: &str, value: &str) -> Result<()> {
        self.apply(&Change::new(&self.home.settings(), key, value)?)
    }

    /// A change that loosens a protection needs the person's yes first.
    pub fn apply(&self, change: &Change) -> Result<()> {
        change.write(&self.home.settings())?;
        self.reread_settings();
        Ok(())
    }

    /// For after a write, which may have left the file's time and size as they were.
    pub(super) fn reread_settings(&self) {
        self.state.lock().settings.stamp = None;
        self.reload_settings();
    }

    pub(super) fn reload_settings(&self) {
        let path = self.home.settings();
        let stamp = std::fs::metadata(&path)
            .ok()
            .and_then(|file| Some((file.modified().ok()?, file.len())));
        if self.state.lock().settings.stamp == stamp {
            return;
        }
        let (old, new) = self.change(|state| {
            let (loaded, old) = (settings_file::load(&path), state.settings.good.clone());
            let good = loaded.clone().map_or_else(|_| old.clone(), Arc::new);
            state.settings = Loaded {
                good: good.clone(),
                broken: loaded.err(),
                stamp,
            };
            (old, good)
        });
        settings_file::unknown_keys(&path)
            .into_iter()
            .for_each(|sentence| self.notify(sentence));
        if old.computer.on && !new.computer.on {
            self.stop();
        }
        if old.browser.on && !new.browser.on {
            self.close_browsers("the person switched the browser off", |_, _| true);
        }
    }
}
