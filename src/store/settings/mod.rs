//! What `settings.toml` can say. Every key is optional.
//!
//! A setting is one entry in the `table!` of its table, and `table.rs` explains the parts of an
//! entry. The file format, the window, the phone, the manual and the check for changes that need
//! the person's approval all follow from that entry.

mod agents;
mod browser;
mod computer;
pub mod described;
mod general;
mod group;
mod parsers;
mod phone;
mod risk;
mod search;
mod table;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::agents::{Agents, Model};
pub use self::browser::{Answerer, AskBefore, Browser, Network, SearchEngine};
pub use self::computer::Computer;
use self::described::{Access, Description, ListFormat};
pub use self::general::{General, NotifyFormat, Theme};
pub use self::group::Group;
pub use self::phone::Phone;
pub use self::risk::Risk;
pub use self::search::{Media, Provider, Search};
use crate::guard::rules::Rule;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub search: Search,
    pub media: Media,
    pub browser: Browser,
    pub network: Network,
    pub computer: Computer,
    pub agents: Agents,
    /// The model that the Custom agent runs on.
    pub model: Model,
    /// The model that answers questions about long pages.
    pub helper: Model,
    pub phone: Phone,
    pub general: General,
    pub rule: Vec<Rule>,
}

/// Every table must be listed here, since a key that has no description cannot be changed.
const DESCRIPTIONS: &[&[Description]] = &[
    Search::DESCRIPTIONS,
    Provider::DESCRIPTIONS,
    Media::DESCRIPTIONS,
    Browser::DESCRIPTIONS,
    Network::DESCRIPTIONS,
    Computer::DESCRIPTIONS,
    Agents::DESCRIPTIONS,
    Model::DESCRIPTIONS,
    Phone::DESCRIPTIONS,
    General::DESCRIPTIONS,
    &[RULES],
];

/// This is the only setting that is in no table.
const RULES: Description = Description {
    meaning: "Allow, ask about or deny a tool, an address or a provider.",
    list_format: ListFormat::RulesInJson,
    ..Description::new("rule", "Rules", Risk::AnyChange, Group::OwnControl)
};

impl Settings {
    /// The names of the variables that keys and addresses are taken from.
    pub fn variables(&self) -> Vec<&str> {
        let mut names = vec![&*self.model.key_env, &self.helper.key_env];
        for (_, provider) in self.search.providers() {
            names.extend([&*provider.key_env, &provider.address_env]);
        }
        names.retain(|name| !name.is_empty());
        names
    }

    /// Lists every dotted key with its value.
    pub fn entries(&self) -> Vec<(String, Value)> {
        flatten(serde_json::to_value(self).unwrap_or_default())
    }
}

/// Whether a paired phone may see and change the setting. The key must be spelt exactly.
pub fn is_offered_on_phone(key: &str) -> bool {
    described::of(key).is_some_and(|setting| setting.access == Access::AlsoOnPhone)
}

/// Lists each value that is not a table, by its dotted key.
fn flatten(value: Value) -> Vec<(String, Value)> {
    let Value::Object(table) = value else {
        return vec![(String::new(), value)];
    };
    let mut entries = Vec::new();
    for (name, inner) in table {
        for (inner_key, value) in flatten(inner) {
            let key = format!("{name}.{inner_key}");
            entries.push((key.trim_end_matches('.').to_owned(), value));
        }
    }
    entries
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_key_has_a_description_and_every_description_a_key() {
        let mut used = BTreeSet::new();
        for (key, _) in Settings::default().entries() {
            let setting = described::of(&key).unwrap_or_else(|| panic!("{key} is not declared"));
            used.insert(setting.key);
        }
        let declared: BTreeSet<_> = described::ALL.iter().map(|setting| setting.key).collect();
        assert_eq!(used, declared);
    }

    #[test]
    fn a_phone_is_offered_only_what_says_so_however_a_key_is_spelt() {
        for key in ["browser.on", "search.brave.on", "network.allow_local"] {
            assert!(is_offered_on_phone(key), "{key}");
        }
        for key in [
            "browser.executable",
            "browser.Executable",
            "browser.executable ",
            "browser.download-index",
            "browser.unknown",
            "search.brave.address",
            "computer.on",
            "phone.on",
            "rule",
        ] {
            assert!(!is_offered_on_phone(key), "{key}");
        }
    }

    #[test]
    fn saved_keys_and_the_phone_table_are_for_the_person_only() {
        for setting in described::ALL.iter() {
            if setting.key.starts_with("phone.") || setting.key.ends_with(".key_hint") {
                assert_eq!(setting.access, Access::PersonOnly, "{}", setting.key);
            }
        }
    }
}
