//! A real Chromium, driven over its debugging pipe. It knows no hub and no window: where it needs the person, it says
//! so with an [`Error`].

mod action;
mod cdp;
mod context;
mod error;
mod input;
mod person;
mod process;
mod script;
mod tab;
mod view;

pub use action::scroll::Direction;
pub use action::target::Target;
pub use action::typing::Typed;
pub use action::{Action, Button, Done};
pub use context::access::AgentAccess;
pub use context::{Browser, MOST_TABS, SessionContext, Status, TabInfo};
pub use error::Error;
pub use person::live::{Frame, Viewer};
pub use person::{ListOption, Modifiers, PersonInput, Picker};
pub use process::launch::{Launch, open_plain_window};
pub use process::pool::{Pool, Profile};
pub use process::{install, programs};
pub use tab::Tab;
pub use tab::settle::{Mark, Settled};
pub use tab::state::{Dialog, DialogAnswer, DialogKind};
pub use view::changes::Changes;
pub use view::outline::{Part, View};
pub use view::screenshot::{Area, Screenshot};

pub type Result<T> = std::result::Result<T, Error>;
