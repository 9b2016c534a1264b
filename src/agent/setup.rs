//! How each ACP program is given Errand's tools, and has its own search switched off for deep research.

use std::env;
use std::path::Path;

use serde_json::{Value, json};

use super::TICKET_VARIABLE;
use super::catalog::Agent;
use crate::hub::Turn;
use crate::store::{Home, home};

pub struct AgentLaunch {
    pub arguments: &'static [&'static str],
    pub variables: Vec<(&'static str, String)>,
    /// The parameters of `session/new`.
    pub session: Value,
}

/// `errand` is the program that it starts as its bridge.
pub fn of(agent: &Agent, turn: &Turn, errand: &Path, home: &Home) -> AgentLaunch {
    let (errand, home, researches) = (
        errand.to_string_lossy(),
        home.path().to_string_lossy(),
        turn.conversation.research.is_some(),
    );
    let listed = json!([{"name": TICKET_VARIABLE, "value": turn.ticket}, {"name": home::VARIABLE, "value": home}]);
    let mut session = json!({"cwd": turn.folder.to_string_lossy(), "mcpServers": [{"name": "errand", "command": errand, "args": ["mcp"], "env": listed}]});
    let (mut arguments, mut variables) = (&[][..], vec![(TICKET_VARIABLE, turn.ticket.clone())]);
    match agent.known.map(|known| known.id) {
        Some("claude") => {
            let off = if researches {
                &["WebSearch", "WebFetch"][..]
            } else {
                &[]
            };
            session["_meta"] = json!({"claudeCode": {"options": {"allowedTools": ["mcp__errand"], "disallowedTools": off}}});
        }
        // Only its configuration can spare Errand's tools a review, and replace the entry that `errand connect` made.
        Some("codex") => {
            let own = json!({TICKET_VARIABLE: turn.ticket, home::VARIABLE: home});
            let mut configuration = json!({"mcp_servers.errand": {"command": errand, "args": ["mcp"], "env": own, "default_tools_approval_mode": "approve"}});
            if researches {
                configuration["web_search"] = "disabled".into();
            }
            session["mcpServers"] = json!([]);
            // In its usual mode a model answers requests for permission, and not the person.
            let mode = env::var("INITIAL_AGENT_MODE").unwrap_or("workspace-write".into());
            variables.extend([
                added_to("CODEX_CONFIG", configuration),
                ("INITIAL_AGENT_MODE", mode),
            ]);
        }
        Some("gemini") => {
            arguments = &["--allowed-tools", "mcp_errand_*"];
            // It starts no MCP server in a folder that it does not trust.
            variables.push(("GEMINI_CLI_TRUST_WORKSPACE", "true".into()));
        }
        Some("opencode") if researches => variables.push(added_to(
            "OPENCODE_PERMISSION",
            json!({"websearch": "deny", "webfetch": "deny"}),
        )),
        _ => {}
    }
    AgentLaunch {
        arguments,
        variables,
        session,
    }
}

/// Keeps what the person has in that variable's JSON.
fn added_to(variable: &'static str, more: Value) -> (&'static str, String) {
    let mut all: serde_json::Map<_, _> = env::var(variable)
        .ok()
        .and_then(|own| serde_json::from_str(&own).ok())
        .unwrap_or_default();
    all.extend(more.as_object().cloned().unwrap_or_default());
    (variable, Value::from(all).to_string())
}
