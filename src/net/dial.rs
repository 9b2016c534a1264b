//! Resolves a host once, has the guard judge the answer, and dials exactly what was judged.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::time::Duration;

use futures::future::select_ok;
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream, lookup_host};
use tokio::time::{sleep, timeout};
use url::Host;

use crate::guard::address::{Endpoint, is_localhost};
use crate::guard::network::{Cleared, Own, Refusal, Rules};
use crate::wording::{Worded, Words};

const RESOLVE_DEADLINE: Duration = Duration::from_secs(10);
const CONNECT_DEADLINE: Duration = Duration::from_secs(15);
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

pub async fn clear(endpoint: &Endpoint, rules: &Rules) -> Result<Cleared, ConnectError> {
    rules.check_name(endpoint)?;
    let resolved = match &endpoint.host {
        Host::Ipv4(ip) => vec![IpAddr::V4(*ip)],
        Host::Ipv6(ip) => vec![IpAddr::V6(*ip)],
        Host::Domain(name) if is_localhost(name) => {
            vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]
        }
        Host::Domain(name) => match timeout(
            RESOLVE_DEADLINE,
            lookup_host((name.as_str(), endpoint.port)),
        )
        .await
        {
            Ok(Ok(found)) => found.map(|address| address.ip()).collect(),
            _ => return Err(ConnectError::NotFound(name.clone())),
        },
    };
    Ok(judge(endpoint, &resolved, rules)?)
}

pub fn judge(endpoint: &Endpoint, resolved: &[IpAddr], rules: &Rules) -> Result<Cleared, Refusal> {
    let addresses = if_addrs::get_if_addrs()
        .unwrap_or_default()
        .iter()
        .map(if_addrs::Interface::ip)
        .collect();
    let ports = OWN_PORTS.lock().clone();
    rules.clear(endpoint, resolved, &Own { addresses, ports })
}

pub async fn dial(cleared: &Cleared) -> io::Result<TcpStream> {
    let attempts = (0..).zip(cleared.addresses()).map(|(place, address)| {
        Box::pin(async move {
            if place > 0 && !address.ip().is_loopback() {
                sleep(HEAD_START * place).await;
            }
            TcpStream::connect(address).await
        })
    });
    let (stream, _) = timeout(CONNECT_DEADLINE, select_ok(attempts)).await??;
    stream.set_nodelay(true)?;
    Ok(stream)
}
