//! Resolves a host once, has the guard judge the answer, and dials exactly what was judged.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use futures::future::select_ok;
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream, lookup_host};
use tokio::time::{sleep, timeout};
use url::Host;

use super::proxy::{self, Proxy, Scheme};
use crate::guard::address::{Endpoint, is_localhost};
use crate::guard::network::{Cleared, Own, Refusal, Rules, is_local};
use crate::wording::{Worded, Words};

const RESOLVE_DEADLINE: Duration = Duration::from_secs(10);
/// Behind a proxy, a name often gets no answer at all, and the proxy looks it up.
const RESOLVE_DEADLINE_WITH_PROXY: Duration = Duration::from_secs(2);
pub(super) const CONNECT_DEADLINE: Duration = Duration::from_secs(15);
/// How long one address gets before the next is tried beside it.
const HEAD_START: Duration = Duration::from_millis(200);

static OWN_PORTS: Mutex<Vec<u16>> = Mutex::new(Vec::new());

/// Why a connection was not made.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum ConnectError {
    Refused(#[from] Refusal),
    NotFound(String),
    Unreachable(Endpoint, io::ErrorKind),
    /// Holds the proxy's host and port.
    Proxy(String, proxy::Trouble),
}

impl Worded for ConnectError {
    fn words(&self) -> Words {
        match self {
            Self::Refused(refusal) => refusal.words(),
            Self::NotFound(name) => Words::same(format!("The name {name} was not found."))
                .advise("Check its spelling, and that this computer is online."),
            Self::Unreachable(endpoint, cause) => {
                Words::same(format!("Nothing answers at {endpoint} ({cause})."))
                    .advise("Check the address, and that its server runs.")
            }
            Self::Proxy(name, trouble) => Words::same(format!("The proxy {name} {trouble}."))
                .suggest("It is the system's, or the one in network.proxy."),
        }
    }
}

/// A port of Errand's, closed to every page for as long as this lives.
pub struct OwnPort {
    pub listener: TcpListener,
    pub number: u16,
}

impl OwnPort {
    pub async fn open() -> io::Result<Self> {
        Self::at(Ipv4Addr::LOCALHOST.into(), 0).await
    }

    pub async fn at(ip: IpAddr, port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((ip, port)).await?;
        let number = listener.local_addr()?.port();
        OWN_PORTS.lock().push(number);
        Ok(Self { listener, number })
    }
}

impl Drop for OwnPort {
    fn drop(&mut self) {
        OWN_PORTS.lock().retain(|port| *port != self.number);
    }
}

/// How a page reaches an endpoint.
pub enum Route {
    Direct(Cleared),
    Proxy(Proxy),
}

/// Checks that the rules let a page reach the endpoint.
pub async fn clear(endpoint: &Endpoint, rules: &Rules) -> Result<(), ConnectError> {
    let has_a_proxy_for_https = Proxy::for_endpoint(Scheme::Https, endpoint).is_some();
    let scheme = if has_a_proxy_for_https {
        Scheme::Https
    } else {
        Scheme::Http
    };
    route(scheme, endpoint, rules).await.map(drop)
}

/// Looks the host up and has the guard judge it, also where a proxy then makes the connection.
pub async fn route(
    scheme: Scheme,
    endpoint: &Endpoint,
    rules: &Rules,
) -> Result<Route, ConnectError> {
    rules.check_name(endpoint)?;
    let Some(proxy) = Proxy::for_endpoint(scheme, endpoint) else {
        let resolved = resolve(endpoint, RESOLVE_DEADLINE).await?;
        return Ok(Route::Direct(judge(endpoint, &resolved, rules)?));
    };

    // The proxy might pick a local one among a name's addresses, so such a name is not given to it.
    if let Ok(resolved) = resolve(endpoint, RESOLVE_DEADLINE_WITH_PROXY).await {
        let cleared = judge(endpoint, &resolved, rules)?;
        if resolved.into_iter().any(is_local) {
            return Ok(Route::Direct(cleared));
        }
    }
    Ok(Route::Proxy(proxy))
}

async fn resolve(endpoint: &Endpoint, deadline: Duration) -> Result<Vec<IpAddr>, ConnectError> {
    match &endpoint.host {
        Host::Ipv4(ip) => Ok(vec![IpAddr::V4(*ip)]),
        Host::Ipv6(ip) => Ok(vec![IpAddr::V6(*ip)]),
        Host::Domain(name) if is_localhost(name) => {
            Ok(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()])
        }
        Host::Domain(name) => {
            let lookup = lookup_host((name.as_str(), endpoint.port));
            match timeout(deadline, lookup).await {
                Ok(Ok(found)) => Ok(found.map(|address| address.ip()).collect()),
                _ => Err(ConnectError::NotFound(name.clone())),
            }
        }
    }
}

/// Asks the guard, with this machine's addresses and Errand's ports as they are now.
pub fn judge(endpoint: &Endpoint, resolved: &[IpAddr], rules: &Rules) -> Result<Cleared, Refusal> {
    let interfaces = if_addrs::get_if_addrs().unwrap_or_default();
    let own = Own {
        addresses: interfaces.iter().map(if_addrs::Interface::ip).collect(),
        ports: OWN_PORTS.lock().clone(),
    };
    rules.clear(endpoint, resolved, &own)
}

/// Starts on the addresses one after another, and keeps the first connection that is made.
pub async fn dial(cleared: &Cleared) -> io::Result<TcpStream> {
    let attempts = (0..).zip(cleared.addresses()).map(|(index, address)| {
        Box::pin(async move {
            if index > 0 && !address.ip().is_loopback() {
                sleep(HEAD_START * index).await;
            }
            TcpStream::connect(address).await
        })
    });
    let (stream, _) = timeout(CONNECT_DEADLINE, select_ok(attempts)).await??;
    stream.set_nodelay(true)?;
    Ok(stream)
}

/// Connects to the debugging port of the person's own browser. No page has a say in this.
pub async fn dial_own_browser(port: u16) -> io::Result<TcpStream> {
    timeout(
        CONNECT_DEADLINE,
        TcpStream::connect((Ipv4Addr::LOCALHOST, port)),
    )
    .await?
}
