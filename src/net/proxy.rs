//! The proxy of a company's network, through which everything that is not local then goes.

use std::io;

use http_body_util::Empty;
use hyper::body::Bytes;
use hyper::header::{HOST, HeaderValue, PROXY_AUTHORIZATION};
use hyper::{Request, StatusCode, Uri};
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::TokioIo;
use parking_lot::RwLock;
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::dial::{CONNECT_DEADLINE, ConnectError};
use crate::guard::address::Endpoint;

/// The value of `network.proxy` that ignores the system's proxy.
const OFF: &str = "off";

/// The value of `network.proxy`. Like the system's own setting, it holds for the whole process.
static SETTING: RwLock<String> = RwLock::new(String::new());

#[derive(Clone, Copy)]
pub enum Scheme {
    Http,
    Https,
}

#[derive(Clone)]
pub struct Proxy {
    /// It holds no password.
    pub uri: Uri,
    pub authorization: Option<HeaderValue>,
}

/// Why a proxy gave no way to a server.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Trouble {
    #[error("does not answer")]
    Unreachable,
    #[error("is not an HTTP proxy, and Errand speaks to no other kind")]
    OtherKind,
    #[error("wants a user name and a password")]
    WantsSignIn,
    #[error("did not connect to the site (HTTP {0})")]
    Refused(StatusCode),
}

/// Takes `network.proxy`: an address, `off`, or nothing for the system's.
pub fn set(setting: &str) {
    *SETTING.write() = setting.into();
}

impl Proxy {
    /// The proxy through which this endpoint is reached. A local one is reached directly.
    pub fn for_endpoint(scheme: Scheme, endpoint: &Endpoint) -> Option<Self> {
        if endpoint.is_local_by_name() {
            return None;
        }
        let matcher = match SETTING.read().as_str() {
            "" => Matcher::from_system(),
            OFF => return None,
            address => {
                let exceptions = std::env::var("NO_PROXY").or_else(|_| std::env::var("no_proxy"));
                Matcher::builder()
                    .all(address.to_owned())
                    .no(exceptions.unwrap_or_default())
                    .build()
            }
        };
        let scheme = match scheme {
            Scheme::Http => "http",
            Scheme::Https => "https",
        };
        let found = matcher.intercept(&format!("{scheme}://{endpoint}/").parse().ok()?)?;
        Some(Self {
            uri: found.uri().clone(),
            authorization: found.basic_auth().cloned(),
        })
    }

    pub fn error(&self, trouble: Trouble) -> ConnectError {
        let name = self.uri.authority().map(ToString::to_string);
        ConnectError::Proxy(name.unwrap_or_default(), trouble)
    }

    pub fn check_kind(&self) -> Result<(), ConnectError> {
        match self.uri.scheme_str() {
            Some("http") => Ok(()),
            _ => Err(self.error(Trouble::OtherKind)),
        }
    }

    pub async fn connect(&self) -> Result<TcpStream, ConnectError> {
        self.check_kind()?;
        let host = self.uri.host().unwrap_or_default().trim_matches(['[', ']']);
        let connecting = TcpStream::connect((host, self.uri.port_u16().unwrap_or(80)));
        match timeout(CONNECT_DEADLINE, connecting).await {
            Ok(Ok(stream)) if stream.set_nodelay(true).is_ok() => Ok(stream),
            _ => Err(self.error(Trouble::Unreachable)),
        }
    }

    /// A connection that the proxy passes on to the endpoint.
    pub async fn tunnel(&self, endpoint: &Endpoint) -> Result<TcpStream, ConnectError> {
        let stream = self.connect().await?;
        match timeout(CONNECT_DEADLINE, self.ask_for_tunnel(stream, endpoint)).await {
            Ok(Ok(Ok(stream))) => Ok(stream),
            Ok(Ok(Err(StatusCode::PROXY_AUTHENTICATION_REQUIRED))) => {
                Err(self.error(Trouble::WantsSignIn))
            }
            Ok(Ok(Err(status))) => Err(self.error(Trouble::Refused(status))),
            _ => Err(self.error(Trouble::Unreachable)),
        }
    }

    /// The inner error is the status with which the proxy refused.
    async fn ask_for_tunnel(
        &self,
        stream: TcpStream,
        endpoint: &Endpoint,
    ) -> io::Result<Result<TcpStream, StatusCode>> {
        let mut request = Request::connect(endpoint.to_string()).header(HOST, endpoint.to_string());
        if let Some(authorization) = &self.authorization {
            request = request.header(PROXY_AUTHORIZATION, authorization);
        }
        let request = request
            .body(Empty::<Bytes>::new())
            .map_err(io::Error::other)?;

        let handshake = hyper::client::conn::http1::handshake(TokioIo::new(stream));
        let (mut sender, driver) = handshake.await.map_err(io::Error::other)?;
        tokio::spawn(driver.with_upgrades());
        let response = sender
            .send_request(request)
            .await
            .map_err(io::Error::other)?;
        if !response.status().is_success() {
            return Ok(Err(response.status()));
        }

        // The browser speaks first in a tunnel, so nothing has been read past the answer.
        let upgraded = hyper::upgrade::on(response)
            .await
            .map_err(io::Error::other)?;
        let parts = upgraded.downcast::<TokioIo<TcpStream>>();
        Ok(Ok(parts
            .map_err(|_| io::ErrorKind::InvalidData)?
            .io
            .into_inner()))
    }
}
