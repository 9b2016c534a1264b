//! An agent's hold on the browser. It is the only way to a [`Tab`], and there is none while the person drives.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use tokio::sync::OwnedMutexGuard;

use crate::browser::cdp::target::CloseTarget;
use crate::browser::{Browser, Dialog, DialogAnswer, Error, MOST_TABS, Result, Tab};

pub struct AgentAccess {
    pub browser: Arc<Browser>,
    _held: OwnedMutexGuard<()>,
}

impl Browser {
    /// Waits for the agent's other calls to this browser.
    pub async fn access(self: &Arc<Self>) -> Result<AgentAccess> {
        let turn = AgentAccess {
            browser: self.clone(),
            _held: self.turn.clone().lock_owned().await,
        };
        turn.tab()?;
        Ok(turn)
    }

    pub fn answer(&self, dialog: &Dialog, answer: DialogAnswer) {
        let tab = self
            .tabs
            .lock()
            .open
            .iter()
            .find(|tab| tab.id == dialog.tab)
            .cloned();
        tab.inspect(|tab| tab.answer(dialog, answer));
        self.shared.changed.send_replace(());
    }

    pub(in crate::browser) fn current(&self) -> Result<Arc<Tab>> {
        self.tabs.lock().current.clone().ok_or(Error::Ended)
    }

    /// Tabs count from 1.
    pub(in crate::browser) fn tab_at(&self, index: usize) -> Result<Arc<Tab>> {
        let tabs = self.tabs.lock();
        tabs.open
            .get(index.wrapping_sub(1))
            .cloned()
            .ok_or(Error::NoSuchTab(index, tabs.open.len()))
    }

    pub(in crate::browser) fn close_tab(&self, tab: &Tab) {
        self.shared.chromium.root.send(CloseTarget {
            target_id: tab.id.clone(),
        });
        self.forget(tab);
    }
}

impl AgentAccess {
    pub fn tab(&self) -> Result<Arc<Tab>> {
        if self.browser.shared.person_drives.load(Ordering::SeqCst) {
            Err(Error::PersonDrives)
        } else {
            self.browser.current()
        }
    }

    pub async fn new_tab(&self) -> Result<()> {
        if self.browser.tabs.lock().open.len() >= MOST_TABS {
            return Err(Error::TooManyTabs(MOST_TABS));
        }
        self.browser.new_tab().await.map(drop)
    }

    /// Puts a new tab in the place of one that crashed or froze.
    pub async fn replace_if_broken(&self) -> Result<()> {
        let tab = self.tab()?;
        let is_broken = {
            let state = tab.state.lock();
            state.frozen || state.end.is_some()
        };
        if is_broken {
            self.browser.new_tab().await?;
            self.browser.close_tab(&tab);
        }
        Ok(())
    }

    pub fn switch(&self, index: usize) -> Result<()> {
        let tab = self.browser.tab_at(index)?;
        self.browser
            .make_current(&mut self.browser.tabs.lock(), Some(tab));
        Ok(())
    }

    /// With no index, the current one.
    pub fn close_tab(&self, index: Option<usize>) -> Result<()> {
        let tab = index.map_or_else(|| self.tab(), |index| self.browser.tab_at(index))?;
        self.browser.close_tab(&tab);
        Ok(())
    }
}

impl Drop for AgentAccess {
    fn drop(&mut self) {
        let tabs = self.browser.tabs.lock().open.clone();
        tabs.iter().for_each(|tab| {
            tab.state
                .lock()
                .documents
                .values()
                .for_each(|document| document.flush_step())
        });
    }
}
