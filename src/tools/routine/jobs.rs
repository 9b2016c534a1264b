//! Takes the runs that a schedule or the person has started.

use std::sync::Arc;

use super::results::digest_of;
use super::run::take_steps;
use crate::hub::{Hub, Report, Run};
use crate::outcome::{FailureKind, Outcome};
use crate::store::conversation::kind;
use crate::tools::Failure;
use crate::wording::{Worded, Words};

/// Runs until the hub quits.
pub async fn host(hub: Arc<Hub>) {
    while let Some(Some(run)) = hub.quitting.run_until_cancelled(hub.next_job()).await {
        let hub = hub.clone();
        tokio::spawn(async move {
            let report = match run.routine.message {
                Some(_) => converse(&hub, &run).await,
                None => take_steps(&hub, &run, None).await,
            };
            tokio::task::spawn_blocking(move || hub.end_run(run, &report));
        });
    }
}

/// The run ends once the agent has answered and nothing waits for the person.
async fn converse(hub: &Hub, run: &Run) -> Report {
    let mut events = hub.events();
    if let Err(error) = hub.send_jobs_message(run) {
        let failure = Failure::from(error);
        return Report::new(failure.outcome(), failure.words());
    }
    while hub.is_under_way(run.session) {
        let _ = events.recv().await;
    }

    let conversation = hub.conversation(run.session).unwrap_or_default();
    if hub.is_stopped(run.session) || !conversation.stopped.is_empty() {
        return Report::new(Outcome::Stopped, Words::same("You stopped it."));
    }
    if hub.quitting.is_cancelled() {
        return Report::new(
            Failure::Cancelled.outcome(),
            Words::same("Errand ended during this run."),
        );
    }
    if conversation.answered < conversation.asked {
        return Report::new(
            Outcome::failed(FailureKind::Other),
            Words::same("The agent gave no answer."),
        );
    }
    let messages = hub.messages(run.session).await;
    let reply = messages.iter().rfind(|step| step.tool == kind::REPLY);
    Report {
        reading: digest_of(reply.map(|reply| reply.details.as_str().into())),
        ..Report::new(Outcome::Done, Words::same("The agent answered."))
    }
}
