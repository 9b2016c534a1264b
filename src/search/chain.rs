//! Tries providers in the person's order, and remembers which are resting and why.

use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde::Serialize;

use super::hits::{Hit, Hits};
use super::provider::{Allowance, Failure, Job, Provider};
use super::query::Query;
use crate::guard::address;
use crate::guard::secrets::MASK;
use crate::net::http;
use crate::wording::{Worded, Words};

const SETUPS_KEPT: usize = 32;

/// Newest first.
#[derive(Default)]
pub struct Chain(Mutex<Vec<(ProviderConfig, Health)>>);

/// A provider with the values that it is to be used with, saved or not.
#[derive(Clone)]
pub struct ProviderConfig {
    pub provider: &'static dyn Provider,
    /// Empty: the provider's own.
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

impl PartialEq for ProviderConfig {
    fn eq(&self, other: &Self) -> bool {
        (self.name(), &self.address, &self.key, &self.model)
            == (other.name(), &other.address, &other.key, &other.model)
    }
}

impl ProviderConfig {
    pub fn name(&self) -> &'static str {
        self.provider.facts().name
    }

    /// What it cannot work without.
    pub fn lacks(&self) -> Option<&'static str> {
        let facts = self.provider.facts();
        (facts.needs_key && self.key.is_none())
            .then_some("a key")
            .or((facts.address.is_empty() && self.address.is_empty()).then_some("an address"))
    }

    pub(super) fn job<'a>(&'a self, query: &'a Query) -> Result<Job<'a>, Failure> {
        self.lacks().map_or(Ok(()), |lack| {
            Err(Failure::new(format!("needs {lack}"), Duration::ZERO))
        })?;
        let address = if self.address.is_empty() {
            self.provider.facts().address
        } else {
            &self.address
        };
        let base = address::parse(address)
            .map_err(|_| Failure::new("has an address that is not valid", Duration::ZERO))?;
        let client = http::client_for_service(
            &base,
            if query.answers {
                2 * self.timeout
            } else {
                self.timeout
            },
        )?;
        Ok(Job {
            query,
            client,
            base,
            key: self.key.as_deref(),
            model: &self.model,
            hits: Hits::new(query),
            applied: Vec::new(),
            allowance: None,
        })
    }
}

impl Chain {
    pub async fn search(
        &self,
        setups: &[ProviderConfig],
        query: &Query,
    ) -> Result<SearchResults, SearchFailed> {
        let mut causes = Vec::new();
        for setup in setups {
            let health = self.health(setup);
            let outcome = match (
                health.rests_until.filter(|until| *until > Instant::now()),
                health.last_error,
            ) {
                (Some(_), Some((cause, _))) => Err(format!("{cause}, and is resting")),
                _ => self.try_one(setup, query).await,
            };
            match outcome {
                Ok(answer) => {
                    return Ok(SearchResults {
                        notes: [causes, answer.notes].concat(),
                        ..answer
                    });
                }
                Err(cause) => causes.push(format!("{} {cause}.", setup.provider.facts().label)),
            }
        }
        Err(SearchFailed(causes))
    }

    /// Asks it even while it rests. The error follows its name.
    pub async fn try_one(
        &self,
        setup: &ProviderConfig,
        query: &Query,
    ) -> Result<SearchResults, String> {
        let mut job = setup.job(query).map_err(|failure| failure.cause)?;
        let failure = setup.provider.search(&mut job).await.err();
        // Services quote a key that they refuse.
        let failure = failure.map(|failure| Failure {
            cause: setup
                .key
                .iter()
                .fold(failure.cause, |cause, key| cause.replace(key, MASK)),
            ..failure
        });
        let before = self.health(setup);
        let health = Health {
            last_error: failure
                .as_ref()
                .map(|failure| (failure.cause.clone(), Instant::now()))
                .or(before.last_error),
            rests_until: failure
                .as_ref()
                .map(|failure| Instant::now() + failure.rest),
            allowance: job.allowance.or(before.allowance),
        };
        self.remember(setup, health);

        let (label, results) = (setup.provider.facts().label, &job.hits.kept);
        let cut_short = match failure {
            Some(failure) if results.is_empty() => return Err(failure.cause),
            failure => failure
                .map(|failure| format!("There may be more, but {label} then {}.", failure.cause)),
        };
        let unchecked = [
            (
                "dates",
                query.has_dates() && results.iter().any(|hit| hit.date.is_none()),
            ),
            (
                "languages",
                !query.languages.is_empty() && results.iter().any(|hit| hit.language.is_empty()),
            ),
            ("category", query.category.is_some()),
        ];
        let unkept = unchecked
            .into_iter()
            .filter(|(filter, is_unchecked)| *is_unchecked && !job.applied.contains(filter));
        let dropped = Some(job.hits.filtered_out())
            .filter(|count| *count > 0)
            .map(|count| format!("Results that did not fit the filters were left out: {count}."));
        let notes = cut_short
            .into_iter()
            .chain(unkept.map(|(filter, _)| {
                format!("The filter on {filter} was not kept: {label} cannot apply it.")
            }))
            .chain(dropped)
            .collect();
        Ok(SearchResults {
            provider: label,
            notes,
            results: job.hits.kept,
        })
    }

    fn remember(&self, setup: &ProviderConfig, health: Health) {
        let mut all = self.0.lock();
        all.retain(|(known, _)| known != setup);
        all.insert(0, (setup.clone(), health));
        all.truncate(SETUPS_KEPT);
    }

    /// A new key or address starts afresh.
    pub fn health(&self, setup: &ProviderConfig) -> Health {
        self.0
            .lock()
            .iter()
            .find(|(known, _)| known == setup)
            .map(|(_, health)| health.clone())
            .unwrap_or_default()
    }
}
