//! The proxy that a browser must use for everything. Each session has its own, with its own rules.

use std::collections::VecDeque;
use std::io;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::{Either, Full};
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http1::SendRequest;
use hyper::{Method, Request, Response, StatusCode, Uri, header};
use hyper_util::rt::TokioIo;
use parking_lot::Mutex;
use tokio::net::TcpStream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio_util::sync::{CancellationToken, DropGuard};
use tokio_util::task::AbortOnDropHandle;

use super::dial::{self, ConnectError, OwnPort};
use crate::guard::address::Endpoint;
use crate::guard::network::Rules;

const MOST_CONNECTIONS: usize = 512;
const TROUBLES_KEPT: usize = 64;

type Answer = Response<Either<Incoming, Full<Bytes>>>;

/// Dropping it closes its port and every connection through it.
pub struct Checkpoint {
    port: u16,
    shared: Arc<Shared>,
    _open: DropGuard,
}

/// A proxy that refuses everything, for Chromium's calls on its own behalf.
pub struct DeadEnd {
    port: u16,
    _task: AbortOnDropHandle<()>,
}

struct Shared {
    rules: watch::Receiver<Rules>,
    troubles: Mutex<VecDeque<(Endpoint, ConnectError)>>,
    closed: CancellationToken,
}

/// The server that a browser's connection last spoke plain HTTP with.
type Upstream = Mutex<Option<(Endpoint, SendRequest<Incoming>)>>;

/// One from the browser. It counts against the limit for as long as its service or its tunnel holds this.
struct Connection {
    upstream: Upstream,
    _place: OwnedSemaphorePermit,
}

impl DeadEnd {
    pub async fn open() -> io::Result<Self> {
        let port = OwnPort::open().await?;
        let number = port.number;
        let task = tokio::spawn(async move {
            let port = port;
            while port.listener.accept().await.is_ok() {}
        });
        Ok(Self {
            port: number,
            _task: AbortOnDropHandle::new(task),
        })
    }

    pub fn address(&self) -> String {
        proxy_address(self.port)
    }
}

impl Checkpoint {
    pub async fn open(rules: watch::Receiver<Rules>) -> io::Result<Self> {
        let (port, closed) = (OwnPort::open().await?, CancellationToken::new());
        let shared = Arc::new(Shared {
            rules,
            troubles: Mutex::default(),
            closed: closed.clone(),
        });
        let checkpoint = Self {
            port: port.number,
            shared: shared.clone(),
            _open: closed.drop_guard(),
        };
        shared.spawn(shared.clone().accept(port));
        Ok(checkpoint)
    }

    pub fn address(&self) -> String {
        proxy_address(self.port)
    }

    /// Why the last connection to this endpoint was not made, if it was not.
    pub fn trouble(&self, endpoint: &Endpoint) -> Option<ConnectError> {
        self.shared
            .troubles
            .lock()
            .iter()
            .find(|(at, _)| at == endpoint)
            .map(|(_, trouble)| trouble.clone())
    }
}

fn proxy_address(port: u16) -> String {
    format!("http://127.0.0.1:{port}")
}

impl Shared {
    fn spawn(&self, work: impl Future<Output: Send> + Send + 'static) {
        let closed = self.closed.clone();
        tokio::spawn(async move { drop(closed.run_until_cancelled(work).await) });
    }

    async fn accept(self: Arc<Self>, port: OwnPort) {
        let places = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        while let Ok(place) = places.clone().acquire_owned().await {
            let Ok((stream, _)) = port.listener.accept().await else {
                // Out of descriptors: give other connections time to close.
                tokio::time::sleep(Duration::from_millis(50)).await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let (shared, connection) = (
                self.clone(),
                Arc::new(Connection {
                    upstream: Mutex::default(),
                    _place: place,
                }),
            );
            let service = hyper::service::service_fn(move |request| {
                shared.clone().pass(request, connection.clone())
            });
            let mut server = hyper::server::conn::http1::Builder::new();
            server.preserve_header_case(true).auto_date_header(false);
            self.spawn(
                server
                    .serve_connection(TokioIo::new(stream), service)
                    .with_upgrades(),
            );
        }
    }

    async fn pass(
        self: Arc<Self>,
        request: Request<Incoming>,
        connection: Arc<Connection>,
    ) -> hyper::Result<Answer> {
        let Some(endpoint) = request
            .uri()
            .authority()
            .and_then(|authority| authority.as_str().parse::<Endpoint>().ok())
        else {
            return Ok(plain(StatusCode::BAD_REQUEST, "This is a proxy.".into()));
        };
        if request.method() == Method::CONNECT {
            self.tunnel(request, endpoint, connection).await
        } else {
            self.forward(request, endpoint, &connection.upstream).await
        }
    }

    async fn tunnel(
        self: Arc<Self>,
        request: Request<Incoming>,
        endpoint: Endpoint,
        connection: Arc<Connection>,
    ) -> hyper::Result<Answer> {
        let (mut server, ip) = match self.connect(&endpoint).await {
            Ok(connected) => connected,
            Err(trouble) => return Ok(refusal(&trouble)),
        };
        self.spawn_while_allowed(endpoint, ip, async move {
            let _counted = connection;
            if let Ok(browser) = hyper::upgrade::on(request).await {
                let _ =
                    tokio::io::copy_bidirectional(&mut TokioIo::new(browser), &mut server).await;
            }
        });
        Ok(plain(StatusCode::OK, String::new()))
    }

    async fn forward(
        self: Arc<Self>,
        mut request: Request<Incoming>,
        endpoint: Endpoint,
        upstream: &Upstream,
    ) -> hyper::Result<Answer> {
        let mut kept = upstream
            .lock()
            .take()
            .filter(|(at, _)| *at == endpoint)
            .map(|(_, sender)| sender);
        if let Some(sender) = &mut kept
            && sender.ready().await.is_err()
        {
            kept = None;
        }
        let mut sender =
            match kept {
                Some(sender) => sender,
                None => {
                    let (server, ip) = match self.connect(&endpoint).await {
                        Ok(connected) => connected,
                        Err(trouble) => return Ok(refusal(&trouble)),
                    };
                    let mut client = hyper::client::conn::http1::Builder::new();
                    client
                        .preserve_header_case(true)
                        .ignore_invalid_headers_in_responses(true)
                        .max_headers(500);
                    let (sender, connection) = client.handshake(TokioIo::new(server)).await?;
                    self.spawn_while_allowed(endpoint.clone(), ip, async move {
                        drop(connection.await)
                    });
                    sender
                }
            };
        *request.uri_mut() = request
            .uri()
            .path_and_query()
            .cloned()
            .map_or_else(Uri::default, Uri::from);
        request.headers_mut().remove("proxy-connection");
        let response = sender.send_request(request).await?;
        *upstream.lock() = Some((endpoint, sender));
        Ok(response.map(Either::Left))
    }

    async fn connect(&self, endpoint: &Endpoint) -> Result<(TcpStream, IpAddr), ConnectError> {
        let rules = self.rules.borrow().clone();
        let connected = async {
            let stream = dial::dial(&dial::clear(endpoint, &rules).await?).await;
            let with_peer =
                stream.and_then(|stream| stream.peer_addr().map(|peer| (stream, peer.ip())));
            with_peer.map_err(|cause| ConnectError::Unreachable(endpoint.clone(), cause.kind()))
        }
        .await;
        let mut troubles = self.troubles.lock();
        troubles.retain(|(at, _)| at != endpoint);
        if let Err(trouble) = &connected {
            troubles.push_front((endpoint.clone(), trouble.clone()));
            troubles.truncate(TROUBLES_KEPT);
        }
        connected
    }

    /// Carries a connection until it ends or its allowance is taken back.
    fn spawn_while_allowed(
        &self,
        endpoint: Endpoint,
        ip: IpAddr,
        work: impl Future<Output = ()> + Send + 'static,
    ) {
        let mut rules = self.rules.clone();
        self.spawn(async move {
            tokio::select! {
                () = work => {}
                _ = rules.wait_for(|rules| dial::judge(&endpoint, &[ip], rules).is_err()) => {}
            }
        });
    }
}

fn refusal(trouble: &ConnectError) -> Answer {
    let status = if matches!(trouble, ConnectError::Refused(_)) {
        StatusCode::FORBIDDEN
    } else {
        StatusCode::BAD_GATEWAY
    };
    let mut answer = plain(
        status,
        format!("Errand did not open this address. {trouble}"),
    );
    answer.headers_mut().insert(
        header::CONTENT_TYPE,
        header::HeaderValue::from_static("text/plain; charset=utf-8"),
    );
    answer
}

fn plain(status: StatusCode, text: String) -> Answer {
    let mut answer = Response::new(Either::Right(Full::from(text)));
    *answer.status_mut() = status;
    answer
}
