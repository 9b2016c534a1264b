use futures::future::BoxFuture;
use serde_json::{Value, json};

use super::hits::Hit;
use super::provider::{Facts, Failure, HOUR, Job, Provider};
use super::response::{Response, only_given, rows, text};

const MODEL: &str = "gpt-5-mini";

/// Its search is a billed call to a model, which decides how many results there are.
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
        Box::pin(async {
            // Without a location, it searches as from the United States.
            let tool = json!({"type": "web_search", "filters": {"allowed_domains": job.query.sites}, "search_context_size": "low", "user_location": {"type": "approximate"}});
            let body = json!({
                "model": if job.model.is_empty() { MODEL } else { job.model }, "store": false,
                "input": [{"role": "user", "content": format!("Search the web for: {}", job.query.words)}],
                "tools": [only_given(tool)], "tool_choice": "required", "include": ["web_search_call.results", "web_search_call.action.sources"],
            });
            let response = Response::to(
                job.client
                    .post(job.url("/v1/responses"))
                    .bearer_auth(job.key.unwrap_or_default())
                    .json(&body),
            )
            .await?;
            let (output, error) = (&response.json["output"], &response.json["error"]);
            match response.status {
                _ if error["code"] == "insufficient_quota" => {
                    return Err(Failure::new("has used its allowance (HTTP 429)", HOUR));
                }
                200 if rows(output).any(|item| item["type"] == "web_search_call") => {}
                200 => return Err(Failure::unreadable()),
                _ => return Err(response.failure(&error["message"])),
            }
            let results = rows(output).flat_map(|item| rows(&item["results"]));
            let citations = rows(output)
                .flat_map(|item| rows(&item["content"]))
                .flat_map(|text| rows(&text["annotations"]));
            let sources = rows(output).flat_map(|item| rows(&item["action"]["sources"]));
            let hit = |row: &Value| Hit {
                title: text(&row["title"]),
                url: text(&row["url"]).replace("?utm_source=openai", ""),
                snippet: text(&row["snippet"]),
                ..Hit::default()
            };
            job.hits
                .add(results.chain(citations).chain(sources).map(hit));
            Ok(())
        })
    }
}
