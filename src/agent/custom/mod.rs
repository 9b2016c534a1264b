//! The Custom agent: a small loop over a model server, with Errand's tools and nothing else.

mod context;

use std::sync::Arc;

use serde_json::{Map, Value, json};

use self::context::{Context, Role};
use super::prompt::{BRIEF, GO_ON, Prompt, is_from_person};
use super::transcript::{MessageKind, Transcript};
use super::{Error, Result, call_tool};
use crate::hub::{Hub, Turn};
use crate::model::{Piece, Reply};
use crate::{tokens, tools};

const PICTURE_LEFT_OUT: &str = "\n(The picture is left out, since you cannot see images.)";

#[derive(Default)]
pub struct CustomAgent {
    context: Context,
    /// The number of the person's last message that is in the context.
    last_heard: u32,
    calls_made: usize,
}

struct CallResult {
    text: String,
    picture: Option<Vec<u8>>,
}

impl CustomAgent {
    pub async fn take_turn(
        &mut self,
        hub: &Arc<Hub>,
        turn: &Turn,
        prompt: &Prompt,
        transcript: &mut Transcript,
    ) -> Result<()> {
        let settings = hub.settings()?;
        let server = hub.providers.model_server(&settings, "model").await?;
        let tools: Vec<_> = tools::listed(&settings).map(as_function).collect();
        let room = room_for_messages(server.model.context, &tools);
        let sees_images = server.model.sees_images;

        self.add_prompt(prompt);
        if !sees_images {
            self.context.drop_picture();
        }
        for _ in 0..settings.agents.max_steps {
            if !self.context.shrink_to(room) {
                return Err(Error::TooLong(server.model.context));
            }
            let chat = server.chat(self.context.messages(), &tools, |piece| match piece {
                Piece::Text(text) => transcript.write(MessageKind::Reply, text),
                Piece::Thought(text) => transcript.write(MessageKind::Thought, text),
            });
            let reply = match turn.cancelled.run_until_cancelled(chat).await {
                Some(Ok(reply)) => reply,
                Some(Err(error)) => {
                    // A model that refuses pictures would otherwise refuse every later turn.
                    self.context.drop_picture();
                    return Err(error.into());
                }
                None => return Ok(()),
            };
            transcript.end_message().await;

            if reply.calls.is_empty() {
                self.context
                    .push(json!({"role": "assistant", "content": reply.text}));
                return Ok(());
            }
            self.run_calls(hub, turn, reply, sees_images).await;
        }
        if turn.cancelled.is_cancelled() {
            return Ok(());
        }
        Err(Error::TooManySteps(settings.agents.max_steps))
    }

    /// An empty context gets the whole conversation, and any other only the person's new messages.
    fn add_prompt(&mut self, prompt: &Prompt) {
        let is_fresh = self.context.messages().is_empty();
        if is_fresh {
            let today = jiff::ZonedDateTime::now().date();
            let instructions = format!("{BRIEF} {} Today is {today}.", tools::INSTRUCTIONS);
            self.context.add_text(Role::System, &instructions);
        }
        for step in &prompt.messages {
            if is_from_person(step) && step.number > self.last_heard {
                self.context.add_text(Role::User, step.details.as_str());
                self.last_heard = step.number;
            } else if is_fresh {
                self.context
                    .add_text(Role::Assistant, step.details.as_str());
            }
        }

        if !prompt.remarks.is_empty() {
            self.context.add_text(Role::User, &prompt.remarks);
        } else if self.context.ends_with(Role::Assistant) {
            self.context.add_text(Role::User, GO_ON);
        }
    }

    /// Runs the calls in the reply, and adds the reply and their results to the context.
    async fn run_calls(&mut self, hub: &Arc<Hub>, turn: &Turn, reply: Reply, sees_images: bool) {
        let mut calls = Vec::new();
        let mut results = Vec::new();
        let mut last_picture = None;
        for call in reply.calls {
            let id = self.id_for_call(call.id);
            let arguments = parse_arguments(&call.arguments);
            let mut result = run_call(hub, turn, &call.name, &arguments).await;
            match result.picture {
                Some(picture) if sees_images => last_picture = Some(picture),
                Some(_) => result.text += PICTURE_LEFT_OUT,
                None => {}
            }

            // Ollama refuses a history whose arguments are no object.
            let arguments = arguments.unwrap_or(json!({})).to_string();
            let function = json!({"name": call.name, "arguments": arguments});
            calls.push(json!({"id": id, "type": "function", "function": function}));
            results.push(json!({"role": "tool", "tool_call_id": id, "content": result.text}));
        }

        self.context
            .push(json!({"role": "assistant", "content": reply.text, "tool_calls": calls}));
        for result in results {
            self.context.push(result);
        }
        if let Some(picture) = last_picture {
            self.context.replace_picture(&picture);
        }
    }

    /// Some servers give a call no id, and still want one with its result.
    fn id_for_call(&mut self, given: String) -> String {
        self.calls_made += 1;
        if given.is_empty() {
            format!("call{:05}", self.calls_made)
        } else {
            given
        }
    }
}

fn as_function(tool: &tools::Definition) -> Value {
    let function =
        json!({"name": tool.name, "description": tool.description, "parameters": (tool.schema)()});
    json!({"type": "function", "function": function})
}

/// How many tokens the messages may take. An eighth of the context is left for the answer.
fn room_for_messages(context: u64, tools: &[Value]) -> usize {
    let for_tools = tokens::estimate(&json!(tools).to_string());
    (context as usize * 7 / 8).saturating_sub(for_tools)
}

fn parse_arguments(text: &str) -> serde_json::Result<Value> {
    if text.trim().is_empty() {
        return Ok(json!({}));
    }
    let fields: Map<String, Value> = serde_json::from_str(text)?;
    Ok(fields.into())
}

async fn run_call(
    hub: &Arc<Hub>,
    turn: &Turn,
    tool: &str,
    arguments: &serde_json::Result<Value>,
) -> CallResult {
    let not_run = |text: String| CallResult {
        text,
        picture: None,
    };
    if turn.cancelled.is_cancelled() {
        return not_run("Not run: the person stopped you.".into());
    }
    match arguments {
        Ok(arguments) => {
            let finished = call_tool(hub, turn, tool, arguments.clone()).await;
            CallResult {
                text: finished.text.to_string(),
                picture: finished.picture,
            }
        }
        Err(cause) => not_run(format!(
            "The arguments are not a JSON object: {cause}. Make the call again."
        )),
    }
}
