//! What a search provider is, and what all of them share.

use std::time::Duration;

use futures::future::BoxFuture;
use reqwest::Client;
use url::Url;

use super::hits::Hits;
use super::query::{Filter, Query};
use crate::net::http;

// After a failure, a provider is left alone for as long as the cause is likely to last.
pub const SHORT_REST: Duration = Duration::from_secs(30);
pub const MEDIUM_REST: Duration = Duration::from_secs(600);
pub const LONG_REST: Duration = Duration::from_secs(3_600);
const LONGEST_REST: Duration = Duration::from_secs(31 * 24 * 3_600);

pub trait Provider: Sync {
    fn facts(&self) -> &'static Facts;

    /// Adds hits to the job, page by page. If it fails after the first, what it has is kept.
    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>>;
}

#[derive(Debug)]
pub struct Facts {
    /// Its name in the settings.
    pub name: &'static str,
    pub label: &'static str,
    /// Its usual address. This is empty if the person must give one.
    pub address: &'static str,
    pub needs_key: bool,
    /// Where keys are issued. This is empty if none are.
    pub keys_at: &'static str,
    /// The filters that it applies itself, in words for the settings page.
    pub filters: &'static str,
}

/// One search at one provider: what it needs, and what it has found so far.
pub struct Job<'a> {
    pub query: &'a Query,
    pub client: Client,
    pub base: Url,
    pub key: Option<&'a str>,
    pub model: &'a str,
    pub hits: Hits<'a>,
    /// The filters that the provider has applied in full.
    pub applied: Vec<Filter>,
    pub allowance: Option<Allowance>,
}

/// How many searches or credits are left, by the provider's own count.
#[derive(Debug, Clone, Copy, PartialEq, serde::Serialize)]
pub struct Allowance {
    pub left: f64,
    pub of: Option<f64>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Failure {
    /// A clause that follows the provider's name, such as "refused its key".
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
        Self::new("sent an answer that is not a list of results", SHORT_REST)
    }
}

impl From<http::Error> for Failure {
    fn from(error: http::Error) -> Self {
        // Trying a silent provider again costs the whole wait again.
        let rest = if error == http::Error::Timeout {
            MEDIUM_REST
        } else {
            SHORT_REST
        };
        Self::new(format!("is out of reach ({error})"), rest)
    }
}

impl Job<'_> {
    /// Returns the base with this path after its own. If the person pasted the start of the path
    /// too, it is not repeated.
    pub fn url(&self, path: &str) -> Url {
        let base_path = self.base.path().trim_end_matches('/');
        let ends_a_segment = |end: usize| end == path.len() || path[end..].starts_with('/');
        let is_pasted = |end: &usize| ends_a_segment(*end) && base_path.ends_with(&path[..*end]);
        let pasted = (1..=path.len()).rfind(is_pasted).unwrap_or(0);

        let mut url = self.base.clone();
        url.set_path(&format!("{base_path}{}", &path[pasted..]));
        url.set_query(None);
        url
    }
}
