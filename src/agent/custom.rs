//! The Custom agent: a small loop over a model server, with Errand's tools and nothing else.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::{Value, json};

use super::prompt::{BRIEF, Prompt};
use super::transcript::Transcript;
use super::{Error, call_tool};
use crate::hub::{Hub, Turn};
use crate::model::{Piece, Reply, ToolCall};
use crate::store::conversation::kind;
use crate::{tokens, tools};

const DROPPED: &str = "(Dropped to fit the context. Call the tool again if you need it.)";
const TOKENS_A_PICTURE: usize = 1_200;

#[derive(Default)]
pub struct Custom {
    /// The first is the system's.
    messages: Vec<Value>,
    /// The last of the person's steps that is among them.
    heard: u32,
    calls_made: usize,
}

impl Custom {
    pub async fn take_turn(
        &mut self,
        hub: &Arc<Hub>,
        turn: &Turn,
        prompt: &Prompt,
        transcript: &mut Transcript,
    ) -> Result<(), Error> {
        let (server, settings) = (hub.model_server("model").await?, hub.settings()?);
        let tool = |tool: &tools::Definition| json!({"type": "function", "function": {"name": tool.name, "description": tool.description, "parameters": (tool.schema)()}});
        let tools: Vec<_> = tools::listed(&settings).map(tool).collect();
        // An eighth is left for the answer.
        let room = (server.model.context as usize * 7 / 8)
            .saturating_sub(tokens::estimate(&json!(tools).to_string()));
        self.hear(prompt);
        for _ in 0..settings.agents.max_steps {
            self.messages
                .retain(|message| server.model.sees_images || !is_picture(message));
            fit(&mut self.messages, room)
                .then_some(())
                .ok_or(Error::TooLong(server.model.context))?;
            let chat = server.chat(&self.messages, &tools, |piece| match piece {
                Piece::Text(text) => transcript.write(kind::REPLY, text),
                Piece::Thought(text) => transcript.write(kind::THOUGHT, text),
            });
            let Some(reply) = turn.cancelled.run_until_cancelled(chat).await else {
                return Ok(());
            };
            // A model that refuses pictures would refuse every later turn.
            let Reply { text, calls } =
                reply.inspect_err(|_| self.messages.retain(|message| !is_picture(message)))?;
            transcript.end_message().await;
            if calls.is_empty() {
                self.messages
                    .push(json!({"role": "assistant", "content": text}));
                return Ok(());
            }
            self.carry_out(hub, turn, text, calls, server.model.sees_images)
                .await;
        }
        if turn.cancelled.is_cancelled() {
            Ok(())
        } else {
            Err(Error::TooManySteps(settings.agents.max_steps))
        }
    }

    fn hear(&mut self, prompt: &Prompt) {
        let is_fresh = self.messages.is_empty();
        if is_fresh {
            let today = jiff::ZonedDateTime::now().date();
            self.messages.push(
                json!({"role": "system", "content": format!("{BRIEF} {} Today is {today}.", tools::INSTRUCTIONS)}),
            );
        }
        let heard = self.heard;
        for step in prompt
            .messages
            .iter()
            .filter(|step| is_fresh || (step.tool == kind::PERSON && step.number > heard))
        {
            self.say(
                if step.tool == kind::PERSON {
                    "user"
                } else {
                    "assistant"
                },
                step.details.as_str(),
            );
            self.heard = if step.tool == kind::PERSON {
                step.number
            } else {
                self.heard
            };
        }
        if !prompt.remarks.is_empty() {
            self.say("user", &prompt.remarks);
        } else if self
            .messages
            .last()
            .is_some_and(|last| last["role"] == "assistant")
        {
            self.say("user", "Go on.");
        }
    }

    /// Some chat templates refuse two messages in a row from one side.
    fn say(&mut self, role: &str, text: &str) {
        match self
            .messages
            .last_mut()
            .filter(|last| last["role"] == role)
            .map(|last| &mut last["content"])
        {
            Some(Value::String(earlier)) => *earlier += &format!("\n\n{text}"),
            _ => self.messages.push(json!({"role": role, "content": text})),
        }
    }

    async fn carry_out(
        &mut self,
        hub: &Arc<Hub>,
        turn: &Turn,
        text: String,
        calls: Vec<ToolCall>,
        sees_images: bool,
    ) {
        let (mut made, mut results, mut picture) = (Vec::new(), Vec::new(), None);
        for ToolCall {
            id,
            name,
            arguments,
        } in calls
        {
            self.calls_made += 1;
            let id = if id.is_empty() {
                format!("call{:05}", self.calls_made)
            } else {
                id
            };
            let arguments =
                serde_json::from_str::<serde_json::Map<_, _>>(if arguments.trim().is_empty() {
                    "{}"
                } else {
                    &arguments
                })
                .map(Value::from);
            let result = match &arguments {
                _ if turn.cancelled.is_cancelled() => "Not run: the person stopped you.".into(),
                Err(cause) => {
                    format!("The arguments are not a JSON object: {cause}. Make the call again.")
                }
                Ok(arguments) => {
                    let finished = call_tool(hub, turn, &name, arguments.clone()).await;
                    let unseen = if finished.picture.is_some() && !sees_images {
                        "\n(The picture is left out, since you cannot see images.)"
                    } else {
                        ""
                    };
                    picture = finished.picture.filter(|_| sees_images).or(picture);
                    format!("{}{unseen}", finished.text)
                }
            };
            // Ollama refuses a history whose arguments are no object.
            made.push(json!({"id": id, "type": "function", "function": {"name": name, "arguments": arguments.unwrap_or(json!({})).to_string()}}));
            results.push(json!({"role": "tool", "tool_call_id": id, "content": result}));
        }
        self.messages
            .push(json!({"role": "assistant", "content": text, "tool_calls": made}));
        self.messages.extend(results);
        if let Some((format, bytes)) =
            picture.and_then(|bytes| Some((image::guess_format(&bytes).ok()?, bytes)))
        {
            // A tool's message may hold only text.
            let url = format!(
                "data:{};base64,{}",
                format.to_mime_type(),
                STANDARD.encode(bytes)
            );
            self.messages.retain(|message| !is_picture(message));
            self.messages.push(json!({"role": "user", "content": [{"type": "text", "text": "The picture from that call:"}, {"type": "image_url", "image_url": {"url": url}}]}));
        }
    }
}

fn is_picture(message: &Value) -> bool {
    message["content"].is_array()
}

/// Drops old page views, then old exchanges, and last cuts the newest result short. Says whether that was enough.
fn fit(messages: &mut Vec<Value>, room: usize) -> bool {
    let cost = |message: &Value| {
        if is_picture(message) {
            TOKENS_A_PICTURE
        } else {
            tokens::estimate(&message.to_string())
        }
    };
    let result_bytes = |message: &Value| {
        message["content"]
            .as_str()
            .filter(|_| message["role"] == "tool")
            .map_or(0, str::len)
    };
    while messages.iter().map(cost).sum::<usize>() > room {
        let newest = messages
            .iter()
            .rposition(|message| message["role"] == "assistant")
            .unwrap_or(0);
        let second_question = (2..messages.len())
            .find(|place| messages[*place]["role"] == "user" && !is_picture(&messages[*place]));
        if let Some(old) = messages[..newest]
            .iter_mut()
            .find(|message| result_bytes(message) > 4 * DROPPED.len())
        {
            old["content"] = DROPPED.into();
        } else if let Some(place) = second_question {
            messages.drain(1..place);
        } else if let Some(longest) = messages
            .iter_mut()
            .filter(|message| result_bytes(message) > 500)
            .max_by_key(|message| result_bytes(message))
        {
            let text = longest["content"].as_str().unwrap_or_default();
            let closing = if text.contains("</page>") {
                "\n</page>"
            } else {
                ""
            };
            longest["content"] = format!(
                "{}\n(cut short){closing}",
                &text[..text.floor_char_boundary(text.len() * 3 / 4)]
            )
            .into();
        } else {
            return false;
        }
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn old_page_views_go_first_and_the_newest_question_never() {
        let said =
            |role: &str, words: usize| json!({"role": role, "content": "otter ".repeat(words)});
        let mut messages = [
            ("system", 9),
            ("user", 300),
            ("assistant", 9),
            ("tool", 900),
            ("user", 99),
            ("assistant", 9),
            ("tool", 900),
        ]
        .map(|(role, words)| said(role, words))
        .to_vec();
        assert!(fit(&mut messages, 1_500));
        assert_eq!(
            (messages.len(), &messages[3]["content"], &messages[6]),
            (7, &json!(DROPPED), &said("tool", 900))
        );
        assert!(fit(&mut messages, 600));
        assert_eq!((messages.len(), &messages[1]), (4, &said("user", 99)));
        assert!(!fit(&mut messages, 50));
    }
}
