//! Understands the names that other tools have for an argument or an action, and names what is
//! left over.

use std::collections::HashSet;

use serde_json::{Map, Value};

const MOST_NAMED: usize = 8;
const LONGEST_NAME: usize = 40;

/// An argument, and other names for it. Such a name counts only where the tool does not have it.
const ARGUMENTS: [(&str, &[&str]); 12] = [
    (
        "text",
        &[
            "direction",
            "key",
            "keys",
            "value",
            "option",
            "file",
            "path",
        ],
    ),
    ("ref", &["uid", "number"]),
    ("name", &["label"]),
    ("amount", &["seconds", "times"]),
    ("enter", &["submit", "press_enter"]),
    ("action", &["type"]),
    ("steps", &["actions"]),
    ("url", &["address", "link"]),
    ("query", &["q"]),
    ("code", &["script", "expression", "function", "js"]),
    ("save", &["filename", "file_path", "save_as", "output"]),
    ("find", &["query", "search", "text"]),
];

const CHOICES: [(&str, &[&str]); 9] = [
    ("click", &["left_click"]),
    ("double_click", &["dblclick", "doubleclick"]),
    ("type", &["fill", "type_text"]),
    ("press", &["key", "keypress", "press_key"]),
    ("select", &["select_option", "choose"]),
    ("upload", &["upload_file", "file_upload"]),
    ("wait", &["wait_for", "sleep"]),
    ("back", &["go_back"]),
    ("reload", &["refresh"]),
];

/// Gives each argument the schema's name for it, unless an argument has that name already.
pub fn rename(fields: Map<String, Value>, schema: &Value) -> Map<String, Value> {
    let properties = &schema["properties"];
    let filled = fields.iter().filter(|(_, value)| *value != "");
    let given_names: HashSet<_> = filled.map(|(name, _)| name.clone()).collect();
    let mut renamed = Map::new();
    for (name, value) in fields {
        let is_free = |meant: &String| {
            !given_names.contains(meant) && renamed.get(meant).is_none_or(|held| held == "")
        };
        let name = meant_argument(&name, properties)
            .filter(is_free)
            .unwrap_or(name);
        // An empty text that was only filled in must not replace one that came under another name.
        if value != "" || !renamed.contains_key(&name) {
            renamed.insert(name, value);
        }
    }
    wrap_lone_step(renamed, properties)
}

fn meant_argument(name: &str, properties: &Value) -> Option<String> {
    let bare = |name: &str| name.to_lowercase().replace(['_', '-'], "");
    let mut known = properties.as_object()?.keys();
    if let Some(respelt) = known.find(|known| bare(known) == bare(name)) {
        return Some(respelt.clone());
    }
    let (meant, _) = ARGUMENTS
        .iter()
        .find(|(meant, others)| others.contains(&name) && properties.get(meant).is_some())?;
    Some((*meant).into())
}

/// A step's arguments may come without `steps` around them.
fn wrap_lone_step(fields: Map<String, Value>, properties: &Value) -> Map<String, Value> {
    let is_lone_step = properties.get("steps").is_some()
        && fields.contains_key("action")
        && !fields.contains_key("steps");
    if !is_lone_step {
        return fields;
    }
    let (mut outer, step): (Map<_, _>, Map<_, _>) = fields
        .into_iter()
        .partition(|(name, _)| properties.get(name).is_some());
    outer.insert("steps".into(), step.into());
    outer
}

/// The one of `choices` that the word stands for, or else the word itself.
pub fn meant_choice(word: String, choices: &[Value]) -> String {
    let is_choice = |word: &str| choices.iter().any(|choice| choice == word);
    if is_choice(&word) {
        return word;
    }
    let found = CHOICES
        .iter()
        .find(|(meant, others)| others.contains(&word.as_str()) && is_choice(meant));
    found.map_or(word, |(meant, _)| (*meant).into())
}

/// Sentences that name the arguments which the schema lacks, and those which it has.
pub fn unknown_arguments(given: &Value, schema: &Value) -> Vec<String> {
    let steps = given["steps"].as_array().into_iter().flatten();
    let step_schema = &schema["properties"]["steps"]["items"];
    let notes = [
        name_unknown([given], schema, "This tool"),
        name_unknown(steps, step_schema, "A step"),
    ];
    notes.into_iter().flatten().collect()
}

fn name_unknown<'a>(
    objects: impl IntoIterator<Item = &'a Value>,
    schema: &Value,
    taker: &str,
) -> Option<String> {
    let properties = schema["properties"].as_object()?;
    let names = objects
        .into_iter()
        .filter_map(Value::as_object)
        .flat_map(Map::keys);

    let mut unknown = Vec::new();
    for name in names.filter(|name| !properties.contains_key(*name)) {
        let quoted = format!("\"{}\"", &name[..name.floor_char_boundary(LONGEST_NAME)]);
        if unknown.len() < MOST_NAMED && !unknown.contains(&quoted) {
            unknown.push(quoted);
        }
    }
    let subject = match unknown.as_slice() {
        [] => return None,
        [one] => format!("argument {one} was"),
        several => format!("arguments {} were", several.join(", ")),
    };
    let known: Vec<_> = properties.keys().map(String::as_str).collect();
    let takes = if known.is_empty() {
        "none".into()
    } else {
        known.join(", ")
    };
    Some(format!(
        "The unknown {subject} ignored. {taker} takes {takes}."
    ))
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::tools::arguments::conform;
    use crate::tools::{ALL, named};

    fn conformed(tool: &str, given: Value) -> Value {
        conform(given, &(named(tool).unwrap().schema)().into())
    }

    #[test]
    fn the_words_of_other_tools_are_understood() {
        let steps = json!([
            {"action": "fill", "ref": "e12", "value": "Ada", "submit": true},
            {"action": "scroll", "direction": "up", "text": ""},
            {"action": "drag", "uid": "@e3", "toRef": "ref=e4"},
            {"action": "press", "key": "Tab", "text": "Enter"},
        ]);
        let clean = json!([
            {"action": "type", "ref": 12, "text": "Ada", "enter": true},
            {"action": "scroll", "text": "up"},
            {"action": "drag", "ref": 3, "to_ref": 4},
            {"action": "press", "key": "Tab", "text": "Enter"},
        ]);
        assert_eq!(
            conformed("browser_act", json!({"actions": steps}))["steps"],
            clean
        );
        assert_eq!(
            conformed("browser_act", json!({"action": "back", "browser": "b"})),
            json!({"browser": "b", "steps": [{"action": "back"}]})
        );
        let setting = json!({"action": "set", "key": "a", "value": "b"});
        assert_eq!(conformed("settings", setting.clone()), setting);
    }

    #[test]
    fn every_tool_names_an_unknown_argument() {
        for tool in ALL {
            let schema = (tool.schema)().into();
            let given = conform(json!({"sharpness": 3, "unused": null}), &schema);
            let notes = super::unknown_arguments(&given, &schema);
            assert_eq!(notes.len(), 1, "{}", tool.name);
            assert!(notes[0].starts_with("The unknown argument \"sharpness\" was ignored."));
        }
    }
}
