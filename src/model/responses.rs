//! Translates to and from OpenAI's Responses API, which some models need in order to call tools.

use serde_json::{Value, json};

use super::reply::MOST_CALLS;
use super::{Error, Piece, Reasoning, Reply, ToolCall, items, text};

/// Errand's own field of an assistant's message. It holds the response's items, which go back as
/// they came, since the server refuses a reasoning item without the item that followed it.
pub const OUTPUT_FIELD: &str = "response_output";

/// As much of a response as has arrived.
#[derive(Default)]
pub struct PartialReply {
    text: String,
    output: Vec<Value>,
    progress: Progress,
}

#[derive(Default)]
enum Progress {
    #[default]
    Unfinished,
    Completed,
    RanOut,
}

/// The server is told to keep nothing, so the reasoning has to come encrypted and go back.
pub fn body(model: &str, messages: &[Value], tools: &[Value]) -> Value {
    let input: Vec<_> = messages.iter().flat_map(as_items).collect();
    let mut body = json!({
        "model": model,
        "input": input,
        "stream": true,
        "store": false,
        "include": ["reasoning.encrypted_content"],
    });
    if !tools.is_empty() {
        body["tools"] = tools.iter().map(as_tool).collect();
    }
    body
}

fn as_tool(tool: &Value) -> Value {
    let mut tool = tool["function"].clone();
    tool["type"] = "function".into();
    // In strict mode the model would have to fill in every optional argument.
    tool["strict"] = false.into();
    tool
}

fn as_items(message: &Value) -> Vec<Value> {
    if let Some(output) = message[OUTPUT_FIELD].as_array() {
        return output.clone();
    }
    if message["role"] == "tool" {
        return vec![json!({
            "type": "function_call_output",
            "call_id": message["tool_call_id"],
            "output": message["content"],
        })];
    }

    let content = match &message["content"] {
        Value::Array(parts) => parts.iter().map(as_part).collect(),
        words => words.clone(),
    };
    let mut all = Vec::new();
    if content != "" {
        all.push(json!({"role": message["role"], "content": content}));
    }
    for call in items(&message["tool_calls"]) {
        all.push(json!({
            "type": "function_call",
            "call_id": call["id"],
            "name": call["function"]["name"],
            "arguments": call["function"]["arguments"],
        }));
    }
    all
}

fn as_part(part: &Value) -> Value {
    match part["image_url"]["url"].as_str() {
        Some(url) => json!({"type": "input_image", "image_url": url, "detail": "auto"}),
        None => json!({"type": "input_text", "text": part["text"]}),
    }
}

impl PartialReply {
    pub fn add(&mut self, event: &Value, on_piece: &mut impl FnMut(Piece<'_>)) {
        let delta = text(&event["delta"]);
        match text(&event["type"]) {
            "response.output_text.delta" | "response.refusal.delta" => {
                self.text += delta;
                on_piece(Piece::Text(delta));
            }
            "response.reasoning_summary_text.delta" | "response.reasoning_text.delta" => {
                on_piece(Piece::Thought(delta));
            }
            "response.output_item.done" => self.add_item(&event["item"]),
            "response.completed" => self.progress = Progress::Completed,
            "response.incomplete"
                if event["response"]["incomplete_details"]["reason"] == "max_output_tokens" =>
            {
                self.progress = Progress::RanOut;
            }
            _ => {}
        }
    }

    /// A call past the limit is left out of the history too, since each call there needs a result.
    fn add_item(&mut self, item: &Value) {
        if !is_call(item) || self.calls().count() < MOST_CALLS {
            self.output.push(item.clone());
        }
    }

    fn calls(&self) -> impl Iterator<Item = &Value> {
        self.output.iter().filter(|item| is_call(item))
    }

    pub fn finish(self) -> Result<Reply, Error> {
        let calls: Vec<_> = self.calls().map(as_call).collect();
        let text = self.text.trim().to_owned();
        match self.progress {
            Progress::Unfinished => Err(Error::Cut),
            Progress::RanOut => Err(Error::RanOut),
            Progress::Completed if text.is_empty() && calls.is_empty() => Err(Error::Empty),
            Progress::Completed => Ok(Reply {
                text,
                calls,
                reasoning: Reasoning::from_iter([(OUTPUT_FIELD.into(), self.output.into())]),
            }),
        }
    }
}

fn is_call(item: &Value) -> bool {
    item["type"] == "function_call"
}

fn as_call(item: &Value) -> ToolCall {
    ToolCall {
        id: text(&item["call_id"]).into(),
        name: text(&item["name"]).into(),
        arguments: text(&item["arguments"]).into(),
        extra_content: None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_from_chat_completions_and_a_picture_become_items() {
        let call = json!({"id": "c", "function": {"name": "look", "arguments": "{}"}});
        let picture = json!({"type": "image_url", "image_url": {"url": "data:,"}});
        let messages = [
            json!({"role": "assistant", "content": "", "tool_calls": [call]}),
            json!({"role": "user", "content": [{"type": "text", "text": "See"}, picture]}),
        ];
        let expected = json!([
            {"type": "function_call", "call_id": "c", "name": "look", "arguments": "{}"},
            {"role": "user", "content": [
                {"type": "input_text", "text": "See"},
                {"type": "input_image", "image_url": "data:,", "detail": "auto"},
            ]},
        ]);
        assert_eq!(body("m", &messages, &[])["input"], expected);
    }

    #[test]
    fn a_response_that_does_not_complete_is_not_whole() {
        let ended_by = |last: Value| {
            let mut reply = PartialReply::default();
            let half = json!({"type": "response.output_text.delta", "delta": "Half"});
            reply.add(&half, &mut |_| ());
            reply.add(&last, &mut |_| ());
            reply.finish()
        };
        let response = json!({"incomplete_details": {"reason": "max_output_tokens"}});
        let at_the_limit = json!({"type": "response.incomplete", "response": response});
        assert_eq!(ended_by(at_the_limit), Err(Error::RanOut));
        assert_eq!(ended_by(json!({})), Err(Error::Cut));
    }
}
