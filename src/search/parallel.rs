//! Parallel's search, through its public MCP server.

use futures::future::BoxFuture;
use serde_json::{Value, json};

use super::hits::Hit;
use super::hosted_tool;
use super::provider::{Facts, Failure, Job, Provider};
use super::response::{excerpts, text};

pub struct Parallel;

impl Provider for Parallel {
    fn facts(&self) -> &'static Facts {
        &Facts {
            name: "parallel",
            label: "Parallel",
            address: "https://search.parallel.ai",
            needs_key: false,
            keys_at: "https://platform.parallel.ai",
            filters: "none",
        }
    }

    fn search<'a>(&'a self, job: &'a mut Job<'_>) -> BoxFuture<'a, Result<(), Failure>> {
        Box::pin(search(job))
    }
}

async fn search(job: &mut Job<'_>) -> Result<(), Failure> {
    // It has no filters, but it reads the objective as a person's wish.
    let wishes = [vec![job.query.words.clone()], job.query.filters()].concat();
    let arguments = json!({
        "objective": wishes.join(". "),
        "search_queries": [job.query.words],
        // A new one each time, so that it ties no searches together.
        "session_id": format!("{:032x}", jiff::Timestamp::now().as_nanosecond()),
    });
    let answer = hosted_tool::call(job, job.url("/mcp"), "web_search", arguments).await?;
    let answer: Value = serde_json::from_str(&answer).unwrap_or_default();
    let results = answer["results"]
        .as_array()
        .ok_or_else(Failure::unreadable)?;
    job.hits.add(results.iter().map(hit));
    Ok(())
}

fn hit(row: &Value) -> Hit {
    Hit {
        title: text(&row["title"]),
        url: text(&row["url"]),
        date: row["publish_date"].as_str().map(String::from),
        snippet: text(&row["excerpts"][0]),
        answer: Some(excerpts(&row["excerpts"])),
        ..Hit::default()
    }
}
