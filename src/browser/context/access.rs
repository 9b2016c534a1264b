//! An agent's hold on the browser. It is the only way to a [`Tab`], and it gives none while the
//! person drives.

use std::sync::Arc;

use tokio::sync::OwnedMutexGuard;

use crate::browser::{Browser, Error, Result, Tab};

pub struct AgentAccess {
    pub browser: Arc<Browser>,
    _guard: OwnedMutexGuard<()>,
}

impl Browser {
    /// Waits until the agent's other calls to this browser have ended.
    pub async fn access(self: &Arc<Self>) -> Result<AgentAccess> {
        let access = AgentAccess {
            browser: self.clone(),
            _guard: self.access_lock.clone().lock_owned().await,
        };
        access.tab()?;
        Ok(access)
    }
}

impl AgentAccess {
    /// The current tab.
    pub fn tab(&self) -> Result<Arc<Tab>> {
        if self.browser.shared.person_drives() {
            return Err(Error::PersonDrives);
        }
        self.browser.current_tab()
    }

    pub async fn new_tab(&self) -> Result<()> {
        self.browser.new_tab_if_room().await
    }

    /// Puts a new tab in the place of one that crashed, froze or keeps opening pop-ups.
    pub async fn replace_if_broken(&self) -> Result<()> {
        let tab = self.tab()?;
        let is_broken = {
            let state = tab.state.lock();
            state.frozen || state.end.is_some() || state.pop_ups.is_endless()
        };
        if is_broken {
            self.browser.new_tab().await?;
            self.browser.close_tab(&tab);
        }
        Ok(())
    }

    /// Tabs count from 1.
    pub fn switch(&self, number: usize) -> Result<()> {
        self.browser.switch_to(number)
    }

    /// With no number, this closes the current tab.
    pub fn close_tab(&self, number: Option<usize>) -> Result<()> {
        let tab = match number {
            Some(number) => self.browser.tab_with_number(number)?,
            None => self.tab()?,
        };
        self.browser.close_tab(&tab);
        Ok(())
    }
}

/// No further call of the script will carry the end of the last step, so it is sent now.
impl Drop for AgentAccess {
    fn drop(&mut self) {
        for tab in self.browser.open_tabs() {
            for document in tab.state.lock().documents.values() {
                document.flush_step();
            }
        }
    }
}
