//! What `settings.toml` can say. Every key is optional.

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use super::agent_settings::{Agents, Model};
pub use super::search_settings::{Media, Provider, Search};
use super::values::{choice, chord, command, ip_address, local, trimmed, web_address, within};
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
    pub agents: Agents,
    /// The Custom agent's.
    pub model: Model,
    /// Answers questions about long pages.
    pub helper: Model,
    pub phone: Phone,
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
    /// Where Chrome for Testing's versions are listed.
    #[serde(deserialize_with = "web_address")]
    pub download_index: String,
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
    /// Reads aloud what it gets on stdin. Empty: the system's voice.
    #[serde(deserialize_with = "command")]
    pub speech_command: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Phone {
    pub on: bool,
    /// Empty: this computer's first on a private network.
    #[serde(deserialize_with = "ip_address")]
    pub address: String,
    /// 0: any that is free.
    #[serde(deserialize_with = "within::<_, 0, 65_535>")]
    pub port: u64,
    /// The name that the person's certificate is for. Empty: the address.
    #[serde(deserialize_with = "trimmed")]
    pub host: String,
    /// PEM files. Empty: a certificate that Errand makes.
    #[serde(deserialize_with = "trimmed")]
    pub certificate: String,
    #[serde(deserialize_with = "trimmed")]
    pub private_key: String,
}

impl Default for Phone {
    fn default() -> Self {
        let (address, host, certificate, private_key) = Default::default();
        Self {
            on: false,
            address,
            port: 7_447,
            host,
            certificate,
            private_key,
        }
    }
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
        Self {
            theme: Theme::System,
            notifications: true,
            speech_command: String::new(),
        }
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
            download_index:
                "https://googlechromelabs.github.io/chrome-for-testing/last-known-good-versions-with-downloads.json"
                    .into(),
        }
    }
}

impl Default for Network {
    fn default() -> Self {
        Self {
            public_only: true,
            allow_local: Vec::new(),
            ask_at_every_redirect: false,
        }
    }
}

impl Settings {
    /// Every dotted key with its value.
    pub fn entries(&self) -> Vec<(String, Value)> {
        flattened(serde_json::to_value(self).unwrap_or_default())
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
            || (&self.media.wikipedia, &self.media.youtube)
                != (&new.media.wikipedia, &new.media.youtube)
            || self.rule != new.rule
            || self.model.is_redirected_by(&new.model)
            || self.helper.is_redirected_by(&new.helper)
            || gains(&self.agents.commands, &new.agents.commands)
            || names_another(&self.general.speech_command, &new.general.speech_command)
            || was.download_index != is.download_index
            || (self.phone != new.phone && (new.phone.on || !self.phone.on))
            || (self.network.ask_at_every_redirect && !new.network.ask_at_every_redirect)
            || (is.screenshots && !was.screenshots)
            || (!was.only_sites.is_empty()
                && (is.only_sites.is_empty() || gains(&was.only_sites, &is.only_sites)))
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

/// Each value that is no table, by its dotted key.
pub(super) fn flattened(tables: Value) -> Vec<(String, Value)> {
    let Value::Object(table) = tables else {
        return vec![(String::new(), tables)];
    };
    let under = |(name, value): (String, Value)| {
        flattened(value).into_iter().map(move |(key, value)| {
            (
                format!("{name}.{key}").trim_end_matches('.').to_owned(),
                value,
            )
        })
    };
    table.into_iter().flat_map(under).collect()
}
