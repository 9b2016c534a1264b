//! Puts the page into the reply, and its name and picture into the step.

use super::Browsing;
use crate::browser::{Error, Scope, View};
use crate::guard::outside::escape_controls;
use crate::read::parts;
use crate::store::vault;
use crate::tools::Result;
use crate::tools::thumbnail::Thumbnail;

const PART_BYTES: usize = 7_000;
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

    pub(super) async fn show_part(&mut self, scope: impl Into<Scope>, number: u32) -> Result<()> {
        let scope = scope.into();
        let part = loop {
            self.wait_until_readable().await?;
            match self.access.tab()?.read(scope, number).await {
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

    /// Shows one part of a text that has been redacted. Parts count from 1.
    pub(super) fn show_part_of(&mut self, text: &str, lead: &str, part: u32) -> Result<()> {
        let mut parts = vec![String::new()];
        for line in text.lines().flat_map(parts::pieces) {
            match parts.last_mut() {
                Some(last) if last.len() + line.len() < PART_BYTES => last.extend([line, "\n"]),
                _ => parts.push(format!("{line}\n")),
            }
        }
        let last = parts.len() as u32;
        let shown = parts
            .get(part as usize - 1)
            .ok_or(Error::NoSuchPart { part, last })?;
        self.show_heading()?;
        self.call.reply.page(format!("{lead}{}", shown.trim_end()));
        if last > 1 {
            self.call.reply.line(format!("Part {part} of {last}."));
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
        if self.call.hub.can_ask_in(self.id.session) {
            self.call.thumbnail = Some(Thumbnail::Browser(self.access.browser.clone()));
        }
    }
}
