//! Puts text into a field. The caller has decided that it may go there.
//!
//! No line end is ever a key, since a page may take Enter, with any modifier, as "send" or "run".

use serde_json::json;

use super::aim::{self, Purpose};
use super::done::{Check, Done};
use super::target::{Control, FieldKind, ReadyField};
use super::{delivery, pickers};
use crate::browser::cdp::input::InsertText;
use crate::browser::input::keyboard::selection_modifier;
use crate::browser::input::mouse::Click;
use crate::browser::{Button, Error, Result, Tab};
use crate::guard::fields::Field;
use crate::keys::{Key, Shortcut};

/// Of a longer line only the last character is typed as a key. The rest is inserted.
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

    let joins_lines = facts.tag == "input" && text.trim_end().contains(['\r', '\n']);
    let text = with_fitting_line_ends(text, control);
    if control.is_secret() {
        tab.shared.session.secrets.learn(&text);
    }

    let ready = match facts.ready {
        Some(ready) => ready,
        None => make_ready(tab, control).await?,
    };
    handle_old_text(tab, ready, &text, mode).await?;
    if !paste(tab, control, ready, &text).await? {
        enter_text(tab, ready, &text).await?;
    }

    let append = mode == Mode::Append;
    let early = if text.is_empty() {
        None
    } else {
        let request = json!({"text": text, "append": append});
        delivery::check_and_read(tab, element, &facts.label, "finishTyping", request).await?
    };

    let line = facts.label.in_sentence(|label| {
        if text.is_empty() && !append {
            format!("Emptied {label}")
        } else if joins_lines {
            format!("Typed into {label}, with spaces for the line ends, since it holds one line")
        } else {
            format!("Typed into {label}")
        }
    });
    Ok(Done::new(line).with_check(Check::Text {
        element: element.clone(),
        text,
        append,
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
    // A code editor of an unknown make may hold text that it does not draw.
    if !ready.had_text && ready.kind != FieldKind::Code {
        return Ok(());
    }

    let mut keys = Vec::new();
    if ready.kind != FieldKind::Plain {
        // An editor keeps its own record of the selection, which only a key is sure to change.
        keys.push(Shortcut {
            held: vec![selection_modifier()],
            key: Key::Character('a'),
        });
    }
    // Some code editors wrap a selection in what is pasted, if that is an address.
    let deletes = new_text.is_empty() || (ready.kind == FieldKind::Code && ready.had_text);
    match mode {
        Mode::Append => keys.push(Key::Right.into()),
        Mode::Replace if deletes => keys.push(Key::Backspace.into()),
        Mode::Replace => {}
    }
    tab.edit_with(&keys).await
}

/// Offers the text to an editor as a paste, and says whether it took that. A short line goes into a
/// rich editor as keys, so that mentions and the like work.
async fn paste(tab: &Tab, control: &Control, ready: ReadyField, text: &str) -> Result<bool> {
    let is_offered = match ready.kind {
        FieldKind::Plain => false,
        FieldKind::Rich => !is_short_line(text),
        FieldKind::Code => !text.is_empty(),
    };
    if !is_offered {
        return Ok(false);
    }
    let pasting = tab.evaluate_on(&control.element, "pasteText", json!({"text": text}));
    // A pop-up that opens, or a page that goes, shows that the paste arrived.
    Ok(tab.unless_leaving(pasting).await?.unwrap_or(true))
}

fn is_short_line(text: &str) -> bool {
    !text.contains('\n') && text.chars().count() <= MOST_KEYS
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
    // After inserting a tab into a paragraph, Chromium can leave the cursor in the wrong place.
    let has_tab = ready.kind == FieldKind::Rich && text.contains('\t');
    let first_key = if !ready.needs_keys || ready.kind == FieldKind::Code || has_tab {
        count
    } else if is_short_line(text) {
        0
    } else {
        count - 1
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
