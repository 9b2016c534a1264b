//! Finds and moves the keyboard focus, and keeps an agent's keys out of secret fields.

use serde::Deserialize;
use serde_json::json;

use super::aim::{self, Purpose};
use super::target::Control;
use crate::browser::label::Label;
use crate::browser::script::{DEEPEST_FRAMES, Element};
use crate::browser::{Error, Result, Tab};
use crate::guard::fields::Field;
use crate::guard::press::Receiver;
use crate::keys::Key;

/// The element that keys go to.
pub struct Focus {
    pub element: Element,
    pub label: Label,
    /// What a key there would set off, for the guard to judge.
    pub receiver: Receiver,
    pub field: Option<Field>,
    /// The address of its frame.
    pub address: String,
}

/// What has the focus in one document. A frame has only its number.
#[derive(Deserialize)]
struct Focused {
    number: u32,
    label: Option<Label>,
    #[serde(default)]
    receiver: Receiver,
    field: Option<Field>,
    #[serde(default)]
    address: String,
}

/// Follows the focus through frames. If the coming key is Enter, the receiver of a field is the
/// button that sends its form.
pub async fn current(tab: &Tab, coming_key: Option<Key>) -> Result<Focus> {
    let mut document = tab.top_document().await?;
    for _ in 0..DEEPEST_FRAMES {
        let request = json!({"enter": coming_key == Some(Key::Enter)});
        let focused: Focused = tab.evaluate(&document, "focusAt", request).await?;
        let element = document.element(focused.number);
        if let Some(label) = focused.label {
            return Ok(Focus {
                element,
                label,
                receiver: focused.receiver,
                field: focused.field,
                address: focused.address,
            });
        }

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
