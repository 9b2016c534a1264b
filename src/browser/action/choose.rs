//! Chooses an option in one of the browser's own lists.

use serde::Deserialize;
use serde_json::json;

use super::aim::{self, Purpose};
use super::delivery;
use super::done::{self, Check, ChoiceReading, Done};
use super::target::Control;
use super::text_entry::Mode;
use crate::browser::input::keyboard::selection_modifier;
use crate::browser::input::mouse::Click;
use crate::browser::script::Element;
use crate::browser::{Button, Result, Tab};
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
