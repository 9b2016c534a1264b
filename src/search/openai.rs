//! OpenAI's web search. It is a billed call to a model, which decides how many results there are.

use std::cmp::Reverse;

use futures::future::BoxFuture;
use serde_json::{Value, json};

use super::hits::Hit;
use super::provider::{Facts, Failure, Job, LONG_REST, Provider};
use super::response::{Response, only_given, rows, text};

/// The endings of the general models' names, from the cheapest that can search to the dearest.
const SIZES: [&str; 3] = ["luna", "mini", ""];

pub struct OpenAi;

impl Provider for OpenAi {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "openai",
            label: "OpenAI",
            address: "https://api.openai.com",
            needs_key: true,
            keys_at: "https://platform.openai.com/api-keys",
            filters: "sites",
        }
    }

    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(search(job))
    }
}

async fn search(job: &mut Job<'_>) -> Result<(), Failure> {
    let model = match job.model {
        "" => choose_model(job).await?,
        named => named.into(),
    };
    let request = job
        .client
        .post(job.url("/v1/responses"))
        .bearer_auth(job.key.unwrap_or_default())
        .json(&body(job, &model));
    let response = Response::fetch(request).await?;

    let error = &response.json["error"];
    if error["code"] == "insufficient_quota" {
        return Err(Failure::new("has used its allowance (HTTP 429)", LONG_REST));
    }
    if response.status != 200 {
        return Err(response.failure(&error["message"]));
    }
    let output = &response.json["output"];
    if !rows(output).any(|item| item["type"] == "web_search_call") {
        return Err(Failure::unreadable());
    }

    // Pages are named in three places. The ones that say the most about a page come first.
    let results = rows(output).flat_map(|item| rows(&item["results"]));
    let citations = rows(output)
        .flat_map(|item| rows(&item["content"]))
        .flat_map(|text| rows(&text["annotations"]));
    let sources = rows(output).flat_map(|item| rows(&item["action"]["sources"]));
    job.hits
        .add(results.chain(citations).chain(sources).map(hit));
    Ok(())
}

/// Models are shut down, so none is named here: the account's list says which there are.
async fn choose_model(job: &Job<'_>) -> Result<String, Failure> {
    let request = job.client.get(job.url("/v1/models"));
    let response = Response::fetch(request.bearer_auth(job.key.unwrap_or_default())).await?;
    if response.status != 200 {
        return Err(response.failure(&response.json["error"]["message"]));
    }
    let names = rows(&response.json["data"]).filter_map(|model| model["id"].as_str());
    let best = names.filter_map(|name| Some((rank(name)?, name))).max();
    let none = || {
        Failure::new(
            "lists no model that Errand knows to search, so set search.openai.model",
            LONG_REST,
        )
    };
    best.map(|(_, name)| name.into()).ok_or_else(none)
}

/// A small model comes before a large one, and then a newer before an older. Models for code, sound
/// or pictures, and dated copies, have other endings and no rank.
fn rank(name: &str) -> Option<(bool, Vec<u32>, Reverse<usize>)> {
    let rest = name.strip_prefix("gpt-")?;
    let (version, size) = rest.split_once('-').unwrap_or((rest, ""));
    let version = version
        .split('.')
        .map(|part| part.parse().ok())
        .collect::<Option<_>>()?;
    let place = SIZES.iter().position(|known| *known == size)?;
    Some((!size.is_empty(), version, Reverse(place)))
}

fn body(job: &Job<'_>, model: &str) -> Value {
    let tool = json!({
        "type": "web_search",
        "filters": {"allowed_domains": job.query.sites},
        "search_context_size": "low",
        // Without a location, it searches as from the United States.
        "user_location": {"type": "approximate"},
    });
    json!({
        "model": model,
        "store": false,
        "input": [{"role": "user", "content": format!("Search the web for: {}", job.query.words)}],
        "tools": [only_given(tool)],
        "tool_choice": "required",
        "include": ["web_search_call.results", "web_search_call.action.sources"],
    })
}

fn hit(row: &Value) -> Hit {
    Hit {
        title: text(&row["title"]),
        url: text(&row["url"]).replace("?utm_source=openai", ""),
        snippet: text(&row["snippet"]),
        ..Hit::default()
    }
}
