//! A page's pop-ups, and the answers to them.

use std::time::Duration;

use futures::FutureExt;
use tokio::time::Instant;

use super::Tab;
use crate::browser::cdp::fetch::{AuthResponse, ContinueWithAuth};
use crate::browser::cdp::page::HandleJavaScriptDialog;
use crate::guard::press;
use crate::wording::{Reader, Words};

/// A pop-up that opens this soon after the last one closed goes on with its run.
const LONGEST_GAP: Duration = Duration::from_secs(3);
/// A run counts as endless at this many pop-ups, or sooner if they all say the same.
const ENDLESS_RUN: usize = 6;
const ENDLESS_REPEATS: usize = 3;

/// A page's pop-up. It holds its tab until it is answered.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Dialog {
    pub kind: DialogKind,
    pub message: String,
    /// What a prompt's field starts with.
    pub suggestion: String,
    pub address: String,
    pub(in crate::browser) tab: String,
    /// This tells it from an earlier pop-up with the same words.
    pub(super) opened: Instant,
    /// The page keeps opening pop-ups, so an answer would only bring the next.
    pub is_endless: bool,
}

/// The pop-ups that a page has opened one after another, with no input of the agent's between them.
#[derive(Default)]
pub struct PopUpRun {
    count: usize,
    /// How many of the last ones had this message.
    repeats: usize,
    message: String,
    closed: Option<Instant>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DialogKind {
    Alert,
    Confirm,
    Prompt,
    Leave,
    /// The request with this id needs HTTP authentication.
    SignIn {
        request: String,
    },
}

#[derive(Clone)]
pub enum DialogAnswer {
    /// A prompt that is given no text gets its suggestion.
    Accept(Option<String>),
    Dismiss,
    SignIn {
        user: String,
        password: String,
    },
}

impl Dialog {
    /// Whether OK would pay, by what the pop-up says.
    pub fn pays(&self) -> bool {
        let asks = matches!(self.kind, DialogKind::Confirm | DialogKind::Prompt);
        asks && press::message_pays(&self.message)
    }
}

impl PopUpRun {
    /// Says whether the run is now endless.
    pub(super) fn note_opened(&mut self, message: &str) -> bool {
        if self.is_over() {
            *self = Self::default();
        }
        if self.message != message {
            self.message = message.into();
            self.repeats = 0;
        }
        self.count += 1;
        self.repeats += 1;
        self.closed = None;
        self.is_endless()
    }

    pub(super) fn note_closed(&mut self) {
        self.closed = Some(Instant::now());
    }

    pub fn is_endless(&self) -> bool {
        !self.is_over() && (self.count >= ENDLESS_RUN || self.repeats >= ENDLESS_REPEATS)
    }

    fn is_over(&self) -> bool {
        self.closed
            .is_some_and(|closed| closed.elapsed() > LONGEST_GAP)
    }
}

impl Tab {
    /// Ends when the script that an answered pop-up held has run on, or has opened the next one.
    pub async fn wait_for_script(&self) {
        let top = self.state.lock().documents.get(&self.id).cloned();
        if let Some(top) = top {
            let caught_up = top.caught_up().map(Ok);
            // Whatever is in the way shows in the tab's state.
            let _ = self.unless_leaving(self.race(caught_up)).await;
        }
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.state.lock().dialog.clone()
    }

    /// The text of the last pop-up. It is given only once.
    pub fn take_unread_message(&self) -> Option<String> {
        self.state.lock().unread_message.take()
    }

    /// Does nothing if that pop-up is no longer the open one.
    pub(in crate::browser) fn answer(&self, dialog: &Dialog, answer: DialogAnswer) {
        if let DialogAnswer::SignIn { user, password } = &answer {
            self.shared.note_secret_input();
            self.shared.session.secrets.learn(user);
            self.shared.session.secrets.learn(password);
        }

        // The lock is held until the answer is sent, so that no command for the page overtakes it.
        let mut state = self.state.lock();
        if state.dialog.as_ref() != Some(dialog) {
            return;
        }
        state.dialog = None;

        if let DialogKind::SignIn { request } = &dialog.kind {
            self.channel.send(sign_in_command(request, answer));
            return;
        }

        let accept = matches!(answer, DialogAnswer::Accept(_));
        if dialog.kind == DialogKind::Leave {
            state.load.stayed = !accept;
            if accept {
                state.load.requested = Some(Instant::now());
            } else {
                state.load.requested = None;
                state.load.pending = None;
            }
        }

        let prompt_text = match answer {
            DialogAnswer::Accept(text) => text.unwrap_or_else(|| dialog.suggestion.clone()),
            DialogAnswer::Dismiss | DialogAnswer::SignIn { .. } => String::new(),
        };
        self.channel.send(HandleJavaScriptDialog {
            accept,
            prompt_text,
        });
    }
}

pub(super) fn sign_in_command(request: &str, answer: DialogAnswer) -> ContinueWithAuth {
    let response = match answer {
        DialogAnswer::SignIn { user, password } => AuthResponse::ProvideCredentials {
            username: user,
            password,
        },
        DialogAnswer::Accept(_) | DialogAnswer::Dismiss => AuthResponse::CancelAuth,
    };
    ContinueWithAuth {
        request_id: request.into(),
        auth_challenge_response: response,
    }
}

impl Dialog {
    /// Only the person's wording quotes it. The agent gets its text between the marks for outside
    /// text.
    pub fn to(&self, reader: Reader) -> String {
        let message = &self.message;
        let does = match (&self.kind, reader) {
            (DialogKind::Alert, Reader::Agent) => "has a message".into(),
            (DialogKind::Alert, Reader::Person) => format!("says \"{message}\""),
            (DialogKind::Confirm, Reader::Agent) => "asks for a yes or no".into(),
            (DialogKind::Confirm, Reader::Person) => format!("asks \"{message}\""),
            (DialogKind::Prompt, Reader::Agent) => "wants an answer".into(),
            (DialogKind::Prompt, Reader::Person) => format!("wants an answer to \"{message}\""),
            (DialogKind::Leave, _) => "asks whether to leave with unsaved changes".into(),
            (DialogKind::SignIn { .. }, _) => "asks for a user name and password".into(),
        };
        format!("a pop-up that {does}")
    }

    /// Words a sentence around the pop-up, once for each reader.
    pub fn in_sentence(&self, write: impl Fn(String) -> String) -> Words {
        Words::each(|reader| write(self.to(reader)))
    }
}
