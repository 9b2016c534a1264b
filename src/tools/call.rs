//! One call under way: its reply so far, its clock, and its way to the person.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use futures::future::BoxFuture;
use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::flow::Flow;
use super::reply::Reply;
use super::{Caller, Failure, Result};
use crate::guard::rules::{Refusal, ToolUse};
use crate::hub::{Answer, AskId, Form, Hub, Question, SessionId};
use crate::store::history::PictureKind;

/// Clients give up on a call after as little as 45 seconds.
const DEADLINE: Duration = Duration::from_secs(42);
/// The call's clock stands still while its client asks the person.
const TIME_TO_ANSWER: Duration = Duration::from_secs(600);

pub type Thumbnail = (PictureKind, BoxFuture<'static, Option<Vec<u8>>>);

pub struct Call {
    pub(super) hub: Arc<Hub>,
    pub(super) session: SessionId,
    pub(super) reply: Reply,
    pub(super) cancelled: CancellationToken,
    /// Made after the reply has left.
    pub(super) thumbnail: Option<Thumbnail>,
    elicitations: Option<mpsc::Sender<Elicitation>>,
    deadline: watch::Sender<Instant>,
    wants_data: bool,
}

/// A question for the client to put to its user.
pub struct Elicitation {
    pub message: String,
    pub wants_words: bool,
    pub answer: oneshot::Sender<Answer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asked {
    /// A card is up, and the reply says so.
    Waiting,
    Granted,
    Denied,
}

/// An ask that is put inside a call ends with it.
struct Elicited<'a>(&'a Hub, AskId);

impl Call {
    pub(super) fn new(
        Caller {
            hub,
            session,
            elicitations,
            cancelled,
            wants_data,
        }: Caller,
    ) -> Self {
        Self {
            hub,
            session,
            reply: Reply::default(),
            cancelled,
            thumbnail: None,
            wants_data,
            elicitations,
            deadline: watch::Sender::new(Instant::now() + DEADLINE),
        }
    }

    pub(super) fn time_left(&self) -> Duration {
        self.deadline
            .borrow()
            .saturating_duration_since(Instant::now())
    }

    pub(super) fn out_of_time(&self) -> impl Future<Output = ()> + use<> {
        let mut deadline = self.deadline.subscribe();
        async move {
            loop {
                let at = *deadline.borrow_and_update();
                tokio::select! {
                    () = sleep_until(at) => return,
                    _ = deadline.changed() => {}
                }
            }
        }
    }

    /// Puts a question by card, or through the client when there is no window.
    pub(super) async fn ask(&mut self, question: Question) -> Result<Asked> {
        if self.hub.can_ask() {
            self.hub.raise(Some(self.session), question.clone())?;
            self.reply.line(format!(
                "Waiting for the person: {}. Call wait_for_person.",
                question.subject()
            ));
            self.reply.is_waiting = true;
            self.reply
                .summary
                .get_or_insert_with(|| question.card(false).title);
            return Ok(Asked::Waiting);
        }
        let nobody = || Failure::NobodyToAsk(question.remedy());
        let client = self
            .elicitations
            .as_ref()
            .filter(|_| question.can_be_elicited())
            .ok_or_else(nobody)?;
        let ask = Elicited(
            &self.hub,
            self.hub.raise(Some(self.session), question.clone())?.id,
        );
        let (card, (answer, answered), left) =
            (question.card(false), oneshot::channel(), self.time_left());
        let message = self
            .hub
            .secrets(self.session)?
            .redact(&card.as_text())
            .to_string();
        self.deadline
            .send_replace(Instant::now() + TIME_TO_ANSWER + left);
        let _ = client
            .send(Elicitation {
                message,
                wants_words: matches!(card.form, Form::Words(_)),
                answer,
            })
            .await;
        let answer = timeout(TIME_TO_ANSWER, answered).await;
        self.deadline.send_replace(Instant::now() + left);
        let answer = answer
            .ok()
            .and_then(|answer| answer.ok())
            .ok_or_else(nobody)?;
        let asked = if answer == Answer::No {
            Asked::Denied
        } else {
            Asked::Granted
        };
        self.hub.answer(ask.1, answer)?;
        self.hub.take_last_outcome(self.session);
        drop(ask);
        self.tell_news();
        Ok(asked)
    }

    /// Goes on if the person's rules allow this, asking them if one says so.
    pub(super) async fn obey_rules(&mut self, wanted: &ToolUse) -> Flow {
        self.hub.settings()?;
        match self.hub.rules(self.session)?.rule_set.judge(wanted) {
            Err(Refusal::Asks(wanted)) => self.ask(Question::Rule(*wanted)).await?.flow(),
            verdict => Ok(verdict.map(ControlFlow::Continue)?),
        }
    }

    /// How long to wait for work that goes on after the reply.
    pub(super) fn patience(&self) -> Duration {
        self.time_left().saturating_sub(Duration::from_secs(12))
    }

    pub(super) fn still_running(&mut self, work: &str) {
        self.reply.line(format!(
            "The {work} is still running. Make the same call again to collect it."
        ));
    }

    pub(super) fn set_data(&mut self, data: &impl serde::Serialize) {
        self.reply.data = self.wants_data.then(|| serde_json::json!(data));
    }

    pub(super) fn tell_news(&mut self) {
        self.hub
            .take_news(self.session)
            .into_iter()
            .for_each(|news| self.reply.line(news));
    }

    pub(super) fn end(mut self, outcome: Result<()>) -> (Reply, Option<Thumbnail>) {
        self.reply.is_error = outcome.is_err();
        if let Some(failure) = outcome
            .err()
            .filter(|failure| !matches!(failure, Failure::Told))
        {
            self.reply.summary = Some(failure.to_string());
            self.reply.line(failure.to_string());
        }
        self.reply.start_with(self.hub.take_news(self.session));
        (self.reply, self.thumbnail)
    }
}

impl Drop for Elicited<'_> {
    fn drop(&mut self) {
        self.0.withdraw(self.1);
    }
}
