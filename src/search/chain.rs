//! Tries providers in the person's order, and remembers which are resting and why.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;

use super::hits::{Hit, Hits};
use super::provider::{Allowance, Failure, Job, Provider};
use super::query::{Filter, Query};
use crate::guard::address;
use crate::guard::secrets::MASK;
use crate::net::http;
use crate::wording::{Worded, Words};

const CONFIGS_KEPT: usize = 32;

/// Holds the health of the configurations that were last used, newest first.
#[derive(Default)]
pub struct Chain(Mutex<Vec<(ProviderConfig, Health)>>);

/// A provider with the values that it is to be used with, saved or not.
#[derive(Clone)]
pub struct ProviderConfig {
    pub provider: &'static dyn Provider,
    /// If this is empty, the provider's usual address is used.
    pub address: String,
    pub key: Option<String>,
    pub model: String,
    pub timeout: Duration,
}

#[derive(Debug, Clone, Default)]
pub struct Health {
    pub last_error: Option<(String, Instant)>,
    pub rests_until: Option<Instant>,
    pub allowance: Option<Allowance>,
}

#[derive(Debug, Clone, Serialize)]
pub struct SearchResults {
    pub provider: &'static str,
    pub results: Vec<Hit>,
    /// Who could not answer, and which filters were not kept.
    pub notes: Vec<String>,
}

/// No provider answered. It holds a sentence for each one that was tried or passed over.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub struct SearchFailed(pub Vec<String>);

impl Worded for SearchFailed {
    fn words(&self) -> Words {
        let causes = if self.0.is_empty() {
            "No provider is switched on.".into()
        } else {
            self.0.join(" ")
        };
        Words::same("No search was made, so this says nothing about what the web has.")
            .advise(causes)
            .advise(
                "Use your own search tool if you have one, or give the words to browser_open. \
                 The person can add a key (`errand settings key PROVIDER`) or a SearXNG \
                 (search.searxng.address).",
            )
    }
}

/// The timeout does not count, so that changing it keeps a provider's health and its cached
/// results.
impl PartialEq for ProviderConfig {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
            && self.address == other.address
            && self.key == other.key
            && self.model == other.model
    }
}

impl ProviderConfig {
    pub fn name(&self) -> &'static str {
        self.provider.facts().name
    }

    /// Names what it cannot work without, if that is missing.
    pub fn lacks(&self) -> Option<&'static str> {
        if self.provider.facts().needs_key && self.key.is_none() {
            Some("a key")
        } else if self.address_in_use().is_empty() {
            Some("an address")
        } else {
            None
        }
    }

    fn address_in_use(&self) -> &str {
        if self.address.is_empty() {
            self.provider.facts().address
        } else {
            &self.address
        }
    }

    pub(super) fn job<'a>(&'a self, query: &'a Query) -> Result<Job<'a>, Failure> {
        if let Some(missing) = self.lacks() {
            return Err(Failure::new(format!("needs {missing}"), Duration::ZERO));
        }

        let base = address::parse(self.address_in_use())
            .map_err(|_| Failure::new("has an address that is not valid", Duration::ZERO))?;
        // A provider takes longer when it has to find answering sentences. Naget's own client waits
        // 120 s for those, and otherwise 45.
        let timeout = if query.answers {
            self.timeout * 120 / 45
        } else {
            self.timeout
        };
        Ok(Job {
            query,
            client: http::client_for_service(&base, timeout)?,
            base,
            key: self.key.as_deref(),
            model: &self.model,
            hits: Hits::new(query),
            applied: Vec::new(),
            allowance: None,
        })
    }

    /// Services quote a key that they refuse.
    fn hide_key(&self, mut failure: Failure) -> Failure {
        if let Some(key) = &self.key {
            failure.cause = failure.cause.replace(key, MASK);
        }
        failure
    }
}

impl Health {
    /// Returns the failure after which the provider is still resting, if it is.
    fn rests_after(&self) -> Option<&str> {
        let (cause, _) = self.last_error.as_ref()?;
        (self.rests_until? > Instant::now()).then_some(cause)
    }
}

impl Chain {
    /// Returns the results of the first provider that answers.
    pub async fn search(
        &self,
        configs: &[ProviderConfig],
        query: &Query,
    ) -> Result<SearchResults, SearchFailed> {
        let mut causes = Vec::new();
        for config in configs {
            let outcome = match self.health(config).rests_after() {
                Some(cause) => Err(format!("{cause}, and is resting")),
                None => self.try_one(config, query).await,
            };
            match outcome {
                Ok(mut found) => {
                    found.notes = [causes, found.notes].concat();
                    return Ok(found);
                }
                Err(cause) => causes.push(format!("{} {cause}.", config.provider.facts().label)),
            }
        }
        Err(SearchFailed(causes))
    }

    /// Searches with one provider, even while it rests. The error is a clause that follows the
    /// provider's name.
    pub async fn try_one(
        &self,
        config: &ProviderConfig,
        query: &Query,
    ) -> Result<SearchResults, String> {
        let mut job = config.job(query).map_err(|failure| failure.cause)?;
        let outcome = config.provider.search(&mut job).await;
        let failure = outcome.err().map(|failure| config.hide_key(failure));
        self.record(config, failure.as_ref(), job.allowance);

        let label = config.provider.facts().label;
        let mut notes = Vec::new();
        if let Some(Failure { cause, .. }) = failure {
            if job.hits.kept.is_empty() {
                return Err(cause);
            }
            notes.push(format!("There may be more, but {label} then {cause}."));
        }
        for filter in unkept_filters(&job) {
            notes.push(format!(
                "The filter on {filter} was not kept: {label} cannot apply it."
            ));
        }
        let left_out = job.hits.filtered_out();
        if left_out > 0 {
            notes.push(format!(
                "Results that did not fit the filters were left out: {left_out}."
            ));
        }
        Ok(SearchResults {
            provider: label,
            results: job.hits.kept,
            notes,
        })
    }

    /// A success ends the rest, but the last error stays for the person to see.
    fn record(
        &self,
        config: &ProviderConfig,
        failure: Option<&Failure>,
        allowance: Option<Allowance>,
    ) {
        let now = Instant::now();
        let mut health = self.health(config);
        health.allowance = allowance.or(health.allowance);
        health.rests_until = failure.map(|failure| now + failure.rest);
        if let Some(failure) = failure {
            health.last_error = Some((failure.cause.clone(), now));
        }

        let mut all = self.0.lock();
        all.retain(|(known, _)| known != config);
        all.insert(0, (config.clone(), health));
        all.truncate(CONFIGS_KEPT);
    }

    /// A new key or address starts afresh.
    pub fn health(&self, config: &ProviderConfig) -> Health {
        let all = self.0.lock();
        let entry = all.iter().find(|(known, _)| known == config);
        entry.map(|(_, health)| health.clone()).unwrap_or_default()
    }
}

/// Returns the filters that the provider did not apply, and against which some hit could not be
/// checked.
fn unkept_filters(job: &Job<'_>) -> Vec<Filter> {
    let hits = &job.hits.kept;
    let mut filters = Vec::new();
    if job.query.has_dates() && hits.iter().any(|hit| hit.date.is_none()) {
        filters.push(Filter::Dates);
    }
    if !job.query.languages.is_empty() && hits.iter().any(|hit| hit.language.is_empty()) {
        filters.push(Filter::Languages);
    }
    if job.query.category.is_some() {
        filters.push(Filter::Category);
    }
    filters.retain(|filter| !job.applied.contains(filter));
    filters
}
