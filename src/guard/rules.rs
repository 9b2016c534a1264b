//! The person's own rules for tools. They can only add limits: no rule lifts a guard.

use std::fmt;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::wording::{Worded, Words};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
// A misspelt field would silently widen its rule.
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(deserialize_with = "effect")]
    pub effect: Effect,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
}

/// The stricter is the greater.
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
    pub approved: Vec<ToolUse>,
    /// Otherwise a redirect within a site, or to https, keeps its approval.
    pub asks_at_every_redirect: bool,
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
                Words::same(format!("One of the person's rules denies {wanted}."))
                    .advise("Do not look for another way.")
            }
            Self::Asks(wanted) => Words::same(format!(
                "One of the person's rules wants their yes for {wanted}."
            )),
        }
    }
}

fn effect<'de, D: serde::Deserializer<'de>>(source: D) -> Result<Effect, D::Error> {
    Effect::deserialize(serde::de::IntoDeserializer::into_deserializer(
        String::deserialize(source)?.trim().to_lowercase(),
    ))
}

impl RuleSet {
    /// Deny wins, then the most specific rule.
    fn effect(&self, wanted: &ToolUse) -> Option<Effect> {
        let fitting = self.rules.iter().filter(|rule| rule.fits(wanted));
        fitting
            .max_by_key(|rule| (rule.effect == Effect::Deny, rule.specificity(), rule.effect))
            .map(|rule| rule.effect)
    }

    /// With no rule, it is allowed.
    pub fn judge(&self, wanted: &ToolUse) -> Result<(), Refusal> {
        match self.effect(wanted) {
            Some(Effect::Deny) => Err(Refusal::Denied(wanted.clone().into())),
            Some(Effect::Ask) if !self.approved.contains(wanted) => {
                Err(Refusal::Asks(wanted.clone().into()))
            }
            _ => Ok(()),
        }
    }

    /// `from` has passed.
    pub fn judge_redirect(&self, from: &Url, wanted: &ToolUse) -> Result<(), Refusal> {
        let site = |url: &Url| {
            url.host_str().map(|host| {
                url.domain()
                    .and_then(psl::domain_str)
                    .unwrap_or(host)
                    .to_owned()
            })
        };
        let stays = wanted.url.as_ref().is_some_and(|to| {
            site(to) == site(from) && (to.scheme() == "https" || from.scheme() == "http")
        });
        let was_approved = || {
            self.effect(&ToolUse {
                url: Some(from.clone()),
                ..wanted.clone()
            }) == Some(Effect::Ask)
        };
        match self.judge(wanted) {
            Err(Refusal::Asks(_)) if stays && !self.asks_at_every_redirect && was_approved() => {
                Ok(())
            }
            verdict => verdict,
        }
    }
}

impl Rule {
    fn fits(&self, wanted: &ToolUse) -> bool {
        let holds = |pattern: &Option<String>, test: &dyn Fn(&str) -> bool| {
            pattern
                .as_ref()
                .is_none_or(|pattern| test(&pattern.trim().to_lowercase()))
        };
        holds(&self.tool, &|pattern| glob(pattern, wanted.tool))
            && holds(&self.provider, &|pattern| {
                wanted
                    .provider
                    .is_some_and(|provider| glob(pattern, provider))
            })
            && holds(&self.url, &|pattern| {
                wanted.url.as_ref().is_some_and(|url| covers(pattern, url))
            })
    }

    fn specificity(&self) -> (usize, usize) {
        let given = [&self.tool, &self.url, &self.provider]
            .into_iter()
            .flatten();
        (
            given.clone().count(),
            given.map(|pattern| pattern.replace('*', "").len()).sum(),
        )
    }
}

/// A pattern without a scheme is for both, and one without a path is for the whole host.
fn covers(pattern: &str, url: &Url) -> bool {
    let (scheme, rest) = pattern.split_once("://").unwrap_or(("*", pattern));
    let (host, path) = rest
        .split_once('/')
        .filter(|(_, path)| !path.is_empty())
        .unwrap_or((rest.trim_end_matches('/'), "**"));
    // An address spells a name such as bücher.example in ASCII.
    let ascii = |label: &str| {
        url::Host::parse(label)
            .ok()
            .filter(|_| !label.is_ascii())
            .map_or_else(|| label.into(), |host| host.to_string())
    };
    let host = &host
        .split('.')
        .map(ascii)
        .collect::<Vec<String>>()
        .join(".");
    let own_host = url.host_str().unwrap_or_default().trim_end_matches('.');
    let with_port = format!(
        "{own_host}:{}",
        url.port_or_known_default().unwrap_or_default()
    );
    let tail = if path.contains('?') {
        &url[url::Position::BeforePath..url::Position::AfterQuery]
    } else {
        url.path()
    };
    let decoded = |text: &str| {
        percent_encoding::percent_decode_str(text)
            .decode_utf8_lossy()
            .to_lowercase()
    };
    glob(scheme, url.scheme())
        && (glob(host, own_host) || glob(host, &with_port))
        && glob(&format!("/{}", decoded(path)), &decoded(tail))
}

/// `*` stands for anything but a slash, and `**` for anything. `a/**` takes in `a` itself.
fn glob(pattern: &str, text: &str) -> bool {
    let pattern = regex::escape(pattern)
        .replace(r"/\*\*", "(?:/.*)?")
        .replace(r"\*\*", ".*")
        .replace(r"\*", "[^/]*");
    regex::Regex::new(&format!("(?s)^{pattern}$")).is_ok_and(|pattern| pattern.is_match(text))
}

impl ToolUse {
    pub fn of(tool: &'static str, url: Option<&Url>) -> Self {
        let mut url = url.cloned();
        url.iter_mut().for_each(|url| url.set_fragment(None));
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
        self.provider
            .map_or(Ok(()), |provider| write!(out, " with {provider}"))?;
        self.url
            .as_ref()
            .map_or(Ok(()), |url| write!(out, " on {url}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule_set(rules: &[(Effect, &str, &str)]) -> RuleSet {
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        RuleSet {
            rules: rules
                .iter()
                .map(|(effect, tool, url)| Rule {
                    effect: *effect,
                    tool: given(tool),
                    url: given(url),
                    provider: None,
                })
                .collect(),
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
        let (mut rule_set, from) = (
            rule_set(&[
                (Effect::Ask, "web_read", ""),
                (Effect::Deny, "", "example.co.uk/private"),
            ]),
            "http://example.co.uk/".parse().unwrap(),
        );
        assert_eq!(
            rule_set.judge_redirect(&from, &read("https://www.example.co.uk/a")),
            Ok(())
        );
        assert!(
            ["https://other.co.uk/", "http://example.co.uk/private"]
                .iter()
                .all(|to| rule_set.judge_redirect(&from, &read(to)).is_err())
        );
        rule_set.asks_at_every_redirect = true;
        assert!(
            rule_set
                .judge_redirect(&from, &read("https://example.co.uk/"))
                .is_err()
        );
    }
}
