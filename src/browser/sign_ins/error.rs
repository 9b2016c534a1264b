//! Why sign-ins could not be brought. Only the person reads these.

use crate::browser;
use crate::wording::{Worded, Words};

/// Each variant with a name holds that of the person's browser.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}", self.words().person)]
pub enum Error {
    SwitchedOff(&'static str),
    Declined(&'static str),
    NoAnswer(&'static str),
    Disconnected(&'static str),
    Browser(#[from] browser::Error),
}

impl Worded for Error {
    fn words(&self) -> Words {
        match self {
            Self::SwitchedOff(name) => Words::same(format!(
                "{name} is not running, or its remote debugging is off. \
                 It takes version 144 or later."
            )),
            Self::Declined(name) => Words::same(format!("The connection was declined in {name}.")),
            Self::NoAnswer(name) => Words::same(format!("{name} did not answer in time.")),
            Self::Disconnected(name) => Words::same(format!("The connection to {name} has ended."))
                .suggest("Connect again."),
            Self::Browser(error) => error.words(),
        }
    }
}
