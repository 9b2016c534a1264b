//! `browser_act`, which runs a batch of steps and reports their effect.

mod effects;
mod plan;
mod step;

use std::cmp::Ordering;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Deserialize;

use self::plan::{PlannedStep, StepArguments};
use super::Browsing;
use super::show::STILL_EMPTY;
use crate::browser::{self, Changes, Settled, View, Watch};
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
    watch: Watch,
    /// How many steps the call has.
    count: usize,
    /// The number of the last step that began, from 1.
    current: usize,
    /// The number of the last step that got as far as its action.
    attempted: usize,
    /// Whether the reply has said which steps were not run.
    has_ended: bool,
    /// The errors that the page threw, each with its step's number.
    errors: Vec<String>,
    /// What the steps so far have done, in the person's words.
    done: Vec<String>,
    /// How the page came to rest after the last action.
    settled: Settled,
    has_scrolled: bool,
    /// A press has led to another view of the same page, as a link in many apps does.
    has_changed_view: bool,
}

/// Why a batch ended before its last step.
#[derive(Clone, Copy)]
enum EarlyEnd {
    OutOfTime,
    OtherPage,
    Failure,
    PopUp,
    Waiting,
    Declined,
    PersonDrives,
    /// The call was stopped or cancelled, or its time ran out during a step.
    Interrupted,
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
        let browsing = Browsing::begin(call, self.browser.as_deref(), Opening::Again).await?;
        let mut batch = Batch {
            watch: browsing.access.watch_effects()?,
            browsing,
            count: steps.len(),
            current: 0,
            attempted: 0,
            has_ended: false,
            errors: Vec::new(),
            done: Vec::new(),
            settled: Settled::default(),
            has_scrolled: false,
            has_changed_view: false,
        };
        let ended = batch.run(steps).await;

        batch.browsing.add_thumbnail();
        if !batch.done.is_empty() {
            let done = Some(batch.done.join(" "));
            batch.reply().done_before.clone_from(&done);
            batch.reply().summary = done;
        }
        let shown = match ended {
            Ok(()) => batch.show_effect().await,
            Err(halt) => {
                batch.report_halt(&halt).await;
                Err(halt)
            }
        };
        if batch.browsing.access.tab().is_ok() {
            batch.report_effects();
            batch.quote_messages_and_errors();
        }
        shown
    }
}

/// A call that is stopped or runs out of time is dropped in the middle of a step.
impl Drop for Batch<'_> {
    fn drop(&mut self) {
        if !self.has_ended {
            self.reply().reserve_ending("");
            self.report_steps_not_run(EarlyEnd::Interrupted);
        }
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
                self.report_steps_not_run(EarlyEnd::OutOfTime);
                break;
            }
            self.current += 1;
            self.watch.begin_step(self.current);
            self.take_step(step).await?;
            self.report_effects();
            // The later steps were written for the page that has now gone.
            if self.settled.elsewhere {
                self.report_steps_not_run(EarlyEnd::OtherPage);
                break;
            }
        }
        self.has_ended = true;
        Ok(())
    }

    fn report_done(&mut self, line: Words) {
        let agent = format!("{}{}", self.prefix(), line.agent);
        self.reply().line(Words::apart(agent, &line.person));
        self.done.push(line.person);
    }

    /// Keeps the halt's place in the reply, and adds what the steps before it did.
    async fn report_halt(&mut self, halt: &Halt) {
        let end = EarlyEnd::of(halt);
        let prefix = match end {
            EarlyEnd::Failure if self.count > 1 => format!("{}Failed: ", self.prefix()),
            _ => String::new(),
        };
        self.reply().reserve_ending(&prefix);
        if matches!(end, EarlyEnd::PersonDrives) {
            return self.report_steps_not_run(end);
        }
        self.report_effects();
        self.report_steps_not_run(end);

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

    fn report_steps_not_run(&mut self, end: EarlyEnd) {
        self.has_ended = true;
        let first = match end {
            EarlyEnd::Failure => self.current + 1,
            _ => self.attempted + 1,
        };
        let last = self.count;
        let subject = match first.cmp(&last) {
            Ordering::Less => format!("Steps {first} to {last} were"),
            Ordering::Equal => format!("Step {last} was"),
            Ordering::Greater => return,
        };
        let reason = end.reason(self.current);
        self.reply()
            .line(format!("{subject} not run, because {reason}."));
    }

    async fn show_effect(&mut self) -> Result<()> {
        if self.settled.is_empty {
            self.reply().line(STILL_EMPTY);
        } else if self.settled.busy {
            self.reply()
                .line("The page is still at work; wait for what you expect.");
        }
        let browsing = &mut self.browsing;
        if !browsing.call.wants_page() {
            return browsing.show_heading();
        }
        if self.settled.elsewhere || self.has_changed_view {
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

impl EarlyEnd {
    fn of(halt: &Halt) -> Self {
        match halt {
            Halt::Failed(failure) => match **failure {
                Failure::Browser(browser::Error::PersonDrives) => Self::PersonDrives,
                _ => Self::Failure,
            },
            Halt::PopUp(_) => Self::PopUp,
            Halt::Waiting { .. } => Self::Waiting,
            Halt::Declined(_) => Self::Declined,
            Halt::Stopped | Halt::StillRunning(_) => Self::Interrupted,
        }
    }

    /// Completes "Step 3 was not run, because …".
    fn reason(self, step: usize) -> String {
        match self {
            Self::OutOfTime => "the call's time is nearly up; go on in a new call".into(),
            Self::OtherPage => format!("step {step} led to another page or tab"),
            Self::Failure => format!("step {step} failed"),
            Self::PopUp => "a pop-up holds the page".into(),
            Self::Waiting => "the person has to answer first".into(),
            Self::Declined => "the person said no".into(),
            Self::PersonDrives => "the person took over".into(),
            Self::Interrupted => format!("the call ended during step {step}"),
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
