//! Tavily's search API, with a key or in its keyless mode.

use std::time::Duration;

use futures::future::BoxFuture;
use serde_json::{Value, json};

use super::hits::Hit;
use super::provider::{Facts, Failure, Job, LONG_REST, Provider};
use super::query::{Filter, Query};
use super::response::{Response, only_given, text};

const MOST_RESULTS: usize = 20;

pub struct Tavily;

impl Provider for Tavily {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "tavily",
            label: "Tavily",
            address: "https://api.tavily.com",
            needs_key: false,
            keys_at: "https://app.tavily.com",
            filters: "sites and dates",
        }
    }

    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(search(job))
    }
}

async fn search(job: &mut Job<'_>) -> Result<(), Failure> {
    let request = job.client.post(job.url("/search")).json(&body(job.query));
    let request = match job.key {
        Some(key) => request.bearer_auth(key),
        None => request.header("x-tavily-access-mode", "keyless"),
    };
    let response = Response::fetch(request).await?;
    if response.status != 200 {
        return Err(failure(job, &response));
    }
    let results = response.json["results"]
        .as_array()
        .ok_or_else(Failure::unreadable)?;
    job.applied.push(Filter::Dates);
    job.hits.add(results.iter().map(hit));
    Ok(())
}

fn body(query: &Query) -> Value {
    only_given(json!({
        "query": query.words,
        "max_results": query.count.min(MOST_RESULTS),
        "include_domains": query.sites,
        "exclude_domains": query.exclude_sites,
        "start_date": query.after.map(|day| day.to_string()),
        "end_date": query.before.map(|day| day.to_string()),
    }))
}

fn failure(job: &Job<'_>, response: &Response) -> Failure {
    let error = &response.json["error"];
    let wait = error["retry_after_seconds"]
        .as_u64()
        .map(Duration::from_secs);
    // 432 and 433 are its own codes for the limits of a plan.
    if error["code"] == "daily_cap_reached" || matches!(response.status, 432 | 433) {
        let cause = format!("has used its allowance (HTTP {})", response.status);
        return Failure::new(cause, wait.unwrap_or(LONG_REST));
    }
    let message = error
        .get("message")
        .unwrap_or(&response.json["detail"]["error"]);
    let failure = response.failure_for(job, message);
    Failure::new(failure.cause, wait.unwrap_or(failure.rest))
}

fn hit(row: &Value) -> Hit {
    Hit {
        title: text(&row["title"]),
        url: text(&row["url"]),
        snippet: text(&row["content"]),
        answer: Some(text(&row["content"])),
        ..Hit::default()
    }
}
