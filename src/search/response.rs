//! What a service answers over HTTP, and the JSON that goes to and fro.

use std::time::Duration;

use reqwest::RequestBuilder;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::provider::{Failure, Job, LONG_REST, MEDIUM_REST, SHORT_REST};
use crate::net::http;
use crate::text::shorten;

const LARGEST_ANSWER: usize = 8_000_000;

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// This is `Null` if the text is not JSON.
    pub json: Value,
}

impl Response {
    pub async fn fetch(request: RequestBuilder) -> Result<Self, http::Error> {
        let response = request.send().await?;
        let status = response.status().as_u16();
        let headers = response.headers().clone();
        let body = http::body(response, LARGEST_ANSWER).await?;
        let text = String::from_utf8_lossy(&body).into_owned();
        Ok(Self {
            status,
            headers,
            json: serde_json::from_str(&text).unwrap_or_default(),
            text,
        })
    }

    pub fn retry_after(&self) -> Option<Duration> {
        let seconds = http::header(&self.headers, "retry-after").trim();
        seconds.parse().ok().map(Duration::from_secs)
    }

    /// Reads the status as most services mean it. `message` is the service's own explanation, if it
    /// gave one.
    pub fn failure(&self, message: &Value) -> Failure {
        let said = quoted(message);
        let (what, rest) = match self.status {
            400 | 413 | 422 => ("did not take this search", Duration::ZERO),
            401 | 403 => ("refused its key", MEDIUM_REST),
            402 => ("has used its allowance", LONG_REST),
            429 => (
                "is being asked too often",
                self.retry_after().unwrap_or(2 * SHORT_REST),
            ),
            _ => ("is unavailable", self.retry_after().unwrap_or(SHORT_REST)),
        };
        Failure::new(format!("{what} (HTTP {}{said})", self.status), rest)
    }

    /// Like [`Self::failure`], for a service that may also be used without a key.
    pub fn failure_for(&self, job: &Job<'_>, message: &Value) -> Failure {
        if job.key.is_some() || !matches!(self.status, 401 | 403) {
            return self.failure(message);
        }
        let cause = format!("needs a key (HTTP {}{})", self.status, quoted(message));
        Failure::new(cause, MEDIUM_REST)
    }
}

fn quoted(message: &Value) -> String {
    let quote = |message| format!(": \"{}\"", shorten(message, 200));
    message.as_str().map(quote).unwrap_or_default()
}

/// Returns an empty text for anything but a string.
pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

/// Joins the excerpts from one page.
pub fn excerpts(value: &Value) -> String {
    let excerpts: Vec<_> = rows(value).map(text).collect();
    excerpts.join(" … ")
}

/// Returns nothing for anything but an array.
pub fn rows(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Leaves out what is null, false or empty, which some services refuse.
pub fn only_given(value: Value) -> Value {
    let Value::Object(fields) = value else {
        return value;
    };
    fields
        .into_iter()
        .map(|(name, value)| (name, only_given(value)))
        .filter(|(_, value)| is_given(value))
        .collect()
}

fn is_given(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) => false,
        Value::Array(items) => !items.is_empty(),
        Value::Object(fields) => !fields.is_empty(),
        _ => true,
    }
}
