//! What can go wrong in the browser. `Display` gives the agent's wording.

mod problem;
mod words;

use std::path::PathBuf;

pub use self::problem::{InvalidField, Namesake, OptionsSeen, Problem, Rejection};
use super::label::Label;
use super::{Dialog, ScriptRefusal};
use crate::guard::fields::Secrecy;
use crate::guard::{files, press, vault};
use crate::net::ConnectError;
use crate::wording::Worded;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Error {
    NotInstalled,
    /// The setting names this path, and no program is there.
    NotAProgram(PathBuf),
    Launch(String),

    /// The browser has closed.
    Ended,
    Crashed,
    Frozen,
    TabClosed,
    PageChanged,
    /// Chromium refused a command, for this reason.
    Protocol(String),
    PersonDrives,
    Dialog(Box<Dialog>),

    Guarded(#[from] press::Refusal),
    /// The first click of a double click was made, and the second was not.
    SecondClickStopped(press::Refusal),
    /// Reloading would send again a form that the person sent.
    WouldResend,
    SecretField {
        label: Label,
        secrecy: Secrecy,
    },
    Vault(#[from] vault::Refusal),
    File(#[from] files::Refusal),
    Network(#[from] ConnectError),

    Certificate {
        endpoint: String,
        cause: String,
    },
    Load {
        address: String,
        cause: String,
    },
    SlowLoad {
        address: String,
        seconds: u64,
    },

    Page(Problem),
    UnknownNumber(u32),
    /// The number was dealt to a page that is gone.
    StaleNumber(u32),
    OtherTab {
        number: u32,
        tab: usize,
    },
    NoSuchName(String),
    /// This many elements fit a routine's target, and not just one.
    NotAsRecorded {
        target: String,
        count: usize,
    },
    Ambiguous {
        name: String,
        count: usize,
        some: Vec<Namesake>,
    },
    NoScreenshot,

    Missed {
        target: Label,
        instead: Label,
    },
    NotReached(Label),
    FrameNotLoaded,
    /// The browser's own validation kept a form from being sent.
    Blocked {
        target: Label,
        fields: Vec<InvalidField>,
    },
    NotAField(Label),
    ReadOnly(Label),
    NoFocus(Label),
    /// The focus lies in a frame that is nested deeper than Errand looks.
    FocusTooDeep,
    Refused(Rejection),
    NoChooser(Label),
    NeverAppeared {
        text: String,
        seconds: f64,
    },

    /// Holds "back" or "forward".
    NoHistory(&'static str),
    NoSuchTab {
        tab: usize,
        count: usize,
    },
    TooManyTabs(usize),
    NoSuchPart {
        part: u32,
        last: u32,
    },
    Picture(String),
    NoTable,
    NoSuchRequest(u32),
    Script(#[from] ScriptRefusal),
    /// The agent's script threw this.
    ScriptThrew(String),
    /// The agent's script had no value after this many seconds.
    ScriptTooSlow(u64),
}

impl Error {
    /// Whether the page that was being called has gone, as it often does when a press works.
    pub(super) fn is_page_gone(&self) -> bool {
        matches!(
            self,
            Self::PageChanged | Self::TabClosed | Self::Page(Problem::Gone { .. })
        )
    }
}

impl From<Problem> for Error {
    fn from(problem: Problem) -> Self {
        Self::Page(problem)
    }
}

impl From<Rejection> for Error {
    fn from(rejection: Rejection) -> Self {
        Self::Refused(rejection)
    }
}
