//! The keys of search providers and model servers. They are in the keychain but not in the vault,
//! so no agent can name one. Every call may block on a prompt.
//!
//! `table` is the service's place in the settings, such as `search.brave`. The settings hold only a
//! hint: the end of the key.

use super::lock::ChangeLock;
use super::settings_file::{self, Change};
use super::{Home, vault};
use crate::wording::{Worded, Words};

/// Even the end of a shorter key would give away too much of it.
const SHORTEST_HINTED: usize = 16;
const HINT_BYTES: usize = 4;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Settings(#[from] settings_file::Error),
    #[error(transparent)]
    Keychain(#[from] vault::Error),
}

impl Worded for Error {
    fn words(&self) -> Words {
        match self {
            Self::Settings(error) => error.words(),
            Self::Keychain(error) => error.words(),
        }
    }
}

/// Removes what is often pasted along with a key.
pub fn tidy(typed: &str) -> &str {
    typed
        .trim()
        .trim_matches(['"', '\''])
        .trim_start_matches("Bearer ")
}

pub fn read(home: &Home, table: &str) -> Result<String, vault::Error> {
    Ok(keychain_item(home, table)?.get_password()?)
}

/// Saves the key and returns its hint. An empty key removes the saved one.
pub fn save(home: &Home, table: &str, typed: &str) -> Result<String, Error> {
    let key = tidy(typed);
    let hint = hint_for(key);
    // The change is checked first, so that no key is stored for a table that does not exist.
    let change = Change::new(&home.settings(), &format!("{table}.key_hint"), &hint)?;
    // Without this, one save's key could end up beside another's hint. The settings' own lock is not
    // held here, since the keychain may wait for the person.
    let lock_path = home.path().join("keys.lock");
    let _lock = ChangeLock::on(&lock_path)
        .map_err(|cause| settings_file::Error::unusable(&lock_path, cause))?;
    store(home, table, key)?;
    change.write(&home.settings())?;
    Ok(hint)
}

fn hint_for(key: &str) -> String {
    if key.is_empty() {
        return String::new();
    }
    // A key with a colon is a name and a password, and no part of a password is shown.
    if key.len() < SHORTEST_HINTED || key.contains(':') {
        return "…".into();
    }
    let start = key.floor_char_boundary(key.len() - HINT_BYTES);
    format!("…{}", &key[start..])
}

fn store(home: &Home, table: &str, key: &str) -> Result<(), vault::Error> {
    let item = keychain_item(home, table)?;
    let stored = if key.is_empty() {
        item.delete_credential()
    } else {
        item.set_password(key)
    };
    match stored {
        Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
        Err(cause) => Err(cause.into()),
    }
}

fn keychain_item(home: &Home, table: &str) -> Result<keyring::Entry, vault::Error> {
    let account = format!("{table} ({})", home.path().display());
    Ok(keyring::Entry::new("Errand services", &account)?)
}
