//! Whole jobs in real web apps, each checked through the app's own API or files.
//!
//! `tests/apps` installs the apps and runs these tests. `tests/run` leaves them out.

mod gitea;
mod gitea_editor;
mod server;

use std::path::PathBuf;

use crate::support::{Agent, Client, Home};

/// The folder in which `tests/apps` has installed this app.
fn installed(app: &str) -> PathBuf {
    let apps = std::env::var_os("TEST_APPS").expect("TEST_APPS, which tests/apps sets");
    PathBuf::from(apps).join(app)
}

/// An agent that may open this host and type made-up passwords there. It lasts as long as its home.
fn agent_for(host: &str) -> (Home, Agent) {
    let settings = format!("network.allow_local = ['{host}']\nbrowser.test_sites = ['{host}']\n");
    let home = Home::new(&settings);
    let agent = home.agent(Client::answering(true));
    (home, agent)
}
