//! The record of what agents did. A running step is in memory, and a finished one in the history.

use std::ops::RangeInclusive;

use crate::guard::Redacted;
use crate::hub::{Error, Event, Hub, Result, SessionId, State, Step, now};
use crate::outcome::Outcome;
use crate::store::conversation::kind;
use crate::store::history::PictureKind;

const LONGEST_LINE: usize = 400;
/// The steps that a hosted agent makes by itself, while nothing of Errand's holds it up.
const AGENTS_OWN_KINDS: [&str; 4] = [kind::REPLY, kind::THOUGHT, kind::PLAN, kind::OWN_TOOL];

impl State {
    fn next_step_number(&mut self, id: SessionId, tool: &str) -> Result<u32> {
        let session = self.sessions.get_mut(&id).ok_or(Error::SessionEnded)?;
        session.record.steps += 1;
        if let Some(active) = &mut session.active
            && tool != kind::PERSON
        {
            active.turns.last_agent_step = session.record.steps;
        }
        Ok(session.record.steps)
    }
}

fn is_same(step: &Step, other: &Step) -> bool {
    step.session == other.session && step.number == other.number
}

impl Hub {
    pub fn begin_step(&self, session: SessionId, tool: &str, line: &str) -> Result<Step> {
        let line = self.redact(session, line).cut(LONGEST_LINE, "…");
        let started = now();
        let mut state = self.state.lock();
        let step = Step {
            session,
            number: state.next_step_number(session, tool)?,
            started,
            ended: started,
            tool: tool.into(),
            outcome: None,
            line,
            details: Redacted::default(),
            call: None,
            findings: None,
            reasoning: None,
            has_picture: false,
        };
        state.running_steps.push(step.clone());
        drop(state);
        // A message has no line, and is shown only once it has words.
        if !step.line.as_str().is_empty() {
            self.events.send(Event::Step(step.clone()));
        }
        Ok(step)
    }

    pub fn finish_step(
        &self,
        step: Step,
        outcome: Outcome,
        line: Redacted,
        details: Redacted,
    ) -> Step {
        let step = Step {
            outcome: Some(outcome),
            ended: now(),
            line: line.cut(LONGEST_LINE, "…"),
            details,
            ..step
        };
        self.store_step(&step);
        self.state
            .lock()
            .running_steps
            .retain(|other| !is_same(other, &step));
        self.log(&format!(
            "session {} {} {:?} in {} ms",
            step.session.0,
            step.tool,
            step.status(),
            step.ended - step.started
        ));
        self.events.send(Event::Step(step.clone()));
        step
    }

    /// Shows what a running step has so far.
    pub fn update_step(&self, step: &Step, line: &str, details: &str) {
        let step = Step {
            line: self.redact(step.session, line).cut(LONGEST_LINE, "…"),
            details: self.redact(step.session, details),
            ..step.clone()
        };
        // The event is sent under the lock, so that it cannot come after that of the step's end.
        let mut state = self.state.lock();
        if let Some(running) = state
            .running_steps
            .iter_mut()
            .find(|other| is_same(other, &step))
        {
            *running = step.clone();
            self.events.send(Event::Step(step));
        }
    }

    /// Whether the agent has begun no step since. A message from the person does not count.
    pub fn is_last_step(&self, step: &Step) -> bool {
        self.with_session(step.session, |session| session.turns.last_agent_step) == Ok(step.number)
    }

    /// Whether the session's agent is waiting for one of Errand's tools or for the person.
    pub fn is_keeping_agent_waiting(&self, session: SessionId) -> bool {
        let state = self.state.lock();
        let is_in_a_call = state
            .running_steps
            .iter()
            .any(|step| step.session == session && !AGENTS_OWN_KINDS.contains(&&*step.tool));
        is_in_a_call || state.asks.iter().any(|ask| ask.session == Some(session))
    }

    pub fn add_picture(&self, step: Step, kind: PictureKind, jpeg: Vec<u8>) {
        self.history
            .add_picture(step.session, step.number, kind, jpeg, now());
        self.events.send(Event::Step(Step {
            has_picture: true,
            ..step
        }));
    }

    /// Gives the finished and the running steps with these numbers, oldest first.
    pub async fn steps(&self, session: SessionId, numbers: RangeInclusive<u32>) -> Vec<Step> {
        // The running ones are read first, so that one which finishes meanwhile is not missed.
        let mut running = self.state.lock().running_steps.clone();
        let mut steps = match self.history.steps(session, numbers.clone()).await {
            Ok(stored) => stored,
            Err(cause) => {
                self.notify(format!("The session's steps could not be read: {cause}."));
                Vec::new()
            }
        };
        running.retain(|step| {
            let is_stored = steps.iter().any(|stored| is_same(stored, step));
            step.session == session && numbers.contains(&step.number) && !is_stored
        });
        steps.extend(running);
        steps.sort_by_key(|step| step.number);
        steps
    }

    pub async fn picture(&self, session: SessionId, step: u32) -> Option<Vec<u8>> {
        self.history
            .picture(session, step, now())
            .await
            .ok()
            .flatten()
    }
}
