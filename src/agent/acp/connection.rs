//! Requests to an agent's program, and what it sends while they are under way. No request waits for
//! ever, and each failure is put down to its cause.

use std::io;
use std::process::Command;
use std::time::Duration;

use agent_client_protocol::v1::{ConnectionTo, Responder};
use agent_client_protocol::{
    self as protocol, Client, Lines, UntypedMessage, on_receive_notification, on_receive_request,
};
use futures::{Sink, Stream};
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};
use tokio::time::{Instant, sleep_until};
use tokio_util::task::AbortOnDropHandle;

use super::process::Process;
use super::{permissions, updates};
use crate::agent::catalog::Agent;
use crate::agent::transcript::Transcript;
use crate::agent::{Error, Result};
use crate::hub::{Ask, Hub, Turn};

const SIGN_IN_NEEDED: i32 = -32_000;
/// An agent that takes longer to stop is ended.
const TIME_TO_STOP: Duration = Duration::from_secs(5);
const QUEUE: usize = 256;

type Peer = ConnectionTo<protocol::Agent>;

/// Dropping it ends the program.
pub struct Connection {
    pub agent: Agent,
    peer: Peer,
    incoming: mpsc::Receiver<Incoming>,
    process: Process,
    client: AbortOnDropHandle<()>,
}

enum Incoming {
    Update(Value),
    Permission {
        request: Value,
        responder: Box<Responder<Value>>,
    },
}

/// A prompt under way, whose updates are recorded and which the person can cancel.
struct Prompting<'a> {
    session: &'a str,
    transcript: &'a mut Transcript,
}

impl Connection {
    pub async fn start(agent: Agent, command: Command) -> Result<Self> {
        let (mut process, pipes) = match Process::start(command) {
            Ok(started) => started,
            Err(cause) => {
                return Err(Error::Start {
                    agent: agent.label,
                    cause,
                });
            }
        };
        let (queue, incoming) = mpsc::channel(QUEUE);
        let (connected, peer) = oneshot::channel();
        let client = run_client(pipes.to_agent, pipes.from_agent, queue, connected);
        let client = AbortOnDropHandle::new(tokio::spawn(client));

        match peer.await {
            Ok(peer) => Ok(Self {
                agent,
                peer,
                incoming,
                process,
                client,
            }),
            Err(_) => Err(Error::Ended {
                agent: agent.label,
                exit: process.end().await,
            }),
        }
    }

    pub fn is_open(&self) -> bool {
        !self.client.is_finished()
    }

    /// Updates that come meanwhile are a replay of the history, and are passed over.
    pub async fn request(
        &mut self,
        hub: &Hub,
        turn: &Turn,
        method: &str,
        params: Value,
    ) -> Result<Value> {
        let request = UntypedMessage {
            method: method.into(),
            params,
        };
        self.exchange(hub, turn, request, None).await
    }

    /// Ends with the agent's turn.
    pub async fn prompt(
        &mut self,
        hub: &Hub,
        turn: &Turn,
        session: &str,
        blocks: Vec<Value>,
        transcript: &mut Transcript,
    ) -> Result<Value> {
        let request = UntypedMessage {
            method: "session/prompt".into(),
            params: json!({"sessionId": session, "prompt": blocks}),
        };
        self.exchange(
            hub,
            turn,
            request,
            Some(Prompting {
                session,
                transcript,
            }),
        )
        .await
    }

    async fn exchange(
        &mut self,
        hub: &Hub,
        turn: &Turn,
        request: UntypedMessage,
        mut prompting: Option<Prompting<'_>>,
    ) -> Result<Value> {
        let patience = Duration::from_secs(hub.settings()?.agents.timeout);
        let mut response = std::pin::pin!(self.peer.send_request(request).block_task());
        let mut deadline = Instant::now() + patience;
        let mut is_stopping = false;
        loop {
            // The response is looked at last, so that the updates before it are all recorded.
            tokio::select! {
                biased;
                () = turn.cancelled.cancelled(), if !is_stopping && prompting.is_some() => {
                    if let Some(prompting) = &prompting {
                        self.cancel(prompting.session);
                    }
                    is_stopping = true;
                    deadline = Instant::now() + TIME_TO_STOP;
                }
                () = sleep_until(deadline) => {
                    if is_stopping || !hub.is_keeping_agent_waiting(turn.session) {
                        return Err(self.explain_silence(patience));
                    }
                    deadline = Instant::now() + patience;
                }
                Some(message) = self.incoming.recv() => {
                    if !is_stopping {
                        deadline = Instant::now() + patience;
                    }
                    let transcript = prompting.as_mut().map(|prompting| &mut *prompting.transcript);
                    message.handle(hub, turn, transcript, is_stopping);
                }
                response = &mut response => return match response {
                    Ok(result) => Ok(result),
                    Err(error) => Err(self.explain_error(error).await),
                },
            }
        }
    }

    fn cancel(&self, session: &str) {
        let notification = UntypedMessage {
            method: "session/cancel".into(),
            params: json!({"sessionId": session}),
        };
        let _ = self.peer.send_notification(notification);
    }

    pub fn not_acp(&self, what: &str) -> Error {
        Error::NotAcp {
            agent: self.agent.label.clone(),
            what: what.into(),
        }
    }

    fn explain_silence(&self, patience: Duration) -> Error {
        match self.process.stray_line() {
            Some(line) => self.not_acp(&line),
            None => Error::Hung {
                agent: self.agent.label.clone(),
                seconds: patience.as_secs(),
            },
        }
    }

    async fn explain_error(&mut self, error: protocol::Error) -> Error {
        let agent = self.agent.label.clone();
        if i32::from(error.code) == SIGN_IN_NEEDED {
            let remedy = match self.agent.known {
                Some(known) => known.advice_when_signed_out(),
                None => "Sign in with its own program, then retry.".into(),
            };
            return Error::SignedOut { agent, remedy };
        }
        if let Some(line) = self.process.stray_line() {
            return self.not_acp(&line);
        }
        if protocol::is_incoming_transport_closed(&error) || !self.is_open() {
            return Error::Ended {
                agent,
                exit: self.process.end().await,
            };
        }
        let data = error.data.map(|data| data.to_string()).unwrap_or_default();
        let cause = format!("{} {data}", error.message).trim().into();
        Error::Failed { agent, cause }
    }
}

impl Incoming {
    /// There is a transcript only during a prompt, and only then is the person asked anything.
    fn handle(
        self,
        hub: &Hub,
        turn: &Turn,
        transcript: Option<&mut Transcript>,
        is_stopping: bool,
    ) {
        match self {
            Self::Update(update) => {
                if let Some(transcript) = transcript {
                    updates::record(&update, transcript);
                }
            }
            Self::Permission { request, responder } => {
                let ask = match transcript {
                    Some(transcript) if !is_stopping => {
                        permissions::raise(hub, turn.session, &request, transcript)
                    }
                    _ => None,
                };
                respond_when_answered(turn, ask, request, *responder);
            }
        }
    }
}

/// Without an ask, or if the turn is cancelled first, the agent hears that its request is void.
fn respond_when_answered(
    turn: &Turn,
    ask: Option<Ask>,
    request: Value,
    responder: Responder<Value>,
) {
    let cancelled = turn.cancelled.clone();
    tokio::spawn(async move {
        let choice = match ask {
            Some(ask) => cancelled.run_until_cancelled(ask.ended()).await.flatten(),
            None => None,
        };
        let _ = responder.respond(permissions::response(&request, choice));
    });
}

/// Speaks the protocol until the program closes its output, and queues what the program sends.
async fn run_client(
    to_agent: impl Sink<String, Error = io::Error> + Send + 'static,
    from_agent: impl Stream<Item = io::Result<String>> + Send + 'static,
    queue: mpsc::Sender<Incoming>,
    connected: oneshot::Sender<Peer>,
) {
    let updates = queue.clone();
    let client = Client
        .v1()
        .on_receive_notification(
            async move |mut message: UntypedMessage, _| {
                if message.method == "session/update"
                    && let Some(update) = message.params.get_mut("update")
                {
                    let _ = updates.send(Incoming::Update(update.take())).await;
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
                let permission = Incoming::Permission {
                    request: message.params,
                    responder: responder.into(),
                };
                let _ = queue.send(permission).await;
                Ok(())
            },
            on_receive_request!(),
        );
    let running = client.connect_with(Lines::new(to_agent, from_agent), async |peer: Peer| {
        let _ = connected.send(peer.clone());
        peer.incoming_closed().await;
        Ok(())
    });
    // A failure here also fails the request under way, which reports it.
    let _ = running.await;
}
