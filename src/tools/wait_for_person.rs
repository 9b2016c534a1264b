//! `wait_for_person`.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, timeout_at};

use super::browser::Browsing;
use super::stopped::{Standing, ask_if_stopped, refuse_without_asking};
use super::{Call, Cost, Family, Halt, Result, Subject, Tool};
use crate::hub::{BrowserId, Choice, Hub, Opening, Resolution, SessionId};
use crate::wording::Words;

/// This leaves time to show the page afterwards.
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Deserialize, JsonSchema)]
pub struct WaitForPerson {}

/// The tool's result as data.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Waited {
    /// This is `None` if nothing was asked, or the ask was withdrawn.
    pub choice: Option<Choice>,
}

impl Tool for WaitForPerson {
    const NAME: &str = "wait_for_person";
    const DESCRIPTION: &str =
        "Wait for the person's answer. Call it again while they have not answered.";
    const DOING: &str = "Waiting for you";
    const FAMILY: Family = Family::Errand;
    const COST: Cost = Cost::Free;
    const SUBJECT: Subject = Subject::Exempt;
    const ONLY_READS: bool = true;

    async fn run(self, call: &mut Call) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        wait_out_stop(call, deadline).await?;
        let resolution = wait(&call.hub, call.session, deadline).await?;
        let choice = resolution.as_ref().map(|resolution| resolution.choice);
        call.set_data(&Waited { choice });

        let mut news = call.hub.take_news(call.session);
        if news.is_empty() {
            news.push(match &resolution {
                // Another call has carried this news already, and it is still the answer to this one.
                Some(resolution) => resolution.words.clone(),
                None => {
                    Words::each(|reader| format!("Nothing is waiting for {}.", reader.person()))
                }
            });
        }
        // The person's last answer comes first, since a row has room for little more.
        let answers = Vec::from_iter(news.iter().rev().map(|news| news.person.as_str())).join(" ");
        call.reply.done_before = Some(answers.clone());
        call.reply.summary = Some(answers);
        call.reply.lines(news);

        let Some(name) = resolution.and_then(|resolution| resolution.browser) else {
            return Ok(());
        };
        if call
            .hub
            .running(&BrowserId::named(call.session, &name))
            .is_none()
        {
            return Ok(());
        }
        let mut browsing = Browsing::begin(call, Some(&name), Opening::Again).await?;
        browsing.show_when_settled().await
    }
}

/// A stopped agent waits for nothing but being let go on, since other answers may show it a page.
async fn wait_out_stop(call: &mut Call, deadline: Instant) -> Result<()> {
    loop {
        let ask = match ask_if_stopped(call, Family::Errand).await {
            Standing::Free => return Ok(()),
            Standing::Stopped => return Err(refuse_without_asking(call)),
            Standing::Asking(ask) => ask,
        };
        let subject = ask.question.subject();
        if timeout_at(deadline, ask.ended()).await.is_err() {
            return Err(still_waiting(&subject));
        }
    }
}

/// Waits until the person is not driving, and has answered an ask or has none left.
async fn wait(hub: &Hub, session: SessionId, deadline: Instant) -> Result<Option<Resolution>> {
    let mut events = hub.events();
    let mut resolution = None;
    loop {
        let asks = hub.open_asks(session);
        let is_driving = hub.person_drives_in(session);
        resolution = hub.take_last_resolution(session).or(resolution);
        let has_fresh_answer = resolution.is_some() && hub.has_news(session);
        if !is_driving && (asks.is_empty() || has_fresh_answer) {
            return Ok(resolution);
        }
        if timeout_at(deadline, events.recv()).await.is_err() {
            return Err(match asks.last() {
                Some(ask) if !is_driving => still_waiting(&ask.question.subject()),
                _ => still_waiting("they are driving the browser"),
            });
        }
    }
}

fn still_waiting(subject: &str) -> Halt {
    let agent = format!(
        "Waiting for the person: {subject}. That is still open; call wait_for_person again."
    );
    Halt::Waiting {
        words: Words::apart(agent, "Still waiting for you"),
        refused: false,
    }
}
