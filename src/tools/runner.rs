//! Takes a call through the checks that all tools share, runs it, and records it as a step.

use std::panic::AssertUnwindSafe;
use std::time::Duration;

use futures::FutureExt;
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::browser::{browser_id, replay};
use super::reply::Replayed;
use super::stopped::obey_stop;
use super::{
    Call, Caller, Cost, Definition, Failure, Family, Finished, Halt, Result, Subject, arguments,
    near_misses,
};
use crate::browser;
use crate::guard::rules::ToolUse;
use crate::hub::{self, Spend, Step, kinds};
use crate::wording::{Worded, Words};

const LONGEST_NAME_QUOTED: usize = 60;
const TIME_FOR_A_PICTURE: Duration = Duration::from_secs(3);

/// Runs a call to its end. Once its step has begun, the step is finished whatever the tool does.
pub async fn run(caller: Caller, name: &str, arguments: Value) -> Finished {
    let Some(tool) = super::named(name) else {
        let name = name.chars().take(LONGEST_NAME_QUOTED).collect();
        return Finished::before_any_step(Failure::UnknownTool(name));
    };
    run_as_step(caller, tool, arguments)
        .await
        .unwrap_or_else(|error| Finished::before_any_step(error.into()))
}

async fn run_as_step(
    caller: Caller,
    tool: &'static Definition,
    arguments: Value,
) -> hub::Result<Finished> {
    let hub = caller.hub.clone();
    let stopped = hub.stop_signal(caller.session)?;
    let secrets = hub.secrets(caller.session)?;
    let step = hub.begin_step(caller.session, tool.name, tool.doing)?;

    let mut call = Call::new(caller);
    let halt = run_until_halted(&mut call, tool, arguments, stopped)
        .await
        .err();
    // A routine's mistake is in its file, which the person can mend only if they learn the cause.
    let halt = match halt {
        Some(halt)
            if call.replay.is_some() && matches!(halt.failure(), Some(Failure::Arguments(_))) =>
        {
            Some(Failure::Run(halt.outcome(), Words::same(halt.words().agent)).into())
        }
        other => other,
    };
    call.reply.start_with(hub.take_news(call.session));

    let findings = call
        .reply
        .findings
        .take()
        .map(|findings| secrets.redact_data(json!(findings)));
    let page = call
        .replay
        .is_some()
        .then(|| secrets.redact(&call.reply.page_text()));
    let (mut finished, line) = call.reply.finish(halt, &secrets);
    let record = call.recorder.finish(tool, finished.outcome);
    let step = Step {
        findings,
        call: Some(secrets.redact_data(json!(record))),
        ..step
    };
    let step = hub.finish_step(step, finished.outcome, line, finished.text.clone());
    let picturing = call
        .thumbnail
        .map(|thumbnail| tokio::spawn(thumbnail.add_to(step.clone(), hub)));
    if let Some(page) = page {
        // A routine's next step comes at once, and would be in the picture.
        if let Some(picturing) = picturing {
            let _ = tokio::time::timeout(TIME_FOR_A_PICTURE, picturing).await;
        }
        finished.replayed = Some(
            Replayed {
                step,
                page,
                ask: call.ask,
            }
            .into(),
        );
    }
    Ok(finished)
}

async fn run_until_halted(
    call: &mut Call,
    tool: &Definition,
    arguments: Value,
    stopped: CancellationToken,
) -> Result<()> {
    let cancelled = call.cancelled.clone();
    let out_of_time = call.out_of_time();
    // A batch on the computer ends by itself at a stop, and knows best how far it came.
    let is_ended_by_stop = tool.family != Family::Computer;
    let work = AssertUnwindSafe(check_and_run(call, tool, arguments)).catch_unwind();
    tokio::select! {
        // After a stop the work gets no further turn, even if what it waited for is ready.
        biased;
        () = stopped.cancelled(), if is_ended_by_stop => Err(Halt::Stopped),
        result = work => result.unwrap_or_else(|_panic| Err(Failure::Bug.into())),
        () = cancelled.cancelled() => Err(Failure::Cancelled.into()),
        () = out_of_time => Err(Failure::OutOfTime.into()),
    }
}

async fn check_and_run(call: &mut Call, tool: &Definition, given: Value) -> Result<()> {
    let schema = Value::from((tool.schema)());
    let mut given = arguments::conform(given, &schema);
    call.recorder.note_arguments(&given, &schema);
    call.reply.footnotes = near_misses::unknown_arguments(&given, &schema);

    let browser = browser_id(call, given["browser"].as_str()).name;
    call.wait_for_turn((tool.family == Family::Browser).then_some(&browser))
        .await;

    // Errand's own tools still tell a stopped agent where it stands, and refuse the rest themselves.
    if tool.family != Family::Errand {
        obey_stop(call, tool.family).await?;
    }
    if let Some(wanted) = use_to_judge(call, tool, &given) {
        call.obey_rules(&wanted).await?;
    }
    let is_browser_off = call
        .hub
        .conversation(call.session)
        .is_some_and(|conversation| !conversation.browser);
    if tool.family == Family::Browser && is_browser_off {
        call.ask(kinds::BrowserSwitch).await?;
    }
    let is_in_runs_way =
        tool.family == Family::Browser && browser.is_empty() && call.replay.is_none();
    if is_in_runs_way && let Some(name) = call.hub.routine_running_in(call.session) {
        return Err(Failure::RoutineHasBrowser(name).into());
    }
    replay::number_targets(call, &mut given).await?;
    let charge = charge_for(tool.cost, &given);
    let work = (tool.prepare)(given)?;
    if let Some((spend, item)) = charge {
        call.hub.spend(call.session, spend, &item)?;
    }
    match work(call).await {
        Err(halt) if finds_no_chromium(&halt) && call.hub.can_ask() => {
            call.ask(kinds::NoChromium).await
        }
        result => result,
    }
}

fn use_to_judge(call: &Call, tool: &Definition, given: &Value) -> Option<ToolUse> {
    let page = match tool.subject {
        Subject::JudgedByTool | Subject::Exempt => return None,
        Subject::NameAlone => None,
        Subject::CurrentPage => current_page(call, given["browser"].as_str()),
    };
    Some(ToolUse::of(tool.name, page.as_ref()))
}

/// While the person drives there is none, since a refusal would tell the agent where they are.
fn current_page(call: &Call, browser: Option<&str>) -> Option<url::Url> {
    let status = call.hub.running(&browser_id(call, browser))?.status();
    if status.person_drives {
        return None;
    }
    status.current()?.address.parse().ok()
}

/// The part of the budget that a call draws on, and what it pays for.
fn charge_for(cost: Cost, given: &Value) -> Option<(Spend, String)> {
    match cost {
        Cost::Free => None,
        Cost::Read => Some((Spend::Read, given["url"].to_string())),
        Cost::Search => {
            let mut search = given.clone();
            if let Some(arguments) = search.as_object_mut() {
                arguments.shift_remove("part");
            }
            Some((Spend::Search, search.to_string()))
        }
    }
}

fn finds_no_chromium(halt: &Halt) -> bool {
    matches!(
        halt.failure(),
        Some(Failure::Hub(hub::Error::Browser(
            browser::Error::NotInstalled
        )))
    )
}

#[cfg(test)]
mod tests {
    use schemars::JsonSchema;
    use serde::Deserialize;

    use super::*;
    use crate::hub::testing::TestHub;
    use crate::outcome::{FailureKind, Outcome};
    use crate::tools::Tool;

    /// Its name is that of no family, so only what it declares can count.
    #[derive(Deserialize, JsonSchema)]
    struct Panics {}

    impl Tool for Panics {
        const NAME: &str = "panics";
        const DESCRIPTION: &str = "";
        const DOING: &str = "Panicking";
        const FAMILY: Family = Family::Browser;
        const COST: Cost = Cost::Free;
        const SUBJECT: Subject = Subject::NameAlone;

        async fn run(self, call: &mut Call) -> Result<()> {
            call.reply.line("Half done.");
            panic!("a bug in a tool");
        }
    }

    static PANICS: Definition = Definition::of::<Panics>();

    async fn call_panics(test: &TestHub, session: hub::SessionId) -> Finished {
        run_as_step(Caller::new(test.hub.clone(), session), &PANICS, json!({}))
            .await
            .unwrap()
    }

    #[tokio::test]
    async fn a_tool_that_panics_still_ends_its_step() {
        let test = TestHub::new("");
        let session = test.session();
        let finished = call_panics(&test, session).await;

        let internal = Outcome::failed(FailureKind::Internal);
        assert_eq!(finished.outcome, internal);
        assert!(
            finished
                .text
                .as_str()
                .starts_with("Half done.\nErrand itself failed")
        );
        let steps = test.hub.steps(session, 0..=9).await;
        assert_eq!(steps.len(), 1);
        assert_eq!(steps[0].outcome, Some(internal));
        assert_eq!(steps[0].line.as_str(), "Errand itself failed in this call.");
    }

    #[tokio::test]
    async fn a_tool_obeys_its_familys_switch_whatever_its_name() {
        let test = TestHub::new("");
        let finished = call_panics(&test, test.conversation_without_browser()).await;
        assert_eq!(finished.outcome, Outcome::Waiting { refused: false });
        assert_eq!(
            test.hub.snapshot().asks[0].question,
            kinds::BrowserSwitch.into()
        );
    }

    #[tokio::test]
    async fn a_search_with_no_provider_is_not_worth_retrying() {
        let test = TestHub::new("search.naget.on = false\nsearch.duckduckgo.on = false");
        let caller = Caller::new(test.hub.clone(), test.session());
        let finished = run(caller, "web_search", json!({"query": "otters"})).await;
        assert_eq!(finished.outcome, Outcome::failed(FailureKind::Unavailable));
    }

    #[tokio::test]
    async fn a_rule_that_denies_a_tool_gives_the_outcome_denied() {
        let test = TestHub::new("[[rule]]\ntool = \"*\"\neffect = \"deny\"");
        assert_eq!(
            call_panics(&test, test.session()).await.outcome,
            Outcome::Denied
        );
    }
}
