//! What a model answered, and the message that stands for it in later requests.

use serde_json::{Map, Value, json};

use super::Reasoning;

pub const MOST_CALLS: usize = 64;

pub enum Piece<'a> {
    Text(&'a str),
    Thought(&'a str),
    /// The server is busy, and is asked again after this long.
    Pause(std::time::Duration),
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
    pub reasoning: Reasoning,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct ToolCall {
    /// This is empty if the server gave none.
    pub id: String,
    pub name: String,
    /// This should be JSON, but it is as the model wrote it.
    pub arguments: String,
    /// Gemini signs its reasoning here, and refuses a call that comes back without it.
    pub extra_content: Option<Value>,
}

impl Reply {
    /// Some servers give a call no id, and still want one with its result. `calls_before` keeps the
    /// new ids apart from those of earlier replies.
    pub fn fill_in_ids(&mut self, calls_before: usize) {
        for (number, call) in (calls_before + 1..).zip(&mut self.calls) {
            if call.id.is_empty() {
                call.id = format!("call{number:05}");
            }
        }
    }

    pub fn message(&self) -> Value {
        let mut message = json!({"role": "assistant", "content": self.text});
        if !self.calls.is_empty() {
            message["tool_calls"] = self.calls.iter().map(ToolCall::as_json).collect();
        }
        for (name, value) in &self.reasoning {
            message[name] = value.clone();
        }
        message
    }
}

impl ToolCall {
    pub fn parse_arguments(&self) -> serde_json::Result<Value> {
        if self.arguments.trim().is_empty() {
            return Ok(json!({}));
        }
        let fields: Map<String, Value> = serde_json::from_str(&self.arguments)?;
        Ok(fields.into())
    }

    /// The message that gives the model this call's result.
    pub fn result(&self, text: &str) -> Value {
        json!({"role": "tool", "tool_call_id": self.id, "content": text})
    }

    fn as_json(&self) -> Value {
        // Ollama refuses a history whose arguments are no object.
        let arguments = self.parse_arguments().unwrap_or(json!({})).to_string();
        let function = json!({"name": self.name, "arguments": arguments});
        let mut call = json!({"id": self.id, "type": "function", "function": function});
        if let Some(extra_content) = &self.extra_content {
            call["extra_content"] = extra_content.clone();
        }
        call
    }
}
