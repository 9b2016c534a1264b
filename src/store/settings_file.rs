//! Reads and edits `settings.toml`. Comments are kept, and a file that does not parse is never overwritten.

use std::io;
use std::path::{Path, PathBuf};
use std::{fs, ops};

use serde::Serialize;
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table};

use super::{Settings, replace, settings};

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error(
        "{path} has a mistake on line {line}: {cause}. Mend that line; the file is left as it is."
    )]
    Broken {
        path: PathBuf,
        line: usize,
        cause: String,
    },
    #[error("{path} could not be read or written: {cause}.")]
    Unusable { path: PathBuf, cause: String },
    #[error("There is no setting \"{0}\". `errand settings get` lists them.")]
    UnknownKey(String),
    #[error("{key} cannot be set to that: {cause}.")]
    BadValue { key: String, cause: String },
}

/// One key's new value, checked and not yet written.
#[derive(Debug, Clone, PartialEq)]
pub struct Change {
    pub key: String,
    pub old: Value,
    pub new: Value,
    /// A list may change while its card is up, so an addition to it is made anew from this.
    pub typed: String,
    pub loosens: bool,
    /// A provider that it gives what it lacked.
    switches_on: Option<&'static str>,
}

pub fn load(path: &Path) -> Result<Settings, Error> {
    parse(path, &read(path)?)
}

/// A sentence for each key in the file that this version does not know. Such keys are kept, since a later one may.
pub fn unknown_keys(path: &Path) -> Vec<String> {
    let known = Settings::default().entries();
    let given = read(path)
        .ok()
        .and_then(|text| toml_edit::de::from_str(&text).ok())
        .map(settings::flattened)
        .unwrap_or_default();
    let sentence = |(key, _): (String, Value)| {
        let names: Vec<_> = known.iter().map(|(name, _)| name.as_str()).collect();
        let meant = similar::get_close_matches(&*key.to_lowercase(), &names, 1, 0.75)
            .pop()
            .map(|name| format!(" Did you mean {name}?"));
        format!(
            "settings.toml has the key {key}, which Errand does not know and ignores.{}",
            meant.unwrap_or_default()
        )
    };
    given
        .into_iter()
        .filter(|(key, _)| known.iter().all(|(name, _)| name != key))
        .take(10)
        .map(sentence)
        .collect()
}

/// The entries at or under a dotted key.
pub fn select(settings: &Settings, typed_key: &str) -> Result<Vec<(String, Value)>, Error> {
    let key = clean_key(typed_key);
    let mut entries = settings.entries();
    entries
        .retain(|(name, _)| key.is_empty() || *name == key || name.starts_with(&format!("{key}.")));
    if entries.is_empty() {
        Err(Error::UnknownKey(typed_key.to_owned()))
    } else {
        Ok(entries)
    }
}

impl Change {
    /// Takes the value as people type it: `on`, `Yes`, a list with commas, a pasted address. A `+` or `-` before a list
    /// adds its entries or takes them away.
    pub fn new(path: &Path, typed_key: &str, typed_value: &str) -> Result<Self, Error> {
        let (settings, key) = (load(path)?, clean_key(typed_key));
        let value_in = |settings: &Settings| {
            let entry = settings
                .entries()
                .into_iter()
                .find(|(name, _)| *name == key);
            entry
                .map(|(_, value)| value)
                .ok_or_else(|| Error::UnknownKey(typed_key.to_owned()))
        };
        let bad = |cause: String| Error::BadValue {
            key: key.clone(),
            cause,
        };
        let old = value_in(&settings)?;
        let with = |value: Value| {
            let mut all = serde_json::to_value(&settings).unwrap_or_default();
            *key.split('.')
                .fold(&mut all, |table, name| &mut table[name]) = value;
            serde_json::from_value::<Settings>(all).map_err(|cause| bad(cause.to_string()))
        };
        let typed = typed_value.trim();
        let (sign, rest) =
            typed.split_at(usize::from(old.is_array() && typed.starts_with(['+', '-'])));
        let mut changed = with(like(&old, rest, &key).map_err(|hint| bad(hint.into()))?)?;
        // Entries are compared as they are stored, not as they were typed.
        if let ("+" | "-", Value::Array(had), Value::Array(given)) =
            (sign, &old, value_in(&changed)?)
        {
            let others: Vec<_> = had
                .iter()
                .filter(|entry| !given.contains(entry))
                .cloned()
                .collect();
            if sign == "-" && others.len() == had.len() {
                return Err(bad(format!("it does not list {}", rest.trim())));
            }
            changed = with(
                if sign == "+" {
                    [others, given].concat()
                } else {
                    others
                }
                .into(),
            )?;
        }
        let switches_on = settings.search.completed_by(&changed.search);
        let loosens = settings.is_loosened_by(&changed) || switches_on.is_some();
        Ok(Self {
            new: value_in(&changed)?,
            typed: typed_value.into(),
            loosens,
            switches_on,
            key,
            old,
        })
    }

    pub fn write(&self, path: &Path) -> Result<(), Error> {
        let text = read(path)?;
        parse(path, &text)?;
        let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            broken(path, &text, error.span(), error.message())
        })?;
        let mut value = self
            .new
            .serialize(toml_edit::ser::ValueSerializer::new())
            .map_err(|cause| unusable(path, cause))?;
        let slot = self
            .key
            .split('.')
            .fold(document.as_item_mut(), |table, name| {
                if table.is_none() {
                    let mut new = Table::new();
                    new.set_implicit(true);
                    *table = Item::Table(new);
                }
                &mut table[name]
            });
        if let Some(old) = slot.as_value() {
            *value.decor_mut() = old.decor().clone();
        }
        *slot = as_tables(Item::Value(value), slot);
        replace(path, &document.to_string()).map_err(|cause| unusable(path, cause))?;
        self.switches_on.map_or(Ok(()), |provider| {
            Self::new(path, &format!("search.{provider}.on"), "on")?.write(path)
        })
    }
}

/// A list of tables is written as `[[name]]`, and those that stay keep their comments.
fn as_tables(new: Item, old: &Item) -> Item {
    let same = |one: &Table, other: &Table| {
        one.len() == other.len()
            && one
                .iter()
                .all(|(key, value)| other.get(key).and_then(Item::as_str) == value.as_str())
    };
    let kept = |table: Table| {
        old.as_array_of_tables()
            .and_then(|old| old.iter().find(|old| same(old, &table)).cloned())
            .unwrap_or(table)
    };
    new.into_array_of_tables().map_or_else(
        |other| other,
        |tables| Item::ArrayOfTables(tables.into_iter().map(kept).collect()),
    )
}

fn clean_key(typed: &str) -> String {
    typed.trim().to_lowercase().replace('-', "_")
}

/// Reads typed text as a value of the same kind as `model`.
fn like(model: &Value, typed: &str, key: &str) -> Result<Value, &'static str> {
    let unquoted = |text: &str| {
        let inside = |quote| {
            text.trim()
                .strip_prefix(quote)?
                .strip_suffix(quote)
                .filter(|inside| !inside.contains(quote))
        };
        inside('"')
            .or(inside('\''))
            .unwrap_or(text.trim())
            .to_owned()
    };
    let text = unquoted(typed);
    match model {
        Value::Bool(_) => match text.to_lowercase().as_str() {
            "true" | "on" | "yes" | "1" => Ok(true.into()),
            "false" | "off" | "no" | "0" => Ok(false.into()),
            _ => Err("it takes on or off"),
        },
        Value::Number(_) => text
            .parse::<u64>()
            .map(Value::from)
            .map_err(|_| "it takes a whole number"),
        Value::Array(_) if key == "rule" => {
            serde_json::from_str(typed).map_err(|_| "it takes a list of rules in JSON")
        }
        Value::Array(_) => {
            let list = typed.trim();
            let ends_entry = |character| match character {
                ',' => !key.ends_with("commands"),
                ' ' => !key.ends_with("commands") && !key.ends_with("_apps"),
                _ => character == '\n',
            };
            let given: Vec<Value> = serde_json::from_str(list).unwrap_or_else(|_| {
                let list = list
                    .strip_prefix('[')
                    .and_then(|list| list.strip_suffix(']'))
                    .unwrap_or(list);
                list.split(ends_entry)
                    .map(unquoted)
                    .filter(|entry| !entry.is_empty())
                    .map(Value::from)
                    .collect()
            });
            Ok(given.into())
        }
        _ => Ok(text.into()),
    }
}

fn read(path: &Path) -> Result<String, Error> {
    match fs::read_to_string(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(String::new()),
        read => read.map_err(|cause| unusable(path, cause)),
    }
}

fn parse(path: &Path, text: &str) -> Result<Settings, Error> {
    toml_edit::de::from_str(text).map_err(|error| broken(path, text, error.span(), error.message()))
}

fn broken(path: &Path, text: &str, span: Option<ops::Range<usize>>, cause: &str) -> Error {
    let line = 1 + text
        .bytes()
        .take(span.map_or(0, |span| span.start))
        .filter(|byte| *byte == b'\n')
        .count();
    Error::Broken {
        path: path.into(),
        line,
        cause: cause.trim().replace('\n', "; "),
    }
}

fn unusable(path: &Path, cause: impl ToString) -> Error {
    Error::Unusable {
        path: path.into(),
        cause: cause.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(before: &str, key: &str, value: &str) -> (Result<Change, Error>, String) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.toml");
        fs::write(&path, before).unwrap();
        let change =
            Change::new(&path, key, value).and_then(|change| change.write(&path).map(|()| change));
        (change, fs::read_to_string(path).unwrap())
    }

    #[test]
    fn an_edit_keeps_comments_and_unknown_keys() {
        let (_, after) = set(
            "# Mine.\n[browser]\non = true  # for now\n[later]\nkey = 1\n",
            " Browser.ON ",
            "Off",
        );
        assert_eq!(
            after,
            "# Mine.\n[browser]\non = false  # for now\n[later]\nkey = 1\n"
        );
    }

    #[test]
    fn a_list_is_taken_as_typed_and_stored_clean() {
        let (_, after) = set(
            "",
            "network.allow_local",
            "http://LocalHost:3000/admin, [::1]:80",
        );
        assert_eq!(
            after,
            "[network]\nallow_local = [\"localhost:3000\", \"[::1]:80\"]\n"
        );
    }

    #[test]
    fn an_entry_is_added_once_and_taken_away_however_it_is_typed() {
        let before = "[browser]\nnever_sites = [\"example.org\"]\n";
        assert_eq!(
            set(before, "browser.never_sites", "+https://Example.org/a").1,
            before
        );
        assert_eq!(
            set(before, "browser.never_sites", "-https://Example.org/a").1,
            "[browser]\nnever_sites = []\n"
        );
        assert!(matches!(
            set(before, "browser.never_sites", "-other.org").0,
            Err(Error::BadValue { .. })
        ));
    }

    #[test]
    fn rules_are_written_as_tables_and_keep_their_comments() {
        let before = "# No videos.\n[[rule]]\neffect = \"deny\"\ntool = \"web_media\"\n";
        let (_, after) = set(
            before,
            "rule",
            r#"[{"effect": "deny", "tool": "web_media"}, {"effect": "Ask"}]"#,
        );
        assert_eq!(after, format!("{before}\n[[rule]]\neffect = \"ask\"\n"));
    }

    #[test]
    fn a_broken_file_names_its_line_and_is_kept() {
        for before in [
            "[browser]\n\non = = 4\n",
            "[browser]\n\non = 4\n",
            "[computer]\n\nstop_key = \"Q\"\n",
        ] {
            let (change, after) = set(before, "computer.on", "off");
            assert!(
                matches!(change, Err(Error::Broken { line: 3, .. })),
                "{change:?}"
            );
            assert_eq!(after, before);
        }
    }

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let settings = parse("s".as_ref(), "\u{feff}[computer]\r\non = true\r\n").unwrap();
        assert!(settings.computer.on);
    }

    #[test]
    fn only_some_changes_loosen() {
        let before = "[network]\nallow_local = [\"localhost:1\", \"localhost:2\"]\n[search.openai]\naddress = 'https://a.example'";
        for (key, value, loosens) in [
            ("network.public_only", "off", true),
            ("network.allow_local", "localhost:3", true),
            ("network.allow_local", "localhost:2", false),
            ("computer.on", "on", true),
            ("search.openai.address", "", true),
            ("search.brave.key_hint", "x", true),
            ("computer.stop_key", "Ctrl+F9", true),
            ("browser.executable", "/bin/sh", true),
            ("browser.on", "off", false),
            ("browser.dialogs", " Agent", true),
            ("browser.test_sites", "localhost:3000", true),
            ("browser.ask_before", "SENDING", false),
            ("browser.never_sites", "https://example.org/a", false),
            ("computer.never_apps", "Keychain Access", true),
        ] {
            assert_eq!(
                set(before, key, value).0.unwrap().loosens,
                loosens,
                "{key} {value}"
            );
        }
    }

    #[test]
    fn a_wrong_key_or_value_is_named() {
        assert!(matches!(
            set("", "browser.onn", "on").0,
            Err(Error::UnknownKey(_))
        ));
        assert!(matches!(
            set("", "browser.on", "maybe").0,
            Err(Error::BadValue { .. })
        ));
    }
}
