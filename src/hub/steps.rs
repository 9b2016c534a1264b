//! The record of what agents did.

use super::{Error, Event, Hub, Result, SessionId, Step, now};
use crate::guard::Redacted;
use crate::store::conversation::kind;
use crate::store::history::{PictureKind, Status};

const LONGEST_LINE: usize = 400;

impl Hub {
    pub fn begin_step(&self, session: SessionId, tool: &str, line: &str) -> Result<Step> {
        let number = {
            let mut state = self.state.lock();
            let record = &mut state
                .sessions
                .get_mut(&session)
                .ok_or(Error::SessionEnded)?
                .record;
            record.steps += 1;
            let number = record.steps;
            if let (Ok(live), false) = (state.live(session), tool == kind::PERSON) {
                live.talk.last_own_step = number;
            }
            number
        };
        let (line, details) = (
            self.redact(session, line).cut(LONGEST_LINE, "…"),
            Redacted::default(),
        );
        let started = now();
        let step = Step {
            session,
            number,
            started,
            ended: started,
            findings: None,
            tool: tool.into(),
            status: Status::Running,
            line,
            details,
            has_picture: false,
        };
        self.state.lock().running_steps.push(step.clone());
        // A message is shown once it has words.
        if !step.line.as_str().is_empty() {
            self.emit(Event::Step(step.clone()));
        }
        Ok(step)
    }

    pub fn finish_step(
        &self,
        step: Step,
        status: Status,
        line: Redacted,
        details: Redacted,
    ) -> Step {
        let step = Step {
            status,
            ended: now(),
            line: line.cut(LONGEST_LINE, "…"),
            details,
            ..step
        };
        let record = self
            .state
            .lock()
            .sessions
            .get(&step.session)
            .map(|session| session.record.clone());
        if let Some(record) = record {
            self.history.add(record, step.clone());
        }
        self.state
            .lock()
            .running_steps
            .retain(|other| (other.session, other.number) != (step.session, step.number));
        self.log(&format!(
            "session {} {} {status:?} in {} ms",
            step.session.0,
            step.tool,
            now() - step.started
        ));
        self.emit(Event::Step(step.clone()));
        step
    }

    /// Shows what a running step has so far.
    pub fn update_step(&self, step: &Step, line: &str, details: &str) {
        let step = Step {
            line: self.redact(step.session, line).cut(LONGEST_LINE, "…"),
            details: self.redact(step.session, details),
            ..step.clone()
        };
        if let Some(running) = self
            .state
            .lock()
            .running_steps
            .iter_mut()
            .find(|other| (other.session, other.number) == (step.session, step.number))
        {
            *running = step.clone();
            self.emit(Event::Step(step));
        }
    }

    /// A message that the person sends meanwhile does not count.
    pub fn is_last_step(&self, step: &Step) -> bool {
        self.state
            .lock()
            .live(step.session)
            .is_ok_and(|live| live.talk.last_own_step == step.number)
    }

    /// Whether one of Errand's tools or the person is what the agent waits for.
    pub fn is_waited_for(&self, session: SessionId) -> bool {
        let is_ours = |step: &Step| {
            step.session == session
                && ![kind::REPLY, kind::THOUGHT, kind::PLAN, kind::OWN_TOOL].contains(&&*step.tool)
        };
        let state = self.state.lock();
        state.running_steps.iter().any(is_ours)
            || state.asks.iter().any(|ask| ask.session == Some(session))
    }

    pub fn add_picture(&self, step: Step, kind: PictureKind, jpeg: Vec<u8>) {
        self.history
            .add_picture(step.session, step.number, kind, jpeg, now());
        self.emit(Event::Step(Step {
            has_picture: true,
            ..step
        }));
    }

    /// Oldest first.
    pub async fn steps(
        &self,
        session: SessionId,
        numbers: std::ops::RangeInclusive<u32>,
    ) -> Vec<Step> {
        let mut running = self.state.lock().running_steps.clone();
        let stored = self.history.steps(session, numbers.clone()).await;
        let mut steps = stored
            .inspect_err(|cause| {
                self.notify(format!("The session's steps could not be read: {cause}."))
            })
            .unwrap_or_default();
        running.retain(|step| {
            step.session == session
                && numbers.contains(&step.number)
                && steps.iter().all(|stored| stored.number != step.number)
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
