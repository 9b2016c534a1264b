//! The events of the `Runtime` domain: documents, the console, and reports of Errand's script.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;
use tokio::time::Instant;

use super::{LONGEST_LINE, TabEvent, cause};
use crate::browser::Tab;
use crate::browser::line::one_line;
use crate::browser::person::pickers::Opened;
use crate::browser::script::{self, Document};
use crate::browser::tab::effects::{Message, Submission};
use crate::guard::fields::Field;

/// What the script's `report` sends.
#[derive(Deserialize)]
#[serde(untagged)]
enum Report {
    /// A field's value has changed. While the person is `typing`, more keys may follow.
    Field {
        field: Field,
        typing: bool,
    },
    Title {
        title: String,
    },
    Picker(Opened),
    Copied {
        copied: String,
    },
    Download {
        download: bool,
    },
    Submitted {
        submitted: bool,
    },
    Message {
        message: Message,
    },
    /// The message with this id no longer shows.
    #[serde(rename_all = "camelCase")]
    Gone {
        gone: u32,
        was_message: bool,
    },
}

pub(super) fn handle(tab: &Tab, event: &TabEvent<'_>) {
    match event.name {
        "executionContextCreated" if event.text("/context/name") == script::WORLD => {
            on_new_document(tab, event);
        }
        "executionContextCreated" if is_pages_own_context(tab, event) => {
            let context =
                ["/context/uniqueId", "/context/origin"].map(|key| event.text(key).into());
            tab.state.lock().page_context = Some(context.into());
        }
        "executionContextDestroyed" => {
            let id = event.text("/executionContextUniqueId");
            let documents = &mut tab.state.lock().documents;
            documents.retain(|_, document| document.unique_context_id != id);
        }
        "executionContextsCleared" => {
            let documents = &mut tab.state.lock().documents;
            documents.retain(|_, document| !document.channel.is(event.session));
        }
        "bindingCalled" => on_report(tab, event),
        // Pages log keys and forms, and what the person does is not the agent's to see.
        _ if tab.shared.person_drives() => {}
        "consoleAPICalled" => {
            let arguments = event.value("/args").as_array().into_iter().flatten();
            let shown: Vec<_> = arguments.map(show_object).collect();
            log(tab, event.text("/type"), &shown.join(" "));
        }
        "exceptionThrown" => {
            let thrown = match event.value("/exceptionDetails/exception") {
                Value::Null => event.text("/exceptionDetails/text").into(),
                exception => show_object(exception),
            };
            log(tab, "uncaught", &thrown);
            note_error(tab, event, &thrown);
        }
        _ => {}
    }
}

fn is_pages_own_context(tab: &Tab, event: &TabEvent<'_>) -> bool {
    event.value("/context/auxData/isDefault") == true
        && event.text("/context/auxData/frameId") == tab.id
}

fn on_new_document(tab: &Tab, event: &TabEvent<'_>) {
    let document = Document::new(
        tab.channel.to(event.session),
        event.number("/context/id"),
        event.text("/context/uniqueId"),
    );
    let frame = event.text("/context/auxData/frameId");

    // The check is made under the lock, so that a take-over at this moment misses no document.
    let mut state = tab.state.lock();
    if tab.shared.person_drives() || tab.shared.chromium.launch.show_window {
        tab.tell_who_drives(&document, state.is_acting);
    }
    state.documents.insert(frame.into(), Arc::new(document));
}

fn on_report(tab: &Tab, event: &TabEvent<'_>) {
    let Ok(report) = serde_json::from_str(event.text("/payload")) else {
        return;
    };
    match report {
        Report::Field { field, typing } => {
            let secrets = &tab.shared.session.secrets;
            if typing {
                tab.shared.note_secret_input();
                secrets.learn_draft(&field.whole_value());
            } else if field.is_hidden() {
                secrets.learn(&field.whole_value());
            }
        }
        Report::Title { title } => tab.state.lock().set_title(&title),
        Report::Picker(opened) => on_picker_opened(tab, event, opened),
        Report::Copied { copied } => tab.state.lock().copied = Some(copied),
        Report::Download { download } => {
            tab.state.lock().download_requested = download.then(Instant::now);
        }
        Report::Submitted { submitted } if submitted => {
            tab.state.lock().effects.note_form(Submission::Kept);
        }
        Report::Message { message } if !tab.shared.person_drives() => {
            tab.state.lock().effects.note_message(message);
        }
        Report::Gone { gone, was_message } => {
            tab.state
                .lock()
                .effects
                .note_message_gone(gone, was_message);
        }
        Report::Submitted { .. } | Report::Message { .. } => {}
    }
}

/// An error that the page also throws by itself is not the step's.
fn note_error(tab: &Tab, event: &TabEvent<'_>, thrown: &str) {
    let fingerprint = cause::fingerprint(thrown);
    let is_routine = cause::is_routine(event.value("/exceptionDetails/stackTrace"));
    let effects = &mut tab.state.lock().effects;
    if !effects.follows_input(event.session) {
        effects.note_habit(fingerprint);
    } else if !is_routine && !effects.is_habit(fingerprint) {
        let first_line = thrown.lines().next().unwrap_or_default();
        effects.note_error(one_line(first_line, LONGEST_LINE));
    }
}

fn on_picker_opened(tab: &Tab, event: &TabEvent<'_>, opened: Opened) {
    let context_id = event.number("/executionContextId");
    let state = tab.state.lock();
    let sender = state
        .documents
        .values()
        .find(|document| document.channel.is(event.session) && document.context_id == context_id);
    let sender = sender.map(Arc::downgrade).unwrap_or_default();
    drop(state);
    tab.open_picker(opened, sender);
}

fn log(tab: &Tab, level: &str, text: &str) {
    let line = format!("{level}: {}", one_line(text, LONGEST_LINE));
    tab.state.lock().log(line);
}

/// A `Runtime.RemoteObject` as a console shows it.
fn show_object(object: &Value) -> String {
    if !object["value"].is_null() {
        return unquoted(&object["value"]);
    }

    if let Some(properties) = object["preview"]["properties"].as_array()
        && object["subtype"] != "error"
    {
        let shown: Vec<_> = properties.iter().map(show_property).collect();
        return format!("{{{}}}", shown.join(", "));
    }

    let description = ["description", "subtype", "type"]
        .into_iter()
        .map(|key| &object[key])
        .find(|value| !value.is_null());
    unquoted(description.unwrap_or(object))
}

fn show_property(property: &Value) -> String {
    format!(
        "{}: {}",
        unquoted(&property["name"]),
        unquoted(&property["value"])
    )
}

fn unquoted(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
