//! Makes a routine from the steps in a session's history.

use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use serde_json::{Map, Value, json};

use super::inputs::{self, Inputs};
use super::{Error, MOST_STEPS, Message, Result, Routine, Step, VERSION, Verb, address};
use crate::guard::secrets::MASK;
use crate::guard::words::pattern;
use crate::outcome::Outcome;
use crate::store::history::{self, ActionRecord, CallRecord};

/// The tool whose steps mark where a recording begins.
pub const TOOL: &str = "routine";
/// The `action` of such a step: a routine was saved, or a run began.
pub const SAVED: &str = "save";
pub const STARTED: &str = "start";

/// Arguments that mean something only in the session that they were used in.
const PASSING: [&str; 9] = [
    "ref",
    "name",
    "to_ref",
    "enter",
    "browser",
    "profile",
    "timeout",
    "action",
    "save_sign_in",
];

/// The steps that a routine would have.
#[derive(Debug, Clone, Default)]
pub struct Recording {
    /// Each step comes with the number of the session's step that it is from.
    pub steps: Vec<(u32, Step)>,
    /// The name and the values of the run that these steps began with, if they did.
    pub run: Option<(String, Inputs)>,
    began_in_new_browser: bool,
    profile: Option<String>,
    /// The pattern of the page that the last step ended at.
    place: Option<String>,
    /// The last screenshot, which a step by coordinates needs before it.
    screenshot: Option<Step>,
    /// The name of the press that was last stopped for paying, while that is the last step.
    payment: Option<String>,
}

impl Recording {
    /// Without `from`, it begins after the last save, or with the last run.
    pub fn of(history: &[history::Step], from: Option<u32>) -> Result<Self> {
        let calls: Vec<_> = history
            .iter()
            .filter_map(|step| Some((step, step.call_record()?)))
            .collect();
        let argument = |call: &CallRecord, name: &str| call.arguments.as_ref()?.get(name).cloned();
        let marker = calls.iter().rfind(|(step, call)| {
            let is_marker =
                argument(call, "action").is_some_and(|action| action == SAVED || action == STARTED);
            step.tool == TOOL && step.outcome == Some(Outcome::Done) && is_marker
        });
        let first = from.unwrap_or_else(|| marker.map_or(0, |(step, _)| step.number));
        // A sub-agent's browser has a name, and only one browser's steps make a job.
        let browser_of = |call: &CallRecord| argument(call, "browser");
        let last_in_browser = calls.iter().rfind(|(_, call)| call.address.is_some());
        let browser = last_in_browser.and_then(|(_, call)| browser_of(call));

        let mut recording = Self::default();
        let mut address_before = None;
        for (step, call) in &calls {
            if call.address.is_some() && browser_of(call) != browser {
                continue;
            }
            if step.number >= first {
                recording.add_call(step, call, address_before)?;
            }
            address_before = call.address.as_deref().or(address_before);
        }
        if let Some((step, call)) = marker
            && step.number >= first
            && argument(call, "action").is_some_and(|action| action == STARTED)
        {
            let read = |name| argument(call, name).unwrap_or_default();
            let values = serde_json::from_value(read("inputs")).unwrap_or_default();
            recording.run = read("name").as_str().map(|name| (name.into(), values));
        }
        Ok(recording)
    }

    fn add_call(
        &mut self,
        step: &history::Step,
        call: &CallRecord,
        address_before: Option<&str>,
    ) -> Result<()> {
        let number = step.number;
        let steps = steps_of(step, call)?;
        if call.arguments.is_none() && !steps.is_empty() {
            return Err(Error::NotRecorded(number));
        }
        for (mut next, address) in steps {
            if next.verb == Verb::Screenshot {
                self.screenshot = Some(Step {
                    save: None,
                    ..next.clone()
                });
                if next.save.is_none() {
                    continue;
                }
            }
            if self.place.is_none() && next.verb != Verb::Read {
                self.begin(number, &next, call, address_before)?;
            }
            if next.verb.is_action() {
                self.make_way_for(number, &next);
            }
            next.ends_at = self.move_to(address.as_deref(), next.verb);
            self.push(number, next)?;
        }
        if let Some(press) = &call.stopped_payment {
            let reason = Some(format!("Press “{press}” to pay."));
            if self.payment.replace(press.clone()).is_none() {
                self.steps.push((
                    number,
                    Step {
                        reason,
                        ..Step::new(Verb::HandOver)
                    },
                ));
            }
        }
        if call.address.is_some() {
            self.profile.clone_from(&call.profile);
        }
        Ok(())
    }

    /// A recording that begins in the middle of a visit opens that page first.
    fn begin(
        &mut self,
        number: u32,
        first: &Step,
        call: &CallRecord,
        address: Option<&str>,
    ) -> Result<()> {
        self.began_in_new_browser = call.is_first_page;
        if first.verb == Verb::Open || address.is_none() {
            return Ok(());
        }
        let open = Step {
            url: address.map(Into::into),
            ends_at: self.move_to(address, Verb::Open),
            ..Step::new(Verb::Open)
        };
        self.push(number, open)
    }

    /// Takes out what only led up to this action, and adds what it needs.
    fn make_way_for(&mut self, number: u32, action: &Step) {
        let was_let_through = self.payment.is_some()
            && self.payment.as_ref() == action.target.as_ref().map(|target| &target.name);
        if was_let_through {
            self.steps.pop();
        }
        let is_search = |(_, step): &mut (u32, Step)| {
            step.verb == Verb::Look
                && step.find.is_some()
                && step.save.is_none()
                && step.ends_at.is_none()
        };
        while self.steps.pop_if(is_search).is_some() {}
        if action.is_by_coordinates() {
            self.steps.extend(
                self.screenshot
                    .take()
                    .map(|screenshot| (number, screenshot)),
            );
        }
    }

    /// Gives the pattern of the address, if the step is to state it.
    fn move_to(&mut self, address: Option<&str>, verb: Verb) -> Option<String> {
        let place = address::pattern_of(address?)?;
        let before = self.place.replace(place.clone());
        (verb == Verb::Open || before.as_ref() != Some(&place)).then_some(place)
    }

    fn push(&mut self, number: u32, mut step: Step) -> Result<()> {
        let is_masked =
            |text: &Option<String>| text.as_ref().is_some_and(|text| text.contains(MASK));
        if step.verb == Verb::Type && is_masked(&step.text) {
            let field = step
                .target
                .map_or("the field".into(), |target| format!("“{}”", target.name));
            let reason = Some(format!("Fill in {field}."));
            step = Step {
                reason,
                ends_at: step.ends_at,
                ..Step::new(Verb::HandOver)
            };
        } else if [&step.url, &step.text, &step.code]
            .into_iter()
            .any(is_masked)
        {
            return Err(Error::HoldsSecret(number));
        }
        for text in step.texts() {
            *text = inputs::escape(text);
        }
        step.url = step.url.as_deref().map(inputs::escape);
        self.payment = None;
        self.steps.push((number, step));
        Ok(())
    }

    /// `earlier` is the routine whose run these steps began with. Its inputs stay.
    pub fn into_routine(
        self,
        wanted: &Inputs,
        earlier: Option<&Routine>,
        today: Date,
    ) -> Result<Routine> {
        let signs_in = self
            .steps
            .iter()
            .any(|(_, step)| step.secret.is_some() || step.verb == Verb::HandOver);
        let mut routine = Routine {
            version: VERSION,
            new_browser: self.began_in_new_browser || signs_in,
            profile: self.profile,
            steps: self.steps.into_iter().map(|(_, step)| step).collect(),
            ..Routine::default()
        };
        match routine.steps.len() {
            0 => return Err(Error::NothingToSave),
            count if count > MOST_STEPS => return Err(Error::TooManySteps),
            _ => routine.add_inputs(wanted, today)?,
        }
        if let (Some(earlier), Some((_, values))) = (earlier, &self.run) {
            routine.uses = earlier.uses.clone();
            for (name, default) in &earlier.inputs {
                let value = values
                    .get(name)
                    .filter(|_| inputs::find(wanted, name).is_none());
                if value.is_some_and(|value| routine.replace_value(value, name)) {
                    routine.inputs.insert(name.clone(), default.clone());
                }
            }
        }
        Ok(routine)
    }

    /// Makes a routine that sends the message again, and may use what these steps did.
    pub fn into_message(
        self,
        mut message: Message,
        wanted: &Inputs,
        today: Date,
    ) -> Result<Routine> {
        let steps = Routine {
            profile: self.profile,
            steps: self.steps.into_iter().map(|(_, step)| step).collect(),
            ..Routine::default()
        };
        message.text = inputs::escape(&message.text);
        let mut routine = Routine {
            version: VERSION,
            uses: steps.needs(),
            message: Some(message),
            ..Routine::default()
        };
        routine.add_inputs(wanted, today)?;
        Ok(routine)
    }
}

/// Gives the steps that a call took, each with the address at which it ended.
fn steps_of(step: &history::Step, call: &CallRecord) -> Result<Vec<(Step, Option<String>)>> {
    let not_recorded = || Error::NotRecorded(step.number);
    if step.tool == Verb::Click.tool() {
        let done = call.actions.iter().filter(|action| action.is_done);
        let steps: Option<Vec<_>> = done.map(steps_of_action).collect();
        return Ok(steps.ok_or_else(not_recorded)?.concat());
    }

    let arguments = call.arguments.clone().unwrap_or_default();
    let is_done = step.outcome == Some(Outcome::Done);
    let is_waiting = matches!(step.outcome, Some(Outcome::Waiting { .. }));
    let verb = match (&*step.tool, arguments.get("action").and_then(Value::as_str)) {
        ("browser_handover", _) if is_waiting => Verb::HandOver,
        _ if !is_done => return Ok(Vec::new()),
        ("browser_open", _) => Verb::Open,
        ("browser_look", _) => Verb::Look,
        ("web_read", _) => Verb::Read,
        ("browser_screenshot", _) => Verb::Screenshot,
        ("browser_script", _) => Verb::Script,
        ("browser_tabs", Some("switch")) => Verb::SwitchTab,
        ("browser_tabs", Some("close")) => Verb::CloseTab,
        _ => return Ok(Vec::new()),
    };
    let mut own = step_with(json!(verb), arguments).ok_or_else(not_recorded)?;
    own.target = call
        .actions
        .first()
        .and_then(|action| action.target.clone())
        .map(Into::into);
    if is_idle_look(&own) {
        return Ok(Vec::new());
    }
    // Where the person leaves the browser, or which tab shows after one has closed, is not recorded.
    let address = call
        .address
        .clone()
        .filter(|_| !matches!(verb, Verb::HandOver | Verb::CloseTab));
    Ok(vec![(own, address)])
}

/// The outline shows an agent what it can do, and the developer's views why a page fails.
fn is_idle_look(step: &Step) -> bool {
    let is_reading = match step.view.as_deref() {
        None | Some("outline") => step.find.is_some() || step.question.is_some(),
        Some(view) => !["console", "network", "element"].contains(&view),
    };
    step.verb == Verb::Look && !is_reading && step.save.is_none()
}

/// Enter is a step of its own, so that a run can tell whether it has been pressed.
fn steps_of_action(action: &ActionRecord) -> Option<Vec<(Step, Option<String>)>> {
    let is_given = |name: &str| action.arguments.get(name).is_some_and(|value| *value != 0);
    let names_target = is_given("ref") || is_given("name");
    let mut step = step_with(json!(action.action), action.arguments.clone())?;
    if step.verb == Verb::Wait && step.text.is_none() {
        step.text = action
            .arguments
            .get("name")
            .and_then(Value::as_str)
            .map(Into::into);
    }
    if names_target || (step.verb == Verb::Type && step.x.is_none()) {
        step.target = action.target.clone().map(Into::into);
        (step.x, step.y) = (None, None);
    }
    if step.verb == Verb::Drag && (is_given("to_ref") || step.to_x.is_none()) {
        step.to = action.destination.clone().map(Into::into);
        (step.text, step.to_x, step.to_y) = (None, None, None);
    }
    step.checked = action
        .checked
        .filter(|_| step.verb == Verb::Click && step.target.is_some());
    if step.secret.is_some() {
        step.text = None;
    }
    if step.lack().is_some() {
        return None;
    }

    let mut steps = vec![(step, None)];
    if action.pressed_enter {
        steps.push((
            Step {
                text: Some("Enter".into()),
                ..Step::new(Verb::Press)
            },
            None,
        ));
    }
    let (last, address) = steps.last_mut()?;
    last.sends.clone_from(&action.sends);
    last.requests_may_fail = action.has_failed_request.then_some(true);
    address.clone_from(&action.address);
    Some(steps)
}

fn step_with(verb: Value, mut arguments: Map<String, Value>) -> Option<Step> {
    // A run gives a file this number where an earlier run has left one.
    static NUMBERED: LazyLock<Regex> = LazyLock::new(|| pattern(r" \([0-9]+\)(\.\w+)$"));

    // Some models fill in every field.
    arguments.retain(|name, value| {
        !PASSING.contains(&name.as_str()) && *value != 0 && (*value != false || name == "numbers")
    });
    for (one, other) in [("x", "y"), ("y", "x"), ("to_x", "to_y"), ("to_y", "to_x")] {
        if arguments.contains_key(one) {
            arguments.entry(other).or_insert(0.into());
        }
    }
    arguments.insert("do".into(), verb);
    let mut step: Step = serde_json::from_value(arguments.into()).ok()?;
    step.save = step.save.map(|file| NUMBERED.replace(&file, "$1").into());
    Some(step)
}
