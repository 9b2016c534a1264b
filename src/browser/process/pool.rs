//! The Chromiums that run: one that fresh browsers share, and one for each profile in use.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::task::TaskTracker;

use super::chromium::{Chromium, Proxy};
use crate::browser::{Browser, Error, Launch, Result, SessionContext};
use crate::guard::network::Rules;
use crate::net::{Checkpoint, DeadEnd};

const EXIT_DEADLINE: Duration = Duration::from_secs(6);

pub struct Pool {
    /// Holds a folder for each start of the shared Chromium.
    scratch: PathBuf,
    slots: Mutex<HashMap<Option<PathBuf>, Arc<Slot>>>,
}

/// A folder of sign-ins, and the rules for all sessions that use it.
#[derive(Clone)]
pub struct Profile {
    pub folder: PathBuf,
    pub rules: watch::Receiver<Rules>,
}

#[derive(Default)]
struct Slot {
    chromium: tokio::sync::Mutex<Weak<Chromium>>,
    processes: TaskTracker,
}

impl Pool {
    pub fn new(scratch: PathBuf) -> Self {
        let leftovers: Vec<_> = std::fs::read_dir(&scratch)
            .into_iter()
            .flatten()
            .flatten()
            .collect();
        std::thread::spawn(move || {
            leftovers
                .iter()
                .for_each(|left| drop(std::fs::remove_dir_all(left.path())))
        });
        Self {
            scratch,
            slots: Mutex::default(),
        }
    }

    pub async fn open(
        &self,
        launch: Launch,
        profile: Option<Profile>,
        session: SessionContext,
    ) -> Result<Arc<Browser>> {
        let slot = self
            .slots
            .lock()
            .entry(profile.as_ref().map(|profile| profile.folder.clone()))
            .or_default()
            .clone();
        let mut held = slot.chromium.lock().await;
        // A profile's folder takes one process, so changed settings wait for its next start.
        let running = held.upgrade().filter(|chromium| {
            chromium.root.is_open() && (profile.is_some() || chromium.launch == launch)
        });
        let chromium = match running {
            Some(chromium) => chromium,
            None => Arc::new(self.start(&slot, launch, profile).await?),
        };
        *held = Arc::downgrade(&chromium);
        drop(held);
        Browser::open(chromium, session).await
    }

    async fn start(
        &self,
        slot: &Slot,
        launch: Launch,
        profile: Option<Profile>,
    ) -> Result<Chromium> {
        let failed = |cause: std::io::Error| Error::Launch(cause.to_string());
        if let Some(Profile { folder, rules }) = profile {
            slot.ended().await;
            let proxy = Proxy::Profile(Arc::new(Checkpoint::open(rules).await.map_err(failed)?));
            return Chromium::start(launch, folder, proxy, Arc::new(slot.processes.token())).await;
        }
        let folder = std::fs::create_dir_all(&self.scratch)
            .and_then(|()| tempfile::tempdir_in(&self.scratch))
            .map_err(failed)?;
        let proxy = Proxy::DeadEnd(DeadEnd::open().await.map_err(failed)?);
        Chromium::start(
            launch,
            folder.path().into(),
            proxy,
            Arc::new((folder, slot.processes.token())),
        )
        .await
    }

    /// Waits for the Chromium of one profile, or for all, to exit after its browsers were dropped.
    pub async fn ended(&self, profile: Option<&PathBuf>) {
        let slots = self.slots.lock().clone();
        for (_, slot) in slots
            .iter()
            .filter(|(folder, _)| profile.is_none() || folder.as_ref() == profile)
        {
            slot.ended().await;
        }
    }
}

impl Slot {
    async fn ended(&self) {
        self.processes.close();
        let _ = tokio::time::timeout(EXIT_DEADLINE, self.processes.wait()).await;
    }
}
