//! A real Chromium, driven over its debugging pipe. It knows no hub and no window: where it needs the person, it says
//! so with an [`Error`].

mod access;
mod act;
mod aim;
mod cdp;
mod changes;
mod choose;
mod chromium;
mod condition;
mod context;
mod document;
mod downloads;
mod error;
mod find;
mod input;
pub mod install;
mod launch;
mod live;
mod navigate;
mod outline;
mod parsing;
mod person;
mod pool;
pub mod programs;
mod render;
mod screenshot;
mod scroll;
mod settle;
mod tab;
mod tab_events;
mod tab_state;
mod target;
mod typing;
mod upload;
mod us_keyboard;

pub use access::AgentAccess;
pub use act::{Action, Button, Done};
pub use changes::Changes;
pub use context::{Browser, MOST_TABS, SessionContext, Status, TabInfo};
pub use error::Error;
pub use launch::{Launch, open_plain_window};
pub use live::{Frame, Viewer};
pub use outline::{Part, View};
pub use person::{ListOption, Modifiers, PersonInput, Picker};
pub use pool::{Pool, Profile};
pub use screenshot::{Area, Screenshot};
pub use scroll::Direction;
pub use settle::{Mark, Settled};
pub use tab::Tab;
pub use tab_state::{Dialog, DialogAnswer, DialogKind};
pub use target::Target;
pub use typing::Typed;

pub type Result<T> = std::result::Result<T, Error>;
