//! Reads single settings as people type them, and refuses what cannot be meant.

use std::net::IpAddr;

use errand_platform::stop_key::Chord;
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer};
use serde::{Deserialize, Deserializer};

use crate::guard::address::{self, Endpoint};
use crate::text::bare_name;

pub fn trimmed<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    Ok(String::deserialize(source)?.trim().to_owned())
}

pub fn chord<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let typed = trimmed(source)?;
    Chord::parse(&typed).map_err(D::Error::custom)?;
    Ok(typed)
}

pub fn choice<'de, D: Deserializer<'de>, T: DeserializeOwned>(source: D) -> Result<T, D::Error> {
    let typed = bare_name(&String::deserialize(source)?);
    T::deserialize(typed.into_deserializer())
}

pub fn local_addresses<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<Endpoint>, D::Error> {
    let endpoints = Vec::<Endpoint>::deserialize(source)?;
    for endpoint in &endpoints {
        if !endpoint.is_local_by_name() {
            return Err(D::Error::custom(format!(
                "{endpoint} is not a local address such as localhost:3000"
            )));
        }
    }
    Ok(endpoints)
}

pub fn within<'de, D: Deserializer<'de>, const MIN: u64, const MAX: u64>(
    source: D,
) -> Result<u64, D::Error> {
    let number = u64::deserialize(source)?;
    if !(MIN..=MAX).contains(&number) {
        return Err(D::Error::custom(format!("it takes {MIN} to {MAX}")));
    }
    Ok(number)
}

pub fn web_address<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let typed = trimmed(source)?;
    if !typed.is_empty() && address::parse(&typed).is_err() {
        return Err(D::Error::custom(
            "it takes an address such as https://example.org",
        ));
    }
    Ok(typed)
}

/// Gives an address with its scheme, `off`, or nothing. The refusal does not quote what was typed,
/// which may hold a password.
pub fn proxy<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let typed = trimmed(source)?;
    match typed.to_lowercase().as_str() {
        "" | "system" => return Ok(String::new()),
        "off" | "none" | "direct" => return Ok("off".into()),
        _ => {}
    }
    let scheme = if typed.contains("://") { "" } else { "http://" };
    match url::Url::parse(&format!("{scheme}{typed}")) {
        Ok(url) if url.scheme() == "http" && url.path() == "/" => Ok(url.into()),
        _ => Err(D::Error::custom(
            "it takes off, or an HTTP proxy's address such as http://proxy.example:8080",
        )),
    }
}

/// The refusal does not quote what was typed, since people paste the key itself here.
pub fn variable_name<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let name = trimmed(source)?.trim_start_matches('$').to_owned();
    let is_valid = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if !is_valid {
        return Err(D::Error::custom(
            "it takes the name of an environment variable",
        ));
    }
    Ok(name)
}

pub fn command<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let typed = trimmed(source)?;
    crate::text::command_words(&typed).map_err(D::Error::custom)?;
    Ok(typed)
}

pub fn commands<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<String>, D::Error> {
    Vec::<String>::deserialize(source)?
        .into_iter()
        .filter(|typed| !typed.trim().is_empty())
        .map(|typed| command(typed.into_deserializer()))
        .collect()
}

pub fn ip_address<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let typed = trimmed(source)?;
    if typed.is_empty() {
        return Ok(typed);
    }
    match typed.trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(ip) if !ip.is_unspecified() => Ok(ip.to_string()),
        _ => Err(D::Error::custom(
            "it takes one of this computer's addresses, such as 192.168.1.20",
        )),
    }
}
