//! What `settings.toml` can say. Every key is optional.

use errand_platform::stop_key::Chord;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::guard::address::Endpoint;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub browser: Browser,
    pub network: Network,
    pub computer: Computer,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Browser {
    pub on: bool,
    /// Empty: the best one found.
    #[serde(deserialize_with = "trimmed")]
    pub executable: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Network {
    pub public_only: bool,
    pub allow_local: Vec<Endpoint>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Computer {
    pub on: bool,
    /// Empty: the system's default.
    #[serde(deserialize_with = "chord")]
    pub stop_key: String,
}

impl Default for Browser {
    fn default() -> Self {
        Self { on: true, executable: String::new() }
    }
}

impl Default for Network {
    fn default() -> Self {
        Self { public_only: true, allow_local: Vec::new() }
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
        (new.browser.on && !self.browser.on)
            || names_another(&self.browser.executable, &new.browser.executable)
            || (self.network.public_only && !new.network.public_only)
            || gains(&self.network.allow_local, &new.network.allow_local)
            || (new.computer.on && !self.computer.on)
            || self.computer.stop_key != new.computer.stop_key
    }
}

fn trimmed<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    Ok(String::deserialize(source)?.trim().to_owned())
}

fn chord<'de, D: Deserializer<'de>>(source: D) -> Result<String, D::Error> {
    let text = trimmed(source)?;
    Chord::parse(&text).map_err(serde::de::Error::custom)?;
    Ok(text)
}
