//! The hub's end of the socket. A connection is a bridge with its session, or one command.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use errand_platform::private::{Listener, Stream};
use futures::StreamExt;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::{mpsc, oneshot};
use tokio::task::JoinSet;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use super::wire::{self, Command, FromHub, ToHub};
use crate::guard::Redacted;
use crate::hub::{Answer, Choice, Hub, Pairing, Question, SessionId};
use crate::store::settings_file::Change;
use crate::tools::{self, Caller};

const MOST_CONNECTIONS: usize = 256;
const MOST_CALLS: usize = 64;
const FIRST_CONNECTION_DEADLINE: Duration = Duration::from_secs(15);
/// Clients often restart their servers at once.
const LINGER: Duration = Duration::from_secs(2);

pub struct Server {
    hub: Arc<Hub>,
    listener: Listener,
}

struct Connection {
    hub: Arc<Hub>,
    outgoing: mpsc::Sender<FromHub>,
    session: Option<SessionId>,
    /// A conversation outlives its agent's bridge.
    has_joined: bool,
    calls: Arc<Mutex<HashMap<u64, Running>>>,
    closed: CancellationToken,
}

struct Running {
    cancelled: CancellationToken,
    elicited: Option<oneshot::Sender<Answer>>,
}

impl Server {
    pub fn bind(hub: Arc<Hub>) -> io::Result<Self> {
        Ok(Self {
            listener: Listener::bind(&hub.home.socket())?,
            hub,
        })
    }

    /// Serves until the hub quits. With `ends_when_idle`, it quits soon after its last connection.
    pub async fn run(mut self, ends_when_idle: bool) {
        let (mut connections, mut patience) = (JoinSet::new(), FIRST_CONNECTION_DEADLINE);
        loop {
            tokio::select! {
                accepted = self.listener.accept(), if connections.len() < MOST_CONNECTIONS => match accepted {
                    Ok(stream) => drop(connections.spawn(Connection::serve(self.hub.clone(), stream))),
                    // Out of descriptors: give other connections time to close.
                    Err(_) => sleep(Duration::from_millis(100)).await,
                },
                Some(_) = connections.join_next() => patience = LINGER,
                () = sleep(patience), if ends_when_idle && connections.is_empty() => break,
                () = self.hub.quitting.cancelled() => break,
            }
        }
    }
}

impl Connection {
    async fn serve(hub: Arc<Hub>, stream: Stream) {
        let (outgoing, mut incoming) = wire::open(stream);
        let mut connection = Self {
            hub,
            outgoing,
            session: None,
            has_joined: false,
            calls: Arc::default(),
            closed: CancellationToken::new(),
        };
        while let Some(message) = incoming.next().await {
            let answer = match message {
                Ok(message) => connection.handle(message),
                Err(_) => Some(FromHub::Refused(
                    "Another version of Errand is running. Run `errand quit`, then try again."
                        .into(),
                )),
            };
            if let Some(answer) = answer {
                let _ = connection.outgoing.send(answer).await;
            }
        }
    }

    fn handle(&mut self, message: ToHub) -> Option<FromHub> {
        match message {
            ToHub::Open {
                agent,
                folder,
                resumes,
            } if self.session.is_none() => {
                let opened = self.hub.open_session(&agent, &folder, resumes);
                self.session = opened.as_ref().ok().copied();
                return Some(
                    opened
                        .map_or_else(|error| FromHub::Refused(error.to_string()), FromHub::Opened),
                );
            }
            ToHub::Join { ticket } if self.session.is_none() => {
                let joined = self.hub.session_with_ticket(&ticket);
                (self.session, self.has_joined) = (joined.as_ref().ok().copied(), joined.is_ok());
                return Some(
                    joined
                        .map_or_else(|error| FromHub::Refused(error.to_string()), FromHub::Opened),
                );
            }
            ToHub::Open { .. } | ToHub::Join { .. } => {}
            ToHub::Call { id, .. } if self.calls.lock().len() >= MOST_CALLS => {
                let text = Redacted::sessionless(&format!(
                    "{MOST_CALLS} calls are under way, the most for one session. Wait for some to end."
                ));
                return Some(FromHub::Finished {
                    id,
                    text,
                    picture: None,
                    data: None,
                    is_error: true,
                });
            }
            ToHub::Call {
                id,
                tool,
                arguments,
                can_elicit,
                wants_data,
            } => self.start_call(self.session?, id, tool, arguments, can_elicit, wants_data),
            ToHub::Cancel { id } => self.calls.lock().get(&id)?.cancelled.cancel(),
            ToHub::Elicited {
                id,
                accepted,
                words,
            } => {
                let answer = if accepted {
                    words.map_or(Answer::Yes, Answer::Words)
                } else {
                    Answer::No
                };
                let _ = self
                    .calls
                    .lock()
                    .get_mut(&id)?
                    .elicited
                    .take()?
                    .send(answer);
            }
            ToHub::Command(command) => return self.obey(command),
        }
        None
    }

    fn start_call(
        &self,
        session: SessionId,
        id: u64,
        tool: String,
        arguments: Value,
        can_elicit: bool,
        wants_data: bool,
    ) {
        let (cancelled, (elicitations, mut questions)) =
            (self.closed.child_token(), mpsc::channel(1));
        self.calls.lock().insert(
            id,
            Running {
                cancelled: cancelled.clone(),
                elicited: None,
            },
        );
        let caller = Caller {
            hub: self.hub.clone(),
            session,
            elicitations: can_elicit.then_some(elicitations),
            cancelled,
            wants_data,
        };
        let (calls, outgoing) = (self.calls.clone(), self.outgoing.clone());
        tokio::spawn(async move {
            // A task of its own, so that even a panic in it gets an answer.
            let mut call = tokio::spawn(async move { tools::run(caller, &tool, arguments).await });
            let finished = loop {
                tokio::select! {
                    finished = &mut call => break finished,
                    Some(tools::Elicitation { message, wants_words, answer }) = questions.recv() => {
                        calls.lock().entry(id).and_modify(|running| running.elicited = Some(answer));
                        let _ = outgoing.send(FromHub::Elicit { id, message, wants_words }).await;
                    }
                }
            };
            calls.lock().remove(&id);
            let tools::Finished {
                text,
                picture,
                data,
                is_error,
            } = finished.unwrap_or_else(|_| tools::Finished::failure(&tools::Failure::Bug));
            let picture = picture.and_then(|bytes| {
                Some((
                    STANDARD.encode(&bytes),
                    image::guess_format(&bytes).ok()?.to_mime_type().into(),
                ))
            });
            outgoing
                .send(FromHub::Finished {
                    id,
                    text,
                    picture,
                    data,
                    is_error,
                })
                .await
        });
    }

    fn obey(&self, command: Command) -> Option<FromHub> {
        match command {
            Command::Show if self.hub.has_window() => self.hub.show_window(),
            Command::Show => {
                self.hub.quitting.cancel();
                return Some(FromHub::Refused(
                    "this hub has no window, and makes way".into(),
                ));
            }
            Command::Stop => self.hub.stop(),
            Command::Pair if self.hub.has_window() => {
                return Some(FromHub::Refused(
                    "Errand has its window, so pair a phone there, in Settings → Phone.".into(),
                ));
            }
            Command::Pair => {
                let pairing = self.hub.offer_pairing().map(
                    |Pairing {
                         address,
                         fingerprint,
                         ..
                     }| FromHub::Pairing {
                        address,
                        fingerprint,
                    },
                );
                return Some(pairing.unwrap_or_else(|cause| FromHub::Refused(cause.to_string())));
            }
            Command::Quit => self.hub.quitting.cancel(),
            Command::Set { .. } if !self.hub.can_ask() => {
                return Some(FromHub::Refused(NO_CARD.into()));
            }
            Command::Set { key, value } => {
                let (hub, outgoing, closed) =
                    (self.hub.clone(), self.outgoing.clone(), self.closed.clone());
                tokio::spawn(async move {
                    outgoing
                        .send(
                            ask_to_set(&hub, &key, &value, closed)
                                .await
                                .map_or_else(FromHub::Refused, |()| FromHub::Done),
                        )
                        .await
                });
                return None;
            }
        }
        Some(FromHub::Done)
    }
}

pub const NO_CARD: &str = "That change loosens a protection, so the person must confirm it. Run this in an interactive terminal, \
                           or while Errand's window runs. Nothing was changed.";

async fn ask_to_set(
    hub: &Hub,
    key: &str,
    value: &str,
    closed: CancellationToken,
) -> Result<(), String> {
    let change =
        Change::new(&hub.home.settings(), key, value).map_err(|error| error.to_string())?;
    let ask = hub
        .raise(None, Question::Setting(change))
        .map_err(|error| error.to_string())?;
    let (id, granted) = (
        ask.id,
        closed.run_until_cancelled(ask.ended()).await.flatten(),
    );
    hub.withdraw(id);
    if granted == Some(Choice::Yes) {
        Ok(())
    } else {
        Err("The person kept the setting as it was.".into())
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.closed.cancel();
        self.session
            .filter(|_| !self.has_joined)
            .inspect(|session| self.hub.end_session(*session));
    }
}
