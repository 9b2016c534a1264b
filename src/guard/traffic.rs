//! Hides the secret fields of a request or a response, which are known by their names.

use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};
use serde_json::Value;

use super::fields::secrecy_named;
use super::secrets::MASK;
use super::words::pattern;

/// These are the names that programs give to secrets. Those that people give are in `fields`.
static PROGRAMS_SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let anywhere = "password|passwd|passphrase|secret|cookie|credential|authoriz|authenticity\
                    |[cx]srf|signature|assertion|samlresponse|sessid|verifier";
    let at_the_end = "tokens?|(?:api|access|private|auth|client|subscription|session) ?keys?\
                      |session(?: ?id)?";
    let whole_word = "auth|bearer|jwt|nonce|sid|pass|pw|otp|totp|pin|cvv|cvc|pan";
    pattern(&format!(
        "{anywhere}|(?:{at_the_end})$|(?:^| )(?:{whole_word})$"
    ))
});
/// A model's API counts tokens, and a list's token only marks a place in it.
static NO_SECRET: LazyLock<Regex> = LazyLock::new(|| {
    let counts = "max|min|num|total|input|output|prompt|completion|cached|reasoning|budget";
    pattern(&format!(
        "(?:^| )(?:(?:{counts}) tokens|(?:page|continuation) token)$"
    ))
});
static WORD_BOUNDARY: LazyLock<Regex> = LazyLock::new(|| pattern("([a-z])([A-Z])"));

/// The ways in which a text gives a value a name.
static NAMED_VALUES: LazyLock<Vec<Regex>> = LazyLock::new(|| {
    let name = r"(?<name>[A-Za-z_][A-Za-z0-9_.%\[\]-]{0,80})";
    let tag_name = format!(r#"(?:name|id)=["']?{name}["']?"#);
    let tag_value = r#"(?:value|content)=["'](?<value>[^"']+)"#;
    [
        // Multipart forms.
        format!(r#"name="{name}"\r?\n(?:[^\r\n]+\r?\n)*\r?\n(?<value>(?s:.+?))(?:\r?\n--|\z)"#),
        // HTML's hidden fields and meta tags, with their attributes in either order.
        format!(r"<(?:input|meta)[^<>]*?\s{tag_name}[^<>]*?\s{tag_value}"),
        format!(r#"<(?:input|meta)[^<>]*?\s{tag_value}["'][^<>]*?\s{tag_name}"#),
        // XML.
        format!(r"<(?:[A-Za-z0-9]+:)?{name}(?:\s[^<>]*)?>(?<value>[^<]+)"),
        // Scripts, GraphQL, and JSON that is cut short.
        format!(r#"{name}["']?\s*[:=]\s*"(?<value>(?:[^"\\]|\\.)+)"#),
        format!(r#"{name}["']?\s*[:=]\s*'(?<value>[^']+)"#),
        format!(r#""{name}"\s*:\s*(?<value>[0-9]+)"#),
        // Forms and queries.
        format!(r#"(?:^|[?&;#\s]){name}=(?<value>[^&;#\s"'<>]+)"#),
    ]
    .iter()
    .map(|source| pattern(source))
    .collect()
});

pub fn names_a_secret(name: &str) -> bool {
    let name = percent_decode_str(name).decode_utf8_lossy();
    let spaced = WORD_BOUNDARY.replace_all(&name, "$1 $2").to_lowercase();
    let words: Vec<_> = spaced
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let words = words.join(" ");
    !NO_SECRET.is_match(&words)
        && (PROGRAMS_SECRET.is_match(&words) || secrecy_named(&words).is_some())
}

/// The value of a header or an attribute as it may be shown.
pub fn shown_value(name: &str, value: &str) -> String {
    if names_a_secret(name) {
        MASK.into()
    } else {
        without_secret_fields(value)
    }
}

/// A body or an address as it may be shown.
pub fn without_secret_fields(text: &str) -> String {
    match serde_json::from_str(text) {
        Ok(mut json @ (Value::Object(_) | Value::Array(_))) => {
            mask_json(&mut json);
            json.to_string()
        }
        _ => NAMED_VALUES.iter().fold(text.to_owned(), |text, form| {
            form.replace_all(&text, mask_if_secret).into_owned()
        }),
    }
}

fn mask_if_secret(found: &Captures<'_>) -> String {
    let mut text = found[0].to_owned();
    if let Some(value) = found.name("value")
        && names_a_secret(&found["name"])
    {
        let start = found.get_match().start();
        text.replace_range(value.start() - start..value.end() - start, MASK);
    }
    text
}

fn mask_json(json: &mut Value) {
    match json {
        Value::Object(fields) => {
            // A form may be sent as a list of objects that each have a name and a value.
            let own_name = fields.get("name").and_then(Value::as_str);
            let is_secret_pair = own_name.is_some_and(names_a_secret);
            for (name, value) in fields {
                let is_secret = names_a_secret(name) || (is_secret_pair && name == "value");
                if is_secret && !value.is_null() && !value.is_boolean() {
                    *value = MASK.into();
                } else {
                    mask_json(value);
                }
            }
        }
        Value::Array(items) => items.iter_mut().for_each(mask_json),
        Value::String(text) if text.contains([':', '=', '<']) => {
            *text = without_secret_fields(text)
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_field_is_hidden_in_every_kind_of_body() {
        for body in [
            r#"{"user":{"newPassword":"wren"},"month":13}"#,
            r#"{"month":13,"inner":"{\"refresh_token\":\"wren\"}"}"#,
            r#"[{"name":"pwd","value":"wren"},{"name":"month","value":13}]"#,
            r#"{"month":13,"apiKey":"wren","cut":"sho"#,
            "month=13&user%5Bpassword%5D=wren&a=1",
            "csrfmiddlewaretoken=wren&month=13",
            "--x\r\nContent-Disposition: form-data; name=\"pin\"\r\n\r\nwren\r\n--x\r\n13",
            "<login><ns:Password type=\"a\">wren</ns:Password><month>13</month></login>",
            r#"<input type=hidden value="wren" name="_csrf">13"#,
            r#"<meta name="csrf-token" content="wren">13"#,
            r#"mutation { signIn(month: 13, password: "wren") }"#,
            "https://example.org/a?month=13&X-Amz-Signature=wren",
        ] {
            let shown = without_secret_fields(body);
            assert!(shown.contains(MASK) && shown.contains("13"), "{shown}");
            assert!(!shown.contains("wren"), "{shown}");
        }
    }

    #[test]
    fn a_header_or_field_is_judged_by_its_name() {
        for name in [
            "Authorization",
            "set-cookie",
            "X-Api-Key",
            "X-CSRFToken",
            "x-auth",
            "sessionId",
        ] {
            assert!(names_a_secret(name), "{name}");
        }
        for name in [
            "Content-Type",
            "author",
            "token_type",
            "session_count",
            "key",
            "shipping",
            "span",
        ] {
            assert!(!names_a_secret(name), "{name}");
        }
    }
}
