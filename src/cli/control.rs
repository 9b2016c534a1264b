//! `errand stop`, `errand resume` and `errand quit`.

use std::time::{Duration, Instant};

use super::{Error, Result, is_interactive, say};
use crate::hub::now;
use crate::mcp::{self, Command, Link};
use crate::store::home::{Home, Lock};
use crate::store::stops::Stops;

const NOT_RUNNING: &str = "Errand is not running.";
const QUIT_DEADLINE: Duration = Duration::from_secs(15);
/// A hub stops listening as soon as it quits, so one that listens after this long is a new one.
const TIME_TO_STOP_LISTENING: Duration = Duration::from_secs(1);

enum Found {
    Hub(Link),
    /// No hub can start while this is held.
    NoHub(Lock),
}

pub async fn stop(home: &Home) -> Result<()> {
    match find_hub(home).await? {
        Found::Hub(link) => {
            link.command(Command::Stop).await?;
            say("Stopped.")
        }
        // An agent's bridge may have outlived its hub, and would start another at its next call.
        Found::NoHub(_lock) => {
            let mut stops = Stops::load(&home.stops()).unwrap_or_default();
            stops.note_press(now());
            stops.save(&home.stops())?;
            say(NOT_RUNNING)
        }
    }
}

pub async fn resume(home: &Home) -> Result<()> {
    if !is_interactive() {
        return Err(Error::NotThePerson);
    }
    match find_hub(home).await? {
        Found::Hub(link) => link.command(Command::Resume).await?,
        Found::NoHub(_lock) => Stops::default().save(&home.stops())?,
    }
    say("No agent is stopped now.")
}

/// A hub that holds the lock and does not listen is starting or ending, so it is waited for.
async fn find_hub(home: &Home) -> Result<Found> {
    let began = Instant::now();
    while began.elapsed() < QUIT_DEADLINE {
        if let Some(link) = Link::connect(home).await {
            return Ok(Found::Hub(link));
        }
        if let Some(lock) = home.lock()? {
            return Ok(Found::NoHub(lock));
        }
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    Err(mcp::Error::Silent.into())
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
