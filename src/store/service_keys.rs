//! The keys of search providers and model servers. They are in the keychain and no vault entries, so no agent can name
//! one. `table` is the service's place in the settings, which hold only a hint. Every call may block on a prompt.

use super::settings_file::{self, Change};
use super::{Home, vault};

/// Of a shorter key, even its end says too much.
const SHORTEST_HINTED: usize = 16;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Settings(#[from] settings_file::Error),
    #[error(transparent)]
    Keychain(#[from] vault::Error),
}

/// A key as it was pasted.
pub fn tidy(typed: &str) -> &str {
    typed
        .trim()
        .trim_matches(['"', '\''])
        .trim_start_matches("Bearer ")
}

pub fn read(home: &Home, table: &str) -> Result<String, vault::Error> {
    Ok(slot(home, table)?.get_password()?)
}

/// An empty key removes the saved one. Gives the hint.
pub fn save(home: &Home, table: &str, typed: &str) -> Result<String, Error> {
    let key = tidy(typed);
    let shown = if key.len() >= SHORTEST_HINTED && !key.contains(':') {
        key.floor_char_boundary(key.len() - 4)
    } else {
        key.len()
    };
    let hint = if key.is_empty() {
        String::new()
    } else {
        format!("…{}", &key[shown..])
    };
    let (change, slot) = (
        Change::new(&home.settings(), &format!("{table}.key_hint"), &hint)?,
        slot(home, table)?,
    );
    match if key.is_empty() {
        slot.delete_credential()
    } else {
        slot.set_password(key)
    } {
        Err(keyring::Error::NoEntry) => {}
        saved => saved.map_err(vault::Error::from)?,
    }
    change.write(&home.settings())?;
    Ok(hint)
}

fn slot(home: &Home, table: &str) -> Result<keyring::Entry, vault::Error> {
    Ok(keyring::Entry::new(
        "Errand services",
        &format!("{table} ({})", home.path().display()),
    )?)
}
