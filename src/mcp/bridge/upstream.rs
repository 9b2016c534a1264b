//! The bridge's connection to the hub. It is made again, for the same session, after the hub
//! restarts.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use futures::StreamExt;
use parking_lot::Mutex;
use serde_json::Value;
use tokio::sync::mpsc;

use crate::agent::TICKET_VARIABLE;
use crate::hub::SessionId;
use crate::mcp::link::{Error, Link};
use crate::mcp::wire::{FromHub, ToHub};
use crate::store::home::{Home, Identity};
use crate::tools::Elicited;

pub struct Upstream {
    home: Home,
    state: tokio::sync::Mutex<State>,
    /// Calls queue for this before they wait for anything else. The bridge has one thread, which
    /// starts them in the client's order, so they reach the hub in that order too.
    sending: tokio::sync::Mutex<()>,
    next_call_id: AtomicU64,
}

#[derive(Default)]
struct State {
    /// This link is made before the client has said who it is, and so has no session yet.
    early_link: Option<Link>,
    connection: Option<Connection>,
    session: Option<SessionId>,
    /// The data folder in which the session was opened.
    folder: Option<Identity>,
}

/// A link whose session is open.
#[derive(Clone)]
pub struct Connection {
    outgoing: mpsc::Sender<ToHub>,
    /// This is `None` once the hub has gone.
    routes: Arc<Mutex<Option<Routes>>>,
}

/// Where the hub's messages go, by the id of their call.
type Routes = HashMap<u64, mpsc::Sender<FromHub>>;

/// A call that the hub is working on. Dropping it cancels the call.
pub struct PendingCall {
    pub id: u64,
    connection: Connection,
    messages: mpsc::Receiver<FromHub>,
}

impl Upstream {
    pub fn new(home: Home) -> Self {
        Self {
            home,
            state: Default::default(),
            sending: Default::default(),
            next_call_id: AtomicU64::new(0),
        }
    }

    /// Starts the hub while the client is still introducing itself. A failure is told at the first
    /// call, which tries again.
    pub async fn connect_early(&self) {
        let mut state = self.state.lock().await;
        state.early_link = Link::connect_or_start(&self.home).await.ok();
    }

    /// `agent` is the name that the person sees for the session.
    pub async fn connect(&self, agent: &str) -> Result<Connection, Error> {
        let mut state = self.state.lock().await;
        // A hub in a new folder would know neither the person's limits nor that they pressed Stop.
        if state.folder.as_ref().is_some_and(Identity::is_gone) {
            return Err(Error::FolderGone(self.home.path().into()));
        }
        if let Some(connection) = &state.connection
            && connection.is_open()
        {
            return Ok(connection.clone());
        }

        let (link, reply) = self.open_session(&mut state, agent).await?;
        let FromHub::Opened(session) = reply else {
            return Err(Error::Lost);
        };
        let connection = Connection::over(link);
        state.session = Some(session);
        state.folder = self.home.identity();
        state.connection = Some(connection.clone());
        Ok(connection)
    }

    async fn open_session(&self, state: &mut State, agent: &str) -> Result<(Link, FromHub), Error> {
        if let Some(mut link) = state.early_link.take() {
            match link.request(greeting(agent, state.session)).await {
                // That hub has ended since, so another is started below.
                Err(Error::Lost) => {}
                reply => return Ok((link, reply?)),
            }
        }
        let mut link = Link::connect_or_start(&self.home).await?;
        let reply = link.request(greeting(agent, state.session)).await?;
        Ok((link, reply))
    }

    pub async fn call(
        &self,
        agent: &str,
        tool: String,
        arguments: Value,
        can_elicit: bool,
    ) -> Result<PendingCall, Error> {
        let _sending = self.sending.lock().await;
        let connection = self.connect(agent).await?;
        let id = self.next_call_id.fetch_add(1, Ordering::Relaxed);
        let messages = connection.add_route(id)?;
        connection
            .send(ToHub::Call {
                id,
                tool,
                arguments,
                can_elicit,
                wants_data: false,
            })
            .await?;
        Ok(PendingCall {
            id,
            connection,
            messages,
        })
    }
}

fn greeting(agent: &str, resumes: Option<SessionId>) -> ToHub {
    match std::env::var(TICKET_VARIABLE) {
        Ok(ticket) => ToHub::Join { ticket },
        Err(_) => ToHub::Open {
            agent: agent.into(),
            folder: std::env::current_dir().unwrap_or_else(|_| "/".into()),
            resumes,
            is_interactive: false,
        },
    }
}

impl Connection {
    fn over(link: Link) -> Self {
        let Link {
            outgoing,
            mut incoming,
        } = link;
        let routes = Arc::new(Mutex::new(Some(Routes::new())));
        let connection = Self {
            outgoing,
            routes: routes.clone(),
        };
        tokio::spawn(async move {
            while let Some(Ok(message)) = incoming.next().await {
                if let Some(routes) = &*routes.lock() {
                    deliver(routes, message);
                }
            }
            // Dropping the senders tells each call that the hub has gone.
            routes.lock().take();
        });
        connection
    }

    fn is_open(&self) -> bool {
        self.routes.lock().is_some()
    }

    fn add_route(&self, id: u64) -> Result<mpsc::Receiver<FromHub>, Error> {
        // A call has at most a question and its end outstanding.
        let (route, messages) = mpsc::channel(2);
        self.routes
            .lock()
            .as_mut()
            .ok_or(Error::Lost)?
            .insert(id, route);
        Ok(messages)
    }

    async fn send(&self, message: ToHub) -> Result<(), Error> {
        self.outgoing.send(message).await.map_err(|_| Error::Lost)
    }
}

fn deliver(routes: &Routes, message: FromHub) {
    if let FromHub::Elicit { id, .. } | FromHub::Finished { id, .. } = &message
        && let Some(route) = routes.get(id)
    {
        let _ = route.try_send(message);
    }
}

impl PendingCall {
    pub async fn next_message(&mut self) -> Result<FromHub, Error> {
        self.messages.recv().await.ok_or(Error::Lost)
    }

    pub async fn answer(&self, answer: Elicited) -> Result<(), Error> {
        let Elicited { accepted, words } = answer;
        self.connection
            .send(ToHub::Elicited {
                id: self.id,
                accepted,
                words,
            })
            .await
    }
}

impl Drop for PendingCall {
    fn drop(&mut self) {
        if let Some(routes) = &mut *self.connection.routes.lock() {
            routes.remove(&self.id);
        }
        let _ = self
            .connection
            .outgoing
            .try_send(ToHub::Cancel { id: self.id });
    }
}
