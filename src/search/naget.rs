//! Naget's web index, and its service that picks the passages of a text.

use std::sync::LazyLock;
use std::time::Duration;

use futures::future::BoxFuture;
use regex::Regex;
use serde_json::{Value, json};

use super::ProviderConfig;
use super::hits::Hit;
use super::provider::{Allowance, Facts, Failure, Job, LONG_REST, Provider};
use super::query::{Filter, Query};
use super::response::{Response, only_given, text};
use crate::guard::words::pattern;

/// An account's balance may come under any of these names.
const BALANCE_FIELDS: [&str; 4] = [
    "remaining",
    "remaining_credits",
    "available_credits",
    "remaining_balance_credits",
];

/// Deriving filters from the words slows a search, so that is asked for only where they speak of a
/// date, a PDF, a language or a home page.
static HINTS_AT_A_FILTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)\b(?:(?:19|20)[0-9]{2}|today|yesterday|latest|recent(?:ly)?|since|",
        r"(?:this|last|past) (?:[0-9]+ )?(?:day|week|month|year)s?|pdfs?|home ?pages?|official (?:web)?site|",
        r"in (?:[a-z]+(?:ish|ese|ian)|french|german|dutch|korean|arabic|hindi|greek|czech))\b",
    ))
});

pub struct Naget;

impl Provider for Naget {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "naget",
            label: "Naget",
            address: "https://naget.com",
            needs_key: false,
            keys_at: "https://naget.com",
            filters: "sites, dates, languages, PDFs, home pages and categories",
        }
    }

    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(search(job))
    }
}

async fn search(job: &mut Job<'_>) -> Result<(), Failure> {
    let answer = post(job, "/v1/web-index/search", &body(job.query)).await?;
    let results = answer["data"].as_array().ok_or_else(Failure::unreadable)?;
    job.applied = vec![Filter::Dates, Filter::Languages, Filter::Category];
    job.hits.add(results.iter().map(hit));
    Ok(())
}

fn body(query: &Query) -> Value {
    let filters = only_given(json!({
        "include_domains": query.sites,
        "exclude_domains": query.exclude_sites,
        "languages": query.languages,
        "start_date": query.after.map(|day| day.to_string()),
        "end_date": query.before.map(|day| day.to_string()),
        "file_types": query.pdf_only.then_some(["pdf"]),
        "categories": query.category.as_slice(),
        "homepages_only": query.home_pages,
    }));
    only_given(json!({
        "query": query.words,
        "k": query.count,
        "parse_query": filters == json!({}) && HINTS_AT_A_FILTER.is_match(&query.words),
        "web_index": filters,
        "result_fields": query.answers.then_some(["filtered_snippet"]),
    }))
}

fn hit(row: &Value) -> Hit {
    // The day that a page was crawled says nothing of its age.
    let date = if row["date_source"] == "crawled" {
        None
    } else {
        row["date"].as_str()
    };
    // A category is a path, and its last part is the most exact.
    let category = row["category"].as_str().unwrap_or_default();
    let kind = if row["file_type"] == "pdf" {
        "pdf"
    } else {
        category.rsplit('/').next().unwrap_or_default()
    };
    Hit {
        title: text(&row["title"]),
        url: text(&row["url"]),
        date: date.map(String::from),
        kind: kind.into(),
        snippet: text(&row["snippet"]),
        answer: Some(text(&row["filtered_snippet"])),
        language: text(&row["language"]),
    }
}

async fn post(job: &mut Job<'_>, path: &str, body: &Value) -> Result<Value, Failure> {
    let mut request = job.client.post(job.url(path)).json(body);
    if let Some(key) = job.key {
        request = request.bearer_auth(key);
    }
    let response = Response::fetch(request).await?;
    job.allowance = allowance(&response.json["credits"]);

    let message = &response.json["error"]["message"];
    match response.status {
        200 => Ok(response.json),
        402 => {
            let rest = time_until_reset(&response.json).unwrap_or(LONG_REST);
            Err(Failure::new(response.failure(message).cause, rest))
        }
        _ => Err(response.failure_for(job, message)),
    }
}

/// Returns the account's balance, or else what is left of the free credits for the day.
fn allowance(credits: &Value) -> Option<Allowance> {
    if let Some(left) = BALANCE_FIELDS
        .iter()
        .find_map(|name| amount(&credits[name]))
    {
        return Some(Allowance { left, of: None });
    }
    let free = &credits["free_usage"];
    Some(Allowance {
        left: amount(&free["available_credits"])?,
        of: amount(&free["daily_credits"]),
    })
}

/// An amount may come as a number or as a string.
fn amount(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.parse().ok())
}

fn time_until_reset(answer: &Value) -> Option<Duration> {
    let in_credits = answer["credits"]["reset_at"].as_str();
    let in_error = answer["error"]["details"]["reset_at"].as_str();
    let reset: jiff::Timestamp = in_credits.or(in_error)?.parse().ok()?;
    jiff::Timestamp::now().duration_until(reset).try_into().ok()
}

/// Returns the parts of a text that answer a question. The error is a clause that follows Naget's
/// name.
pub async fn filter_context(
    config: &ProviderConfig,
    question: &str,
    text: &str,
) -> Result<String, String> {
    let query = Query::default();
    let mut job = config.job(&query).map_err(|failure| failure.cause)?;
    let body = json!({"query": question, "text": text});
    let answer = post(&mut job, "/v1/context-filter", &body)
        .await
        .map_err(|failure| failure.cause)?;
    match answer["filtered_snippet"].as_str() {
        Some(passages) => Ok(passages.into()),
        None => Err("sent no passages".into()),
    }
}
