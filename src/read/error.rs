//! Why a page or a file was not read.

use reqwest::StatusCode;
use serde::{Deserialize, Serialize};

use super::parser::MOST_MEMORY;
use crate::guard::rules;
use crate::net::{ConnectError, http};
use crate::wording::{Worded, Words};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Error {
    Network(#[from] ConnectError),
    Rule(#[from] rules::Refusal),
    Transfer(http::Error),
    Status {
        address: String,
        status: StatusCode,
    },
    /// Holds the most redirects that are followed.
    TooManyRedirects(usize),
    BadRedirect,
    /// Holds the seconds that were allowed.
    Timeout(u64),
    /// Holds the media type of a video or a sound.
    Stream(String),
    /// Holds the cause that the system gave.
    Disk(String),
    /// Holds the most bytes that are read.
    FileTooLarge(usize),
    Empty,
    Parse(#[from] ParseError),
}

/// What went wrong once the bytes were there.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum ParseError {
    File(#[from] errand_reader::Error),
    BadPicture,
    OutOfMemory,
    Crashed,
    /// Holds the cause that the system gave.
    NoParser(String),
}

impl Error {
    /// Whether it was refused for its size or its shape.
    pub fn is_a_limit(&self) -> bool {
        use ParseError::{File, OutOfMemory};
        matches!(
            self,
            Self::TooManyRedirects(_)
                | Self::FileTooLarge(_)
                | Self::Parse(OutOfMemory | File(errand_reader::Error::TooLarge(_)))
        )
    }
}

impl Worded for Error {
    fn words(&self) -> Words {
        let not_retrieved =
            |cause: String| Words::same(format!("The source was not retrieved: {cause}."));
        match self {
            Self::Network(error) => error.words(),
            Self::Rule(refusal) => refusal.words(),
            Self::Transfer(error) => not_retrieved(error.to_string()),
            Self::Status { address, status } => {
                let words = not_retrieved(format!("{address} answered HTTP {status}"))
                    .advise("Do not cite it.");
                if may_be_a_bot_check(*status) {
                    words.advise("browser_open may get further.")
                } else {
                    words
                }
            }
            Self::TooManyRedirects(most) => {
                not_retrieved(format!("it redirects more than {most} times"))
            }
            Self::BadRedirect => {
                not_retrieved("it redirects to something that is not a web address".into())
            }
            Self::Timeout(seconds) => {
                not_retrieved(format!("it took longer than {seconds} seconds"))
                    .advise("A longer timeout may help.")
            }
            Self::Stream(media_type) => Words::same(format!(
                "That is a file of type {media_type}, which cannot be read as text."
            ))
            .advise("browser_open downloads it."),
            Self::Disk(cause) => Words::same(format!("The file could not be opened: {cause}.")),
            Self::FileTooLarge(bytes) => Words::same(format!(
                "The file was not read: it is larger than {} MB.",
                bytes / 1_000_000
            )),
            Self::Empty => Words::same("No text was found in it.")
                .advise("Do not cite it. For a page, browser_open may show more."),
            Self::Parse(error) => error.words(),
        }
    }
}

impl Worded for ParseError {
    fn words(&self) -> Words {
        match self {
            Self::File(error) => {
                let words = Words::same(error.to_string());
                match error {
                    errand_reader::Error::Scanned(_) => {
                        words.advise("Errand does not read text in pictures.")
                    }
                    errand_reader::Error::Undecodable => {
                        words.advise("Look for another copy of it.")
                    }
                    _ => words,
                }
            }
            Self::BadPicture => {
                Words::same("The picture is damaged or too large, and could not be read.")
            }
            Self::OutOfMemory => Words::same(format!(
                "It was not read, since that took more than {} GB of memory.",
                MOST_MEMORY / 1_000_000_000
            )),
            Self::Crashed => {
                Words::same("It was not read, since the parser crashed on it. It may be damaged.")
            }
            Self::NoParser(cause) => Words::same(format!(
                "It was not read, since Errand could not run its parser: {cause}."
            ))
            .advise("Restarting Errand may help."),
        }
    }
}

fn may_be_a_bot_check(status: StatusCode) -> bool {
    matches!(
        status,
        StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN | StatusCode::SERVICE_UNAVAILABLE
    )
}

impl From<http::Error> for Error {
    fn from(error: http::Error) -> Self {
        match error {
            http::Error::ConnectError(error) => Self::Network(error),
            other => Self::Transfer(other),
        }
    }
}
