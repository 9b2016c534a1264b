//! Where a vault entry may be typed. Its value leaves an [`Unlocked`] only through [`Unlocked::release`].

use serde::{Deserialize, Serialize};

use super::address::Endpoint;
use super::fields::{Field, Secrecy};
use super::network::Rules;
use super::sites::Site;
use crate::wording::{Worded, Words};

/// What an agent may know of an entry.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub hosts: Vec<Site>,
    /// Otherwise it is a user name or the like, and may go into any field.
    pub is_password: bool,
}

pub struct Unlocked {
    entry: Entry,
    value: String,
}

/// Why a value was not typed. Each variant holds the entry's name.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Refusal {
    OtherHost {
        name: String,
        hosts: String,
        place: String,
    },
    Unencrypted(String),
    NotAPasswordField(String),
}

impl Worded for Refusal {
    fn words(&self) -> Words {
        match self {
            Self::OtherHost { name, hosts, place } => Words::same(format!(
                "The vault's \"{name}\" is for {hosts}, and this field is on {place}."
            ))
            .advise("Nothing was typed; tell the person."),
            Self::Unencrypted(name) => Words::same(format!(
                "The vault's \"{name}\" goes only into https pages and allowed local ones."
            ))
            .advise("Nothing was typed."),
            Self::NotAPasswordField(name) => Words::same(format!(
                "The vault's \"{name}\" is a password, and goes only into a password field."
            ))
            .advise("Nothing was typed."),
        }
    }
}

impl Entry {
    pub fn host_list(&self) -> String {
        self.hosts
            .iter()
            .map(Site::to_string)
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub fn is_for(&self, address: &str) -> bool {
        let endpoint = Endpoint::at(address);
        endpoint.is_some_and(|endpoint| self.hosts.iter().any(|host| host.is(&endpoint.host)))
    }
}

impl Unlocked {
    pub fn new(entry: Entry, value: String) -> Self {
        Self { entry, value }
    }

    pub fn name(&self) -> &str {
        &self.entry.name
    }

    /// `address` is that of the field's own frame.
    pub fn release(&self, address: &str, field: &Field, rules: &Rules) -> Result<&str, Refusal> {
        let name = self.entry.name.clone();
        let endpoint = Endpoint::at(address);
        let Some(endpoint) = endpoint.clone().filter(|_| self.entry.is_for(address)) else {
            let place = endpoint.map_or_else(
                || "a page with no host".into(),
                |endpoint| endpoint.host.to_string(),
            );
            return Err(Refusal::OtherHost {
                name,
                hosts: self.entry.host_list(),
                place,
            });
        };
        let allowed_local = endpoint.is_local_by_name() && rules.allows_local(&endpoint);
        if !address.starts_with("https:") && !allowed_local {
            return Err(Refusal::Unencrypted(name));
        }
        if self.entry.is_password
            && !(field.masked
                && field
                    .secrecy()
                    .is_some_and(|secrecy| secrecy != Secrecy::CardNumber))
        {
            return Err(Refusal::NotAPasswordField(name));
        }
        Ok(&self.value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn release(address: &str, masked: bool) -> Result<String, Refusal> {
        let hosts = ["example.org", "localhost"]
            .map(|host| host.parse().unwrap())
            .into();
        let entry = Unlocked::new(
            Entry {
                name: "club".into(),
                hosts,
                is_password: true,
            },
            "value".into(),
        );
        let rules = Rules {
            public_only: true,
            allowed: ["localhost:3000", "example.org:80"]
                .map(|at| at.parse().unwrap())
                .into(),
            ..Rules::default()
        };
        let field = Field {
            kind: "text".into(),
            hints: "Password".into(),
            masked,
            ..Field::default()
        };
        entry.release(address, &field, &rules).map(str::to_owned)
    }

    #[test]
    fn a_password_goes_only_to_its_hosts_encrypted_and_masked() {
        for address in [
            "https://example.org/in",
            "https://www.example.org",
            "http://localhost:3000",
        ] {
            assert_eq!(release(address, true).unwrap(), "value");
        }
        for address in [
            "https://example.org.evil.test",
            "https://users.example.org",
            "https://example.org@evil.test",
            "about:srcdoc",
        ] {
            assert!(
                matches!(release(address, true), Err(Refusal::OtherHost { .. })),
                "{address}"
            );
        }
        for address in ["http://example.org", "http://localhost:3001"] {
            assert!(
                matches!(release(address, true), Err(Refusal::Unencrypted(_))),
                "{address}"
            );
        }
        assert!(matches!(
            release("https://example.org", false),
            Err(Refusal::NotAPasswordField(_))
        ));
    }
}
