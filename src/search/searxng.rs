//! A SearXNG or searx instance, at an address that the person gives.

use futures::future::BoxFuture;
use reqwest::RequestBuilder;
use serde_json::Value;

use super::hits::Hit;
use super::provider::{Facts, Failure, Job, LONG_REST, MEDIUM_REST, Provider, SHORT_REST};
use super::query::{Filter, Period};
use super::response::{Response, rows, text};

const MOST_PAGES: u32 = 12;

type Fields = Vec<(&'static str, String)>;

pub struct Searxng;

impl Provider for Searxng {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "searxng",
            label: "SearXNG",
            address: "",
            needs_key: false,
            keys_at: "",
            filters: "one language, recent dates, news and academic pages",
        }
    }

    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(search(job))
    }
}

async fn search(job: &mut Job<'_>) -> Result<(), Failure> {
    let fields = fields(job);
    for page in 1..=MOST_PAGES {
        let response = Response::fetch(request(job, &fields, page)).await?;
        // An engine that is down is no failure once the others have run out of pages.
        let is_empty = response.json["results"]
            .as_array()
            .is_some_and(Vec::is_empty);
        if page > 1 && is_empty {
            break;
        }

        let found_new = job.hits.add(results_of(&response)?.iter().map(hit));
        if !found_new || job.hits.is_full() {
            break;
        }
    }
    Ok(())
}

/// Returns the request's fields, and notes in the job which filters they apply.
fn fields(job: &mut Job<'_>) -> Fields {
    let query = job.query;
    let mut fields = vec![("q", query.with_operators()), ("format", "json".into())];
    if let [language] = &query.languages[..] {
        fields.push(("language", language.clone()));
        job.applied.push(Filter::Languages);
    } else {
        fields.push(("language", "all".into()));
    }
    if let Some(category) = query.category.as_deref().and_then(category_name) {
        fields.push(("categories", category.into()));
        job.applied.push(Filter::Category);
    }
    if let Some(period) = query.recent_period() {
        fields.push(("time_range", period_name(period).into()));
    }
    fields
}

fn category_name(category: &str) -> Option<&'static str> {
    match category {
        "news" => Some("news"),
        "academic" => Some("science"),
        _ => None,
    }
}

fn period_name(period: Period) -> &'static str {
    match period {
        Period::Day => "day",
        Period::Week => "week",
        Period::Month => "month",
        Period::Year => "year",
    }
}

fn request(job: &Job<'_>, fields: &Fields, page: u32) -> RequestBuilder {
    let request = job
        .client
        .get(job.url("/search"))
        .query(fields)
        .query(&[("pageno", page)])
        // SearXNG's limiter refuses a request without these two headers.
        .header("accept", "application/json, text/html")
        .header("accept-language", "en");

    // An instance behind a password takes `USER:PASSWORD` as its key.
    let Some(key) = job.key else { return request };
    let (user, password) = key.split_once(':').unwrap_or((key, ""));
    request.basic_auth(user, Some(password))
}

fn hit(row: &Value) -> Hit {
    Hit {
        title: text(&row["title"]),
        url: text(&row["url"]),
        date: row["publishedDate"].as_str().map(String::from),
        kind: text(&row["category"]).replace("general", ""),
        snippet: text(&row["content"]),
        ..Hit::default()
    }
}

fn results_of(response: &Response) -> Result<&Vec<Value>, Failure> {
    let silent_engines: Vec<_> = rows(&response.json["unresponsive_engines"])
        .take(5)
        .map(|engine| text(&engine[0]))
        .collect();
    match (response.status, response.json["results"].as_array()) {
        (200, Some(results)) if results.is_empty() && !silent_engines.is_empty() => {
            Err(Failure::new(
                format!(
                    "got no answer from its engines ({})",
                    silent_engines.join(", ")
                ),
                SHORT_REST,
            ))
        }
        (200, Some(results)) => Ok(results),
        (200 | 300..=399, _) => Err(Failure::new(
            format!(
                "sent a page or a redirect, not results (HTTP {}); \
                 check its address, its limiter and any bot check",
                response.status
            ),
            MEDIUM_REST,
        )),
        (401, _) => Err(Failure::new(
            "wants a user name and password; give USER:PASSWORD as its key",
            MEDIUM_REST,
        )),
        (403, _) => Err(Failure::new(
            "has JSON switched off; its owner must add json to search.formats",
            MEDIUM_REST,
        )),
        (429, _) => Err(Failure::new(
            "limits searches; its owner must turn \
             the limiter off or list this address under pass_ip",
            LONG_REST,
        )),
        _ => Err(response.failure(&response.json["error"])),
    }
}
