//! Makes sure that input reaches the element that it was meant for.
//!
//! The page can change between the aim and the press. So the page's script is told what is coming,
//! holds back input that goes astray, and reports afterwards what came of it.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::aim::Aim;
use crate::browser::error::InvalidField;
use crate::browser::input::mouse::Click;
use crate::browser::label::Label;
use crate::browser::script::Element;
use crate::browser::{Error, Result, Tab};

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Expected {
    Pointer,
    Key,
    /// Nothing is held back, and the input is still not taken for the person's.
    Any,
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

/// Clicks if the guard permits it, and checks that the click arrived.
pub async fn click(tab: &Tab, aim: &Aim, how: Click<'_>) -> Result<()> {
    send_click(tab, aim, how).await?;
    check(tab, &aim.element, &aim.label).await
}

/// Clicks if the guard permits it. The caller checks that the click arrived.
pub async fn send_click(tab: &Tab, aim: &Aim, how: Click<'_>) -> Result<()> {
    let permit = tab.permit(&aim.receiver)?;
    expect(tab, &aim.element, Expected::Pointer).await?;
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
