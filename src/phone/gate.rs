//! Who gets in. Anyone who reaches the port gets the empty page; all else needs a code or a token.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{FromRequestParts, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use parking_lot::Mutex;
use serde_json::json;
use tokio::net::TcpStream;
use tokio::time::timeout;
use tokio_rustls::TlsAcceptor;
use tokio_util::sync::CancellationToken;

use super::link;
use super::wire::Greeting;
use crate::hub::Hub;
use crate::net::OwnPort;

const MOST_CONNECTIONS: usize = 64;
const MOST_FROM_ONE_ADDRESS: usize = 16;
const MOST_FAILURES_A_MINUTE: usize = 10;
const FAILURES_KEPT: usize = 1_000;
/// Holds the longest message to an agent.
const LARGEST_MESSAGE: usize = 512 * 1_024;
/// For all that happens before a phone has said who it is.
const DEADLINE: Duration = Duration::from_secs(15);

macro_rules! files {
    ($($name:literal),*) => { [$((concat!("/", $name), include_str!(concat!("../../resources/phone/", $name)))),*] };
}
const FILES: [(&str, &str); 10] = files!(
    "index.html",
    "style.css",
    "app.js",
    "cards.js",
    "dom.js",
    "link.js",
    "live.js",
    "reply.js",
    "settings.js",
    "steps.js"
);

struct Gate {
    hub: Arc<Hub>,
    origin: String,
    closed: CancellationToken,
    connections: Mutex<Vec<IpAddr>>,
    failures: Mutex<Vec<(IpAddr, Instant)>>,
}

/// Counts as a connection for as long as it lives.
struct Visitor {
    gate: Arc<Gate>,
    ip: IpAddr,
}

/// Dropping it closes the port and every connection.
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
        match port.listener.accept().await {
            Ok((stream, peer)) => {
                if let Some(visitor) = gate.admit(peer.ip()) {
                    tokio::spawn(gate.closed.clone().run_until_cancelled_owned(timeout(
                        DEADLINE,
                        visit(visitor, stream, tls.clone()),
                    )));
                }
            }
            // Out of descriptors: give other connections time to close.
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
}

impl Gate {
    fn admit(self: &Arc<Self>, ip: IpAddr) -> Option<Visitor> {
        let mut open = self.connections.lock();
        let has_room = open.len() < MOST_CONNECTIONS
            && open.iter().filter(|other| **other == ip).count() < MOST_FROM_ONE_ADDRESS;
        has_room.then(|| open.push(ip)).map(|()| Visitor {
            gate: self.clone(),
            ip,
        })
    }
}

impl Visitor {
    fn may_try(&self) -> bool {
        let mut failures = self.gate.failures.lock();
        failures.retain(|(_, at)| at.elapsed() < Duration::from_secs(60));
        failures.len() < FAILURES_KEPT
            && failures.iter().filter(|(ip, _)| *ip == self.ip).count() < MOST_FAILURES_A_MINUTE
    }
}

impl Drop for Visitor {
    fn drop(&mut self) {
        self.gate
            .connections
            .lock()
            .extract_if(.., |ip| *ip == self.ip)
            .next();
    }
}

async fn visit(visitor: Visitor, stream: TcpStream, tls: TlsAcceptor) -> Option<()> {
    stream.set_nodelay(true).ok()?;
    let (stream, routes) = (
        tls.accept(stream).await.ok()?,
        Router::new()
            .fallback(respond)
            .with_state(Arc::new(visitor)),
    );
    let mut http = hyper::server::conn::http1::Builder::new();
    http.keep_alive(true)
        .max_buf_size(32 * 1_024)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes))
        .with_upgrades()
        .await
        .ok()
}

async fn respond(State(visitor): State<Arc<Visitor>>, request: Request) -> Response {
    let (mut request, origin) = (request.into_parts().0, visitor.gate.origin.clone());
    let (host, from) = (
        origin.trim_start_matches("https://"),
        request.headers.get(header::ORIGIN),
    );
    let is_socket = request.uri.path() == "/socket";
    if request
        .headers
        .get(header::HOST)
        .is_none_or(|given| given != host)
        || from.map_or(is_socket, |from| *from != origin)
    {
        return StatusCode::FORBIDDEN.into_response();
    }
    if is_socket {
        return match WebSocketUpgrade::from_request_parts(&mut request, &()).await {
            _ if !visitor.may_try() => StatusCode::TOO_MANY_REQUESTS.into_response(),
            Ok(upgrade) => upgrade
                .max_message_size(LARGEST_MESSAGE)
                .max_frame_size(LARGEST_MESSAGE)
                .on_upgrade(async move |socket| {
                    visitor
                        .gate
                        .closed
                        .run_until_cancelled(greet(&visitor, socket))
                        .await;
                }),
            Err(_) => StatusCode::BAD_REQUEST.into_response(),
        };
    }
    let path = if request.uri.path() == "/" {
        FILES[0].0
    } else {
        request.uri.path()
    };
    let Some((name, text)) = FILES.into_iter().find(|(name, _)| *name == path) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let kind = name
        .rsplit('.')
        .next()
        .unwrap_or_default()
        .replace("js", "javascript");
    let policy = format!(
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src wss://{host} 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    );
    let headers = [
        (header::CONTENT_TYPE, format!("text/{kind}; charset=utf-8")),
        (header::CONTENT_SECURITY_POLICY, policy),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff".into()),
        (header::REFERRER_POLICY, "no-referrer".into()),
        (header::CACHE_CONTROL, "no-store".into()),
    ];
    (headers, text).into_response()
}

async fn greet(visitor: &Visitor, mut socket: WebSocket) -> Option<()> {
    let (hub, first) = (
        &visitor.gate.hub,
        timeout(DEADLINE, socket.recv()).await.ok()??.ok()?,
    );
    visitor.may_try().then_some(())?;
    let token =
        serde_json::from_slice(&first.into_data())
            .ok()
            .and_then(|greeting| match greeting {
                Greeting::Pair { code, name } => hub.pair(&code, &name, Instant::now()),
                Greeting::Hello { token } => Some(token),
            });
    let Some((token, (device, revoked))) =
        token.and_then(|token| hub.phone_came(&token).map(|came| (token, came)))
    else {
        visitor
            .gate
            .failures
            .lock()
            .push((visitor.ip, Instant::now()));
        return socket
            .send(Message::text(json!({"type": "refused"}).to_string()))
            .await
            .ok();
    };
    revoked
        .run_until_cancelled(link::serve(hub.clone(), device, token, socket, &revoked))
        .await?
}
