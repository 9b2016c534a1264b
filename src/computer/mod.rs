//! The screen, the mouse and the keyboard. Every decision is made here, in portable code, and
//! `errand_platform` only reads the screen and posts events.

mod action;
mod batch;
mod changes;
mod content;
mod error;
mod input_sender;
mod keyboard;
mod lease;
mod numbers;
mod outline;
mod picture;
pub mod plan;
mod pointer;
mod presses;
mod privacy;
mod projection;
mod session;
mod targets;

pub use action::{Action, Place, Report};
pub use batch::Guards;
pub use changes::Changes;
pub use content::{Content, EMPTY_ROWS, End};
pub use error::{Error, Result};
pub use lease::{Lease, LeaseToken};
pub use picture::Picture;
pub use plan::ScrollDirection;
pub use session::{LookRequest, Observation, Outline, ScreenSession};
