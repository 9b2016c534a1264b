//! The agents that a conversation can have, and whether each is ready.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::programs;
use crate::store::Settings;

pub const CUSTOM: &str = "custom";

/// The agents that need something of their own to be started or connected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Product {
    ClaudeCode,
    Codex,
    GeminiCli,
    OpenCode,
}

/// An agent that Errand knows by name.
#[derive(Debug, PartialEq, Eq)]
pub struct Known {
    pub product: Product,
    /// This is also the name of its own program.
    pub id: &'static str,
    pub label: &'static str,
    /// The command that speaks ACP for it.
    pub command: &'static [&'static str],
    /// The npm package that has that command.
    pub package: &'static str,
    /// The command with which the person signs in. It must be one that `package` installs.
    pub sign_in: &'static str,
    /// A sentence on what keeps it from working even when it is installed and signed in.
    pub caveat: Option<&'static str>,
    /// Whether its own web search can be switched off, which deep research needs.
    pub can_research: bool,
}

pub static KNOWN: [Known; 4] = [
    Known {
        product: Product::ClaudeCode,
        id: "claude",
        label: "Claude Code",
        command: &["claude-agent-acp"],
        package: "@agentclientprotocol/claude-agent-acp",
        sign_in: "claude-agent-acp --cli auth login",
        // On an older Node, npm installs a far older adapter without a word.
        caveat: Some("It needs Node 22 or later."),
        can_research: true,
    },
    Known {
        product: Product::Codex,
        id: "codex",
        label: "Codex",
        command: &["codex-acp"],
        package: "@agentclientprotocol/codex-acp",
        sign_in: "codex-acp login",
        caveat: None,
        can_research: true,
    },
    Known {
        product: Product::GeminiCli,
        id: "gemini",
        label: "Gemini CLI",
        command: &["gemini", "--acp"],
        package: "@google/gemini-cli",
        sign_in: "gemini",
        caveat: Some("It no longer serves personal Google accounts (free, Pro or Ultra)."),
        can_research: false,
    },
    Known {
        product: Product::OpenCode,
        id: "opencode",
        label: "OpenCode",
        command: &["opencode", "acp"],
        package: "opencode-ai",
        sign_in: "opencode auth login",
        caveat: None,
        can_research: true,
    },
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Agent {
    /// A known agent's id, [`CUSTOM`], or the person's command. A conversation stores this.
    pub id: String,
    pub label: String,
    /// What to do before it can be used.
    pub missing: Option<String>,
    pub can_research: bool,
    #[serde(skip)]
    pub(super) known: Option<&'static Known>,
    /// This is empty for the Custom agent, and for one that is missing.
    #[serde(skip)]
    pub(super) program: PathBuf,
    #[serde(skip)]
    pub(super) arguments: Vec<String>,
}

/// Those that are ready come first, led by a model that the person has set up. This reads the disk.
pub fn agents(settings: &Settings) -> Vec<Agent> {
    let mut all: Vec<_> = KNOWN.iter().map(Agent::known).collect();
    for command in &settings.agents.commands {
        all.push(Agent::from_command(command));
    }
    all.push(Agent::custom(settings));

    all.sort_by_key(|agent| match agent.missing {
        None if agent.id == CUSTOM => 0,
        None => 1,
        Some(_) => 2,
    });
    all
}

impl Known {
    /// Whether its own program is there, which is all that connecting it needs. This reads the disk.
    pub fn is_installed(&self) -> bool {
        programs::find(self.id).is_some()
    }

    pub fn install_command(&self) -> String {
        format!("npm install -g {}", self.package)
    }

    pub fn advice_when_signed_out(&self) -> String {
        let sign_in = self.sign_in;
        self.with_caveat(format!("Run `{sign_in}` in a terminal, then retry."))
    }

    fn advice_when_missing(&self) -> String {
        let problem = self.with_caveat(format!("{} was not found.", self.label));
        format!("{problem} Run: {}", self.install_command())
    }

    fn with_caveat(&self, sentence: String) -> String {
        match self.caveat {
            Some(caveat) => format!("{sentence} {caveat}"),
            None => sentence,
        }
    }
}

impl Agent {
    fn custom(settings: &Settings) -> Self {
        let model = &settings.model;
        let label = match model.name.as_str() {
            "" => "Custom".into(),
            name => format!("Custom: {name}"),
        };
        let remedy = "Give the model server's address in Settings → Agents.";
        Self {
            id: CUSTOM.into(),
            label,
            missing: model.address.is_empty().then(|| remedy.into()),
            can_research: true,
            known: None,
            program: PathBuf::new(),
            arguments: Vec::new(),
        }
    }

    fn known(known: &'static Known) -> Self {
        let found = programs::find(known.command[0]);
        Self {
            id: known.id.into(),
            label: known.label.into(),
            missing: found.is_none().then(|| known.advice_when_missing()),
            can_research: known.can_research,
            known: Some(known),
            program: found.unwrap_or_default(),
            arguments: known.command[1..].iter().map(ToString::to_string).collect(),
        }
    }

    fn from_command(command: &str) -> Self {
        if let Some(known) = KNOWN.iter().find(|known| known.id == command) {
            return Self::known(known);
        }
        let mut words = crate::text::command_words(command)
            .unwrap_or_default()
            .into_iter();
        let program = words.next().unwrap_or_default();
        let arguments: Vec<_> = words.collect();

        let name = Path::new(&program)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let mut label = vec![name.to_string()];
        label.extend(arguments.clone());
        // The command may start a known agent from another folder, or with other arguments.
        let known = KNOWN.iter().find(|known| known.command[0] == name);

        let found = programs::find(&program);
        let remedy =
            format!("There is no program {program}. Mend its command in Settings → Agents.");
        Self {
            id: command.into(),
            label: label.join(" "),
            missing: found.is_none().then_some(remedy),
            can_research: known.is_some_and(|known| known.can_research),
            known,
            program: found.unwrap_or_default(),
            arguments,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_advice_names_an_installed_command_and_each_caveat() {
        for known in &KNOWN {
            assert_eq!(known.sign_in.split(' ').next(), Some(known.command[0]));
        }
        let [claude, _, gemini, _] = &KNOWN;
        assert!(claude.advice_when_missing().contains("Node 22"));
        assert!(gemini.advice_when_missing().contains("personal"));
        assert!(gemini.advice_when_signed_out().contains("personal"));
    }
}
