//! Flat schemas that every client takes, and arguments read as models really write them.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use serde_path_to_error::Segment;

use super::{Failure, Halt, Result, near_misses};
use crate::keys::{self, Key, Shortcut};
use crate::wording::Worded;

pub const MOST_STEPS: usize = 25;
const LONGEST_TEXT: usize = 100_000;
/// A parser's complaint may quote the whole argument, so it is cut to this many characters.
const LONGEST_CAUSE: usize = 400;
/// These are the keywords that every client passes on to its model.
const KEYWORDS: [&str; 6] = [
    "type",
    "description",
    "properties",
    "items",
    "required",
    "enum",
];

pub fn schema<T: JsonSchema>() -> Map<String, Value> {
    let generator = SchemaSettings::draft07()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator();
    let mut schema = generator.into_root_schema_for::<T>().to_value();
    simplify(&mut schema);
    let mut schema = schema.as_object().cloned().unwrap_or_default();
    schema
        .entry("properties")
        .or_insert_with(|| Map::new().into());
    schema
}

/// Keeps only the common keywords, and says "optional" by `required` alone.
fn simplify(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    keywords.retain(|keyword, _| KEYWORDS.contains(&keyword.as_str()));
    for (keyword, value) in keywords {
        match (keyword.as_str(), &mut *value) {
            ("type", Value::Array(kinds)) => *value = kinds.swap_remove(0),
            ("enum", Value::Array(choices)) => choices.retain(|choice| !choice.is_null()),
            ("properties", Value::Object(properties)) => properties.values_mut().for_each(simplify),
            ("items", items) => simplify(items),
            _ => {}
        }
    }
}

pub fn read<T: DeserializeOwned>(given: Value) -> Result<T> {
    serde_path_to_error::deserialize(given).map_err(|error| {
        let cause: String = error
            .inner()
            .to_string()
            .chars()
            .take(LONGEST_CAUSE)
            .collect();
        match error.path().iter().next_back() {
            Some(Segment::Map { key }) if matches!(key.as_str(), "ref" | "to_ref") => bad(format!(
                "{} takes a number from the outline, such as 12, and no name or selector",
                error.path()
            )),
            Some(_) => bad(format!("{}: {cause}", error.path())),
            None => bad(cause),
        }
    })
}

/// Turns "12" into 12, one step into a list of one, "Double-Click" into "double_click", and so on.
/// A value that cannot be made to fit is left for [`read`] to report.
pub fn conform(value: Value, schema: &Value) -> Value {
    match (schema["type"].as_str().unwrap_or_default(), value) {
        ("object", Value::Null) => Map::new().into(),
        ("object", Value::Object(fields)) => conform_fields(fields, schema).into(),
        ("array", Value::Array(items)) => items
            .into_iter()
            .map(|item| conform(item, &schema["items"]))
            .collect(),
        ("array", Value::String(text)) if text.trim_start().starts_with(['[', '{']) => {
            match serde_json::from_str(&text) {
                Ok(parsed) => conform(parsed, schema),
                Err(_) => text.into(),
            }
        }
        ("array", one) => [conform(one, &schema["items"])].into(),
        ("integer" | "number" | "boolean", Value::String(text)) => {
            serde_json::from_str(&without_marks(&text)).unwrap_or(text.into())
        }
        ("integer", Value::Number(number)) => match number.as_f64() {
            Some(whole) if whole.fract() == 0. => (whole as i64).into(),
            _ => number.into(),
        },
        ("string", Value::String(text)) => match schema["enum"].as_array() {
            Some(choices) => {
                let word = text.trim().to_lowercase().replace([' ', '-'], "_");
                near_misses::meant_choice(word, choices).into()
            }
            None => text.into(),
        },
        ("string", plain @ (Value::Number(_) | Value::Bool(_))) => plain.to_string().into(),
        (_, value) => value,
    }
}

/// The outline writes an element's number as `[12]`, and other tools write `e12` or `ref=e12`.
fn without_marks(number: &str) -> String {
    let number = number.trim().trim_matches(['[', ']']).to_lowercase();
    let digits = number
        .trim_start_matches("ref")
        .trim_start_matches(['=', '_', '@', '#', 'e']);
    digits.into()
}

fn conform_fields(mut fields: Map<String, Value>, schema: &Value) -> Map<String, Value> {
    // An empty text clears a field. Any other empty argument was only filled in.
    let may_be_empty =
        |name: &str| matches!(name, "text" | "value") && schema["properties"].get("text").is_some();
    fields.retain(|name, value| !value.is_null() && (value != "" || may_be_empty(name)));

    let mut conformed = Map::new();
    for (name, value) in near_misses::rename(fields, schema) {
        let value = conform(value, &schema["properties"][&name]);
        conformed.insert(name, value);
    }
    conformed
}

/// Plans every step before any is run, so that a bad one spoils nothing.
pub fn plan<Step, Planned>(
    steps: Vec<Step>,
    plan_one: impl Fn(Step) -> Result<Planned>,
) -> Result<Vec<Planned>> {
    let count = steps.len();
    if !(1..=MOST_STEPS).contains(&count) {
        return Err(bad(format!(
            "steps takes 1 to {MOST_STEPS} steps, not {count}"
        )));
    }
    let mut planned = Vec::new();
    for (number, step) in (1..).zip(steps) {
        planned.push(plan_one(step).map_err(|halt| bad_step(number, &halt))?);
    }
    Ok(planned)
}

fn bad_step(number: usize, halt: &Halt) -> Halt {
    let cause = match halt.failure() {
        Some(Failure::Arguments(cause)) => cause.clone(),
        _ => halt.words().agent,
    };
    let cause = cause.trim_end_matches('.');
    bad(format!("step {number}: {cause}. No step was run"))
}

/// What a step's lines start with. The only step of a call has no number.
pub fn step_prefix(number: usize, count: usize) -> String {
    if count > 1 {
        format!("{number}. ")
    } else {
        String::new()
    }
}

/// `cause` completes "The arguments do not fit: …".
pub fn bad(cause: impl Into<String>) -> Halt {
    Failure::Arguments(cause.into()).into()
}

pub fn needs<T>(value: Option<T>, what: &str) -> Result<T> {
    value.ok_or_else(|| bad(format!("it needs {what}")))
}

/// Text that is only space counts as not given.
pub fn trimmed(given: Option<&str>) -> Option<&str> {
    given.map(str::trim).filter(|text| !text.is_empty())
}

/// Some models fill in every field, so 0 counts as not given.
pub fn positive<T: Default + PartialOrd>(given: Option<T>) -> Option<T> {
    given.filter(|number| *number > T::default())
}

pub fn check_length(text: Option<&str>) -> Result<()> {
    if text.is_some_and(|text| text.chars().count() > LONGEST_TEXT) {
        return Err(bad(format!("text takes up to {LONGEST_TEXT} characters")));
    }
    Ok(())
}

/// Here too, 0 counts as not given.
pub fn amount(given: Option<f64>, usual: f64, most: f64) -> Result<f64> {
    let amount = given.filter(|amount| *amount != 0.).unwrap_or(usual);
    if !(0. ..=most).contains(&amount) {
        return Err(bad(format!("amount takes a number up to {most} here")));
    }
    Ok(amount)
}

/// The modifiers to hold during a click, such as "Control+Shift". Any other text gives none.
pub fn held_keys(text: Option<&str>) -> Vec<Key> {
    match text.map(str::parse::<Shortcut>) {
        Some(Ok(Shortcut { mut held, key })) if keys::is_modifier(key) => {
            held.push(key);
            held
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::tools::{ALL, named};

    #[test]
    fn sloppy_arguments_give_the_clean_ones() {
        let schema = (named("browser_act").unwrap().schema)().into();
        let sloppy = json!({"steps": r#"{"action": " Double-Click", "ref": "[12]", "name": "", "text": 5, "enter": "True", "x": null}"#});
        let clean =
            json!({"steps": [{"action": "double_click", "ref": 12, "text": "5", "enter": true}]});
        assert_eq!(super::conform(sloppy, &schema), clean);
    }

    #[test]
    fn schemas_are_flat_and_leave_room_for_more_tools() {
        let listed: Vec<_> = ALL
            .iter()
            .map(|tool| json!({"name": tool.name, "description": tool.description, "inputSchema": (tool.schema)()}))
            .collect();
        let text = json!(listed).to_string();
        assert!(
            !["$ref", "anyOf", "oneOf", "null", "{}}}"]
                .iter()
                .any(|word| text.replace("\"properties\":{}", "").contains(word)),
            "{text}"
        );
        assert!(
            !text.contains("\":{}") || text.matches("\":{}").count() == 1,
            "a property has no type: {text}"
        );
        assert!(text.len() < 11_000, "{}", text.len());
    }
}
