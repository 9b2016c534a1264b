//! A conversation with a program that speaks the Agent Client Protocol.

mod connection;
mod launch;
mod permissions;
mod process;
mod updates;

use std::path::Path;

use serde_json::{Value, json};
use url::Url;

use self::connection::Connection;
use self::launch::Launch;
use super::attachments::{self, AttachedFile, has_new_pictures};
use super::catalog::{self, Agent};
use super::prompt::Prompt;
use super::transcript::Transcript;
use super::{Error, Result};
use crate::hub::{Hub, Turn};
use crate::outcome::Outcome;

pub struct AcpAgent {
    connection: Connection,
    /// The agent's own id for the conversation.
    session: String,
    /// Whether that session has yet to be told the brief and the conversation so far.
    is_fresh: bool,
    /// Whether its own search is off for deep research, which can be set only as it starts.
    researches: bool,
    sees_images: bool,
}

impl AcpAgent {
    /// Starts the program, and resumes its session for this conversation or else opens a new one.
    pub async fn start(hub: &Hub, errand: &Path, turn: &Turn) -> Result<Self> {
        let agent = installed_agent(hub, &turn.conversation.agent)?;
        let launch = Launch::of(&agent, turn, errand, &hub.home);
        let mut connection = Connection::start(agent, launch.command).await?;

        let greeting = json!({
            "protocolVersion": 1,
            "clientCapabilities": {},
            "clientInfo": {"name": "errand", "version": env!("CARGO_PKG_VERSION")},
        });
        let welcome = connection
            .request(hub, turn, "initialize", greeting)
            .await?;

        let resumed = resume_session(&mut connection, hub, turn, &welcome, &launch.session).await?;
        let is_fresh = resumed.is_none();
        let session = match resumed {
            Some(session) => session,
            None => new_session(&mut connection, hub, turn, launch.session).await?,
        };
        Ok(Self {
            connection,
            session,
            is_fresh,
            sees_images: welcome["agentCapabilities"]["promptCapabilities"]["image"] == true,
            researches: turn.conversation.research.is_some(),
        })
    }

    pub fn can_take(&self, turn: &Turn) -> bool {
        self.connection.agent.id == turn.conversation.agent
            && self.researches == turn.conversation.research.is_some()
            && self.connection.is_open()
    }

    /// Gives the agent back if it can have another turn.
    pub async fn take_turn(
        mut self,
        hub: &Hub,
        turn: &Turn,
        prompt: &Prompt,
        transcript: &mut Transcript,
    ) -> Result<Option<Self>> {
        let mut blocks = vec![json!({"type": "text", "text": prompt.text(self.is_fresh)})];
        let files = attachments::load(hub, turn, &prompt.messages, self.is_fresh).await;
        blocks.extend(files.iter().filter_map(|file| self.block_for(file)));
        if has_new_pictures(&files) && !self.sees_images {
            hub.add_notice(
                turn.session,
                Outcome::Done,
                "This agent takes no pictures in a message, so it got only their files.",
            );
        }
        let response = match self
            .connection
            .prompt(hub, turn, &self.session, blocks, transcript)
            .await
        {
            Ok(response) => response,
            // The person asked for the end, so how the agent took that is no failure.
            Err(_) if turn.cancelled.is_cancelled() => return Ok(None),
            Err(error) => return Err(error),
        };

        // Only now does the agent's session hold the brief, which makes it worth resuming.
        self.is_fresh = false;
        hub.remember_agent_session(turn.session, &self.connection.agent.id, &self.session);
        transcript.end_message().await;

        let Some(reason) = response["stopReason"].as_str() else {
            return Err(self.connection.not_acp("its turn ended without a reason."));
        };
        if let Some(notice) = notice_for(reason) {
            hub.add_notice(turn.session, Outcome::Done, notice);
        }
        Ok(Some(self))
    }

    /// Every agent must take a link to a file.
    fn block_for(&self, file: &AttachedFile) -> Option<Value> {
        Some(match file.picture.as_ref().filter(|_| self.sees_images) {
            Some(picture) => {
                json!({"type": "image", "mimeType": picture.media_type, "data": picture.base64})
            }
            None => {
                json!({"type": "resource_link", "name": file.name, "uri": Url::from_file_path(&file.path).ok()?})
            }
        })
    }
}

fn installed_agent(hub: &Hub, id: &str) -> Result<Agent> {
    let settings = hub.settings()?;
    let listed = catalog::agents(&settings)
        .into_iter()
        .find(|agent| agent.id == id);
    let agent = listed.ok_or(Error::NotListed)?;
    match agent.missing {
        Some(remedy) => Err(Error::NotInstalled { remedy }),
        None => Ok(agent),
    }
}

/// Gives the session's id, or `None` if there is none to resume or the agent cannot resume it.
async fn resume_session(
    connection: &mut Connection,
    hub: &Hub,
    turn: &Turn,
    welcome: &Value,
    params: &Value,
) -> Result<Option<String>> {
    let session = &turn.conversation.resume;
    if session.is_empty() {
        return Ok(None);
    }
    let Some(method) = resume_method(&welcome["agentCapabilities"]) else {
        return Ok(None);
    };
    let mut params = params.clone();
    params["sessionId"] = session.clone().into();
    match connection.request(hub, turn, method, params).await {
        Ok(_) => Ok(Some(session.clone())),
        // The agent has forgotten that session, so it will be told the conversation anew.
        Err(Error::Failed { .. }) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Resuming is preferred to loading, which replays the whole history.
fn resume_method(capabilities: &Value) -> Option<&'static str> {
    if !capabilities["sessionCapabilities"]["resume"].is_null() {
        Some("session/resume")
    } else if capabilities["loadSession"] == true {
        Some("session/load")
    } else {
        None
    }
}

async fn new_session(
    connection: &mut Connection,
    hub: &Hub,
    turn: &Turn,
    params: Value,
) -> Result<String> {
    let opened = connection.request(hub, turn, "session/new", params).await?;
    match opened["sessionId"].as_str() {
        Some(session) => Ok(session.into()),
        None => Err(connection.not_acp("its session has no id.")),
    }
}

fn notice_for(stop_reason: &str) -> Option<&'static str> {
    match stop_reason {
        "max_tokens" | "max_turn_requests" => {
            Some("The agent reached a limit of its own. Ask it to go on.")
        }
        "refusal" => Some("The agent refused to go on."),
        _ => None,
    }
}

/// The items of a JSON array. Anything else has none.
fn items(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
