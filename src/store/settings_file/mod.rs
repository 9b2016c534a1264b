//! Reads and edits `settings.toml`. Comments are kept, and a file that does not parse is never
//! overwritten.

mod change;
mod edit;
mod typed;

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;

pub use self::change::Change;
use super::{Settings, settings};
use crate::wording::{Worded, Words};

const MAX_UNKNOWN_KEYS: usize = 10;
/// How alike a known key must be, from 0 to 1, to be suggested for an unknown one.
const MIN_SIMILARITY: f32 = 0.75;

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Error {
    Broken {
        path: PathBuf,
        line: usize,
        cause: String,
    },
    Unusable {
        path: PathBuf,
        cause: String,
    },
    UnknownKey(String),
    BadValue {
        key: String,
        cause: String,
    },
}

impl Worded for Error {
    fn words(&self) -> Words {
        match self {
            Self::Broken { path, line, cause } => {
                let path = path.display();
                Words::same(format!("{path} has a mistake on line {line}: {cause}."))
                    .suggest("Mend that line; the file is left as it is.")
            }
            Self::Unusable { path, cause } => {
                let path = path.display();
                Words::same(format!("{path} could not be read or written: {cause}."))
            }
            Self::UnknownKey(key) => Words::same(format!(
                "There is no setting \"{key}\". `errand settings get` lists them."
            )),
            Self::BadValue { key, cause } => {
                Words::same(format!("{key} cannot be set to that: {cause}."))
            }
        }
    }
}

impl Error {
    /// `span` is the part of `text` that the parser complained about.
    fn broken(path: &Path, text: &str, span: Option<Range<usize>>, cause: &str) -> Self {
        let start = span.map_or(0, |span| span.start);
        let line_breaks = text.bytes().take(start).filter(|byte| *byte == b'\n');
        Self::Broken {
            path: path.into(),
            line: 1 + line_breaks.count(),
            cause: cause.trim().replace('\n', "; "),
        }
    }

    fn unusable(path: &Path, cause: impl ToString) -> Self {
        Self::Unusable {
            path: path.into(),
            cause: cause.to_string(),
        }
    }

    fn bad_value(key: &str, cause: impl ToString) -> Self {
        Self::BadValue {
            key: key.into(),
            cause: cause.to_string(),
        }
    }
}

pub fn load(path: &Path) -> Result<Settings, Error> {
    parse(path, &read(path)?)
}

/// Gives a sentence for each key in the file that this version does not know. Such keys stay in
/// the file, since a later version may know them.
pub fn unknown_keys(path: &Path) -> Vec<String> {
    let Ok(text) = read(path) else {
        return Vec::new();
    };
    let Ok(tables) = toml_edit::de::from_str(&text) else {
        return Vec::new();
    };
    let defaults = Settings::default().entries();
    let known: Vec<_> = defaults.iter().map(|(key, _)| key.as_str()).collect();
    settings::flatten(tables)
        .iter()
        .filter(|(key, _)| !known.contains(&key.as_str()))
        .take(MAX_UNKNOWN_KEYS)
        .map(|(key, _)| unknown_key_notice(key, &known))
        .collect()
}

fn unknown_key_notice(key: &str, known: &[&str]) -> String {
    let notice =
        format!("settings.toml has the key {key}, which Errand does not know and ignores.");
    let lowercase = key.to_lowercase();
    match similar::get_close_matches(lowercase.as_str(), known, 1, MIN_SIMILARITY).first() {
        Some(closest) => format!("{notice} Did you mean {closest}?"),
        None => notice,
    }
}

/// Lists the entries at or under a dotted key.
pub fn select(settings: &Settings, typed_key: &str) -> Result<Vec<(String, Value)>, Error> {
    let wanted = typed::key(typed_key);
    let prefix = format!("{wanted}.");
    let mut entries = settings.entries();
    entries.retain(|(key, _)| wanted.is_empty() || *key == wanted || key.starts_with(&prefix));
    if entries.is_empty() {
        return Err(Error::UnknownKey(typed_key.to_owned()));
    }
    Ok(entries)
}

/// A missing file reads as an empty one.
fn read(path: &Path) -> Result<String, Error> {
    match fs::read_to_string(path) {
        Ok(text) => Ok(text),
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        Err(cause) => Err(Error::unusable(path, cause)),
    }
}

fn parse(path: &Path, text: &str) -> Result<Settings, Error> {
    toml_edit::de::from_str(text)
        .map_err(|error| Error::broken(path, text, error.span(), error.message()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let settings = parse("s".as_ref(), "\u{feff}[computer]\r\non = true\r\n").unwrap();
        assert!(settings.computer.on);
    }

    #[test]
    fn only_the_agent_is_told_to_mend_a_broken_file() {
        let error = Error::broken("s".as_ref(), "a\nb", Some(2..3), "no value\n");
        assert_eq!(
            error.to_string(),
            "s has a mistake on line 2: no value. Mend that line; the file is left as it is."
        );
        assert_eq!(error.words().person, "s has a mistake on line 2: no value.");
    }
}
