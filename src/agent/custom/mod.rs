//! The Custom agent: a small loop over a model server, with Errand's tools and nothing else.

mod context;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::context::{Context, Role};
use super::attachments::{self, AttachedFile, Picture, has_new_pictures, words_of};
use super::prompt::{BRIEF, GO_ON, Prompt, is_from_person};
use super::transcript::{MessageKind, Transcript};
use super::{Error, Result, call_tool};
use crate::hub::{Hub, Step, Turn};
use crate::model::{Dialect, Piece, Reasoning, Reply, ToolCall};
use crate::outcome::Outcome;
use crate::{tokens, tools};

const PICTURE_LEFT_OUT: &str = "\n(The picture is left out, since you cannot see images.)";
const STOPPED: &str =
    "(Errand: The person stopped you here. Leave that request unless they ask for it again.)";
const PICTURES_UNSEEN: &str =
    "The model did not get the pictures, since “It sees images” is off in Settings → Agents.";
const PICTURES_DROPPED: &str = "The server may have refused your pictures, so from now on the model does not get them. Attach one again to try it alone.";
const NO_REPLY: &str = "(No reply.)";

#[derive(Default)]
pub struct CustomAgent {
    /// The identity of the model that the dialect and the context are for.
    model: String,
    dialect: Dialect,
    context: Context,
    /// The number of the person's last message that is in the context.
    last_heard: u32,
    calls_made: usize,
}

/// A reply's reasoning state as the history keeps it. Only the model that made it can read it.
#[derive(Serialize, Deserialize)]
struct StoredReasoning {
    model: String,
    fields: Reasoning,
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

        // A server may refuse calls that another model made, so a new one starts from the messages.
        if self.model != server.identity() {
            *self = Self {
                model: server.identity(),
                ..Self::default()
            };
        }
        let is_fresh = self.context.messages().is_empty();
        let files = attachments::load(hub, turn, &prompt.messages, is_fresh).await;
        self.add_prompt(prompt, &files, &turn.conversation.stopped);
        if !sees_images {
            self.context.drop_all_pictures();
            if has_new_pictures(&files) {
                hub.add_notice(turn.session, Outcome::Done, PICTURES_UNSEEN);
            }
        }
        for _ in 0..settings.agents.max_steps {
            if !self.context.shrink_to(room) {
                return Err(Error::TooLong(server.model.context));
            }
            let mut said = String::new();
            let on_piece = |piece: Piece<'_>| match piece {
                Piece::Text(text) => {
                    said.push_str(text);
                    transcript.write(MessageKind::Reply, text);
                }
                Piece::Thought(text) => transcript.write(MessageKind::Thought, text),
                Piece::Pause(pause) => {
                    let line = format!(
                        "The model's server is busy, and is asked again in {} s.",
                        pause.as_secs()
                    );
                    hub.add_notice(turn.session, Outcome::Done, &line);
                }
            };
            let chat = server.chat(&mut self.dialect, self.context.messages(), &tools, on_piece);
            let reply = match turn.cancelled.run_until_cancelled(chat).await {
                Some(Ok(reply)) => reply,
                Some(Err(error)) => {
                    // A model that refuses pictures would otherwise refuse every later turn.
                    self.context.drop_tools_picture();
                    if error.may_be_about_the_content() && self.context.drop_all_pictures() {
                        hub.add_notice(turn.session, Outcome::Done, PICTURES_DROPPED);
                    }
                    return Err(error.into());
                }
                None => {
                    if !said.trim().is_empty() {
                        self.context.add_reply(said.trim(), Reasoning::new());
                    }
                    return Ok(());
                }
            };

            if reply.calls.is_empty() {
                self.context.push(reply.message());
                self.store_reasoning(reply.reasoning, transcript);
                return Ok(());
            }
            transcript.end_message().await;
            self.run_calls(hub, turn, reply, sees_images).await;
        }
        if turn.cancelled.is_cancelled() {
            return Ok(());
        }
        Err(Error::TooManySteps(settings.agents.max_steps))
    }

    /// An empty context gets the whole conversation, and any other only the person's new messages.
    fn add_prompt(&mut self, prompt: &Prompt, files: &[AttachedFile], stopped: &[u32]) {
        let is_fresh = self.context.messages().is_empty();
        if is_fresh {
            let today = jiff::ZonedDateTime::now().date();
            let instructions = format!("{BRIEF} {} Today is {today}.", tools::INSTRUCTIONS);
            self.context.add_text(Role::System, &instructions);
        }
        for step in &prompt.messages {
            if is_from_person(step) && step.number > self.last_heard {
                if stopped.contains(&self.last_heard) {
                    self.add_stop();
                }
                self.context.add_text(Role::User, &words_of(step));
                let files = files.iter().filter(|file| file.message == step.number);
                for picture in files.filter_map(|file| file.picture.as_ref()) {
                    self.context.attach(picture);
                }
                self.last_heard = step.number;
            } else if is_fresh {
                let reasoning = self.stored_reasoning(step).unwrap_or_default();
                self.context.add_reply(step.details.as_str(), reasoning);
            }
        }

        if !prompt.remarks.is_empty() {
            self.context.add_text(Role::User, &prompt.remarks);
        } else if self.context.ends_with(Role::Assistant) {
            self.context.add_text(Role::User, GO_ON);
        }
    }

    /// Without this, the model would take the stopped request for one that still stands.
    fn add_stop(&mut self) {
        // Some chat templates refuse the person's message straight after a tool's.
        if self.context.ends_with(Role::Tool) {
            self.context.add_reply(NO_REPLY, Reasoning::new());
        }
        self.context.add_text(Role::User, STOPPED);
    }

    /// Only a turn's last reply needs this, since calls are not sent again after a restart.
    fn store_reasoning(&self, fields: Reasoning, transcript: &mut Transcript) {
        if !fields.is_empty() {
            let model = self.model.clone();
            transcript.attach_reasoning(json!(StoredReasoning { model, fields }));
        }
    }

    fn stored_reasoning(&self, reply: &Step) -> Option<Reasoning> {
        let stored = StoredReasoning::deserialize(reply.reasoning.as_ref()?.as_value()).ok()?;
        (stored.model == self.model).then_some(stored.fields)
    }

    /// Runs the calls in the reply, and adds the reply and their results to the context.
    async fn run_calls(
        &mut self,
        hub: &Arc<Hub>,
        turn: &Turn,
        mut reply: Reply,
        sees_images: bool,
    ) {
        reply.fill_in_ids(self.calls_made);
        self.calls_made += reply.calls.len();

        let mut results = Vec::new();
        let mut last_picture = None;
        for call in &reply.calls {
            let mut result = run_call(hub, turn, call).await;
            match result.picture {
                Some(picture) if sees_images => last_picture = Some(picture),
                Some(_) => result.text += PICTURE_LEFT_OUT,
                None => {}
            }
            results.push(call.result(&result.text));
        }

        self.context.push(reply.message());
        for result in results {
            self.context.push(result);
        }
        if let Some(picture) = last_picture.as_deref().and_then(Picture::of) {
            self.context.replace_picture(&picture);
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

async fn run_call(hub: &Arc<Hub>, turn: &Turn, call: &ToolCall) -> CallResult {
    let not_run = |text: String| CallResult {
        text,
        picture: None,
    };
    if turn.cancelled.is_cancelled() {
        return not_run("Not run: the person stopped you.".into());
    }
    match call.parse_arguments() {
        Ok(arguments) => {
            let finished = call_tool(hub, turn, &call.name, arguments).await;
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
