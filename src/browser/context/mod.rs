//! One session's browser: its tabs, behind its checkpoint.

pub mod access;
mod downloads;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use parking_lot::Mutex;

use tokio::sync::watch;
use tokio::time::{Instant, timeout, timeout_at};

use self::downloads::Downloads;
use crate::browser::cdp::Event;
use crate::browser::cdp::browser::{DownloadBehavior, SetDownloadBehavior};
use crate::browser::cdp::target::{
    AttachedToTarget, CloseTarget, CreateBrowserContext, CreateTarget, DetachedFromTarget,
    DisposeBrowserContext, TargetInfo,
};
use crate::browser::person::live::Live;
use crate::browser::process::chromium::{Chromium, Proxy};
use crate::browser::{Dialog, Error, Picker, Result, Tab};
use crate::guard::Secrets;
use crate::guard::network::Rules;
use crate::guard::press::Policy;
use crate::net::Checkpoint;

pub const MOST_TABS: usize = 8;
const NEWS_KEPT: usize = 20;
const TAB_DEADLINE: Duration = Duration::from_secs(20);
/// Some conditions come true by the passing of time alone.
const RECHECK: Duration = Duration::from_millis(50);

/// What a browser shares with its session.
#[derive(Clone)]
pub struct SessionContext {
    pub folder: PathBuf,
    pub rules: watch::Receiver<Rules>,
    pub policy: Arc<Mutex<Policy>>,
    pub secrets: Arc<Secrets>,
    /// The next element's number. It outlives the browser, so that no number comes twice.
    pub numbers: Arc<AtomicU32>,
}

pub struct Browser {
    pub(in crate::browser) shared: Arc<Shared>,
    pub(in crate::browser) tabs: Mutex<Tabs>,
    pub(in crate::browser) turn: Arc<tokio::sync::Mutex<()>>,
    pub(in crate::browser) downloads: Downloads,
    /// `None` in a profile, whose browsers share its default context.
    context: Option<String>,
    creating: AtomicBool,
}

/// What a browser's tabs need of it.
pub(in crate::browser) struct Shared {
    pub session: SessionContext,
    pub chromium: Arc<Chromium>,
    pub checkpoint: Arc<Checkpoint>,
    pub changed: watch::Sender<()>,
    pub person_drives: AtomicBool,
    pub closed: AtomicBool,
    pub live: Live,
    /// The width and height of the phone that drives.
    pub phone_screen: Mutex<Option<(u16, u16)>>,
    /// What happened that the agent has not been told of.
    news: Mutex<Vec<String>>,
}

#[derive(Default)]
pub(in crate::browser) struct Tabs {
    pub open: Vec<Arc<Tab>>,
    pub current: Option<Arc<Tab>>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Status {
    pub tabs: Vec<TabInfo>,
    pub dialogs: Vec<Dialog>,
    pub picker: Option<Picker>,
    /// The person has copied text that no face has taken yet.
    pub has_copied: bool,
    /// Newest first.
    pub downloads: Vec<PathBuf>,
    pub person_drives: bool,
    pub closed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TabInfo {
    pub title: String,
    pub address: String,
    pub current: bool,
    /// Differs for every page that is loaded in the browser.
    pub page: (String, u32),
}

impl Browser {
    pub(in crate::browser) async fn open(
        chromium: Arc<Chromium>,
        session: SessionContext,
    ) -> Result<Arc<Self>> {
        let (checkpoint, context) = match &chromium.proxy {
            Proxy::Profile(checkpoint) => (checkpoint.clone(), None),
            Proxy::DeadEnd(_) => {
                let checkpoint = Checkpoint::open(session.rules.clone())
                    .await
                    .map_err(|cause| Error::Launch(cause.to_string()))?;
                let create = CreateBrowserContext {
                    proxy_server: checkpoint.address(),
                    proxy_bypass_list: "<-loopback>",
                };
                let created = timeout(TAB_DEADLINE, chromium.root.call(create))
                    .await
                    .map_err(|_| Error::Frozen)??;
                (Arc::new(checkpoint), Some(created.browser_context_id))
            }
        };
        chromium.root.send(SetDownloadBehavior {
            behavior: DownloadBehavior::AllowAndName,
            browser_context_id: context.clone(),
            download_path: chromium.staging.to_string_lossy().into(),
            events_enabled: true,
        });
        let (person_drives, closed, live, phone_screen, news, changed) = Default::default();
        let shared = Arc::new(Shared {
            session,
            chromium,
            checkpoint,
            changed,
            person_drives,
            closed,
            live,
            phone_screen,
            news,
        });
        let (tabs, turn, downloads, creating) = Default::default();
        let browser = Arc::new(Self {
            shared,
            tabs,
            turn,
            downloads,
            context,
            creating,
        });
        browser.shared.chromium.register(&browser);
        browser.new_tab().await?;
        Ok(browser)
    }

    pub(in crate::browser) async fn new_tab(&self) -> Result<Arc<Tab>> {
        let chromium = &self.shared.chromium;
        let _creation = chromium.creation.lock().await;
        self.creating.store(true, Ordering::SeqCst);
        let create = CreateTarget {
            url: "about:blank",
            browser_context_id: self.context.clone(),
            // Of tabs that share a window, only the front one is drawn.
            new_window: true,
            background: chromium.launch.show_window,
        };
        let made = async {
            let id = chromium.root.call(create).await?.target_id;
            let tab = || {
                self.tabs
                    .lock()
                    .open
                    .iter()
                    .find(|tab| tab.id == id)
                    .cloned()
            };
            self.shared
                .until(Instant::now() + TAB_DEADLINE, tab)
                .await
                .ok_or(Error::TabClosed)
        };
        let tab = timeout(TAB_DEADLINE, made).await;
        self.creating.store(false, Ordering::SeqCst);
        tab.map_err(|_| Error::Frozen)?
    }

    /// How strong this browser's claim to a new tab is; 0 is none.
    pub(in crate::browser) fn claim(&self, target: &TargetInfo) -> u8 {
        let opened_here = self
            .tabs
            .lock()
            .open
            .iter()
            .any(|tab| Some(&tab.id) == target.opener_id.as_ref());
        match &self.context {
            Some(context) => u8::from(Some(context) == target.browser_context_id.as_ref()),
            None if opened_here => 3,
            None if target.opener_id.is_some() => 0,
            None if self.creating.load(Ordering::SeqCst) => 2,
            // A middle click names no opener.
            None => u8::from(self.shared.person_drives.load(Ordering::SeqCst)),
        }
    }

    pub(in crate::browser) fn adopt(&self, attached: &AttachedToTarget) {
        let mut tabs = self.tabs.lock();
        let own = attached.target_info.opener_id.is_none() && self.creating.load(Ordering::SeqCst);
        if (tabs.open.len() >= MOST_TABS && !own) || self.is_closed() {
            self.shared.add_news(format!(
                "The page tried to open a tab, but the browser has {MOST_TABS}. Close one with browser_tabs."
            ));
            return self.shared.chromium.root.send(CloseTarget {
                target_id: attached.target_info.target_id.clone(),
            });
        }
        let tab = Arc::new(Tab::start(self.shared.clone(), attached));
        tabs.open.push(tab.clone());
        if !own {
            self.shared.add_news(format!(
                "The page opened tab {}, which is now the current one.",
                tabs.open.len()
            ));
        }
        self.make_current(&mut tabs, Some(tab));
    }

    pub(in crate::browser) fn make_current(&self, tabs: &mut Tabs, tab: Option<Arc<Tab>>) {
        tabs.current = tab;
        self.shared.live.follow(tabs.current.as_deref());
        self.shared.changed.send_replace(());
    }

    /// Takes a tab off the list. The browser closes with its last.
    pub(in crate::browser) fn forget(&self, tab: &Tab) {
        let mut tabs = self.tabs.lock();
        tab.state.lock().end = Some(Error::TabClosed);
        tabs.open.retain(|other| other.id != tab.id);
        if tabs
            .current
            .as_ref()
            .is_some_and(|current| current.id == tab.id)
        {
            let opener = tabs
                .open
                .iter()
                .find(|other| Some(&other.id) == tab.opener.as_ref());
            let next = opener.or(tabs.open.last()).cloned();
            self.make_current(&mut tabs, next);
        }
        let was_last = tabs.open.is_empty();
        drop(tabs);
        if was_last {
            self.close();
        }
        self.shared.changed.send_replace(());
    }

    pub(in crate::browser) fn handle_event(self: &Arc<Self>, event: &Event<'_>) {
        let tabs = self.tabs.lock().open.clone();
        match (event.session, event.method) {
            (Some(session), _) => match tabs.iter().find(|tab| tab.owns(session)) {
                Some(tab) => tab.handle_event(session, event),
                None => return,
            },
            (None, "Target.detachedFromTarget") => {
                let Some(session) = event
                    .read::<DetachedFromTarget>()
                    .map(|detached| detached.session_id)
                else {
                    return;
                };
                let Some((place, tab)) = tabs
                    .iter()
                    .enumerate()
                    .find(|(_, tab)| tab.channel.is(&session))
                else {
                    return;
                };
                self.shared
                    .add_news(format!("Tab {} has closed.", place + 1));
                self.forget(tab);
                tab.channel.abandon(&session);
            }
            (None, _) => self.hear_of_download(&tabs, event),
        }
        self.shared.changed.send_replace(());
    }

    pub fn status(&self) -> Status {
        let tabs = self.tabs.lock();
        let info = |tab: &Arc<Tab>| {
            tab.info(
                tabs.current
                    .as_ref()
                    .is_some_and(|current| current.id == tab.id),
            )
        };
        Status {
            tabs: tabs.open.iter().map(info).collect(),
            picker: tabs
                .current
                .as_ref()
                .and_then(|tab| tab.state.lock().picker.clone()),
            has_copied: tabs
                .current
                .as_ref()
                .is_some_and(|tab| tab.state.lock().copied.is_some()),
            downloads: self.downloads.saved.lock().clone(),
            dialogs: tabs
                .open
                .iter()
                .filter_map(|tab| tab.state.lock().dialog.clone())
                .collect(),
            person_drives: self.shared.person_drives.load(Ordering::SeqCst),
            closed: self.is_closed(),
        }
    }

    /// Fires whenever the status may have changed.
    pub fn changes(&self) -> watch::Receiver<()> {
        self.shared.changed.subscribe()
    }

    pub fn take_news(&self) -> Vec<String> {
        std::mem::take(&mut self.shared.news.lock())
    }

    pub(in crate::browser) fn context_id(&self) -> Option<String> {
        self.context.clone()
    }

    pub fn is_sandboxed(&self) -> bool {
        self.shared.chromium.sandboxed
    }

    pub fn has_crashed(&self) -> bool {
        !self.shared.chromium.root.is_open()
    }

    pub fn is_closed(&self) -> bool {
        self.shared.closed.load(Ordering::SeqCst)
    }

    pub fn close(&self) {
        if self.shared.closed.swap(true, Ordering::SeqCst) {
            return;
        }
        let root = &self.shared.chromium.root;
        let tabs = std::mem::take(&mut *self.tabs.lock());
        match &self.context {
            Some(context) => root.send(DisposeBrowserContext {
                browser_context_id: context.clone(),
            }),
            None => tabs.open.iter().for_each(|tab| {
                root.send(CloseTarget {
                    target_id: tab.id.clone(),
                })
            }),
        }
        self.shared.changed.send_replace(());
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.close();
    }
}

impl Status {
    pub fn current(&self) -> Option<&TabInfo> {
        self.tabs.iter().find(|tab| tab.current)
    }
}

impl Shared {
    pub fn has_own_checkpoint(&self) -> bool {
        matches!(self.chromium.proxy, Proxy::DeadEnd(_))
    }

    pub fn add_news(&self, news: String) {
        let mut all = self.news.lock();
        // What the person does in the browser is not the agent's to see.
        if all.len() < NEWS_KEPT
            && !all.contains(&news)
            && !self.person_drives.load(Ordering::SeqCst)
        {
            all.push(news);
        }
    }

    /// Waits until `check` gives something, or until the deadline.
    pub async fn until<T>(
        &self,
        deadline: Instant,
        mut check: impl FnMut() -> Option<T>,
    ) -> Option<T> {
        let mut changed = self.changed.subscribe();
        loop {
            let found = check();
            if found.is_some() || Instant::now() >= deadline {
                return found;
            }
            let _ = timeout_at(deadline.min(Instant::now() + RECHECK), changed.changed()).await;
        }
    }
}
