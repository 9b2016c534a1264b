//! All that a job may use while nobody watches.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::Routine;
use crate::guard::address::{self, Endpoint};
use crate::guard::sites::Site;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Uses {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sites: Vec<Site>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub local_addresses: Vec<Endpoint>,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub profiles: BTreeSet<String>,
    /// The names of vault entries.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub vault: BTreeSet<String>,
    /// The names of the controls with which it sends, posts or deletes.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub sends: BTreeSet<String>,
}

impl Uses {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    pub fn is_within(&self, granted: &Self) -> bool {
        self.sites.iter().all(|site| granted.sites.contains(site))
            && self
                .local_addresses
                .iter()
                .all(|local| granted.local_addresses.contains(local))
            && self.profiles.is_subset(&granted.profiles)
            && self.vault.is_subset(&granted.vault)
            && self.sends.is_subset(&granted.sends)
    }

    pub fn has_vault_entry(&self, name: &str) -> bool {
        let plain = |name: &str| crate::text::squeeze(name).to_lowercase();
        self.vault.iter().any(|own| plain(own) == plain(name))
    }

    pub fn add_local_address(&mut self, endpoint: Endpoint) {
        if !self.local_addresses.contains(&endpoint) {
            self.local_addresses.push(endpoint);
        }
    }

    fn add_address(&mut self, typed: &str) {
        let Some(endpoint) = address::parse(typed)
            .ok()
            .and_then(|url| Endpoint::of(&url))
        else {
            return;
        };
        let site = Site::of(&endpoint.host);
        if !self.sites.contains(&site) {
            self.sites.push(site);
        }
        if endpoint.is_local_by_name() {
            self.add_local_address(endpoint);
        }
    }

    /// Gives a line such as "Sites: example.org" for each kind that has entries.
    pub fn lines(&self) -> Vec<String> {
        fn line<T: ToString>(kind: &str, entries: impl IntoIterator<Item = T>) -> Option<String> {
            let entries: Vec<_> = entries
                .into_iter()
                .map(|entry| crate::text::squeeze(&entry.to_string()))
                .collect();
            (!entries.is_empty()).then(|| format!("{kind}: {}", entries.join(", ")))
        }
        let lines = [
            line("Sites", &self.sites),
            line("Local addresses", &self.local_addresses),
            line("Profile", &self.profiles),
            line("Vault entries", &self.vault),
            line(
                "Sends with",
                self.sends.iter().map(|name| format!("“{name}”")),
            ),
        ];
        lines.into_iter().flatten().collect()
    }
}

impl Routine {
    /// The routine must have been filled in.
    pub fn needs(&self) -> Uses {
        let mut uses = self.uses.clone();
        uses.profiles.extend(self.profile.clone());
        for step in &self.steps {
            // A read may name a file, which could be taken for a site.
            let url = step
                .url
                .iter()
                .filter(|url| !step.verb.reads() || url.contains('/'));
            for address in url.chain(&step.ends_at) {
                uses.add_address(address);
            }
            uses.vault.extend(step.secret.clone());
            uses.sends.extend(step.sends.clone());
        }
        uses
    }
}
