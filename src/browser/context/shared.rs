//! What a browser shares with its session, and with its tabs.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::Display;
use crate::browser::person::screencast::Screencast;
use crate::browser::process::chromium::{Chromium, Proxy};
use crate::guard::Secrets;
use crate::guard::downloads::{Gate, Quota};
use crate::guard::network::Rules;
use crate::guard::press::{Policy, Press};
use crate::net::Checkpoint;

const NEWS_KEPT: usize = 20;
/// A wait checks this often even without an event, because time alone makes some conditions true.
const RECHECK: Duration = Duration::from_millis(50);

/// What a browser shares with its session.
#[derive(Clone)]
pub struct SessionContext {
    pub folder: PathBuf,
    pub rules: watch::Receiver<Rules>,
    pub policy: Arc<Mutex<Policy>>,
    pub secrets: Arc<Secrets>,
    pub download_quota: Arc<Mutex<Quota>>,
    /// The next element's number. It outlives the browser, so that no number comes twice.
    pub numbers: Arc<AtomicU32>,
}

/// What a browser's tabs need of it.
pub struct Shared {
    pub session: SessionContext,
    pub chromium: Arc<Chromium>,
    pub checkpoint: Arc<Checkpoint>,
    pub screencast: Screencast,
    pub download_gate: Mutex<Gate>,
    /// The width and height of the phone that drives.
    pub persons_screen: Mutex<Option<(u16, u16)>>,
    pub display: Mutex<Display>,
    pub sending_press: Mutex<Option<Press>>,
    /// A vault entry or the person has typed in this browser, so no script of an agent's may run.
    pub holds_secrets: AtomicBool,
    /// A script of an agent's has run, so no vault entry may be typed.
    pub has_run_script: AtomicBool,
    /// Every request gets an empty page, in which a site's storage can be written.
    pub shows_empty_pages: AtomicBool,
    changed: watch::Sender<()>,
    person_drives: AtomicBool,
    closed: AtomicBool,
    /// What has happened that the agent has not been told of.
    news: Mutex<Vec<String>>,
}

impl Shared {
    pub(super) fn new(
        session: SessionContext,
        chromium: Arc<Chromium>,
        checkpoint: Arc<Checkpoint>,
    ) -> Self {
        Self {
            session,
            chromium,
            checkpoint,
            screencast: Screencast::default(),
            download_gate: Mutex::default(),
            persons_screen: Mutex::default(),
            display: Mutex::default(),
            sending_press: Mutex::default(),
            holds_secrets: AtomicBool::new(false),
            has_run_script: AtomicBool::new(false),
            shows_empty_pages: AtomicBool::new(false),
            changed: watch::Sender::default(),
            person_drives: AtomicBool::new(false),
            closed: AtomicBool::new(false),
            news: Mutex::default(),
        }
    }

    pub fn has_own_checkpoint(&self) -> bool {
        matches!(self.chromium.proxy, Proxy::DeadEnd(_))
    }

    pub fn note_secret_input(&self) {
        self.holds_secrets.store(true, Ordering::SeqCst);
    }

    /// A press accounts for the downloads that follow it.
    pub fn note_press(&self) {
        self.download_gate
            .lock()
            .note_press(std::time::Instant::now());
    }

    pub fn person_drives(&self) -> bool {
        self.person_drives.load(Ordering::SeqCst)
    }

    pub fn set_person_drives(&self, drives: bool) {
        self.person_drives.store(drives, Ordering::SeqCst);
    }

    pub fn is_closed(&self) -> bool {
        self.closed.load(Ordering::SeqCst)
    }

    /// Says whether it was closed already.
    pub(super) fn set_closed(&self) -> bool {
        self.closed.swap(true, Ordering::SeqCst)
    }

    /// Keeps a sentence for the agent's next reply, unless it tells of what the person did.
    pub fn add_news(&self, sentence: String) {
        let mut news = self.news.lock();
        if news.len() < NEWS_KEPT && !news.contains(&sentence) && !self.person_drives() {
            news.push(sentence);
        }
    }

    pub(super) fn take_news(&self) -> Vec<String> {
        std::mem::take(&mut self.news.lock())
    }

    /// Wakes everything that waits for the browser to change.
    pub fn notify(&self) {
        self.changed.send_replace(());
    }

    pub(super) fn subscribe(&self) -> watch::Receiver<()> {
        self.changed.subscribe()
    }

    /// Waits until `find` gives something, or until the deadline.
    pub async fn wait_for<T>(
        &self,
        deadline: Instant,
        mut find: impl FnMut() -> Option<T>,
    ) -> Option<T> {
        let mut changes = self.subscribe();
        loop {
            let found = find();
            if found.is_some() || Instant::now() >= deadline {
                return found;
            }
            let next_check = deadline.min(Instant::now() + RECHECK);
            let _ = timeout_at(next_check, changes.changed()).await;
        }
    }
}
