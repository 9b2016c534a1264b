//! Flat schemas that every client takes, and arguments read as models really write them.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::{Failure, Result};

pub const MOST_STEPS: usize = 25;
pub const LONGEST_TEXT: usize = 100_000;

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

/// Keeps only what every client passes on, and says "optional" by `required` alone.
fn simplify(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else {
        return;
    };
    keywords.retain(|keyword, _| {
        [
            "type",
            "description",
            "properties",
            "items",
            "required",
            "enum",
        ]
        .contains(&&**keyword)
    });
    for (keyword, value) in keywords {
        match (&**keyword, &mut *value) {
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
        let cause: String = error.inner().to_string().chars().take(400).collect();
        Failure::Arguments(if error.path().iter().count() == 0 {
            cause
        } else {
            format!("{}: {cause}", error.path())
        })
    })
}

/// Turns "12" into 12, one step into a list of one, "Double-Click" into "double_click", and so on.
pub fn conform(value: Value, schema: &Value) -> Value {
    match (schema["type"].as_str().unwrap_or_default(), value) {
        ("object", Value::Null) => Map::new().into(),
        ("object", Value::Object(fields)) => {
            let is_given =
                |name: &str, value: &Value| !value.is_null() && (*value != "" || name == "text");
            let given = fields
                .into_iter()
                .filter(|(name, value)| is_given(name, value));
            given
                .map(|(name, value)| (name.clone(), conform(value, &schema["properties"][name])))
                .collect()
        }
        ("array", Value::Array(items)) => items
            .into_iter()
            .map(|item| conform(item, &schema["items"]))
            .collect(),
        ("array", Value::String(text)) if text.trim_start().starts_with(['[', '{']) => {
            serde_json::from_str(&text).map_or(text.into(), |parsed| conform(parsed, schema))
        }
        ("array", one) => [conform(one, &schema["items"])].into(),
        ("integer" | "number" | "boolean", Value::String(text)) => {
            serde_json::from_str(&text.trim().trim_matches(['[', ']']).to_lowercase())
                .unwrap_or(text.into())
        }
        ("integer", Value::Number(number)) => number
            .as_f64()
            .filter(|number| number.fract() == 0.)
            .map_or(number.into(), |whole| (whole as i64).into()),
        ("string", Value::String(text)) if schema["enum"].is_array() => {
            text.trim().to_lowercase().replace([' ', '-'], "_").into()
        }
        ("string", plain @ (Value::Number(_) | Value::Bool(_))) => plain.to_string().into(),
        (_, value) => value,
    }
}

/// Turns each step into an action before any is run, so that a bad one spoils nothing.
pub fn plan<Step, Action>(
    steps: Vec<Step>,
    mut action: impl FnMut(Step) -> Result<Action>,
) -> Result<Vec<Action>> {
    if !(1..=MOST_STEPS).contains(&steps.len()) {
        return Err(Failure::Arguments(format!(
            "steps takes 1 to {MOST_STEPS} steps, not {}",
            steps.len()
        )));
    }
    let named = |number: usize, failure: Failure| {
        let cause = if let Failure::Arguments(cause) = failure {
            cause
        } else {
            failure.to_string()
        };
        Failure::Arguments(format!(
            "step {number}: {}. No step was run",
            cause.trim_end_matches('.')
        ))
    };
    (1..)
        .zip(steps)
        .map(|(number, step)| action(step).map_err(|failure| named(number, failure)))
        .collect()
}

pub fn needs<T>(value: Option<T>, what: &str) -> Result<T> {
    value.ok_or_else(|| Failure::Arguments(format!("it needs {what}")))
}

pub fn bounded(text: Option<String>) -> Result<Option<String>> {
    match text {
        Some(text) if text.chars().count() > LONGEST_TEXT => Err(Failure::Arguments(format!(
            "text takes up to {LONGEST_TEXT} characters"
        ))),
        text => Ok(text),
    }
}

/// 0 counts as not given, since some models fill in every field.
pub fn amount(given: Option<f64>, usual: f64, most: f64) -> Result<f64> {
    match given.filter(|amount| *amount != 0.).unwrap_or(usual) {
        amount if (0. ..=most).contains(&amount) => Ok(amount),
        _ => Err(Failure::Arguments(format!(
            "amount takes a number up to {most} here"
        ))),
    }
}

/// Modifiers to hold during a click, such as "Control+Shift".
pub fn held_keys(text: Option<&str>) -> Vec<crate::keys::Key> {
    let shortcut = text.and_then(|text| text.parse::<crate::keys::Shortcut>().ok());
    shortcut
        .filter(|shortcut| crate::keys::is_modifier(shortcut.key))
        .map(|shortcut| [shortcut.held, vec![shortcut.key]].concat())
        .unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::tools::ALL;

    #[test]
    fn sloppy_arguments_give_the_clean_ones() {
        let schema = (ALL
            .iter()
            .find(|tool| tool.name == "browser_act")
            .unwrap()
            .schema)()
        .into();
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
        assert!(text.len() < 9_000, "{}", text.len());
    }
}
