//! What a face can have the hub do. Each command comes with its actor, is authorised in
//! [`authorize`], and only then carried out in [`dispatch`].

mod authorize;
mod dispatch;

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use authorize::{Denial, TIME_TO_READ};
use tokio::task::JoinHandle;

use super::{
    AskId, BrowserId, Choice, Draft, Driver, Error, FormInput, Hub, NewMessage, Pairing, PhoneId,
    Result, ScreenSize, SessionId, Step, Trial,
};
use crate::browser::PersonInput;
use crate::browser::sign_ins::{Copied, OwnBrowser, Source};
use crate::guard::address::Endpoint;
use crate::guard::sites::Lists;
use crate::guard::vault::Entry;
use crate::routine::When;
use crate::routine::inputs::Inputs;
use crate::search::Provider;
use crate::store::conversation::{Conversation, Research};
use crate::store::devices::Device;
use crate::store::profiles::Profile;
use crate::store::settings_file::Change;

/// Who sent a command.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Actor {
    /// The window, and the stop key.
    Window,
    /// The tray's menu, and notifications.
    Tray,
    Phone(PhoneId),
    /// Any program of the user's that reaches the socket, which may be an agent's shell.
    CommandLine,
    /// A session's agent, through one of its tools.
    Agent(SessionId),
    /// A session's MCP client, which has put a question to its user.
    Client(SessionId),
}

/// It has no `Debug`, since it may hold a password or a key.
pub enum Command {
    Stop,
    /// Ends the stop of every session.
    LetAllGoOn,
    Quit,
    ShowWindow,
    /// Without an id, this shows the newest ask.
    ShowAsk(Option<AskId>),
    DismissNotice(String),
    /// Hands a web address or a file to the person's own program for it.
    Open(OsString),
    Answer(CardPress),
    Set(Change),
    /// An empty key removes the saved one.
    SaveKey {
        table: String,
        key: String,
    },
    /// An address or a key that is given here stands in for the saved one.
    TestProvider {
        provider: &'static dyn Provider,
        address: Option<String>,
        key: Option<String>,
    },
    DownloadChrome,
    CancelDownload,
    /// Gives the Chromiums that did not start another chance.
    RetryChromiums,
    CloseAllBrowsers,
    ForgetBrowserData,
    OfferPairing,
    RevokePhone(Device),
    ReadAloud(Step),
    StopSpeaking,
    /// `replaces` is the name that the entry had before.
    SaveVaultEntry {
        replaces: Option<String>,
        entry: Entry,
        value: String,
    },
    DeleteVaultEntry(String),
    StartConversation(NewConversation),
    Session(SessionId, SessionCommand),
    Browser(BrowserId, BrowserCommand),
    Profile(ProfileCommand),
    KeepRoutine(Box<Draft>),
    /// Resumes the schedules that Stop has paused.
    ResumeSchedules,
    Routine(String, RoutineCommand),
}

/// A press on one of a card's buttons.
pub struct CardPress {
    pub ask: AskId,
    pub choice: Choice,
    pub input: FormInput,
    /// How long the card had stood still on the screen, if the face knows.
    pub shown_for: Option<Duration>,
}

pub struct NewConversation {
    pub agent_label: String,
    /// Without one, the conversation gets a new folder of its own.
    pub folder: Option<PathBuf>,
    pub conversation: Conversation,
    pub message: Option<NewMessage>,
}

pub enum SessionCommand {
    Say(NewMessage),
    /// Replaces the reply to the last message with a new one.
    TryAgain,
    Retry,
    CancelTurn,
    /// Ends the session's stop.
    LetGoOn,
    ChangeAgent {
        agent: String,
        label: String,
        can_research: bool,
    },
    SwitchBrowser {
        on: bool,
    },
    SetResearch(Option<Research>),
    Rename(String),
    Delete,
    SetSites(Lists),
    DisallowAddress(Endpoint),
    /// Opens the session's own browser with the person driving.
    OpenBrowser,
    UseProfile(Option<Profile>),
}

pub enum BrowserCommand {
    TakeOver(Option<ScreenSize>),
    /// Gives the page this size while the person drives, or its usual one.
    LayOut(Option<ScreenSize>),
    HandBack,
    Input(PersonInput),
    /// An address or words to search for, as typed into the address bar.
    GoTo(String),
    Close,
}

pub enum ProfileCommand {
    Create(String),
    Rename(Profile, String),
    /// Sets after how many days without use the profile is deleted.
    SetExpiry(Profile, Option<u32>),
    Delete(Profile),
    LogIn(Profile),
    LogInPlainly(Profile),
    /// Connects to the person's own browser, which asks them first.
    Connect(Source),
    Bring {
        from: Arc<OwnBrowser>,
        sites: Vec<String>,
        into: Profile,
    },
    RemoveSite(Profile, String),
}

pub enum RoutineCommand {
    /// Runs it in a session of its own.
    Run(Inputs),
    /// Raises the card that approves this.
    ProposeSchedule {
        when: When,
        inputs: Inputs,
        tells_changes: bool,
    },
    Pause,
    Resume,
    /// Removes its schedule, with that schedule's grants.
    Revoke,
    Repair {
        agent: String,
        label: String,
    },
    Delete,
}

#[derive(Debug)]
pub enum Response {
    Done,
    Session(SessionId),
    /// The browser that the actor now drives.
    Driving(BrowserId),
    Profile(Profile),
    Connected(Arc<OwnBrowser>),
    Brought(Vec<Copied>),
    Pairing(Pairing),
    Trial(Trial),
    /// The command waits for the disk, the keychain or the network. It goes on if this is dropped.
    Running(JoinHandle<Result<Response>>),
}

impl Actor {
    /// Where this actor would drive a browser from, if it can at all.
    pub fn driver(&self) -> Option<Driver> {
        match self {
            Self::Window => Some(Driver::Window),
            Self::Phone(phone) => Some(Driver::Phone(phone.clone())),
            Self::Tray | Self::CommandLine | Self::Agent(_) | Self::Client(_) => None,
        }
    }
}

impl CardPress {
    /// A press with nothing typed, from a face that cannot tell how long the card was shown.
    pub fn plain(ask: AskId, choice: Choice) -> Self {
        Self {
            ask,
            choice,
            input: FormInput::default(),
            shown_for: None,
        }
    }
}

impl Response {
    /// Waits for a running command to end. Any other response is given as it is.
    pub async fn finished(self) -> Result<Self> {
        match self {
            Self::Running(job) => job.await.unwrap_or(Err(Error::Bug)),
            finished => Ok(finished),
        }
    }
}

impl Hub {
    /// This can be called from any thread, and returns at once. Slow work goes on in a
    /// [`Response::Running`].
    pub fn execute(self: &Arc<Self>, actor: &Actor, command: Command) -> Result<Response> {
        self.authorize(actor, &command)?;
        let _runtime = self.runtime.enter();
        self.dispatch(actor, command)
    }

    pub async fn execute_and_wait(
        self: &Arc<Self>,
        actor: &Actor,
        command: Command,
    ) -> Result<Response> {
        self.execute(actor, command)?.finished().await
    }
}
