//! Reads and edits `settings.toml`. Comments are kept, and a file that does not parse is never
//! overwritten.

mod change;
mod edit;
mod spelling;
mod typed;

use std::path::{Path, PathBuf};
use std::{fs, io};

use serde_json::Value;
use toml_edit::Document;

pub use self::change::Change;
use self::spelling::{Ambiguity, Contents, RULES};
use super::Settings;
use crate::guard::rules::{Effect, Mistake};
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
    NotUtf8(PathBuf),
    /// The rule on this line can match nothing.
    DeadRule {
        path: PathBuf,
        line: usize,
        mistake: Mistake,
    },
    /// Another change came first, and after it this one would loosen the setting.
    Overtaken(String),
    UnknownKey(String),
    BadValue {
        key: String,
        cause: String,
    },
}

/// A file that parses, and what is amiss in it all the same.
pub struct Loaded {
    pub settings: Settings,
    /// The first rule that is meant to deny or ask and can match nothing. What it should forbid is
    /// not known, so agents may do nothing until it is mended. The settings can still be changed.
    pub dead_rule: Option<Error>,
    /// A sentence for each unknown key, and each other rule that can match nothing. These stay
    /// in the file, since a later version may know them.
    pub notices: Vec<String>,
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
            Self::NotUtf8(path) => Words::same(format!(
                "{} is not UTF-8 text. Open it in an editor and save it with the encoding UTF-8.",
                path.display()
            )),
            Self::DeadRule {
                path,
                line,
                mistake,
            } => Words::same(format!(
                "The rule on line {line} of {} can match nothing: {mistake}. Mend or remove it.",
                path.display()
            )),
            Self::Overtaken(key) => Words::same(format!(
                "{key} was changed meanwhile, so this change would now loosen it and was not made."
            ))
            .suggest("Try again."),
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
    /// `offset` is where in `text` the mistake starts.
    fn broken(path: &Path, text: &str, offset: usize, cause: &str) -> Self {
        Self::Broken {
            path: path.into(),
            line: line_at(text, offset),
            cause: cause.trim().replace('\n', "; "),
        }
    }

    fn ambiguous(path: &Path, text: &str, Ambiguity { key, offsets }: Ambiguity) -> Self {
        let other_line = line_at(text, offsets[0]);
        let cause =
            format!("line {other_line} spells {key} another way and gives it another value");
        Self::broken(path, text, offsets[1], &cause)
    }

    pub(super) fn unusable(path: &Path, cause: impl ToString) -> Self {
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

fn line_at(text: &str, offset: usize) -> usize {
    let line_breaks = text.bytes().take(offset).filter(|byte| *byte == b'\n');
    1 + line_breaks.count()
}

pub fn load(path: &Path) -> Result<Settings, Error> {
    Ok(load_with_notices(path)?.settings)
}

pub fn load_with_notices(path: &Path) -> Result<Loaded, Error> {
    parse(path, &read(path)?)
}

fn unknown_key_notices(keys: &[String]) -> Vec<String> {
    let named = keys.iter().take(MAX_UNKNOWN_KEYS);
    let mut notices: Vec<_> = named.map(|key| unknown_key_notice(key)).collect();
    if keys.len() > MAX_UNKNOWN_KEYS {
        let more = keys.len() - MAX_UNKNOWN_KEYS;
        notices.push(format!("settings.toml has {more} more keys like that."));
    }
    notices
}

fn unknown_key_notice(key: &str) -> String {
    let notice =
        format!("settings.toml has the key {key}, which Errand does not know and ignores.");
    match closest_key(key) {
        Some(closest) => format!("{notice} Did you mean {closest}?"),
        None => notice,
    }
}

/// Finds the setting that is spelt most like the key, or else has its name in another table.
fn closest_key(key: &str) -> Option<String> {
    let defaults = Settings::default().entries();
    let known: Vec<_> = defaults.iter().map(|(key, _)| key.as_str()).collect();
    let lowercase = key.to_lowercase();
    if let Some(closest) =
        similar::get_close_matches(lowercase.as_str(), &known, 1, MIN_SIMILARITY).first()
    {
        return Some((*closest).into());
    }
    let name = key.rsplit('.').next()?;
    let mut namesakes = known.into_iter().filter(|other| {
        let other_name = other.rsplit('.').next().unwrap_or(other);
        spelling::is_same_key(name, other_name)
    });
    let first = namesakes.next()?;
    namesakes.next().is_none().then(|| first.into())
}

/// Whether the key names one setting, and not a table.
pub fn is_one_setting(typed_key: &str) -> bool {
    let Some(key) = spelling::known_key(typed_key) else {
        return false;
    };
    Settings::default()
        .entries()
        .iter()
        .any(|(other, _)| *other == key)
}

/// Lists the entries at or under a dotted key.
pub fn select(settings: &Settings, typed_key: &str) -> Result<Vec<(String, Value)>, Error> {
    let mut entries = settings.entries();
    if typed_key.trim().is_empty() {
        return Ok(entries);
    }
    let wanted =
        spelling::known_key(typed_key).ok_or_else(|| Error::UnknownKey(typed_key.into()))?;
    let prefix = format!("{wanted}.");
    entries.retain(|(key, _)| *key == wanted || key.starts_with(&prefix));
    Ok(entries)
}

/// A missing file reads as an empty one.
fn read(path: &Path) -> Result<String, Error> {
    let bytes = match fs::read(path) {
        Ok(bytes) => bytes,
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
        Err(cause) => return Err(Error::unusable(path, cause)),
    };
    match String::from_utf8(bytes) {
        // UTF-16 without a byte order mark passes for UTF-8 that is full of zeros.
        Ok(text) if !text.contains('\0') => Ok(text),
        _ => Err(Error::NotUtf8(path.into())),
    }
}

fn parse_toml<'a>(path: &Path, text: &'a str) -> Result<Document<&'a str>, Error> {
    Document::parse(text).map_err(|error| {
        let offset = error.span().map_or(0, |span| span.start);
        Error::broken(path, text, offset, error.message())
    })
}

fn parse(path: &Path, text: &str) -> Result<Loaded, Error> {
    let document = parse_toml(path, text)?;
    let contents = Contents::of(document.as_table())
        .map_err(|ambiguity| Error::ambiguous(path, text, ambiguity))?;
    let mut settings: Settings =
        serde_path_to_error::deserialize(&contents.values).map_err(|error| {
            let offset = contents.offset_of(&error.path().to_string());
            Error::broken(path, text, offset, &error.inner().to_string())
        })?;
    settings
        .search
        .respect_opting_out(&contents.values["search"]);

    let mut notices = unknown_key_notices(&contents.unknown_keys);
    let mut dead_rule = None;
    for (index, rule) in settings.rule.iter().enumerate() {
        let Err(mistake) = rule.check() else { continue };
        let error = Error::DeadRule {
            path: path.into(),
            line: line_at(text, contents.offset_of(&format!("{RULES}[{index}]"))),
            mistake,
        };
        if rule.effect != Effect::Allow && dead_rule.is_none() {
            dead_rule = Some(error);
        } else {
            notices.push(error.to_string());
        }
    }
    Ok(Loaded {
        settings,
        dead_rule,
        notices,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_saved_on_windows_reads_the_same() {
        let loaded = parse("s".as_ref(), "\u{feff}[computer]\r\non = true\r\n").unwrap();
        assert!(loaded.settings.computer.on);
    }

    #[test]
    fn keys_and_values_are_read_in_any_spelling() {
        let read = |text| parse("s".as_ref(), text).unwrap();
        let usual = read(
            "browser = {never_sites = ['a.org'], search_engine = 'duckduckgo', max_open = 2}\n\
             rule = [{effect = 'deny', url = 'b.org'}, {effect = 'ask'}]",
        );
        let respelt = read(
            "[Browser]\nNever-Sites = ['a.org']\nmax_open = 2\n\
             [browsers]\n'search engine' = 'Duck-Duck-Go'\nmaxOpen = 2\n\
             [[rules]]\nEffect = 'Deny'\nURL = 'b.org'\n[RULE]\neffect = 'ask'",
        );
        assert_eq!(respelt.settings, usual.settings);
        assert!(respelt.notices.is_empty());
    }

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, cause) in [
            (
                "[browser]\nmax_open = 2\nMax-Open = 3",
                "line 2 spells browser.max_open",
            ),
            ("[Browser]\nNever-Sites = [\n4]", "expected a string"),
            (
                "[[rules]]\neffect = 'ask'\n[[rules]]\ntool = 'a'",
                "missing field `effect`",
            ),
            (
                "\n\n[[rules]]\neffect = 'ask'\nsite = 'a'",
                "unknown field `site`",
            ),
        ] {
            let error = parse("s".as_ref(), text).err().unwrap();
            assert!(matches!(error, Error::Broken { line: 3, .. }), "{error}");
            assert!(error.to_string().contains(cause), "{error}");
        }
    }

    #[test]
    fn a_key_in_the_wrong_place_is_named() {
        for text in [
            "never_sites = []",
            "'browser.never_sites' = []",
            "network.Never-Sites = []",
        ] {
            let notices = parse("s".as_ref(), text).unwrap().notices;
            assert!(notices[0].ends_with("browser.never_sites?"), "{notices:?}");
        }
    }

    #[test]
    fn both_readers_are_told_to_mend_a_broken_file() {
        let error = Error::broken("s".as_ref(), "a\nb", 2, "no value\n");
        assert_eq!(
            error.to_string(),
            "s has a mistake on line 2: no value. Mend that line; the file is left as it is."
        );
        assert_eq!(error.words().person, error.to_string());
    }
}
