//! Where a vault entry may be typed. Its value leaves an [`Unlocked`] only through
//! [`Unlocked::release`].

use serde::{Deserialize, Serialize};

use super::address::Endpoint;
use super::fields::{Field, Secrecy};
use super::network::Rules;
use super::one_time_code::{NotASeed, Seed};
use super::sites::Site;
use crate::wording::{Worded, Words};

/// What an agent may know of an entry.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub hosts: Vec<Site>,
    /// An entry that is no password is a user name or the like, and may go into any field.
    pub is_password: bool,
    /// The value is the seed of one-time codes. Such an entry is a password too, for the sake of
    /// versions that know no seeds.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_seed: bool,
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
    NotACodeField(String),
    BadSeed(String, NotASeed),
    /// A script of the agent's may be listening to what is typed.
    AfterScript(String),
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
            Self::NotACodeField(name) => Words::same(format!(
                "The vault's \"{name}\" makes one-time codes, which go only into a field for a code."
            ))
            .advise("Nothing was typed."),
            Self::BadSeed(name, cause) => {
                Words::same(format!("The vault's \"{name}\" makes no code. {cause}"))
            }
            Self::AfterScript(name) => Words::same(format!(
                "The vault's \"{name}\" is not typed in a browser where a script has run."
            ))
            .advise("Close it with browser_tabs close_all, and open the page again."),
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

    /// How many more seconds its one-time code lasts, if it makes those. `time` is in seconds since 1970.
    pub fn seconds_left(&self, time: u64) -> Option<u64> {
        Some(self.seed()?.ok()?.seconds_left(time))
    }

    fn seed(&self) -> Option<Result<Seed, NotASeed>> {
        self.entry.is_seed.then(|| self.value.parse())
    }

    /// Gives the value, or a seed's code for this time, if it may go into this field. `address` is
    /// that of the field's own frame.
    pub fn release(
        &self,
        address: &str,
        field: &Field,
        rules: &Rules,
        time: u64,
    ) -> Result<String, Refusal> {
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

        if let Some(seed) = self.seed() {
            if !field.may_take_a_code() {
                return Err(Refusal::NotACodeField(self.name().into()));
            }
            let seed = seed.map_err(|cause| Refusal::BadSeed(self.name().into(), cause))?;
            return Ok(seed.code_at(time));
        }
        let takes_a_password = field.masked && field.secrecy() != Some(Secrecy::CardNumber);
        if self.entry.is_password && !takes_a_password {
            return Err(Refusal::NotAPasswordField(self.name().into()));
        }
        Ok(self.value.clone())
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
            is_seed: false,
        };
        let allowed = ["localhost:3000", "example.org:80"].map(|at| at.parse().unwrap());
        let rules = Rules {
            allowed: allowed.into(),
            ..Rules::default()
        };

        let unlocked = Unlocked::new(entry, "value".into());
        unlocked.release(address, field, &rules, 0)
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
