//! Puts the values of fields into the script's text.
//!
//! The script leaves a placeholder for each value, so that the guard alone decides what shows.

use serde::Deserialize;
use serde_json::Value;

use super::field_text::{FieldText, printable};
use crate::browser::line::one_line;
use crate::browser::view::wording::EDGE;
use crate::guard::Secrets;
use crate::guard::fields::Field;

/// A placeholder is the index of its field between these two characters.
const PLACEHOLDER_START: char = '\u{1}';
const PLACEHOLDER_END: char = '\u{2}';
const LONGEST_VALUE: usize = 300;
const LONGEST_TEXTAREA_VALUE: usize = 1_200;
/// A text with several lines follows its field in full, so the field's own line only hints at it.
const LONGEST_FIRST_LINE: usize = 40;

/// The two forms in which a field's value is given.
struct Shown {
    /// It is the page's text among Errand's words, inside the marks for outside text.
    in_view: String,
    /// It stands in a sentence of Errand's, so it must not be able to end its own quotation.
    in_sentence: String,
}

struct Filling<'a> {
    /// A field that is hidden has `None`.
    values: Vec<Option<Shown>>,
    secrets: &'a Secrets,
}

pub fn fill_in(answer: &mut Value, fields: &[Field], secrets: &Secrets) {
    if fields.is_empty() {
        return;
    }
    let values = fields.iter().map(|field| show(field, secrets)).collect();
    Filling { values, secrets }.replace_everywhere(answer);
}

fn show(field: &Field, secrets: &Secrets) -> Option<Shown> {
    if field.is_hidden() {
        secrets.learn(&field.whole_value());
        return None;
    }

    let redacted = secrets.redact(&field.value);
    let value = redacted.as_str();
    let on_one_line = one_line(&value.trim().replace('\n', " ⏎ "), LONGEST_VALUE);
    Some(Shown {
        in_view: show_in_view(value, field),
        in_sentence: format!("= \"{}\"", on_one_line.replace('"', "\\\"")),
    })
}

fn show_in_view(value: &str, field: &Field) -> String {
    let quoted = |text: &str| format!("= \"{EDGE}{text}{EDGE}\"");
    if value.contains('\n') {
        let first = value.trim().lines().next().unwrap_or_default();
        let start = one_line(first, LONGEST_FIRST_LINE);
        return quoted(&format!("{}…", start.trim_end_matches('…')));
    }

    let (longest, advice) = match &*field.kind {
        "textarea" => (LONGEST_TEXTAREA_VALUE, " (the text view has all of it)"),
        _ => (LONGEST_VALUE, ""),
    };
    if value.chars().count() <= longest {
        quoted(&printable(value))
    } else {
        quoted(&one_line(value, longest)) + advice
    }
}

impl Filling<'_> {
    fn replace_everywhere(&self, answer: &mut Value) {
        match answer {
            Value::String(text) if text.contains(PLACEHOLDER_START) => *text = self.replace(text),
            Value::Array(items) => {
                for mut item in std::mem::take(items) {
                    if let Some(text) = item.get("fieldText") {
                        items.extend(self.lines_of(text).into_iter().map(Value::String));
                    } else {
                        self.replace_everywhere(&mut item);
                        items.push(item);
                    }
                }
            }
            Value::Object(members) => {
                for member in members.values_mut() {
                    self.replace_everywhere(member);
                }
            }
            _ => {}
        }
    }

    /// A hidden field gives no lines.
    fn lines_of(&self, text: &Value) -> Vec<String> {
        match FieldText::deserialize(text) {
            Ok(text) if matches!(self.values.get(text.field), Some(Some(_))) => {
                text.into_lines(self.secrets)
            }
            _ => Vec::new(),
        }
    }

    fn replace(&self, text: &str) -> String {
        // Only the lines of a view keep the page's text and Errand's words apart.
        let is_in_view = text.contains(EDGE);
        let mut filled = String::new();
        for piece in text.split(PLACEHOLDER_START) {
            let Some((index, rest)) = piece.split_once(PLACEHOLDER_END) else {
                filled.push_str(piece);
                continue;
            };
            let index = index.parse::<usize>().ok();
            filled.push_str(match index.and_then(|index| self.values.get(index)) {
                Some(Some(shown)) if is_in_view => &shown.in_view,
                Some(Some(shown)) => &shown.in_sentence,
                Some(None) => "(filled)",
                None => "",
            });
            filled.push_str(rest);
        }
        filled
    }
}
