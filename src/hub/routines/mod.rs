//! The routines that are saved, their schedules and their runs. The hub takes no step itself:
//! whoever hosts routines takes each [`Run`].

mod runs;
mod saving;
mod schedules;

use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::sync::Arc;

use parking_lot::Mutex;
use tokio::sync::mpsc;

pub use self::runs::{Collection, Report, Run};
pub use self::saving::{Draft, SaveRequest};
use super::events::Events;
use super::{Hub, Result, SessionId};
use crate::routine::inputs::{self, Inputs};
use crate::routine::library::{Entry, Library};
use crate::routine::records::{PastRun, Pause, Record, Records, Schedule};
use crate::routine::{self, Routine};
use crate::store::Home;

pub struct Routines {
    library: Library,
    /// This is held from copying the records to writing them, and while files are read again.
    records_file: Mutex<PathBuf>,
    state: Mutex<State>,
    jobs: mpsc::UnboundedSender<Run>,
    waiting_jobs: tokio::sync::Mutex<mpsc::UnboundedReceiver<Run>>,
}

#[derive(Default)]
struct State {
    files: BTreeMap<Entry, routine::Result<Arc<Routine>>>,
    records: Records,
    /// The name and the session of each run under way, by its routine's key.
    running: HashMap<String, (String, SessionId)>,
}

#[derive(Debug, Clone)]
pub struct RoutineView {
    pub name: String,
    pub path: PathBuf,
    pub routine: routine::Result<Arc<Routine>>,
    /// Its `pause` also tells of a Stop.
    pub schedule: Option<Schedule>,
    /// The newest comes first.
    pub runs: Vec<PastRun>,
    pub is_running: bool,
}

impl Routines {
    pub(super) fn load(home: &Home, events: &Events) -> Self {
        let file = home.routine_records();
        let records = Records::load(&file).unwrap_or_else(|cause| {
            let aside = file.with_extension("json.bak");
            let _ = std::fs::rename(&file, &aside);
            events.notify(format!(
                "The schedules could not be read ({cause}), so none runs. They were set aside as {}.",
                aside.display()
            ));
            Records::default()
        });
        let (jobs, waiting_jobs) = mpsc::unbounded_channel();
        Self {
            library: Library::at(home.routines()),
            records_file: file.into(),
            state: Mutex::new(State {
                records,
                ..State::default()
            }),
            jobs,
            waiting_jobs: waiting_jobs.into(),
        }
    }

    pub(super) fn views(&self, last_stop: i64) -> Vec<RoutineView> {
        let state = self.state.lock();
        let view = |(entry, routine): (&Entry, &routine::Result<Arc<Routine>>)| {
            let record = state.records.0.get(&entry.key).cloned().unwrap_or_default();
            RoutineView {
                name: entry.name.clone(),
                path: entry.path.clone(),
                routine: routine.clone(),
                schedule: record.schedule.map(|schedule| Schedule {
                    pause: schedule.pause_after(last_stop),
                    ..schedule
                }),
                runs: record.runs,
                is_running: state.running.contains_key(&entry.key),
            }
        };
        state.files.iter().map(view).collect()
    }

    fn record(&self, key: &str) -> Record {
        self.state
            .lock()
            .records
            .0
            .get(key)
            .cloned()
            .unwrap_or_default()
    }
}

impl RoutineView {
    /// Says in a line whether and when it runs by itself.
    pub fn standing(&self) -> String {
        let Some(schedule) = &self.schedule else {
            return "Not scheduled".into();
        };
        let when = schedule.plan.when;
        match schedule.pause {
            None => format!("Runs {when}, next on {}", local_time(schedule.next)),
            Some(Pause::ByPerson) => format!("Paused ({when})"),
            Some(Pause::Stop) => format!("Paused by Stop ({when})"),
            Some(Pause::Failures) => {
                format!("Paused after {} failed runs ({when})", schedule.failures)
            }
        }
    }

    /// The values that its schedule gives in place of the defaults.
    pub fn scheduled_inputs(&self) -> Inputs {
        self.schedule
            .as_ref()
            .map(|schedule| schedule.plan.inputs.clone())
            .unwrap_or_default()
    }

    /// Each input with the value that a run gets unless another is given.
    pub fn inputs(&self) -> Inputs {
        let defaults = self.routine.iter().flat_map(|routine| &routine.inputs);
        let scheduled = self.scheduled_inputs();
        defaults
            .map(|(name, default)| {
                (
                    name.clone(),
                    inputs::find(&scheduled, name).unwrap_or(default).clone(),
                )
            })
            .collect()
    }

    /// Gives each run's time and how it ended.
    pub fn run_lines(&self) -> impl Iterator<Item = (&PastRun, String, &str)> {
        self.runs.iter().enumerate().map(|(place, run)| {
            let line = match run.outcome {
                Some(_) => &run.line,
                None if place == 0 && self.is_running => "Running",
                None => "Errand ended during this run, which was not repeated.",
            };
            (run, local_time(run.started), line)
        })
    }
}

fn local_time(milliseconds: i64) -> String {
    let moment = jiff::Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    let moment = moment.to_zoned_datetime(jiff::tz::TimeZone::system());
    moment.strftime("%a %-d %b at %H:%M").to_string()
}

impl Hub {
    /// This reads the disk.
    pub fn routine_views(&self) -> Vec<RoutineView> {
        self.reload_routines();
        self.routines.views(self.last_stop())
    }

    /// Reads the routine's file as it is now.
    pub fn routine(&self, name: &str) -> Result<(Entry, Routine)> {
        let entry = self.routines.library.named(name)?;
        let routine = entry.read()?;
        Ok((entry, routine))
    }

    /// Reads the files that have changed, and says whether there were any.
    pub(super) fn reload_routines(&self) -> bool {
        let _reading = self.routines.records_file.lock();
        let entries = self.routines.library.entries();
        if self.routines.state.lock().files.keys().eq(&entries) {
            return false;
        }
        let mut known = self.routines.state.lock().files.clone();
        let read = |entry: Entry| {
            let routine = known
                .remove(&entry)
                .unwrap_or_else(|| entry.read().map(Arc::new));
            (entry, routine)
        };
        let files = entries.into_iter().map(read).collect();
        self.routines.state.lock().files = files;
        self.events.changed();
        true
    }

    /// The change holds for this run of Errand even if it cannot be written.
    fn change_record<T>(&self, key: &str, change: impl FnOnce(&mut Record) -> T) -> Result<T> {
        let file = self.routines.records_file.lock();
        let mut state = self.routines.state.lock();
        let result = change(state.records.0.entry(key.into()).or_default());
        state
            .records
            .0
            .retain(|_, record| *record != Record::default());
        let records = state.records.clone();
        drop(state);
        self.events.changed();
        records.save(&file).map_err(routine::Error::from)?;
        Ok(result)
    }

    fn last_stop(&self) -> i64 {
        self.state.lock().stops.last_press()
    }

    /// Where a run without a caller saves and uploads.
    fn folder_of_routine(&self, key: &str) -> PathBuf {
        let own = || self.home.session_folders().join(format!("routine-{key}"));
        self.routines.record(key).folder.unwrap_or_else(own)
    }

    pub(super) fn has_routine_work(&self) -> bool {
        let views = self.routines.views(self.last_stop());
        let is_due_some_day = |view: &RoutineView| {
            view.schedule
                .as_ref()
                .is_some_and(|schedule| schedule.pause.is_none())
        };
        views
            .iter()
            .any(|view| view.is_running || is_due_some_day(view))
    }

    /// Whether changing or deleting it would change what runs unattended.
    pub(super) fn is_scheduled(&self, name: &str) -> bool {
        self.routines
            .record(&routine::library::key_of(name))
            .schedule
            .is_some()
    }
}
