//! The one queue of things that wait for the person.

mod card;
mod elicitation;
pub mod kinds;

use std::sync::Arc;
use std::time::Instant;

pub(super) use card::Answer;
pub use card::{Card, Choice, Form, FormInput, Quote, Symbol};
pub use elicitation::{Elicitation, Elicited};
pub use kinds::Question;
use tokio::sync::watch;

use self::kinds::Asker;
use super::{BrowserId, Error, Event, Hub, Result, SessionId};
use crate::wording::Words;

const MOST_A_SESSION: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct AskId(pub u64);

#[derive(Debug, Clone)]
pub struct Ask {
    pub id: AskId,
    /// This is `None` for an ask from the command line.
    pub session: Option<SessionId>,
    pub question: Question,
    pub raised: Instant,
    /// This closes without a choice when the ask is withdrawn.
    choice: watch::Receiver<Option<Choice>>,
}

/// How an ask, or a time of driving, ended.
#[derive(Debug, Clone, PartialEq)]
pub struct Resolution {
    pub choice: Choice,
    pub words: Words,
    /// The name of the browser in which the person did something.
    pub browser: Option<String>,
}

#[derive(Default)]
pub struct Queue {
    entries: Vec<Entry>,
    last_id: u64,
}

struct Entry {
    ask: Ask,
    choice: watch::Sender<Option<Choice>>,
    /// While an answer is being carried out, nothing else settles or withdraws the ask.
    is_being_answered: bool,
}

impl Ask {
    /// The browser that it is about.
    pub fn browser(&self) -> Option<BrowserId> {
        Some(BrowserId::named(self.session?, self.question.browser()?))
    }

    pub fn is_about(&self, browser: &BrowserId) -> bool {
        self.browser().as_ref() == Some(browser)
    }

    /// Waits for the person's choice. There is none if the ask was withdrawn.
    pub async fn ended(mut self) -> Option<Choice> {
        *self.choice.wait_for(Option::is_some).await.ok()?
    }
}

impl Queue {
    /// Gives the oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Ask> {
        self.entries.iter().map(|entry| &entry.ask)
    }

    /// Says whether any ask was withdrawn.
    pub fn withdraw(&mut self, mut is_outdated: impl FnMut(&Ask) -> bool) -> bool {
        let before = self.entries.len();
        self.entries
            .retain(|entry| entry.is_being_answered || !is_outdated(&entry.ask));
        self.entries.len() < before
    }

    fn add(&mut self, session: Option<SessionId>, question: Question) -> Result<Ask> {
        // One browser has one driver, so a new reason to take over replaces the last.
        if question.is_for_driving() {
            self.withdraw(|ask| {
                ask.session == session
                    && ask.question.is_for_driving()
                    && ask.question.browser() == question.browser()
            });
        }
        if self.iter().filter(|ask| ask.session == session).count() >= MOST_A_SESSION {
            return Err(Error::TooManyAsks);
        }
        self.last_id += 1;
        let choice = watch::Sender::new(None);
        let ask = Ask {
            id: AskId(self.last_id),
            session,
            question,
            raised: Instant::now(),
            choice: choice.subscribe(),
        };
        self.entries.push(Entry {
            ask: ask.clone(),
            choice,
            is_being_answered: false,
        });
        Ok(ask)
    }

    fn entry(&mut self, id: AskId) -> Option<&mut Entry> {
        self.entries.iter_mut().find(|entry| entry.ask.id == id)
    }

    fn begin_answering(&mut self, id: AskId) -> Option<Ask> {
        let entry = self.entry(id).filter(|entry| !entry.is_being_answered)?;
        entry.is_being_answered = true;
        Some(entry.ask.clone())
    }

    fn reopen(&mut self, id: AskId) {
        if let Some(entry) = self.entry(id) {
            entry.is_being_answered = false;
        }
    }

    fn settle(&mut self, id: AskId, choice: Choice) {
        for entry in self.entries.extract_if(.., |entry| entry.ask.id == id) {
            entry.choice.send_replace(Some(choice));
        }
    }
}

impl Hub {
    /// The same question twice is one ask.
    pub fn raise(&self, session: Option<SessionId>, question: Question) -> Result<Ask> {
        let mut state = self.state.lock();
        if let Some(session) = session {
            state.active(session)?;
        }
        let is_same = |ask: &&Ask| ask.session == session && ask.question == question;
        if let Some(open) = state.asks.iter().find(is_same) {
            return Ok(open.clone());
        }
        let added = state.asks.add(session, question);
        let asker = session
            .and_then(|id| state.sessions.get(&id))
            .map(|session| session.record.agent.clone());
        drop(state);
        self.events.changed();
        let ask = added?;
        self.events.send(Event::Asked(ask.id));
        self.send_message(format!(
            "{} is waiting for you.",
            asker.as_deref().unwrap_or("Errand")
        ));
        Ok(ask)
    }

    pub(super) fn send_message(&self, text: String) {
        let _runtime = self.runtime.enter();
        self.messenger
            .send(&self.last_good_settings().general, text, self.phones.link());
    }

    pub fn open_asks(&self, session: SessionId) -> Vec<Ask> {
        let state = self.state.lock();
        state
            .asks
            .iter()
            .filter(|ask| ask.session == Some(session))
            .cloned()
            .collect()
    }

    pub(super) fn open_ask(&self, id: AskId) -> Option<Ask> {
        self.state
            .lock()
            .asks
            .entry(id)
            .map(|entry| entry.ask.clone())
    }

    pub fn withdraw(&self, id: AskId) {
        self.change(|state| state.asks.withdraw(|ask| ask.id == id));
    }

    /// This may block on the keychain. If it fails, the ask stays open.
    pub(super) fn answer(self: &Arc<Self>, id: AskId, answer: Answer) -> Result<()> {
        let Some(ask) = self.state.lock().asks.begin_answering(id) else {
            return Ok(());
        };
        let choice = answer.choice();
        let asker = Asker {
            hub: self,
            session: ask.session,
        };
        let resolved = ask.question.resolve(answer, &asker);
        let person_still_drives = ask
            .browser()
            .is_some_and(|browser| self.person_drives(&browser));

        self.change(|state| {
            let session = match ask.session.map(|id| state.active(id)).transpose() {
                Ok(session) => session,
                // The session ended meanwhile, and could not withdraw an ask that was being answered.
                Err(_) => {
                    state.asks.settle(id, choice);
                    return Ok(());
                }
            };
            match (resolved, session) {
                (Err(error), _) => {
                    state.asks.reopen(id);
                    return Err(error);
                }
                (Ok(Some(words)), Some(session)) => {
                    if !person_still_drives {
                        session.turns.note_answer(choice);
                    }
                    let browser = ask.question.browser().map(String::from);
                    session.note_resolution(Resolution {
                        choice,
                        words,
                        browser,
                    });
                }
                (Ok(_), _) => {}
            }
            state.asks.settle(id, choice);
            Ok(())
        })
    }
}
