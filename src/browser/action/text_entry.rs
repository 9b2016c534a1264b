//! Puts text into a field with real input. The caller has decided that it may go there.

use serde_json::json;

use super::aim::{self, Purpose};
use super::done::{Check, Done};
use super::target::{Control, ReadyField};
use super::{delivery, pickers};
use crate::browser::cdp::input::InsertText;
use crate::browser::input::keyboard::selection_modifier;
use crate::browser::input::mouse::Click;
use crate::browser::{Button, Error, Result, Tab};
use crate::guard::fields::Field;
use crate::keys::{Key, Shortcut};

/// Of a longer line only the last character is typed as a key. The rest goes in as a paste would.
const MOST_KEYS: usize = 200;

/// What becomes of the text or the choice that a control has already.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Replace,
    Append,
}

/// How a character gets into the field.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Method {
    Key,
    Insert,
}

impl Mode {
    pub fn from_append(append: bool) -> Self {
        if append { Self::Append } else { Self::Replace }
    }
}

pub async fn write(
    tab: &Tab,
    control: &Control,
    field: &Field,
    text: &str,
    mode: Mode,
) -> Result<Done> {
    let Control { element, facts } = control;
    if facts.read_only && !facts.disabled {
        return Err(Error::ReadOnly(facts.label.clone()));
    }
    if pickers::is_picker(field) {
        return pickers::set_value(tab, control, field, text.trim()).await;
    }

    let text = with_fitting_line_ends(text, control);
    if control.is_secret() {
        tab.shared.session.secrets.learn(&text);
    }

    let ready = match facts.ready {
        Some(ready) => ready,
        None => make_ready(tab, control).await?,
    };
    handle_old_text(tab, ready, &text, mode).await?;
    enter_lines(tab, control, ready, &text).await?;

    let before = field.value.clone();
    let wanted = match mode {
        Mode::Append => format!("{before}{text}"),
        Mode::Replace => text.clone(),
    };
    let early = if text.is_empty() {
        None
    } else {
        let request = json!({"text": wanted, "before": before});
        delivery::check_and_read(tab, element, &facts.label, "finishTyping", request).await?
    };

    let verb = if wanted.is_empty() {
        "Emptied"
    } else {
        "Typed into"
    };
    let line = facts.label.in_sentence(|label| format!("{verb} {label}"));
    Ok(Done::new(line).with_check(Check::Text {
        element: element.clone(),
        wanted,
        before,
        early,
    }))
}

/// An `<input>` holds one line, and other fields take `\n` as the end of a line.
fn with_fitting_line_ends(text: &str, control: &Control) -> String {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    if control.facts.tag == "input" {
        text.trim_end_matches('\n').replace('\n', " ")
    } else {
        text
    }
}

/// Focuses the field and selects its text. A field that wants a click first gets one.
async fn make_ready(tab: &Tab, control: &Control) -> Result<ReadyField> {
    let element = &control.element;
    let aim = aim::at_element(tab, element, Purpose::Edit).await?;
    let request = json!({"clicked": false});
    if let Some(ready) = tab.evaluate_on(element, "startTyping", request).await? {
        return Ok(ready);
    }

    delivery::click(tab, &aim, Click::single(Button::Left)).await?;
    let request = json!({"clicked": true});
    let ready: Option<ReadyField> = tab.evaluate_on(element, "startTyping", request).await?;
    ready.ok_or_else(|| Error::NoFocus(control.facts.label.clone()))
}

/// Leaves the old text selected for the new one to replace, deletes it, or moves to its end.
async fn handle_old_text(tab: &Tab, ready: ReadyField, new_text: &str, mode: Mode) -> Result<()> {
    if ready.is_editor {
        let select_all = Shortcut {
            held: vec![selection_modifier()],
            key: Key::Character('a'),
        };
        tab.edit_with(&[select_all]).await?;
    } else if !ready.had_text {
        return Ok(());
    }

    match mode {
        Mode::Append => tab.edit_with(&[Key::Right.into()]).await,
        Mode::Replace if new_text.is_empty() => tab.edit_with(&[Key::Backspace.into()]).await,
        Mode::Replace => Ok(()),
    }
}

async fn enter_lines(tab: &Tab, control: &Control, ready: ReadyField, text: &str) -> Result<()> {
    if matches!(&*control.facts.tag, "input" | "textarea") {
        return enter_text(tab, ready, text).await;
    }

    // Rich editors drop a line end that is inserted, and some send their text at a plain Enter.
    for (index, line) in text.split('\n').enumerate() {
        if index > 0 {
            let new_line = Shortcut {
                held: vec![Key::Shift],
                key: Key::Enter,
            };
            tab.edit_with(&[new_line]).await?;
        }
        enter_text(tab, ready, line).await?;
    }
    Ok(())
}

async fn enter_text(tab: &Tab, ready: ReadyField, text: &str) -> Result<()> {
    let characters = choose_methods(ready, text);
    for run in characters.chunk_by(|(one, _), (next, _)| one == next) {
        let (method, _) = run[0];
        let run = run.iter().map(|(_, character)| *character);
        match method {
            Method::Key => {
                let keys: Vec<_> = run.map(Key::Character).map(Shortcut::from).collect();
                tab.edit_with(&keys).await?;
            }
            Method::Insert => {
                let text = run.collect();
                tab.post(vec![InsertText { text }]).await?;
            }
        }
    }
    Ok(())
}

/// Where nothing listens for keys, inserting the text has the same effect and is much faster.
fn choose_methods(ready: ReadyField, text: &str) -> Vec<(Method, char)> {
    let count = text.chars().count();
    let first_key = if !ready.needs_keys || ready.is_editor {
        count
    } else if count > MOST_KEYS {
        count - 1
    } else {
        0
    };

    let with_method = |(index, character): (usize, char)| {
        let has_key = !character.is_control() && character.len_utf16() == 1;
        if index >= first_key && has_key {
            (Method::Key, character)
        } else {
            (Method::Insert, character)
        }
    };
    text.chars().enumerate().map(with_method).collect()
}
