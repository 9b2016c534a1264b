//! Finds and moves the keyboard focus, and keeps an agent's keys out of secret fields.

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::aim::{self, Purpose};
use super::target::Control;
use crate::browser::label::Label;
use crate::browser::script::{DEEPEST_FRAMES, Element};
use crate::browser::{Error, Result, Tab};
use crate::guard::fields::Field;
use crate::guard::press::{Receiver, Receivers};

/// The element that keys go to.
pub struct Focus {
    pub element: Element,
    pub label: Label,
    /// What the coming key would set off, for the guard to judge. It is `None` if no key is coming.
    pub receiver: Option<Receiver>,
    pub field: Option<Field>,
    /// The address of its frame.
    pub address: String,
}

/// What the script is to gather for a key that is about to be pressed.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ComingKey {
    /// In a field, its receiver is the button that sends the form.
    Enter,
    /// It only moves the focus or scrolls, so the page around matters only for a slider.
    Moving,
    Other,
}

/// What has the focus in one document.
#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Focused {
    Frame {
        number: u32,
    },
    Element {
        number: u32,
        label: Label,
        receiver: Option<Receivers>,
        field: Option<Box<Field>>,
        address: String,
    },
}

/// Follows the focus through frames.
pub async fn current(tab: &Tab, key: Option<ComingKey>) -> Result<Focus> {
    let mut document = tab.top_document().await?;
    for _ in 0..DEEPEST_FRAMES {
        let element = match tab
            .evaluate(&document, "focusAt", json!({"key": key}))
            .await?
        {
            Focused::Frame { number } => document.element(number),
            Focused::Element {
                number,
                label,
                receiver,
                field,
                address,
            } => {
                return Ok(Focus {
                    element: document.element(number),
                    label,
                    receiver: receiver.map(aim::only_receiver).transpose()?,
                    field: field.map(|field| *field),
                    address,
                });
            }
        };
        let inner = tab.document_in(&element).await?;
        document = inner.ok_or(Error::PageChanged)?;
    }
    Err(Error::FocusTooDeep)
}

/// Brings the control within reach, and gives it the focus.
pub async fn move_to(tab: &Tab, control: &Control) -> Result<()> {
    let element = &control.element;
    aim::at_element(tab, element, Purpose::Edit).await?;

    let has_focus: bool = tab.evaluate_on(element, "takeFocus", json!({})).await?;
    if has_focus {
        Ok(())
    } else {
        Err(Error::NoFocus(control.facts.label.clone()))
    }
}

/// Fails for a field that takes a password, a card or a code, unless it is on a test site.
pub fn refuse_secret_field(tab: &Tab, field: &Field, label: &Label, address: &str) -> Result<()> {
    let Some(secrecy) = field.secrecy() else {
        return Ok(());
    };
    if tab.shared.session.policy.lock().is_test_site(address) {
        return Ok(());
    }
    let label = label.clone();
    Err(Error::SecretField { label, secrecy })
}
