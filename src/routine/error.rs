//! What can be wrong with a routine, its inputs or its schedule.

use std::path::PathBuf;

use super::MOST_STEPS;
use super::library::{LONGEST_NAME, MOST_ROUTINES};
use crate::wording::{Worded, Words};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Error {
    Unknown {
        name: String,
        known: Vec<String>,
    },
    BadName,
    TooMany,
    BadFile {
        path: PathBuf,
        line: Option<usize>,
        cause: String,
    },
    Disk(String),
    NothingToSave,
    TooManySteps,
    /// The history's step with this number has a secret that a routine cannot do without.
    HoldsSecret(u32),
    /// The history's step with this number was stored without its arguments.
    NotRecorded(u32),
    NotAPair(String),
    UnknownInput {
        name: String,
        known: Vec<String>,
    },
    GivenTwice(String),
    ValueNotFound {
        name: String,
        value: String,
    },
    AmbiguousDate(String),
    BadPlaceholder(String),
    BadTime(String),
    Running(String),
    NotScheduled(String),
    /// Only the person or a schedule starts a conversation.
    IsAMessage(String),
}

impl Worded for Error {
    fn words(&self) -> Words {
        let listed = |names: &[String]| match names {
            [] => "none".into(),
            names => names.join(", "),
        };
        Words::same(match self {
            Self::Unknown { name, known } => {
                format!(
                    "There is no routine \"{name}\". Saved are: {}.",
                    listed(known)
                )
            }
            Self::BadName => format!(
                "A routine's name takes 1 to {LONGEST_NAME} letters, digits, spaces, dashes and underscores."
            ),
            Self::TooMany => {
                format!("There are {MOST_ROUTINES} routines, the most that Errand keeps.")
            }
            Self::BadFile { path, line, cause } => {
                let line = line
                    .map(|line| format!(", line {line}"))
                    .unwrap_or_default();
                format!("{}{line}: {}.", path.display(), cause.trim_end_matches('.'))
            }
            Self::Disk(cause) => format!("The routines could not be read or written: {cause}."),
            Self::NothingToSave => "No browser step has succeeded since the last save.".into(),
            Self::TooManySteps => format!("A routine has up to {MOST_STEPS} steps."),
            Self::HoldsSecret(step) => format!(
                "Step {step} has a secret in it, and a routine holds none. Save from a later step."
            ),
            Self::NotRecorded(step) => {
                format!("Step {step} was not kept in enough detail. Save from a later step.")
            }
            Self::NotAPair(typed) => format!("\"{typed}\" is not an input such as month=May."),
            Self::UnknownInput { name, known } => {
                format!(
                    "The routine has no input \"{name}\". It has: {}.",
                    listed(known)
                )
            }
            Self::GivenTwice(name) => format!("The input \"{name}\" is given twice."),
            Self::ValueNotFound { name, value } => format!(
                "No step has \"{value}\", so it cannot become the input \"{name}\". Give the value as it was used."
            ),
            Self::AmbiguousDate(name) => format!(
                "The steps do not show whether the day or the month comes first in \"{name}\". \
                 Give its format, as in {{today:%d/%m/%Y}}."
            ),
            Self::BadPlaceholder(words) => format!(
                "{{{words}}} is neither an input nor a date such as {{today}} or {{last month:%B %Y}}. \
                 Double the braces to keep them."
            ),
            Self::BadTime(typed) => format!(
                "\"{typed}\" is not a schedule such as \"every 30 minutes\", \"daily at 9:00\", \
                 \"mon, thu at 17:30\" or \"monthly on 1 at 9:00\"."
            ),
            Self::Running(name) => format!("The routine \"{name}\" is running already."),
            Self::NotScheduled(name) => format!("The routine \"{name}\" has no schedule."),
            Self::IsAMessage(name) => format!(
                "The routine \"{name}\" is a message to an agent, so it runs only from Errand's window, a phone or its schedule."
            ),
        })
    }
}

impl From<std::io::Error> for Error {
    fn from(cause: std::io::Error) -> Self {
        Self::Disk(cause.to_string())
    }
}
