//! How other programs reach the hub: its owner-only socket, and the MCP server that bridges to it.

mod bridge;
mod launch;
mod link;
mod socket;
mod wire;

pub use bridge::serve_stdio;
pub use link::{Error, Link};
pub use socket::{NO_CARD, OutOfReach, Server};
pub use wire::{Command, FromHub, OTHER_VERSION, Shell, ToHub};
