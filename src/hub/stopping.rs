//! Stop: what it ends, which sessions stay stopped, and how the person lets one go on.

use std::collections::BTreeMap;

use tokio::task::JoinHandle;

use super::session::Session;
use super::{COMMAND_LINE, Choice, Hub, Question, Resolution, SessionId, State, kinds, now};
use crate::store::history::SessionRecord;
use crate::store::stops::{Reach, Stop, Stops};
use crate::wording::Words;

/// For this many milliseconds after a stopped session has ended, its client cannot start afresh.
/// A client restarts its bridge at once, and a person who comes back later has a new task.
const REACH_AFTER_END: i64 = 10 * 60 * 1_000;

impl Hub {
    /// Ends every action under way, takes back every grant, and leaves each agent's session stopped.
    /// Input stops before any lock is taken, and nothing here waits for the disk.
    pub(super) fn stop(&self) {
        let revocation = self.lease.revoke_until_dropped();
        self.change_stops(State::stop_sessions);
        drop(revocation);

        self.web.cancel_running();
        self.close_profile_browsers_at_stop();
        let events = self.events.clone();
        self.runtime
            .spawn_blocking(move || events.log("Stopped by the person"));
    }

    pub fn is_stopped(&self, id: SessionId) -> bool {
        self.state.lock().stops.of(id).is_some()
    }

    /// Stops a session that has just connected, if it carries on the work of one that is stopped.
    /// `resumes` is the session that its bridge had before the hub restarted.
    pub fn inherit_stop(&self, id: SessionId, resumes: Option<SessionId>) {
        self.change_stops(|state| state.inherit_stop(id, resumes, now()));
    }

    /// What a refused call may ask the person. There is nothing once they have said no.
    ///
    /// A call that `wants_computer` asks for that in the same card, so that one answer is enough.
    pub fn question_after_stop(&self, id: SessionId, wants_computer: bool) -> Option<kinds::GoOn> {
        let with_computer = wants_computer
            && self.last_good_settings().computer.on
            && self.computer_obstacle().is_none();
        self.change(|state| {
            let stop = state.stops.of(id).filter(|stop| stop.may_ask)?;
            let mut question = kinds::GoOn {
                stopped_since: stop.since,
                with_computer,
            };
            // A session has one such card, and the one that asks for more is kept.
            state.asks.withdraw(|ask| match &ask.question {
                Question::GoOn(open) if ask.session == Some(id) => {
                    question.with_computer |= open.with_computer;
                    *open != question
                }
                _ => false,
            });
            Some(question)
        })
    }

    /// Carries out a yes, and says whether it counted. It does not if Stop was pressed again after
    /// the question was put.
    pub(super) fn accept_going_on(&self, id: SessionId, question: &kinds::GoOn) -> bool {
        self.change_stops(|state| {
            if state.stops.of(id).map(|stop| stop.since) != Some(question.stopped_since) {
                return false;
            }
            state.release(id);
            if let Ok(session) = state.active(id) {
                session.grants.computer |= question.with_computer;
            }
            true
        })
    }

    pub(super) fn decline_going_on(&self, id: SessionId) {
        self.change_stops(|state| {
            if let Some(stop) = state.stops.of_mut(id) {
                stop.may_ask = false;
            }
        });
    }

    /// The person lets a session go on without having been asked. A conversation gets a turn.
    pub(super) fn let_go_on(&self, id: SessionId) -> super::Result<()> {
        if self.is_stopped(id) && self.conversation(id).is_some() {
            self.activate_conversation(id)?;
        }
        self.change_stops(|state| state.release_and_tell(id));
        Ok(())
    }

    pub(super) fn let_all_go_on(&self) {
        self.change_stops(|state| {
            for stop in state.stops.sessions.clone() {
                state.release_and_tell(stop.session);
            }
            state.stops = Stops::default();
        });
    }

    /// This is [`Hub::change`] for a change that may touch who is stopped, which is then stored.
    pub(super) fn change_stops<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        self.change(|state| {
            let before = state.stops.clone();
            let result = change(state);
            if state.stops != before {
                self.stops_file.queue(state.stops.clone());
                self.store_stops();
            }
            result
        })
    }

    /// The write goes on if the handle is dropped.
    pub fn store_stops(&self) -> JoinHandle<()> {
        let file = self.stops_file.clone();
        self.runtime.spawn_blocking(move || file.write())
    }
}

impl State {
    fn stop_sessions(&mut self) {
        let now = now();
        self.computer_holder = None;
        self.asks
            .withdraw(|ask| matches!(ask.question, Question::Computer(_) | Question::GoOn(_)));
        self.stops.note_press(now);

        let mut stops = Vec::new();
        for Session { record, active, .. } in self.sessions.values_mut() {
            if let Some(session) = active
                && !session.is_persons_own
            {
                session.stop();
                let mut stop = new_stop(record, now);
                // Pressing Stop again does not take back a no.
                stop.may_ask &= self.stops.of(record.id).is_none_or(|old| old.may_ask);
                stops.push(stop);
            }
        }
        for stop in stops {
            self.add_stop(stop);
        }
    }

    fn add_stop(&mut self, stop: Stop) {
        self.stops.add(stop, |id| is_connected(&self.sessions, id));
    }

    pub(super) fn inherit_stop(&mut self, id: SessionId, resumes: Option<SessionId>, now: i64) {
        let Some(session) = self.sessions.get(&id) else {
            return;
        };
        let mut stop = new_stop(&session.record, now);
        let is_stopped = match resumes {
            Some(earlier) => match self.stops.remove(earlier) {
                Some(old) => {
                    stop.may_ask = old.may_ask;
                    true
                }
                None => self.stops.is_behind_last_press(earlier),
            },
            None => self
                .stops
                .sessions
                .iter()
                .any(|old| old.reach.takes_in_new_sessions(now) && carries_on(&stop, old)),
        };
        if !is_stopped {
            return;
        }
        // A script that keeps trying would otherwise prolong its own stop for ever.
        if stop.agent == COMMAND_LINE {
            stop.reach = Reach::ThisSessionOnly;
        }
        self.add_stop(stop);
    }

    /// Ends the session's stop, and says whether it had one.
    pub(super) fn release(&mut self, id: SessionId) -> bool {
        let Some(released) = self.stops.release(id) else {
            return false;
        };
        self.asks
            .withdraw(|ask| ask.session == Some(id) && matches!(ask.question, Question::GoOn(_)));
        // The agent's earlier sessions must not stop it again when its bridge next restarts.
        for old in &mut self.stops.sessions {
            if matches!(old.reach, Reach::Until(_)) && carries_on(&released, old) {
                old.reach = Reach::ThisSessionOnly;
            }
        }
        true
    }

    fn release_and_tell(&mut self, id: SessionId) {
        if self.release(id)
            && let Ok(session) = self.active(id)
        {
            session.turns.note_answer(Choice::Yes);
            session.note_resolution(Resolution {
                choice: Choice::Yes,
                words: Words::apart("The person let you go on.", "You let it go on."),
                browser: None,
            });
        }
    }

    /// Starts the clock on the reach of each stop whose session is no longer connected.
    pub(super) fn note_ended_stops(&mut self, now: i64) {
        self.stops.sessions.retain_mut(|stop| {
            if is_connected(&self.sessions, stop.session) {
                return true;
            }
            if stop.reach == Reach::WhileConnected {
                stop.reach = Reach::Until(now + REACH_AFTER_END);
            }
            // A command is never resumed, so its stop matters only to later commands.
            stop.agent != COMMAND_LINE || stop.reach.takes_in_new_sessions(now)
        });
    }
}

fn is_connected(sessions: &BTreeMap<SessionId, Session>, id: SessionId) -> bool {
    sessions
        .get(&id)
        .is_some_and(|session| session.active.is_some())
}

fn new_stop(record: &SessionRecord, now: i64) -> Stop {
    // A conversation's agent has lost its turn, and so starts nothing else.
    let reach = match record.conversation {
        Some(_) => Reach::ThisSessionOnly,
        None => Reach::WhileConnected,
    };
    Stop {
        session: record.id,
        since: now,
        agent: record.agent.clone(),
        folder: record.chosen_folder().map(Into::into),
        // A command ends at its refusal, and its card would end with it.
        may_ask: record.agent != COMMAND_LINE,
        reach,
    }
}

/// Whether a session looks like the old one's client with a new bridge, or like a command that the
/// old one's agent has run in its shell.
fn carries_on(new: &Stop, old: &Stop) -> bool {
    match (&new.folder, &old.folder) {
        (Some(inner), Some(outer)) if new.agent == COMMAND_LINE => inner.starts_with(outer),
        _ => new.folder == old.folder && (new.agent == old.agent || new.agent == COMMAND_LINE),
    }
}
