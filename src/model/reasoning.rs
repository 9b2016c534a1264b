//! The state that a reasoning model sends with a reply, and wants back with it.

use serde_json::{Map, Value};

use super::{items, text};

/// The fields in which servers send a thought as plain text that nothing signs.
pub const PLAIN_THOUGHTS: [&str; 2] = ["reasoning", "reasoning_content"];

/// Fields for the assistant's message. Each has the name under which the server sent it, since a
/// server may refuse another's name for the same thing.
pub type Reasoning = Map<String, Value>;

/// As much of the state as has arrived in a stream of chat completions.
#[derive(Default)]
pub struct PartialReasoning {
    fields: Reasoning,
    /// OpenRouter's `reasoning_details`.
    blocks: Vec<Map<String, Value>>,
}

impl PartialReasoning {
    pub fn add(&mut self, delta: &Value) {
        for name in PLAIN_THOUGHTS {
            append(&mut self.fields, name, text(&delta[name]));
        }
        // Gemini signs a reply without calls here.
        if delta["extra_content"].is_object() {
            self.fields
                .insert("extra_content".into(), delta["extra_content"].clone());
        }
        let pieces = items(&delta["reasoning_details"]);
        for piece in pieces.iter().filter_map(Value::as_object) {
            self.add_to_blocks(piece);
        }
    }

    /// A signature covers a block's whole text, so the pieces of a block must go back as one.
    fn add_to_blocks(&mut self, piece: &Map<String, Value>) {
        let last = self.blocks.last_mut();
        let Some(block) = last.filter(|block| continues(block, piece)) else {
            self.blocks.push(piece.clone());
            return;
        };
        for (name, value) in piece {
            if name == "text" || name == "summary" {
                append(block, name, text(value));
            } else if !value.is_null() && value != "" {
                block.insert(name.clone(), value.clone());
            }
        }
    }

    pub fn finish(mut self) -> Reasoning {
        if !self.blocks.is_empty() {
            // The plain thought only repeats what the blocks hold.
            self.fields.shift_remove("reasoning");
            self.fields
                .insert("reasoning_details".into(), self.blocks.into());
        }
        self.fields
    }
}

/// An encrypted block always comes whole, even where it shares its index with another.
fn continues(block: &Map<String, Value>, piece: &Map<String, Value>) -> bool {
    let is_same = |name| block.get(name) == piece.get(name);
    is_same("type") && is_same("index") && !piece.contains_key("data")
}

fn append(fields: &mut Map<String, Value>, name: &str, more: &str) {
    if more.is_empty() {
        return;
    }
    match fields.get_mut(name) {
        Some(Value::String(earlier)) => earlier.push_str(more),
        _ => {
            fields.insert(name.into(), more.into());
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn pieces_of_text_are_joined_and_encrypted_blocks_stay_apart() {
        let encrypted = |data| json!({"type": "reasoning.encrypted", "index": 0, "data": data});
        let mut reasoning = PartialReasoning::default();
        for piece in [
            json!({"type": "reasoning.text", "index": 0, "text": "Hm", "signature": ""}),
            json!({"type": "reasoning.text", "index": 0, "text": "m"}),
            json!({"type": "reasoning.text", "index": 0, "text": null, "signature": "s"}),
            encrypted("a"),
            encrypted("b"),
        ] {
            reasoning.add(&json!({"reasoning": piece["text"], "reasoning_details": [piece]}));
        }
        let whole = json!({"type": "reasoning.text", "index": 0, "text": "Hmm", "signature": "s"});
        assert_eq!(
            Value::from(reasoning.finish()),
            json!({"reasoning_details": [whole, encrypted("a"), encrypted("b")]})
        );
    }
}
