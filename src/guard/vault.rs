//! Where a vault entry may be typed. Its value leaves an [`Unlocked`] only through
//! [`Unlocked::release`].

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
    /// An entry that is no password is a user name or the like, and may go into any field.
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
        let hosts: Vec<_> = self.hosts.iter().map(Site::to_string).collect();
        hosts.join(", ")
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

    /// Gives the value if it may go into this field. `address` is that of the field's own frame.
    pub fn release(&self, address: &str, field: &Field, rules: &Rules) -> Result<&str, Refusal> {
        let Some(endpoint) = Endpoint::at(address) else {
            return Err(self.refuse_host("a page with no host".into()));
        };
        if !self.entry.is_for(address) {
            return Err(self.refuse_host(endpoint.host.to_string()));
        }

        let is_allowed_local = endpoint.is_local_by_name() && rules.allows_local(&endpoint);
        if !address.starts_with("https:") && !is_allowed_local {
            return Err(Refusal::Unencrypted(self.name().into()));
        }

        let takes_a_password = field.masked && field.secrecy() != Some(Secrecy::CardNumber);
        if self.entry.is_password && !takes_a_password {
            return Err(Refusal::NotAPasswordField(self.name().into()));
        }
        Ok(&self.value)
    }

    fn refuse_host(&self, place: String) -> Refusal {
        Refusal::OtherHost {
            name: self.name().into(),
            hosts: self.entry.host_list(),
            place,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn password_field() -> Field {
        Field {
            kind: "text".into(),
            hints: "Password".into(),
            masked: true,
            ..Field::default()
        }
    }

    fn release(address: &str, field: &Field) -> Result<String, Refusal> {
        let hosts = ["example.org", "localhost"].map(|host| host.parse().unwrap());
        let entry = Entry {
            name: "club".into(),
            hosts: hosts.into(),
            is_password: true,
        };
        let allowed = ["localhost:3000", "example.org:80"].map(|at| at.parse().unwrap());
        let rules = Rules {
            allowed: allowed.into(),
            ..Rules::default()
        };

        let unlocked = Unlocked::new(entry, "value".into());
        unlocked.release(address, field, &rules).map(str::to_owned)
    }

    #[test]
    fn a_password_goes_only_to_its_hosts_encrypted_and_masked() {
        let masked = password_field();
        for address in [
            "https://example.org/in",
            "https://www.example.org",
            "http://localhost:3000",
        ] {
            assert_eq!(release(address, &masked).unwrap(), "value");
        }
        for address in [
            "https://example.org.evil.test",
            "https://users.example.org",
            "https://example.org@evil.test",
            "about:srcdoc",
        ] {
            assert!(
                matches!(release(address, &masked), Err(Refusal::OtherHost { .. })),
                "{address}"
            );
        }
        for address in ["http://example.org", "http://localhost:3001"] {
            assert!(
                matches!(release(address, &masked), Err(Refusal::Unencrypted(_))),
                "{address}"
            );
        }

        let unmasked = Field {
            masked: false,
            ..masked
        };
        assert!(matches!(
            release("https://example.org", &unmasked),
            Err(Refusal::NotAPasswordField(_))
        ));
    }
}
