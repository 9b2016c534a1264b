//! Joins a streamed answer, which each server cuts up in its own way.

use serde_json::Value;

use super::Error;

const MOST_CALLS: usize = 64;

pub enum Piece<'a> {
    Text(&'a str),
    Thought(&'a str),
}

#[derive(Debug, PartialEq, Eq)]
pub struct Reply {
    pub text: String,
    pub calls: Vec<ToolCall>,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct ToolCall {
    /// Empty if the server gave none.
    pub id: String,
    pub name: String,
    /// Meant to be JSON.
    pub arguments: String,
}

#[derive(Default)]
pub struct Joined {
    pub is_whole: bool,
    has_begun: bool,
    ran_out: bool,
    content: String,
    /// With their index in the stream.
    calls: Vec<(Option<u64>, ToolCall)>,
}

impl Joined {
    pub fn add(&mut self, choice: &Value, heard: &mut impl FnMut(Piece<'_>)) {
        let (delta, text) = (&choice["delta"], |value: &Value| {
            value.as_str().unwrap_or_default().to_owned()
        });
        (self.has_begun, self.is_whole) =
            (true, self.is_whole || choice["finish_reason"].is_string());
        self.ran_out |= choice["finish_reason"] == "length";
        heard(Piece::Thought(
            delta["reasoning"]
                .as_str()
                .or(delta["reasoning_content"].as_str())
                .unwrap_or_default(),
        ));
        let before = split_thought(&self.content).map(str::len);
        self.content += &text(&delta["content"]);
        let [thought, words] = split_thought(&self.content);
        heard(Piece::Thought(thought.get(before[0]..).unwrap_or_default()));
        heard(Piece::Text(words.get(before[1]..).unwrap_or_default()));

        for piece in delta["tool_calls"].as_array().into_iter().flatten() {
            let (index, id) = (piece["index"].as_u64(), text(&piece["id"]));
            let known = self
                .calls
                .iter()
                .rposition(|(other, call)| *other == index && (id.is_empty() || id == call.id));
            if known.is_none() && self.calls.len() < MOST_CALLS {
                self.calls.push((
                    index,
                    ToolCall {
                        id,
                        ..ToolCall::default()
                    },
                ));
            } else if known.is_none() {
                continue;
            }
            let place = known.unwrap_or(self.calls.len() - 1);
            let (call, function) = (&mut self.calls[place].1, &piece["function"]);
            if call.name.is_empty() {
                call.name = text(&function["name"]);
            }
            call.arguments += &if function["arguments"].is_object() {
                function["arguments"].to_string()
            } else {
                text(&function["arguments"])
            };
        }
    }

    pub fn finish(self) -> Result<Reply, Error> {
        let text = split_thought(&self.content)[1].trim().to_owned();
        match (self.has_begun, self.is_whole) {
            (true, false) => Err(Error::Cut),
            _ if self.ran_out => Err(Error::RanOut),
            _ if text.is_empty() && self.calls.is_empty() => Err(Error::Empty),
            _ => Ok(Reply {
                text,
                calls: self.calls.into_iter().map(|(_, call)| call).collect(),
            }),
        }
    }
}

/// A leading `<think>` block, and what follows it. A mark that has half arrived is held back.
fn split_thought(content: &str) -> [&str; 2] {
    const END: &str = "</think>";
    match content.trim_start().strip_prefix("<think>") {
        Some(rest) => rest.split_once(END).map_or_else(
            || {
                [
                    (1..END.len())
                        .find_map(|length| rest.strip_suffix(&END[..length]))
                        .unwrap_or(rest),
                    "",
                ]
            },
            Into::into,
        ),
        None if "<think>".starts_with(content.trim_start()) => ["", ""],
        None => ["", content],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn join(deltas: &[Value]) -> (Reply, [String; 2]) {
        let (mut joined, mut heard) = (
            Joined {
                is_whole: true,
                ..Joined::default()
            },
            <[String; 2]>::default(),
        );
        for delta in deltas {
            joined.add(&json!({"delta": delta}), &mut |piece| match piece {
                Piece::Thought(text) => heard[0] += text,
                Piece::Text(text) => heard[1] += text,
            });
        }
        (joined.finish().unwrap(), heard)
    }

    #[test]
    fn thinking_is_told_from_the_answer_wherever_the_pieces_break() {
        let (reply, heard) = join(
            &["<th", "ink>Hm", "m</th", "ink>Ot", "ters"].map(|text| json!({"content": text})),
        );
        assert_eq!(
            (&*reply.text, heard),
            ("Otters", ["Hmm".into(), "Otters".into()])
        );
    }

    #[test]
    fn an_answer_that_ends_at_the_limit_is_not_whole() {
        let mut joined = Joined::default();
        joined.add(
            &json!({"delta": {"content": "Half"}, "finish_reason": "length"}),
            &mut |_| (),
        );
        assert_eq!(joined.finish(), Err(Error::RanOut));
    }

    #[test]
    fn a_new_id_at_the_same_index_starts_a_new_call() {
        let (reply, _) = join(&[
            json!({"tool_calls": [{"index": 0, "id": "a", "function": {"name": "one", "arguments": "{\"q\":"}}]}),
            json!({"tool_calls": [{"index": 0, "id": null, "function": {"name": null, "arguments": "1}"}}]}),
            json!({"tool_calls": [{"index": 0, "id": "b", "function": {"name": "two", "arguments": {"q": 2}}}]}),
        ]);
        let calls: Vec<_> = reply
            .calls
            .iter()
            .map(|call| (&*call.name, &*call.arguments))
            .collect();
        assert_eq!(calls, [("one", "{\"q\":1}"), ("two", "{\"q\":2}")]);
    }
}
