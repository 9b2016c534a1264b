//! Registers Errand with an agent. The agent's own program does it, and so keeps the rest of its configuration.

use std::io;
use std::path::PathBuf;
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use super::catalog::{self, Known};
use super::process::command;
use crate::store::home;

const DEADLINE: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The program {0} was not found. Install it, then try again.")]
    NotFound(&'static str),
    #[error("{0} did not add Errand: {1}")]
    Refused(&'static str, String),
    #[error("Errand could not be registered: {0}.")]
    Io(#[from] io::Error),
}

/// Takes "Claude Code" and "gemini-cli" too.
pub fn named(typed: &str) -> Option<&'static Known> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
    catalog::KNOWN
        .iter()
        .find(|known| [plain(known.id), plain(known.label)].contains(&plain(typed.trim())))
}

/// For any other client.
pub fn configuration() -> io::Result<Value> {
    let mut server = json!({"command": errand_platform::process::own_program()?.to_string_lossy(), "args": ["mcp"]});
    if let Some(folder) = chosen_home() {
        server["env"] = json!({home::VARIABLE: folder.to_string_lossy()});
    }
    Ok(json!({"mcpServers": {"errand": server}}))
}

pub async fn connect(agent: &'static Known) -> Result<(), Error> {
    let (program, errand) = (
        catalog::find(agent.id).ok_or(Error::NotFound(agent.id))?,
        errand_platform::process::own_program()?,
    );
    let run = async |arguments: Vec<String>| {
        let output = tokio::process::Command::from(command(&program))
            .arg("mcp")
            .args(arguments)
            .stdin(Stdio::null())
            .kill_on_drop(true)
            .output();
        tokio::time::timeout(DEADLINE, output).await?
    };
    let words = |line: &str| line.split(' ').map(String::from).collect::<Vec<_>>();
    if agent.id == "claude" {
        // It refuses a name that it has, where the others replace the entry.
        run(words("remove --scope user errand")).await?;
    }
    let start = words(if ["claude", "gemini"].contains(&agent.id) {
        "add --scope user errand"
    } else {
        "add errand"
    });
    let variable =
        chosen_home().map(|folder| format!("--env={}={}", home::VARIABLE, folder.display()));
    let separator = (agent.id != "gemini").then(|| "--".into());
    let output = run(start
        .into_iter()
        .chain(variable)
        .chain(separator)
        .chain([errand.display().to_string(), "mcp".into()])
        .collect())
    .await?;
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
        .trim()
        .chars()
        .take(600)
        .collect();
    if output.status.success() {
        Ok(())
    } else {
        Err(Error::Refused(agent.label, said))
    }
}

fn chosen_home() -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(home::VARIABLE)?).ok()
}
