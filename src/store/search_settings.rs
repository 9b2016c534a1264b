//! The `[search]` and `[media]` tables of the settings.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::values::{trimmed, variable, web_address, within};

const NAMES: [&str; 6] = ["naget", "searxng", "brave", "exa", "openai", "duckduckgo"];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Search {
    #[serde(deserialize_with = "within::<_, 1, 100>")]
    pub results: u64,
    /// Providers that it leaves out come last.
    #[serde(deserialize_with = "names")]
    pub order: Vec<String>,
    #[serde(deserialize_with = "on_unless_said")]
    pub naget: Provider,
    pub searxng: Provider,
    pub brave: Provider,
    pub exa: Provider,
    pub openai: Provider,
    #[serde(deserialize_with = "on_unless_said")]
    pub duckduckgo: Provider,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Provider {
    pub on: bool,
    #[serde(deserialize_with = "web_address")]
    pub address: String,
    #[serde(deserialize_with = "variable")]
    pub address_env: String,
    #[serde(deserialize_with = "variable")]
    pub key_env: String,
    /// The end of the key that is in the keychain. Empty if none is.
    pub key_hint: String,
    /// Only OpenAI has one.
    #[serde(deserialize_with = "trimmed")]
    pub model: String,
    #[serde(deserialize_with = "within::<_, 1, 120>")]
    pub timeout: u64,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Media {
    /// An address or e-mail for Wikimedia, which then allows more calls.
    #[serde(deserialize_with = "trimmed")]
    pub contact: String,
    #[serde(deserialize_with = "web_address")]
    pub wikipedia: String,
    #[serde(deserialize_with = "web_address")]
    pub youtube: String,
}

impl Default for Search {
    fn default() -> Self {
        let [naget, searxng, brave, exa, openai, duckduckgo] =
            [true, false, false, false, false, true].map(|on| Provider {
                on,
                ..Provider::default()
            });
        Self {
            results: 20,
            order: NAMES.map(String::from).into(),
            naget,
            searxng,
            brave,
            exa,
            openai,
            duckduckgo,
        }
    }
}

impl Default for Provider {
    fn default() -> Self {
        let (address, address_env, key_env, key_hint, model) = Default::default();
        Self {
            on: false,
            address,
            address_env,
            key_env,
            key_hint,
            model,
            timeout: 30,
        }
    }
}

impl Default for Media {
    fn default() -> Self {
        Self {
            contact: String::new(),
            wikipedia: "https://en.wikipedia.org".into(),
            youtube: "https://www.youtube.com".into(),
        }
    }
}

impl Search {
    pub fn providers(&self) -> impl Iterator<Item = (&'static str, &Provider)> {
        NAMES.into_iter().zip([
            &self.naget,
            &self.searxng,
            &self.brave,
            &self.exa,
            &self.openai,
            &self.duckduckgo,
        ])
    }

    pub fn provider(&self, name: &str) -> Option<&Provider> {
        self.providers()
            .find(|(known, _)| *known == name)
            .map(|(_, provider)| provider)
    }

    /// Whether `new` sends searches or keys somewhere else, or reads another variable.
    pub(super) fn is_redirected_by(&self, new: &Self) -> bool {
        // An emptied address is the provider's own, which is somewhere else too.
        self.providers()
            .zip(new.providers())
            .any(|((_, old), (_, new))| {
                (new.on && !old.on)
                    || (&old.address, &old.address_env) != (&new.address, &new.address_env)
                    || (old.key_env != new.key_env && !new.key_env.is_empty())
            })
    }

    /// The provider that gets from `new` what it could not work without.
    pub(super) fn completed_by(&self, new: &Self) -> Option<&'static str> {
        let is_ready = |name: &str, provider: &Provider| match name {
            "searxng" => !provider.address.is_empty() || !provider.address_env.is_empty(),
            _ => !provider.key_env.is_empty() || !provider.key_hint.is_empty(),
        };
        self.providers()
            .zip(new.providers())
            .find(|((name, old), (_, new))| !is_ready(name, old) && is_ready(name, new))
            .map(|((name, _), _)| name)
    }
}

fn on_unless_said<'de, D: Deserializer<'de>>(source: D) -> Result<Provider, D::Error> {
    let mut table = Map::deserialize(source)?;
    table.entry("on").or_insert(true.into());
    serde_json::from_value(Value::Object(table)).map_err(D::Error::custom)
}

fn names<'de, D: Deserializer<'de>>(source: D) -> Result<Vec<String>, D::Error> {
    let known = |typed: String| {
        Some(typed.trim().to_lowercase())
            .filter(|name| NAMES.contains(&&**name))
            .ok_or_else(|| D::Error::custom(format!("\"{typed}\" is none of {}", NAMES.join(", "))))
    };
    Vec::<String>::deserialize(source)?
        .into_iter()
        .map(known)
        .collect()
}
