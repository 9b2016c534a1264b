//! Calls a tool on a provider's public MCP server. Such a server keeps no state, so one request is
//! enough.

use serde_json::{Value, json};
use url::Url;

use super::provider::{Failure, Job, MEDIUM_REST};
use super::response::Response;
use crate::text::shorten;

/// Returns the text of the tool's result.
pub async fn call(
    job: &Job<'_>,
    url: Url,
    tool: &str,
    arguments: Value,
) -> Result<String, Failure> {
    let call = json!({
        "jsonrpc": "2.0",
        "id": 1,
        "method": "tools/call",
        "params": {"name": tool, "arguments": arguments},
    });
    let mut request = job
        .client
        .post(url)
        .header("accept", "application/json, text/event-stream")
        .json(&call);
    if let Some(key) = job.key {
        request = request.bearer_auth(key);
    }
    let response = Response::fetch(request).await?;
    let answer = answer_in(&response);
    if response.status != 200 {
        return Err(response.failure_for(job, &answer["error"]["message"]));
    }

    // A limit that is reached may come as an error inside a success.
    let text = answer["result"]["content"][0]["text"].as_str();
    let error = answer["error"]["message"].as_str();
    match (
        error.or(text.filter(|_| answer["result"]["isError"] == true)),
        text,
    ) {
        (Some(message), _) => Err(Failure::new(
            format!("refused (\"{}\")", shorten(message, 200)),
            MEDIUM_REST,
        )),
        (None, Some(text)) => Ok(text.into()),
        (None, None) => Err(Failure::unreadable()),
    }
}

/// The answer is the body, or one of the events in it.
fn answer_in(response: &Response) -> Value {
    let events = response
        .text
        .lines()
        .filter_map(|line| line.strip_prefix("data:"));
    let mut messages = events.filter_map(|data| serde_json::from_str::<Value>(data).ok());
    let answer = messages.find(|message| message["method"].is_null());
    answer.unwrap_or_else(|| response.json.clone())
}
