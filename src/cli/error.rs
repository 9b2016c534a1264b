//! Why a command failed, in the words that it prints.

use std::io;
use std::path::PathBuf;

use crate::outcome::{FailureKind, Outcome};
use crate::store::{home, settings_file};
use crate::{agent, hub, mcp, ui};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "There is no display to open a window on. Run `errand serve` for Errand without one; \
         `errand mcp` does so by itself."
    )]
    NoDisplay,
    #[error("Errand is running already, in {0}. `errand quit` ends it.")]
    Running(PathBuf),
    #[error(
        "Errand cannot listen on {0}: {1}. If that path is long, set ERRAND_HOME to a shorter one."
    )]
    Socket(PathBuf, io::Error),
    #[error("Errand was asked to quit, and has not ended yet.")]
    StillRunning,
    #[error(
        "Errand's data folder, {0}, or the socket in it was deleted or replaced. Nobody could have \
         stopped its agents, so Errand ended their work and quit."
    )]
    OutOfReach(PathBuf),
    #[error(
        "Only the person lets a stopped agent go on, so this runs only on an interactive terminal."
    )]
    NotThePerson,
    #[error("Nothing was found.")]
    NothingFound,
    /// A call ended without its data. `text` is the tool's reply.
    #[error("{text}")]
    Tool { outcome: Outcome, text: String },
    /// The reply has been printed, and only its exit code is left to give.
    #[error("")]
    Reported(Outcome),
    #[error("The arguments are not a JSON object such as '{{\"url\": \"example.org\"}}': {0}.")]
    NotJson(serde_json::Error),
    #[error("There was no answer in time.")]
    NoAnswerInTime,
    #[error("{}", mcp::OTHER_VERSION)]
    OtherVersion,
    #[error("{}", mcp::NO_CARD)]
    NobodyToAsk,
    #[error("The person did not answer the card in Errand's window. Nothing was changed.")]
    CardUnanswered,
    #[error("There is no provider \"{0}\". `errand settings get search.order` lists them.")]
    UnknownProvider(String),
    #[error(
        "There is no agent \"{0}\". Name claude, codex, gemini or opencode, or none for the JSON."
    )]
    UnknownAgent(String),
    #[error("A phone is paired by the person, so this runs only on an interactive terminal.")]
    NotInteractive,
    #[error("Errand is not running. Start it with `errand` or `errand serve`.")]
    NotRunning,
    #[error(transparent)]
    Connect(#[from] agent::connect::Error),
    #[error("No key was given, so nothing was changed. --remove removes the saved one.")]
    NoKey,
    #[error("Nothing was changed.")]
    NotConfirmed,
    #[error("Not everything works; see above.")]
    ChecksFailed,
    #[error("The window could not be opened: {0}. `errand serve` runs Errand without one.")]
    Window(#[from] ui::Error),
    #[error(transparent)]
    Home(#[from] home::Error),
    #[error(transparent)]
    Settings(#[from] settings_file::Error),
    #[error(transparent)]
    Hub(#[from] hub::Error),
    #[error(transparent)]
    Link(#[from] mcp::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Error {
    /// What `--json` says of it.
    pub fn outcome(&self) -> Outcome {
        Outcome::failed(match self {
            Self::Tool { outcome, .. } | Self::Reported(outcome) => return *outcome,
            Self::NotJson(_) => FailureKind::Arguments,
            Self::NoAnswerInTime => FailureKind::Timeout,
            Self::Link(_) | Self::OtherVersion => FailureKind::Unavailable,
            _ => FailureKind::Internal,
        })
    }
}
