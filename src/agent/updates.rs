//! Reads what an ACP agent reports and requests. Agents differ and add to the protocol, so whatever is unknown is passed over.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value, json};

use super::transcript::Transcript;
use crate::guard::words::pattern;
use crate::hub::{Choice, Question};
use crate::store::conversation::kind;
use crate::store::history::Status;
use crate::tools;

/// Each agent's way of naming one of Errand's tools.
static OUR_TOOL: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:(?:Tool: )?(?:mcp[_.]+)?errand[_./: ]+(\w+)|(\w+) ?\((?s:.*)\))$")
});

pub fn record(update: &Value, transcript: &mut Transcript) {
    let (text, id) = (
        update["content"]["text"].as_str().unwrap_or_default(),
        update["toolCallId"].as_str().unwrap_or_default(),
    );
    match update["sessionUpdate"].as_str().unwrap_or_default() {
        "agent_message_chunk" => transcript.write(kind::REPLY, text),
        "agent_thought_chunk" => transcript.write(kind::THOUGHT, text),
        "plan" => {
            let line = |entry: &Value| {
                format!(
                    "{} {}\n",
                    if entry["status"] == "completed" {
                        '✓'
                    } else {
                        '○'
                    },
                    entry["content"].as_str().unwrap_or_default()
                )
            };
            transcript.plan(&list(&update["entries"]).map(line).collect::<String>());
        }
        // The hub records those itself.
        "tool_call" if is_our_tool(update) => {}
        what @ ("tool_call" | "tool_call_update") => {
            if what == "tool_call" {
                transcript.begin_call(id);
            }
            let status = match update["status"].as_str() {
                Some("completed") => Status::Done,
                Some("failed") => Status::Failed,
                _ => Status::Running,
            };
            let output: Vec<_> = list(&update["content"])
                .flat_map(|part| [&part["content"]["text"], &part["path"], &part["newText"]])
                .filter_map(Value::as_str)
                .collect();
            transcript.update_call(
                id,
                update["title"].as_str(),
                (!output.is_empty()).then(|| output.join("\n")),
                status,
            );
        }
        _ => {}
    }
}

fn is_our_tool(call: &Value) -> bool {
    // A shell command's title is the model's to choose.
    if call["kind"] == "execute" && call["rawInput"]["server"] != "errand" {
        return false;
    }
    let names = [&call["title"], &call["name"]]
        .into_iter()
        .filter_map(|name| OUR_TOOL.captures(name.as_str()?));
    names
        .filter_map(|found| found.get(1).or(found.get(2)))
        .any(|name| tools::ALL.iter().any(|tool| tool.name == name.as_str()))
}

/// `redact` is for the agent's words.
pub fn question(
    request: &Value,
    transcript: &Transcript,
    redact: impl Fn(&str) -> String,
) -> Question {
    let (call, id) = (
        &request["toolCall"],
        request["toolCall"]["toolCallId"]
            .as_str()
            .unwrap_or_default(),
    );
    let title = call["title"]
        .as_str()
        .or(transcript.title_of_call(id))
        .unwrap_or("A tool");
    let line = |(name, value): (&String, &Value)| {
        let value = value
            .as_str()
            .map_or_else(|| value.to_string(), String::from);
        (!title.contains(&value)).then(|| format!("\n{name}: {value}"))
    };
    let input: String = call["rawInput"]
        .as_object()
        .into_iter()
        .flatten()
        .filter_map(line)
        .collect();
    Question::Permission {
        call: id.into(),
        what: redact(&format!("{title}{input}")),
        offers_always: option(request, &["allow_always"]).is_some(),
    }
}

/// `None`: the ask was withdrawn.
pub fn answer(request: &Value, choice: Option<Choice>) -> Value {
    let chosen = choice.and_then(|choice| match choice {
        Choice::Yes => option(request, &["allow_once"]),
        Choice::Always => option(request, &["allow_always"]),
        _ => option(request, &["reject_once", "reject_always"]),
    });
    json!({"outcome": chosen.map_or(json!({"outcome": "cancelled"}), |id| json!({"outcome": "selected", "optionId": id}))})
}

fn option<'a>(request: &'a Value, kinds: &[&str]) -> Option<&'a Value> {
    kinds
        .iter()
        .find_map(|kind| list(&request["options"]).find(|option| option["kind"] == *kind))
        .map(|option| &option["optionId"])
}

fn list(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten()
}
