//! A real Chromium, driven over its debugging pipe. It knows no hub and no window: where it needs
//! the person, it says so with an [`Error`].
//!
//! | Part | Job |
//! |---|---|
//! | `action` | Takes an agent's actions, and reads back their effect |
//! | `view` | Gives an agent the page's outline, matches, changes and pictures |
//! | `person` | Shows the page to the person, and passes their input on |
//! | `input` | Sends real mouse and key events |
//! | `script` | Calls the script of `resources/page` in each frame |
//! | `agent_script` | Runs an agent's own script on a test site |
//! | `sign_ins` | Copies sign-ins from the person's own browser into a profile |
//! | `tab` | Follows one tab's events, and waits for it |
//! | `context` | Holds one session's tabs and downloads |
//! | `process` | Finds, fetches, starts and shares Chromium |
//! | `cdp` | Speaks the DevTools protocol |
//!
//! # Locks
//!
//! One thread reads all of a Chromium's events, and takes these locks as it handles them. So none
//! of them is held across an `await`, a write to disk or a redaction. They are taken in this order:
//!
//! 1. A browser's list of tabs, or its running downloads.
//! 2. A tab's state, or the screencast's channel.
//! 3. Any other lock. Nothing is locked while one of those is held.

mod action;
mod agent_script;
mod cdp;
mod context;
mod error;
mod input;
mod label;
mod line;
mod person;
mod process;
mod script;
pub mod sign_ins;
mod tab;
mod view;

pub use action::{Action, Direction, Done, Target, Typed};
pub use agent_script::ScriptRefusal;
pub use cdp::page::ImageFormat;
pub use context::{
    AgentAccess, Browser, Display, HistoryEnds, MOST_TABS, RunningDownload, SessionContext, Status,
    TabInfo,
};
pub use error::Error;
pub use input::keyboard::selection_modifier;
pub use input::mouse::Button;
pub use person::pickers::{ListOption, MenuTarget, PickedField, PickedKind, Picker, PickerArea};
pub use person::screencast::{Frame, Viewer};
pub use person::{Modifiers, PersonInput};
pub use process::launch::{Launch, open_plain_window};
pub use process::pool::{Pool, Profile};
pub use process::{install, programs};
pub use tab::Tab;
pub use tab::dialog::{Dialog, DialogAnswer, DialogKind};
pub use tab::effects::{Message, Submission, Watch};
pub use tab::settle::{Mark, Settled};
pub use view::changes::Changes;
pub use view::find::Matches;
pub use view::outline::{Part, Scope, View};
pub use view::screenshot::{Area, Screenshot};
pub use view::table::{FoundTable, TableReading};

pub type Result<T> = std::result::Result<T, Error>;
