//! How a run begins and ends, and what is kept and told of it.

use std::path::PathBuf;
use std::sync::Arc;

use jiff::ZonedDateTime;
use serde_json::json;
use tokio::sync::{mpsc, watch};

use crate::guard::Redacted;
use crate::hub::{Elicitation, Error, Event, Hub, NewConversation, Result, SessionId, now};
use crate::outcome::{FailureKind, Outcome};
use crate::routine::inputs::Inputs;
use crate::routine::library::key_of;
use crate::routine::records::{PastRun, Pause, Record, Starter};
use crate::routine::{self, Routine, Uses, recording};
use crate::store::conversation::Conversation;
use crate::wording::{Worded, Words};

/// The agent of the sessions that are opened for a run.
const AGENT: &str = "Routine";
const RUNS_KEPT: usize = 20;
const MOST_FAILURES: u32 = 3;

/// A run that has begun. It must be ended with [`Hub::end_run`].
pub struct Run {
    pub name: String,
    /// It has been filled in.
    pub routine: Routine,
    pub session: SessionId,
    by: Starter,
}

#[derive(Debug, Clone)]
pub struct Report {
    pub outcome: Outcome,
    pub words: Words,
    /// The number of the step at which it stopped, from 1.
    pub stopped_at: Option<usize>,
    /// What each reading step was, and what it read.
    pub reads: Vec<(String, Redacted)>,
    /// The page's title and address at the end.
    pub heading: Option<(String, String)>,
    /// What the last step changed, or the page at which the run stopped.
    pub page: Redacted,
    pub files: Vec<PathBuf>,
    /// The SHA-256 of all that it read and saved.
    pub reading: String,
}

/// A run in a caller's own session, which may outlast the call that started it.
pub struct Collection {
    pub key: String,
    pub inputs: Inputs,
    pub routine: Routine,
    pub report: watch::Receiver<Option<Report>>,
    /// What the run wants to ask the user of whichever call is collecting it.
    pub questions: tokio::sync::Mutex<mpsc::Receiver<Elicitation>>,
}

impl Report {
    pub fn new(outcome: Outcome, words: Words) -> Self {
        Self {
            outcome,
            words,
            stopped_at: None,
            reads: Vec::new(),
            heading: None,
            page: Redacted::default(),
            files: Vec::new(),
            reading: String::new(),
        }
    }
}

impl Hub {
    /// Begins a run in the caller's session, which has only the caller's grants.
    pub fn begin_run_in(&self, session: SessionId, name: &str, inputs: &Inputs) -> Result<Run> {
        let (entry, routine) = self.routine(name)?;
        if routine.message.is_some() {
            return Err(routine::Error::IsAMessage(entry.name).into());
        }
        let routine = routine.filled_in(inputs, ZonedDateTime::now().date())?;
        self.begin_run(Run {
            name: entry.name,
            routine,
            session,
            by: Starter::Caller,
        })
    }

    /// Begins a run in a session of its own, with the schedule's grants if there is one.
    pub(in crate::hub) fn start_job(
        &self,
        name: &str,
        inputs: &Inputs,
        by: Starter,
        now: &ZonedDateTime,
    ) -> Result<SessionId> {
        let (entry, routine) = self.routine(name)?;
        let routine = routine.filled_in(inputs, now.date())?;
        let plan = self
            .routines
            .record(&entry.key)
            .schedule
            .map(|schedule| schedule.plan);
        let folder = plan.as_ref().map_or_else(
            || self.folder_of_routine(&entry.key),
            |plan| plan.folder.clone(),
        );
        let session = self.open_job_session(&routine, folder)?;
        let begun = self.begin_run(Run {
            name: entry.name,
            routine,
            session,
            by,
        });
        let run = begun.inspect_err(|_| self.end_session(session))?;

        self.rename_session(session, &run.name);
        self.grant_job(session, plan.map(|plan| plan.uses));
        // The receiver lives as long as the sender.
        let _ = self.routines.jobs.send(run);
        Ok(session)
    }

    fn open_job_session(&self, routine: &Routine, folder: PathBuf) -> Result<SessionId> {
        if folder.starts_with(self.home.session_folders()) {
            std::fs::create_dir_all(&folder).map_err(|cause| Error::Folder(cause.to_string()))?;
        } else if !folder.is_dir() {
            return Err(Error::NoFolder(folder));
        }
        let Some(message) = &routine.message else {
            return self.open_session(AGENT, &folder, None);
        };
        self.start_conversation(NewConversation {
            agent_label: AGENT.into(),
            folder: Some(folder),
            conversation: Conversation {
                agent: message.agent.clone(),
                browser: true,
                ..Conversation::default()
            },
            message: None,
        })
    }

    fn grant_job(&self, session: SessionId, uses: Option<Uses>) {
        let names = uses.iter().flat_map(|uses| &uses.profiles);
        let profiles: Vec<_> = names
            .filter_map(|name| self.profiles.named(name).ok())
            .map(|profile| profile.folder)
            .collect();
        self.change(|state| {
            // Stop may have come since the session opened.
            let is_stopped = state.stops.of(session).is_some();
            let Ok(session) = state.active(session) else {
                return;
            };
            session.is_job = true;
            if let Some(uses) = uses.filter(|_| !is_stopped) {
                session.grants.profiles = profiles;
                session
                    .grants
                    .local_addresses
                    .clone_from(&uses.local_addresses);
                session.grants.job = Some(uses);
            }
        });
    }

    fn begin_run(&self, run: Run) -> Result<Run> {
        let key = key_of(&run.name);
        let mut state = self.routines.state.lock();
        if state.running.contains_key(&key) {
            return Err(routine::Error::Running(run.name).into());
        }
        state
            .running
            .insert(key.clone(), (run.name.clone(), run.session));
        drop(state);

        let past = PastRun {
            started: now(),
            session: run.session,
            by: run.by,
            outcome: None,
            line: String::new(),
        };
        self.note_run(&key, past);
        if run.routine.message.is_none() {
            let arguments = json!({"action": recording::STARTED, "name": run.name, "inputs": run.routine.inputs});
            self.add_marker(
                run.session,
                &format!("Started the routine “{}”.", run.name),
                arguments,
            );
        }
        Ok(run)
    }

    /// The sessions of old scheduled runs go with them, so that they push out no others.
    fn note_run(&self, key: &str, run: PastRun) {
        let dropped = self.change_record(key, |record| {
            record.runs.insert(0, run);
            record.runs.split_off(record.runs.len().min(RUNS_KEPT))
        });
        for old in dropped
            .inspect_err(|error| self.notify_of(error))
            .unwrap_or_default()
        {
            let was_continued = self
                .conversation(old.session)
                .is_some_and(|conversation| conversation.asked > 1);
            if old.by == Starter::Schedule && !was_continued {
                self.delete_session(old.session);
            }
        }
    }

    /// Waits for a run that a schedule or the person has started.
    pub async fn next_job(&self) -> Option<Run> {
        self.routines.waiting_jobs.lock().await.recv().await
    }

    /// Gives a job's message to its agent.
    pub fn send_jobs_message(&self, run: &Run) -> Result<()> {
        match &run.routine.message {
            _ if self.is_stopped(run.session) => Err(Error::Stopped),
            Some(message) => self.say(run.session, &message.text.as_str().into()),
            None => Ok(()),
        }
    }

    pub fn routine_running_in(&self, session: SessionId) -> Option<String> {
        let state = self.routines.state.lock();
        let (name, _) = state.running.values().find(|(_, own)| *own == session)?;
        // A job's agent takes the steps itself.
        let name = name.clone();
        drop(state);
        (self.with_session(session, |session| session.is_job) == Ok(false)).then_some(name)
    }

    pub fn collection(&self, session: SessionId) -> Option<Arc<Collection>> {
        self.with_session(session, |session| session.collection.clone())
            .ok()?
    }

    pub fn set_collection(&self, session: SessionId, collection: Option<Arc<Collection>>) {
        let _ = self.with_session(session, |session| session.collection = collection);
    }

    /// This writes to the disk.
    pub fn end_run(&self, run: Run, report: &Report) {
        let key = key_of(&run.name);
        if run.by != Starter::Caller {
            if run.routine.message.is_none()
                && let Ok(step) =
                    self.begin_step(run.session, recording::TOOL, &report.words.person)
            {
                let line = step.line.clone();
                self.finish_step(step, report.outcome, line, report.page.clone());
            }
            self.end_session(run.session);
        }
        let noted = self.change_record(&key, |record| {
            if let Some(past) = record
                .runs
                .iter_mut()
                .find(|past| past.session == run.session)
            {
                (past.outcome, past.line) = (Some(report.outcome), report.words.person.clone());
            }
            (run.by == Starter::Schedule)
                .then(|| count_run(record, report))
                .flatten()
        });
        self.routines.state.lock().running.remove(&key);
        self.events.changed();
        self.tell_of(&run.name, noted);
    }

    pub(super) fn note_failure_to_start(&self, name: &str, error: &Error) {
        let report = Report::new(Outcome::failed(FailureKind::Unavailable), error.words());
        let past = PastRun {
            started: now(),
            session: SessionId(0),
            by: Starter::Schedule,
            outcome: Some(report.outcome),
            line: report.words.person.clone(),
        };
        self.note_run(&key_of(name), past);
        self.tell_of(
            name,
            self.change_record(&key_of(name), |record| count_run(record, &report)),
        );
    }

    fn tell_of(&self, name: &str, noted: Result<Option<&'static str>>) {
        match noted {
            Ok(None) => {}
            Ok(Some(news)) => {
                let text = format!("The routine “{name}” {news}.");
                self.events.send(Event::Told(text.clone()));
                self.send_message(text);
            }
            Err(error) => self.notify_of(&error),
        }
    }
}

/// Counts a scheduled run, and gives what the person is to hear of it.
fn count_run(record: &mut Record, report: &Report) -> Option<&'static str> {
    let schedule = record.schedule.as_mut()?;
    match report.outcome {
        Outcome::Done => {
            schedule.failures = 0;
            let last = schedule.last_reading.replace(report.reading.clone());
            let differs = last.is_some_and(|last| last != report.reading);
            (differs && schedule.plan.tells_changes)
                .then_some("read something different from last time")
        }
        // Quitting cancels a run, and neither that nor Stop says anything about the routine.
        Outcome::Stopped
        | Outcome::Failed {
            kind: FailureKind::Cancelled,
        } => None,
        _ => {
            schedule.failures += 1;
            if schedule.failures < MOST_FAILURES {
                return Some("failed");
            }
            schedule.pause = Some(Pause::Failures);
            Some("failed three times in a row, and is paused")
        }
    }
}
