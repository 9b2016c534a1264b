//! Reads single settings as people type them, and refuses what cannot be meant.

use std::net::IpAddr;

use errand_platform::stop_key::Chord;
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer};
use serde::{Deserialize, Deserializer};

use crate::guard::address::{self, Endpoint};

pub fn trimmed<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    Ok(String::deserialize(source)?.trim().to_owned())
}

pub fn chord<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let text = trimmed(source)?;
    Chord::parse(&text).map_err(D::Error::custom)?;
    Ok(text)
}

pub fn choice<'de, D: Deserializer<'de>, T: DeserializeOwned>(source: D) -> Result<T, D::Error> {
    T::deserialize(trimmed(source)?.to_lowercase().into_deserializer())
}

pub fn local<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<Endpoint>, D::Error> {
    let endpoints = Vec::<Endpoint>::deserialize(source)?;
    match endpoints
        .iter()
        .find(|endpoint| !endpoint.is_local_by_name())
    {
        Some(public) => Err(D::Error::custom(format!(
            "{public} is not a local address such as localhost:3000"
        ))),
        None => Ok(endpoints),
    }
}

pub fn within<'de, D: Deserializer<'de>, const LEAST: u64, const MOST: u64>(
    source: D,
) -> Result<u64, D::Error> {
    let number = u64::deserialize(source)?;
    if (LEAST..=MOST).contains(&number) {
        Ok(number)
    } else {
        Err(D::Error::custom(format!("it takes {LEAST} to {MOST}")))
    }
}

pub fn web_address<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let typed = trimmed(source)?;
    if typed.is_empty() || address::parse(&typed).is_ok() {
        Ok(typed)
    } else {
        Err(D::Error::custom(
            "it takes an address such as https://example.org",
        ))
    }
}

/// The refusal does not quote it, since people paste the key itself here.
pub fn variable<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let name = trimmed(source)?.trim_start_matches('$').to_owned();
    let is_a_name = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_a_name {
        Ok(name)
    } else {
        Err(D::Error::custom(
            "it takes the name of an environment variable",
        ))
    }
}

pub fn command<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let typed = trimmed(source)?;
    shell_words::split(&typed).map_err(D::Error::custom)?;
    Ok(typed)
}

pub fn commands<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<String>, D::Error> {
    let all = Vec::<String>::deserialize(source)?
        .into_iter()
        .filter(|typed| !typed.trim().is_empty());
    all.map(|typed| command(typed.into_deserializer()))
        .collect()
}

pub fn ip_address<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let typed = trimmed(source)?;
    match typed.trim_matches(['[', ']']).parse::<IpAddr>() {
        _ if typed.is_empty() => Ok(typed),
        Ok(ip) if !ip.is_unspecified() => Ok(ip.to_string()),
        _ => Err(D::Error::custom(
            "it takes one of this computer's addresses, such as 192.168.1.20",
        )),
    }
}
