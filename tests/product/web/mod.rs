//! Searching and reading, against services and pages on loopback.

mod files;
mod media;
mod providers;
mod proxy;
mod reading;
mod rules;
#[cfg(target_os = "linux")]
mod searx;

use crate::support::{Agent, Client, Home, OFFLINE};

/// Connects an agent to a hub of its own, in which no search provider is on unless the settings say
/// so.
fn agent_with(settings: &str) -> (Agent, Home) {
    let home = Home::new(&format!("{OFFLINE}{settings}"));
    (home.agent(Client::default()), home)
}
