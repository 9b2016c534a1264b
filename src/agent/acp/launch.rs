//! How each ACP program is given Errand's tools, and has its own search switched off for deep
//! research.

use std::env;
use std::path::Path;
use std::process::Command;

use serde_json::{Map, Value, json};

use crate::agent::catalog::{Agent, Product};
use crate::agent::{TICKET_VARIABLE, programs};
use crate::hub::Turn;
use crate::store::{Home, home};

pub struct Launch {
    pub command: Command,
    /// The parameters of `session/new`.
    pub session: Value,
}

/// What an agent needs to start `errand mcp` and have it join the conversation.
struct Bridge<'a> {
    program: &'a str,
    ticket: &'a str,
    home: &'a str,
}

impl Launch {
    /// `errand` is the program that the agent starts as its bridge.
    pub fn of(agent: &Agent, turn: &Turn, errand: &Path, home: &Home) -> Self {
        let bridge = Bridge {
            program: &errand.to_string_lossy(),
            ticket: &turn.ticket,
            home: &home.path().to_string_lossy(),
        };
        let mut command = programs::command(&agent.program);
        command
            .args(&agent.arguments)
            .current_dir(&turn.folder)
            .env(TICKET_VARIABLE, &turn.ticket);
        let session =
            json!({"cwd": turn.folder.to_string_lossy(), "mcpServers": [bridge.as_acp_server()]});

        let mut launch = Self { command, session };
        let researches = turn.conversation.research.is_some();
        match agent.known.map(|known| known.product) {
            Some(Product::ClaudeCode) => launch.adapt_to_claude_code(researches),
            Some(Product::Codex) => launch.adapt_to_codex(&bridge, researches),
            Some(Product::GeminiCli) => launch.adapt_to_gemini_cli(),
            Some(Product::OpenCode) => launch.adapt_to_opencode(researches),
            None => {}
        }
        launch
    }

    fn adapt_to_claude_code(&mut self, researches: bool) {
        let disallowed: &[&str] = if researches {
            &["WebSearch", "WebFetch"]
        } else {
            &[]
        };
        let options = json!({"allowedTools": ["mcp__errand"], "disallowedTools": disallowed});
        self.session["_meta"] = json!({"claudeCode": {"options": options}});
    }

    /// Only Codex's configuration can spare Errand's tools a review, and replace the entry that
    /// `errand connect` made. So the bridge is given there, and not with the session.
    fn adapt_to_codex(&mut self, bridge: &Bridge<'_>, researches: bool) {
        let mut configuration = json!({"mcp_servers.errand": bridge.as_codex_server()});
        if researches {
            configuration["web_search"] = "disabled".into();
        }
        self.extend_json_variable("CODEX_CONFIG", configuration);
        self.session["mcpServers"] = json!([]);

        // In its usual mode a model answers requests for permission, and not the person.
        let mode = env::var("INITIAL_AGENT_MODE").unwrap_or("workspace-write".into());
        self.command.env("INITIAL_AGENT_MODE", mode);
    }

    fn adapt_to_gemini_cli(&mut self) {
        self.command.args(["--allowed-tools", "mcp_errand_*"]);
        // It starts no MCP server in a folder that it does not trust.
        self.command.env("GEMINI_CLI_TRUST_WORKSPACE", "true");
    }

    fn adapt_to_opencode(&mut self, researches: bool) {
        if researches {
            let denials = json!({"websearch": "deny", "webfetch": "deny"});
            self.extend_json_variable("OPENCODE_PERMISSION", denials);
        }
    }

    /// Keeps the other fields that the person has in that variable.
    fn extend_json_variable(&mut self, variable: &str, added: Value) {
        let own = env::var(variable).unwrap_or_default();
        let mut fields: Map<String, Value> = serde_json::from_str(&own).unwrap_or_default();
        if let Value::Object(added) = added {
            fields.extend(added);
        }
        self.command.env(variable, Value::from(fields).to_string());
    }
}

impl Bridge<'_> {
    fn as_acp_server(&self) -> Value {
        json!({
            "name": "errand",
            "command": self.program,
            "args": ["mcp"],
            "env": [
                {"name": TICKET_VARIABLE, "value": self.ticket},
                {"name": home::VARIABLE, "value": self.home},
            ],
        })
    }

    fn as_codex_server(&self) -> Value {
        json!({
            "command": self.program,
            "args": ["mcp"],
            "env": {TICKET_VARIABLE: self.ticket, home::VARIABLE: self.home},
            "default_tools_approval_mode": "approve",
        })
    }
}
