//! What a search provider is, and what all of them share.

use std::time::Duration;

use futures::future::BoxFuture;
use reqwest::Client;
use url::Url;

use super::hits::Hits;
use super::query::Query;
use crate::net::http;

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

impl Failure {
    pub fn new(cause: impl Into<String>, rest: Duration) -> Self {
        Self {
            cause: cause.into(),
            rest: rest.min(LONGEST_REST),
        }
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
        let overlap = (1..=path.len()).rev().find(|end| {
            own.ends_with(&path[..*end])
                && path[*end..].chars().next().is_none_or(|next| next == '/')
        });
        url.set_path(&[own, &path[overlap.unwrap_or(0)..]].concat());
        url.set_query(None);
        url
    }
}
