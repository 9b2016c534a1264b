//! Runs the agents of conversations. Like a face, it listens to the hub and takes the turns that are due.

mod acp;
pub mod catalog;
pub mod connect;
mod custom;
mod process;
mod prompt;
mod setup;
mod transcript;
mod updates;

use std::collections::HashMap;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use self::acp::Acp;
use self::custom::Custom;
use self::prompt::Prompt;
use self::transcript::Transcript;
use crate::hub::{self, Hub, SessionId, Turn};
use crate::{model, tools};

/// Binds a bridge to its conversation.
pub const TICKET_VARIABLE: &str = "ERRAND_CONVERSATION";
/// An agent's program ends after this long without a turn, and resumes at the next.
const IDLE: Duration = Duration::from_secs(15 * 60);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Missing(String),
    #[error("{agent} is signed out. {remedy}")]
    SignedOut { agent: String, remedy: String },
    #[error("{0} did not start: {1}.")]
    Start(String, std::io::Error),
    #[error("{0} ended unexpectedly{1}")]
    Ended(String, String),
    #[error("{0} said nothing for {1} seconds, and was ended. agents.timeout sets that limit.")]
    Hung(String, u64),
    #[error("{0} sent something that is not ACP, and was ended: {1}")]
    Nonsense(String, String),
    #[error("{0} failed: {1}")]
    Failed(String, String),
    #[error(
        "The turn has had {0} steps, the most that agents.max_steps allows. Retry lets it go on."
    )]
    TooManySteps(u64),
    #[error(
        "The message does not fit the model's context of {0} tokens. Shorten it, or raise model.context."
    )]
    TooLong(u64),
    #[error("You stopped it before the agent had started, so it has not seen your message.")]
    NotStarted,
    #[error("Errand itself failed in this turn.")]
    Bug,
    #[error(transparent)]
    Model(#[from] model::Error),
    #[error(transparent)]
    Hub(#[from] hub::Error),
}

/// What a conversation keeps between turns.
#[derive(Default)]
struct Runner {
    acp: Option<Acp>,
    custom: Custom,
}

/// Runs until the hub quits, and leaves no process behind. `errand` is the program that agents start as their bridge.
pub async fn host(hub: Arc<Hub>, errand: PathBuf) {
    let (mut events, mut turns, mut idle) = (
        hub.events(),
        JoinSet::new(),
        HashMap::<SessionId, (Runner, Instant)>::new(),
    );
    loop {
        for turn in hub.begin_turns() {
            let (hub, errand, (mut runner, _)) = (
                hub.clone(),
                errand.clone(),
                idle.remove(&turn.session)
                    .unwrap_or((Runner::default(), Instant::now())),
            );
            turns.spawn(async move {
                let outcome = AssertUnwindSafe(runner.take_turn(&hub, &errand, &turn))
                    .catch_unwind()
                    .await;
                (turn, runner, outcome.unwrap_or(Err(Error::Bug)))
            });
        }
        tokio::select! {
            () = hub.quitting.cancelled() => return turns.shutdown().await,
            Some(Ok((turn, runner, outcome))) = turns.join_next() => {
                idle.insert(turn.session, (runner, Instant::now()));
                hub.end_turn(turn, outcome.err().map(|cause| cause.to_string()).as_deref());
            }
            _ = events.recv() => {}
            () = tokio::time::sleep(IDLE / 10) => {}
        }
        idle.values_mut()
            .filter(|(_, since)| since.elapsed() > IDLE)
            .for_each(|(runner, _)| runner.acp = None);
        idle.retain(|id, (_, since)| {
            hub.conversation(*id).is_some() && !(since.elapsed() > IDLE && hub.rest(*id))
        });
    }
}

impl Runner {
    async fn take_turn(&mut self, hub: &Arc<Hub>, errand: &Path, turn: &Turn) -> Result<(), Error> {
        let prompt = Prompt::of(hub, turn).await;
        for words in &prompt.searches {
            call_tool(hub, turn, "web_search", json!({"query": words})).await;
        }
        if !prompt.is_for_the_agent {
            hub.keep_news(turn);
            return Ok(());
        }
        let mut transcript = Transcript::new(hub.clone(), turn.session);
        let outcome = if turn.conversation.agent == catalog::CUSTOM {
            self.acp = None;
            self.custom
                .take_turn(hub, turn, &prompt, &mut transcript)
                .await
        } else {
            self.custom = Custom::default();
            let running = self.acp.take().filter(|acp| acp.serves(turn));
            acp::take_turn(running, hub, errand, turn, &prompt, &mut transcript)
                .await
                .map(|acp| self.acp = acp)
        };
        transcript.end_message().await;
        outcome
    }
}

async fn call_tool(hub: &Arc<Hub>, turn: &Turn, name: &str, arguments: Value) -> tools::Finished {
    let caller = tools::Caller {
        hub: hub.clone(),
        session: turn.session,
        elicitations: None,
        cancelled: turn.cancelled.clone(),
        wants_data: false,
    };
    tools::run(caller, name, arguments).await
}
