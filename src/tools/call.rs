//! One call under way: its reply so far, its clock, and its way to the person.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot, watch};
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::browser::replay::Replay;
use super::queue::Place;
use super::recorder::Recorder;
use super::reply::Reply;
use super::thumbnail::Thumbnail;
use super::{Failure, Halt, Result};
use crate::guard::rules::{Refusal, ToolUse};
use crate::hub::{
    self, Actor, Ask, AskId, Card, CardPress, Choice, Command, Denial, Elicitation, Elicited, Form,
    Hub, Question, Response, SessionId, kinds,
};
use crate::search::ProviderConfig;

/// Clients give up on a call after as little as 45 seconds.
const DEADLINE: Duration = Duration::from_secs(42);
/// A call waits this long for its client's user. Its own clock stands still meanwhile.
const TIME_TO_ANSWER: Duration = Duration::from_secs(600);
/// This much of a call's time is kept for what follows a long wait.
const TIME_TO_FINISH: Duration = Duration::from_secs(12);

/// Who calls, and how they can be reached meanwhile.
pub struct Caller {
    pub hub: Arc<Hub>,
    pub session: SessionId,
    /// This is set if the client can put a question to its user.
    pub elicitations: Option<mpsc::Sender<Elicitation>>,
    pub cancelled: CancellationToken,
    /// Whether the result is also wanted as data, as the command line wants it.
    pub wants_data: bool,
    /// This is set if the client can send a call before its last has ended.
    pub place: Option<Place>,
    /// This is set for a step of a routine.
    pub replay: Option<Replay>,
}

pub struct Call {
    pub hub: Arc<Hub>,
    pub session: SessionId,
    pub reply: Reply,
    pub recorder: Recorder,
    pub cancelled: CancellationToken,
    pub thumbnail: Option<Thumbnail>,
    pub replay: Option<Replay>,
    /// The first card that the call raised.
    pub ask: Option<Ask>,
    elicitations: Option<mpsc::Sender<Elicitation>>,
    place: Option<Place>,
    deadline: watch::Sender<Instant>,
    wants_data: bool,
}

/// Withdraws an ask when dropped, so that one which is put inside a call ends with the call.
struct AskGuard {
    hub: Arc<Hub>,
    id: AskId,
}

impl Drop for AskGuard {
    fn drop(&mut self) {
        self.hub.withdraw(self.id);
    }
}

impl Caller {
    /// A caller that cannot be asked anything, never cancels, and wants only words.
    pub fn new(hub: Arc<Hub>, session: SessionId) -> Self {
        Self {
            hub,
            session,
            elicitations: None,
            cancelled: CancellationToken::new(),
            wants_data: false,
            place: None,
            replay: None,
        }
    }
}

impl Call {
    pub fn new(caller: Caller) -> Self {
        Self {
            hub: caller.hub,
            session: caller.session,
            reply: Reply::default(),
            recorder: Recorder::default(),
            cancelled: caller.cancelled,
            thumbnail: None,
            replay: caller.replay,
            ask: None,
            elicitations: caller.elicitations,
            place: caller.place,
            deadline: watch::Sender::new(Instant::now() + DEADLINE),
            wants_data: caller.wants_data,
        }
    }

    /// Waits for the client's earlier calls to the browser with this name. A call that uses no
    /// browser waits for none, and holds none up.
    pub async fn wait_for_turn(&mut self, browser: Option<&str>) {
        match (&self.place, browser) {
            (Some(place), Some(browser)) => place.wait_for_turn(browser).await,
            _ => self.place = None,
        }
    }

    pub fn wants_page(&self) -> bool {
        self.replay.as_ref().is_none_or(|replay| replay.wants_page)
    }

    pub fn can_elicit(&self) -> bool {
        self.elicitations.is_some()
    }

    pub fn time_left(&self) -> Duration {
        self.deadline
            .borrow()
            .saturating_duration_since(Instant::now())
    }

    /// How long to wait for work that can go on after the reply.
    pub fn patience(&self) -> Duration {
        self.time_left().saturating_sub(TIME_TO_FINISH)
    }

    /// Ends when the deadline passes, wherever that has been moved to.
    pub fn out_of_time(&self) -> impl Future<Output = ()> + use<> {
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

    /// Puts a question by card, or through the client when there is no window. It returns `Ok` only
    /// if the person said yes within this call.
    pub async fn ask(&mut self, question: impl Into<Question>) -> Result<()> {
        let question = question.into();
        if self.hub.can_ask_in(self.session) {
            let ask = self.hub.raise(Some(self.session), question.clone())?;
            self.ask.get_or_insert(ask);
            return Err(Halt::waiting_for(&question));
        }
        self.elicit(question).await
    }

    async fn elicit(&mut self, question: Question) -> Result<()> {
        let nobody = || Failure::NobodyToAsk {
            remedy: question.remedy(),
        };
        if self.elicitations.is_none() || !question.can_be_elicited() {
            return Err(nobody().into());
        }
        let id = self.hub.raise(Some(self.session), question.clone())?.id;
        let _ask = AskGuard {
            hub: self.hub.clone(),
            id,
        };
        let answer = self
            .prompt_client(&question.card())
            .await
            .ok_or_else(nobody)?;

        let choice = if answer.accepted {
            Choice::Yes
        } else {
            Choice::No
        };
        let mut press = CardPress::plain(id, choice);
        press.input.words = answer.words;
        match self
            .hub
            .execute_and_wait(&Actor::Client(self.session), Command::Answer(press))
            .await
        {
            // The page may have closed its own pop-up meanwhile, which leaves nothing to answer.
            Ok(_) | Err(hub::Error::NotAllowed(Denial::AskIsGone)) => {}
            Err(error) => return Err(error.into()),
        }

        let resolution = self.hub.take_last_resolution(self.session);
        let mut news = self.hub.take_news(self.session);
        let refusal = resolution
            .map(|resolution| resolution.words)
            .filter(|_| !answer.accepted);
        news.retain(|words| Some(words) != refusal.as_ref());
        self.reply.lines(news);
        refusal.map_or(Ok(()), |words| Err(Halt::Declined(words)))
    }

    async fn prompt_client(&self, card: &Card) -> Option<Elicited> {
        let message = self.hub.redact(self.session, &card.as_text()).to_string();
        self.prompt(message, matches!(card.form, Form::Words(_)))
            .await
    }

    /// There is no answer if the client has gone, or its user stays silent.
    pub async fn prompt(&self, message: String, wants_words: bool) -> Option<Elicited> {
        let (answer, answered) = oneshot::channel();
        let elicitation = Elicitation {
            message,
            wants_words,
            answer,
        };
        let time_left = self.time_left();
        self.deadline
            .send_replace(Instant::now() + TIME_TO_ANSWER + time_left);
        // If this fails, the answer's sender is dropped, and the wait below ends at once.
        let _ = self.elicitations.as_ref()?.send(elicitation).await;
        let answer = timeout(TIME_TO_ANSWER, answered).await;
        self.deadline.send_replace(Instant::now() + time_left);
        answer.ok()?.ok()
    }

    /// Goes on if the person's rules allow this, and asks them if a rule says so.
    pub async fn obey_rules(&mut self, wanted: &ToolUse) -> Result<()> {
        // This fails while the settings file is broken, since its rules are then not known.
        self.hub.settings()?;
        let rules = self.hub.rules(self.session)?.rule_set;
        match rules.judge(wanted) {
            Err(Refusal::Asks(wanted)) if rules.is_beyond_job(&wanted) => {
                self.ask(kinds::OtherSite(*wanted)).await
            }
            Err(Refusal::Asks(wanted)) => self.ask(kinds::Rule(*wanted)).await,
            verdict => Ok(verdict?),
        }
    }

    /// Sends a command as this session's agent. One that needs the person's yes becomes an ask.
    pub async fn execute(&mut self, command: Command) -> Result<Response> {
        match self
            .hub
            .execute_and_wait(&Actor::Agent(self.session), command)
            .await
        {
            Err(hub::Error::NotAllowed(Denial::NeedsConsent(question))) => {
                self.ask(*question).await?;
                Ok(Response::Done)
            }
            response => Ok(response?),
        }
    }

    /// The search providers that are on, in the person's order.
    pub async fn providers(&self) -> Result<Vec<ProviderConfig>> {
        let settings = self.hub.settings()?;
        let secrets = self.hub.secrets(self.session)?;
        Ok(self.hub.providers.enabled(&settings, &secrets).await)
    }

    pub fn set_data(&mut self, data: &impl serde::Serialize) {
        if self.wants_data {
            self.reply.data = Some(serde_json::json!(data));
        }
    }

    pub fn tell_news(&mut self) {
        self.reply.lines(self.hub.take_news(self.session));
    }
}
