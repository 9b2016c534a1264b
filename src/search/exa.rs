//! Exa: its search API with a key, and its public MCP server without one.

use futures::future::BoxFuture;
use serde_json::{Value, json};

use super::hits::Hit;
use super::hosted_tool;
use super::provider::{Facts, Failure, Job, Provider};
use super::query::{Filter, MOST_RESULTS, Query};
use super::response::{Response, excerpts, only_given, text};

const API: &str = "https://api.exa.ai";
const MCP_HOST: &str = "mcp.exa.ai";
const PLAIN_TOOL: &str = "web_search_exa";
const TOOL_WITH_FILTERS: &str = "web_search_advanced_exa";

pub struct Exa;

impl Provider for Exa {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "exa",
            label: "Exa",
            address: API,
            needs_key: false,
            keys_at: "https://dashboard.exa.ai",
            filters: "sites, dates, news and academic pages",
        }
    }

    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(search(job))
    }
}

async fn search(job: &mut Job<'_>) -> Result<(), Failure> {
    let hits = match job.key {
        Some(key) => search_with_key(job, key).await?,
        None => search_without_key(job).await?,
    };
    job.applied.push(Filter::Dates);
    if category(job.query).is_some() {
        job.applied.push(Filter::Category);
    }
    job.hits.add(hits);
    Ok(())
}

async fn search_with_key(job: &Job<'_>, key: &str) -> Result<Vec<Hit>, Failure> {
    let mut body = arguments(job.query);
    body["type"] = "auto".into();
    body["contents"] = json!({"highlights": true});
    let request = job.client.post(job.url("/search")).header("x-api-key", key);
    let response = Response::fetch(request.json(&body)).await?;
    if response.status != 200 {
        return Err(response.failure(&response.json["error"]));
    }
    hits_in(&response.json)
}

async fn search_without_key(job: &Job<'_>) -> Result<Vec<Hit>, Failure> {
    let mut url = job.url("/mcp");
    if job.base.origin().ascii_serialization() == API {
        url.set_host(Some(MCP_HOST))
            .map_err(|_| Failure::unreadable())?;
    }
    let mut arguments = arguments(job.query);
    let has_filters = arguments.as_object().is_some_and(|fields| fields.len() > 2);
    if !has_filters {
        return hits_in_text(&hosted_tool::call(job, url, PLAIN_TOOL, arguments).await?);
    }

    url.set_query(Some(&format!("tools={TOOL_WITH_FILTERS}")));
    arguments["enableHighlights"] = true.into();
    // It would otherwise send each page's whole text.
    arguments["textMaxCharacters"] = 300.into();
    let answer = hosted_tool::call(job, url, TOOL_WITH_FILTERS, arguments).await?;
    hits_in(&serde_json::from_str(&answer).unwrap_or_default())
}

fn hits_in(answer: &Value) -> Result<Vec<Hit>, Failure> {
    let results = answer["results"]
        .as_array()
        .ok_or_else(Failure::unreadable)?;
    Ok(results.iter().map(hit).collect())
}

/// The plain tool answers with a block of lines such as `Title: …` for each hit.
fn hits_in_text(answer: &str) -> Result<Vec<Hit>, Failure> {
    let hit_in = |block: &str| {
        let (head, highlights) = block.split_once("Highlights:").unwrap_or((block, ""));
        let field = |name: &str| {
            let value = head
                .lines()
                .find_map(|line| line.strip_prefix(name))?
                .trim();
            (value != "N/A").then(|| value.to_owned())
        };
        Some(Hit {
            url: field("URL:")?,
            title: field("Title:").unwrap_or_default(),
            date: field("Published:"),
            snippet: highlights.into(),
            answer: Some(highlights.into()),
            ..Hit::default()
        })
    };
    let hits: Vec<_> = answer.split("\n\n---\n\n").filter_map(hit_in).collect();
    // This sentence is all that tells an empty search from a format that has changed.
    if hits.is_empty() && !answer.starts_with("No search results") {
        return Err(Failure::unreadable());
    }
    Ok(hits)
}

fn arguments(query: &Query) -> Value {
    // Exa has no paging, so there must be hits to spare for the filters that it lacks.
    let count = if query.pdf_only || query.home_pages {
        (3 * query.count).min(MOST_RESULTS)
    } else {
        query.count
    };
    only_given(json!({
        "query": query.words,
        "numResults": count,
        "category": category(query),
        "includeDomains": query.sites,
        "excludeDomains": query.exclude_sites,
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
