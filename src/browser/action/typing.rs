//! The action `type`: decides what may go into a control, and how it gets there.

use std::sync::atomic::Ordering;
use std::time::Duration;

use serde_json::json;

use super::done::Done;
use super::target::{self, Control, Target};
use super::text_entry::{self, Mode};
use super::{choose, focus, pickers};
use crate::browser::{Error, Mark, Result, Tab};
use crate::guard::fields::Field;
use crate::guard::vault::{Refusal, Unlocked};
use crate::wording::Words;

/// A code with fewer seconds left would be out of date before its form is sent, so the next is awaited.
const SHORTEST_LIFE: u64 = 4;

pub enum Typed {
    Text(String),
    /// An entry of the vault.
    Secret(Unlocked),
}

pub async fn type_into(
    tab: &Tab,
    target: Option<&Target>,
    typed: &Typed,
    mode: Mode,
    mark: &mut Mark,
) -> Result<Done> {
    let control = match target {
        Some(target) => target::resolve_for_typing(tab, target).await?,
        None => target::inspect(tab, &focus::current(tab, None).await?.element).await?,
    };
    mark.set_document(&control.element.document);

    let facts = &control.facts;
    let done = match (&facts.field, typed) {
        (Some(field), Typed::Secret(entry)) => {
            type_secret(tab, &control, field, entry, mode).await?
        }
        (Some(field), Typed::Text(text)) => {
            focus::refuse_secret_field(tab, field, &facts.label, &facts.address)?;
            text_entry::write(tab, &control, field, text, mode).await?
        }
        (None, Typed::Text(text)) if control.is_native_list() => {
            choose::choose_native_by_text(tab, &control, text, mode).await?
        }
        (None, Typed::Text(text)) if facts.slider_value.is_some() => {
            pickers::move_slider(tab, &control, text).await?
        }
        (None, _) => return Err(Error::NotAField(facts.label.clone())),
    };
    Ok(done.on_control(tab, &control))
}

async fn type_secret(
    tab: &Tab,
    control: &Control,
    field: &Field,
    entry: &Unlocked,
    mode: Mode,
) -> Result<Done> {
    if tab.shared.has_run_script.load(Ordering::SeqCst) {
        return Err(Refusal::AfterScript(entry.name().into()).into());
    }
    let code_lasts = entry.seconds_left(seconds_since_1970());
    if let Some(seconds @ ..SHORTEST_LIFE) = code_lasts {
        tokio::time::sleep(Duration::from_secs(seconds)).await;
    }
    let session = &tab.shared.session;
    let address = &control.facts.address;
    let value = entry.release(
        address,
        field,
        &session.rules.borrow(),
        seconds_since_1970(),
    )?;
    session.secrets.learn(&value);
    tab.shared.note_secret_input();

    let mut done = match code_lasts {
        Some(_) => type_code(tab, control, field, &value).await?,
        None => text_entry::write(tab, control, field, &value, mode).await?,
    };
    let label = &control.facts.label;
    done.performed.line =
        label.in_sentence(|label| format!("Typed the vault's \"{}\" into {label}", entry.name()));
    Ok(done)
}

/// Types a one-time code into its field, or shares it out among a row of boxes.
async fn type_code(tab: &Tab, control: &Control, field: &Field, code: &str) -> Result<Done> {
    let request = json!({"length": code.len()});
    let shares: Vec<(u32, usize)> = tab
        .evaluate_on(&control.element, "fieldsForCode", request)
        .await?;
    if shares.len() < 2 {
        return text_entry::write(tab, control, field, code, Mode::Replace).await;
    }

    let mut digits = code.chars();
    let mut done = Done::new(Words::default());
    for (number, length) in shares {
        let part: String = digits.by_ref().take(length).collect();
        let own = target::inspect(tab, &control.element.document.element(number)).await?;
        let own_field = own.facts.field.as_ref().unwrap_or(field);
        done = text_entry::write(tab, &own, own_field, &part, Mode::Replace).await?;
    }
    Ok(done)
}

fn seconds_since_1970() -> u64 {
    jiff::Timestamp::now().as_second().unsigned_abs()
}
