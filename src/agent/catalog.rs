//! The agents that a conversation can have, and where their programs are.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::store::Settings;

pub const CUSTOM: &str = "custom";

#[derive(Debug, PartialEq, Eq)]
pub struct Known {
    /// Also the name of its own program.
    pub id: &'static str,
    pub label: &'static str,
    /// What speaks ACP for it.
    pub command: &'static [&'static str],
    pub package: &'static str,
    pub sign_in: &'static str,
    /// Whether its own web search can be switched off, which deep research needs.
    pub can_research: bool,
}

pub static KNOWN: [Known; 4] = [
    Known {
        id: "claude",
        label: "Claude Code",
        command: &["claude-agent-acp"],
        package: "@agentclientprotocol/claude-agent-acp",
        sign_in: "claude /login",
        can_research: true,
    },
    Known {
        id: "codex",
        label: "Codex",
        command: &["codex-acp"],
        package: "@agentclientprotocol/codex-acp",
        sign_in: "codex login",
        can_research: true,
    },
    Known {
        id: "gemini",
        label: "Gemini CLI",
        command: &["gemini", "--acp"],
        package: "@google/gemini-cli",
        sign_in: "gemini",
        can_research: false,
    },
    Known {
        id: "opencode",
        label: "OpenCode",
        command: &["opencode", "acp"],
        package: "opencode-ai",
        sign_in: "opencode auth login",
        can_research: true,
    },
];

/// An app that the Finder starts has almost nothing on its `PATH`. Those without a root are under the home folder.
const USUAL_FOLDERS: [&str; 13] = [
    ".local/bin",
    ".opencode/bin",
    ".npm-global/bin",
    ".bun/bin",
    ".volta/bin",
    "Library/pnpm",
    ".local/share/pnpm",
    ".local/share/mise/shims",
    ".local/share/fnm/aliases/default/bin",
    ".asdf/shims",
    "AppData/Roaming/npm",
    "/opt/homebrew/bin",
    "/usr/local/bin",
];

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Agent {
    /// As a conversation stores it.
    pub id: String,
    pub label: String,
    /// What to do before it can be used.
    pub missing: Option<String>,
    pub can_research: bool,
    #[serde(skip)]
    pub(super) known: Option<&'static Known>,
    #[serde(skip)]
    pub(super) command: Vec<OsString>,
}

/// Those that are ready come first, led by a model that the person has set up. Reads the disk.
pub fn agents(settings: &Settings) -> Vec<Agent> {
    let missing = settings
        .model
        .address
        .is_empty()
        .then(|| "Give the model server's address in Settings → Agents.".into());
    let label = if settings.model.name.is_empty() {
        "Custom".into()
    } else {
        format!("Custom: {}", settings.model.name)
    };
    let custom = Agent {
        id: CUSTOM.into(),
        label,
        missing,
        can_research: true,
        known: None,
        command: Vec::new(),
    };
    let mut all: Vec<_> = KNOWN
        .iter()
        .map(|known| known.id)
        .chain(settings.agents.commands.iter().map(String::as_str))
        .map(Agent::of)
        .chain([custom])
        .collect();
    all.sort_by_key(|agent| {
        (
            agent.missing.is_some(),
            agent.missing.is_none() && agent.id != CUSTOM,
        )
    });
    all
}

impl Agent {
    /// `id` is a known agent's, or a command.
    fn of(id: &str) -> Self {
        let named = KNOWN.iter().find(|known| known.id == id);
        let words = named.map_or_else(
            || shell_words::split(id).unwrap_or_default(),
            |known| known.command.iter().map(|word| word.to_string()).collect(),
        );
        let program = words.first().map_or("", String::as_str);
        let name = Path::new(program)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        let (known, found) = (
            KNOWN.iter().find(|known| known.command[0] == name),
            find(program),
        );
        let missing = found.is_none().then(|| match named {
            Some(known) => format!(
                "{} was not found. Run: npm install -g {}",
                known.label, known.package
            ),
            None => {
                format!("There is no program {program}. Mend its command in Settings → Agents.")
            }
        });
        Self {
            id: id.into(),
            label: named.map_or_else(
                || {
                    [&*name]
                        .into_iter()
                        .chain(words.iter().skip(1).map(String::as_str))
                        .collect::<Vec<_>>()
                        .join(" ")
                },
                |known| known.label.into(),
            ),
            missing,
            can_research: known.is_some_and(|known| known.can_research),
            known,
            command: found
                .map(OsString::from)
                .into_iter()
                .chain(words.iter().skip(1).map(OsString::from))
                .collect(),
        }
    }
}

pub fn find(program: &str) -> Option<PathBuf> {
    let home = env::home_dir().unwrap_or_default();
    which::which_in(
        program
            .strip_prefix("~/")
            .map_or(program.into(), |rest| home.join(rest)),
        Some(search_path()),
        home,
    )
    .ok()
}

/// Agents get it too, since most are scripts that look for `node`.
pub(super) fn search_path() -> OsString {
    let (own, home) = (
        env::var_os("PATH").unwrap_or_default(),
        env::home_dir().unwrap_or_default(),
    );
    let mut nvm: Vec<_> = std::fs::read_dir(home.join(".nvm/versions/node"))
        .into_iter()
        .flatten()
        .flatten()
        .map(|version| version.path().join("bin"))
        .collect();
    nvm.sort();
    let usual = USUAL_FOLDERS
        .iter()
        .map(|folder| home.join(folder))
        .chain(nvm.into_iter().rev())
        .filter(|folder| folder.is_dir());
    env::join_paths(env::split_paths(&own).chain(usual)).unwrap_or(own)
}
