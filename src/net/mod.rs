//! The way out to the network. Every connection made for a page is resolved, judged and dialled
//! here.

mod checkpoint;
mod dial;
pub mod http;
pub mod proxy;
pub mod user_agent;

pub use checkpoint::{Checkpoint, DeadEnd};
pub use dial::{ConnectError, OwnPort, clear, dial_own_browser};
