//! The person's own rules for tools. They can only add limits: no rule lifts a guard.

mod reach;

use std::fmt;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Serialize};
use url::Url;

pub use self::reach::{Mistake, PROVIDER_NAMES, RULED_TOOLS};
use super::glob;
use crate::text::bare_name;
use crate::wording::{Worded, Words};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
// A misspelt field would silently widen its rule.
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(deserialize_with = "effect_in_any_case")]
    pub effect: Effect,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
}

/// The variants are ordered from the mildest to the strictest.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effect {
    Allow,
    Ask,
    Deny,
}

/// What a call is about to do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ToolUse {
    pub tool: &'static str,
    pub url: Option<Url>,
    pub provider: Option<&'static str>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RuleSet {
    pub rules: Vec<Rule>,
    /// The uses to which the person has already said yes.
    pub approved: Vec<ToolUse>,
    /// If this is off, a redirect within a site, or to https, keeps its approval.
    pub asks_at_every_redirect: bool,
    /// A scheduled job's sites. Any other address needs a yes, whatever the rules allow.
    pub job_sites: Option<Vec<super::sites::Site>>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Refusal {
    Denied(Box<ToolUse>),
    Asks(Box<ToolUse>),
}

impl Worded for Refusal {
    fn words(&self) -> Words {
        match self {
            Self::Denied(wanted) => {
                Words::each(|reader| format!("One of {} rules denies {wanted}.", reader.persons()))
                    .advise("Do not look for another way.")
            }
            Self::Asks(wanted) => Words::apart(
                format!("One of the person's rules wants their yes for {wanted}."),
                format!("One of your rules wants your yes for {wanted}."),
            ),
        }
    }
}

fn effect_in_any_case<'de, D: serde::Deserializer<'de>>(source: D) -> Result<Effect, D::Error> {
    let name = String::deserialize(source)?.trim().to_lowercase();
    Effect::deserialize(name.into_deserializer())
}

impl RuleSet {
    /// A rule that denies wins. Otherwise the most specific one does, and among equals the
    /// strictest.
    fn effect(&self, wanted: &ToolUse) -> Option<Effect> {
        let fitting = self.rules.iter().filter(|rule| rule.fits(wanted));
        let winner = fitting
            .max_by_key(|rule| (rule.effect == Effect::Deny, rule.specificity(), rule.effect))?;
        Some(winner.effect)
    }

    /// A use that no rule fits is allowed.
    pub fn judge(&self, wanted: &ToolUse) -> Result<(), Refusal> {
        let effect = self
            .effect(wanted)
            .max(self.is_beyond_job(wanted).then_some(Effect::Ask));
        match effect {
            Some(Effect::Deny) => Err(Refusal::Denied(wanted.clone().into())),
            Some(Effect::Ask) if !self.approved.contains(wanted) => {
                Err(Refusal::Asks(wanted.clone().into()))
            }
            _ => Ok(()),
        }
    }

    /// A yes to one address holds for its site, since a job goes on there with further steps.
    pub fn is_beyond_job(&self, wanted: &ToolUse) -> bool {
        let host_of = |wanted: &ToolUse| Some(wanted.url.as_ref()?.host()?.to_owned());
        let (Some(sites), Some(host)) = (&self.job_sites, host_of(wanted)) else {
            return false;
        };
        let was_allowed = self
            .approved
            .iter()
            .any(|other| host_of(other).as_ref() == Some(&host));
        !was_allowed && !sites.iter().any(|site| site.covers(&host))
    }

    /// Judges the target of a redirect from an address that has already passed.
    pub fn judge_redirect(&self, from: &Url, wanted: &ToolUse) -> Result<(), Refusal> {
        match self.judge(wanted) {
            Err(Refusal::Asks(_)) if self.keeps_approval(from, wanted) => Ok(()),
            verdict => verdict,
        }
    }

    fn keeps_approval(&self, from: &Url, wanted: &ToolUse) -> bool {
        let Some(to) = &wanted.url else { return false };
        let stays_on_the_site =
            super::sites::registered_domain(to) == super::sites::registered_domain(from);
        let keeps_encryption = to.scheme() == "https" || from.scheme() == "http";
        if self.asks_at_every_redirect || !stays_on_the_site || !keeps_encryption {
            return false;
        }

        // `from` has passed, so if a rule asks about it, the person said yes.
        let first_use = ToolUse {
            url: Some(from.clone()),
            ..wanted.clone()
        };
        self.effect(&first_use) == Some(Effect::Ask)
    }
}

/// Of two rules, the one with more fields is the more specific, and then the one with more literal
/// text.
#[derive(Default, PartialEq, Eq, PartialOrd, Ord)]
struct Specificity {
    fields: usize,
    literal_bytes: usize,
}

impl Rule {
    fn fits(&self, wanted: &ToolUse) -> bool {
        field_fits(self.tool.as_deref(), Some(wanted.tool), name_fits)
            && field_fits(self.provider.as_deref(), wanted.provider, name_fits)
            && field_fits(
                self.url.as_deref(),
                wanted.url.as_ref(),
                glob::matches_address,
            )
    }

    fn specificity(&self) -> Specificity {
        let mut specificity = Specificity::default();
        for pattern in [&self.tool, &self.url, &self.provider]
            .into_iter()
            .flatten()
        {
            specificity.fields += 1;
            specificity.literal_bytes += pattern.replace('*', "").len();
        }
        specificity
    }
}

/// A field that the rule leaves out fits every call. One that it gives needs a value that matches.
fn field_fits<T: ?Sized>(
    pattern: Option<&str>,
    value: Option<&T>,
    matches: fn(&str, &T) -> bool,
) -> bool {
    let Some(pattern) = pattern else { return true };
    value.is_some_and(|value| matches(&pattern.trim().to_lowercase(), value))
}

/// Matches the name of a tool or a provider, in any case and with any separator.
fn name_fits(pattern: &str, name: &str) -> bool {
    if !pattern.contains('*') {
        return bare_name(pattern) == bare_name(name);
    }
    let pattern = pattern.trim().to_lowercase().replace(['-', '.', ' '], "_");
    glob::matches(&pattern, name)
}

impl ToolUse {
    pub fn of_provider(tool: &'static str, provider: &'static str) -> Self {
        Self {
            tool,
            url: None,
            provider: Some(provider),
        }
    }

    pub fn of(tool: &'static str, url: Option<&Url>) -> Self {
        let mut url = url.cloned();
        if let Some(url) = &mut url {
            url.set_fragment(None);
        }
        Self {
            tool,
            url,
            provider: None,
        }
    }
}

impl fmt::Display for ToolUse {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.tool)?;
        if let Some(provider) = self.provider {
            write!(out, " with {provider}")?;
        }
        if let Some(url) = &self.url {
            write!(out, " on {url}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each rule is its effect, its tool and its address. An empty field is left out.
    fn rule_set(rules: &[(Effect, &str, &str)]) -> RuleSet {
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let rules = rules.iter().map(|(effect, tool, url)| Rule {
            effect: *effect,
            tool: given(tool),
            url: given(url),
            provider: None,
        });
        RuleSet {
            rules: rules.collect(),
            ..RuleSet::default()
        }
    }

    fn read(url: &str) -> ToolUse {
        ToolUse::of("web_read", Some(&url.parse().unwrap()))
    }

    #[test]
    fn deny_wins_and_then_the_most_specific() {
        let rule_set = rule_set(&[
            (Effect::Ask, "web_*", ""),
            (Effect::Allow, "web_read", " https://Example.org/docs/** "),
            (
                Effect::Allow,
                "web_read",
                "https://a.bad.example/very/specific",
            ),
            (Effect::Deny, "", "*.bad.example"),
        ]);
        assert_eq!(rule_set.judge(&ToolUse::of("browser_look", None)), Ok(()));
        for url in [
            "https://example.org/docs",
            "https://example.org./%64ocs/a/b?c#d",
        ] {
            assert_eq!(rule_set.judge(&read(url)), Ok(()), "{url}");
        }
        for url in [
            "https://example.org/docsx",
            "https://example.org.evil.test/docs/",
            "https://evil.test/example.org/docs/",
        ] {
            assert!(
                matches!(rule_set.judge(&read(url)), Err(Refusal::Asks(_))),
                "{url}"
            );
        }
        assert!(matches!(
            rule_set.judge(&read("https://a.bad.example/very/specific")),
            Err(Refusal::Denied(_))
        ));
    }

    #[test]
    fn a_page_that_needed_no_yes_passes_none_on() {
        let rule_set = rule_set(&[
            (Effect::Ask, "web_read", ""),
            (Effect::Allow, "web_read", "bücher.example/docs/**"),
        ]);
        let from = read("https://xn--bcher-kva.example/docs/a");
        assert_eq!(rule_set.judge(&from), Ok(()));
        assert!(
            rule_set
                .judge_redirect(&from.url.unwrap(), &read("https://bücher.example/admin"))
                .is_err()
        );
    }

    #[test]
    fn an_approval_follows_a_redirect_only_within_its_site() {
        let mut rule_set = rule_set(&[
            (Effect::Ask, "web_read", ""),
            (Effect::Deny, "", "example.co.uk/private"),
        ]);
        let from = "http://example.co.uk/".parse().unwrap();

        let within_the_site = read("https://www.example.co.uk/a");
        assert_eq!(rule_set.judge_redirect(&from, &within_the_site), Ok(()));
        for to in ["https://other.co.uk/", "http://example.co.uk/private"] {
            assert!(rule_set.judge_redirect(&from, &read(to)).is_err(), "{to}");
        }

        rule_set.asks_at_every_redirect = true;
        let to_https = read("https://example.co.uk/");
        assert!(rule_set.judge_redirect(&from, &to_https).is_err());
    }

    #[test]
    fn only_the_agent_is_told_not_to_look_for_another_way() {
        let words = Refusal::Denied(ToolUse::of("web_media", None).into()).words();
        assert_eq!(words.person, "One of your rules denies web_media.");
        assert_eq!(
            words.agent,
            "One of the person's rules denies web_media. Do not look for another way."
        );
    }
}
