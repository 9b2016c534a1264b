//! Puts the page into the reply, and its name and picture into the step.

use super::Browsing;
use crate::browser::View;
use crate::guard::outside::escape_controls;
use crate::store::vault;
use crate::tools::Result;
use crate::tools::thumbnail::Thumbnail;

pub const STILL_EMPTY: &str = "The page is still empty or loading. Wait for what you expect; \
    the console view shows whether it failed.";

impl Browsing<'_> {
    /// Shows the page as the person left it, once it has come to rest.
    pub async fn show_when_settled(&mut self) -> Result<()> {
        let mut mark = self.access.mark()?;
        self.settle(&mut mark).await?;
        self.add_thumbnail();
        self.show_part(View::Outline, 1).await
    }

    pub(super) async fn show_part(&mut self, view: View, number: u32) -> Result<()> {
        let part = loop {
            self.wait_until_readable().await?;
            match self.access.tab()?.read(view, number).await {
                Ok(part) => break part,
                Err(error) => self.recover_from(error).await?,
            }
        };
        self.show_text(part.text)?;
        if part.has_password_field {
            self.offer_vault_entries()?;
        }

        let number = part.number;
        if !part.is_last {
            let next = number + 1;
            self.call.reply.line(format!(
                "Part {number}; browser_look has more with part {next}, find or question."
            ));
        } else if number > 1 {
            self.call.reply.line(format!("Part {number} of {number}."));
        }
        Ok(())
    }

    pub(super) fn show_heading(&mut self) -> Result<()> {
        let tab = self.access.tab()?;
        let address = tab.address();
        if let Some(message) = tab.take_unread_message() {
            self.show_pop_up_text(&message);
        }
        let reply = &mut self.call.reply;
        reply.lines(self.access.browser.take_news());
        reply.heading(&escape_controls(&tab.title()), &address);
        self.call.recorder.note_address(&address);
        Ok(())
    }

    pub(super) fn show_pop_up_text(&mut self, message: &str) {
        if !message.is_empty() {
            let message = escape_controls(message);
            self.call.reply.page(format!("Pop-up: {message}"));
        }
    }

    /// Shows text from the page under its heading.
    pub(super) fn show_text(&mut self, text: String) -> Result<()> {
        self.show_heading()?;
        let reply = &mut self.call.reply;
        reply.lines(self.access.tab()?.remarks(&text));
        reply.page(if text.is_empty() {
            "(nothing)".into()
        } else {
            text
        });
        Ok(())
    }

    /// Names the vault's entries for this site, if it has any.
    pub(super) fn offer_vault_entries(&mut self) -> Result<()> {
        let address = self.access.tab()?.address();
        let mut entries = self.call.hub.vault.entries().unwrap_or_default();
        entries.retain(|entry| entry.is_for(&address));
        if !entries.is_empty() {
            let listing = vault::listing(&entries);
            self.call
                .reply
                .line(format!("{listing} Type one by giving its name as secret."));
        }
        Ok(())
    }

    /// Words the step's line as these words, followed by the page's name.
    pub(super) fn summarise(&mut self, did: &str) -> Result<()> {
        let tab = self.access.tab()?;
        let title = tab.title();
        let name = if title.is_empty() {
            tab.address()
        } else {
            title
        };
        self.call.reply.summary = Some(format!("{did} {name}"));
        Ok(())
    }

    /// Has a small picture taken after the reply, if there is a face to show it.
    pub(super) fn add_thumbnail(&mut self) {
        if self.call.hub.can_ask() {
            self.call.thumbnail = Some(Thumbnail::Browser(self.access.browser.clone()));
        }
    }
}
