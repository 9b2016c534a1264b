//! Puts the downloads that a page started by itself to the person.

use super::Browsing;
use crate::hub::kinds;
use crate::tools::{Halt, Result};
use crate::wording::Worded;

impl Browsing<'_> {
    /// The call goes on whatever the answer, since it was not the agent that asked for these files.
    pub(super) async fn ask_about_downloads(&mut self) -> Result<()> {
        let browser = self.access.browser.clone();
        let Some(site) = browser.site_with_held_downloads() else {
            return Ok(());
        };
        if std::mem::replace(&mut self.has_asked_about_downloads, true) {
            return Ok(());
        }

        let question = kinds::Downloads {
            browser: self.id.name.clone(),
            site,
        };
        let Err(halt) = self.call.ask(question).await else {
            return Ok(self.access.finish_downloads().await?);
        };
        if matches!(halt, Halt::Failed(_)) {
            browser.refuse_held_downloads();
        }
        self.call.reply.line(halt.words());
        Ok(())
    }
}
