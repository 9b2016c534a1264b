//! Takes a routine's steps. Each is a call like an agent's, and so passes every guard.

use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::FutureExt;
use futures::future::BoxFuture;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::results::{FileNames, reading_of};
use super::step::{arguments_of, replay_of};
use crate::browser::Status;
use crate::guard::outside::escape_controls;
use crate::hub::{Ask, BrowserId, Choice, Elicitation, Hub, Question, Report, Run, SessionId};
use crate::outcome::{FailureKind, Outcome};
use crate::routine::{Step, Verb, is_at};
use crate::store::history::CallRecord;
use crate::tools::browser::replay::Replay;
use crate::tools::reply::Replayed;
use crate::tools::{self, Caller, Failure, Halt};
use crate::wording::{Worded, Words};

const TIME_TO_ARRIVE: Duration = Duration::from_secs(10);
const TIME_FOR_THE_PERSON: Duration = Duration::from_secs(12 * 3_600);
/// A step may need several yeses, and a long table several calls.
const MOST_CALLS_A_STEP: usize = 20;

struct Running<'a> {
    hub: &'a Arc<Hub>,
    session: SessionId,
    profile: Option<&'a str>,
    asking: Option<mpsc::Sender<Elicitation>>,
    stopped: CancellationToken,
    names: FileNames,
    report: Report,
}

/// Why a run ends at a step.
struct Ending(Outcome, Words);

/// How a step goes on after the person has answered.
enum Then {
    /// Nothing of it has happened yet.
    Repeat,
    GoOn,
}

impl From<Halt> for Ending {
    fn from(halt: Halt) -> Self {
        Self(halt.outcome(), halt.words())
    }
}

fn failed(kind: FailureKind, cause: impl Into<String>) -> Ending {
    Ending(Outcome::failed(kind), Words::same(cause))
}

/// The future is boxed because the `routine` tool is itself among the tools that it calls.
pub fn take_steps<'a>(
    hub: &'a Arc<Hub>,
    run: &'a Run,
    asking: Option<mpsc::Sender<Elicitation>>,
) -> BoxFuture<'a, Report> {
    let work = async move {
        let mut running = Running {
            hub,
            session: run.session,
            profile: run.routine.profile.as_deref(),
            asking,
            stopped: hub.stop_signal(run.session)?,
            names: FileNames::in_folder(hub.folder(run.session)?),
            report: Report::new(Outcome::Done, Words::default()),
        };
        running.take_all(run).await;
        Ok(running.report)
    };
    let work = AssertUnwindSafe(work)
        .catch_unwind()
        .map(|ended| ended.unwrap_or(Err(Failure::Bug)));
    work.map(|ended| {
        ended.unwrap_or_else(|failure| Report::new(failure.outcome(), failure.words()))
    })
    .boxed()
}

impl Running<'_> {
    async fn take_all(&mut self, run: &Run) {
        let steps = &run.routine.steps;
        let may_renew = run.routine.new_browser && !self.hub.person_drives_in(self.session);
        let mut old_browser = may_renew.then(|| self.hub.renew_browser(self.session));
        let downloads_before = self.status().downloads;
        let mut place = None;
        let name = &run.name;
        self.report.words = Words::same(format!("The routine “{name}” is done."));

        for (index, step) in steps.iter().enumerate() {
            if step.ends_at.is_some()
                || matches!(step.verb, Verb::Open | Verb::HandOver | Verb::CloseTab)
            {
                place = step.ends_at.as_deref();
            }
            // What the recording had to wait for may come sooner this time.
            let next = steps.get(index + 1).filter(|next| next.verb == Verb::Wait);
            let places = (place, next.and_then(|next| next.ends_at.as_deref()));
            let taken = self
                .take_and_check(step, index + 1 == steps.len(), places)
                .await;
            drop(old_browser.take());
            if let Err(Ending(outcome, cause)) = taken {
                let at = format!(
                    "The routine “{name}” stopped at step {} of {} ({step}).",
                    index + 1,
                    steps.len()
                );
                let at = self.hub.redact(self.session, &at);
                self.report.words = Words::apart(
                    format!("{at} {}", cause.agent),
                    format!("{at} {}", cause.person),
                );
                (self.report.outcome, self.report.stopped_at) = (outcome, Some(index + 1));
                self.show_page().await;
                break;
            }
        }
        self.sum_up(&downloads_before).await;
    }

    async fn take_and_check(
        &mut self,
        step: &Step,
        is_last: bool,
        places: (Option<&str>, Option<&str>),
    ) -> Result<(), Ending> {
        let mut step = step.clone();
        step.save = step.save.map(|name| self.names.name_for(&name));
        let taken = self.take(&step, is_last).await?;
        let record = taken.step.call_record().unwrap_or_default();
        if let Some(file) = record
            .saved
            .clone()
            .filter(|file| !self.report.files.contains(file))
        {
            self.report.files.push(file);
        }
        if step.verb.reads() && step.save.is_none() {
            self.report.reads.push((step.to_string(), taken.page));
        } else if is_last && step.save.is_none() {
            self.report.page = taken.page;
        }

        let has_failed_request = record
            .actions
            .iter()
            .any(|action| action.has_failed_request);
        if has_failed_request && step.requests_may_fail != Some(true) {
            let cause =
                "The step was made, but one of its requests failed, and none did in the recording.";
            return Err(failed(FailureKind::Network, cause));
        }
        match places {
            (Some(place), later) if step.verb != Verb::Read => {
                self.check_arrival(place, later).await
            }
            _ => Ok(()),
        }
    }

    async fn take(&mut self, step: &Step, is_last: bool) -> Result<Box<Replayed>, Ending> {
        for _ in 0..MOST_CALLS_A_STEP {
            self.wait_while(TIME_FOR_THE_PERSON, |running| {
                running.hub.person_drives_in(running.session)
            })
            .await?;
            let replay = replay_of(step, is_last);
            let (outcome, taken) = self
                .call(step.verb.tool(), arguments_of(step, self.profile), replay)
                .await?;
            let then = match (outcome, &taken.ask) {
                (Outcome::Done, _) => Then::GoOn,
                (Outcome::StillRunning, _) if step.verb.reads() => Then::Repeat,
                (Outcome::Waiting { .. }, Some(ask)) => {
                    let record = taken.step.call_record().unwrap_or_default();
                    let choice = self.wait_for(ask).await?;
                    self.after_answer(step, &record, outcome, &ask.question, choice)?
                }
                _ => return Err(Ending(outcome, Words::same(taken.step.line.as_str()))),
            };
            if matches!(then, Then::GoOn) {
                return Ok(taken);
            }
        }
        Err(failed(FailureKind::Limit, "It kept needing another call."))
    }

    async fn call(
        &self,
        tool: &str,
        arguments: Value,
        replay: Replay,
    ) -> Result<(Outcome, Box<Replayed>), Ending> {
        let caller = Caller {
            elicitations: self.asking.clone(),
            replay: Some(replay),
            ..Caller::new(self.hub.clone(), self.session)
        };
        let finished = tools::run(caller, tool, arguments).await;
        if finished.outcome == Outcome::Stopped {
            return Err(self.interruption());
        }
        Ok((
            finished.outcome,
            finished.replayed.ok_or_else(|| self.interruption())?,
        ))
    }

    /// The session's calls are also ended when it ends, and when Errand does.
    fn interruption(&self) -> Ending {
        match self.hub.folder(self.session) {
            Ok(_) => Halt::Stopped.into(),
            Err(_) => failed(FailureKind::Cancelled, "Its session ended."),
        }
    }

    async fn wait_for(&self, ask: &Ask) -> Result<Option<Choice>, Ending> {
        let answer = self
            .stopped
            .run_until_cancelled(timeout(TIME_FOR_THE_PERSON, ask.clone().ended()))
            .await;
        if !matches!(answer, Some(Ok(_))) {
            self.hub.withdraw(ask.id);
        }
        answer
            .ok_or_else(|| self.interruption())?
            .map_err(|_| nobody_came())
    }

    /// A step is repeated only if a guard held it back before any of it had happened.
    fn after_answer(
        &self,
        step: &Step,
        record: &CallRecord,
        outcome: Outcome,
        question: &Question,
        choice: Option<Choice>,
    ) -> Result<Then, Ending> {
        let has_acted = step.verb.is_action() && record.actions.iter().any(|action| action.is_done);
        let is_pop_up = matches!(question, Question::Dialog(_) | Question::Downloads(_));
        let was_cut_short = is_pop_up && outcome == Outcome::Waiting { refused: true };
        let is_let_through =
            choice == Some(Choice::Always) || self.hub.may_make_doubtful_press(self.session);
        Ok(match (question, choice) {
            _ if was_cut_short => return Err(Halt::from(Failure::CutShort).into()),
            (_, Some(Choice::No)) => {
                return Err(Ending(Outcome::Denied, Words::the_person("said no.")));
            }
            (_, None) if !is_pop_up => return Err(nobody_came()),
            (Question::Payment(_), _) if is_let_through => Then::Repeat,
            (Question::Payment(_) | Question::Handover(_), _) => Then::GoOn,
            _ if has_acted || step.verb == Verb::Script => Then::GoOn,
            _ if is_pop_up && step.verb == Verb::Open => Then::GoOn,
            _ => Then::Repeat,
        })
    }

    async fn check_arrival(&self, place: &str, later: Option<&str>) -> Result<(), Ending> {
        let address = |running: &Self| {
            running
                .status()
                .current()
                .map(|tab| tab.address.clone())
                .unwrap_or_default()
        };
        let is_elsewhere = |running: &Self| {
            ![Some(place), later]
                .into_iter()
                .flatten()
                .any(|place| is_at(&address(running), place))
        };
        if self.wait_while(TIME_TO_ARRIVE, is_elsewhere).await.is_ok() {
            return Ok(());
        }
        if self.stopped.is_cancelled() {
            return Err(self.interruption());
        }
        // Where the person drives to is not for an agent to know.
        let own = if self.status().person_drives {
            "another page".into()
        } else {
            address(self)
        };
        let cause =
            format!("The step was made, but ended at {own}, where the recording ended at {place}");
        Err(failed(
            FailureKind::Target,
            self.hub.redact(self.session, &cause).as_str(),
        ))
    }

    async fn wait_while(
        &self,
        patience: Duration,
        holds: impl Fn(&Self) -> bool,
    ) -> Result<(), Ending> {
        let mut events = self.hub.events();
        let waiting = async {
            while holds(self) {
                let _ = events.recv().await;
            }
        };
        let waited = self
            .stopped
            .run_until_cancelled(timeout(patience, waiting))
            .await;
        waited
            .ok_or_else(|| self.interruption())?
            .map_err(|_| nobody_came())
    }

    fn status(&self) -> Status {
        let browser = self.hub.running(&BrowserId::main(self.session));
        browser.map(|browser| browser.status()).unwrap_or_default()
    }

    async fn show_page(&mut self) {
        let status = self.status();
        if self.stopped.is_cancelled() || status.tabs.is_empty() || !status.dialogs.is_empty() {
            return;
        }
        if let Ok((Outcome::Done, look)) = self
            .call(Verb::Look.tool(), json!({}), Replay::default())
            .await
        {
            self.report.page = look.page;
        }
    }

    async fn sum_up(&mut self, downloads_before: &[PathBuf]) {
        let status = self.status();
        let may_be_shown = !status.person_drives && !self.stopped.is_cancelled();
        let tab = status.current().filter(|_| may_be_shown);
        self.report.heading =
            tab.map(|tab| (escape_controls(&tab.title).into(), tab.address.clone()));
        let downloads = status
            .downloads
            .iter()
            .rev()
            .filter(|file| !downloads_before.contains(file));
        self.report.files.extend(downloads.cloned());

        let report = self.report.clone();
        let digest = move || {
            let mut texts = Vec::from_iter(report.reads.iter().map(|(_, text)| text));
            if texts.is_empty() && report.files.is_empty() {
                texts.push(&report.page);
            }
            reading_of(&texts, &report.files)
        };
        self.report.reading = tokio::task::spawn_blocking(digest)
            .await
            .unwrap_or_default();
    }
}

fn nobody_came() -> Ending {
    Ending(
        Outcome::failed(FailureKind::NobodyToAsk),
        Words::apart(
            "The person did not answer in time.",
            "You did not answer in time.",
        ),
    )
}
