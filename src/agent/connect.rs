//! Registers Errand with an agent. The agent's own program does it, and so keeps the rest of its
//! configuration.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};
use std::time::Duration;

use errand_platform::process::lasting_program;
use serde_json::{Value, json};

use super::catalog::{self, Known, Product};
use super::programs;
use crate::store::home;

const DEADLINE: Duration = Duration::from_secs(60);
const LONGEST_COMPLAINT: usize = 600;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("The program {0} was not found. Install it, then try again.")]
    NotFound(&'static str),
    #[error("{0} did not add Errand: {1}")]
    Refused(&'static str, String),
    #[error("Errand could not be registered: {0}.")]
    Io(#[from] io::Error),
}

/// Takes an id or a label in any spelling, such as "Claude Code" or "gemini-cli".
pub fn named(typed: &str) -> Option<&'static Known> {
    let plain = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
    let typed = plain(typed.trim());
    catalog::KNOWN
        .iter()
        .find(|known| plain(known.id) == typed || plain(known.label) == typed)
}

/// The JSON that registers Errand with any other MCP client.
pub fn configuration() -> io::Result<Value> {
    let mut server = json!({"command": lasting_program()?.to_string_lossy(), "args": ["mcp"]});
    if let Some(folder) = chosen_home() {
        server["env"] = json!({home::VARIABLE: folder.to_string_lossy()});
    }
    Ok(json!({"mcpServers": {"errand": server}}))
}

pub async fn connect(agent: &'static Known) -> Result<(), Error> {
    let program = programs::find(agent.id).ok_or(Error::NotFound(agent.id))?;
    let arguments = arguments_to_add(agent.product, &lasting_program()?);
    if agent.product == Product::ClaudeCode {
        // It refuses a name that it has already, where the others replace the entry.
        let arguments = ["remove", "--scope", "user", "errand"].map(String::from);
        run_mcp_command(&program, &arguments).await?;
    }

    let output = run_mcp_command(&program, &arguments).await?;
    if output.status.success() {
        return Ok(());
    }
    let printed = [output.stdout, output.stderr].concat();
    let complaint = String::from_utf8_lossy(&printed)
        .trim()
        .chars()
        .take(LONGEST_COMPLAINT)
        .collect();
    Err(Error::Refused(agent.label, complaint))
}

fn arguments_to_add(product: Product, errand: &Path) -> Vec<String> {
    let mut arguments = vec!["add".to_owned()];
    if matches!(product, Product::ClaudeCode | Product::GeminiCli) {
        arguments.extend(["--scope".into(), "user".into()]);
    }
    arguments.push("errand".into());
    if let Some(folder) = chosen_home() {
        arguments.push(format!("--env={}={}", home::VARIABLE, folder.display()));
    }
    if product != Product::GeminiCli {
        arguments.push("--".into());
    }
    arguments.extend([errand.display().to_string(), "mcp".into()]);
    arguments
}

async fn run_mcp_command(program: &Path, arguments: &[String]) -> io::Result<Output> {
    let mut command = tokio::process::Command::from(programs::command(program));
    command
        .arg("mcp")
        .args(arguments)
        .stdin(Stdio::null())
        .kill_on_drop(true);
    tokio::time::timeout(DEADLINE, command.output()).await?
}

/// The data folder that the person named in the environment, which the bridge must use too.
fn chosen_home() -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(home::VARIABLE)?).ok()
}
