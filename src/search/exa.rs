//! Exa's search API.

use futures::future::BoxFuture;
use serde_json::{Value, json};

use super::hits::Hit;
use super::provider::{Facts, Failure, Job, Provider};
use super::query::{Filter, MOST_RESULTS, Query};
use super::response::{Response, excerpts, only_given, text};

pub struct Exa;

impl Provider for Exa {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "exa",
            label: "Exa",
            address: "https://api.exa.ai",
            needs_key: true,
            keys_at: "https://dashboard.exa.ai",
            filters: "sites, dates, news and academic pages",
        }
    }

    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(search(job))
    }
}

async fn search(job: &mut Job<'_>) -> Result<(), Failure> {
    let request = job
        .client
        .post(job.url("/search"))
        .header("x-api-key", job.key.unwrap_or_default())
        .json(&body(job.query));
    let response = Response::fetch(request).await?;
    if response.status != 200 {
        return Err(response.failure(&response.json["error"]));
    }
    let Some(results) = response.json["results"].as_array() else {
        return Err(Failure::unreadable());
    };

    job.applied.push(Filter::Dates);
    if category(job.query).is_some() {
        job.applied.push(Filter::Category);
    }
    job.hits.add(results.iter().map(hit));
    Ok(())
}

fn body(query: &Query) -> Value {
    // Exa has no paging, so there must be hits to spare for the filters that it lacks.
    let count = if query.pdf_only || query.home_pages {
        (3 * query.count).min(MOST_RESULTS)
    } else {
        query.count
    };
    only_given(json!({
        "query": query.words,
        "numResults": count,
        "type": "auto",
        "category": category(query),
        "includeDomains": query.sites,
        "excludeDomains": query.exclude_sites,
        "contents": {"highlights": true},
        "startPublishedDate": query.after.map(|day| format!("{day}T00:00:00.000Z")),
        "endPublishedDate": query.before.map(|day| format!("{day}T23:59:59.999Z")),
    }))
}

/// Returns Exa's name for the query's category, if it has one.
fn category(query: &Query) -> Option<&'static str> {
    match query.category.as_deref()? {
        "news" => Some("news"),
        "academic" => Some("publication"),
        _ => None,
    }
}

fn hit(row: &Value) -> Hit {
    Hit {
        title: text(&row["title"]),
        url: text(&row["url"]),
        date: row["publishedDate"].as_str().map(String::from),
        snippet: text(&row["highlights"][0]),
        answer: Some(excerpts(&row["highlights"])),
        ..Hit::default()
    }
}
