//! Why a call failed, and which outcome each cause stands for.

use crate::guard::{address, files, network, rules};
use crate::net::ConnectError;
use crate::outcome::{FailureKind, Outcome};
use crate::store::settings_file;
use crate::wording::{Worded, Words};
use crate::{browser, computer, hub, keys, read, routine, search};

#[derive(Debug, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Failure {
    UnknownTool(String),
    Arguments(String),
    TooManyCalls(usize),
    ScreenshotsOff,
    /// The field takes a secret. `entries` tells the agent what the vault has.
    NeedsVault {
        refusal: browser::Error,
        entries: String,
    },
    NoDialog,
    /// A pop-up opened in the middle of a step, which is left half done.
    CutShort,
    /// The page asked whether to leave it, and the answer was no.
    PageNotLeft,
    /// Every service failed for this many names.
    NoPictures(usize),
    /// `remedy` says what the person could change.
    NobodyToAsk {
        remedy: String,
    },
    RoutineHasBrowser(String),
    /// A routine's run ended early, with this outcome.
    Run(Outcome, Words),
    OutOfTime,
    Cancelled,
    /// The tool panicked.
    Bug,
    Address(#[from] address::Error),
    File(#[from] files::Refusal),
    Save(#[from] files::SaveRefusal),
    Key(#[from] keys::UnknownKey),
    Browser(#[from] browser::Error),
    Computer(#[from] computer::Error),
    Rule(#[from] rules::Refusal),
    Read(#[from] read::Error),
    Search(#[from] search::SearchFailed),
    Hub(#[from] hub::Error),
}

impl From<routine::Error> for Failure {
    fn from(error: routine::Error) -> Self {
        Self::Hub(error.into())
    }
}

impl From<tokio::task::JoinError> for Failure {
    fn from(error: tokio::task::JoinError) -> Self {
        if error.is_panic() {
            Self::Bug
        } else {
            Self::Cancelled
        }
    }
}

impl Worded for Failure {
    fn words(&self) -> Words {
        const LOOK_FIRST: &str = "Look at what happened before you go on.";
        match self {
            Self::UnknownTool(name) => Words::same(format!("There is no tool \"{name}\".")),
            Self::Arguments(cause) => Words::apart(
                format!("The arguments do not fit: {cause}."),
                "The agent's call had a mistake in it.",
            ),
            Self::TooManyCalls(most) => Words::same(format!(
                "{most} calls are under way, the most for one session."
            ))
            .advise("Wait for some to end."),
            Self::ScreenshotsOff => {
                Words::same("Screenshots are switched off (browser.screenshots).")
                    .advise("Use browser_look, or ask the person.")
            }
            Self::NeedsVault { refusal, entries } => refusal.words().advise(entries),
            Self::NoDialog => Words::same("No pop-up is open."),
            Self::CutShort => Words::same("A pop-up cut the step short."),
            Self::PageNotLeft => Words::same("The page was not left."),
            Self::NoPictures(names) => Words::same(format!("Found pictures for 0 of {names}."))
                .advise("Show none where none is given."),
            Self::NobodyToAsk { remedy } => Words::apart(
                remedy,
                "That needed your answer, and Errand's window was not running.",
            ),
            Self::RoutineHasBrowser(name) => Words::same(format!(
                "The routine \"{name}\" is running in this browser."
            ))
            .advise("Make its call again to collect it."),
            Self::Run(_, words) => words.clone(),
            Self::OutOfTime => Words::same("The call ran out of time.").advise(LOOK_FIRST),
            Self::Cancelled => Words::same("The call was cancelled."),
            Self::Bug => Words::same("Errand itself failed in this call.").advise(LOOK_FIRST),
            Self::Address(error) => error.words(),
            Self::File(refusal) => refusal.words(),
            Self::Save(refusal) => refusal.words(),
            Self::Key(error) => error.words(),
            Self::Browser(error) => error.words(),
            Self::Computer(error) => error.words(),
            Self::Rule(error) => error.words(),
            Self::Read(error) => error.words(),
            Self::Search(error) => error.words(),
            Self::Hub(error) => error.words(),
        }
    }
}

impl Failure {
    pub fn outcome(&self) -> Outcome {
        Outcome::failed(match self {
            Self::File(_) | Self::Save(_) => FailureKind::Refused,
            Self::UnknownTool(_) | Self::Arguments(_) | Self::Address(_) | Self::Key(_) => {
                FailureKind::Arguments
            }
            Self::TooManyCalls(_) => FailureKind::Limit,
            Self::ScreenshotsOff | Self::RoutineHasBrowser(_) => FailureKind::Unavailable,
            Self::Run(outcome, _) => return *outcome,
            Self::NeedsVault { .. } => FailureKind::Refused,
            Self::NoDialog | Self::CutShort | Self::PageNotLeft => FailureKind::Target,
            // With no cause given, no provider was switched on.
            Self::Search(search::SearchFailed(causes)) if causes.is_empty() => {
                FailureKind::Unavailable
            }
            Self::NoPictures(_) | Self::Search(_) => FailureKind::Network,
            Self::NobodyToAsk { .. } => FailureKind::NobodyToAsk,
            Self::OutOfTime => FailureKind::Timeout,
            Self::Cancelled => FailureKind::Cancelled,
            Self::Bug => FailureKind::Internal,
            Self::Browser(error) => return of_browser(error),
            Self::Computer(error) => return of_computer(error),
            Self::Rule(refusal) => return of_rule(refusal),
            Self::Read(error) => return of_read(error),
            Self::Hub(error) => return of_hub(error),
        })
    }
}

fn of_rule(refusal: &rules::Refusal) -> Outcome {
    match refusal {
        rules::Refusal::Denied(_) => Outcome::Denied,
        rules::Refusal::Asks(_) => Outcome::failed(FailureKind::Refused),
    }
}

fn of_connection(error: &ConnectError) -> Outcome {
    match error {
        ConnectError::Refused(network::Refusal::Rule(refusal)) => of_rule(refusal),
        ConnectError::Refused(_) => Outcome::failed(FailureKind::Refused),
        _ => Outcome::failed(FailureKind::Network),
    }
}

fn of_read(error: &read::Error) -> Outcome {
    use read::Error::*;
    Outcome::failed(match error {
        Network(error) => return of_connection(error),
        Rule(refusal) => return of_rule(refusal),
        Timeout(_) => FailureKind::Timeout,
        _ if error.is_a_limit() => FailureKind::Limit,
        _ => FailureKind::Network,
    })
}

fn of_browser(error: &browser::Error) -> Outcome {
    use browser::Error::*;
    Outcome::failed(match error {
        Network(error) => return of_connection(error),
        NotInstalled | NotAProgram { .. } | Launch { .. } | Ended | PersonDrives => {
            FailureKind::Unavailable
        }
        Guarded { .. }
        | SecondClickStopped(_)
        | WouldResend
        | SecretField { .. }
        | Script(_)
        | Vault { .. }
        | File { .. }
        | Certificate { .. } => FailureKind::Refused,
        Load { .. } => FailureKind::Network,
        SlowLoad { .. } | NeverAppeared { .. } | ScriptTooSlow(_) | Frozen => FailureKind::Timeout,
        TooManyTabs { .. } => FailureKind::Limit,
        NoSuchTab { .. }
        | NoSuchPart { .. }
        | UnknownNumber { .. }
        | NoSuchRequest(_)
        | NoScreenshot => FailureKind::Arguments,
        Picture { .. } => FailureKind::Internal,
        _ => FailureKind::Target,
    })
}

fn of_computer(error: &computer::Error) -> Outcome {
    use computer::Error::*;
    Outcome::failed(match error {
        Stopped => return Outcome::Stopped,
        TypedInPart { cause, .. } => return of_computer(cause),
        System(_) | Locked | PersonActed | PersonBusy => FailureKind::Unavailable,
        OffLimits(_) | PasswordField | SecretContent | Guarded(_) => FailureKind::Refused,
        OutOfTime => FailureKind::Timeout,
        NoPicture | OutsidePicture { .. } => FailureKind::Arguments,
        Picture(_) => FailureKind::Internal,
        _ => FailureKind::Target,
    })
}

fn of_hub(error: &hub::Error) -> Outcome {
    use hub::Error::*;
    Outcome::failed(match error {
        Browser(error) => return of_browser(error),
        Stopped => return Outcome::Stopped,
        TooManySessions(_)
        | TooManyAsks
        | TooManyBrowsers(_)
        | TooManyBrowsersInSession(_)
        | TooManyConversations
        | BudgetSpent { .. } => FailureKind::Limit,
        NotAllowed(_) => FailureKind::Refused,
        ProviderFailed { .. } => FailureKind::Network,
        Address(_) | Profile(_) | MessageLength | NoSearchWords | NoFolder(_) => {
            FailureKind::Arguments
        }
        Settings(settings_file::Error::UnknownKey(_) | settings_file::Error::BadValue { .. }) => {
            FailureKind::Arguments
        }
        Routine(routine::Error::Running(_)) => FailureKind::Unavailable,
        Routine(routine::Error::TooMany | routine::Error::TooManySteps) => FailureKind::Limit,
        History { .. } | Folder(_) | Bug | Routine(routine::Error::Disk(_)) => {
            FailureKind::Internal
        }
        Routine(_) => FailureKind::Arguments,
        _ => FailureKind::Unavailable,
    })
}
