//! Writes what an agent says and does in a turn as steps.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use crate::guard::Redacted;
use crate::hub::{Hub, SessionId, Step};
use crate::store::conversation::kind;
use crate::store::history::Status;

/// Each showing redacts and lays out the whole message again.
const SHOWN_EVERY: Duration = Duration::from_millis(80);
const LONGEST_MESSAGE: usize = 200_000;
const LONGEST_OUTPUT: usize = 20_000;
const MOST_OPEN_CALLS: usize = 64;

/// Whatever is open when it is dropped is stored as it is.
pub struct Transcript {
    hub: Arc<Hub>,
    session: SessionId,
    message: Option<Message>,
    /// The agent's own tools under way, with their titles and output.
    calls: HashMap<String, (Step, String, String)>,
}

struct Message {
    step: Step,
    text: watch::Sender<String>,
    _showing: AbortOnDropHandle<()>,
}

impl Transcript {
    pub fn new(hub: Arc<Hub>, session: SessionId) -> Self {
        Self {
            hub,
            session,
            message: None,
            calls: HashMap::new(),
        }
    }

    /// `kind` is a reply or a thought.
    pub fn write(&mut self, kind: &str, piece: &str) {
        let goes_on = self.message.as_ref().is_some_and(|message| {
            message.step.tool == kind && self.hub.is_last_step(&message.step)
        });
        if !goes_on && !piece.trim().is_empty() {
            self.store_message();
            self.message = self
                .hub
                .begin_step(self.session, kind, "")
                .ok()
                .map(|step| self.show(step));
        } else if !goes_on {
            return;
        }
        if let Some(Message { text, .. }) = &self.message {
            text.send_if_modified(|text| {
                (!piece.is_empty() && text.len() <= LONGEST_MESSAGE)
                    .then(|| text.push_str(piece))
                    .is_some()
            });
        }
    }

    fn show(&self, step: Step) -> Message {
        let ((text, mut changes), hub, shown) = (
            watch::channel(String::new()),
            self.hub.clone(),
            step.clone(),
        );
        let showing = tokio::spawn(async move {
            while changes.changed().await.is_ok() {
                let text = changes.borrow_and_update().clone();
                hub.update_step(&shown, line_of(&shown), &text);
                tokio::time::sleep(SHOWN_EVERY).await;
            }
        });
        Message {
            step,
            text,
            _showing: AbortOnDropHandle::new(showing),
        }
    }

    /// Stores the open message, and a reply with its sources.
    pub async fn end_message(&mut self) {
        if let Some(Message { step, text, .. }) = self
            .message
            .as_mut()
            .filter(|message| message.step.tool == kind::REPLY)
        {
            let text = text.borrow().clone();
            let findings = serde_json::json!(self.hub.findings_for(step, &text).await);
            step.findings = Some(
                self.hub
                    .secrets(self.session)
                    .unwrap_or_default()
                    .redact_data(findings),
            );
        }
        self.store_message();
    }

    fn store_message(&mut self) {
        if let Some(Message { step, text, .. }) = self.message.take() {
            let (line, text) = (
                Redacted::sessionless(line_of(&step)),
                self.hub.redact(self.session, text.borrow().trim()),
            );
            self.hub.finish_step(
                step,
                Status::Done,
                line,
                text.cut(LONGEST_MESSAGE, " (cut short)"),
            );
        }
    }

    pub fn plan(&mut self, entries: &str) {
        self.store_message();
        if let Ok(step) = self.hub.begin_step(self.session, kind::PLAN, "") {
            self.finish((step, "Planned".into(), entries.into()), Status::Done);
        }
    }

    pub fn begin_call(&mut self, id: &str) {
        self.store_message();
        if self.calls.len() < MOST_OPEN_CALLS && !self.calls.contains_key(id) {
            self.calls.extend(
                self.hub
                    .begin_step(self.session, kind::OWN_TOOL, "")
                    .map(|step| (id.into(), (step, "Used a tool".into(), String::new()))),
            );
        }
    }

    /// Takes only what changed.
    pub fn update_call(
        &mut self,
        id: &str,
        title: Option<&str>,
        output: Option<String>,
        status: Status,
    ) {
        let Some((step, old_title, old_output)) = self.calls.remove(id) else {
            return;
        };
        let call = (
            step,
            title.map_or(old_title, String::from),
            output.unwrap_or(old_output),
        );
        if status == Status::Running {
            self.hub.update_step(&call.0, &call.1, "");
            self.calls.insert(id.into(), call);
        } else {
            self.finish(call, status);
        }
    }

    pub fn title_of_call(&self, id: &str) -> Option<&str> {
        self.calls.get(id).map(|(_, title, _)| &**title)
    }

    fn finish(&self, (step, title, output): (Step, String, String), status: Status) {
        let redact = |text| self.hub.redact(self.session, text);
        self.hub.finish_step(
            step,
            status,
            redact(&title),
            redact(&output).cut(LONGEST_OUTPUT, " (cut short)"),
        );
    }
}

fn line_of(message: &Step) -> &'static str {
    if message.tool == kind::THOUGHT {
        "Thought"
    } else {
        ""
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        self.store_message();
        std::mem::take(&mut self.calls)
            .into_values()
            .for_each(|call| self.finish(call, Status::Failed));
    }
}
