//! Makes sure that input reaches the element that it was meant for.
//!
//! The page can change between the aim and the press. So the page's script is told what is coming,
//! holds back input that goes astray, and reports afterwards what came of it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::aim::Aim;
use super::judging;
use crate::browser::error::InvalidField;
use crate::browser::input::mouse::Click;
use crate::browser::label::Label;
use crate::browser::script::Element;
use crate::browser::{Error, Result, Tab};
use crate::guard::press::{Gesture, Permit};

/// Input that needs no permit, since it works no control. A frame takes none that is not announced.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Expected {
    /// No key or button is coming, and what the page does next still belongs to the step.
    Nothing,
    /// Keys that move the element's value.
    Stepping,
    /// The end of a drag that the guard has permitted.
    Drop,
}

/// Input that needs a permit.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Device {
    Pointer,
    Key,
}

#[derive(Deserialize)]
struct Delivery {
    arrived: bool,
    /// What the input would have reached, had it not been held back.
    missed: Option<Label>,
    blocked: Vec<InvalidField>,
}

#[derive(Deserialize)]
struct DeliveryAndReading<T> {
    delivery: Delivery,
    early: Option<T>,
}

pub async fn expect(tab: &Tab, element: &Element, kind: Expected) -> Result<()> {
    tab.evaluate_on(element, "expect", json!({"kind": kind}))
        .await
}

/// Announces a press. The script lets it reach only the element that the permit names.
pub async fn expect_press(
    tab: &Tab,
    element: &Element,
    permit: &Permit,
    device: Device,
) -> Result<()> {
    let request = json!({"kind": device, "ticket": permit.ticket()});
    tab.evaluate_on(element, "expect", request).await
}

/// Clicks if the guard permits it, and checks that the click arrived.
pub async fn click(tab: &Tab, aim: &Aim, how: Click<'_>) -> Result<()> {
    send_click(tab, aim, how).await?;
    check(tab, &aim.element, &aim.label).await
}

/// Clicks if the guard permits it. The caller checks that the click arrived.
pub async fn send_click(tab: &Tab, aim: &Aim, how: Click<'_>) -> Result<()> {
    let permit = judging::permit(tab, &aim.element, &aim.receiver, Gesture::Press).await?;
    expect_press(tab, &aim.element, &permit, Device::Pointer).await?;
    tab.click(&permit, aim.point, how).await
}

/// Fails unless the expected input arrived. A page that is leaving has evidently received it.
pub async fn check(tab: &Tab, element: &Element, label: &Label) -> Result<()> {
    let report = tab.evaluate_on::<Delivery>(element, "outcome", json!({}));
    match tab.unless_leaving(report).await? {
        Some(delivery) => delivery.into_result(label),
        None => Ok(()),
    }
}

/// Like [`check`], through a function that also reads the control if the input set nothing off.
pub async fn check_and_read<T: DeserializeOwned>(
    tab: &Tab,
    element: &Element,
    label: &Label,
    function: &str,
    request: Value,
) -> Result<Option<T>> {
    let report = tab.evaluate_on::<DeliveryAndReading<T>>(element, function, request);
    let Some(report) = tab.unless_leaving(report).await? else {
        return Ok(None);
    };
    report.delivery.into_result(label)?;
    Ok(report.early)
}

impl Delivery {
    fn into_result(self, label: &Label) -> Result<()> {
        let target = label.clone();
        if let Some(instead) = self.missed {
            return Err(Error::Missed { target, instead });
        }
        if !self.arrived {
            return Err(Error::NotReached(target));
        }
        if !self.blocked.is_empty() {
            let fields = self.blocked;
            return Err(Error::Blocked { target, fields });
        }
        Ok(())
    }
}
