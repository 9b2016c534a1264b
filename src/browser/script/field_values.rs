//! Puts the values of fields into the script's text.
//!
//! The script leaves a placeholder for each value, so that the guard alone decides what shows.

use serde_json::Value;

use crate::browser::line::one_line;
use crate::browser::view::wording::EDGE;
use crate::guard::Secrets;
use crate::guard::fields::Field;

/// A placeholder is the index of its field between these two characters.
const PLACEHOLDER_START: char = '\u{1}';
const PLACEHOLDER_END: char = '\u{2}';
const LONGEST_VALUE: usize = 300;
const LONGEST_TEXTAREA_VALUE: usize = 1_200;

pub fn fill_in(answer: &mut Value, fields: &[Field], secrets: &Secrets) {
    if fields.is_empty() {
        return;
    }
    let values: Vec<_> = fields.iter().map(|field| show(field, secrets)).collect();
    replace_everywhere(answer, &values);
}

/// A field's value as the outline gives it. It is the page's text among Errand's own words.
fn show(field: &Field, secrets: &Secrets) -> String {
    if field.is_hidden() {
        secrets.learn(&field.whole_value());
        return "(filled)".into();
    }

    let redacted = secrets.redact(field.value.trim());
    let value = redacted.as_str().replace('\n', " ⏎ ").replace('"', "'");
    let longest = match &*field.kind {
        "textarea" => LONGEST_TEXTAREA_VALUE,
        _ => LONGEST_VALUE,
    };
    format!("= \"{EDGE}{}{EDGE}\"", one_line(&value, longest))
}

fn replace_everywhere(answer: &mut Value, values: &[String]) {
    match answer {
        Value::String(text) if text.contains(PLACEHOLDER_START) => *text = replace(text, values),
        Value::Array(items) => {
            for item in items {
                replace_everywhere(item, values);
            }
        }
        Value::Object(members) => {
            for member in members.values_mut() {
                replace_everywhere(member, values);
            }
        }
        _ => {}
    }
}

fn replace(text: &str, values: &[String]) -> String {
    let mut filled = String::new();
    for piece in text.split(PLACEHOLDER_START) {
        let Some((index, rest)) = piece.split_once(PLACEHOLDER_END) else {
            filled.push_str(piece);
            continue;
        };
        if let Ok(index) = index.parse::<usize>()
            && let Some(value) = values.get(index)
        {
            filled.push_str(value);
        }
        filled.push_str(rest);
    }
    // Only the lines of a view keep the page's text and Errand's words apart.
    if text.contains(EDGE) {
        filled
    } else {
        filled.replace(EDGE, "")
    }
}
