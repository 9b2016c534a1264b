//! Sets controls that take a value but no typed text: dates, times, colours and sliders.

use serde::Deserialize;
use serde_json::json;

use super::aim::{self, Purpose};
use super::delivery::{self, Expected};
use super::done::{Check, Done};
use super::target::{self, Control};
use super::{focus, judging};
use crate::browser::error::Rejection;
use crate::browser::{Result, Tab};
use crate::guard::fields::Field;
use crate::guard::press::Gesture;
use crate::keys::Key;

const MOST_SLIDER_STEPS: usize = 300;
/// The types of `<input>` that a person sets in parts, or by dragging.
const PICKER_KINDS: [&str; 7] = [
    "color",
    "date",
    "datetime-local",
    "month",
    "range",
    "time",
    "week",
];

/// The value that the script has set without the page noticing.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Preset {
    value: String,
    changed: bool,
    /// A slider stands at its maximum, so it cannot step up.
    at_top: bool,
}

pub fn is_picker(field: &Field) -> bool {
    PICKER_KINDS.contains(&field.kind.as_str())
}

/// The script sets the value unseen. Real keys then step away from it and back, and the page sees
/// only the second step, so it gets one real event with the right value.
pub async fn set_value(tab: &Tab, control: &Control, field: &Field, text: &str) -> Result<Done> {
    let element = &control.element;
    let aim = aim::at_element(tab, element, Purpose::Edit).await?;
    judging::permit(tab, element, &aim.receiver, Gesture::Arrow).await?;
    let preset: Preset = tab
        .evaluate_on(element, "presetValue", json!({"text": text}))
        .await?;

    let can_step = field.kind != "color" && !preset.value.is_empty();
    let away = if preset.at_top { Key::Down } else { Key::Up };
    let back = if preset.at_top { Key::Up } else { Key::Down };
    if preset.changed && can_step {
        tab.edit_with(&[away.into()]).await?;
        delivery::expect(tab, element, Expected::Stepping).await?;
        tab.edit_with(&[back.into()]).await?;
    }

    delivery::expect(tab, element, Expected::Nothing).await?;
    if preset.changed {
        let request = json!({"value": preset.value, "always": !can_step});
        let announcement = tab.evaluate_on(element, "announceValue", request);
        let keys_missed = tab.unless_leaving(announcement).await? == Some(true);
        // Such a page steps from its own copy of the value, and may save only on a key. Its copy is
        // right now, so the same two keys make it save the right value.
        if keys_missed && field.kind == "range" {
            delivery::expect(tab, element, Expected::Stepping).await?;
            tab.edit_with(&[away.into(), back.into()]).await?;
            delivery::expect(tab, element, Expected::Nothing).await?;
        }
    }

    let line = control
        .facts
        .label
        .in_sentence(|label| format!("Set {label}"));
    Ok(Done::new(line).with_check(Check::Shows(element.clone())))
}

/// Steps a scripted slider with the arrow keys until it reaches the value or can get no nearer.
pub async fn move_slider(tab: &Tab, control: &Control, text: &str) -> Result<Done> {
    let Control { element, facts } = control;
    let Ok(wanted) = text.trim().parse::<f64>() else {
        return Err(Rejection::NotANumber(facts.label.clone()).into());
    };
    let aim = aim::at_element(tab, element, Purpose::Edit).await?;
    judging::permit(tab, element, &aim.receiver, Gesture::Drag).await?;
    focus::move_to(tab, control).await?;
    delivery::expect(tab, element, Expected::Stepping).await?;

    let mut value = facts.slider_value.unwrap_or(wanted);
    let goes_up = wanted > value;
    let key = if goes_up { Key::Right } else { Key::Left };
    for _ in 0..MOST_SLIDER_STEPS {
        let has_passed = (wanted > value) != goes_up;
        if value == wanted || has_passed {
            break;
        }
        tab.edit_with(&[key.into()]).await?;
        match target::inspect(tab, element).await?.facts.slider_value {
            Some(next) if next != value => value = next,
            _ => break,
        }
    }

    let line = facts.label.in_sentence(|label| format!("Moved {label}"));
    Ok(Done::new(line).with_check(Check::Shows(element.clone())))
}
