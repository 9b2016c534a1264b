//! The hub's end of the socket. A connection is a bridge with its session, or one command.

mod calls;
mod commands;
mod connection;

use std::io;
use std::sync::Arc;
use std::time::Duration;

pub use commands::NO_CARD;
use errand_platform::private::Listener;
use tokio::task::JoinSet;
use tokio::time::{Instant, interval, sleep, sleep_until};

use crate::hub::Hub;

const MOST_CONNECTIONS: usize = 256;
const FIRST_CONNECTION_DEADLINE: Duration = Duration::from_secs(15);
/// An idle hub stays this long, since clients often restart their servers at once.
const LINGER: Duration = Duration::from_secs(2);
const REACH_CHECK: Duration = Duration::from_millis(500);

/// The data folder or the socket is gone, so `errand stop` could no longer reach this hub.
#[derive(Debug)]
pub struct OutOfReach;

pub struct Server {
    hub: Arc<Hub>,
    listener: Listener,
}

impl Server {
    pub fn bind(hub: Arc<Hub>) -> io::Result<Self> {
        let listener = Listener::bind(&hub.home.socket())?;
        Ok(Self { hub, listener })
    }

    /// Serves until the hub quits. With `ends_when_idle`, it ends soon after its last connection.
    pub async fn run(mut self, ends_when_idle: bool) -> Result<(), OutOfReach> {
        let mut connections = JoinSet::new();
        let mut idle_until = Instant::now() + FIRST_CONNECTION_DEADLINE;
        let mut reach_checks = interval(REACH_CHECK);
        loop {
            tokio::select! {
                accepted = self.listener.accept(), if connections.len() < MOST_CONNECTIONS => match accepted {
                    Ok(stream) => {
                        connections.spawn(connection::serve(self.hub.clone(), stream));
                    }
                    // The process may be out of descriptors, so others get time to close.
                    Err(_) => sleep(Duration::from_millis(100)).await,
                },
                Some(_) = connections.join_next() => idle_until = Instant::now() + LINGER,
                _ = reach_checks.tick() => if self.listener.is_gone() || self.hub.has_lost_its_folder() {
                    return Err(OutOfReach);
                },
                () = sleep_until(idle_until), if ends_when_idle && connections.is_empty() => {
                    if !self.hub.has_lasting_work() {
                        return Ok(());
                    }
                    idle_until = Instant::now() + LINGER;
                }
                () = self.hub.quitting.cancelled() => return Ok(()),
            }
        }
    }
}
