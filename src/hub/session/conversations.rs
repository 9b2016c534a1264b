//! Sessions whose agent runs inside Errand: whose turn it is, and the research budget.
//! The hub starts no agent. Whoever hosts them takes the turns that are due.

use std::path::{Path, PathBuf};

use tokio_util::sync::CancellationToken;

use super::{LONGEST_AGENT_NAME, Session, short_name};
use crate::guard::Redacted;
use crate::hub::{Choice, Error, Hub, NewConversation, Question, Result, SessionId, State};
use crate::outcome::{FailureKind, Outcome};
use crate::store::conversation::{Conversation, kind};
use crate::store::devices;
use crate::wording::Words;

pub const MOST_CONVERSATIONS: usize = 2_000;
const LONGEST_NOTICE: usize = 2_000;

/// Where a conversation stands between the person and its agent.
#[derive(Default)]
pub struct Turns {
    /// A message or a Retry waits for its turn.
    is_due: bool,
    /// The person has answered an ask, and the agent has not heard of it. That starts a turn too.
    pub(super) has_unheard_answer: bool,
    /// The person stopped the last turn, so declining one of its asks must not start another.
    was_stopped: bool,
    /// The number of the last step that is not a message of the person's.
    pub(super) last_agent_step: u32,
    running: Option<CancellationToken>,
    /// What a bridge shows to join this session.
    ticket: String,
    /// The searches and pages that the budget has paid for.
    pub(super) paid: Vec<(Spend, String)>,
}

/// The part of a research budget that a call draws on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Spend {
    Search,
    Read,
}

pub struct Turn {
    pub session: SessionId,
    /// The conversation as it was when the turn began.
    pub conversation: Conversation,
    pub folder: PathBuf,
    pub ticket: String,
    /// What the person did since the last turn.
    pub news: Vec<Words>,
    pub cancelled: CancellationToken,
}

impl Turns {
    pub fn is_busy(&self) -> bool {
        self.is_due || self.running.is_some()
    }

    pub fn note_answer(&mut self, choice: Choice) {
        self.has_unheard_answer |= !(self.was_stopped && choice == Choice::No);
    }

    pub(super) fn stop(&mut self) {
        self.is_due = false;
        self.has_unheard_answer = false;
        self.was_stopped = true;
        if let Some(running) = &self.running {
            running.cancel();
        }
    }
}

impl Session {
    fn begin_turn_if_due(&mut self) -> Option<Turn> {
        let active = self.active.as_mut()?;
        let turns = &mut active.turns;
        if turns.running.is_some() || !(turns.is_due || turns.has_unheard_answer) {
            return None;
        }
        let conversation = self.record.conversation.clone()?;
        let cancelled = active.calls.child_token();
        turns.is_due = false;
        turns.was_stopped = false;
        turns.running = Some(cancelled.clone());
        Some(Turn {
            session: self.record.id,
            conversation,
            folder: self.record.folder.clone(),
            ticket: turns.ticket.clone(),
            news: active.take_news(),
            cancelled,
        })
    }
}

impl Hub {
    /// If the first message is refused, no conversation is left behind.
    pub(in crate::hub) fn start_conversation(&self, new: NewConversation) -> Result<SessionId> {
        let count = self
            .state
            .lock()
            .sessions
            .values()
            .filter(|other| other.is_conversation())
            .count();
        if count >= MOST_CONVERSATIONS {
            return Err(Error::TooManyConversations);
        }
        let folder = match &new.folder {
            Some(folder) => real_folder(folder)?,
            // A session that names the root gets a new folder of its own.
            None => "/".into(),
        };
        let id = self.open_session(&new.agent_label, &folder, None)?;
        self.change(|state| {
            if let Some(session) = state.sessions.get_mut(&id) {
                session.record.conversation = Some(new.conversation);
            }
        });
        if let Some(message) = &new.message
            && let Err(refusal) = self.say(id, message)
        {
            self.end_session(id);
            return Err(refusal);
        }
        Ok(id)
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

    pub(in crate::hub) fn edit_conversation(
        &self,
        id: SessionId,
        edit: impl FnOnce(&mut Conversation),
    ) {
        self.edit_record(id, |record| {
            if let Some(conversation) = &mut record.conversation {
                edit(conversation);
            }
        });
    }

    /// Keeps the agent's own name for the conversation, unless the person has changed agents since.
    pub fn remember_agent_session(&self, id: SessionId, agent: &str, agent_session: &str) {
        self.edit_conversation(id, |conversation| {
            if conversation.agent == agent {
                conversation.resume = agent_session.into();
            }
        });
    }

    /// The new agent has no session of its own to resume, so it is told the conversation so far.
    pub(in crate::hub) fn change_agent(
        &self,
        id: SessionId,
        agent: &str,
        label: &str,
        can_research: bool,
    ) {
        self.edit_record(id, |record| {
            let Some(conversation) = &mut record.conversation else {
                return;
            };
            record.agent = short_name(label, LONGEST_AGENT_NAME);
            conversation.agent = agent.into();
            conversation.resume.clear();
            if !can_research {
                conversation.research = None;
            }
        });
    }

    /// Gives the agent a turn, with the messages that have had no answer. This ends a stop.
    pub(in crate::hub) fn retry(&self, id: SessionId) -> Result<()> {
        self.activate_conversation(id)?;
        self.change_stops(|state| {
            state.active(id)?.turns.is_due = true;
            state.release(id);
            Ok(())
        })
    }

    /// Makes a stored conversation active again. It fails for any other kind of session.
    pub(in crate::hub) fn activate_conversation(&self, id: SessionId) -> Result<()> {
        let ticket = devices::new_token().map_err(|cause| Error::Folder(cause.to_string()))?;
        self.change(|state| {
            let room = state.check_room_for_a_session();
            let session = state
                .sessions
                .get_mut(&id)
                .filter(|session| session.is_conversation());
            let session = session.ok_or(Error::SessionEnded)?;
            if session.active.is_none() {
                room?;
            }
            let turns = &mut session.activate().turns;
            if turns.ticket.is_empty() {
                turns.ticket = ticket;
            }
            Ok(())
        })
    }

    /// Whether the agent has a turn, or will get one without another message.
    pub fn is_under_way(&self, id: SessionId) -> bool {
        let mut state = self.state.lock();
        let is_stopped = state.stops.of(id).is_some();
        let is_asking = state.asks.iter().any(|ask| ask.session == Some(id));
        state.active(id).is_ok_and(|session| {
            let turns = &session.turns;
            turns.running.is_some()
                || (!is_stopped && (turns.is_due || turns.has_unheard_answer || is_asking))
        })
    }

    /// Ends a conversation's session unless something in it is open, and says whether it did.
    pub fn end_if_idle(&self, id: SessionId) -> bool {
        let is_at_work = self.with_session(id, |session| session.is_at_work());
        let is_idle = is_at_work != Ok(true) && self.open_asks(id).is_empty();
        if is_idle {
            self.end_session(id);
        }
        is_idle
    }

    pub fn session_with_ticket(&self, ticket: &str) -> Result<SessionId> {
        let state = self.state.lock();
        let mut sessions = state.active_sessions();
        let found =
            sessions.find(|(_, session)| !ticket.is_empty() && session.turns.ticket == ticket);
        found.map(|(id, _)| id).ok_or(Error::SessionEnded)
    }

    /// Each turn must be ended with [`Self::end_turn`].
    pub fn begin_turns(&self) -> Vec<Turn> {
        let mut state = self.state.lock();
        let State {
            sessions, stops, ..
        } = &mut *state;
        let turns: Vec<_> = sessions
            .values_mut()
            .filter(|session| session.active.is_some() && stops.of(session.record.id).is_none())
            .filter_map(Session::begin_turn_if_due)
            .collect();
        drop(state);
        if !turns.is_empty() {
            self.events.changed();
        }
        turns
    }

    /// After a failure, the turn's messages and news wait for a Retry.
    pub fn end_turn(&self, turn: Turn, failure: Option<&str>) {
        let id = turn.session;
        if let Some(cause) = failure {
            self.add_notice(id, Outcome::failed(FailureKind::Other), cause);
            self.keep_news(&turn);
            // A turn that only went on after an answer has no message, and can be retried too.
            self.edit_conversation(id, |conversation| {
                conversation.asked = conversation.asked.max(conversation.answered + 1);
            });
        } else {
            let was_stopped = turn.cancelled.is_cancelled();
            if was_stopped {
                self.add_notice(id, Outcome::Stopped, "You stopped it.");
            }
            self.edit_conversation(id, |conversation| {
                let asked = turn.conversation.asked;
                conversation.answered = asked;
                // A message whose turn was taken up again and finished no longer counts as stopped.
                conversation.stopped.retain(|message| *message != asked);
                if was_stopped {
                    conversation.stopped.push(asked);
                }
            });
        }
        self.change(|state| {
            state.withdraw_permissions(id);
            if let Ok(session) = state.active(id) {
                session.turns.running = None;
            }
        });
    }

    /// Puts a turn's news back, for when the agent did not get to hear it.
    pub fn keep_news(&self, turn: &Turn) {
        for news in &turn.news {
            self.add_news(turn.session, news.clone());
        }
    }

    /// Ends this conversation's turn and its calls, and leaves its grants.
    pub(in crate::hub) fn cancel_turn(&self, id: SessionId) {
        self.change(|state| {
            state.withdraw_permissions(id);
            if let Ok(session) = state.active(id) {
                session.cancel_work();
            }
        });
    }

    /// Adds a line of Errand's own to a conversation.
    pub fn add_notice(&self, id: SessionId, outcome: Outcome, line: &str) {
        if let Ok(step) = self.begin_step(id, kind::NOTICE, "") {
            let text = self.redact(id, line).cut(LONGEST_NOTICE, "…");
            self.finish_step(step, outcome, Redacted::default(), text);
        }
    }

    /// Counts a search or a page against the research budget, if there is one. Asking for the same
    /// `item` again is free.
    pub fn spend(&self, id: SessionId, spend: Spend, item: &str) -> Result<()> {
        let mut state = self.state.lock();
        let Session { record, active, .. } =
            state.sessions.get_mut(&id).ok_or(Error::SessionEnded)?;
        let conversation = record.conversation.as_mut();
        let Some(research) = conversation.and_then(|conversation| conversation.research.as_mut())
        else {
            return Ok(());
        };
        let paid = &mut active.as_mut().ok_or(Error::SessionEnded)?.turns.paid;
        let entry = (spend, item.trim().to_owned());
        if paid.contains(&entry) {
            return Ok(());
        }
        let budget = match spend {
            Spend::Search => &mut research.searches,
            Spend::Read => &mut research.reads,
        };
        if budget.used >= budget.of {
            return Err(Error::BudgetSpent {
                spend,
                budget: budget.of,
            });
        }
        budget.used += 1;
        paid.push(entry);
        drop(state);
        self.events.changed();
        Ok(())
    }

    pub async fn conversations_with(&self, words: &str) -> Vec<SessionId> {
        self.history
            .conversations_with(words)
            .await
            .unwrap_or_default()
    }
}

impl State {
    fn withdraw_permissions(&mut self, id: SessionId) {
        self.asks.withdraw(|ask| {
            ask.session == Some(id) && matches!(ask.question, Question::Permission(_))
        });
    }
}

fn real_folder(folder: &Path) -> Result<PathBuf> {
    let real = dunce::canonicalize(folder)
        .ok()
        .filter(|real| real.is_dir());
    real.ok_or_else(|| Error::NoFolder(folder.into()))
}
