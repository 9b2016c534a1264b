use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;
use tokio::time::{Instant, timeout_at};

use super::browsing::Browsing;
use super::flow::proceed;
use super::{Call, Result, Tool};
use crate::browser::View;
use crate::hub::{BrowserId, Opening};

/// Leaves time to show the page afterwards.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Deserialize, JsonSchema)]
pub struct WaitForPerson {}

impl Tool for WaitForPerson {
    const NAME: &str = "wait_for_person";
    const DESCRIPTION: &str =
        "Wait for the person's answer. Call it again while they have not answered.";
    const DOING: &str = "Waiting for you";
    const ONLY_READS: bool = true;

    async fn run(self, call: &mut Call) -> Result<()> {
        let (hub, session, deadline) = (call.hub.clone(), call.session, Instant::now() + PATIENCE);
        let (mut events, mut outcome) = (hub.events(), None);
        loop {
            let (asks, drives) = (hub.open_asks(session), hub.person_drives_in(session));
            outcome = hub.take_last_outcome(session).or(outcome);
            if !drives && (asks.is_empty() || (outcome.is_some() && hub.has_news(session))) {
                break;
            }
            if timeout_at(deadline, events.recv()).await.is_err() {
                let subject = asks.last().filter(|_| !drives).map_or_else(
                    || "they are driving the browser".into(),
                    |ask| ask.question.subject(),
                );
                call.reply.line(format!(
                    "Waiting for the person: {subject}. That is still open; call wait_for_person again."
                ));
                (call.reply.summary, call.reply.is_waiting) =
                    (Some("Still waiting for you".into()), true);
                return Ok(());
            }
        }
        let (ending, browser) = outcome.unzip();
        if !hub.has_news(session) {
            call.reply
                .line(ending.unwrap_or_else(|| "Nothing is waiting for the person.".into()));
        }
        call.tell_news();
        if let Some(name) = browser.flatten().filter(|name| {
            hub.running(&BrowserId {
                session,
                name: name.clone(),
            })
            .is_some()
        }) {
            let mut browsing = Browsing::begin(call, Some(&name), Opening::Again).await?;
            let mut mark = browsing.turn.mark()?;
            proceed!(browsing.settle(&mut mark).await, ());
            browsing.show_part(View::Outline, 1).await?;
            browsing.picture_later();
        }
        Ok(())
    }
}
