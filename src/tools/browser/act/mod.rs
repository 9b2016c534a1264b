//! `browser_act`, which runs a batch of steps and reports their effect.

mod plan;
mod step;

use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use self::plan::{PlannedStep, StepArguments};
use super::Browsing;
use crate::browser::{self, Changes, Settled, View};
use crate::hub::Opening;
use crate::tools::reply::Reply;
use crate::tools::{Call, Cost, Failure, Family, Halt, Result, Subject, Tool, arguments};
use crate::wording::{Worded, Words};

/// No step starts with less than this left of the call's time.
const TIME_FOR_A_STEP: Duration = Duration::from_secs(10);

#[derive(Deserialize, JsonSchema)]
pub struct BrowserAct {
    steps: Vec<StepArguments>,
    browser: Option<String>,
}

struct Batch<'a> {
    browsing: Browsing<'a>,
    /// How many steps the call has.
    count: usize,
    /// The number of the last step that began, from 1.
    current: usize,
    /// What the steps so far have done, in the person's words.
    done: Vec<String>,
    /// How the page came to rest after the last action.
    settled: Settled,
    has_scrolled: bool,
}

impl Tool for BrowserAct {
    const NAME: &str = "browser_act";
    const DESCRIPTION: &str = "Act on the page with up to 25 steps; fill a whole form in one call. \
        Returns a line per step and what changed. Stops at a failure or a new page. Never pays. \
        Types no password, card or code, except a vault entry.";
    const DOING: &str = "Working in the page";
    const FAMILY: Family = Family::Browser;
    const COST: Cost = Cost::Free;
    const SUBJECT: Subject = Subject::CurrentPage;

    async fn run(self, call: &mut Call) -> Result<()> {
        let steps = arguments::plan(self.steps, StepArguments::plan)?;
        let mut batch = Batch {
            browsing: Browsing::begin(call, self.browser.as_deref(), Opening::Again).await?,
            count: steps.len(),
            current: 0,
            done: Vec::new(),
            settled: Settled::default(),
            has_scrolled: false,
        };
        let ended = batch.run(steps).await;

        batch.browsing.add_thumbnail();
        if !batch.done.is_empty() {
            batch.reply().summary = Some(batch.done.join(" "));
        }
        if let Err(halt) = ended {
            batch.report_halt(&halt).await;
            return Err(halt);
        }
        batch.report_steps_not_run();
        batch.show_effect().await
    }
}

impl Batch<'_> {
    fn reply(&mut self) -> &mut Reply {
        &mut self.browsing.call.reply
    }

    /// What the current step's lines start with.
    fn prefix(&self) -> String {
        arguments::step_prefix(self.current, self.count)
    }

    async fn run(&mut self, steps: Vec<PlannedStep>) -> Result<()> {
        for step in steps {
            let has_time = self.browsing.call.time_left() >= TIME_FOR_A_STEP + step.pause();
            if self.current > 0 && !has_time {
                self.reply().line("The call's time is nearly up.");
                break;
            }
            self.current += 1;
            self.take_step(step).await?;
            // The later steps were written for the page that has now gone.
            if self.settled.elsewhere {
                break;
            }
        }
        Ok(())
    }

    fn report_done(&mut self, line: Words) {
        let agent = format!("{}{}", self.prefix(), line.agent);
        self.reply().line(Words::apart(agent, &line.person));
        self.done.push(line.person);
    }

    /// Keeps the halt's place in the reply, and adds what the steps before it did.
    async fn report_halt(&mut self, halt: &Halt) {
        let prefix = match halt.failure() {
            Some(Failure::Browser(browser::Error::PersonDrives)) => return,
            Some(_) if self.count > 1 => format!("{}Failed: ", self.prefix()),
            _ => String::new(),
        };
        self.reply().reserve_ending(&prefix);
        self.report_steps_not_run();

        let can_be_read = self
            .browsing
            .access
            .tab()
            .is_ok_and(|tab| tab.can_be_read());
        if self.done.is_empty() || !can_be_read {
            return;
        }
        // A second failure would only hide the first, but the agent must hear of what now waits.
        if let Err(pending @ (Halt::Waiting { .. } | Halt::PopUp(_))) = self.show_effect().await {
            self.reply().line(pending.words());
        }
    }

    fn report_steps_not_run(&mut self) {
        let first = self.current + 1;
        let last = self.count;
        if first == last {
            self.reply().line(format!("Step {last} was not run."));
        } else if first < last {
            self.reply()
                .line(format!("Steps {first} to {last} were not run."));
        }
    }

    async fn show_effect(&mut self) -> Result<()> {
        if self.settled.busy {
            self.reply()
                .line("The page is still at work; wait for what you expect.");
        }
        let browsing = &mut self.browsing;
        if self.settled.elsewhere {
            return browsing.show_part(View::Outline, 1).await;
        }
        loop {
            match browsing.access.tab()?.changes(self.has_scrolled).await {
                Ok(changes) => {
                    browsing.show_heading()?;
                    show_changes(&mut browsing.call.reply, &changes);
                    return Ok(());
                }
                Err(browser::Error::PageChanged) => {
                    return browsing.show_part(View::Outline, 1).await;
                }
                Err(error) => browsing.recover_from(error).await?,
            }
        }
    }
}

fn show_changes(reply: &mut Reply, changes: &Changes) {
    let (unchanged, changed) = if changes.whole {
        ("Nothing in the outline changed.", "Changed:")
    } else {
        ("Nothing in view changed.", "New in view:")
    };
    if changes.lines.is_empty() {
        reply.line(unchanged);
    } else {
        reply.line(changed);
        reply.page(changes.lines.join("\n"));
    }
    if !changes.restyled.is_empty() {
        reply.line("Controls that gained a CSS class, in order:");
        reply.page(changes.restyled.join(", "));
    }
    if changes.is_cut {
        reply.line("More changed; browser_look shows it.");
    }
}
