//! What a search provider is, and what all of them share.

use std::time::Duration;

use futures::future::BoxFuture;
use reqwest::header::HeaderMap;
use reqwest::{Client, RequestBuilder};
use serde_json::Value;
use url::Url;

use super::query::{Hits, Query, shorten};
use crate::net::http;

const LARGEST_ANSWER: usize = 8_000_000;
pub const MOMENT: Duration = Duration::from_secs(30);
pub const WHILE: Duration = Duration::from_secs(600);
pub const HOUR: Duration = Duration::from_secs(3_600);
const LONGEST_REST: Duration = Duration::from_secs(31 * 24 * 3_600);

pub trait Provider: Sync {
    fn facts(&self) -> &'static Facts;

    /// Adds hits to the job, page by page. If it fails after the first, what it has is kept.
    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>>;
}

#[derive(Debug)]
pub struct Facts {
    /// As in the settings.
    pub name: &'static str,
    pub label: &'static str,
    /// Empty if the person must give one.
    pub address: &'static str,
    pub needs_key: bool,
    /// Where keys are issued. Empty if none are.
    pub keys_at: &'static str,
    /// The filters that it applies itself.
    pub filters: &'static str,
}

pub struct Job<'a> {
    pub query: &'a Query,
    pub client: Client,
    pub base: Url,
    pub key: Option<&'a str>,
    pub model: &'a str,
    pub hits: Hits<'a>,
    /// The filters that the provider has applied in full: "dates", "languages" or "category".
    pub applied: Vec<&'static str>,
    pub allowance: Option<Allowance>,
}

#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Allowance {
    pub left: f64,
    pub of: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    /// Follows the provider's name.
    pub cause: String,
    /// How long to leave it alone.
    pub rest: Duration,
}

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub text: String,
    /// `Null` if it is not JSON.
    pub json: Value,
}

impl Failure {
    pub fn new(cause: impl Into<String>, rest: Duration) -> Self {
        Self { cause: cause.into(), rest: rest.min(LONGEST_REST) }
    }

    pub fn unreadable() -> Self {
        Self::new("sent an answer that is not a list of results", MOMENT)
    }
}

impl From<http::Error> for Failure {
    fn from(error: http::Error) -> Self {
        Self::new(format!("is out of reach ({error})"), MOMENT)
    }
}

impl Job<'_> {
    /// The base with this path after its own. What the person pasted of the path is not repeated.
    pub fn url(&self, path: &str) -> Url {
        let (mut url, own) = (self.base.clone(), self.base.path().trim_end_matches('/'));
        let overlap = (1..=path.len())
            .rev()
            .find(|end| own.ends_with(&path[..*end]) && path[*end..].chars().next().is_none_or(|next| next == '/'));
        url.set_path(&[own, &path[overlap.unwrap_or(0)..]].concat());
        url.set_query(None);
        url
    }
}

impl Response {
    pub async fn to(request: RequestBuilder) -> Result<Self, http::Error> {
        let response = request.send().await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        let text = String::from_utf8_lossy(&http::body(response, LARGEST_ANSWER).await?).into_owned();
        Ok(Self { status, headers, json: serde_json::from_str(&text).unwrap_or_default(), text })
    }

    pub fn retry_after(&self) -> Option<Duration> {
        http::header(&self.headers, "retry-after").trim().parse().ok().map(Duration::from_secs)
    }

    /// What the statuses mean at most services.
    pub fn failure(&self, message: &Value) -> Failure {
        let said = message.as_str().map(|message| format!(": \"{}\"", shorten(message, 200))).unwrap_or_default();
        let (what, rest) = match self.status {
            400 | 413 | 422 => ("did not take this search", Duration::ZERO),
            401 | 403 => ("refused its key", WHILE),
            402 => ("has used its allowance", HOUR),
            429 => ("is being asked too often", self.retry_after().unwrap_or(2 * MOMENT)),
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
    let Value::Object(fields) = value else { return value };
    let is_given = |value: &Value| {
        !value.is_null()
            && *value != false
            && value.as_array().is_none_or(|list| !list.is_empty())
            && value.as_object().is_none_or(|table| !table.is_empty())
    };
    fields.into_iter().map(|(name, value)| (name, only_given(value))).filter(|(_, value)| is_given(value)).collect()
}
