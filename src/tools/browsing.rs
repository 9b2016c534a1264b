//! What the browser's tools share: getting a turn, meeting pop-ups and local addresses, and showing the page.

use std::ops::ControlFlow;

use super::call::Asked;
use super::flow::{Flow, proceed};
use super::{Call, Result};
use crate::browser::{
    self, AgentAccess, Area, DialogAnswer, DialogKind, Mark, Part, Settled, View,
};
use crate::guard::network::Refusal;
use crate::guard::rules;
use crate::hub::{BrowserId, Opening, Question};
use crate::net::ConnectError;
use crate::picture;
use crate::store::history::PictureKind;
use crate::store::vault;

const LONGEST_NAME: usize = 60;
/// A page that opens pop-ups in a loop must not hold a call for ever.
const MOST_ASKS: usize = 8;

pub struct Browsing<'a> {
    pub call: &'a mut Call,
    pub id: BrowserId,
    pub turn: AgentAccess,
    asks: usize,
}

pub fn browser_id(call: &Call, name: Option<&str>) -> BrowserId {
    BrowserId {
        session: call.session,
        name: name
            .unwrap_or_default()
            .trim()
            .to_lowercase()
            .chars()
            .take(LONGEST_NAME)
            .collect(),
    }
}

impl<'a> Browsing<'a> {
    pub async fn begin(call: &'a mut Call, name: Option<&str>, opening: Opening) -> Result<Self> {
        let id = browser_id(call, name);
        let turn = call.hub.browser(&id, opening).await?.access().await?;
        call.tell_news();
        let mut browsing = Self {
            call,
            id,
            turn,
            asks: 0,
        };
        browsing.tell_news();
        Ok(browsing)
    }

    pub fn tell_news(&mut self) {
        self.turn
            .browser
            .take_news()
            .into_iter()
            .for_each(|news| self.call.reply.line(news));
    }

    /// Deals with an error that the person can lift, so that what failed can be tried again.
    pub async fn meet(&mut self, error: browser::Error) -> Flow {
        self.asks += 1;
        match error {
            browser::Error::Dialog(dialog) if self.asks <= MOST_ASKS => {
                if self.call.hub.is_for_agent(&dialog) {
                    self.call.reply.line(format!(
                        "The page shows {dialog}. Answer it with the browser_act action dialog."
                    ));
                    return Ok(ControlFlow::Break(()));
                }
                match self
                    .call
                    .ask(Question::Dialog {
                        browser: self.id.name.clone(),
                        dialog: (*dialog).clone(),
                    })
                    .await
                {
                    Ok(Asked::Waiting) => return Ok(ControlFlow::Break(())),
                    Ok(_) => {}
                    Err(failure) => {
                        // Left open, it would hold the tab for ever.
                        self.turn.browser.answer(&dialog, DialogAnswer::Dismiss);
                        if dialog.kind != DialogKind::Alert {
                            return Err(failure);
                        }
                        self.call
                            .reply
                            .line(format!("The page showed {dialog}; it was closed."));
                    }
                }
                Ok(ControlFlow::Continue(()))
            }
            browser::Error::Network(ConnectError::Refused(Refusal::Local(endpoint)))
                if self.asks <= MOST_ASKS =>
            {
                if self
                    .call
                    .hub
                    .rules(self.id.session)?
                    .allows_local(&endpoint)
                {
                    return Ok(ControlFlow::Continue(()));
                }
                let profile = self
                    .call
                    .hub
                    .profile_of(&self.id)
                    .map(|profile| profile.name);
                self.call
                    .ask(Question::LocalAddress { endpoint, profile })
                    .await?
                    .flow()
            }
            browser::Error::Network(ConnectError::Refused(Refusal::Rule(
                rules::Refusal::Asks(wanted),
            ))) if self.asks <= MOST_ASKS => self.call.obey_rules(&wanted).await,
            error => Err(error.into()),
        }
    }

    pub async fn settle(&mut self, mark: &mut Mark) -> Flow<Settled> {
        loop {
            match self.turn.settle(mark).await {
                Ok(settled) => return Ok(ControlFlow::Continue(settled)),
                Err(error) => proceed!(self.meet(error).await, ControlFlow::Break(())),
            }
        }
    }

    /// Gets the tab to where it can be asked: no pop-up holds it, and it shows its page.
    pub async fn ready(&mut self) -> Flow {
        loop {
            let Err(error) = self.turn.tab()?.check_loaded() else {
                return Ok(ControlFlow::Continue(()));
            };
            let was_refused = matches!(error, browser::Error::Network(_));
            proceed!(self.meet(error).await, ControlFlow::Break(()));
            let mut mark = self.turn.mark()?;
            if was_refused {
                self.turn.tab()?.reload();
            }
            proceed!(self.settle(&mut mark).await, ControlFlow::Break(()));
        }
    }

    /// Only answers pop-ups, for what works on a page that failed too.
    pub async fn free(&mut self) -> Flow {
        while let Some(dialog) = self.turn.tab()?.dialog() {
            proceed!(
                self.meet(browser::Error::Dialog(dialog.into())).await,
                ControlFlow::Break(())
            );
        }
        Ok(ControlFlow::Continue(()))
    }

    pub async fn show_part(&mut self, view: View, part: u32) -> Result<()> {
        let Part {
            text,
            number,
            is_last,
            ..
        } = loop {
            proceed!(self.ready().await, ());
            match self.turn.tab()?.read(view, part).await {
                Ok(part) => break part,
                Err(error) => proceed!(self.meet(error).await, ()),
            }
        };
        self.show(text)?;
        match (number, is_last) {
            (1, true) => {}
            (_, true) => self.call.reply.line(format!("Part {number} of {number}.")),
            _ => self.call.reply.line(format!(
                "Part {number}; browser_look has more with part {}, find or question.",
                number + 1
            )),
        }
        Ok(())
    }

    /// Adds the title and address, and gives the title.
    pub fn heading(&mut self) -> Result<String> {
        let (title, address) = self.turn.tab()?.heading();
        self.tell_news();
        self.call.reply.line(format!("Title: {title}"));
        self.call.reply.line(format!("Address: {address}"));
        Ok(if title.is_empty() { address } else { title })
    }

    pub fn show(&mut self, text: String) -> Result<()> {
        let (tab, _) = (self.turn.tab()?, self.heading()?);
        tab.remarks(&text)
            .into_iter()
            .for_each(|remark| self.call.reply.line(remark));
        let wants_password = text.contains("] password \"");
        self.call.reply.page(if text.is_empty() {
            "(nothing)".into()
        } else {
            text
        });
        let mut entries = if wants_password {
            self.call.hub.vault.entries().unwrap_or_default()
        } else {
            Vec::new()
        };
        entries.retain(|entry| entry.is_for(&tab.heading().1));
        if !entries.is_empty() {
            self.call.reply.line(format!(
                "{} Type one by giving its name as secret.",
                vault::listing(&entries)
            ));
        }
        Ok(())
    }

    /// Words the step's line, unless something went wrong or waits.
    pub fn summarise(&mut self, verb: &str) -> Result<()> {
        let (title, address) = self.turn.tab()?.heading();
        if !self.call.reply.is_waiting {
            self.call.reply.summary = Some(format!(
                "{verb} {}",
                if title.is_empty() { address } else { title }
            ));
        }
        Ok(())
    }

    /// Keeps a small picture with the step, if there is a window to show it.
    pub fn picture_later(&mut self) {
        let browser = self.turn.browser.clone();
        let picture = async move {
            let shot = browser
                .access()
                .await
                .ok()?
                .picture(Area::Viewport, false)
                .await
                .ok()?;
            tokio::task::spawn_blocking(move || picture::thumbnail(&picture::decode(&shot.jpeg)?))
                .await
                .ok()?
                .ok()
        };
        self.call.thumbnail = self
            .call
            .hub
            .can_ask()
            .then(|| (PictureKind::Browser, Box::pin(picture) as _));
    }
}
