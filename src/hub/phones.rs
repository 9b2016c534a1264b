//! Paired phones: the code that pairs one, their tokens, and which are connected.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::sessions::one_line;
use super::{Error, Hub, Result, now};
use crate::store::devices::{self, Device};

const CODE_LASTS: Duration = Duration::from_secs(300);
const MOST_DEVICES: usize = 20;

#[derive(Default)]
pub struct Phones {
    /// `None` while the switch is off.
    listening: Option<std::result::Result<Listening, String>>,
    pairing: Option<Pairing>,
    devices: Vec<Device>,
    /// By device.
    presence: HashMap<String, Presence>,
}

struct Presence {
    connections: usize,
    since: Instant,
    revoked: CancellationToken,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Listening {
    /// Such as `https://192.168.1.20:7447`.
    pub origin: String,
    /// The certificate's SHA-256.
    pub fingerprint: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pairing {
    /// The code is its fragment, which a browser does not send.
    pub address: String,
    pub fingerprint: String,
    pub expires: Instant,
}

#[derive(Debug, Clone, Default)]
pub struct PhoneView {
    pub listening: Option<std::result::Result<Listening, String>>,
    pub pairing: Option<Pairing>,
    /// With whether it is connected.
    pub devices: Vec<(Device, bool)>,
}

impl Phones {
    pub fn any_connected(&self) -> bool {
        self.presence
            .values()
            .any(|presence| presence.connections > 0)
    }

    /// Since when it has had no connection.
    pub fn gone_since(&self, device: &str) -> Option<Instant> {
        self.presence
            .get(device)
            .filter(|presence| presence.connections == 0)
            .map(|presence| presence.since)
    }

    pub fn view(&self) -> PhoneView {
        let is_connected = |device: &Device| {
            self.presence
                .get(&device.token_hash)
                .is_some_and(|presence| presence.connections > 0)
        };
        let devices = self
            .devices
            .iter()
            .map(|device| (device.clone(), is_connected(device)))
            .collect();
        PhoneView {
            listening: self.listening.clone(),
            pairing: self
                .pairing
                .clone()
                .filter(|pairing| pairing.expires > Instant::now()),
            devices,
        }
    }
}

impl Hub {
    pub(super) fn load_devices(&self) {
        match devices::load(&self.home.devices()) {
            Ok(devices) => self.state.lock().phones.devices = devices,
            Err(cause) => self.notify(format!(
                "The list of paired phones could not be read ({cause}). Pair them again."
            )),
        }
    }

    pub fn report_listening(&self, listening: Option<std::result::Result<Listening, String>>) {
        self.change(|state| (state.phones.listening, state.phones.pairing) = (listening, None));
    }

    /// A new code, in place of any other.
    pub fn offer_pairing(&self) -> Result<Pairing> {
        let code = devices::new_token().map_err(|cause| Error::Phone(cause.to_string()))?;
        self.change(|state| {
            let Listening {
                origin,
                fingerprint,
            } = state
                .phones
                .listening
                .clone()
                .unwrap_or(Err("phone.on is off".into()))
                .map_err(Error::Phone)?;
            if state.phones.devices.len() >= MOST_DEVICES {
                return Err(Error::Phone(format!(
                    "{MOST_DEVICES} are paired already; revoke one"
                )));
            }
            Ok(state
                .phones
                .pairing
                .insert(Pairing {
                    address: format!("{origin}/#{code}"),
                    fingerprint,
                    expires: Instant::now() + CODE_LASTS,
                })
                .clone())
        })
    }

    /// Exchanges the code for a device's own token.
    pub fn pair(&self, code: &str, name: &str, at: Instant) -> Option<String> {
        // Hashes are compared, so that the time taken tells nothing of the code.
        let fits = |pairing: &mut Pairing| {
            pairing.expires > at
                && pairing
                    .address
                    .split_once('#')
                    .is_some_and(|(_, own)| devices::hash(own) == devices::hash(code))
        };
        self.state.lock().phones.pairing.take_if(fits)?;
        let (token, name) = (
            devices::new_token().ok()?,
            Some(one_line(name, 40))
                .filter(|name| !name.is_empty())
                .unwrap_or("Phone".into()),
        );
        self.edit_devices(|all| {
            all.push(Device {
                token_hash: devices::hash(&token),
                name,
                paired: now(),
            })
        });
        Some(token)
    }

    /// The token's device, and what fires when that is revoked. Follow it with [`Self::phone_left`].
    pub fn phone_came(&self, token: &str) -> Option<(Device, CancellationToken)> {
        self.change(|state| {
            let device = state
                .phones
                .devices
                .iter()
                .find(|device| device.token_hash == devices::hash(token))?
                .clone();
            let fresh = || Presence {
                connections: 0,
                since: Instant::now(),
                revoked: CancellationToken::new(),
            };
            let presence = state
                .phones
                .presence
                .entry(device.token_hash.clone())
                .or_insert_with(fresh);
            presence.connections += 1;
            Some((device, presence.revoked.clone()))
        })
    }

    pub fn phone_left(&self, device: &Device) {
        self.change(|state| {
            state
                .phones
                .presence
                .entry(device.token_hash.clone())
                .and_modify(|presence| {
                    (presence.connections, presence.since) =
                        (presence.connections - 1, Instant::now())
                });
        });
    }

    pub fn revoke(&self, device: &Device) {
        self.edit_devices(|all| all.retain(|other| other != device));
        self.state
            .lock()
            .phones
            .presence
            .remove(&device.token_hash)
            .inspect(|presence| presence.revoked.cancel());
        self.release_drivers(|_, id| id == device.token_hash);
    }

    fn edit_devices(&self, edit: impl FnOnce(&mut Vec<Device>)) {
        let saved = self.change(|state| {
            edit(&mut state.phones.devices);
            devices::save(&self.home.devices(), &state.phones.devices)
        });
        saved.unwrap_or_else(|cause| {
            self.notify(format!(
                "The list of paired phones could not be saved ({cause}), so this change ends with Errand."
            ))
        });
    }
}
