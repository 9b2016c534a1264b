//! `errand run`: runs a routine from a shell.

use std::env;

use clap::Args;
use serde_json::json;

use super::call::{call_to_its_end, print};
use super::{Result, say_aside};
use crate::mcp::{Command, Link, Shell, ToHub};
use crate::outcome::Outcome;
use crate::store::Home;

#[derive(Args)]
pub struct Run {
    /// The routine's name; with none, list them all
    routine: Option<String>,
    /// Values for its inputs
    #[arg(value_name = "NAME=VALUE")]
    inputs: Vec<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn run(home: &Home, run: Run) -> Result<()> {
    let name = run.routine.clone().unwrap_or_else(|| "routines".into());
    let shell = Shell {
        name: Some(name.clone()),
        folder: env::current_dir()?,
    };
    let action = if run.routine.is_some() { "run" } else { "list" };
    let arguments = json!({"action": action, "name": run.routine, "inputs": run.inputs});
    let calling = async {
        let mut link = Link::connect_or_start(home).await?;
        link.request(ToHub::OpenShell(shell.clone())).await?;
        call_to_its_end(&mut link, "routine", arguments, true).await
    };
    let reply = calling.await;

    // A run that waits, or that stopped at a step, keeps its browser.
    let is_waiting = reply
        .as_ref()
        .is_ok_and(|reply| matches!(reply.outcome, Outcome::Waiting { .. }));
    let stopped_at = reply
        .as_ref()
        .ok()
        .and_then(|reply| reply.data.as_ref()?["stopped_at"].as_u64());
    if !is_waiting
        && stopped_at.is_none()
        && let Some(link) = Link::connect(home).await
    {
        link.command(Command::EndShell(shell)).await?;
    }
    let printed = print(home, reply, run.json);
    if !run.json && (is_waiting || stopped_at.is_some()) {
        let _ = say_aside(&format!(
            "To go on in its session: errand call --session {} TOOL JSON",
            shell_words::quote(&name)
        ));
    }
    printed
}
