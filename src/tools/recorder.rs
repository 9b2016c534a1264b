//! Gathers what a call was given and what it did, for its step in the history.
//!
//! Text that an agent meant for a password field is in no list of secrets, so redaction cannot find
//! it. The text of an action is therefore masked until the action is known to have been harmless.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::Definition;
use super::arguments::MOST_STEPS;
use crate::guard::secrets::MASK;
use crate::locator::{Locator, Performed};
use crate::outcome::Outcome;
use crate::store::history::{ActionRecord, CallRecord};

/// A call with larger arguments is stored without them.
const MOST_BYTES: usize = 256_000;

#[derive(Default)]
pub struct Recorder {
    /// Its `actions` stay empty until the end.
    record: CallRecord,
    actions: Vec<Action>,
}

struct Action {
    record: ActionRecord,
    may_keep_text: bool,
}

impl Recorder {
    /// Keeps only what the schema names. Each entry of `steps` becomes an action.
    pub fn note_arguments(&mut self, given: &Value, schema: &Value) {
        let mut arguments = known_fields(given, schema);
        let steps = arguments.shift_remove("steps").unwrap_or_default();
        for step in steps.as_array().into_iter().flatten().take(MOST_STEPS) {
            let mut arguments = known_fields(step, &schema["properties"]["steps"]["items"]);
            let action = arguments.shift_remove("action").unwrap_or_default();
            let record = ActionRecord {
                action: action.as_str().unwrap_or_default().into(),
                arguments,
                ..ActionRecord::default()
            };
            self.actions.push(Action {
                record,
                may_keep_text: false,
            });
        }
        self.record.arguments = Some(arguments);
    }

    /// Notes what the step at this index was done to. A step that types and then presses Enter is
    /// noted for its typing.
    pub fn note_performed(&mut self, index: usize, performed: &Performed) {
        let Some(action) = self.actions.get_mut(index) else {
            return;
        };
        if action.record.is_done {
            action.record.pressed_enter = true;
        } else {
            action.record.is_done = true;
            action.record.target.clone_from(&performed.target);
            action.record.destination.clone_from(&performed.destination);
            action.record.checked = performed.checked;
            action.may_keep_text = !performed.is_secret;
        }
    }

    /// This is for a tool that has no steps, and still has a target.
    pub fn note_single_action(&mut self, action: &str, target: Locator) {
        let record = ActionRecord {
            action: action.into(),
            is_done: true,
            target: Some(target),
            ..ActionRecord::default()
        };
        self.actions.push(Action {
            record,
            may_keep_text: false,
        });
    }

    pub fn note_address(&mut self, address: &str) {
        self.record.address = Some(address.into());
    }

    pub fn note_saved(&mut self, file: PathBuf) {
        self.record.saved = Some(file);
    }

    pub fn note_browser(&mut self, profile: Option<String>, is_new: bool) {
        self.record.profile = profile;
        self.record.is_first_page = is_new;
    }

    pub fn note_stopped_payment(&mut self, press: &str) {
        self.record.stopped_payment = Some(press.into());
    }

    /// Notes more of what the step at this index brought about.
    pub fn amend(&mut self, index: usize, amend: impl FnOnce(&mut ActionRecord)) {
        if let Some(action) = self.actions.get_mut(index) {
            amend(&mut action.record);
        }
    }

    /// The record has yet to be redacted.
    pub fn finish(self, tool: &Definition, outcome: Outcome) -> CallRecord {
        let mut record = self.record;
        for mut action in self.actions {
            if !action.may_keep_text {
                mask(&mut action.record.arguments, "text");
            }
            record.actions.push(action.record);
        }
        if let Some(arguments) = record
            .arguments
            .as_mut()
            .filter(|_| outcome != Outcome::Done)
        {
            for name in tool.sensitive {
                mask(arguments, name);
            }
        }
        if serde_json::to_vec(&record).is_ok_and(|json| json.len() > MOST_BYTES) {
            drop_arguments(&mut record);
        }
        record
    }
}

fn known_fields(given: &Value, schema: &Value) -> Map<String, Value> {
    let fields = given.as_object().into_iter().flatten();
    let known = fields.filter(|(name, _)| schema["properties"].get(name).is_some());
    known
        .map(|(name, value)| (name.clone(), value.clone()))
        .collect()
}

fn mask(arguments: &mut Map<String, Value>, name: &str) {
    if let Some(value) = arguments.get_mut(name) {
        *value = MASK.into();
    }
}

fn drop_arguments(record: &mut CallRecord) {
    const LONGEST_ACTION: usize = 40;
    record.arguments = None;
    for action in &mut record.actions {
        action.arguments.clear();
        // An action that the tool refused may be any text at all.
        action
            .action
            .truncate(action.action.floor_char_boundary(LONGEST_ACTION));
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::tools::named;

    fn recorder_for(tool: &str, given: Value) -> Recorder {
        let mut recorder = Recorder::default();
        recorder.note_arguments(&given, &(named(tool).unwrap().schema)().into());
        recorder
    }

    #[test]
    fn text_is_kept_only_where_it_went_into_an_ordinary_field() {
        let step = |text| json!({"action": "type", "ref": 4, "text": text, "password": "moss-58"});
        let steps = ["Ada", "moss-58", "moss-58"].map(step);
        let mut recorder = recorder_for("browser_act", json!({"steps": steps, "pin": "moss-58"}));
        recorder.note_performed(0, &Performed::default());
        recorder.note_performed(
            1,
            &Performed {
                is_secret: true,
                ..Performed::default()
            },
        );

        let record = recorder.finish(named("browser_act").unwrap(), Outcome::Done);
        assert_eq!(
            json!(record.actions[0].arguments),
            json!({"ref": 4, "text": "Ada"})
        );
        assert_eq!(record.actions.len(), 3);
        assert!(!json!(record).to_string().contains("moss-58"));
    }

    #[test]
    fn a_refused_value_of_a_setting_is_not_kept() {
        let value_after = |outcome| {
            let recorder = recorder_for("settings", json!({"action": "set", "value": "sk-123"}));
            recorder
                .finish(named("settings").unwrap(), outcome)
                .arguments
                .unwrap()["value"]
                .clone()
        };
        assert_eq!(value_after(Outcome::Done), "sk-123");
        assert_eq!(value_after(Outcome::Denied), MASK);
    }

    #[test]
    fn huge_arguments_are_left_out() {
        let recorder = recorder_for("web_search", json!({"query": "a".repeat(MOST_BYTES)}));
        assert_eq!(
            recorder
                .finish(named("web_search").unwrap(), Outcome::Done)
                .arguments,
            None
        );
    }
}
