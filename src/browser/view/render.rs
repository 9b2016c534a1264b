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
        for _ in 0..MOST_SCREENS {
            let (tab, mut mark) = (self.tab()?, self.mark()?);
            tab.check_loaded()?;
            if !tab
                .evaluate::<bool>(&*tab.top().await?, "scrollOn", json!({}))
                .await?
            {
                break;
            }
            self.settle_unattended(&mut mark).await?;
        }
        let tab = self.tab()?;
        tab.check_loaded()?;
        if let Some(status) = tab.state.lock().load.status.filter(|status| *status >= 400) {
            return Err(Error::Load(address.to_string(), format!("HTTP {status}")));
        }
        Ok((
            tab.evaluate(&*tab.top().await?, "markup", json!({}))
                .await?,
            tab.heading().1,
        ))
    }

    /// Nobody watches, so pop-ups are dismissed.
    async fn settle_unattended(&self, mark: &mut Mark) -> Result<()> {
        for _ in 0..MOST_POP_UPS {
            match self.settle(mark).await {
                Err(Error::Dialog(dialog)) => self.browser.answer(&dialog, DialogAnswer::Dismiss),
                settled => return settled.map(drop),
            }
        }
        Ok(())
    }
}
