//! What the tests share: a data folder, an agent, and servers that stand in for the web.

mod agent;
mod django;
mod home;
mod inside;
mod model;
mod oscar;
mod site;

use std::process::Child;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

pub use agent::{Agent, Client, Reply};
pub use django::Django;
pub use home::Home;
pub use inside::Inside;
pub use model::Model;
pub use oscar::Oscar;
pub use site::{Request, Site, json, searxng};
use tokio::runtime::Runtime;

pub static RUNTIME: LazyLock<Runtime> = LazyLock::new(|| Runtime::new().unwrap());

/// A process that ends with its test.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// Repeats the check until it gives a value, and fails the test if that takes too long.
#[track_caller]
pub fn until<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        match check() {
            Some(found) => return found,
            None if started.elapsed() > Duration::from_secs(40) => panic!("never happened: {what}"),
            None => pause(25),
        }
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    until(what, || holds().then_some(()));
}

pub fn pause(milliseconds: u64) {
    std::thread::sleep(Duration::from_millis(milliseconds));
}

/// Switches off the providers that start on, so that no search leaves this machine.
pub const OFFLINE: &str = "search.naget.on = false\nsearch.exa.on = false\nsearch.parallel.on = false\n\
    search.tavily.on = false\nsearch.duckduckgo.on = false\n";
