//! The commands that come over the socket. Any program of the user's can send them, so they go to
//! the hub as [`Actor::CommandLine`].

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::hub::{self, Actor, Choice, Denial, Hub, Response};
use crate::mcp::wire::FromHub;

pub const NO_CARD: &str = "That change loosens a protection, so the person must confirm it. \
    Run this in an interactive terminal, or while Errand's window runs. Nothing was changed.";

#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("this hub has no window, and makes way")]
    MakesWay,
    #[error("{NO_CARD}")]
    NobodyToAsk,
    #[error("The person kept the setting as it was.")]
    Declined,
    #[error(transparent)]
    Hub(#[from] hub::Error),
}

pub fn reply_for(result: Result<Response, Refusal>) -> FromHub {
    match result {
        Ok(Response::Pairing(pairing)) => FromHub::Pairing {
            address: pairing.address,
            fingerprint: pairing.fingerprint,
        },
        Ok(_) => FromHub::Done,
        Err(refusal) => FromHub::Refused(refusal.to_string()),
    }
}

pub fn execute(hub: &Arc<Hub>, command: hub::Command) -> Result<Response, Refusal> {
    Ok(hub.execute(&Actor::CommandLine, command)?)
}

/// A hub without a window quits, so that the app that asked can take its place.
pub fn show_or_make_way(hub: &Arc<Hub>) -> Result<Response, Refusal> {
    if hub.has_window() {
        return execute(hub, hub::Command::ShowWindow);
    }
    execute(hub, hub::Command::Quit)?;
    Err(Refusal::MakesWay)
}

/// `closed` fires when the sender has gone, which withdraws its card.
pub async fn set_by_card(
    hub: &Arc<Hub>,
    key: &str,
    value: &str,
    closed: &CancellationToken,
) -> Result<Response, Refusal> {
    if !hub.can_ask() {
        return Err(Refusal::NobodyToAsk);
    }
    let command = hub::Command::Set(hub.prepare_change(key, value)?);
    let question = match hub.execute_and_wait(&Actor::CommandLine, command).await {
        Err(hub::Error::NotAllowed(Denial::NeedsConsent(question))) => question,
        response => return Ok(response?),
    };

    let ask = hub.raise(None, *question)?;
    let id = ask.id;
    let choice = closed.run_until_cancelled(ask.ended()).await.flatten();
    hub.withdraw(id);
    match choice {
        Some(Choice::Yes) => Ok(Response::Done),
        _ => Err(Refusal::Declined),
    }
}
