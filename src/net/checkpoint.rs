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

use super::dial::{self, ConnectError, OwnPort, Route};
use super::proxy::{Proxy, Scheme, Trouble};
use crate::guard::address::Endpoint;
use crate::guard::network::Rules;

const MOST_CONNECTIONS: usize = 512;
const FAILURES_KEPT: usize = 64;

type ProxyResponse = Response<Either<Incoming, Full<Bytes>>>;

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
    /// The endpoints whose last connection was not made, newest first.
    failures: Mutex<VecDeque<(Endpoint, ConnectError)>>,
    closed: CancellationToken,
}

/// A connection from the browser. It counts against the limit for as long as its service or its
/// tunnel holds this.
struct Connection {
    upstream: Mutex<Option<Upstream>>,
    _permit: OwnedSemaphorePermit,
}

/// The server that a browser's connection last spoke plain HTTP with. It is kept for the next
/// request.
struct Upstream {
    endpoint: Endpoint,
    sender: SendRequest<Incoming>,
    /// The network's proxy, if the connection is to that.
    proxy: Option<Proxy>,
}

/// A connection to a server, and what was dialled for it.
struct Dialled {
    stream: TcpStream,
    peer: Peer,
}

#[derive(Clone)]
enum Peer {
    Server(IpAddr),
    Proxy(Proxy),
}

impl DeadEnd {
    pub async fn open() -> io::Result<Self> {
        let port = OwnPort::open().await?;
        let number = port.number;
        let task = tokio::spawn(async move {
            // The task must own the whole port, and not only its listener, to keep it closed to
            // pages.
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
        let port = OwnPort::open().await?;
        let closed = CancellationToken::new();
        let shared = Arc::new(Shared {
            rules,
            failures: Mutex::default(),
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
        let failures = self.shared.failures.lock();
        let (_, error) = failures.iter().find(|(at, _)| at == endpoint)?;
        Some(error.clone())
    }
}

fn proxy_address(port: u16) -> String {
    format!("http://127.0.0.1:{port}")
}

impl Shared {
    /// Runs the work until it ends or the checkpoint closes.
    fn spawn(&self, work: impl Future<Output: Send> + Send + 'static) {
        let closed = self.closed.clone();
        tokio::spawn(async move {
            closed.run_until_cancelled(work).await;
        });
    }

    async fn accept(self: Arc<Self>, port: OwnPort) {
        let permits = Arc::new(Semaphore::new(MOST_CONNECTIONS));
        while let Ok(permit) = permits.clone().acquire_owned().await {
            match port.listener.accept().await {
                Ok((stream, _)) => self.serve(stream, permit),
                // The process is out of descriptors, so other connections need time to close.
                Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
            }
        }
    }

    fn serve(self: &Arc<Self>, stream: TcpStream, permit: OwnedSemaphorePermit) {
        let _ = stream.set_nodelay(true);
        let shared = self.clone();
        let connection = Arc::new(Connection {
            upstream: Mutex::default(),
            _permit: permit,
        });
        let service = hyper::service::service_fn(move |request| {
            shared.clone().handle(request, connection.clone())
        });

        let mut server = hyper::server::conn::http1::Builder::new();
        server.preserve_header_case(true).auto_date_header(false);
        let serving = server.serve_connection(TokioIo::new(stream), service);
        self.spawn(serving.with_upgrades());
    }

    async fn handle(
        self: Arc<Self>,
        request: Request<Incoming>,
        connection: Arc<Connection>,
    ) -> hyper::Result<ProxyResponse> {
        let authority = request.uri().authority();
        let endpoint = authority.and_then(|authority| authority.as_str().parse().ok());
        let Some(endpoint) = endpoint else {
            return Ok(plain(StatusCode::BAD_REQUEST, "This is a proxy.".into()));
        };

        if request.method() == Method::CONNECT {
            Ok(self.tunnel(request, endpoint, connection).await)
        } else {
            self.forward(request, endpoint, &connection).await
        }
    }

    /// Joins the browser to the server, for https and WebSockets.
    async fn tunnel(
        &self,
        request: Request<Incoming>,
        endpoint: Endpoint,
        connection: Arc<Connection>,
    ) -> ProxyResponse {
        let Dialled { mut stream, peer } = match self.connect(Scheme::Https, &endpoint).await {
            Ok(dialled) => dialled,
            Err(error) => return refusal(&error),
        };
        self.spawn_while_allowed(endpoint, peer, async move {
            let _counted = connection;
            if let Ok(browser) = hyper::upgrade::on(request).await {
                let _ =
                    tokio::io::copy_bidirectional(&mut TokioIo::new(browser), &mut stream).await;
            }
        });
        plain(StatusCode::OK, String::new())
    }

    /// Passes on one request in plain HTTP.
    async fn forward(
        &self,
        mut request: Request<Incoming>,
        endpoint: Endpoint,
        connection: &Connection,
    ) -> hyper::Result<ProxyResponse> {
        let mut upstream = match connection.reuse_upstream(&endpoint).await {
            Some(upstream) => upstream,
            None => match self.connect(Scheme::Http, &endpoint).await {
                Ok(dialled) => self.start_http(endpoint, dialled).await?,
                Err(error) => return Ok(refusal(&error)),
            },
        };

        request.headers_mut().remove("proxy-connection");
        if let Some(proxy) = &upstream.proxy {
            let authorization = proxy.authorization.clone();
            request
                .headers_mut()
                .extend(authorization.map(|value| (header::PROXY_AUTHORIZATION, value)));
        } else {
            // A proxy is sent the whole address, but a server expects only the path.
            let path = request.uri().path_and_query().cloned();
            *request.uri_mut() = path.map_or_else(Uri::default, Uri::from);
        }

        let response = upstream.sender.send_request(request).await?;
        // The browser would ask the agent for this password, as if the checkpoint wanted it.
        if let Some(proxy) = &upstream.proxy
            && response.status() == StatusCode::PROXY_AUTHENTICATION_REQUIRED
        {
            let error = proxy.error(Trouble::WantsSignIn);
            self.note(&upstream.endpoint, Some(&error));
            return Ok(refusal(&error));
        }
        *connection.upstream.lock() = Some(upstream);
        Ok(response.map(Either::Left))
    }

    async fn start_http(&self, endpoint: Endpoint, dialled: Dialled) -> hyper::Result<Upstream> {
        let mut client = hyper::client::conn::http1::Builder::new();
        client
            .preserve_header_case(true)
            .ignore_invalid_headers_in_responses(true)
            .max_headers(500);
        let (sender, driver) = client.handshake(TokioIo::new(dialled.stream)).await?;
        self.spawn_while_allowed(endpoint.clone(), dialled.peer.clone(), driver);
        let proxy = match dialled.peer {
            Peer::Proxy(proxy) => Some(proxy),
            Peer::Server(_) => None,
        };
        Ok(Upstream {
            endpoint,
            sender,
            proxy,
        })
    }

    async fn connect(&self, scheme: Scheme, endpoint: &Endpoint) -> Result<Dialled, ConnectError> {
        let rules = self.rules.borrow().clone();
        let dialled = clear_and_dial(scheme, endpoint, &rules).await;
        self.note(endpoint, dialled.as_ref().err());
        dialled
    }

    /// Keeps how the last connection went, for [`Checkpoint::trouble`].
    fn note(&self, endpoint: &Endpoint, failure: Option<&ConnectError>) {
        let mut failures = self.failures.lock();
        failures.retain(|(at, _)| at != endpoint);
        if let Some(error) = failure {
            failures.push_front((endpoint.clone(), error.clone()));
            failures.truncate(FAILURES_KEPT);
        }
    }

    /// Carries a connection until it ends or its allowance is taken back.
    fn spawn_while_allowed(
        &self,
        endpoint: Endpoint,
        peer: Peer,
        work: impl Future<Output: Send> + Send + 'static,
    ) {
        let mut rules = self.rules.clone();
        let is_refused = move |rules: &Rules| match peer {
            Peer::Server(ip) => dial::judge(&endpoint, &[ip], rules).is_err(),
            Peer::Proxy(_) => rules.check_name(&endpoint).is_err(),
        };
        self.spawn(async move {
            tokio::select! {
                _ = work => {}
                _ = rules.wait_for(is_refused) => {}
            }
        });
    }
}

impl Connection {
    /// Takes the kept server, if it is this endpoint's and is still open.
    async fn reuse_upstream(&self, endpoint: &Endpoint) -> Option<Upstream> {
        let mut upstream = self.upstream.lock().take()?;
        if upstream.endpoint != *endpoint {
            return None;
        }
        upstream.sender.ready().await.ok()?;
        Some(upstream)
    }
}

async fn clear_and_dial(
    scheme: Scheme,
    endpoint: &Endpoint,
    rules: &Rules,
) -> Result<Dialled, ConnectError> {
    let unreachable = |cause: io::Error| ConnectError::Unreachable(endpoint.clone(), cause.kind());
    match dial::route(scheme, endpoint, rules).await? {
        Route::Direct(cleared) => {
            let stream = dial::dial(&cleared).await.map_err(unreachable)?;
            let peer = Peer::Server(stream.peer_addr().map_err(unreachable)?.ip());
            Ok(Dialled { stream, peer })
        }
        Route::Proxy(proxy) => {
            let stream = match scheme {
                Scheme::Http => proxy.connect().await?,
                Scheme::Https => proxy.tunnel(endpoint).await?,
            };
            let peer = Peer::Proxy(proxy);
            Ok(Dialled { stream, peer })
        }
    }
}

fn refusal(error: &ConnectError) -> ProxyResponse {
    let status = match error {
        ConnectError::Refused(_) => StatusCode::FORBIDDEN,
        _ => StatusCode::BAD_GATEWAY,
    };
    let mut response = plain(status, format!("Errand did not open this address. {error}"));
    response.headers_mut().insert(
        header::CONTENT_TYPE,
        header::HeaderValue::from_static("text/plain; charset=utf-8"),
    );
    response
}

fn plain(status: StatusCode, text: String) -> ProxyResponse {
    let mut response = Response::new(Either::Right(Full::from(text)));
    *response.status_mut() = status;
    response
}
