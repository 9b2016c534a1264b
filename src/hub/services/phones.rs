//! Paired phones: the code that pairs one, their tokens, and which are connected.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::hub::events::Events;
use crate::hub::session::short_name;
use crate::hub::{Error, Result, now};
use crate::store::devices::{self, Device};

const CODE_LASTS: Duration = Duration::from_secs(300);
const MOST_DEVICES: usize = 20;
const LONGEST_NAME: usize = 40;

pub struct Phones {
    /// This is held while the list is written, so that no older list is written over a newer one.
    file: Mutex<PathBuf>,
    state: Mutex<State>,
    events: Arc<Events>,
}

#[derive(Default)]
struct State {
    listening: Option<std::result::Result<Listening, String>>,
    pairing: Option<Pairing>,
    devices: Vec<Device>,
    /// By the hash of the device's token.
    presence: HashMap<String, Presence>,
}

struct Presence {
    connections: usize,
    last_left: Instant,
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
    /// The code is this address's fragment, which a browser does not send.
    pub address: String,
    pub fingerprint: String,
    pub expires: Instant,
}

#[derive(Debug, Clone, Default)]
pub struct PhoneView {
    /// This is `None` while the switch is off. The error says why Errand cannot listen.
    pub listening: Option<std::result::Result<Listening, String>>,
    pub pairing: Option<Pairing>,
    pub devices: Vec<PairedPhone>,
}

#[derive(Debug, Clone)]
pub struct PairedPhone {
    pub device: Device,
    pub is_connected: bool,
}

impl Pairing {
    /// Hashes are compared, so that the time taken tells nothing of the code.
    fn accepts(&self, code: &str, at: Instant) -> bool {
        let own_code = self
            .address
            .split_once('#')
            .map(|(_, code)| devices::hash(code));
        self.expires > at && own_code == Some(devices::hash(code))
    }
}

impl Phones {
    pub(in crate::hub) fn load(file: PathBuf, events: Arc<Events>) -> Self {
        let devices = devices::load(&file).unwrap_or_else(|cause| {
            events.notify(format!(
                "The list of paired phones could not be read ({cause}). Pair them again."
            ));
            Vec::new()
        });
        Self {
            file: Mutex::new(file),
            state: Mutex::new(State {
                devices,
                ..State::default()
            }),
            events,
        }
    }

    pub fn any_connected(&self) -> bool {
        self.state
            .lock()
            .presence
            .values()
            .any(|presence| presence.connections > 0)
    }

    /// The address of the phone's view, if a paired phone could open it now.
    pub(in crate::hub) fn link(&self) -> Option<String> {
        let state = self.state.lock();
        let listening = state.listening.as_ref()?.as_ref().ok()?;
        (!state.devices.is_empty()).then(|| format!("{}/", listening.origin))
    }

    /// Since when a phone that was connected has had no connection.
    pub(in crate::hub) fn gone_since(&self, token_hash: &str) -> Option<Instant> {
        let state = self.state.lock();
        let presence = state.presence.get(token_hash)?;
        (presence.connections == 0).then_some(presence.last_left)
    }

    pub(in crate::hub) fn view(&self) -> PhoneView {
        let state = self.state.lock();
        let paired = |device: &Device| {
            let presence = state.presence.get(&device.token_hash);
            PairedPhone {
                device: device.clone(),
                is_connected: presence.is_some_and(|presence| presence.connections > 0),
            }
        };
        PhoneView {
            listening: state.listening.clone(),
            pairing: state
                .pairing
                .clone()
                .filter(|pairing| pairing.expires > Instant::now()),
            devices: state.devices.iter().map(paired).collect(),
        }
    }

    /// A pairing code names the old address, so it ends here.
    pub fn report_listening(&self, listening: Option<std::result::Result<Listening, String>>) {
        self.change(|state| {
            state.listening = listening;
            state.pairing = None;
        });
    }

    /// Makes a new code, in place of any other.
    pub(in crate::hub) fn offer_pairing(&self) -> Result<Pairing> {
        let code = devices::new_token().map_err(|cause| Error::Phone(cause.to_string()))?;
        self.change(|state| {
            let listening = match state.listening.clone() {
                Some(listening) => listening.map_err(Error::Phone)?,
                None => return Err(Error::Phone("phone.on is off".into())),
            };
            if state.devices.len() >= MOST_DEVICES {
                return Err(Error::Phone(format!(
                    "{MOST_DEVICES} are paired already; revoke one"
                )));
            }
            let pairing = Pairing {
                address: format!("{}/#{code}", listening.origin),
                fingerprint: listening.fingerprint,
                expires: Instant::now() + CODE_LASTS,
            };
            state.pairing = Some(pairing.clone());
            Ok(pairing)
        })
    }

    /// Exchanges the code, which works once, for a device's own token.
    pub fn pair(&self, code: &str, name: &str, at: Instant) -> Option<String> {
        self.state
            .lock()
            .pairing
            .take_if(|pairing| pairing.accepts(code, at))?;
        let token = devices::new_token().ok()?;
        let name = short_name(name, LONGEST_NAME);
        let device = Device {
            token_hash: devices::hash(&token),
            name: if name.is_empty() {
                "Phone".into()
            } else {
                name
            },
            paired: now(),
        };
        self.change(|state| state.devices.push(device));
        self.save();
        Some(token)
    }

    /// Gives the token's device, and a signal that fires when that is revoked. Each connection must
    /// be ended with [`Self::disconnect`].
    pub fn connect(&self, token: &str) -> Option<(Device, CancellationToken)> {
        let token_hash = devices::hash(token);
        self.change(|state| {
            let device = state
                .devices
                .iter()
                .find(|device| device.token_hash == token_hash)?
                .clone();
            let presence = state
                .presence
                .entry(token_hash)
                .or_insert_with(|| Presence {
                    connections: 0,
                    last_left: Instant::now(),
                    revoked: CancellationToken::new(),
                });
            presence.connections += 1;
            Some((device, presence.revoked.clone()))
        })
    }

    pub fn disconnect(&self, device: &Device) {
        self.change(|state| {
            if let Some(presence) = state.presence.get_mut(&device.token_hash) {
                presence.connections -= 1;
                presence.last_left = Instant::now();
            }
        });
    }

    pub(in crate::hub) fn revoke(&self, device: &Device) {
        self.change(|state| {
            state.devices.retain(|other| other != device);
            if let Some(presence) = state.presence.remove(&device.token_hash) {
                presence.revoked.cancel();
            }
        });
        self.save();
    }

    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let result = change(&mut self.state.lock());
        self.events.changed();
        result
    }

    fn save(&self) {
        let file = self.file.lock();
        let devices = self.state.lock().devices.clone();
        if let Err(cause) = devices::save(&file, &devices) {
            self.events.notify(format!(
                "The list of paired phones could not be saved ({cause}), \
                 so this change ends with Errand."
            ));
        }
    }
}
