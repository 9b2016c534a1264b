//! An action that was taken, and the reading back of its effect once the page has settled.

use serde::Deserialize;
use serde_json::json;

use super::aim::Aim;
use super::target::{self, Control};
use super::text_reading::{FIELD_GONE, TextReading};
use crate::browser::error::Rejection;
use crate::browser::label::Label;
use crate::browser::script::Element;
use crate::browser::{AgentAccess, Mark, Result, Tab};
use crate::locator::Performed;
use crate::wording::Words;

/// An action whose effect has not been read back yet.
pub struct Done {
    /// Its line still lacks the effect and the full stop.
    pub(super) performed: Performed,
    check: Check,
}

/// What to read back. An `early` reading was taken as the action ended, and is good for as long as
/// the action's [`Mark`] is calm.
pub enum Check {
    Nothing,
    Toggle {
        element: Element,
        was_checked: bool,
        early: Option<bool>,
    },
    Text {
        element: Element,
        text: String,
        append: bool,
        early: Option<TextReading>,
    },
    Choice {
        option: Element,
        early: Option<ChoiceReading>,
    },
    /// The control is shown as the outline would show it.
    Shows(Element),
}

#[derive(Deserialize)]
pub struct ChoiceReading {
    pub chosen: bool,
    /// The list sent a `change` event.
    pub reacted: bool,
    wanted: String,
    holds: String,
}

#[derive(Deserialize)]
struct ShownControl {
    label: Label,
    state: String,
}

impl Done {
    pub(super) fn new(line: Words) -> Self {
        Self {
            performed: Performed {
                line,
                ..Performed::default()
            },
            check: Check::Nothing,
        }
    }

    pub(super) fn with_check(self, check: Check) -> Self {
        Self { check, ..self }
    }

    /// Records the control as the action's target.
    pub(super) fn on_control(mut self, tab: &Tab, control: &Control) -> Self {
        self.performed.target = tab.locator(&control.element.document, &control.facts.label);
        self.performed.is_secret = control.is_secret();
        self
    }

    /// Records what was aimed at as the action's target.
    pub(super) fn on_aim(mut self, tab: &Tab, aim: &Aim) -> Self {
        self.performed.target = tab.locator(&aim.element.document, &aim.label);
        self
    }

    pub(super) fn was_read_early(&self) -> bool {
        matches!(
            self.check,
            Check::Toggle { early: Some(_), .. }
                | Check::Text { early: Some(_), .. }
                | Check::Choice { early: Some(_), .. }
        )
    }
}

impl AgentAccess {
    /// Stands in for a click on a checkbox, if that is in the wanted state already.
    pub async fn leave_as_it_is(&self, number: u32, wanted: bool) -> Result<Option<Done>> {
        let tab = self.tab()?;
        let control = target::inspect(&tab, &target::element(&tab, number)?).await?;
        let line = control
            .facts
            .label
            .in_sentence(|label| format!("Left {label} as it was"));
        let check = Check::Toggle {
            element: control.element.clone(),
            was_checked: wanted,
            early: None,
        };
        let mut done = Done::new(line).with_check(check).on_control(&tab, &control);
        done.performed.checked = Some(wanted);
        Ok((control.facts.checked == wanted).then_some(done))
    }

    /// Completes the action's line with what its control holds now. Fails if the page undid it.
    pub async fn read_back(&self, done: Done, mark: &Mark) -> Result<Performed> {
        let tab = self.tab()?;
        let if_unread = match done.check {
            Check::Text { .. } => Words::same(FIELD_GONE),
            _ => Words::default(),
        };
        let mut performed = done.performed;
        let reading = done.check.read_effect(&tab, mark, &mut performed.checked);
        let effect = tab.unless_leaving(reading).await?.unwrap_or(if_unread);

        performed.line =
            Words::each(|reader| format!("{}{}.", performed.line.to(reader), effect.to(reader)));
        Ok(performed)
    }
}

impl Check {
    /// Gives the words to add to the action's line, and notes a state that a click has set.
    async fn read_effect(
        self,
        tab: &Tab,
        mark: &Mark,
        checked: &mut Option<bool>,
    ) -> Result<Words> {
        match self {
            Self::Nothing => Ok(Words::default()),
            Self::Toggle {
                element,
                was_checked,
                early,
            } => {
                let is_checked = match early {
                    Some(is_checked) if mark.is_calm => is_checked,
                    _ => target::inspect(tab, &element).await?.facts.checked,
                };
                // A box that is still unchecked may only be slow to show the click.
                if is_checked || was_checked {
                    *checked = Some(is_checked);
                }
                let when = if is_checked == was_checked {
                    "still"
                } else {
                    "now"
                };
                let state = if is_checked { "checked" } else { "unchecked" };
                Ok(Words::same(format!("; it is {when} {state}")))
            }
            Self::Text {
                element,
                text,
                append,
                early,
            } => {
                let reading = match early {
                    Some(reading) if mark.is_calm => reading,
                    _ => {
                        let request = json!({"text": text, "append": append});
                        tab.evaluate_on(&element, "readBack", request).await?
                    }
                };
                reading.effect()
            }
            Self::Choice { option, early } => {
                let reading = match early {
                    Some(reading) if mark.is_calm => reading,
                    _ => read_choice(tab, &option).await?,
                };
                reading.effect().map(Words::same)
            }
            Self::Shows(element) => {
                let ShownControl { label, state } =
                    tab.evaluate_on(&element, "showControl", json!({})).await?;
                Ok(label.in_sentence(|label| {
                    let effect = format!("; it shows as {label} {state}");
                    effect.trim_end().into()
                }))
            }
        }
    }
}

pub async fn read_choice(tab: &Tab, option: &Element) -> Result<ChoiceReading> {
    tab.evaluate_on(option, "readChoice", json!({})).await
}

impl ChoiceReading {
    fn effect(self) -> Result<String> {
        let Self { wanted, holds, .. } = self;
        if self.chosen {
            Ok(format!(": {holds}"))
        } else {
            Err(Rejection::ChoiceUndone { wanted, holds }.into())
        }
    }
}
