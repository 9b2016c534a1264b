//! Gets past what the person can lift: a pop-up, a local address, or a rule that asks.

use super::Browsing;
use crate::browser::{Dialog, DialogAnswer, DialogKind, Error, Mark, Settled};
use crate::guard::address::Endpoint;
use crate::guard::{network, rules};
use crate::hub::kinds;
use crate::net::ConnectError;
use crate::tools::{Halt, Result};

/// A page that opens pop-ups in a loop must not hold a call for ever.
const MOST_RECOVERIES: usize = 8;
const ENDLESS_POP_UPS: &str =
    "The page keeps opening pop-ups. browser_open loads a page in its place.";

impl Browsing<'_> {
    /// When this returns `Ok`, the cause of the error is gone, and what failed can be tried again.
    pub(super) async fn recover_from(&mut self, error: Error) -> Result<()> {
        match self.count_recovery(error)? {
            Error::Dialog(dialog) => self.have_answered(dialog).await,
            Error::Network(ConnectError::Refused(network::Refusal::Local(endpoint))) => {
                self.ask_for_address(endpoint).await
            }
            Error::Network(ConnectError::Refused(network::Refusal::Rule(
                rules::Refusal::Asks(wanted),
            ))) => self.call.obey_rules(&wanted).await,
            error => Err(error.into()),
        }
    }

    /// Fails with the error once there have been too many, and otherwise gives it back.
    fn count_recovery(&mut self, error: Error) -> Result<Error> {
        self.recoveries += 1;
        if self.recoveries > MOST_RECOVERIES {
            return Err(error.into());
        }
        Ok(error)
    }

    async fn have_answered(&mut self, dialog: Box<Dialog>) -> Result<()> {
        self.access.tab()?.take_unread_message();
        self.show_pop_up_text(&dialog.message);
        if dialog.is_endless {
            self.advise_leaving();
        }
        if self.call.hub.is_for_agent(&dialog) {
            return Err(Halt::PopUp(dialog));
        }
        let question = kinds::Dialog {
            browser: self.id.name.clone(),
            dialog: (*dialog).clone(),
        };
        match self.call.ask(question).await {
            // A no is an answer to the pop-up like any other.
            Err(Halt::Declined(news)) => self.call.reply.line(news),
            Err(failed @ Halt::Failed(_)) => {
                // If it were left open, it would hold the tab for ever.
                self.access.browser.answer(&dialog, DialogAnswer::Dismiss);
                if dialog.kind != DialogKind::Alert {
                    return Err(failed);
                }
                self.call.reply.line(
                    dialog
                        .in_sentence(|pop_up| format!("The page showed {pop_up}; it was closed.")),
                );
            }
            answered => answered?,
        }
        Ok(())
    }

    fn advise_leaving(&mut self) {
        let footnotes = &mut self.call.reply.footnotes;
        if !footnotes.iter().any(|note| note == ENDLESS_POP_UPS) {
            footnotes.push(ENDLESS_POP_UPS.into());
        }
    }

    async fn ask_for_address(&mut self, endpoint: Endpoint) -> Result<()> {
        let hub = &self.call.hub;
        if hub.rules(self.id.session)?.allows_local(&endpoint) {
            return Ok(());
        }
        let profile = hub.profile_of(&self.id).map(|profile| profile.name);
        self.call
            .ask(kinds::LocalAddress { endpoint, profile })
            .await
    }

    /// Waits for the work that began after the mark.
    pub(super) async fn settle(&mut self, mark: &mut Mark) -> Result<Settled> {
        loop {
            match self.access.settle(mark).await {
                Ok(settled) => {
                    self.ask_about_downloads().await?;
                    return Ok(settled);
                }
                Err(error) => self.recover_from(error).await?,
            }
        }
    }

    /// Waits until no pop-up holds the tab, and it shows its page.
    pub(super) async fn wait_until_readable(&mut self) -> Result<()> {
        while let Err(error) = self.access.tab()?.check_loaded() {
            let was_refused = matches!(error, Error::Network(_));
            self.recover_from(error).await?;
            let mut mark = self.access.mark()?;
            if was_refused {
                self.access.tab()?.reload();
            }
            self.settle(&mut mark).await?;
        }
        Ok(())
    }

    /// Frees the tab for another page. One that crashed, froze or keeps opening pop-ups is replaced.
    pub(super) async fn make_way(&mut self) -> Result<()> {
        loop {
            self.access.replace_if_broken().await?;
            let tab = self.access.tab()?;
            let Some(dialog) = tab.dialog() else {
                return Ok(());
            };
            // An alert leaves nothing to decide.
            if dialog.kind == DialogKind::Alert && self.call.hub.is_for_agent(&dialog) {
                self.count_recovery(Error::Dialog(dialog.clone().into()))?;
                self.access.browser.answer(&dialog, DialogAnswer::Dismiss);
            } else {
                self.recover_from(Error::Dialog(dialog.into())).await?;
            }
            tab.wait_for_script().await;
        }
    }

    /// This is enough before leaving a page, which must also work on one that failed to load.
    pub(super) async fn clear_pop_ups(&mut self) -> Result<()> {
        while let Some(dialog) = self.access.tab()?.dialog() {
            self.recover_from(Error::Dialog(dialog.into())).await?;
        }
        Ok(())
    }
}
