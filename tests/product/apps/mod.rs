//! Whole jobs in real web apps, each checked through the app's own API or files.
//!
//! `tests/apps` installs the apps and runs these tests. `tests/run` leaves them out.

mod ant_design;
mod editors;
pub mod gitea;
mod gitea_editor;
mod gitea_issue;
mod gitea_routine;
mod jupyterlab;
pub mod server;
pub mod wagtail;

use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::support::{Agent, Client, Home, Reply, pause};

/// The folder in which `tests/apps` has installed this app.
fn installed(app: &str) -> PathBuf {
    let apps = std::env::var_os("TEST_APPS").expect("TEST_APPS, which tests/apps sets");
    PathBuf::from(apps).join(app)
}

/// An agent that may open this host and type made-up passwords there. It lasts as long as its home.
pub fn agent_for(host: &str) -> (Home, Agent) {
    let settings = format!("network.allow_local = ['{host}']\nbrowser.test_sites = ['{host}']\n");
    let home = Home::new(&settings);
    let agent = home.agent(Client::answering(true));
    (home, agent)
}

/// Looks at the page until it shows these words. A large app starts slowly on a busy machine.
#[track_caller]
fn look_until(agent: &Agent, words: &str) -> Reply {
    let deadline = Instant::now() + Duration::from_secs(180);
    loop {
        let reply = agent.look();
        if reply.text.contains(words) || Instant::now() > deadline {
            return reply.says(words);
        }
        pause(250);
    }
}

/// The number of the first field whose text has several lines.
fn editor_in(outline: &Reply) -> u32 {
    let (_, rest) = outline.text.split_once("(text of [").unwrap();
    rest.split(']').next().unwrap().parse().unwrap()
}
