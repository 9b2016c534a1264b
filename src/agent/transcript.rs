//! Writes what an agent says and does in a turn as steps.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;
use tokio_util::task::AbortOnDropHandle;

use crate::guard::Redacted;
use crate::hub::{Hub, SessionId, Step, Turn};
use crate::outcome::{FailureKind, Outcome};
use crate::store::conversation::kind;

/// A growing message is shown no more often, since each time all of it is redacted and laid out.
const SHOWN_EVERY: Duration = Duration::from_millis(80);
const LONGEST_MESSAGE: usize = 200_000;
const LONGEST_OUTPUT: usize = 20_000;
const MOST_OPEN_CALLS: usize = 64;
const CUT: &str = " (cut short)";

/// Whatever is open when it is dropped is stored as it is.
pub struct Transcript {
    hub: Arc<Hub>,
    session: SessionId,
    stopped: CancellationToken,
    message: Option<Message>,
    /// The calls of the agent's own tools that are under way, by the agent's id for each.
    calls: HashMap<String, Activity>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum MessageKind {
    Reply,
    Thought,
}

/// What has changed in a call of one of the agent's own tools.
pub struct CallUpdate {
    pub title: Option<String>,
    pub output: Option<String>,
    /// This is `None` while the call runs.
    pub outcome: Option<Outcome>,
}

/// A message that is still being written.
struct Message {
    kind: MessageKind,
    step: Step,
    text: watch::Sender<String>,
    _showing: AbortOnDropHandle<()>,
}

/// A step that is no message, such as a plan or a call.
struct Activity {
    step: Step,
    title: String,
    output: String,
}

impl MessageKind {
    fn step_kind(self) -> &'static str {
        match self {
            Self::Reply => kind::REPLY,
            Self::Thought => kind::THOUGHT,
        }
    }

    fn line(self) -> &'static str {
        match self {
            Self::Reply => "",
            Self::Thought => "Thought",
        }
    }
}

impl Message {
    fn begin(hub: &Arc<Hub>, session: SessionId, kind: MessageKind) -> Option<Self> {
        let step = hub.begin_step(session, kind.step_kind(), "").ok()?;
        let (text, changes) = watch::channel(String::new());
        let showing = tokio::spawn(show_as_it_grows(hub.clone(), step.clone(), kind, changes));
        Some(Self {
            kind,
            step,
            text,
            _showing: AbortOnDropHandle::new(showing),
        })
    }

    fn append(&self, piece: &str) {
        let has_room = self.text.borrow().len() <= LONGEST_MESSAGE;
        if has_room && !piece.is_empty() {
            self.text.send_modify(|text| text.push_str(piece));
        }
    }
}

async fn show_as_it_grows(
    hub: Arc<Hub>,
    step: Step,
    kind: MessageKind,
    mut changes: watch::Receiver<String>,
) {
    while changes.changed().await.is_ok() {
        let text = changes.borrow_and_update().clone();
        hub.update_step(&step, kind.line(), &text);
        tokio::time::sleep(SHOWN_EVERY).await;
    }
}

impl Transcript {
    pub fn new(hub: Arc<Hub>, turn: &Turn) -> Self {
        Self {
            hub,
            session: turn.session,
            stopped: turn.cancelled.clone(),
            message: None,
            calls: HashMap::new(),
        }
    }

    /// Adds to the open message, or begins another if anything has come between.
    pub fn write(&mut self, kind: MessageKind, piece: &str) {
        let continues = self
            .message
            .as_ref()
            .is_some_and(|message| message.kind == kind && self.hub.is_last_step(&message.step));
        if !continues {
            if piece.trim().is_empty() {
                return;
            }
            self.store_message();
            self.message = Message::begin(&self.hub, self.session, kind);
        }
        if let Some(message) = &self.message {
            message.append(piece);
        }
    }

    /// Has the model's reasoning state stored with the open reply. State that holds a secret is left
    /// out whole, since masking it would break its signature.
    pub fn attach_reasoning(&mut self, state: Value) {
        if let Some(message) = &mut self.message
            && message.kind == MessageKind::Reply
            && let Ok(secrets) = self.hub.secrets(self.session)
            && state.to_string().len() <= LONGEST_MESSAGE
        {
            let redacted = secrets.redact_data(state.clone());
            message.step.reasoning = (*redacted.as_value() == state).then_some(redacted);
        }
    }

    /// Stores the open message, and a reply with its sources.
    pub async fn end_message(&mut self) {
        if let Some(message) = &mut self.message
            && message.kind == MessageKind::Reply
        {
            let text = message.text.borrow().clone();
            let findings = self.hub.findings_for(&message.step, &text).await;
            let secrets = self.hub.secrets(self.session).unwrap_or_default();
            message.step.findings = Some(secrets.redact_data(json!(findings)));
        }
        self.store_message();
    }

    fn store_message(&mut self) {
        let Some(message) = self.message.take() else {
            return;
        };
        let line = Redacted::sessionless(message.kind.line());
        let text = self.hub.redact(self.session, message.text.borrow().trim());
        self.hub.finish_step(
            message.step,
            Outcome::Done,
            line,
            text.cut(LONGEST_MESSAGE, CUT),
        );
    }

    pub fn plan(&mut self, entries: &str) {
        self.store_message();
        if let Ok(step) = self.hub.begin_step(self.session, kind::PLAN, "") {
            let plan = Activity {
                step,
                title: "Planned".into(),
                output: entries.into(),
            };
            self.finish(plan, Outcome::Done);
        }
    }

    pub fn begin_call(&mut self, id: &str) {
        self.store_message();
        if self.calls.len() >= MOST_OPEN_CALLS || self.calls.contains_key(id) {
            return;
        }
        if let Ok(step) = self.hub.begin_step(self.session, kind::OWN_TOOL, "") {
            let call = Activity {
                step,
                title: "Used a tool".into(),
                output: String::new(),
            };
            self.calls.insert(id.into(), call);
        }
    }

    pub fn update_call(&mut self, id: &str, update: CallUpdate) {
        let Some(mut call) = self.calls.remove(id) else {
            return;
        };
        if let Some(title) = update.title {
            call.title = title;
        }
        if let Some(output) = update.output {
            call.output = output;
        }
        match update.outcome {
            Some(outcome) => self.finish(call, outcome),
            None => {
                self.hub.update_step(&call.step, &call.title, "");
                self.calls.insert(id.into(), call);
            }
        }
    }

    pub fn title_of_call(&self, id: &str) -> Option<&str> {
        Some(&self.calls.get(id)?.title)
    }

    fn finish(&self, activity: Activity, outcome: Outcome) {
        let line = self.hub.redact(self.session, &activity.title);
        let output = self.hub.redact(self.session, &activity.output);
        self.hub.finish_step(
            activity.step,
            outcome,
            line,
            output.cut(LONGEST_OUTPUT, CUT),
        );
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        self.store_message();
        let outcome = if self.stopped.is_cancelled() {
            Outcome::Stopped
        } else {
            Outcome::failed(FailureKind::Cancelled)
        };
        for call in std::mem::take(&mut self.calls).into_values() {
            self.finish(call, outcome);
        }
    }
}
