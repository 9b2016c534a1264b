//! The paired phones. Only a hash of each one's token is kept.

use std::path::Path;
use std::{fs, io};

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use ring::digest::{SHA256, digest};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Device {
    /// Also its id.
    pub token_hash: String,
    pub name: String,
    /// Milliseconds since 1970.
    pub paired: i64,
}

pub fn load(path: &Path) -> io::Result<Vec<Device>> {
    match fs::read(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        read => Ok(serde_json::from_slice(&read?)?),
    }
}

pub fn save(path: &Path, devices: &[Device]) -> io::Result<()> {
    super::replace(path, &serde_json::to_string_pretty(devices)?)
}

pub fn hash(token: &str) -> String {
    URL_SAFE_NO_PAD.encode(digest(&SHA256, token.as_bytes()))
}

/// 192 random bits, as text that fits in an address.
pub fn new_token() -> io::Result<String> {
    let random = ring::rand::generate::<[u8; 24]>(&ring::rand::SystemRandom::new());
    Ok(URL_SAFE_NO_PAD.encode(
        random
            .map_err(|_| io::Error::other("the system gave no random numbers"))?
            .expose(),
    ))
}
