//! What can go wrong in the hub.

use std::path::PathBuf;

use super::session::{LONGEST_MESSAGE, MOST_ATTACHED_BYTES, MOST_ATTACHMENTS, MOST_CONVERSATIONS};
use super::{Denial, Spend};
use crate::browser;
use crate::guard::address;
use crate::guard::files::SaveRefusal;
use crate::store::{profiles, service_keys, settings_file, vault};
use crate::wording::{Worded, Words};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Error {
    History {
        path: PathBuf,
        cause: String,
    },
    SessionEnded,
    Stopped,
    TooManySessions(usize),
    Folder(String),
    NoFolder(PathBuf),
    TooManyAsks,
    MessageLength,
    NoSearchWords,
    TooMuchAttached,
    NotAttached(SaveRefusal),
    ReplyUnderWay,
    TooManyConversations,
    BudgetSpent {
        spend: Spend,
        budget: u32,
    },
    NoModel(&'static str),
    ProviderFailed {
        label: &'static str,
        cause: String,
    },
    Phone(String),
    Speech(String),
    NotOpened(String),
    BrowserOff,
    Downloading,
    NoBrowser,
    TooManyBrowsers(u64),
    TooManyBrowsersInSession(u64),
    ProfileBusy(String),
    ComputerOff,
    ComputerUnavailable(String),
    ComputerTaken {
        agent: String,
        folder: PathBuf,
    },
    /// The task that carried out a command panicked.
    Bug,
    NotAllowed(#[from] Denial),
    Address(#[from] address::Error),
    Settings(#[from] settings_file::Error),
    Browser(#[from] browser::Error),
    SignIns(#[from] browser::sign_ins::Error),
    Profile(#[from] profiles::Error),
    Routine(#[from] crate::routine::Error),
    Vault(#[from] vault::Error),
    Key(#[from] service_keys::Error),
}

impl Worded for Error {
    fn words(&self) -> Words {
        match self {
            Self::History { path, cause } => Words::same(format!(
                "Errand's history, {}, cannot be opened: {cause}.",
                path.display()
            )),
            Self::SessionEnded => Words::same("The session has ended."),
            Self::Stopped => crate::computer::Error::Stopped.words(),
            Self::TooManySessions(most) => Words::same(format!(
                "Errand has {most} sessions, the most that it takes."
            ))
            .suggest("End one first."),
            Self::Folder(cause) => {
                Words::same(format!("The session's folder could not be made: {cause}."))
            }
            Self::NoFolder(path) => Words::same(format!("{} is not a folder.", path.display())),
            Self::TooManyAsks => {
                Words::same("This session has too many open asks.").advise("Call wait_for_person.")
            }
            Self::MessageLength => Words::same(format!(
                "A message takes 1 to {LONGEST_MESSAGE} characters."
            )),
            Self::TooMuchAttached => Words::same(format!(
                "A message takes {MOST_ATTACHMENTS} files, of {} MB together.",
                MOST_ATTACHED_BYTES / 1_000_000
            )),
            Self::NotAttached(refusal) => refusal.words(),
            Self::ReplyUnderWay => {
                Words::same("A reply is under way. Stop it, or wait for its end.")
            }
            Self::NoSearchWords => Words::same("Put the words to search for after /search."),
            Self::TooManyConversations => Words::same(format!(
                "There are {MOST_CONVERSATIONS} conversations, the most that Errand keeps. \
                 Delete some first."
            )),
            Self::BudgetSpent { spend, budget } => {
                let unit = match spend {
                    Spend::Search => "searches",
                    Spend::Read => "reads",
                };
                Words::same(format!(
                    "The research budget of {budget} {unit} is used up."
                ))
                .advise("Do not look for another way: write up what you have, with its sources.")
            }
            Self::NoModel(whose) => Words::same(format!(
                "The {whose} model has no address yet. Give one in Settings → Agents."
            )),
            Self::ProviderFailed { label, cause } => Words::same(format!("{label} {cause}.")),
            Self::Phone(cause) => Words::same(format!("Phones cannot connect: {cause}.")),
            Self::Speech(cause) => Words::same(format!(
                "Nothing can read aloud here: {cause}. \
                 Install espeak-ng, or set general.speech_command."
            )),
            Self::NotOpened(cause) => Words::same(format!("That could not be opened: {cause}.")),
            Self::BrowserOff => Words::same("The browser is switched off.")
                .advise("Ask the person to turn on browser.on in Errand's Settings."),
            Self::Downloading => {
                Words::same("Chrome is being downloaded.").suggest("Try again in a minute.")
            }
            Self::NoBrowser => Words::same("No page is open.").advise("Call browser_open first."),
            Self::TooManyBrowsers(most) => Words::same(format!(
                "{most} browsers are open, the most that browser.max_open allows."
            ))
            .advise("Close one with browser_tabs close_all, or ask the person to raise it."),
            Self::TooManyBrowsersInSession(most) => Words::same(format!(
                "This session has all the browsers that one may have ({most}). \
                 The last that browser.max_open allows is kept for other sessions."
            ))
            .advise("Close one with browser_tabs close_all, or ask the person to raise it."),
            Self::ProfileBusy(name) => Words::same(format!(
                "The profile \"{name}\" is open in a plain Chrome window."
            ))
            .advise("It can be used once the person has closed that."),
            Self::ComputerOff => Words::same("Computer use is switched off.")
                .advise("Ask the person to turn it on in Errand's Settings (computer.on)."),
            Self::ComputerUnavailable(cause) => {
                Words::same(format!("Computer use is not available: {cause}."))
            }
            Self::ComputerTaken { agent, folder } => Words::same(format!(
                "Another session ({agent}, in {}) has the computer now.",
                folder.display()
            ))
            .advise("Try again when it has finished."),
            Self::Bug => Words::same("Errand itself failed at that."),
            Self::NotAllowed(denial) => Words::same(denial.to_string()),
            Self::Address(error) => error.words(),
            Self::Settings(error) => error.words(),
            Self::Browser(error) => error.words(),
            Self::SignIns(error) => error.words(),
            Self::Profile(error) => error.words(),
            Self::Routine(error) => error.words(),
            Self::Vault(error) => error.words(),
            Self::Key(error) => error.words(),
        }
    }
}

impl Error {
    /// Whether a face drops the command without a word. Such input was a slip, or came too late.
    pub fn is_slip(&self) -> bool {
        matches!(
            self,
            Self::NotAllowed(
                Denial::TooSoon | Denial::AskIsGone | Denial::AgentIsPosting | Denial::NotDriving
            )
        )
    }
}
