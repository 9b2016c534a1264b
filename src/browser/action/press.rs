//! Presses a key, on a target or wherever the focus is.

use super::delivery::{self, Device};
use super::done::Done;
use super::focus::{self, ComingKey, Focus};
use super::judging;
use super::target::{self, Intent, Target};
use crate::browser::error::Rejection;
use crate::browser::{Error, Mark, Result, Tab};
use crate::guard::fields::Field;
use crate::guard::press::{Gesture, Permit};
use crate::keys::{Key, Shortcut};
use crate::wording::Words;

pub async fn press(
    tab: &Tab,
    target: Option<&Target>,
    shortcut: &Shortcut,
    times: u32,
    mark: &mut Mark,
) -> Result<Done> {
    if let Some(target) = target {
        let control = target::resolve(tab, target, Intent::Type).await?;
        focus::move_to(tab, &control).await?;
    }

    let first = press_once(tab, shortcut, mark).await?;
    for _ in 1..times {
        press_once(tab, shortcut, mark).await?;
    }

    let now = tab.unless_leaving(focus::current(tab, None)).await?;
    let moved_to = now.filter(|now| !now.label.is_like(&first.label));
    let line = Words::each(|reader| {
        let mut line = format!("Pressed {shortcut}");
        if times > 1 {
            line += &format!(" {times} times");
        }
        line += &format!(" on {}", first.label.to(reader));
        if let Some(now) = &moved_to {
            line += &format!("; the focus is now on {}", now.label.to(reader));
        }
        line
    });

    let mut done = Done::new(line);
    done.performed.target = tab.locator(&first.element.document, &first.label);
    done.performed.is_secret = first.field.as_ref().and_then(Field::secrecy).is_some();
    Ok(done)
}

/// Returns what had the focus. Each press is judged anew, because the last may have moved it.
async fn press_once(tab: &Tab, shortcut: &Shortcut, mark: &mut Mark) -> Result<Focus> {
    let gesture = gesture_of(shortcut);
    let coming = match gesture {
        _ if shortcut.key == Key::Enter => ComingKey::Enter,
        Gesture::Arrow | Gesture::Leave => ComingKey::Moving,
        Gesture::Press | Gesture::Drag => ComingKey::Other,
    };
    let focus = focus::current(tab, Some(coming)).await?;
    let permit = permit(tab, shortcut, &focus).await?;
    mark.set_document(&focus.element.document);

    delivery::expect_press(tab, &focus.element, &permit, Device::Key).await?;
    tab.press(&permit, shortcut).await?;
    delivery::check(tab, &focus.element, &focus.label).await?;
    Ok(focus)
}

/// A page can give any key a meaning, so all count as presses but those that move about.
fn gesture_of(shortcut: &Shortcut) -> Gesture {
    match shortcut.key {
        Key::Tab | Key::Escape => Gesture::Leave,
        Key::Up
        | Key::Down
        | Key::Left
        | Key::Right
        | Key::Home
        | Key::End
        | Key::PageUp
        | Key::PageDown => Gesture::Arrow,
        _ => Gesture::Press,
    }
}

async fn permit(tab: &Tab, shortcut: &Shortcut, focus: &Focus) -> Result<Permit> {
    let only_leaves_field = matches!(shortcut.key, Key::Enter | Key::Tab | Key::Escape);
    if !only_leaves_field && let Some(field) = &focus.field {
        focus::refuse_secret_field(tab, field, &focus.label, &focus.address)?;
    }

    if let Key::Character(letter) = shortcut.key
        && shortcut.held.contains(&Key::Alt)
    {
        return Err(Rejection::AccessKey(letter).into());
    }

    let mut receiver = focus.receiver.clone().ok_or(Error::PageChanged)?;
    let is_in_text_area = focus
        .field
        .as_ref()
        .is_some_and(|field| field.kind == "textarea");
    if is_in_text_area && shortcut.held.iter().all(|held| *held == Key::Shift) {
        // Enter there starts a new line, even in a checkout's box for remarks.
        receiver.scenes.clear();
    }
    judging::permit(tab, &focus.element, &receiver, gesture_of(shortcut)).await
}
