//! A routine's step as a call of one of the tools.

use serde_json::{Map, Value, json};

use crate::routine::{Step, Verb};
use crate::tools::browser::replay::Replay;

/// These tell how a step is found and checked, and are no tool's arguments.
const OWN_FIELDS: [&str; 7] = [
    "do",
    "target",
    "to",
    "checked",
    "sends",
    "requests_may_fail",
    "ends_at",
];
/// It stands in for a target's number until the target has been found.
const SOME_NUMBER: u32 = 1;

pub fn arguments_of(step: &Step, profile: Option<&str>) -> Value {
    let mut fields: Map<String, Value> = serde_json::from_value(json!(step)).unwrap_or_default();
    fields.retain(|name, value| !value.is_null() && !OWN_FIELDS.contains(&name.as_str()));
    let mut arguments = Value::from(fields);
    for (name, target) in [("ref", &step.target), ("to_ref", &step.to)] {
        if target.is_some() {
            arguments[name] = SOME_NUMBER.into();
        }
    }
    match step.verb {
        Verb::Open => arguments["profile"] = profile.into(),
        Verb::SwitchTab => arguments["action"] = "switch".into(),
        Verb::CloseTab => arguments["action"] = "close".into(),
        verb if verb.is_action() => {
            arguments["action"] = json!(verb);
            return json!({"steps": [arguments]});
        }
        _ => {}
    }
    arguments
}

pub fn replay_of(step: &Step, wants_page: bool) -> Replay {
    Replay {
        target: step.target.clone().map(Into::into),
        destination: step.to.clone().map(Into::into),
        checked: step.checked,
        wants_page,
    }
}
