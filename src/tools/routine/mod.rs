//! `routine`, and the running of routines.

mod collect;
mod jobs;
mod results;
mod run;
mod step;

use schemars::JsonSchema;
use serde::Deserialize;

pub use self::jobs::host;
use super::arguments::{needs, positive, trimmed};
use super::stopped::obey_stop;
use super::{Call, Cost, Family, Result, Subject, Tool};
use crate::guard::outside::escape_controls;
use crate::hub::{Command, RoutineCommand, SaveRequest};
use crate::routine::inputs::{self, Inputs};
use crate::routine::{self, Routine, Verb, recording};
use crate::text::{shorten, squeeze};
use crate::wording::Words;

const LONGEST_LINE: usize = 200;

#[derive(Deserialize, JsonSchema)]
pub struct RoutineTool {
    action: Action,
    name: Option<String>,
    /// Each is name=value. To save, give the value that you used, or a date such as {today} or {last month}
    #[serde(default)]
    inputs: Vec<String>,
    /// The step to save from; show without a name numbers them
    from: Option<u32>,
    /// Such as every 2 hours, mon, thu at 9:00, or monthly on 1 at 8:00
    when: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Action {
    Save,
    Run,
    List,
    Show,
    Schedule,
    Delete,
}

impl Tool for RoutineTool {
    const NAME: &str = recording::TOOL;
    const DESCRIPTION: &str = "Save your browser steps since the last save as a routine, which runs again \
        without a model. If a run stops, finish by hand and save again. The person approves a schedule.";
    const DOING: &str = "Working on a routine";
    const FAMILY: Family = Family::Errand;
    const COST: Cost = Cost::Free;
    const SUBJECT: Subject = Subject::NameAlone;
    const SENSITIVE: &[&str] = &["inputs"];

    async fn run(self, call: &mut Call) -> Result<()> {
        if !matches!(self.action, Action::List | Action::Show) {
            obey_stop(call, Self::FAMILY).await?;
        }
        let inputs = inputs::parse(&self.inputs)?;
        let from = positive(self.from);
        let name = trimmed(self.name.as_deref());
        let needed_name = || needs(name, "name");
        match self.action {
            Action::List => {
                list(call);
                Ok(())
            }
            Action::Show => match name {
                Some(name) => show(call, name),
                None => show_recording(call, from).await,
            },
            Action::Save => save(call, needed_name()?, inputs, from).await,
            Action::Run => collect::run(call, needed_name()?, inputs).await,
            Action::Schedule => {
                let when = needs(self.when, "when, such as \"daily at 9:00\"")?
                    .parse::<routine::When>()?;
                let question = call
                    .hub
                    .plan_schedule(needed_name()?, when, inputs, false)?;
                call.ask(question).await
            }
            Action::Delete => {
                let name = needed_name()?;
                call.execute(Command::Routine(name.into(), RoutineCommand::Delete))
                    .await?;
                call.reply.line(format!("Deleted the routine \"{name}\"."));
                Ok(())
            }
        }
    }
}

async fn save(call: &mut Call, name: &str, inputs: Inputs, from: Option<u32>) -> Result<()> {
    let request = SaveRequest {
        name: name.into(),
        inputs,
        from,
        as_message: false,
    };
    let draft = call.hub.draft_routine(call.session, request).await?;
    call.execute(Command::KeepRoutine(draft.clone().into()))
        .await?;

    let did = if draft.replaces.is_some() {
        "Replaced"
    } else {
        "Saved"
    };
    let steps = draft.routine.steps.len();
    call.reply.line(format!(
        "{did} the routine \"{}\", with {steps} steps.",
        draft.name
    ));
    call.reply.summary = Some(format!("The routine “{}” has {steps} steps.", draft.name));
    call.reply.lines(cautions(&draft.routine));
    show_steps(call, &draft.routine);
    Ok(())
}

/// Says what may keep a later run from going through by itself.
pub fn cautions(routine: &Routine) -> Vec<String> {
    let mut cautions = Vec::new();
    for (number, step) in (1..).zip(&routine.steps) {
        if step.is_by_coordinates() {
            cautions.push(format!("Step {number} goes by coordinates, so it is fragile: another layout would move its target."));
        } else if step.verb == Verb::HandOver {
            cautions.push(format!("Step {number} waits for a person in every run."));
        }
    }
    if !routine.new_browser && routine.profile.is_none() && routine.message.is_none() {
        cautions.push("It began in a browser that was in use. A run in a new one has no sign-in from earlier steps.".into());
    }
    cautions
}

fn list(call: &mut Call) {
    let views = call.hub.routine_views();
    if views.is_empty() {
        call.reply.line("No routine is saved.");
    }
    for view in views {
        call.reply.line(match &view.routine {
            Ok(routine) => {
                let names = Vec::from_iter(routine.inputs.keys().map(String::as_str)).join(", ");
                let inputs = if names.is_empty() {
                    "no inputs".into()
                } else {
                    format!("inputs {names}")
                };
                format!(
                    "\"{}\": {} steps, {inputs}. {}.",
                    view.name,
                    routine.lines().len(),
                    view.standing()
                )
            }
            Err(error) => format!("\"{}\" cannot be read. {error}", view.name),
        });
    }
    call.reply.summary = Some("Listed the routines.".into());
}

fn show(call: &mut Call, name: &str) -> Result<()> {
    let (entry, routine) = call.hub.routine(name)?;
    call.reply.line(format!(
        "The routine \"{}\" is in {}.",
        entry.name,
        entry.path.display()
    ));
    show_steps(call, &routine);
    if let Some(view) = call
        .hub
        .routine_views()
        .iter()
        .find(|view| view.name == entry.name)
    {
        call.reply.line(format!("{}.", view.standing()));
        if let Some((_, time, line)) = view.run_lines().next() {
            call.reply
                .line(format!("The last run was on {time}: {line}"));
        }
    }
    Ok(())
}

async fn show_recording(call: &mut Call, from: Option<u32>) -> Result<()> {
    let steps = call.hub.recording(call.session, from).await?.steps;
    if steps.is_empty() {
        return Err(routine::Error::NothingToSave.into());
    }
    call.reply.line(Words::apart(
        "A save would keep these. Give one's number as from to leave out those before it.",
        "Listed the steps that a routine would keep.",
    ));
    call.reply.page(numbered(
        steps
            .iter()
            .map(|(number, step)| (*number as usize, step.to_string())),
    ));
    Ok(())
}

/// The steps quote names from pages, so they are marked as a page's text is.
fn show_steps(call: &mut Call, routine: &Routine) {
    let mut text = numbered((1..).zip(routine.lines()));
    if !routine.inputs.is_empty() {
        text += &format!(
            "\nInputs: {}",
            shorten(
                &squeeze(&inputs::as_pairs(&routine.inputs).join(", ")),
                2_000
            )
        );
    }
    call.reply.page(text);
}

fn numbered(steps: impl Iterator<Item = (usize, String)>) -> String {
    let line = |(number, step): (usize, String)| {
        format!(
            "{number}. {}",
            escape_controls(&shorten(&squeeze(&step), LONGEST_LINE))
        )
    };
    Vec::from_iter(steps.map(line)).join("\n")
}
