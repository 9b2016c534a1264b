//! One connection to the socket: its session, and the handling of each message.

use std::sync::Arc;
use std::time::Duration;

use errand_platform::private::Stream;
use futures::StreamExt;
use tokio::sync::mpsc;
use tokio_util::sync::CancellationToken;

use super::calls::{Calls, Request};
use super::commands;
use crate::hub::{self, Hub, Response, SessionId};
use crate::mcp::wire::{self, Command, FromHub, OTHER_VERSION, ToHub};
use crate::tools::{Caller, Elicited};

const TIME_TO_STORE: Duration = Duration::from_secs(5);

struct Connection {
    hub: Arc<Hub>,
    outgoing: mpsc::Sender<FromHub>,
    session: Option<Session>,
    calls: Calls,
    closed: CancellationToken,
}

#[derive(Clone, Copy)]
enum Session {
    /// The connection opened it, and it ends with the connection.
    Own(SessionId),
    /// It is a conversation or a shell's session, which outlives the connection.
    Joined(SessionId),
}

impl Session {
    fn id(self) -> SessionId {
        let (Self::Own(id) | Self::Joined(id)) = self;
        id
    }
}

pub async fn serve(hub: Arc<Hub>, stream: Stream) {
    let (outgoing, mut incoming) = wire::open(stream);
    let mut connection = Connection {
        hub,
        calls: Calls::new(outgoing.clone()),
        outgoing,
        session: None,
        closed: CancellationToken::new(),
    };
    while let Some(message) = incoming.next().await {
        let reply = match message {
            Ok(message) => connection.handle(message),
            Err(_) => Some(FromHub::Refused(OTHER_VERSION.into())),
        };
        if let Some(reply) = reply {
            let _ = connection.outgoing.send(reply).await;
        }
    }
}

impl Connection {
    /// Gives the reply, if there is one at once.
    fn handle(&mut self, message: ToHub) -> Option<FromHub> {
        match message {
            ToHub::Open { .. } | ToHub::Join { .. } | ToHub::OpenShell(_)
                if self.session.is_some() =>
            {
                None
            }
            ToHub::Open {
                agent,
                folder,
                resumes,
                is_interactive,
            } => {
                let opened = self.hub.open_session(&agent, &folder, resumes);
                if let Ok(id) = opened
                    && !is_interactive
                {
                    self.hub.inherit_stop(id, resumes);
                }
                Some(self.keep_session(opened.map(Session::Own)))
            }
            ToHub::Join { ticket } => {
                let found = self.hub.session_with_ticket(&ticket);
                Some(self.keep_session(found.map(Session::Joined)))
            }
            ToHub::OpenShell(shell) => {
                let found = self.hub.shell_session(shell.name.as_deref(), &shell.folder);
                Some(self.keep_session(found.map(Session::Joined)))
            }
            ToHub::Call {
                id,
                tool,
                arguments,
                can_elicit,
                wants_data,
            } => {
                let caller = Caller {
                    cancelled: self.closed.child_token(),
                    wants_data,
                    ..Caller::new(self.hub.clone(), self.session?.id())
                };
                self.calls.start(
                    caller,
                    Request {
                        id,
                        tool,
                        arguments,
                        can_elicit,
                    },
                )
            }
            ToHub::Cancel { id } => {
                self.calls.cancel(id);
                None
            }
            ToHub::Elicited {
                id,
                accepted,
                words,
            } => {
                self.calls.pass_answer(id, Elicited { accepted, words });
                None
            }
            ToHub::Command(command) => self.obey(command),
        }
    }

    fn keep_session(&mut self, session: hub::Result<Session>) -> FromHub {
        match session {
            Ok(session) => {
                self.session = Some(session);
                FromHub::Opened(session.id())
            }
            Err(error) => FromHub::Refused(error.to_string()),
        }
    }

    fn obey(&self, command: Command) -> Option<FromHub> {
        let result = match command {
            Command::Show => commands::show_or_make_way(&self.hub),
            Command::CanAsk if self.hub.can_ask() => Ok(Response::Done),
            Command::CanAsk => Err(commands::Refusal::NobodyToAsk),
            Command::EndShell(shell) => {
                self.hub
                    .end_shell_session(shell.name.as_deref(), &shell.folder);
                Ok(Response::Done)
            }
            Command::Stop => return self.change_stops(hub::Command::Stop),
            Command::Resume => return self.change_stops(hub::Command::LetAllGoOn),
            Command::Quit => commands::execute(&self.hub, hub::Command::Quit),
            Command::Pair => commands::execute(&self.hub, hub::Command::OfferPairing),
            Command::Set { key, value } => {
                self.start_setting(key, value);
                return None;
            }
        };
        Some(commands::reply_for(result))
    }

    /// The command takes effect at once. Its reply waits for the disk, so that a kill right after it
    /// undoes nothing.
    fn change_stops(&self, command: hub::Command) -> Option<FromHub> {
        let result = commands::execute(&self.hub, command);
        let stored = self.hub.store_stops();
        let outgoing = self.outgoing.clone();
        tokio::spawn(async move {
            let _ = tokio::time::timeout(TIME_TO_STORE, stored).await;
            let _ = outgoing.send(commands::reply_for(result)).await;
        });
        None
    }

    /// The connection is read while the card is up, so that its end withdraws the card.
    fn start_setting(&self, key: String, value: String) {
        let hub = self.hub.clone();
        let outgoing = self.outgoing.clone();
        let closed = self.closed.clone();
        tokio::spawn(async move {
            let result = commands::set_by_card(&hub, &key, &value, &closed).await;
            let _ = outgoing.send(commands::reply_for(result)).await;
        });
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.closed.cancel();
        if let Some(Session::Own(id)) = self.session {
            self.hub.end_session(id);
        }
    }
}
