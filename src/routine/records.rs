//! What this computer knows of each routine: its folder, its schedule with the person's grants, and
//! its past runs. None of that is in the routine's own file, which may be shared.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::inputs::Inputs;
use super::{Uses, When};
use crate::outcome::Outcome;
use crate::store::history::SessionId;

/// The records by each routine's key. Times are in milliseconds since 1970.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Records(pub BTreeMap<String, Record>);

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    /// Where a run without a caller saves and uploads. Without one, Errand makes a folder.
    pub folder: Option<PathBuf>,
    pub schedule: Option<Schedule>,
    /// The newest comes first.
    pub runs: Vec<PastRun>,
}

/// What the person is asked to approve.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub when: When,
    pub inputs: Inputs,
    pub uses: Uses,
    pub folder: PathBuf,
    /// The person is told when a run reads something other than the last did.
    pub tells_changes: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Schedule {
    pub plan: Plan,
    pub next: i64,
    pub pause: Option<Pause>,
    /// When the person last approved or resumed it. A later Stop pauses it.
    pub resumed: i64,
    /// How many runs in a row have failed.
    pub failures: u32,
    /// The SHA-256 of what the last good run read.
    pub last_reading: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Pause {
    ByPerson,
    Failures,
    /// This one is worked out from the time of the last Stop, and is not stored.
    Stop,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PastRun {
    pub started: i64,
    pub session: SessionId,
    pub by: Starter,
    /// This is `None` while it runs, and stays so if Errand ended meanwhile.
    pub outcome: Option<Outcome>,
    /// How it ended, in the person's words.
    pub line: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Starter {
    Schedule,
    Person,
    /// An agent or a command, in a session of its own.
    Caller,
}

impl Records {
    pub fn load(path: &Path) -> io::Result<Self> {
        match fs::read(path) {
            Ok(json) => Ok(serde_json::from_slice(&json)?),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Self::default()),
            Err(cause) => Err(cause),
        }
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        crate::store::replace(path, &serde_json::to_string_pretty(self)?)
    }
}

impl Plan {
    /// Gives all that the job may use, a line for each kind.
    pub fn lines(&self) -> Vec<String> {
        let mut lines = self.uses.lines();
        lines.push(format!("Folder: {}", self.folder.display()));
        lines
    }
}

impl Schedule {
    pub fn pause_after(&self, last_stop: i64) -> Option<Pause> {
        self.pause
            .or((last_stop >= self.resumed).then_some(Pause::Stop))
    }
}
