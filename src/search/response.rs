//! What a service answers over HTTP, and the JSON that goes to and fro.

use std::time::Duration;

use reqwest::RequestBuilder;
use reqwest::header::HeaderMap;
use serde_json::Value;

use super::provider::{Failure, HOUR, MOMENT, WHILE};
use crate::net::http;
use crate::text::shorten;

const LARGEST_ANSWER: usize = 8_000_000;

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// `Null` if it is not JSON.
    pub json: Value,
}

impl Response {
    pub async fn to(request: RequestBuilder) -> Result<Self, http::Error> {
        let response = request.send().await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text =
            String::from_utf8_lossy(&http::body(response, LARGEST_ANSWER).await?).into_owned();
        Ok(Self {
            status,
            headers,
            json: serde_json::from_str(&text).unwrap_or_default(),
            text,
        })
    }

    pub fn retry_after(&self) -> Option<Duration> {
        http::header(&self.headers, "retry-after")
            .trim()
            .parse()
            .ok()
            .map(Duration::from_secs)
    }

    /// What the statuses mean at most services.
    pub fn failure(&self, message: &Value) -> Failure {
        let said = message
            .as_str()
            .map(|message| format!(": \"{}\"", shorten(message, 200)))
            .unwrap_or_default();
        let (what, rest) = match self.status {
            400 | 413 | 422 => ("did not take this search", Duration::ZERO),
            401 | 403 => ("refused its key", WHILE),
            402 => ("has used its allowance", HOUR),
            429 => (
                "is being asked too often",
                self.retry_after().unwrap_or(2 * MOMENT),
            ),
            _ => ("is unavailable", self.retry_after().unwrap_or(MOMENT)),
        };
        Failure::new(format!("{what} (HTTP {}{said})", self.status), rest)
    }
}

pub fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().into()
}

pub fn rows(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}

/// Leaves out what is null, false or empty, which some services refuse.
pub fn only_given(value: Value) -> Value {
    let Value::Object(fields) = value else {
        return value;
    };
    let is_given = |value: &Value| {
        !value.is_null()
            && *value != false
            && value.as_array().is_none_or(|list| !list.is_empty())
            && value.as_object().is_none_or(|table| !table.is_empty())
    };
    fields
        .into_iter()
        .map(|(name, value)| (name, only_given(value)))
        .filter(|(_, value)| is_given(value))
        .collect()
}
