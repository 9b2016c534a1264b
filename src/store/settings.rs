//! What `settings.toml` can say. Every key is optional.

use errand_platform::stop_key::Chord;
use serde::de::{DeserializeOwned, Error as _, IntoDeserializer};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

pub use super::search_settings::{Media, Provider, Search};
use crate::guard::address::Endpoint;
use crate::guard::apps;
use crate::guard::rules::Rule;
use crate::guard::sites::Site;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub search: Search,
    pub media: Media,
    pub browser: Browser,
    pub network: Network,
    pub computer: Computer,
    pub general: General,
    pub rule: Vec<Rule>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Browser {
    pub on: bool,
    /// Empty: the best one found.
    #[serde(deserialize_with = "trimmed")]
    pub executable: String,
    pub show_window: bool,
    pub screenshots: bool,
    pub only_sites: Vec<Site>,
    pub never_sites: Vec<Site>,
    #[serde(deserialize_with = "choice")]
    pub ask_before: AskBefore,
    /// Where sending needs no ask.
    pub always_send_on: Vec<Site>,
    #[serde(deserialize_with = "choice")]
    pub dialogs: Answerer,
    #[serde(deserialize_with = "local")]
    pub test_sites: Vec<Endpoint>,
    #[serde(deserialize_with = "choice")]
    pub search_engine: SearchEngine,
    #[serde(deserialize_with = "within::<_, 1, 64>")]
    pub max_open: u64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum AskBefore {
    Paying,
    Sending,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Answerer {
    Person,
    Agent,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SearchEngine {
    DuckDuckGo,
    Google,
    Bing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Network {
    pub public_only: bool,
    pub allow_local: Vec<Endpoint>,
    /// Otherwise a redirect within a site, or to https, keeps the yes that a rule asked for.
    pub ask_at_every_redirect: bool,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Computer {
    pub on: bool,
    /// Empty: the system's default.
    #[serde(deserialize_with = "chord")]
    pub stop_key: String,
    pub never_apps: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct General {
    #[serde(deserialize_with = "choice")]
    pub theme: Theme,
    pub notifications: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    System,
    Light,
    Dark,
}

impl Default for General {
    fn default() -> Self {
        Self { theme: Theme::System, notifications: true }
    }
}

impl Default for Computer {
    fn default() -> Self {
        Self {
            on: false,
            stop_key: String::new(),
            never_apps: apps::NEVER_BY_DEFAULT.lines().map(String::from).collect(),
        }
    }
}

impl Default for Browser {
    fn default() -> Self {
        Self {
            on: true,
            executable: String::new(),
            show_window: false,
            screenshots: true,
            only_sites: Vec::new(),
            never_sites: Vec::new(),
            ask_before: AskBefore::Paying,
            always_send_on: Vec::new(),
            dialogs: Answerer::Person,
            test_sites: Vec::new(),
            search_engine: SearchEngine::DuckDuckGo,
            max_open: 8,
        }
    }
}

impl Default for Network {
    fn default() -> Self {
        Self { public_only: true, allow_local: Vec::new(), ask_at_every_redirect: false }
    }
}

impl Settings {
    /// Every dotted key with its value.
    pub fn entries(&self) -> Vec<(String, Value)> {
        fn flatten(key: &str, value: Value, entries: &mut Vec<(String, Value)>) {
            match value {
                Value::Object(table) => {
                    table.into_iter().for_each(|(name, value)| flatten(&format!("{key}.{name}"), value, entries))
                }
                value => entries.push((key.trim_start_matches('.').to_owned(), value)),
            }
        }
        let mut entries = Vec::new();
        flatten("", serde_json::to_value(self).unwrap_or_default(), &mut entries);
        entries
    }

    /// Whether going from these settings to `new` lets an agent do more, or makes it harder to stop.
    pub fn is_loosened_by(&self, new: &Self) -> bool {
        fn gains<T: PartialEq>(old: &[T], new: &[T]) -> bool {
            new.iter().any(|entry| !old.contains(entry))
        }
        let names_another = |old: &str, new: &str| old != new && !new.is_empty();
        let (was, is) = (&self.browser, &new.browser);
        (is.on && !was.on)
            || self.search.is_redirected_by(&new.search)
            || (&self.media.wikipedia, &self.media.youtube) != (&new.media.wikipedia, &new.media.youtube)
            || self.rule != new.rule
            || (self.network.ask_at_every_redirect && !new.network.ask_at_every_redirect)
            || (is.screenshots && !was.screenshots)
            || (!was.only_sites.is_empty() && (is.only_sites.is_empty() || gains(&was.only_sites, &is.only_sites)))
            || gains(&is.never_sites, &was.never_sites)
            || (was.ask_before, is.ask_before) == (AskBefore::Sending, AskBefore::Paying)
            || gains(&was.always_send_on, &is.always_send_on)
            || (was.dialogs, is.dialogs) == (Answerer::Person, Answerer::Agent)
            || gains(&was.test_sites, &is.test_sites)
            || gains(&new.computer.never_apps, &self.computer.never_apps)
            || names_another(&self.browser.executable, &new.browser.executable)
            || (self.network.public_only && !new.network.public_only)
            || gains(&self.network.allow_local, &new.network.allow_local)
            || (new.computer.on && !self.computer.on)
            || self.computer.stop_key != new.computer.stop_key
    }
}

pub(super) fn trimmed<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    Ok(String::deserialize(source)?.trim().to_owned())
}

fn chord<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let text = trimmed(source)?;
    Chord::parse(&text).map_err(D::Error::custom)?;
    Ok(text)
}

fn choice<'de, D: Deserializer<'de>, T: DeserializeOwned>(source: D) -> Result<T, D::Error> {
    T::deserialize(trimmed(source)?.to_lowercase().into_deserializer())
}

fn local<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<Endpoint>, D::Error> {
    let endpoints = Vec::<Endpoint>::deserialize(source)?;
    match endpoints.iter().find(|endpoint| !endpoint.is_local_by_name()) {
        Some(public) => Err(D::Error::custom(format!("{public} is not a local address such as localhost:3000"))),
        None => Ok(endpoints),
    }
}

pub(super) fn within<'de, D: Deserializer<'de>, const LEAST: u64, const MOST: u64>(source: D) -> Result<u64, D::Error> {
    let number = u64::deserialize(source)?;
    if (LEAST..=MOST).contains(&number) {
        Ok(number)
    } else {
        Err(D::Error::custom(format!("it takes {LEAST} to {MOST}")))
    }
}
