//! A stand-in for a model server.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::Site;

/// A chat completions server that follows a script. An entry is text, or `[tool, arguments]`, or
/// `null` for a stream that is cut. With its script used up, and to a request without tools, it
/// says "Fine."
pub struct Model {
    pub site: Site,
    script: Arc<Mutex<VecDeque<Value>>>,
}

impl Model {
    pub fn new(entries: Value) -> Self {
        let entries = VecDeque::from(entries.as_array().unwrap().clone());
        let script = Arc::new(Mutex::new(entries));
        let remaining = script.clone();
        let site = Site::new(move |request| {
            if request.path == "/v1/models" {
                return super::json(200, json!({"data": [{"id": "small"}, {"id": "large"}]}));
            }

            let scripted = if request.json().get("tools").is_some() {
                remaining.lock().unwrap().pop_front()
            } else {
                None
            };
            let entry = scripted.unwrap_or("Fine.".into());
            Self::stream(&entry, request.body.len())
        });
        Self { site, script }
    }

    pub fn stream(entry: &Value, id: usize) -> Response {
        (
            [("content-type", "text/event-stream")],
            stream_of(entry, id),
        )
            .into_response()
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
    match entry {
        Value::Null => event(json!({"content": "Half of"}), None),
        Value::String(text) => text_events(text) + &last_events("stop"),
        call => call_events(call, id) + &last_events("tool_calls"),
    }
}

fn text_events(text: &str) -> String {
    text.split_inclusive(' ')
        .map(|word| event(json!({"content": word}), None))
        .collect()
}

/// The arguments come in two pieces, as they do from a real server.
fn call_events(call: &Value, id: usize) -> String {
    let arguments = match &call[1] {
        Value::String(raw) => raw.clone(),
        arguments => arguments.to_string(),
    };
    let start = json!({
        "index": 0,
        "id": format!("call{id}"),
        "type": "function",
        "function": {"name": call[0], "arguments": &arguments[..1]},
    });
    let rest = json!({"index": 0, "function": {"arguments": &arguments[1..]}});
    event(json!({"tool_calls": [start]}), None) + &event(json!({"tool_calls": [rest]}), None)
}

fn last_events(finish_reason: &str) -> String {
    event(json!({}), Some(finish_reason)) + "data: [DONE]\n\n"
}

fn event(delta: Value, finish_reason: Option<&str>) -> String {
    let choice = json!({"index": 0, "delta": delta, "finish_reason": finish_reason});
    format!("data: {}\n\n", json!({"id": "c", "choices": [choice]}))
}
