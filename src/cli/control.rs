//! `errand stop` and `errand quit`.

use std::time::{Duration, Instant};

use super::{Error, Result, say};
use crate::mcp::{self, Command, Link};
use crate::store::Home;

const NOT_RUNNING: &str = "Errand is not running.";
const QUIT_DEADLINE: Duration = Duration::from_secs(15);
/// A hub stops listening as soon as it quits, so one that listens after this long is a new one.
const TIME_TO_STOP_LISTENING: Duration = Duration::from_secs(1);

pub async fn stop(home: &Home) -> Result<()> {
    let Some(link) = Link::connect(home).await else {
        return say(NOT_RUNNING);
    };
    link.command(Command::Stop).await?;
    say("Stopped.")
}

pub async fn quit(home: &Home) -> Result<()> {
    let Some(link) = Link::connect(home).await else {
        return say(NOT_RUNNING);
    };
    let asked = Instant::now();
    match link.command(Command::Quit).await {
        // The hub may close the connection before its reply is out.
        Ok(()) | Err(mcp::Error::Lost) => {}
        Err(error) => return Err(error.into()),
    }

    while !has_ended(home, asked).await? {
        if asked.elapsed() > QUIT_DEADLINE {
            return Err(Error::StillRunning);
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    say("Errand has ended.")
}

/// A bridge may start the next hub at once, and then the lock is never seen free.
async fn has_ended(home: &Home, asked: Instant) -> Result<bool> {
    if home.lock()?.is_some() {
        return Ok(true);
    }
    Ok(asked.elapsed() >= TIME_TO_STOP_LISTENING && Link::connect(home).await.is_some())
}
