//! Lists of sites. A site takes in its subdomains and every port.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use url::Host;

use super::address::Endpoint;
use crate::wording::{Worded, Words};

/// A refusal names no more of the allowed sites than this.
const MOST_NAMED: usize = 20;

#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Site(Host);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub struct NotASite(String);

impl Worded for NotASite {
    fn words(&self) -> Words {
        Words::same(format!("\"{}\" is not a site such as example.org", self.0))
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Lists {
    /// If this is empty, any site may open.
    pub only: Vec<Site>,
    pub never: Vec<Site>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Refusal {
    Never(Host),
    /// Holds the host, and the first of the sites that are allowed.
    NotListed(Host, String),
}

impl Worded for Refusal {
    fn words(&self) -> Words {
        match self {
            Self::Never(host) => Words::each(|reader| {
                format!(
                    "{host} is on {} list of sites that never open.",
                    reader.persons()
                )
            })
            .advise("Do not look for another way to it."),
            Self::NotListed(host, allowed) => Words::apart(
                format!("{host} is not among the sites that the person allows ({allowed})."),
                format!("{host} is not among the sites that you allow ({allowed})."),
            )
            .advise("Ask them if you need it."),
        }
    }
}

/// Returns `example.co.uk` for `www.example.co.uk`, and the host itself if it has no such domain.
pub fn registered_domain(url: &url::Url) -> Option<&str> {
    url.domain().and_then(psl::domain_str).or(url.host_str())
}

impl Site {
    pub fn of(host: &Host) -> Self {
        // `www.` goes only if a registered domain is left. Otherwise www.gov.uk would take in every
        // site under gov.uk.
        if let Host::Domain(name) = host
            && let Some(rest) = name.strip_prefix("www.")
            && psl::domain_str(rest).is_some()
        {
            return Self(Host::Domain(rest.into()));
        }
        Self(host.clone())
    }

    /// Whether the host is this very site, with or without `www.`, and no other subdomain.
    pub fn is(&self, host: &Host) -> bool {
        *self == Self::of(host)
    }

    pub fn covers(&self, host: &Host) -> bool {
        match (&self.0, host) {
            (Host::Domain(site), Host::Domain(name)) => name
                .trim_end_matches('.')
                .strip_suffix(site)
                .is_some_and(|rest| rest.is_empty() || rest.ends_with('.')),
            (site, host) => site == host,
        }
    }
}

impl Lists {
    /// Checks anything that a page loads. `only` does not count here, since sites draw on many
    /// others.
    pub fn check_connection(&self, host: &Host) -> Result<(), Refusal> {
        if self.never.iter().any(|site| site.covers(host)) {
            Err(Refusal::Never(host.clone()))
        } else {
            Ok(())
        }
    }

    /// Checks the page that a tab shows.
    pub fn check_page(&self, host: &Host) -> Result<(), Refusal> {
        self.check_connection(host)?;
        if self.only.is_empty() || self.only.iter().any(|site| site.covers(host)) {
            return Ok(());
        }
        let listed: Vec<_> = self
            .only
            .iter()
            .take(MOST_NAMED)
            .map(Site::to_string)
            .collect();
        Err(Refusal::NotListed(host.clone(), listed.join(", ")))
    }
}

impl FromStr for Site {
    type Err = NotASite;

    /// A pasted address is cut to its site. A host's name may hold a sentence's punctuation, and would
    /// then match no real site, so that goes too.
    fn from_str(typed: &str) -> Result<Self, NotASite> {
        let typed = typed.trim();
        let bare = typed
            .trim_start_matches(|each| "*.(\"'`“‘".contains(each))
            .trim_end_matches(|each| ".!;)\"'`”’".contains(each));
        match bare.parse::<Endpoint>() {
            Ok(Endpoint { host, .. }) if !host.to_string().contains(['*', ',']) => {
                Ok(Self::of(&host))
            }
            _ => Err(NotASite(typed.into())),
        }
    }
}

impl TryFrom<String> for Site {
    type Error = NotASite;

    fn try_from(typed: String) -> Result<Self, NotASite> {
        typed.parse()
    }
}

impl From<Site> for String {
    fn from(site: Site) -> Self {
        site.to_string()
    }
}

impl fmt::Display for Site {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn host(name: &str) -> Host {
        Host::parse(name).unwrap()
    }

    #[test]
    fn a_pasted_address_is_cut_to_its_site() {
        for typed in [
            "example.org",
            " HTTPS://www.Example.org:8443/a?b \n",
            "*.example.org",
            "example.org./",
            "example.org!",
            "(“example.org”).",
        ] {
            assert_eq!(typed.parse::<Site>().unwrap().to_string(), "example.org");
        }
        assert_eq!(
            "www.gov.uk".parse::<Site>().unwrap().to_string(),
            "www.gov.uk"
        );
        assert!("two words".parse::<Site>().is_err());
    }

    #[test]
    fn a_site_covers_its_subdomains_and_nothing_that_only_ends_alike() {
        let site: Site = "example.org".parse().unwrap();
        for name in ["example.org", "a.b.example.org", "example.org."] {
            assert!(site.covers(&host(name)), "{name}");
        }
        for name in ["notexample.org", "example.org.evil.test", "org"] {
            assert!(!site.covers(&host(name)), "{name}");
        }
    }

    #[test]
    fn never_beats_only_and_only_limits_pages_alone() {
        let lists = Lists {
            only: vec!["example.org".parse().unwrap()],
            never: vec!["ads.example.org".parse().unwrap()],
        };
        assert_eq!(lists.check_page(&host("example.org")), Ok(()));
        assert!(matches!(
            lists.check_page(&host("ads.example.org")),
            Err(Refusal::Never(_))
        ));
        assert!(matches!(
            lists.check_page(&host("cdn.test")),
            Err(Refusal::NotListed(..))
        ));
        assert_eq!(lists.check_connection(&host("cdn.test")), Ok(()));
    }
}
