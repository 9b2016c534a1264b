//! Finds the rules that no call can ever fit. The person would take such a rule for a protection.

use super::{Rule, name_fits};
use crate::guard::glob;

pub const PROVIDER_NAMES: [&str; 8] = [
    "naget",
    "searxng",
    "brave",
    "exa",
    "parallel",
    "tavily",
    "openai",
    "duckduckgo",
];

/// A tool that rules apply to, and what else is known of its calls when they are judged.
pub struct RuledTool {
    pub name: &'static str,
    pub has_address: bool,
    providers: &'static [&'static str],
}

/// A test in `tools` holds this to the list of tools.
pub const RULED_TOOLS: &[RuledTool] = &[
    tool("web_search").with_providers(&PROVIDER_NAMES),
    tool("web_read").with_address().with_providers(&["naget"]),
    tool("web_media").with_providers(&PROVIDER_NAMES),
    tool("browser_open").with_address(),
    tool("browser_look").with_address(),
    tool("browser_act").with_address(),
    tool("browser_screenshot").with_address(),
    tool("browser_script").with_address(),
    tool("browser_tabs").with_address(),
    tool("browser_handover").with_address(),
    tool("computer_look"),
    tool("computer_act"),
    tool("routine"),
    tool("settings"),
];

/// Why a rule can match nothing. Each variant holds the field as the person wrote it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Mistake {
    #[error("its tool \"{0}\" is none of {names}", names = tool_names())]
    UnknownTool(String),
    #[error("its provider \"{0}\" is none of {names}", names = PROVIDER_NAMES.join(", "))]
    UnknownProvider(String),
    #[error("its url \"{0}\" fits no http or https address, as example.org/** would")]
    ImpossibleAddress(String),
    #[error("a call has a url or a provider, and never both")]
    AddressAndProvider,
    #[error("a call of \"{0}\" has no url")]
    ToolWithoutAddress(String),
    #[error("\"{tool}\" never uses the provider \"{provider}\"")]
    ToolWithoutProvider { tool: String, provider: String },
}

const fn tool(name: &'static str) -> RuledTool {
    RuledTool {
        name,
        has_address: false,
        providers: &[],
    }
}

impl RuledTool {
    const fn with_address(mut self) -> Self {
        self.has_address = true;
        self
    }

    const fn with_providers(mut self, providers: &'static [&'static str]) -> Self {
        self.providers = providers;
        self
    }
}

fn tool_names() -> String {
    let names: Vec<_> = RULED_TOOLS.iter().map(|tool| tool.name).collect();
    names.join(", ")
}

impl Rule {
    /// Fails if no call can fit the rule.
    pub fn check(&self) -> Result<(), Mistake> {
        let pattern = self.tool.as_deref().unwrap_or("*");
        let tools: Vec<_> = RULED_TOOLS
            .iter()
            .filter(|tool| name_fits(pattern, tool.name))
            .collect();
        if tools.is_empty() {
            return Err(Mistake::UnknownTool(pattern.into()));
        }

        match (&self.url, &self.provider) {
            (None, None) => Ok(()),
            (Some(_), Some(_)) => Err(Mistake::AddressAndProvider),
            (Some(url), None) => {
                if !glob::can_match_an_address(&url.trim().to_lowercase()) {
                    return Err(Mistake::ImpossibleAddress(url.clone()));
                }
                if !tools.iter().any(|tool| tool.has_address) {
                    return Err(Mistake::ToolWithoutAddress(pattern.into()));
                }
                Ok(())
            }
            (None, Some(provider)) => {
                let is_among = |names: &[&str]| names.iter().any(|name| name_fits(provider, name));
                if !is_among(&PROVIDER_NAMES) {
                    return Err(Mistake::UnknownProvider(provider.clone()));
                }
                if !tools.iter().any(|tool| is_among(tool.providers)) {
                    return Err(Mistake::ToolWithoutProvider {
                        tool: pattern.into(),
                        provider: provider.clone(),
                    });
                }
                Ok(())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::guard::rules::Effect;

    /// An empty field is left out.
    fn check([tool, url, provider]: [&str; 3]) -> Result<(), Mistake> {
        let given = |text: &str| (!text.is_empty()).then(|| text.to_owned());
        let rule = Rule {
            effect: Effect::Deny,
            tool: given(tool),
            url: given(url),
            provider: given(provider),
        };
        rule.check()
    }

    #[test]
    fn a_rule_that_some_call_fits_passes() {
        for fields in [
            ["", "", ""],
            ["Web-Read", "HTTPS://Bücher.example/a b/**", ""],
            ["WebSearch", "", "Duck Duck Go"],
            ["browser.*", "*.example.org:*", ""],
            ["web_*", "[2001:db8::1]:3000/list?tag[]=*", ""],
            ["", "http*://192.168.*", ""],
            ["", "**/private/**", ""],
            ["web_read", "", "naget"],
        ] {
            assert_eq!(check(fields), Ok(()), "{fields:?}");
        }
    }

    #[test]
    fn a_rule_that_no_call_fits_is_refused() {
        for fields in [
            ["web_reed", "", ""],
            ["web_read, web_search", "", ""],
            ["wait_for_person", "", ""],
            ["", "", "google"],
            ["", "example.org", "brave"],
            ["web_search", "example.org", ""],
            ["computer_*", "example.org", ""],
            ["browser_*", "", "brave"],
            ["web_read", "", "brave"],
            ["", " ", ""],
            ["", "/admin/**", ""],
            ["", "htps://example.org", ""],
            ["", "example.org:99999", ""],
            ["", "a.org, b.org", ""],
            ["", ".example.org", ""],
            ["", r"^.*\.example\.org$", ""],
            ["", "example.org/page#part", ""],
        ] {
            assert!(check(fields).is_err(), "{fields:?}");
        }
    }
}
