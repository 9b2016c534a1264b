use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::response::IntoResponse;
use serde_json::{Value, json};

use super::Site;

/// A chat completions server that follows a script. An entry is text, or `[tool, arguments]`, or `null` for a stream
/// that is cut. With its script used up, and to a request without tools, it says "Fine."
pub struct Model {
    pub site: Site,
    script: Arc<Mutex<VecDeque<Value>>>,
}

impl Model {
    pub fn new(script: Value) -> Self {
        let script = Arc::new(Mutex::new(VecDeque::from(
            script.as_array().unwrap().clone(),
        )));
        let left = script.clone();
        let site = Site::new(move |request| {
            if request.path == "/v1/models" {
                return super::json(200, json!({"data": [{"id": "small"}, {"id": "large"}]}));
            }
            let entry = request
                .json()
                .get("tools")
                .and_then(|_| left.lock().unwrap().pop_front())
                .unwrap_or("Fine.".into());
            (
                [("content-type", "text/event-stream")],
                stream_of(&entry, request.body.len()),
            )
                .into_response()
        });
        Self { site, script }
    }

    pub fn then(&self, entries: Value) {
        self.script
            .lock()
            .unwrap()
            .extend(entries.as_array().unwrap().clone());
    }

    /// `table` is `model` or `helper`.
    pub fn settings(&self, table: &str) -> String {
        format!(
            "{table}.address = '{}'\n{table}.name = 'small'\n",
            self.site.url("/v1")
        )
    }

    /// The messages of the last request with tools, as JSON.
    pub fn last_heard(&self) -> String {
        let requests = self.site.requests("/v1/chat/completions");
        requests
            .iter()
            .map(|request| request.json())
            .rfind(|request| request.get("tools").is_some())
            .unwrap()["messages"]
            .to_string()
    }
}

fn stream_of(entry: &Value, id: usize) -> String {
    let event = |delta: Value, reason: Option<&str>| {
        format!(
            "data: {}\n\n",
            json!({"id": "c", "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]})
        )
    };
    let (pieces, reason): (String, _) = match entry {
        Value::Null => return event(json!({"content": "Half of"}), None),
        Value::String(text) => (
            text.split_inclusive(' ')
                .map(|word| event(json!({"content": word}), None))
                .collect(),
            "stop",
        ),
        call => {
            let arguments = call[1]
                .as_str()
                .map_or_else(|| call[1].to_string(), String::from);
            let start = json!({"index": 0, "id": format!("call{id}"), "type": "function", "function": {"name": call[0], "arguments": &arguments[..1]}});
            let rest = json!({"index": 0, "function": {"arguments": &arguments[1..]}});
            (
                [start, rest]
                    .map(|piece| event(json!({"tool_calls": [piece]}), None))
                    .concat(),
                "tool_calls",
            )
        }
    };
    format!("{pieces}{}data: [DONE]\n\n", event(json!({}), Some(reason)))
}
