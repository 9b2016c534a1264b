//! A browser's list of tabs: which new ones are its own, which is current, and how they close.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tokio::time::{Instant, timeout};

use super::{Browser, CREATION_DEADLINE};
use crate::browser::cdp::target::{AttachedToTarget, CloseTarget, CreateTarget, TargetInfo};
use crate::browser::{Error, Result, Tab};

pub const MOST_TABS: usize = 8;

#[derive(Default)]
pub(super) struct Tabs {
    pub open: Vec<Arc<Tab>>,
    current: Option<Arc<Tab>>,
}

/// Why a browser takes a new tab for its own, weakest reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    /// The person drives it, and a tab that a middle click opens names no opener.
    PersonDrives,
    /// It has just asked Chromium for a tab.
    Creating,
    /// The tab is in its browser context, or one of its tabs opened it.
    Certain,
}

impl Tabs {
    pub fn is_current(&self, tab: &Tab) -> bool {
        self.current
            .as_ref()
            .is_some_and(|current| current.id == tab.id)
    }

    fn with_id(&self, id: &str) -> Option<&Arc<Tab>> {
        self.open.iter().find(|tab| tab.id == id)
    }
}

impl Browser {
    pub(in crate::browser) fn open_tabs(&self) -> Vec<Arc<Tab>> {
        self.tabs.lock().open.clone()
    }

    pub(in crate::browser) fn current_tab(&self) -> Result<Arc<Tab>> {
        self.tabs.lock().current.clone().ok_or(Error::Ended)
    }

    pub(super) fn tab_with_id(&self, id: &str) -> Option<Arc<Tab>> {
        self.tabs.lock().with_id(id).cloned()
    }

    /// Tabs count from 1.
    pub(in crate::browser) fn tab_with_number(&self, number: usize) -> Result<Arc<Tab>> {
        let tabs = self.open_tabs();
        let tab = number.checked_sub(1).and_then(|index| tabs.get(index));
        tab.cloned().ok_or(Error::NoSuchTab {
            tab: number,
            count: tabs.len(),
        })
    }

    pub(in crate::browser) fn switch_to(&self, number: usize) -> Result<()> {
        let tab = self.tab_with_number(number)?;
        self.make_current(&mut self.tabs.lock(), Some(tab));
        Ok(())
    }

    pub(in crate::browser) async fn new_tab_if_room(self: &Arc<Self>) -> Result<()> {
        if self.open_tabs().len() >= MOST_TABS {
            return Err(Error::TooManyTabs(MOST_TABS));
        }
        self.new_tab().await
    }

    /// Opens an empty tab, which becomes the current one.
    pub(super) async fn new_tab(self: &Arc<Self>) -> Result<()> {
        // The tab comes even if the call is cancelled, so a task of its own sees the work through.
        let browser = self.clone();
        let creation = tokio::spawn(async move { browser.create_and_claim_tab().await });
        creation.await.map_err(|_| Error::Ended)?
    }

    async fn create_and_claim_tab(&self) -> Result<()> {
        let _only_creation = self.shared.chromium.tab_creation.lock().await;
        self.is_creating_tab.store(true, Ordering::SeqCst);
        let created = timeout(CREATION_DEADLINE, self.create_tab()).await;
        self.is_creating_tab.store(false, Ordering::SeqCst);
        created.map_err(|_| Error::Frozen)?
    }

    async fn create_tab(&self) -> Result<()> {
        let chromium = &self.shared.chromium;
        let create = CreateTarget {
            url: "about:blank",
            browser_context_id: self.context_id.clone(),
            // Of tabs that share a window, only the front one is drawn.
            new_window: true,
            background: chromium.launch.show_window,
        };
        let id = chromium.root.call(create).await?.target_id;

        let deadline = Instant::now() + CREATION_DEADLINE;
        match self
            .shared
            .wait_for(deadline, || self.tab_with_id(&id))
            .await
        {
            Some(_) => Ok(()),
            None => Err(Error::TabClosed),
        }
    }

    /// A profile's browsers share one context, so there a new tab's owner has to be worked out.
    pub(in crate::browser) fn claim(&self, target: &TargetInfo) -> Option<Claim> {
        if self.context_id.is_some() {
            let is_in_context = self.context_id == target.browser_context_id;
            return is_in_context.then_some(Claim::Certain);
        }

        match &target.opener_id {
            Some(opener) if self.tab_with_id(opener).is_some() => Some(Claim::Certain),
            None if self.is_creating_tab.load(Ordering::SeqCst) => Some(Claim::Creating),
            None if self.shared.person_drives() => Some(Claim::PersonDrives),
            _ => None,
        }
    }

    /// Takes a new tab as the current one, or closes it if there is no room.
    pub(in crate::browser) fn adopt(&self, attached: &AttachedToTarget) {
        let target = &attached.target_info;
        let mut tabs = self.tabs.lock();
        let is_by_page = target.opener_id.is_some() || !self.is_creating_tab.load(Ordering::SeqCst);
        if (is_by_page && tabs.open.len() >= MOST_TABS) || self.is_closed() {
            self.shared.add_news(format!(
                "The page tried to open a tab, but the browser has {MOST_TABS}. Close one with \
                 browser_tabs."
            ));
            let target_id = target.target_id.clone();
            self.shared.chromium.root.send(CloseTarget { target_id });
            return;
        }

        let tab = Arc::new(Tab::start(self.shared.clone(), attached));
        tabs.open.push(tab.clone());
        if is_by_page {
            let number = tabs.open.len();
            let news = format!("The page opened tab {number}, which is now the current one.");
            self.shared.add_news(news);
        }
        self.make_current(&mut tabs, Some(tab));
    }

    pub(in crate::browser) fn close_tab(&self, tab: &Tab) {
        let target_id = tab.id.clone();
        self.shared.chromium.root.send(CloseTarget { target_id });
        self.remove(tab);
    }

    /// Handles the end of a DevTools session, which means that its tab has closed.
    pub(super) fn on_detached(&self, session: &str) {
        let tabs = self.open_tabs();
        let Some(index) = tabs.iter().position(|tab| tab.channel.is(session)) else {
            return;
        };
        self.shared
            .add_news(format!("Tab {} has closed.", index + 1));
        self.remove(&tabs[index]);
        self.shared.chromium.root.abandon(session);
    }

    /// Takes a tab off the list. The browser closes with its last tab.
    fn remove(&self, tab: &Tab) {
        let mut tabs = self.tabs.lock();
        tab.state.lock().end = Some(Error::TabClosed);
        tabs.open.retain(|other| other.id != tab.id);
        if tabs.is_current(tab) {
            let opener = tab.opener.as_ref().and_then(|id| tabs.with_id(id));
            let next = opener.or(tabs.open.last()).cloned();
            self.make_current(&mut tabs, next);
        }

        let was_last = tabs.open.is_empty();
        drop(tabs);
        if was_last {
            self.close();
        }
        self.shared.notify();
    }

    fn make_current(&self, tabs: &mut Tabs, tab: Option<Arc<Tab>>) {
        tabs.current = tab;
        self.shared.screencast.follow(tabs.current.as_deref());
        self.shared.notify();
    }
}
