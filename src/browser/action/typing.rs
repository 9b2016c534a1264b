//! The action `type`: decides what may go into a control, and how it gets there.

use super::done::Done;
use super::target::{self, Control, Target};
use super::text_entry::{self, Mode};
use super::{choose, focus, pickers};
use crate::browser::{Error, Mark, Result, Tab};
use crate::guard::fields::Field;
use crate::guard::vault::Unlocked;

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
    let session = &tab.shared.session;
    let value = entry.release(&control.facts.address, field, &session.rules.borrow())?;
    session.secrets.learn(value);

    let mut done = text_entry::write(tab, control, field, value, mode).await?;
    let label = &control.facts.label;
    done.performed.line =
        label.in_sentence(|label| format!("Typed the vault's \"{}\" into {label}", entry.name()));
    Ok(done)
}
