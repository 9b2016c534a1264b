//! Clicks on a target, or moves the pointer over it.

use serde_json::json;

use super::aim::{self, Aim, Purpose};
use super::choose;
use super::delivery::{self, Expected};
use super::done::{Check, Done};
use super::target::{self, Control, Intent, Target};
use super::text_entry::Mode;
use crate::browser::input::mouse::Click;
use crate::browser::{Button, Error, Mark, Result, Tab};
use crate::keys::Key;
use crate::wording::Words;

const TOGGLE_ROLES: [&str; 4] = ["checkbox", "radio", "switch", "menuitemcheckbox"];

pub async fn hover(tab: &Tab, target: &Target, mark: &mut Mark) -> Result<Done> {
    let aim = target::resolve_and_aim(tab, target, Purpose::Point).await?;
    mark.set_document(&aim.element.document);

    delivery::expect(tab, &aim.element, Expected::Nothing).await?;
    tab.move_pointer(aim.point).await?;
    let line = aim.label.in_sentence(|label| format!("Pointed at {label}"));
    Ok(Done::new(line).on_aim(tab, &aim))
}

/// `how.count` is 2 for a double click.
pub async fn click(tab: &Tab, target: &Target, how: Click<'_>, mark: &mut Mark) -> Result<Done> {
    if let Target::Point(x, y) = target {
        let aim = aim::at_pixel(tab, *x, *y).await?;
        mark.set_document(&aim.element.document);

        tab.state.lock().chooser = None;
        delivery::click(tab, &aim, Click { count: 1, ..how }).await?;
        click_again_if_double(tab, &aim, how).await?;
        return Ok(Done::new(line(tab, &aim, how)).on_aim(tab, &aim));
    }

    let control = target::resolve(tab, target, Intent::Any).await?;
    mark.set_document(&control.element.document);
    let done = match control.facts.list {
        Some(list) => click_option(tab, &control, list, how).await?,
        None => click_control(tab, &control, how).await?,
    };
    Ok(done.on_control(tab, &control))
}

/// A click on an option of a `<select>` chooses it, even while the list is closed.
async fn click_option(tab: &Tab, option: &Control, list: u32, how: Click<'_>) -> Result<Done> {
    let list = target::inspect(tab, &option.element.document.element(list)).await?;
    let mode = Mode::from_append(how.modifiers.contains(&Key::Control));
    choose::choose_native(tab, &list, option.element.clone(), mode).await
}

async fn click_control(tab: &Tab, control: &Control, how: Click<'_>) -> Result<Done> {
    let element = &control.element;
    let purpose = if control.facts.field.is_some() || is_toggle(control) {
        Purpose::Edit
    } else {
        Purpose::Press
    };
    let aim = aim::at_element(tab, element, purpose).await?;

    if control.is_native_list() && control.facts.role == "combobox" {
        let line = Words::same("A closed list needs no click: use select");
        return Ok(Done::new(line).with_check(Check::Shows(element.clone())));
    }

    tab.state.lock().chooser = None;
    let check = match click_once(tab, control, &aim, how).await {
        // Moving the pointer may have closed a menu and shifted the page. Nothing was pressed, so
        // it is safe to aim once more.
        Err(Error::Missed { .. }) => {
            let second_aim = aim::at_element(tab, element, Purpose::Press).await?;
            click_once(tab, control, &second_aim, how).await?
        }
        outcome => outcome?,
    };
    Ok(Done::new(line(tab, &aim, how)).with_check(check))
}

/// Returns what is to be read back.
async fn click_once(tab: &Tab, control: &Control, aim: &Aim, how: Click<'_>) -> Result<Check> {
    let first = Click { count: 1, ..how };
    if !is_toggle(control) || how.count > 1 {
        delivery::click(tab, aim, first).await?;
        click_again_if_double(tab, aim, how).await?;
        return Ok(Check::Nothing);
    }

    delivery::send_click(tab, aim, first).await?;
    let element = &aim.element;
    let early =
        delivery::check_and_read(tab, element, &aim.label, "finishToggling", json!({})).await?;
    Ok(Check::Toggle {
        element: element.clone(),
        was_checked: control.facts.checked,
        early,
    })
}

/// The first click may have put something else under the pointer, so the second is judged anew.
async fn click_again_if_double(tab: &Tab, first: &Aim, how: Click<'_>) -> Result<()> {
    if how.count < 2 {
        return Ok(());
    }
    let Some(aim) = tab.unless_leaving(aim::at_point(tab, first.point)).await? else {
        return Ok(());
    };
    match tab.unless_leaving(delivery::click(tab, &aim, how)).await {
        Err(Error::Guarded(refusal)) => Err(Error::SecondClickStopped(refusal)),
        // Aiming once more, as after a single click that missed, would repeat the first click.
        Err(Error::Missed { .. }) => Err(Error::NotReached(aim.label)),
        second => second.map(drop),
    }
}

fn is_toggle(control: &Control) -> bool {
    TOGGLE_ROLES.contains(&control.facts.role.as_str())
}

fn line(tab: &Tab, aim: &Aim, how: Click<'_>) -> Words {
    let verb = match (how.button, how.count) {
        (Button::Right, _) => "Right-clicked",
        (_, 2) => "Double-clicked",
        _ => "Clicked",
    };
    let opened_chooser = tab.state.lock().chooser.is_some();
    Words::each(|reader| {
        let clicked = format!("{verb} {}", aim.label.to(reader));
        if !opened_chooser {
            return clicked;
        }
        let advice = reader.advice(", so use upload on it");
        format!("{clicked}; it wants a file{advice}")
    })
}
