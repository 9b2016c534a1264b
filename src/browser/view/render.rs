//! Builds a page for reading: runs its scripts, and scrolls a little way for what loads late.

use serde_json::json;
use url::Url;

use crate::browser::{AgentAccess, DialogAnswer, Error, Mark, Result};

const MOST_SCREENS: usize = 8;
const MOST_POP_UPS: usize = 5;

impl AgentAccess {
    /// The page's markup, and the address that it ended at.
    pub async fn render(&self, address: &Url) -> Result<(String, String)> {
        let mut mark = self.mark()?;
        self.tab()?.go(address);
        self.settle_unattended(&mut mark).await?;
        self.scroll_for_late_content().await?;

        let tab = self.tab()?;
        tab.check_loaded()?;
        let error_status = tab.state.lock().load.error_status();
        if let Some(status) = error_status {
            return Err(Error::Load {
                address: address.to_string(),
                cause: format!("HTTP {status}"),
            });
        }

        let top = tab.top_document().await?;
        let markup = tab.evaluate(&top, "markup", json!({})).await?;
        Ok((markup, tab.address()))
    }

    async fn scroll_for_late_content(&self) -> Result<()> {
        for _ in 0..MOST_SCREENS {
            let tab = self.tab()?;
            let mut mark = self.mark()?;
            tab.check_loaded()?;

            let top = tab.top_document().await?;
            let has_moved: bool = tab.evaluate(&top, "scrollOn", json!({})).await?;
            if !has_moved {
                break;
            }
            self.settle_unattended(&mut mark).await?;
        }
        Ok(())
    }

    /// Nobody watches such a page, so its pop-ups are dismissed.
    async fn settle_unattended(&self, mark: &mut Mark) -> Result<()> {
        for _ in 0..MOST_POP_UPS {
            match self.settle(mark).await {
                Ok(_) => break,
                Err(Error::Dialog(dialog)) => self.browser.answer(&dialog, DialogAnswer::Dismiss),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }
}
