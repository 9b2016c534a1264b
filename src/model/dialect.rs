//! The forms in which a request can be put. No list of models could stay true, so the form that a
//! model needs is learned from its server's refusal.

use serde_json::{Value, json};

use super::{Refusal, responses};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Chat,
    /// OpenAI's newer models take tools in chat completions only while they do not reason.
    ChatWithoutReasoning,
    /// DeepSeek wants `reasoning_content` even on a reply that has none, such as another model's.
    /// Other servers refuse that field.
    ChatWithBlankThoughts,
    Responses,
}

impl Dialect {
    pub(super) fn path(self) -> &'static str {
        match self {
            Self::Responses => "responses",
            _ => "chat/completions",
        }
    }

    pub(super) fn body(self, model: &str, messages: &[Value], tools: &[Value]) -> Value {
        if self == Self::Responses {
            return responses::body(model, messages, tools);
        }
        let messages: Vec<_> = messages
            .iter()
            .map(|message| self.for_chat(message))
            .collect();
        let mut body = json!({"model": model, "messages": messages, "stream": true});
        if !tools.is_empty() {
            body["tools"] = tools.into();
        }
        if self == Self::ChatWithoutReasoning {
            body["reasoning_effort"] = "none".into();
        }
        body
    }

    /// The dialects that might get past the refusal, the best first.
    pub(super) fn others_to_try(self, refusal: &Refusal, messages: &[Value]) -> Vec<Self> {
        if self != Self::Chat || refusal.is_temporary() {
            return Vec::new();
        }
        match (refusal.param.as_str(), refusal.code.as_str()) {
            // The Responses API lets the model go on reasoning, but a gateway may not have it.
            ("reasoning_effort", _) => vec![Self::Responses, Self::ChatWithoutReasoning],
            ("model" | "tools", _) | (_, "unsupported_api_for_model") => vec![Self::Responses],
            // No field of DeepSeek's error tells this cause from another.
            _ if refusal.is_bad_request() && messages.iter().any(is_reply_without_thought) => {
                vec![Self::ChatWithBlankThoughts]
            }
            _ => Vec::new(),
        }
    }

    fn for_chat(self, message: &Value) -> Value {
        let mut message = message.clone();
        if let Some(fields) = message.as_object_mut() {
            fields.shift_remove(responses::OUTPUT_FIELD);
        }
        if self == Self::ChatWithBlankThoughts && is_reply_without_thought(&message) {
            // An empty string is reported to count as missing.
            message["reasoning_content"] = " ".into();
        }
        message
    }
}

fn is_reply_without_thought(message: &Value) -> bool {
    message["role"] == "assistant" && message["reasoning_content"].is_null()
}
