//! Stand-ins for real model services. Each streams in its service's own way, and refuses what that
//! service is reported to refuse.
//!
//! The model behind each is the same. After a message with the word "Compare" it calls `web_read`
//! for each of two pages and then replies. To any other message it replies at once.

use std::sync::atomic::{AtomicBool, Ordering};

use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use crate::support::{Site, json};

pub const REPLY: &str = "Both hold hands.";
const CALL_IDS: [&str; 2] = ["call_first", "call_second"];

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Service {
    /// It takes tools in chat completions only without reasoning, and has the Responses API.
    OpenAi,
    /// This is the same behind a gateway that lacks the Responses API.
    OpenAiGateway,
    /// Its model has only the Responses API.
    OpenAiPro,
    Gemini,
    DeepSeek,
    OpenRouter,
    /// Its queue is full at first.
    Ollama,
}

/// What the model says next.
struct Move {
    /// A call's id, or "reply". The reasoning state is made from it, so that it can be checked.
    id: &'static str,
    /// A call's name and arguments.
    function: Option<Value>,
}

impl Service {
    /// `pages` is the address below which the two pages lie.
    pub fn start(self, pages: &str) -> Site {
        let pages = pages.to_owned();
        let is_busy = AtomicBool::new(self == Self::Ollama);
        Site::new(move |request| {
            if is_busy.swap(false, Ordering::SeqCst) {
                return json(503, json!({"error": "server busy, please try again."}));
            }
            match (request.path.as_str(), self) {
                ("/v1/chat/completions", _) => self.chat(&request.json(), &pages),
                ("/v1/responses", Self::OpenAi | Self::OpenAiPro) => {
                    responses(&request.json(), &pages)
                }
                _ => json(404, json!({"error": "No such path"})),
            }
        })
    }

    fn chat(self, body: &Value, pages: &str) -> Response {
        let is_open_ai = matches!(self, Self::OpenAi | Self::OpenAiGateway);
        if self == Self::OpenAiPro {
            return open_ai_error(404, "model", "This model is only in v1/responses.");
        }
        if is_open_ai && body["tools"].is_array() && body["reasoning_effort"] != "none" {
            return open_ai_error(400, "reasoning_effort", "Not with function tools.");
        }
        if !is_open_ai && body.get("reasoning_effort").is_some() {
            return self.refuse("This model cannot stop reasoning.");
        }
        let messages = body["messages"].as_array().unwrap();
        for (place, message) in messages.iter().enumerate() {
            if let Some(fault) = self.fault_in(message, &messages[place + 1..]) {
                return self.refuse(&format!("{fault}: {message}"));
            }
        }

        let next = next_move(body, messages, pages);
        // Gemini says "stop" even after a call.
        let finish_reason = match next.function {
            Some(_) if self != Self::Gemini => "tool_calls",
            _ => "stop",
        };
        let mut choices: Vec<_> = self
            .deltas(&next)
            .into_iter()
            .map(|delta| json!({"index": 0, "delta": delta}))
            .collect();
        choices.push(json!({"index": 0, "delta": {}, "finish_reason": finish_reason}));
        let events = choices.iter().map(|choice| json!({"choices": [choice]}));
        event_stream(events.collect(), "data: [DONE]\n\n")
    }

    fn fault_in(self, message: &Value, later: &[Value]) -> Option<&'static str> {
        if message["role"] != "assistant" {
            return None;
        }
        let own_field = match self {
            Self::DeepSeek => "reasoning_content",
            Self::OpenRouter => "reasoning_details",
            Self::Ollama => "reasoning",
            _ => "",
        };
        let known = ["role", "content", "tool_calls", own_field];
        let mut fields = message.as_object().unwrap().keys();
        if fields.any(|field| !known.contains(&field.as_str())) {
            return Some("A field is not supported");
        }
        if self == Self::DeepSeek && message[own_field].as_str().unwrap_or_default().is_empty() {
            return Some("reasoning_content must be passed back");
        }

        let call = message["tool_calls"].get(0)?;
        let id = call["id"].as_str().unwrap();
        if later.first().is_none_or(|next| next["tool_call_id"] != id) {
            return Some("A call has no result");
        }
        let is_as_sent = match self {
            Self::Gemini => call["extra_content"] == gemini_signature(id),
            Self::DeepSeek => message[own_field] == thought(id),
            Self::OpenRouter => message[own_field] == json!([signed_block(id)]),
            _ => call.get("extra_content").is_none(),
        };
        (!is_as_sent).then_some("The reasoning is not as it was sent")
    }

    fn refuse(self, cause: &str) -> Response {
        let error = json!({"code": 400, "message": cause});
        let body = match self {
            Self::Gemini => json!([{"error": error}]),
            Self::OpenRouter => {
                let metadata = json!({"raw": json!({"error": error}).to_string()});
                json!({"error": {"message": "Provider returned error", "metadata": metadata}})
            }
            _ => json!({"error": error}),
        };
        json(400, body)
    }

    fn deltas(self, next: &Move) -> Vec<Value> {
        let thought = thought(next.id);
        let words = thought.split_inclusive(' ');
        let mut deltas: Vec<_> = match self {
            Self::DeepSeek => words
                .map(|word| json!({"content": null, "reasoning_content": word}))
                .collect(),
            Self::Ollama => words.map(|word| json!({"reasoning": word})).collect(),
            Self::OpenRouter => {
                let piece = |field: &str, value: &str| {
                    let block = json!({"type": "reasoning.text", "index": 0, field: value});
                    json!({"reasoning": block["text"], "reasoning_details": [block]})
                };
                let signed = piece("signature", &signature(next.id));
                let words = words.map(|word| piece("text", word));
                words.chain([signed]).collect()
            }
            _ => Vec::new(),
        };

        let Some(function) = &next.function else {
            deltas.push(json!({"content": REPLY}));
            return deltas;
        };
        let mut call = json!({"id": next.id, "type": "function", "function": function});
        match self {
            Self::Gemini => call["extra_content"] = gemini_signature(next.id),
            _ => call["index"] = 0.into(),
        }
        deltas.push(json!({"tool_calls": [call]}));
        deltas
    }
}

/// `history` holds either messages or the items of the Responses API.
fn next_move(body: &Value, history: &[Value], pages: &str) -> Move {
    let question = history.iter().rposition(|entry| entry["role"] == "user");
    let turn = &history[question.unwrap()..];
    let is_result =
        |entry: &&Value| entry["role"] == "tool" || entry["type"] == "function_call_output";
    let results = turn.iter().filter(is_result).count();

    let asked = turn[0]["content"].as_str().unwrap();
    let (name, arguments) = if asked.contains("Compare") && results < 2 {
        ("web_read", json!({"url": format!("{pages}/{results}")}))
    } else if asked.contains("get_weather") && results < 1 {
        ("get_weather", json!({"city": "Oslo"}))
    } else {
        return Move {
            id: "reply",
            function: None,
        };
    };
    assert!(body["tools"].to_string().contains(name));
    Move {
        id: CALL_IDS[results],
        function: Some(json!({"name": name, "arguments": arguments.to_string()})),
    }
}

fn responses(body: &Value, pages: &str) -> Response {
    let Some(input) = body["input"].as_array() else {
        return open_ai_error(400, "input", "Missing.");
    };
    for tool in body["tools"].as_array().into_iter().flatten() {
        if !(tool["name"].is_string() && tool["strict"] == false) {
            return open_ai_error(400, "tools", "A tool has no name, or is not strict enough.");
        }
    }
    for place in 0..input.len() {
        if let Some(fault) = fault_in_item(&input[place], input.get(place + 1)) {
            return open_ai_error(400, "input", &format!("{fault}: {}", input[place]));
        }
    }

    let Move { id, function } = next_move(body, input, pages);
    let mut events = vec![json!({"type": "response.created", "response": {"error": null}})];
    let said = match function {
        Some(function) => json!({
            "type": "function_call", "id": format!("after_{id}"), "call_id": id,
            "name": function["name"], "arguments": function["arguments"],
        }),
        None => {
            events.push(json!({"type": "response.output_text.delta", "delta": REPLY}));
            json!({
                "type": "message", "id": format!("after_{id}"), "role": "assistant",
                "content": [{"type": "output_text", "text": REPLY, "annotations": []}],
            })
        }
    };
    let reasoning =
        json!({"type": "reasoning", "id": id, "summary": [], "encrypted_content": signature(id)});
    for item in [reasoning, said] {
        events.push(json!({"type": "response.output_item.done", "item": item}));
    }
    events.push(json!({"type": "response.completed", "response": {"error": null}}));
    event_stream(events, "")
}

fn fault_in_item(item: &Value, next: Option<&Value>) -> Option<&'static str> {
    let next = next.unwrap_or(&Value::Null);
    let id = item["id"].as_str().unwrap_or_default();
    let is_valid = match item["type"].as_str() {
        Some("reasoning") => {
            item["encrypted_content"] == signature(id) && next["id"] == format!("after_{id}")
        }
        Some("function_call") => {
            next["type"] == "function_call_output" && next["call_id"] == item["call_id"]
        }
        Some("function_call_output" | "message") => true,
        _ => item["role"] != "tool" && item.as_object().unwrap().len() == 2,
    };
    (!is_valid).then_some("An item is not valid here")
}

fn open_ai_error(status: u16, param: &str, message: &str) -> Response {
    let error =
        json!({"message": message, "type": "invalid_request_error", "param": param, "code": null});
    json(status, json!({"error": error}))
}

fn event_stream(events: Vec<Value>, ending: &str) -> Response {
    let lines = events.iter().map(|event| format!("data: {event}\n\n"));
    let stream = lines.collect::<String>() + ending;
    ([("content-type", "text/event-stream")], stream).into_response()
}

pub fn thought(id: &str) -> String {
    format!("Thinking before {id}.")
}

pub fn signature(id: &str) -> String {
    format!("CvQBAdHtim9signed+{id}/Qx7Lm2Zr8Kd4Vw1Ns6Yb3Hf9Tj5Pc0Ga==")
}

fn gemini_signature(id: &str) -> Value {
    json!({"google": {"thought_signature": signature(id)}})
}

fn signed_block(id: &str) -> Value {
    json!({"type": "reasoning.text", "index": 0, "text": thought(id), "signature": signature(id)})
}
