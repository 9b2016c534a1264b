//! Chooses an option, in the browser's own lists and in scripted ones.

use serde::Deserialize;
use serde_json::json;

use super::aim::{self, Purpose};
use super::done::{self, Check, ChoiceReading, Done};
use super::target::{self, Control, Intent, Target};
use super::text_entry::{self, Mode};
use super::{delivery, focus};
use crate::browser::error::Rejection;
use crate::browser::input::keyboard::selection_modifier;
use crate::browser::input::mouse::Click;
use crate::browser::line::one_line;
use crate::browser::script::Element;
use crate::browser::{AgentAccess, Button, Error, Mark, Result, Tab};
use crate::keys::Key;

#[derive(Deserialize)]
struct Started {
    /// The option was chosen already.
    already: bool,
    /// The key that moves the list to the option.
    letter: Option<char>,
}

#[derive(Deserialize)]
struct Finished {
    choice: ChoiceReading,
    /// The choice set nothing off in the page, so the reading will hold.
    calm: bool,
}

pub async fn select(
    access: &AgentAccess,
    target: &Target,
    option: &str,
    mode: Mode,
    mark: &mut Mark,
) -> Result<Done> {
    let tab = &access.tab()?;
    let list = target::resolve(tab, target, Intent::Select).await?;
    mark.set_document(&list.element.document);

    let done = if list.is_native_list() {
        choose_native_by_text(tab, &list, option, mode).await?
    } else {
        let option = reveal_option(access, tab, &list, option, mark).await?;
        let aim = aim::at_element(tab, &option.element, Purpose::Press).await?;
        delivery::click(tab, &aim, Click::single(Button::Left)).await?;

        let line = aim
            .label
            .in_sentence(|label| format!("Clicked {label} in the list"));
        Done::new(line).with_check(Check::Shows(list.element.clone()))
    };
    Ok(done.on_control(tab, &list))
}

/// Gets a scripted list to show the option, by opening the list and then by typing into it.
async fn reveal_option(
    access: &AgentAccess,
    tab: &Tab,
    list: &Control,
    text: &str,
    mark: &mut Mark,
) -> Result<Control> {
    // An open list has its options on the page already, and a click would close it.
    if let Ok(Some(option)) = shown_option(tab, list, text).await
        && option.facts.role == "option"
    {
        return Ok(option);
    }

    let aim = aim::at_element(tab, &list.element, Purpose::Edit).await?;
    delivery::click(tab, &aim, Click::single(Button::Left)).await?;
    access.settle(mark).await?;
    if let Some(option) = shown_option(tab, list, text).await? {
        return Ok(option);
    }

    let focus = focus::current(tab, None).await?;
    let filter = target::inspect(tab, &focus.element).await?;
    if let Some(field) = &filter.facts.field
        && !filter.facts.read_only
        && !filter.is_secret()
    {
        text_entry::write(tab, &filter, field, text, Mode::Replace).await?;
        access.settle(mark).await?;
        if let Some(option) = shown_option(tab, list, text).await? {
            return Ok(option);
        }
    }

    Err(Error::Refused(Rejection::NoOptionShown {
        list: list.facts.label.clone(),
        option: one_line(text, 100),
    }))
}

async fn shown_option(tab: &Tab, list: &Control, text: &str) -> Result<Option<Control>> {
    match target::resolve(tab, &Target::Name(text.into()), Intent::Option).await {
        Ok(found) if found.element.number == list.element.number => Ok(None),
        Ok(found) => Ok(Some(found)),
        Err(Error::NoSuchName(_)) => Ok(None),
        Err(error) => Err(error),
    }
}

pub async fn choose_native_by_text(
    tab: &Tab,
    list: &Control,
    text: &str,
    mode: Mode,
) -> Result<Done> {
    let request = json!({"text": text});
    let number = tab
        .evaluate_on(&list.element, "findOption", request)
        .await?;
    choose_native(tab, list, list.element.document.element(number), mode).await
}

/// Chooses an option of a `<select>`.
pub async fn choose_native(tab: &Tab, list: &Control, option: Element, mode: Mode) -> Result<Done> {
    let early = if list.facts.role == "listbox" {
        click_in_listbox(tab, list, &option, mode).await?;
        None
    } else {
        choose_in_closed_list(tab, list, &option).await?
    };

    let line = list
        .facts
        .label
        .in_sentence(|label| format!("Chose in {label}"));
    Ok(Done::new(line).with_check(Check::Choice { option, early }))
}

async fn click_in_listbox(tab: &Tab, list: &Control, option: &Element, mode: Mode) -> Result<()> {
    let mut modifiers = Vec::new();
    if mode == Mode::Append && list.facts.multiple {
        // With the modifier, a click on a chosen option would take it out of the selection.
        if done::read_choice(tab, option).await?.chosen {
            return Ok(());
        }
        modifiers.push(selection_modifier());
    }

    let aim = aim::at_element(tab, option, Purpose::Press).await?;
    let click = Click {
        modifiers: &modifiers,
        ..Click::single(Button::Left)
    };
    delivery::click(tab, &aim, click).await
}

/// The options of a closed list cannot be clicked. So the script puts the list just before the
/// option, and a real key for its first letter moves it there. Returns an early reading, if any.
async fn choose_in_closed_list(
    tab: &Tab,
    list: &Control,
    option: &Element,
) -> Result<Option<ChoiceReading>> {
    aim::at_element(tab, &list.element, Purpose::Edit).await?;
    let started: Started = tab.evaluate_on(option, "startChoosing", json!({})).await?;
    if started.already {
        return Ok(None);
    }
    if let Some(letter) = started.letter {
        tab.edit_with(&[Key::Character(letter).into()]).await?;
    }

    let finishing = tab.evaluate_on::<Finished>(option, "finishChoosing", json!({}));
    let Some(Finished { choice, calm }) = tab.unless_leaving(finishing).await? else {
        return Ok(None);
    };
    if !choice.reacted {
        // No key reaches an option whose label is empty or starts with an emoji.
        let announcement = tab.evaluate_on::<()>(option, "announceChoice", json!({}));
        tab.unless_leaving(announcement).await?;
        return Ok(None);
    }
    Ok(calm.then_some(choice))
}
