//! Reads keys and values as people type them: `on`, `Yes`, a list with commas, a quoted address.

use serde_json::Value;

use crate::store::described::ListFormat;

/// Reads typed text as a value of the same kind as `current`. The error says what it takes.
pub fn value(typed: &str, current: &Value, format: ListFormat) -> Result<Value, &'static str> {
    let text = unquote(typed);
    match current {
        Value::Bool(_) => match text.to_lowercase().as_str() {
            "true" | "on" | "yes" | "1" => Ok(true.into()),
            "false" | "off" | "no" | "0" => Ok(false.into()),
            _ => Err("it takes on or off"),
        },
        Value::Number(_) => match text.parse::<u64>() {
            Ok(number) => Ok(number.into()),
            Err(_) => Err("it takes a whole number"),
        },
        Value::Array(_) => list(typed, format),
        _ => Ok(text.into()),
    }
}

fn list(typed: &str, format: ListFormat) -> Result<Value, &'static str> {
    let separators: &[char] = match format {
        ListFormat::Words => &['\n', ',', ' '],
        ListFormat::Phrases => &['\n', ','],
        ListFormat::Lines => &['\n'],
        ListFormat::RulesInJson => {
            return serde_json::from_str(typed).map_err(|_| "it takes a list of rules in JSON");
        }
    };
    let typed = typed.trim();
    if let Ok(entries) = serde_json::from_str::<Vec<Value>>(typed) {
        return Ok(entries.into());
    }
    let entries = between(typed, '[', ']')
        .unwrap_or(typed)
        .split(separators)
        .map(unquote)
        .filter(|entry| !entry.is_empty());
    Ok(entries.collect())
}

/// Quotes stay if there are more inside, as in the command `"my agent" --name "x"`.
fn unquote(typed: &str) -> &str {
    let text = typed.trim();
    for quote in ['"', '\''] {
        if let Some(inside) = between(text, quote, quote)
            && !inside.contains(quote)
        {
            return inside;
        }
    }
    text
}

fn between(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}
