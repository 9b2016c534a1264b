//! The web view for a paired phone: one more face on the hub. It listens only while its switch is on.

mod certificate;
mod gate;
mod link;
mod view;
mod wire;

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use tokio_util::task::AbortOnDropHandle;

use crate::hub::{Hub, Listening};
use crate::net::OwnPort;
use crate::store::settings::Phone;

const RETRY: std::time::Duration = std::time::Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
enum Error {
    #[error("this computer is on no private network; set phone.address to one of its addresses")]
    NoNetwork,
    #[error("Errand cannot listen on {0} ({1}); check phone.address and phone.port")]
    Port(SocketAddr, io::Error),
    #[error("phone.host is no host name")]
    Host,
    #[error("the certificate or key {0} cannot be used ({1})")]
    Certificate(std::path::PathBuf, String),
}

/// Follows the settings for as long as the hub runs.
pub async fn serve(hub: Arc<Hub>) {
    let (mut events, mut applied, mut listener) = (
        hub.events(),
        Phone::default(),
        None::<AbortOnDropHandle<()>>,
    );
    let mut retries = tokio::time::interval(RETRY);
    retries.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let mut is_due = false;
    loop {
        // A broken file may have been meant to switch it off.
        let wanted = hub
            .settings()
            .map(|settings| settings.phone.clone())
            .unwrap_or_default();
        if wanted != applied || is_due {
            if let Some(old) = listener.take() {
                old.abort();
                let _ = old.await;
            }
            let started = if wanted.on {
                Some(listen(&hub, &wanted).await)
            } else {
                None
            };
            hub.report_listening(started.map(|started| {
                started
                    .map(|(listening, task)| (listening, listener = Some(task)).0)
                    .map_err(|cause| cause.to_string())
            }));
            applied = wanted;
        }
        is_due = tokio::select! {
            _ = events.recv() => false,
            // The network or the VPN may come up after Errand.
            _ = retries.tick(), if applied.on && listener.is_none() => true,
        };
    }
}

async fn listen(
    hub: &Arc<Hub>,
    settings: &Phone,
) -> Result<(Listening, AbortOnDropHandle<()>), Error> {
    let ip = settings
        .address
        .parse()
        .ok()
        .or_else(|| addresses().first().copied())
        .ok_or(Error::NoNetwork)?;
    let (tls, fingerprint) = certificate::load(settings, &hub.home.certificate(), ip)?;
    let port = OwnPort::at(ip, settings.port as u16)
        .await
        .map_err(|cause| Error::Port((ip, settings.port as u16).into(), cause))?;
    let mut url = crate::guard::address::parse(&if settings.host.is_empty() {
        SocketAddr::from((ip, port.number)).to_string()
    } else {
        settings.host.clone()
    })
    .map_err(|_| Error::Host)?;
    url.set_scheme("https")
        .and_then(|()| url.set_port(Some(port.number)))
        .map_err(|()| Error::Host)?;
    let origin = url.origin().ascii_serialization();
    let task = tokio::spawn(gate::accept(hub.clone(), port, tls, origin.clone()));
    Ok((
        Listening {
            origin,
            fingerprint,
        },
        AbortOnDropHandle::new(task),
    ))
}

/// This computer's addresses on local networks, then on VPNs that use the carriers' range.
pub fn addresses() -> Vec<IpAddr> {
    let own = if_addrs::get_if_addrs()
        .unwrap_or_default()
        .into_iter()
        .filter_map(|interface| {
            if let IpAddr::V4(ip) = interface.ip() {
                Some(ip)
            } else {
                None
            }
        });
    let mut private: Vec<_> = own
        .filter(|ip| ip.is_private() || matches!(ip.octets(), [100, 64..128, ..]))
        .collect();
    // Containers and virtual machines mostly take 172.
    private.sort_by_key(|ip| {
        [192, 10, 172, 100]
            .iter()
            .position(|first| *first == ip.octets()[0])
    });
    private.into_iter().map(IpAddr::V4).collect()
}
