//! The web view for a paired phone: one more face on the hub. It listens only while its switch
//! is on.

mod certificate;
mod files;
mod gate;
mod link;
mod view;
mod wire;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tokio::time::MissedTickBehavior;
use tokio_util::task::AbortOnDropHandle;

use crate::guard::address;
use crate::hub::{Hub, Listening};
use crate::net::OwnPort;
use crate::store::settings::Phone;

/// The network or the VPN may come up after Errand, so a failure to listen is tried again.
const RETRY: Duration = Duration::from_secs(10);
/// The first bytes of private addresses, best first. Containers and virtual machines mostly take
/// 172.
const PREFERRED_RANGES: [u8; 4] = [192, 10, 172, 100];

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("this computer is on no private network; set phone.address to one of its addresses")]
    NoNetwork,
    #[error("Errand cannot listen on {0} ({1}); check phone.address and phone.port")]
    Port(SocketAddr, io::Error),
    #[error("phone.host is no host name")]
    Host,
    #[error("the certificate or key {0} cannot be used ({1})")]
    Certificate(PathBuf, String),
}

/// Dropping this closes the port.
type Listener = AbortOnDropHandle<()>;

/// Follows the settings for as long as the hub runs.
pub async fn serve(hub: Arc<Hub>) {
    let mut events = hub.events();
    let mut retries = tokio::time::interval(RETRY);
    retries.set_missed_tick_behavior(MissedTickBehavior::Delay);

    let mut applied = Phone::default();
    let mut listener = None;
    let mut is_retry_due = false;
    loop {
        let wanted = match hub.settings() {
            Ok(settings) => settings.phone.clone(),
            // A broken file may have been meant to switch phones off.
            Err(_) => Phone::default(),
        };
        if wanted != applied || is_retry_due {
            listener = restart(&hub, listener, &wanted).await;
            applied = wanted;
        }
        is_retry_due = tokio::select! {
            _ = events.recv() => false,
            _ = retries.tick(), if applied.on && listener.is_none() => true,
        };
    }
}

/// Puts a listener for these settings in place of the old one, and tells the hub how that went.
async fn restart(hub: &Arc<Hub>, old: Option<Listener>, settings: &Phone) -> Option<Listener> {
    if let Some(old) = old {
        // The new listener may need the same port, so the old one's end is waited for.
        old.abort();
        let _ = old.await;
    }
    if !settings.on {
        hub.phones.report_listening(None);
        return None;
    }
    match listen(hub, settings).await {
        Ok((listening, listener)) => {
            hub.phones.report_listening(Some(Ok(listening)));
            Some(listener)
        }
        Err(cause) => {
            hub.phones.report_listening(Some(Err(cause.to_string())));
            None
        }
    }
}

async fn listen(hub: &Arc<Hub>, settings: &Phone) -> Result<(Listening, Listener), Error> {
    let ip = match settings.address.parse() {
        Ok(chosen) => chosen,
        Err(_) => *addresses().first().ok_or(Error::NoNetwork)?,
    };
    let certificate = certificate::load(settings, &hub.home.certificate(), ip)?;
    let wanted = SocketAddr::new(ip, settings.port as u16);
    let port = OwnPort::at(ip, wanted.port())
        .await
        .map_err(|cause| Error::Port(wanted, cause))?;
    let origin = origin(&settings.host, SocketAddr::new(ip, port.number)).ok_or(Error::Host)?;

    let accepting = tokio::spawn(gate::accept(
        hub.clone(),
        port,
        certificate.tls,
        origin.clone(),
    ));
    let listening = Listening {
        origin,
        fingerprint: certificate.fingerprint,
    };
    Ok((listening, AbortOnDropHandle::new(accepting)))
}

/// Where phones find the page: at the person's host name if they gave one, or else at the address.
fn origin(host: &str, bound: SocketAddr) -> Option<String> {
    let host = if host.is_empty() {
        &bound.to_string()
    } else {
        host
    };
    let mut url = address::parse(host).ok()?;
    url.set_scheme("https").ok()?;
    url.set_port(Some(bound.port())).ok()?;
    Some(url.origin().ascii_serialization())
}

/// This computer's addresses on local networks, then on VPNs that use the carriers' range.
pub fn addresses() -> Vec<IpAddr> {
    let mut private = Vec::new();
    for interface in if_addrs::get_if_addrs().unwrap_or_default() {
        let IpAddr::V4(ip) = interface.ip() else {
            continue;
        };
        let is_in_carriers_range = matches!(ip.octets(), [100, 64..128, ..]);
        if ip.is_private() || is_in_carriers_range {
            private.push(ip);
        }
    }
    private.sort_by_key(|ip| {
        PREFERRED_RANGES
            .iter()
            .position(|first| *first == ip.octets()[0])
    });
    private.into_iter().map(IpAddr::V4).collect()
}
