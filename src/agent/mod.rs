//! Runs the agents of conversations. It listens to the hub, and takes the turns that are due.

mod acp;
mod attachments;
pub mod catalog;
pub mod connect;
mod custom;
mod error;
mod programs;
mod prompt;
mod transcript;

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use futures::FutureExt;
use serde_json::{Value, json};
use tokio::task::JoinSet;

use self::acp::AcpAgent;
use self::custom::CustomAgent;
use self::error::{Error, Result};
use self::prompt::Prompt;
use self::transcript::Transcript;
use crate::hub::{Hub, SessionId, Turn};
use crate::tools::{self, Caller};

/// The variable that binds a bridge to its conversation.
pub const TICKET_VARIABLE: &str = "ERRAND_CONVERSATION";
/// An agent's program ends after this long without a turn, and resumes at the next.
const IDLE_LIMIT: Duration = Duration::from_secs(15 * 60);

/// What a conversation keeps between turns.
#[derive(Default)]
struct Runner {
    acp: Option<AcpAgent>,
    custom: CustomAgent,
    /// The steps that had been replaced when it last had a turn.
    replaced: Vec<RangeInclusive<u32>>,
}

struct IdleRunner {
    runner: Runner,
    since: Instant,
}

struct EndedTurn {
    turn: Turn,
    runner: Runner,
    result: Result<()>,
}

/// Runs until the hub quits, and leaves no process behind. `errand` is the program that agents
/// start as their bridge.
pub async fn host(hub: Arc<Hub>, errand: PathBuf) {
    let mut events = hub.events();
    let mut turns = JoinSet::new();
    let mut idle = HashMap::<SessionId, IdleRunner>::new();
    loop {
        for turn in hub.begin_turns() {
            let runner = idle
                .remove(&turn.session)
                .map(|idle| idle.runner)
                .unwrap_or_default();
            turns.spawn(runner.run(hub.clone(), errand.clone(), turn));
        }
        tokio::select! {
            () = hub.quitting.cancelled() => return turns.shutdown().await,
            Some(Ok(ended)) = turns.join_next() => {
                let EndedTurn { turn, runner, result } = ended;
                idle.insert(turn.session, IdleRunner { runner, since: Instant::now() });
                let failure = result.err().map(|cause| cause.to_string());
                hub.end_turn(turn, failure.as_deref());
            }
            _ = events.recv() => {}
            () = tokio::time::sleep(IDLE_LIMIT / 10) => {}
        }
        release_unused(&hub, &mut idle);
    }
}

/// Drops the runners of deleted conversations, and winds down those that have been idle too long.
fn release_unused(hub: &Hub, idle: &mut HashMap<SessionId, IdleRunner>) {
    idle.retain(|session, idle| {
        if hub.conversation(*session).is_none() {
            return false;
        }
        if idle.since.elapsed() <= IDLE_LIMIT {
            return true;
        }
        idle.runner.acp = None;
        !hub.end_if_idle(*session)
    });
}

impl Runner {
    /// A panic ends the turn like any other failure.
    async fn run(mut self, hub: Arc<Hub>, errand: PathBuf, turn: Turn) -> EndedTurn {
        let work = AssertUnwindSafe(self.take_turn(&hub, &errand, &turn));
        let result = work.catch_unwind().await.unwrap_or(Err(Error::Bug));
        EndedTurn {
            turn,
            runner: self,
            result,
        }
    }

    async fn take_turn(&mut self, hub: &Arc<Hub>, errand: &Path, turn: &Turn) -> Result<()> {
        // An agent cannot forget a part of its history, so it starts afresh from the messages.
        if self.replaced != turn.conversation.replaced {
            *self = Self {
                replaced: turn.conversation.replaced.clone(),
                ..Self::default()
            };
        }
        let prompt = Prompt::of(hub, turn).await;
        for words in &prompt.searches {
            call_tool(hub, turn, "web_search", json!({"query": words})).await;
        }
        if !prompt.is_for_the_agent() {
            hub.keep_news(turn);
            return Ok(());
        }

        let mut transcript = Transcript::new(hub.clone(), turn);
        let result = if turn.conversation.agent == catalog::CUSTOM {
            self.acp = None;
            self.custom
                .take_turn(hub, turn, &prompt, &mut transcript)
                .await
        } else {
            self.custom = CustomAgent::default();
            self.take_acp_turn(hub, errand, turn, &prompt, &mut transcript)
                .await
        };
        transcript.end_message().await;
        result
    }

    /// The agent's program is kept for the next turn only if this one ends well.
    async fn take_acp_turn(
        &mut self,
        hub: &Hub,
        errand: &Path,
        turn: &Turn,
        prompt: &Prompt,
        transcript: &mut Transcript,
    ) -> Result<()> {
        let running = self.acp.take().filter(|agent| agent.can_take(turn));
        let agent = match running {
            Some(agent) => agent,
            None => {
                let starting = AcpAgent::start(hub, errand, turn);
                turn.cancelled
                    .run_until_cancelled(starting)
                    .await
                    .unwrap_or(Err(Error::NotStarted))?
            }
        };
        self.acp = agent.take_turn(hub, turn, prompt, transcript).await?;
        Ok(())
    }
}

async fn call_tool(hub: &Arc<Hub>, turn: &Turn, name: &str, arguments: Value) -> tools::Finished {
    let caller = Caller {
        cancelled: turn.cancelled.clone(),
        ..Caller::new(hub.clone(), turn.session)
    };
    tools::run(caller, name, arguments).await
}
