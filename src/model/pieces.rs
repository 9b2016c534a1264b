//! Joins a streamed chat completion, which each server cuts up in its own way.

use serde_json::Value;

use super::reasoning::PartialReasoning;
use super::reply::MOST_CALLS;
use super::{Error, Piece, Reply, ToolCall, items, text};

const THOUGHT_START: &str = "<think>";
const THOUGHT_END: &str = "</think>";

/// As much of a reply as has arrived.
#[derive(Default)]
pub struct PartialReply {
    progress: Progress,
    content: String,
    calls: Vec<PartialCall>,
    reasoning: PartialReasoning,
}

/// A stream only ever moves down this list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Progress {
    #[default]
    NotBegun,
    Begun,
    Ended,
    /// It ended because the model reached its limit of tokens.
    RanOut,
}

struct PartialCall {
    /// The number by which the stream's later pieces refer to it.
    index: Option<u64>,
    call: ToolCall,
}

/// Some models think aloud in a `<think>` block before they answer.
#[derive(Default)]
struct Content<'a> {
    thought: &'a str,
    answer: &'a str,
}

impl PartialReply {
    pub fn add(&mut self, choice: &Value, on_piece: &mut impl FnMut(Piece<'_>)) {
        self.advance(match choice["finish_reason"].as_str() {
            None => Progress::Begun,
            Some("length") => Progress::RanOut,
            Some(_) => Progress::Ended,
        });

        let delta = &choice["delta"];
        let reasoning = delta["reasoning"]
            .as_str()
            .or(delta["reasoning_content"].as_str());
        on_piece(Piece::Thought(reasoning.unwrap_or_default()));
        self.reasoning.add(delta);
        self.add_content(text(&delta["content"]), on_piece);
        for piece in items(&delta["tool_calls"]) {
            self.add_to_call(piece);
        }
    }

    pub fn mark_ended(&mut self) {
        self.advance(Progress::Ended);
    }

    fn advance(&mut self, to: Progress) {
        self.progress = self.progress.max(to);
    }

    fn add_content(&mut self, more: &str, on_piece: &mut impl FnMut(Piece<'_>)) {
        let before = Content::of(&self.content);
        let thought_told = before.thought.len();
        let answer_told = before.answer.len();

        self.content.push_str(more);
        let Content { thought, answer } = Content::of(&self.content);
        on_piece(Piece::Thought(
            thought.get(thought_told..).unwrap_or_default(),
        ));
        on_piece(Piece::Text(answer.get(answer_told..).unwrap_or_default()));
    }

    fn add_to_call(&mut self, piece: &Value) {
        let Some(call) = self.call_for(piece["index"].as_u64(), text(&piece["id"])) else {
            return;
        };
        if piece["extra_content"].is_object() {
            call.extra_content = Some(piece["extra_content"].clone());
        }
        let function = &piece["function"];
        if call.name.is_empty() {
            call.name = text(&function["name"]).into();
        }
        // Most servers send the arguments as pieces of text, but some send one whole object.
        let arguments = &function["arguments"];
        if arguments.is_object() {
            call.arguments += &arguments.to_string();
        } else {
            call.arguments += text(arguments);
        }
    }

    /// Finds the call that a piece belongs to, or starts it if there is room. Some servers give
    /// every call the same index, so a new id also starts a new call.
    fn call_for(&mut self, index: Option<u64>, id: &str) -> Option<&mut ToolCall> {
        let is_continued =
            |known: &PartialCall| known.index == index && (id.is_empty() || id == known.call.id);
        if let Some(position) = self.calls.iter().rposition(is_continued) {
            return Some(&mut self.calls[position].call);
        }
        if self.calls.len() == MOST_CALLS {
            return None;
        }

        let call = ToolCall {
            id: id.into(),
            ..ToolCall::default()
        };
        self.calls.push(PartialCall { index, call });
        self.calls.last_mut().map(|new| &mut new.call)
    }

    pub fn finish(self) -> Result<Reply, Error> {
        let text = Content::of(&self.content).answer.trim().to_owned();
        let calls: Vec<_> = self.calls.into_iter().map(|partial| partial.call).collect();
        match self.progress {
            Progress::Begun => Err(Error::Cut),
            Progress::RanOut => Err(Error::RanOut),
            _ if text.is_empty() && calls.is_empty() => Err(Error::Empty),
            _ => Ok(Reply {
                text,
                calls,
                reasoning: self.reasoning.finish(),
            }),
        }
    }
}

impl<'a> Content<'a> {
    /// A tag that has half arrived is held back, so that no part of it is shown as text.
    fn of(content: &'a str) -> Self {
        let start = content.trim_start();
        match start.strip_prefix(THOUGHT_START) {
            Some(rest) => {
                let (thought, answer) = rest
                    .split_once(THOUGHT_END)
                    .unwrap_or_else(|| (without_half_an_end_tag(rest), ""));
                Self { thought, answer }
            }
            None if THOUGHT_START.starts_with(start) => Self::default(),
            None => Self {
                thought: "",
                answer: content,
            },
        }
    }
}

fn without_half_an_end_tag(thought: &str) -> &str {
    let mut halves = (1..THOUGHT_END.len()).map(|length| &THOUGHT_END[..length]);
    halves
        .find_map(|half| thought.strip_suffix(half))
        .unwrap_or(thought)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// What was passed on while the reply arrived.
    #[derive(Default)]
    struct Streamed {
        thought: String,
        text: String,
    }

    fn join(deltas: &[Value]) -> (Reply, Streamed) {
        let mut reply = PartialReply::default();
        let mut streamed = Streamed::default();
        for delta in deltas {
            reply.add(&json!({"delta": delta}), &mut |piece| match piece {
                Piece::Pause(_) => panic!("a stream has no pause"),
                Piece::Thought(text) => streamed.thought += text,
                Piece::Text(text) => streamed.text += text,
            });
        }
        reply.mark_ended();
        (reply.finish().unwrap(), streamed)
    }

    #[test]
    fn thinking_is_told_from_the_answer_wherever_the_pieces_break() {
        let pieces = ["<th", "ink>Hm", "m</th", "ink>Ot", "ters"];
        let (reply, streamed) = join(&pieces.map(|text| json!({"content": text})));
        assert_eq!(reply.text, "Otters");
        assert_eq!(streamed.thought, "Hmm");
        assert_eq!(streamed.text, "Otters");
    }

    #[test]
    fn an_answer_that_ends_at_the_limit_is_not_whole() {
        let mut reply = PartialReply::default();
        reply.add(
            &json!({"delta": {"content": "Half"}, "finish_reason": "length"}),
            &mut |_| (),
        );
        assert_eq!(reply.finish(), Err(Error::RanOut));
    }

    #[test]
    fn a_new_id_at_the_same_index_starts_a_new_call() {
        let piece = |id: Option<&str>, name: Option<&str>, arguments: Value| {
            let function = json!({"name": name, "arguments": arguments});
            json!({"tool_calls": [{"index": 0, "id": id, "function": function}]})
        };
        let (reply, _) = join(&[
            piece(Some("a"), Some("one"), json!("{\"q\":")),
            piece(None, None, json!("1}")),
            piece(Some("b"), Some("two"), json!({"q": 2})),
        ]);
        let calls: Vec<_> = reply
            .calls
            .iter()
            .map(|call| (&*call.name, &*call.arguments))
            .collect();
        assert_eq!(calls, [("one", "{\"q\":1}"), ("two", "{\"q\":2}")]);
    }
}
