//! What a step brings about that no outline shows: messages that go again, a form that is
//! submitted, requests that fail, and errors that the page throws.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;

use crate::browser::cdp::Channel;
use crate::browser::line::{one_line, quote};
use crate::browser::{AgentAccess, Result, Tab};

/// How many failed requests, and how many errors, are kept for one step.
const MOST_PER_STEP: usize = 3;
const MOST_MESSAGES: usize = 100;
const MOST_HABITS: usize = 64;
const LONGEST_TEXT: usize = 300;

/// The part of a tab's state that gathers effects.
#[derive(Default)]
pub struct Effects {
    /// The step under way, while a [`Watch`] lives.
    step: Option<Step>,
    /// The sessions of the frames that got input from the watched steps. It is empty while what
    /// the page does is its own doing.
    inputs: Vec<Channel>,
    found: StepEffects,
    made_request: bool,
    messages: Vec<Message>,
    /// Fingerprints of the errors and failed requests that the page had without any step.
    habits: VecDeque<u64>,
}

#[derive(Clone, Copy)]
struct Step {
    number: usize,
    began: Instant,
}

#[derive(Default)]
pub struct StepEffects {
    pub form: Option<Submission>,
    pub failed_requests: Vec<FailedRequest>,
    /// The first line of each error that nothing caught.
    pub errors: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Submission {
    Sent,
    /// The page's script took the form, and no request followed.
    Kept,
}

#[derive(PartialEq, Eq)]
pub struct FailedRequest {
    pub method: String,
    /// Its address without the query, and without the host if that is the page's.
    pub place: String,
    pub cause: String,
    /// A step before the present one made it.
    pub is_late: bool,
}

#[derive(Deserialize)]
pub struct Message {
    id: u32,
    kind: MessageKind,
    pub text: String,
    /// The page's text on each side of it, which serves only to recognise a secret.
    before: String,
    after: String,
    /// The step during which it came. There is none if it came between calls.
    #[serde(skip)]
    pub step: Option<usize>,
    #[serde(skip)]
    pub is_gone: bool,
}

/// `messages.js` says what each kind is.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum MessageKind {
    Marked,
    Plain,
    Label,
}

/// Gathers the effects of one call's steps in one tab, until it is dropped.
pub struct Watch {
    tab: Arc<Tab>,
}

impl AgentAccess {
    pub fn watch_effects(&self) -> Result<Watch> {
        Ok(Watch { tab: self.tab()? })
    }
}

impl Watch {
    pub fn begin_step(&self, number: usize) {
        let began = Instant::now();
        self.tab.state.lock().effects.step = Some(Step { number, began });
    }

    /// An answer to a pop-up lets the page go on with what a press began.
    pub fn note_answer(&self) {
        self.tab.state.lock().effects.note_input(&self.tab.channel);
    }

    /// What has been found since this was last called.
    pub fn take_effects(&self) -> StepEffects {
        let mut state = self.tab.state.lock();
        let mut found = std::mem::take(&mut state.effects.found);
        let made_request = std::mem::take(&mut state.effects.made_request);
        drop(state);

        if made_request && found.form.is_some() {
            found.form = Some(Submission::Sent);
        }
        let secrets = &self.tab.shared.session.secrets;
        for error in &mut found.errors {
            *error = one_line(secrets.redact(error).as_str(), LONGEST_TEXT);
        }
        found
    }

    /// The messages that have gone, and those that still show and are marked as messages.
    pub fn take_messages(&self) -> Vec<Message> {
        let mut messages = std::mem::take(&mut self.tab.state.lock().effects.messages);
        messages.retain(|message| message.is_gone || message.kind == MessageKind::Marked);

        let secrets = &self.tab.shared.session.secrets;
        for message in &mut messages {
            let pieces = [&message.before, "\n", &message.text, "\n", &message.after];
            let masked = secrets.mask_pieces(&pieces).into_iter().nth(2).flatten();
            message.text = one_line(masked.as_ref().unwrap_or(&message.text), LONGEST_TEXT);
        }
        messages
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        let effects = &mut self.tab.state.lock().effects;
        *effects = Effects {
            habits: std::mem::take(&mut effects.habits),
            ..Effects::default()
        };
    }
}

impl Tab {
    /// Has the page watched for messages during a wait. After input it is watched anyway.
    pub(in crate::browser) async fn watch_messages(&self, seconds: f64) -> Result<()> {
        let top = self.top_document().await?;
        let watching = self.evaluate::<()>(&top, "watchMessages", json!({"ms": seconds * 1000.}));
        self.unless_leaving(watching).await?;
        Ok(())
    }
}

impl Effects {
    /// From now on, what happens in this frame's process counts as the step's doing.
    pub fn note_input(&mut self, frame: &Channel) {
        if self.step.is_some() {
            self.inputs.push(frame.clone());
        }
    }

    /// Whether what happens in this DevTools session now follows from a step.
    pub fn follows_input(&self, session: &str) -> bool {
        self.inputs.iter().any(|frame| frame.is(session))
    }

    pub fn is_habit(&self, fingerprint: u64) -> bool {
        self.habits.contains(&fingerprint)
    }

    pub fn note_habit(&mut self, fingerprint: u64) {
        if !self.is_habit(fingerprint) {
            self.habits.truncate(MOST_HABITS);
            self.habits.push_front(fingerprint);
        }
    }

    pub fn note_form(&mut self, submission: Submission) {
        if !self.inputs.is_empty() && self.found.form != Some(Submission::Sent) {
            self.found.form = Some(submission);
        }
    }

    pub fn note_request(&mut self) {
        self.made_request = true;
    }

    pub fn note_error(&mut self, error: String) {
        add_once(&mut self.found.errors, error);
    }

    /// Gives the failure back if no call is under way that could report it.
    pub fn note_failure(
        &mut self,
        mut failed: FailedRequest,
        started: Instant,
    ) -> Option<FailedRequest> {
        failed.is_late = self.step.is_none_or(|step| started < step.began);
        if self.step.is_none() {
            return Some(failed);
        }
        add_once(&mut self.found.failed_requests, failed);
        None
    }

    /// A page often repeats a request, such as after it has renewed its sign-in.
    pub fn note_success(&mut self, method: &str, place: &str) {
        let failed_requests = &mut self.found.failed_requests;
        failed_requests.retain(|failed| failed.method != method || failed.place != place);
    }

    pub fn note_message(&mut self, mut message: Message) {
        message.step = self.step.map(|step| step.number);
        let counts = message.step.is_some() || message.kind == MessageKind::Marked;
        if counts && self.messages.len() < MOST_MESSAGES {
            self.messages.push(message);
        }
    }

    /// Text that only flickered, or that a later step changed, may turn out to be no message.
    pub fn note_message_gone(&mut self, id: u32, was_message: bool) {
        self.messages.retain_mut(|message| {
            message.is_gone |= message.id == id;
            was_message || message.id != id
        });
    }

    /// The last page takes its messages with it, and what the new one does is its own doing.
    pub fn note_new_page(&mut self) {
        self.inputs.clear();
        self.habits.clear();
        let Some(step) = self.step else {
            self.messages.clear();
            return;
        };
        self.messages.retain(|message| match message.kind {
            _ if message.is_gone => true,
            MessageKind::Marked => true,
            MessageKind::Plain => message.step == Some(step.number),
            MessageKind::Label => false,
        });
        for message in &mut self.messages {
            message.is_gone = true;
        }
    }
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if list.len() < MOST_PER_STEP && !list.contains(&item) {
        list.push(item);
    }
}

impl FailedRequest {
    pub fn sentence(&self) -> String {
        let Self { method, cause, .. } = self;
        let place = quote(&self.place);
        let subject = if self.is_late {
            "An earlier step's request"
        } else {
            "The request"
        };
        format!("{subject} {method} {place} failed ({cause}).")
    }
}
