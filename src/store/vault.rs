//! Named secrets in the system's keychain. Every call but [`Vault::entries`] may block on a prompt.
//!
//! An index file lists names and hosts. The hosts that count are stored with the value, so editing
//! that file cannot send a secret elsewhere.

use std::path::PathBuf;
use std::{fs, io};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::replace;
use crate::guard::one_time_code::{self, NotASeed, Seed};
use crate::guard::vault::{Entry, Unlocked};
use crate::wording::{Worded, Words};

const SERVICE: &str = "Errand";
const MAX_ENTRIES: usize = 500;
const MAX_LISTED: usize = 30;
const LONGEST_NAME: usize = 80;
/// With its name and hosts, this fits the smallest of the three keychains.
const LONGEST_VALUE: usize = 512;

pub struct Vault {
    index: PathBuf,
    writing: Mutex<()>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Error {
    Unknown { name: String, known: Vec<Entry> },
    Incomplete,
    NotASeed(NotASeed),
    Taken(String),
    Full,
    Keychain(String),
    Index { path: PathBuf, cause: String },
}

impl Worded for Error {
    fn words(&self) -> Words {
        match self {
            Self::Unknown { name, known } => {
                let cause = format!("The vault has no entry \"{name}\".");
                if known.is_empty() {
                    Words::same(cause).advise(listing(known))
                } else {
                    Words::same(format!("{cause} {}", listing(known)))
                }
            }
            Self::Incomplete => Words::same(format!(
                "An entry needs a name of up to {LONGEST_NAME} characters, a host, \
                 and a value of up to {LONGEST_VALUE}."
            )),
            Self::NotASeed(cause) => Words::same(cause.to_string()),
            Self::Taken(name) => Words::same(format!("The vault has an entry \"{name}\" already.")),
            Self::Full => Words::same(format!(
                "The vault has {MAX_ENTRIES} entries, the most that it keeps."
            ))
            .suggest("Delete one first."),
            Self::Keychain(cause) => Words::same(format!(
                "The system's keychain cannot be used ({cause}), \
                 and Errand stores secrets nowhere else."
            ))
            .suggest("On Linux, start or unlock a Secret Service such as GNOME Keyring."),
            Self::Index { path, cause } => {
                let path = path.display();
                Words::same(format!("{path} could not be read or written: {cause}."))
            }
        }
    }
}

/// What the keychain holds for one entry, as JSON.
#[derive(Serialize, Deserialize)]
struct Stored {
    entry: Entry,
    value: String,
}

impl From<keyring::Error> for Error {
    fn from(cause: keyring::Error) -> Self {
        Self::Keychain(cause.to_string())
    }
}

impl Vault {
    pub fn at(index: PathBuf) -> Self {
        Self {
            index,
            writing: Mutex::default(),
        }
    }

    pub fn entries(&self) -> Result<Vec<Entry>, Error> {
        match fs::read(&self.index) {
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|cause| self.index_error(cause)),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
            Err(cause) => Err(self.index_error(cause)),
        }
    }

    pub fn unlock(&self, name: &str) -> Result<Unlocked, Error> {
        let Stored { entry, value } = self.stored(name)?;
        Ok(Unlocked::new(entry, value))
    }

    /// Adds an entry, or changes the one named `old`. That one keeps its value if `value` is empty.
    pub fn save(&self, old: Option<&str>, mut entry: Entry, value: &str) -> Result<(), Error> {
        let _writing = self.writing.lock();
        entry.name = entry.name.trim().into();
        let value = value.trim_end_matches(['\r', '\n']);
        let value = match old {
            Some(old) if value.is_empty() => {
                let stored = self.stored(old)?;
                // A seed that became a text would be typed as it is.
                entry.is_seed |= stored.entry.is_seed;
                stored.value
            }
            _ => value.into(),
        };
        if !is_complete(&entry, &value) {
            return Err(Error::Incomplete);
        }

        entry.is_seed |= one_time_code::is_address(&value);
        entry.is_password |= entry.is_seed;
        if entry.is_seed {
            value.parse::<Seed>().map_err(Error::NotASeed)?;
        }

        let mut entries = self.entries()?;
        if let Some(old) = old {
            entries.retain(|other| !is_same_name(&other.name, old));
        }
        if has_entry(&entries, &entry.name) {
            return Err(Error::Taken(entry.name));
        }
        if entries.len() >= MAX_ENTRIES {
            return Err(Error::Full);
        }

        self.store(entry.clone(), value)?;
        let renamed_from = old.filter(|old| !is_same_name(old, &entry.name));
        entries.push(entry);
        self.write_index(entries)?;
        if let Some(old) = renamed_from {
            self.erase(old)?;
        }
        Ok(())
    }

    pub fn delete(&self, name: &str) -> Result<(), Error> {
        let _writing = self.writing.lock();
        self.erase(name)?;
        let mut entries = self.entries()?;
        entries.retain(|entry| !is_same_name(&entry.name, name));
        self.write_index(entries)
    }

    fn stored(&self, name: &str) -> Result<Stored, Error> {
        let known = self.entries()?;
        if !has_entry(&known, name) {
            let name = name.trim().chars().take(LONGEST_NAME).collect();
            return Err(Error::Unknown { name, known });
        }
        let json = self.keychain_item(name)?.get_password()?;
        // The parser's own message is left out, since it could quote the value.
        serde_json::from_str(&json).map_err(|_| Error::Keychain("the entry is damaged".into()))
    }

    fn store(&self, entry: Entry, value: String) -> Result<(), Error> {
        let stored = Stored { entry, value };
        let json = serde_json::to_string(&stored).map_err(|cause| self.index_error(cause))?;
        let item = self.keychain_item(&stored.entry.name)?;
        Ok(item.set_password(&json)?)
    }

    fn erase(&self, name: &str) -> Result<(), Error> {
        match self.keychain_item(name)?.delete_credential() {
            Ok(()) | Err(keyring::Error::NoEntry) => Ok(()),
            Err(cause) => Err(cause.into()),
        }
    }

    /// The item's name holds the index's path, so that each data folder has a vault of its own.
    fn keychain_item(&self, name: &str) -> Result<keyring::Entry, Error> {
        let account = format!("{} ({})", name.trim().to_lowercase(), self.index.display());
        Ok(keyring::Entry::new(SERVICE, &account)?)
    }

    fn write_index(&self, mut entries: Vec<Entry>) -> Result<(), Error> {
        entries.sort_by_key(|entry| entry.name.to_lowercase());
        let json =
            serde_json::to_string_pretty(&entries).map_err(|cause| self.index_error(cause))?;
        replace(&self.index, &json).map_err(|cause| self.index_error(cause))
    }

    fn index_error(&self, cause: impl ToString) -> Error {
        Error::Index {
            path: self.index.clone(),
            cause: cause.to_string(),
        }
    }
}

/// Checks that the keychain answers, by looking up an item that is not there.
pub fn check_keychain() -> Result<(), Error> {
    match keyring::Entry::new(SERVICE, "doctor")?.get_password() {
        Ok(_) | Err(keyring::Error::NoEntry) => Ok(()),
        Err(cause) => Err(cause.into()),
    }
}

/// Tells an agent the names and hosts of the entries.
pub fn listing(entries: &[Entry]) -> String {
    let shown: Vec<_> = entries
        .iter()
        .take(MAX_LISTED)
        .map(|entry| {
            let kind = if entry.is_seed { "one-time code " } else { "" };
            format!("\"{}\" ({kind}for {})", entry.name, entry.host_list())
        })
        .collect();
    if shown.is_empty() {
        "The vault is empty.".into()
    } else {
        format!("The vault has: {}.", shown.join(", "))
    }
}

fn is_complete(entry: &Entry, value: &str) -> bool {
    let has_name = (1..=LONGEST_NAME).contains(&entry.name.chars().count());
    let has_value = (1..=LONGEST_VALUE).contains(&value.chars().count());
    has_name && has_value && !entry.hosts.is_empty()
}

fn has_entry(entries: &[Entry], name: &str) -> bool {
    entries.iter().any(|entry| is_same_name(&entry.name, name))
}

fn is_same_name(name: &str, other: &str) -> bool {
    name.trim().to_lowercase() == other.trim().to_lowercase()
}
