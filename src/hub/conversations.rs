//! Sessions whose agent runs inside Errand: the person's messages, whose turn it is, and the research budget. The hub
//! starts no agent; whoever hosts them takes the turns that are due.

use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use super::sessions::{Live, MOST_LIVE, Session, one_line};
use super::{Choice, Error, Hub, Question, Result, SessionId, State};
use crate::guard::Redacted;
use crate::store::conversation::{Conversation, Research, kind};
use crate::store::devices;
use crate::store::history::Status;

pub const LONGEST_MESSAGE: usize = 100_000;
pub const MOST: usize = 2_000;

#[derive(Default)]
pub struct Talk {
    /// A message or a Retry waits for its turn.
    is_due: bool,
    /// The person has answered an ask, and the agent has not heard of it.
    pub has_an_answer: bool,
    /// Then a No starts no turn.
    was_stopped: bool,
    /// The number of the last step that is not the person's.
    pub last_own_step: u32,
    turn: Option<CancellationToken>,
    /// What a bridge shows to join this session.
    ticket: String,
    /// The searches and pages that the budget has paid for.
    paid: Vec<(Spend, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spend {
    Search,
    Read,
}

pub struct Turn {
    pub session: SessionId,
    /// As it was when the turn began.
    pub conversation: Conversation,
    pub folder: PathBuf,
    pub ticket: String,
    /// What the person did since the last turn.
    pub news: Vec<String>,
    pub cancelled: CancellationToken,
}

impl Talk {
    pub fn is_busy(&self) -> bool {
        self.is_due || self.turn.is_some()
    }

    pub fn hear_answer(&mut self, choice: Choice) {
        self.has_an_answer |= !(self.was_stopped && choice == Choice::No);
    }

    pub fn stop(&mut self) {
        (self.is_due, self.has_an_answer, self.was_stopped) = (false, false, true);
        self.turn.iter().for_each(CancellationToken::cancel);
    }
}

impl Hub {
    /// With no folder, it gets a new one.
    pub fn start_conversation(
        &self,
        label: &str,
        folder: Option<&Path>,
        conversation: Conversation,
    ) -> Result<SessionId> {
        if self
            .state
            .lock()
            .sessions
            .values()
            .filter(|session| session.record.conversation.is_some())
            .count()
            >= MOST
        {
            return Err(Error::TooManyConversations);
        }
        let real = |folder: &Path| {
            folder
                .canonicalize()
                .ok()
                .filter(|real| real.is_dir())
                .ok_or_else(|| Error::NoFolder(folder.into()))
        };
        let id = self.open_session(label, &folder.map_or(Ok("/".into()), real)?, None)?;
        self.change(|state| {
            state
                .sessions
                .get_mut(&id)
                .map(|session| session.record.conversation = Some(conversation))
        });
        Ok(id)
    }

    /// Leaves no conversation if the message is refused.
    pub fn start_with_message(
        &self,
        label: &str,
        folder: Option<&Path>,
        conversation: Conversation,
        message: &str,
    ) -> Result<SessionId> {
        let id = self.start_conversation(label, folder, conversation)?;
        self.say(id, message)
            .map(|()| id)
            .inspect_err(|_| self.end_session(id))
    }

    pub fn conversation(&self, id: SessionId) -> Option<Conversation> {
        self.state
            .lock()
            .sessions
            .get(&id)?
            .record
            .conversation
            .clone()
    }

    pub fn edit_conversation(&self, id: SessionId, edit: impl FnOnce(&mut Conversation)) {
        self.change(|state| {
            let record = &mut state.sessions.get_mut(&id)?.record;
            edit(record.conversation.as_mut()?);
            self.history.save_session(record.clone());
            Some(())
        });
    }

    /// The new agent is told the conversation so far.
    pub fn change_agent(&self, id: SessionId, agent: &str, label: &str, can_research: bool) {
        self.state
            .lock()
            .sessions
            .entry(id)
            .and_modify(|session| session.record.agent = one_line(label, 60));
        self.edit_conversation(id, |conversation| {
            (conversation.agent, conversation.resume) = (agent.into(), String::new());
            conversation.research.take_if(|_| !can_research);
        });
    }

    /// The message is stored before any agent hears it. One that comes in a turn waits for the next.
    pub fn say(&self, id: SessionId, message: &str) -> Result<()> {
        let message = message.trim();
        if !(1..=LONGEST_MESSAGE).contains(&message.chars().count()) {
            return Err(Error::MessageLength);
        }
        if message.eq_ignore_ascii_case("/search") {
            return Err(Error::NoSearchWords);
        }
        self.wake(id)?.then_some(()).ok_or(Error::SessionEnded)?;
        let text = self.redact(id, message);
        if self
            .state
            .lock()
            .sessions
            .get(&id)
            .is_some_and(|session| session.record.title.is_empty())
        {
            self.rename_session(id, &one_line(text.as_str(), 80));
        }
        let step = self.finish_step(
            self.begin_step(id, kind::PERSON, "")?,
            Status::Done,
            Redacted::default(),
            text,
        );
        self.edit_conversation(id, |conversation| {
            conversation.asked = step.number;
            conversation.research = conversation
                .research
                .map(|research| Research::of(research.searches.of, research.reads.of));
        });
        self.state.lock().live(id)?.talk.paid.clear();
        self.retry(id)
    }

    /// Gives the agent a turn, with the messages that none has seen through.
    pub fn retry(&self, id: SessionId) -> Result<()> {
        self.wake(id)?.then_some(()).ok_or(Error::SessionEnded)?;
        self.change(|state| state.live(id).map(|live| live.talk.is_due = true))
    }

    /// Makes a stored conversation live. Says whether the session is a conversation.
    pub(super) fn wake(&self, id: SessionId) -> Result<bool> {
        let ticket = devices::new_token().map_err(|cause| Error::Folder(cause.to_string()))?;
        self.change(|state| {
            let is_full = state.all_live().count() >= MOST_LIVE;
            let Some(Session { record, live }) = state
                .sessions
                .get_mut(&id)
                .filter(|session| session.record.conversation.is_some())
            else {
                return Ok(false);
            };
            if live.is_none() && is_full {
                return Err(Error::TooManySessions(MOST_LIVE));
            }
            let talk = &mut live.get_or_insert_with(|| Live::new(record)).talk;
            if talk.ticket.is_empty() {
                talk.ticket = ticket;
            }
            Ok(true)
        })
    }

    /// Ends a conversation's session unless something in it is open. Says whether it is no longer live.
    pub fn rest(&self, id: SessionId) -> bool {
        let is_in_use = self.state.lock().live(id).is_ok_and(|live| {
            live.talk.is_busy() || live.browsers.values().any(|slot| slot.open.is_some())
        });
        let rests = !is_in_use && self.open_asks(id).is_empty();
        rests.then(|| self.end_session(id)).is_some()
    }

    pub fn session_with_ticket(&self, ticket: &str) -> Result<SessionId> {
        let state = self.state.lock();
        state
            .all_live()
            .find(|(_, live)| !ticket.is_empty() && live.talk.ticket == ticket)
            .map(|(id, _)| id)
            .ok_or(Error::SessionEnded)
    }

    /// Each must be ended with [`Self::end_turn`].
    pub fn begin_turns(&self) -> Vec<Turn> {
        let is_due =
            |live: &Live| live.talk.turn.is_none() && (live.talk.is_due || live.talk.has_an_answer);
        let begin = |Session { record, live }: &mut Session| {
            let (live, conversation) = (
                live.as_mut().filter(|live| is_due(live))?,
                record.conversation.clone()?,
            );
            let cancelled = live.calls.child_token();
            (live.talk.is_due, live.talk.was_stopped, live.talk.turn) =
                (false, false, Some(cancelled.clone()));
            Some(Turn {
                session: record.id,
                conversation,
                folder: record.folder.clone(),
                ticket: live.talk.ticket.clone(),
                news: live.take_news(),
                cancelled,
            })
        };
        let turns: Vec<_> = self
            .state
            .lock()
            .sessions
            .values_mut()
            .filter_map(begin)
            .collect();
        if !turns.is_empty() {
            self.emit(super::Event::Changed);
        }
        turns
    }

    /// After a failure, the turn's messages and news wait for a Retry.
    pub fn end_turn(&self, turn: Turn, failure: Option<&str>) {
        match failure {
            Some(cause) => self.note(turn.session, Status::Failed, cause),
            None if turn.cancelled.is_cancelled() => {
                self.note(turn.session, Status::Done, "You stopped it.")
            }
            None => {}
        }
        self.edit_conversation(turn.session, |conversation| match failure {
            None => conversation.answered = turn.conversation.asked,
            // A turn that only went on after an answer can be retried too.
            Some(_) => conversation.asked = conversation.asked.max(conversation.answered + 1),
        });
        self.change(|state| {
            state.withdraw_permissions(turn.session);
            let live = state.live(turn.session).ok()?;
            turn.news
                .into_iter()
                .filter(|_| failure.is_some())
                .for_each(|news| live.tell(news));
            live.talk.turn.take()
        });
    }

    /// For a turn in which the agent heard nothing.
    pub fn keep_news(&self, turn: &Turn) {
        let _ = self
            .state
            .lock()
            .live(turn.session)
            .map(|live| turn.news.iter().for_each(|news| live.tell(news.clone())));
    }

    /// Ends this conversation's turn and its calls, and leaves what the person has allowed.
    pub fn cancel_turn(&self, id: SessionId) {
        self.change(|state| {
            state.withdraw_permissions(id);
            state.live(id).ok().map(|live| {
                live.talk.stop();
                std::mem::take(&mut live.calls).cancel();
            })
        });
    }

    /// Adds a line of Errand's own to a conversation.
    pub fn note(&self, id: SessionId, status: Status, line: &str) {
        if let Ok(step) = self.begin_step(id, kind::NOTICE, "") {
            self.finish_step(
                step,
                status,
                Redacted::default(),
                self.redact(id, line).cut(2_000, "…"),
            );
        }
    }

    /// Counts a search or a page against the research budget, if there is one. The same one again is free.
    pub fn spend(&self, id: SessionId, spend: Spend, on: &str) -> Result<()> {
        self.conversation(id)
            .and_then(|conversation| conversation.research)
            .map_or(Ok(()), |_| {
                self.change(|state| {
                    let Session { record, live } =
                        state.sessions.get_mut(&id).ok_or(Error::SessionEnded)?;
                    let (paid, item) = (
                        &mut live.as_mut().ok_or(Error::SessionEnded)?.talk.paid,
                        (spend, on.trim().to_owned()),
                    );
                    let Some(research) = record
                        .conversation
                        .as_mut()
                        .and_then(|conversation| conversation.research.as_mut())
                        .filter(|_| !paid.contains(&item))
                    else {
                        return Ok(());
                    };
                    let (budget, unit) = if spend == Spend::Search {
                        (&mut research.searches, "searches")
                    } else {
                        (&mut research.reads, "reads")
                    };
                    if budget.used >= budget.of {
                        return Err(Error::BudgetSpent(format!("{} {unit}", budget.of)));
                    }
                    budget.used += 1;
                    paid.push(item);
                    Ok(())
                })
            })
    }

    pub async fn messages(&self, id: SessionId) -> Vec<super::Step> {
        self.history.messages(id).await.unwrap_or_default()
    }

    pub async fn conversations_with(&self, words: &str) -> Vec<SessionId> {
        self.history
            .conversations_with(words)
            .await
            .unwrap_or_default()
    }
}

impl State {
    pub(super) fn withdraw_permissions(&mut self, session: SessionId) {
        self.asks.withdraw(|ask| {
            ask.session == Some(session) && matches!(ask.question, Question::Permission { .. })
        });
    }
}
