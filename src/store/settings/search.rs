//! The `[search]` and `[media]` tables of the settings.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::described::{Access, ShownFor};
use super::table::table;
use super::{Group, Risk, parsers};
use crate::guard::rules::PROVIDER_NAMES;
use crate::text::bare_name;

/// Naget's own client waits this long.
const NAGET_SECONDS: u64 = 45;

table! {
    pub struct Search in "search" {
        results: u64 {
            default: 20,
            parser: "parsers::within::<_, 1, 100>",
            risk: Risk::Harmless,
            group: Group::Search,
            name: "Results per search",
            meaning: "From 1 to 100.",
            hint: "20",
            access: Access::AlsoOnPhone,
        }

        /// Providers that it leaves out come last.
        order: Vec<String> {
            default: PROVIDER_NAMES.map(String::from).into(),
            parser: "provider_names",
            risk: Risk::Harmless,
            group: Group::OwnControl,
            name: "Order of providers",
            meaning: "The first that is on and answers is used.",
            access: Access::AlsoOnPhone,
        }
    }

    tables {
        #[serde(deserialize_with = "naget")]
        naget: Provider = Provider { timeout: NAGET_SECONDS, ..Provider::switched_on() },
        searxng: Provider = Provider::default(),
        brave: Provider = Provider::default(),
        #[serde(deserialize_with = "on_by_default")]
        exa: Provider = Provider::switched_on(),
        #[serde(deserialize_with = "on_by_default")]
        parallel: Provider = Provider::switched_on(),
        #[serde(deserialize_with = "on_by_default")]
        tavily: Provider = Provider::switched_on(),
        openai: Provider = Provider::default(),
        #[serde(deserialize_with = "on_by_default")]
        duckduckgo: Provider = Provider::switched_on(),
    }
}

table! {
    pub struct Provider in "search.*" {
        on: bool {
            default: false,
            risk: Risk::WhenSwitchedOn,
            group: Group::OwnControl,
            name: "Use this provider",
            access: Access::AlsoOnPhone,
        }

        address: String {
            default: String::new(),
            parser: "parsers::web_address",
            // An emptied address is the provider's own, so searches go somewhere else then too.
            risk: Risk::AnyChange,
            group: Group::Provider,
            name: "Address",
            meaning: "Empty for the provider's own.",
            hint: "https://",
            position: 2,
        }

        address_env: String {
            default: String::new(),
            parser: "parsers::variable_name",
            risk: Risk::AnyChange,
            group: Group::ProviderAdvanced,
            name: "Address from a variable",
            meaning: "Used in place of the address.",
            hint: "NAME",
        }

        key_env: String {
            default: String::new(),
            parser: "parsers::variable_name",
            risk: Risk::WhenAnotherIsNamed,
            group: Group::ProviderAdvanced,
            name: "Key from a variable",
            meaning: "Used in place of the saved key.",
            hint: "NAME",
            position: 4,
            shown_for: ShownFor::AllBut("search.duckduckgo"),
        }

        /// The end of the key that is in the keychain. It is empty if no key is saved.
        key_hint: String {
            default: String::new(),
            // A provider's first key also switches it on, and `Change` counts that as loosening.
            risk: Risk::Harmless,
            group: Group::Provider,
            name: "Key",
            meaning: "The key is kept in your system's keychain, and only its end here.",
            hint: "Paste a key",
            access: Access::PersonOnly,
            position: 1,
            shown_for: ShownFor::AllBut("search.duckduckgo"),
        }

        model: String {
            default: String::new(),
            parser: "parsers::trimmed",
            risk: Risk::Harmless,
            group: Group::Provider,
            name: "Model",
            meaning: "Only OpenAI has one.",
            hint: "Chosen from your account's",
            position: 3,
            shown_for: ShownFor::Only("search.openai"),
        }

        timeout: u64 {
            default: 30,
            parser: "parsers::within::<_, 1, 120>",
            risk: Risk::Harmless,
            group: Group::ProviderAdvanced,
            name: "Seconds to wait",
            meaning: "From 1 to 120.",
            hint: "30",
        }
    }
}

table! {
    pub struct Media in "media" {
        contact: String {
            default: String::new(),
            parser: "parsers::trimmed",
            risk: Risk::Harmless,
            group: Group::Media,
            name: "Your contact for Wikimedia",
            meaning: "An address or e-mail. Without one it allows few calls, and may refuse pictures.",
        }

        wikipedia: String {
            default: "https://en.wikipedia.org".into(),
            parser: "parsers::web_address",
            risk: Risk::AnyChange,
            group: Group::SearchAdvanced,
            name: "Wikipedia",
            meaning: "Where pictures are looked up.",
            hint: "https://",
        }

        youtube: String {
            default: "https://www.youtube.com".into(),
            parser: "parsers::web_address",
            risk: Risk::AnyChange,
            group: Group::SearchAdvanced,
            name: "YouTube",
            meaning: "Where videos are checked.",
            hint: "https://",
        }
    }
}

impl Search {
    /// The providers that start on, and did not in Errand 0.1.
    pub(in crate::store) const LATER_DEFAULTS: [&str; 3] = ["exa", "parallel", "tavily"];

    pub fn providers(&self) -> impl Iterator<Item = (&'static str, &Provider)> {
        PROVIDER_NAMES.into_iter().zip([
            &self.naget,
            &self.searxng,
            &self.brave,
            &self.exa,
            &self.parallel,
            &self.tavily,
            &self.openai,
            &self.duckduckgo,
        ])
    }

    pub fn provider(&self, name: &str) -> Option<&Provider> {
        self.providers()
            .find(|(known, _)| *known == name)
            .map(|(_, provider)| provider)
    }

    /// Errand 0.1 started with Naget and DuckDuckGo alone. Whoever switched both off wants no
    /// search to go to a service that they did not choose, so the others then start off too.
    /// `written` is the file's `search` table.
    pub(in crate::store) fn respect_opting_out(&mut self, written: &Value) {
        if self.naget.on || self.duckduckgo.on {
            return;
        }
        let providers = [&mut self.exa, &mut self.parallel, &mut self.tavily];
        for (name, provider) in Self::LATER_DEFAULTS.into_iter().zip(providers) {
            provider.on &= !written[name]["on"].is_null();
        }
    }

    /// Names the provider that gets from `new` the key or address that it could not work without.
    pub(in crate::store) fn completed_by(&self, new: &Self) -> Option<&'static str> {
        for ((name, before), (_, after)) in self.providers().zip(new.providers()) {
            if !before.is_complete(name) && after.is_complete(name) {
                return Some(name);
            }
        }
        None
    }
}

impl Provider {
    fn switched_on() -> Self {
        Self {
            on: true,
            ..Self::default()
        }
    }

    fn is_complete(&self, name: &str) -> bool {
        match name {
            "searxng" => !self.address.is_empty() || !self.address_env.is_empty(),
            _ => !self.key_env.is_empty() || !self.key_hint.is_empty(),
        }
    }
}

/// Reads the table of a provider that stays on unless the table says otherwise.
fn on_by_default<'de, D: Deserializer<'de>>(source: D) -> Result<Provider, D::Error> {
    with_defaults(source, [("on", true.into())])
}

fn naget<'de, D: Deserializer<'de>>(source: D) -> Result<Provider, D::Error> {
    with_defaults(
        source,
        [("on", true.into()), ("timeout", NAGET_SECONDS.into())],
    )
}

fn with_defaults<'de, D: Deserializer<'de>>(
    source: D,
    defaults: impl IntoIterator<Item = (&'static str, Value)>,
) -> Result<Provider, D::Error> {
    let mut table = Map::deserialize(source)?;
    for (key, value) in defaults {
        table.entry(key).or_insert(value);
    }
    serde_json::from_value(Value::Object(table)).map_err(D::Error::custom)
}

fn provider_names<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<String>, D::Error> {
    let mut names = Vec::new();
    for typed in Vec::<String>::deserialize(source)? {
        let name = bare_name(&typed);
        if !PROVIDER_NAMES.contains(&name.as_str()) {
            let known = PROVIDER_NAMES.join(", ");
            return Err(D::Error::custom(format!("\"{typed}\" is none of {known}")));
        }
        names.push(name);
    }
    Ok(names)
}
