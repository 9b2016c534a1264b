//! The paired phones. Only a hash of each one's token is kept.

use std::path::Path;
use std::{fs, io};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Device {
    /// The hash also serves as the device's id.
    pub token_hash: String,
    pub name: String,
    /// When it was paired, in milliseconds since 1970.
    pub paired: i64,
}

pub fn load(path: &Path) -> io::Result<Vec<Device>> {
    match fs::read(path) {
        Ok(json) => Ok(serde_json::from_slice(&json)?),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Err(cause) => Err(cause),
    }
}

pub fn save(path: &Path, devices: &[Device]) -> io::Result<()> {
    super::replace(path, &serde_json::to_string_pretty(devices)?)
}

pub fn hash(token: &str) -> String {
    URL_SAFE_NO_PAD.encode(digest(&SHA256, token.as_bytes()))
}

/// Makes 192 random bits, as text that fits in an address.
pub fn new_token() -> io::Result<String> {
    let random = ring::rand::generate::<[u8; 24]>(&ring::rand::SystemRandom::new())
        .map_err(|_| io::Error::other("the system gave no random numbers"))?;
    Ok(URL_SAFE_NO_PAD.encode(random.expose()))
}
