//! A conversation with a program that speaks the Agent Client Protocol.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use agent_client_protocol::v1::{ConnectionTo, Responder};
use agent_client_protocol::{
    self as protocol, Client, Lines, UntypedMessage, on_receive_notification, on_receive_request,
};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until};
use tokio_util::task::AbortOnDropHandle;

use super::catalog::{self, Agent};
use super::process::{self, Process};
use super::prompt::Prompt;
use super::setup::{self, AgentLaunch};
use super::transcript::Transcript;
use super::{Error, updates};
use crate::hub::{Hub, Turn};
use crate::store::history::Status;

const SIGN_IN_NEEDED: i32 = -32_000;
/// An agent that takes longer to stop is ended.
const TIME_TO_STOP: Duration = Duration::from_secs(5);

pub struct Acp {
    agent: Agent,
    /// Its own search is switched off as it starts.
    researches: bool,
    session: String,
    connection: ConnectionTo<protocol::Agent>,
    heard: mpsc::Receiver<Heard>,
    process: Process,
    running: AbortOnDropHandle<()>,
}

enum Heard {
    Update(Value),
    Permission(Value, Box<Responder<Value>>),
}

/// Gives the agent back if it can have another turn.
pub async fn take_turn(
    running: Option<Acp>,
    hub: &Arc<Hub>,
    errand: &Path,
    turn: &Turn,
    prompt: &Prompt,
    transcript: &mut Transcript,
) -> Result<Option<Acp>, Error> {
    let starting = async {
        let (mut acp, session) = Acp::start(hub, errand, turn).await?;
        acp.open_session(hub, session, turn)
            .await
            .map(|is_fresh| (acp, is_fresh))
    };
    let (mut acp, is_fresh) = match running {
        Some(acp) => (acp, false),
        None => turn
            .cancelled
            .run_until_cancelled(starting)
            .await
            .ok_or(Error::NotStarted)??,
    };
    let request = json!({"sessionId": acp.session, "prompt": [{"type": "text", "text": prompt.text(is_fresh)}]});
    let ended = match acp
        .request(hub, turn, "session/prompt", request, Some(transcript))
        .await
    {
        Err(_) if turn.cancelled.is_cancelled() => return Ok(None),
        ended => ended?,
    };
    // Only now does its session hold the brief, and so is worth resuming.
    hub.edit_conversation(turn.session, |conversation| {
        if conversation.agent == acp.agent.id {
            conversation.resume.clone_from(&acp.session);
        }
    });
    transcript.end_message().await;
    match ended["stopReason"].as_str() {
        Some("max_tokens" | "max_turn_requests") => hub.note(
            turn.session,
            Status::Done,
            "The agent reached a limit of its own. Ask it to go on.",
        ),
        Some("refusal") => hub.note(turn.session, Status::Done, "The agent refused to go on."),
        Some(_) => {}
        None => {
            return Err(Error::Nonsense(
                acp.agent.label.clone(),
                "its turn ended without a reason.".into(),
            ));
        }
    }
    Ok(Some(acp))
}

impl Acp {
    pub fn serves(&self, turn: &Turn) -> bool {
        self.agent.id == turn.conversation.agent
            && self.researches == turn.conversation.research.is_some()
            && !self.running.is_finished()
    }

    /// Also gives the parameters for its session.
    async fn start(hub: &Hub, errand: &Path, turn: &Turn) -> Result<(Self, Value), Error> {
        let agent = catalog::agents(&*hub.settings()?)
            .into_iter()
            .find(|agent| agent.id == turn.conversation.agent);
        let agent = agent.ok_or_else(|| {
            Error::Missing("This agent is no longer in Settings. Choose another.".into())
        })?;
        agent
            .missing
            .clone()
            .map_or(Ok(()), |remedy| Err(Error::Missing(remedy)))?;
        let (mut command, researches) = (
            process::command(agent.command[0].as_ref()),
            turn.conversation.research.is_some(),
        );
        let AgentLaunch {
            arguments,
            variables,
            session,
        } = setup::of(&agent, turn, errand, &hub.home);
        command
            .args(&agent.command[1..])
            .args(arguments)
            .current_dir(&turn.folder)
            .envs(variables);
        let (mut process, lines_in, lines_out) =
            Process::start(command).map_err(|cause| Error::Start(agent.label.clone(), cause))?;
        let ((updates, heard), (connected, connection)) = (mpsc::channel(256), oneshot::channel());
        let requests = updates.clone();
        let client = Client
            .v1()
            .on_receive_notification(
                async move |mut message: UntypedMessage, _| {
                    if let Some(update) = message
                        .params
                        .get_mut("update")
                        .filter(|_| message.method == "session/update")
                    {
                        let _ = updates.send(Heard::Update(update.take())).await;
                    }
                    Ok(())
                },
                on_receive_notification!(),
            )
            .on_receive_request(
                async move |message: UntypedMessage, responder: Responder<Value>, _| {
                    if message.method != "session/request_permission" {
                        return responder.respond_with_error(protocol::Error::method_not_found());
                    }
                    let _ = requests
                        .send(Heard::Permission(message.params, responder.into()))
                        .await;
                    Ok(())
                },
                on_receive_request!(),
            );
        let running = client.connect_with(
            Lines::new(lines_in, lines_out),
            async |connection: ConnectionTo<protocol::Agent>| {
                let _ = connected.send(connection.clone());
                connection.incoming_closed().await;
                Ok(())
            },
        );
        let running = AbortOnDropHandle::new(tokio::spawn(async { drop(running.await) }));
        let Ok(connection) = connection.await else {
            return Err(Error::Ended(agent.label, process.end().await));
        };
        Ok((
            Self {
                agent,
                researches,
                session: String::new(),
                connection,
                heard,
                process,
                running,
            },
            session,
        ))
    }

    /// Says whether the agent starts without a history.
    async fn open_session(
        &mut self,
        hub: &Hub,
        session: Value,
        turn: &Turn,
    ) -> Result<bool, Error> {
        let hello = json!({"protocolVersion": 1, "clientCapabilities": {}, "clientInfo": {"name": "errand", "version": env!("CARGO_PKG_VERSION")}});
        let abilities =
            self.request(hub, turn, "initialize", hello, None).await?["agentCapabilities"].clone();
        let ways = [
            (
                "session/resume",
                !abilities["sessionCapabilities"]["resume"].is_null(),
            ),
            ("session/load", abilities["loadSession"] == true),
        ];
        if let Some((method, _)) = ways
            .into_iter()
            .find(|(_, offered)| *offered && !turn.conversation.resume.is_empty())
        {
            let mut again = session.clone();
            again["sessionId"] = turn.conversation.resume.clone().into();
            match self.request(hub, turn, method, again, None).await {
                // It has forgotten that session, and is told the conversation anew.
                Err(Error::Failed(..)) => {}
                resumed => {
                    self.session.clone_from(&turn.conversation.resume);
                    return resumed.map(|_| false);
                }
            }
        }
        let opened = self
            .request(hub, turn, "session/new", session, None)
            .await?;
        self.session = opened["sessionId"]
            .as_str()
            .ok_or_else(|| {
                Error::Nonsense(self.agent.label.clone(), "its session has no id.".into())
            })?
            .into();
        Ok(true)
    }

    /// Without a transcript, updates are a replay of the history and are passed over.
    async fn request(
        &mut self,
        hub: &Hub,
        turn: &Turn,
        method: &str,
        params: Value,
        mut transcript: Option<&mut Transcript>,
    ) -> Result<Value, Error> {
        let patience = Duration::from_secs(hub.settings()?.agents.timeout);
        let mut answer = std::pin::pin!(
            self.connection
                .send_request(UntypedMessage {
                    method: method.into(),
                    params
                })
                .block_task()
        );
        let (mut deadline, mut is_stopping, label) =
            (Instant::now() + patience, false, self.agent.label.clone());
        let refusal = loop {
            tokio::select! {
                biased;
                () = turn.cancelled.cancelled(), if !is_stopping && transcript.is_some() => {
                    let _ = self.connection.send_notification(UntypedMessage { method: "session/cancel".into(), params: json!({"sessionId": self.session}) });
                    (deadline, is_stopping) = (Instant::now() + TIME_TO_STOP, true);
                }
                () = sleep_until(deadline) => match self.process.stray_line() {
                    _ if !is_stopping && hub.is_waited_for(turn.session) => deadline = Instant::now() + patience,
                    Some(line) => return Err(Error::Nonsense(label, line)),
                    None => return Err(Error::Hung(label, patience.as_secs())),
                },
                Some(heard) = self.heard.recv() => {
                    deadline = if is_stopping { deadline } else { Instant::now() + patience };
                    match (heard, transcript.as_deref_mut()) {
                        (Heard::Update(update), Some(transcript)) => updates::record(&update, transcript),
                        (Heard::Update(_), None) => {}
                        (Heard::Permission(request, responder), transcript) => {
                            let question = transcript.filter(|_| !is_stopping).map(|transcript| updates::question(&request, transcript, |words| hub.redact(turn.session, words).to_string()));
                            let ask = question.and_then(|question| hub.raise(Some(turn.session), question).ok());
                            let cancelled = turn.cancelled.clone();
                            tokio::spawn(async move {
                                let choice = cancelled.run_until_cancelled(async { ask?.ended().await }).await.flatten();
                                responder.respond(updates::answer(&request, choice))
                            });
                        }
                    }
                }
                answer = &mut answer => match answer {
                    Ok(answer) => return Ok(answer),
                    Err(refusal) => break refusal,
                },
            }
        };
        Err(match self.process.stray_line() {
            _ if i32::from(refusal.code) == SIGN_IN_NEEDED => {
                let remedy = self.agent.known.map_or(
                    "Sign in with its own program, then retry.".into(),
                    |known| format!("Run `{}` in a terminal, then retry.", known.sign_in),
                );
                Error::SignedOut {
                    agent: label,
                    remedy,
                }
            }
            Some(line) => Error::Nonsense(label, line),
            None if protocol::is_incoming_transport_closed(&refusal)
                || self.running.is_finished() =>
            {
                Error::Ended(label, self.process.end().await)
            }
            None => Error::Failed(
                label,
                format!(
                    "{} {}",
                    refusal.message,
                    refusal
                        .data
                        .map(|data| data.to_string())
                        .unwrap_or_default()
                )
                .trim()
                .into(),
            ),
        })
    }
}
