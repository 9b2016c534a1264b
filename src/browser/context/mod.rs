//! One session's browser: its tabs, behind its checkpoint.

mod access;
mod display;
mod downloads;
mod history;
mod shared;
mod status;
mod tabs;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::timeout;

pub use self::access::AgentAccess;
pub use self::display::Display;
use self::downloads::Downloads;
pub use self::downloads::RunningDownload;
pub use self::history::HistoryEnds;
pub use self::shared::{SessionContext, Shared};
pub use self::status::{Status, TabInfo};
pub use self::tabs::MOST_TABS;
use self::tabs::Tabs;
use super::cdp::Event;
use super::cdp::browser::{DownloadBehavior, SetDownloadBehavior};
use super::cdp::target::{
    CloseTarget, CreateBrowserContext, DetachedFromTarget, DisposeBrowserContext,
};
use super::process::chromium::{Chromium, Proxy};
use super::{Dialog, DialogAnswer, Error, PersonInput, Result};
use crate::net::Checkpoint;

/// How long Chromium may take to make a browser context or a tab.
const CREATION_DEADLINE: Duration = Duration::from_secs(20);

pub struct Browser {
    pub(super) shared: Arc<Shared>,
    pub(super) downloads: Downloads,
    /// The person's keys and clicks wait here just after a take-over, until every frame admits them.
    pub(super) held_input: Mutex<Option<Vec<PersonInput>>>,
    tabs: Mutex<Tabs>,
    /// An [`AgentAccess`] holds this, so that the agent's calls take turns.
    access_lock: Arc<tokio::sync::Mutex<()>>,
    /// Its browser context. A profile's browsers have none, and share the default one.
    context_id: Option<String>,
    /// It has asked Chromium for a tab that has not come yet.
    is_creating_tab: AtomicBool,
}

impl Browser {
    pub(super) async fn open(
        chromium: Arc<Chromium>,
        session: SessionContext,
    ) -> Result<Arc<Self>> {
        let (checkpoint, context_id) = match &chromium.proxy {
            Proxy::Profile(checkpoint) => (checkpoint.clone(), None),
            Proxy::DeadEnd(_) => {
                let opened = Checkpoint::open(session.rules.clone()).await;
                let checkpoint = opened.map_err(|cause| Error::Launch(cause.to_string()))?;
                let context_id = create_context(&chromium, &checkpoint).await?;
                (Arc::new(checkpoint), Some(context_id))
            }
        };
        chromium.root.send(SetDownloadBehavior {
            behavior: DownloadBehavior::AllowAndName,
            browser_context_id: context_id.clone(),
            download_path: chromium.staging.to_string_lossy().into(),
            events_enabled: true,
        });

        let browser = Arc::new(Self {
            shared: Arc::new(Shared::new(session, chromium, checkpoint)),
            downloads: Downloads::default(),
            held_input: Mutex::default(),
            tabs: Mutex::default(),
            access_lock: Arc::default(),
            context_id,
            is_creating_tab: AtomicBool::new(false),
        });
        browser.shared.chromium.register(&browser);
        browser.new_tab().await?;
        Ok(browser)
    }

    /// Every browser of a Chromium gets all its events, and picks out its own.
    pub(super) fn handle_event(self: &Arc<Self>, event: &Event<'_>) {
        match (event.session, event.method) {
            (Some(session), _) => {
                let tabs = self.open_tabs();
                let Some(tab) = tabs.iter().find(|tab| tab.owns_session(session)) else {
                    return;
                };
                tab.handle_event(session, event);
            }
            (None, "Target.detachedFromTarget") => {
                if let Some(detached) = event.read::<DetachedFromTarget>() {
                    self.on_detached(&detached.session_id);
                }
            }

            (None, "Browser.downloadProgress") => self.on_download_progress(event),
            (None, _) => {}
        }
        self.shared.notify();
    }

    pub fn answer(&self, dialog: &Dialog, answer: DialogAnswer) {
        if let Some(tab) = self.tab_with_id(&dialog.tab) {
            tab.answer(dialog, answer);
        }
        self.shared.notify();
    }

    /// Fires whenever the status may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.shared.subscribe()
    }

    /// What has happened that the agent has not been told of.
    pub fn take_news(&self) -> Vec<String> {
        self.shared.take_news()
    }

    pub fn is_sandboxed(&self) -> bool {
        self.shared.chromium.sandboxed
    }

    pub fn has_crashed(&self) -> bool {
        !self.shared.chromium.root.is_open()
    }

    /// Whether Errand gave up on its Chromium, which had stopped answering.
    pub fn was_frozen(&self) -> bool {
        self.shared.chromium.was_abandoned()
    }

    /// Gives the work's result, or `None` if Chromium as a whole stops answering first. That
    /// Chromium is then ended with all its browsers, so that the next one to open starts another.
    pub async fn unless_frozen<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        self.shared.chromium.unless_frozen(work).await
    }

    pub fn is_closed(&self) -> bool {
        self.shared.is_closed()
    }

    pub fn close(&self) {
        let was_closed = self.shared.set_closed();
        if was_closed {
            return;
        }

        self.discard_unfinished_downloads();
        let root = &self.shared.chromium.root;
        let tabs = std::mem::take(&mut *self.tabs.lock());
        if let Some(browser_context_id) = self.context_id.clone() {
            root.send(DisposeBrowserContext { browser_context_id });
        } else {
            for tab in &tabs.open {
                let target_id = tab.id.clone();
                root.send(CloseTarget { target_id });
            }
        }
        self.shared.notify();
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.close();
    }
}

/// Makes a browser context whose every connection goes through the checkpoint.
async fn create_context(chromium: &Chromium, checkpoint: &Checkpoint) -> Result<String> {
    let answer = chromium.root.call(CreateBrowserContext {
        proxy_server: checkpoint.address(),
        // Without this, Chromium would connect to loopback addresses directly.
        proxy_bypass_list: "<-loopback>",
    });
    let created = timeout(CREATION_DEADLINE, answer)
        .await
        .map_err(|_| Error::Frozen)??;
    Ok(created.browser_context_id)
}
