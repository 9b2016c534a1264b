//! Reads what an ACP agent reports during a turn. Agents differ and add to the protocol, so
//! whatever is unknown is passed over.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::items;
use crate::agent::transcript::{CallUpdate, MessageKind, Transcript};
use crate::guard::words::pattern;
use crate::outcome::{FailureKind, Outcome};
use crate::tools;

/// Each agent's way of naming one of Errand's tools. ACP has no field for a tool's server.
static OUR_TOOL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:(?:Tool: )?(?:mcp[_.]+)?errand[_./: ]+(\w+)|(\w+) ?\((?s:.*)\))$")
});

pub fn record(update: &Value, transcript: &mut Transcript) {
    let text = update["content"]["text"].as_str().unwrap_or_default();
    let call_id = update["toolCallId"].as_str().unwrap_or_default();
    match update["sessionUpdate"].as_str().unwrap_or_default() {
        "agent_message_chunk" => transcript.write(MessageKind::Reply, text),
        "agent_thought_chunk" => transcript.write(MessageKind::Thought, text),
        "plan" => {
            let plan: String = items(&update["entries"]).map(plan_line).collect();
            transcript.plan(&plan);
        }
        // A call of one of Errand's tools becomes a step when it arrives over the bridge.
        "tool_call" if is_our_tool(update) => {}
        "tool_call" => {
            transcript.begin_call(call_id);
            transcript.update_call(call_id, call_update(update));
        }
        "tool_call_update" => transcript.update_call(call_id, call_update(update)),
        _ => {}
    }
}

fn plan_line(entry: &Value) -> String {
    let mark = if entry["status"] == "completed" {
        '✓'
    } else {
        '○'
    };
    let content = entry["content"].as_str().unwrap_or_default();
    format!("{mark} {content}\n")
}

fn call_update(update: &Value) -> CallUpdate {
    let outcome = match update["status"].as_str() {
        Some("completed") => Some(Outcome::Done),
        Some("failed") => Some(Outcome::failed(FailureKind::Other)),
        _ => None,
    };
    // A part is either text, or a change to a file.
    let output: Vec<_> = items(&update["content"])
        .flat_map(|part| [&part["content"]["text"], &part["path"], &part["newText"]])
        .filter_map(Value::as_str)
        .collect();
    CallUpdate {
        title: update["title"].as_str().map(String::from),
        output: (!output.is_empty()).then(|| output.join("\n")),
        outcome,
    }
}

fn is_our_tool(call: &Value) -> bool {
    // The model chooses a shell command's title, and could hide the command behind one of our
    // names.
    if call["kind"] == "execute" && call["rawInput"]["server"] != "errand" {
        return false;
    }
    names_our_tool(&call["title"]) || names_our_tool(&call["name"])
}

fn names_our_tool(label: &Value) -> bool {
    let Some(found) = label.as_str().and_then(|label| OUR_TOOL.captures(label)) else {
        return false;
    };
    let name = found.get(1).or(found.get(2));
    name.is_some_and(|name| tools::named(name.as_str()).is_some())
}
