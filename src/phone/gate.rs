//! Who gets in. Anyone who reaches the port gets the empty page; all else needs a code or a token.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{FromRequestParts, Request, State};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper::server::conn::http1;
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;
use serde_json::json;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;

use super::wire::Greeting;
use super::{files, link};
use crate::hub::Hub;
use crate::net::OwnPort;

const SOCKET_PATH: &str = "/socket";
const MOST_CONNECTIONS: usize = 64;
const MOST_FROM_ONE_ADDRESS: usize = 16;
const MOST_FAILURES_A_MINUTE: usize = 10;
const FAILURES_KEPT: usize = 1_000;
const LARGEST_HEAD: usize = 32 * 1_024;
/// This has room for the longest message to an agent.
const LARGEST_MESSAGE: usize = 512 * 1_024;
/// This bounds each stage before a phone has said who it is.
const DEADLINE: Duration = Duration::from_secs(15);

struct Gate {
    hub: Arc<Hub>,
    /// Such as `https://192.168.1.20:7447`.
    origin: String,
    closed: CancellationToken,
    /// The address of each open connection.
    connections: Mutex<Vec<IpAddr>>,
    failures: Mutex<Vec<FailedGreeting>>,
}

struct FailedGreeting {
    ip: IpAddr,
    at: Instant,
}

/// This counts as a connection for as long as it lives.
struct Visitor {
    gate: Arc<Gate>,
    ip: IpAddr,
}

/// Dropping this future closes the port and every connection.
pub async fn accept(hub: Arc<Hub>, port: OwnPort, tls: TlsAcceptor, origin: String) {
    let gate = Arc::new(Gate {
        hub,
        origin,
        closed: CancellationToken::new(),
        connections: Mutex::default(),
        failures: Mutex::default(),
    });
    let _closing = gate.closed.clone().drop_guard();
    loop {
        let Ok((stream, peer)) = port.listener.accept().await else {
            // The process may be out of descriptors, so other connections get time to close.
            tokio::time::sleep(Duration::from_millis(100)).await;
            continue;
        };
        if let Some(visitor) = gate.admit(peer.ip()) {
            let serving = timeout(DEADLINE, serve_https(visitor, stream, tls.clone()));
            tokio::spawn(gate.closed.clone().run_until_cancelled_owned(serving));
        }
    }
}

impl Gate {
    fn admit(self: &Arc<Self>, ip: IpAddr) -> Option<Visitor> {
        let mut connections = self.connections.lock();
        let from_there = connections.iter().filter(|other| **other == ip).count();
        if connections.len() >= MOST_CONNECTIONS || from_there >= MOST_FROM_ONE_ADDRESS {
            return None;
        }
        connections.push(ip);
        Some(Visitor {
            gate: self.clone(),
            ip,
        })
    }

    fn host(&self) -> &str {
        self.origin.trim_start_matches("https://")
    }

    /// Keeps out other sites' pages, whether they name this address or point a name of theirs at
    /// it.
    fn is_from_own_page(&self, request: &Parts) -> bool {
        let is_own_host = request
            .headers
            .get(header::HOST)
            .is_some_and(|host| host == self.host());
        let is_own_origin = match request.headers.get(header::ORIGIN) {
            Some(origin) => *origin == self.origin,
            // A browser gives no origin when it opens a page, and always gives one for a socket.
            None => request.uri.path() != SOCKET_PATH,
        };
        is_own_host && is_own_origin
    }
}

impl Visitor {
    fn may_try(&self) -> bool {
        let mut failures = self.gate.failures.lock();
        failures.retain(|failure| failure.at.elapsed() < Duration::from_secs(60));
        let own = failures
            .iter()
            .filter(|failure| failure.ip == self.ip)
            .count();
        failures.len() < FAILURES_KEPT && own < MOST_FAILURES_A_MINUTE
    }

    fn note_failure(&self) {
        self.gate.failures.lock().push(FailedGreeting {
            ip: self.ip,
            at: Instant::now(),
        });
    }
}

impl Drop for Visitor {
    fn drop(&mut self) {
        let mut connections = self.gate.connections.lock();
        if let Some(place) = connections.iter().position(|ip| *ip == self.ip) {
            connections.swap_remove(place);
        }
    }
}

async fn serve_https(visitor: Visitor, stream: TcpStream, tls: TlsAcceptor) -> Option<()> {
    stream.set_nodelay(true).ok()?;
    let stream = tls.accept(stream).await.ok()?;
    let routes = Router::new()
        .fallback(respond)
        .with_state(Arc::new(visitor));
    http1::Builder::new()
        .keep_alive(true)
        .max_buf_size(LARGEST_HEAD)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes))
        .with_upgrades()
        .await
        .ok()
}

async fn respond(State(visitor): State<Arc<Visitor>>, request: Request) -> Response {
    let (request, _body) = request.into_parts();
    if !visitor.gate.is_from_own_page(&request) {
        return StatusCode::FORBIDDEN.into_response();
    }
    match request.uri.path() {
        SOCKET_PATH => open_socket(visitor, request).await,
        path => files::respond(path, visitor.gate.host()),
    }
}

async fn open_socket(visitor: Arc<Visitor>, mut request: Parts) -> Response {
    if !visitor.may_try() {
        return StatusCode::TOO_MANY_REQUESTS.into_response();
    }
    let Ok(upgrade) = WebSocketUpgrade::from_request_parts(&mut request, &()).await else {
        return StatusCode::BAD_REQUEST.into_response();
    };
    let upgrade = upgrade
        .max_message_size(LARGEST_MESSAGE)
        .max_frame_size(LARGEST_MESSAGE);
    upgrade.on_upgrade(async move |socket| {
        let serving = serve_socket(&visitor, socket);
        visitor.gate.closed.run_until_cancelled(serving).await;
    })
}

async fn serve_socket(visitor: &Visitor, mut socket: WebSocket) -> Option<()> {
    let Ok(Some(Ok(greeting))) = timeout(DEADLINE, socket.recv()).await else {
        return None;
    };
    // Other sockets from this address may have used up its tries since this one opened.
    if !visitor.may_try() {
        return None;
    }

    let hub = &visitor.gate.hub;
    if let Some(token) = token_for(hub, greeting)
        && let Some((device, revoked)) = hub.phones.connect(&token)
    {
        let serving = link::serve(hub.clone(), device, token, socket, &revoked);
        return revoked.run_until_cancelled(serving).await?;
    }
    visitor.note_failure();
    let refusal = json!({"type": "refused"});
    socket.send(Message::text(refusal.to_string())).await.ok()
}

/// The token that the greeting shows, or the new one that its pairing code earns.
fn token_for(hub: &Hub, greeting: Message) -> Option<String> {
    match serde_json::from_slice(&greeting.into_data()).ok()? {
        Greeting::Pair { code, name } => hub.phones.pair(&code, &name, Instant::now()),
        Greeting::Hello { token } => Some(token),
    }
}
