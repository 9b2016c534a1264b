//! The record of what agents did.

use super::{Error, Event, Hub, Result, SessionId, Step, now};
use crate::guard::Redacted;
use crate::store::history::{PictureKind, Status};

const LONGEST_LINE: usize = 400;

impl Hub {
    pub fn begin_step(&self, session: SessionId, tool: &str, line: &str) -> Result<Step> {
        let number = {
            let mut state = self.state.lock();
            let record = &mut state.sessions.get_mut(&session).ok_or(Error::SessionEnded)?.record;
            record.steps += 1;
            record.steps
        };
        let (line, details) = (self.redact(session, line).cut(LONGEST_LINE, "…"), Redacted::default());
        let step = Step {
            session,
            number,
            started: now(),
            tool: tool.into(),
            status: Status::Running,
            line,
            details,
            has_picture: false,
        };
        self.emit(Event::Step(step.clone()));
        Ok(step)
    }

    pub fn finish_step(&self, step: Step, status: Status, line: Redacted, details: Redacted) -> Step {
        let step = Step { status, line: line.cut(LONGEST_LINE, "…"), details, ..step };
        let record = self.state.lock().sessions.get(&step.session).map(|session| session.record.clone());
        if let Some(record) = record {
            self.history.add(record, step.clone());
        }
        self.log(&format!("session {} {} {status:?} in {} ms", step.session.0, step.tool, now() - step.started));
        self.emit(Event::Step(step.clone()));
        step
    }

    pub fn add_picture(&self, step: Step, kind: PictureKind, jpeg: Vec<u8>) {
        self.history.add_picture(step.session, step.number, kind, jpeg, now());
        self.emit(Event::Step(Step { has_picture: true, ..step }));
    }

    /// The last `count`, oldest first.
    pub async fn steps(&self, session: SessionId, count: u32) -> Vec<Step> {
        let steps = self.history.steps(session, count).await;
        steps
            .inspect_err(|cause| self.notify(format!("The session's steps could not be read: {cause}.")))
            .unwrap_or_default()
    }

    pub async fn picture(&self, session: SessionId, step: u32) -> Option<Vec<u8>> {
        self.history.picture(session, step, now()).await.ok().flatten()
    }
}
