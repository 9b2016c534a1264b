//! Turns an agent's request to use a tool of its own into an ask, and the person's choice into the
//! response.

use serde_json::{Value, json};

use super::items;
use crate::agent::transcript::Transcript;
use crate::hub::{Ask, Choice, Hub, SessionId, kinds};

/// This is `None` if the session has ended, or has too many asks.
pub fn raise(
    hub: &Hub,
    session: SessionId,
    request: &Value,
    transcript: &Transcript,
) -> Option<Ask> {
    let call = &request["toolCall"];
    let id = call["toolCallId"].as_str().unwrap_or_default();
    let title = call["title"]
        .as_str()
        .or(transcript.title_of_call(id))
        .unwrap_or("A tool");
    let question = kinds::Permission {
        call: id.into(),
        what: hub
            .redact(session, &describe(title, &call["rawInput"]))
            .to_string(),
        offers_always: option_for(request, Choice::Always).is_some(),
    };
    hub.raise(Some(session), question.into()).ok()
}

/// The title, and a line for each argument that the title does not show.
fn describe(title: &str, arguments: &Value) -> String {
    let mut text = title.to_owned();
    for (name, value) in arguments.as_object().into_iter().flatten() {
        let value = match value {
            Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        if !title.contains(&value) {
            text += &format!("\n{name}: {value}");
        }
    }
    text
}

/// There is no choice if the ask was withdrawn.
pub fn response(request: &Value, choice: Option<Choice>) -> Value {
    match choice.and_then(|choice| option_for(request, choice)) {
        Some(id) => json!({"outcome": {"outcome": "selected", "optionId": id}}),
        None => json!({"outcome": {"outcome": "cancelled"}}),
    }
}

/// The id of the agent's option that means this choice.
fn option_for(request: &Value, choice: Choice) -> Option<&Value> {
    let of_kind = |kind: &str| items(&request["options"]).find(|option| option["kind"] == kind);
    let option = match choice {
        Choice::Yes => of_kind("allow_once"),
        Choice::Always => of_kind("allow_always"),
        Choice::No | Choice::TakeOver => {
            of_kind("reject_once").or_else(|| of_kind("reject_always"))
        }
    };
    Some(&option?["optionId"])
}
