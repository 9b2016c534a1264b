//! Reads why a model server said no, which each server puts in a shape of its own.

use std::fmt;
use std::time::Duration;

use reqwest::StatusCode;
use serde_json::Value;

use super::{items, text};

const LONGEST_MESSAGE: usize = 400;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Refusal {
    /// An error in the middle of a stream has no status of its own.
    pub status: Option<StatusCode>,
    /// The server's own words, which are only for the person to read.
    pub message: String,
    /// The part of the request that the server blames. It is empty if the server names none.
    pub param: String,
    pub code: String,
    /// How long the server asks to be left alone.
    pub wait: Option<Duration>,
}

impl Refusal {
    pub(super) fn in_response(
        status: StatusCode,
        retry_after: &str,
        body: &str,
        key: Option<&str>,
    ) -> Self {
        let refusal = Self::of(error_in(&parse(body)), key);
        Self {
            status: Some(status),
            wait: wait_in_header(retry_after).or(refusal.wait),
            ..refusal
        }
    }

    /// Gives `None` for an event that holds no error.
    pub(super) fn in_event(event: &Value, key: Option<&str>) -> Option<Self> {
        let places = [
            &event["error"],
            &event[0]["error"],
            &event["choices"][0]["error"],
            &event["response"]["error"],
        ];
        let error = places.into_iter().find(|error| !error.is_null());
        // An error event of the Responses API has its fields at the top.
        let error = error.or((event["type"] == "error").then_some(event))?;
        Some(Self::of(error, key))
    }

    /// Whether the same request may succeed later. An account with no credit also gets 429.
    pub(super) fn is_temporary(&self) -> bool {
        match self.status {
            Some(StatusCode::TOO_MANY_REQUESTS) => self.code != "insufficient_quota",
            Some(StatusCode::NOT_IMPLEMENTED) | None => false,
            Some(status) => status.is_server_error(),
        }
    }

    pub(super) fn is_bad_request(&self) -> bool {
        self.status == Some(StatusCode::BAD_REQUEST)
    }

    fn of(error: &Value, key: Option<&str>) -> Self {
        let mut message = cause_in(error);
        // Some servers quote the key that they refuse.
        if let Some(key) = key {
            message = message.replace(key, "…");
        }
        message.truncate(message.floor_char_boundary(LONGEST_MESSAGE));
        Self {
            status: None,
            message,
            param: text(&error["param"]).into(),
            code: text(&error["code"]).into(),
            wait: wait_in_details(error),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if let Some(status) = self.status {
            parts.push(match status.canonical_reason() {
                Some(reason) => format!("{} {reason}.", status.as_u16()),
                None => format!("{}.", status.as_u16()),
            });
        }
        if !self.message.is_empty() {
            parts.push(self.message.clone());
        }
        if let Some(wait) = self.wait.filter(|wait| wait.as_secs() > 1) {
            parts.push(format!("(It asks you to wait {} seconds.)", wait.as_secs()));
        }
        formatter.write_str(&parts.join(" "))
    }
}

/// Plain text is kept as a string. A gateway's page of HTML would only bury the status.
fn parse(body: &str) -> Value {
    match serde_json::from_str(body) {
        Ok(json) => json,
        Err(_) if body.trim_start().starts_with('<') => Value::Null,
        Err(_) => body.into(),
    }
}

/// Gemini wraps the body in a list, and some servers put the error's fields at the top.
fn error_in(body: &Value) -> &Value {
    let body = body.get(0).unwrap_or(body);
    body.get("error").unwrap_or(body)
}

/// OpenRouter's own message says only that a provider failed, and the provider's body is beside it.
fn cause_in(error: &Value) -> String {
    let providers_body = match &error["metadata"]["raw"] {
        Value::String(raw) => parse(raw),
        raw => raw.clone(),
    };
    let mut messages = vec![message_in(error), message_in(error_in(&providers_body))];
    messages.retain(|message| !message.is_empty());
    messages.join(": ")
}

fn message_in(error: &Value) -> &str {
    let places = [error, &error["message"], &error["detail"]];
    let message = places.into_iter().find_map(Value::as_str);
    message.unwrap_or_default().trim()
}

/// `Retry-After` holds either seconds or a date.
fn wait_in_header(header: &str) -> Option<Duration> {
    seconds(header).or_else(|| {
        let date = jiff::fmt::rfc2822::parse(header).ok()?.timestamp();
        let left = date.as_second() - jiff::Timestamp::now().as_second();
        Some(Duration::from_secs(left.try_into().unwrap_or(0)))
    })
}

/// Gemini names its wait in the body, as in `"retryDelay": "34s"`.
fn wait_in_details(error: &Value) -> Option<Duration> {
    items(&error["details"])
        .iter()
        .find_map(|detail| seconds(text(&detail["retryDelay"]).strip_suffix('s')?))
}

fn seconds(number: &str) -> Option<Duration> {
    Duration::try_from_secs_f64(number.trim().parse().ok()?).ok()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn refusal(status: u16, retry_after: &str, body: &str) -> Refusal {
        let status = StatusCode::from_u16(status).unwrap();
        Refusal::in_response(status, retry_after, body, Some("sk-otter"))
    }

    #[test]
    fn the_cause_is_found_in_each_shape_of_body() {
        let routed = |raw: Value| json!({"error": {"message": "Failed", "metadata": {"raw": raw}}});
        let providers = json!({"type": "error", "error": {"message": "Why"}});
        let cases = [
            (json!({"error": {"message": "Why"}}), "Why"),
            (json!([{"error": {"code": 400, "message": "Why"}}]), "Why"),
            (json!({"error": "Why"}), "Why"),
            (json!({"message": "Why"}), "Why"),
            (json!({"detail": "Why"}), "Why"),
            (json!({"error": "Not sk-otter"}), "Not …"),
            (routed(providers.to_string().into()), "Failed: Why"),
            (routed(providers), "Failed: Why"),
            (routed("Why".into()), "Failed: Why"),
        ];
        for (body, cause) in cases {
            assert_eq!(refusal(400, "", &body.to_string()).message, cause, "{body}");
        }
        assert_eq!(refusal(529, "", "Why\n").to_string(), "529. Why");
        assert_eq!(refusal(502, "", "<html>").to_string(), "502 Bad Gateway.");
    }

    #[test]
    fn an_error_is_found_in_each_shape_of_event() {
        let error = json!({"message": "Why"});
        for event in [
            json!({"error": error}),
            json!([{"error": error}]),
            json!({"choices": [{"error": error}]}),
            json!({"type": "response.failed", "response": {"error": error}}),
            json!({"type": "error", "message": "Why"}),
        ] {
            assert_eq!(Refusal::in_event(&event, None).unwrap().to_string(), "Why");
        }
        let created = json!({"type": "response.created", "response": {"error": null}});
        assert_eq!(Refusal::in_event(&created, None), None);
    }

    #[test]
    fn the_wait_is_seconds_a_date_or_in_the_body() {
        let wait = |header, body| refusal(429, header, body).wait.map(|wait| wait.as_secs());
        assert_eq!(wait("7", ""), Some(7));
        assert_eq!(wait("Sun, 06 Nov 1994 08:49:37 GMT", ""), Some(0));
        assert!(wait("Fri, 01 Jan 2100 00:00:00 GMT", "") > Some(3_600));
        let body = r#"[{"error": {"details": [{}, {"retryDelay": "34s"}]}}]"#;
        assert_eq!(wait("", body), Some(34));
        for nonsense in ["", "-1", "NaN", "1e99", "soon"] {
            assert_eq!(wait(nonsense, ""), None);
        }
    }
}
