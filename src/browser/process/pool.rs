//! The Chromiums that run: one that fresh browsers share, and one for each profile in use.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::Duration;
use std::{fs, io, thread};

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
    /// The slot of each profile by its folder, and that of the shared Chromium under `None`.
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
    /// Has a token for each process that has not exited yet.
    processes: TaskTracker,
}

impl Pool {
    /// Also deletes, in the background, what an earlier run left in `scratch`.
    pub fn new(scratch: PathBuf) -> Self {
        if let Ok(entries) = fs::read_dir(&scratch) {
            // The list is made now, so that it holds no folder of this run.
            let leftovers: Vec<_> = entries.flatten().collect();
            thread::spawn(move || {
                for leftover in leftovers {
                    let _ = fs::remove_dir_all(leftover.path());
                }
            });
        }
        Self {
            scratch,
            slots: Mutex::default(),
        }
    }

    /// Opens a browser, and first starts a Chromium for it if none that fits is running.
    pub async fn open(
        &self,
        launch: Launch,
        profile: Option<Profile>,
        session: SessionContext,
    ) -> Result<Arc<Browser>> {
        let running = self.chromium_for(launch.clone(), profile.clone()).await?;
        let opening = Browser::open(running.clone(), session.clone());
        match running.unless_frozen(opening).await {
            Some(opened) => opened,
            None => Browser::open(self.chromium_for(launch, profile).await?, session).await,
        }
    }

    async fn chromium_for(
        &self,
        launch: Launch,
        profile: Option<Profile>,
    ) -> Result<Arc<Chromium>> {
        let key = profile.as_ref().map(|profile| profile.folder.clone());
        let slot = self.slots.lock().entry(key).or_default().clone();

        let mut held = slot.chromium.lock().await;
        let running = held.upgrade().filter(|chromium| chromium.root.is_open());
        let chromium = match (running, profile) {
            // A profile's folder takes one process, so changed settings wait for its next start.
            (Some(chromium), Some(_)) => chromium,
            (Some(chromium), None) if chromium.launch == launch => chromium,
            (_, Some(profile)) => Arc::new(slot.start_profile(launch, profile).await?),
            (_, None) => Arc::new(slot.start_shared(launch, &self.scratch).await?),
        };
        *held = Arc::downgrade(&chromium);
        Ok(chromium)
    }

    /// Waits for the Chromium of one profile, or for all, to exit after its browsers were dropped.
    pub async fn ended(&self, profile: Option<&PathBuf>) {
        let slots = self.slots.lock().clone();
        for (folder, slot) in &slots {
            if profile.is_none() || folder.as_ref() == profile {
                slot.ended().await;
            }
        }
    }
}

fn launch_error(cause: io::Error) -> Error {
    Error::Launch(cause.to_string())
}

impl Slot {
    async fn start_profile(&self, launch: Launch, profile: Profile) -> Result<Chromium> {
        // The last process keeps the folder locked until it has exited.
        self.ended().await;

        let checkpoint = Checkpoint::open(profile.rules)
            .await
            .map_err(launch_error)?;
        let proxy = Proxy::Profile(Arc::new(checkpoint));
        let resources = Arc::new(self.processes.token());
        Chromium::start(launch, profile.folder, proxy, resources).await
    }

    async fn start_shared(&self, launch: Launch, scratch: &Path) -> Result<Chromium> {
        fs::create_dir_all(scratch).map_err(launch_error)?;
        let folder = tempfile::tempdir_in(scratch).map_err(launch_error)?;
        let path = folder.path().to_owned();

        let proxy = Proxy::DeadEnd(DeadEnd::open().await.map_err(launch_error)?);
        let resources = Arc::new((folder, self.processes.token()));
        Chromium::start(launch, path, proxy, resources).await
    }

    async fn ended(&self) {
        self.processes.close();
        let _ = tokio::time::timeout(EXIT_DEADLINE, self.processes.wait()).await;
    }
}
