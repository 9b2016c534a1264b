//! Finds where in the tab an element can be pressed, through any frames around it.

use serde::Deserialize;
use serde_json::{Value, json};

use crate::browser::input::mouse::Point;
use crate::browser::label::Label;
use crate::browser::script::{DEEPEST_FRAMES, Element};
use crate::browser::{Error, Result, Tab};
use crate::guard::press::{Receiver, Receivers};

/// How often the pointer is placed anew before an element in a frame counts as out of reach.
const HOVER_ATTEMPTS: usize = 12;

/// A point at which a press reaches an element.
pub struct Aim {
    pub element: Element,
    pub point: Point,
    pub label: Label,
    /// What the press would set off, for the guard to judge.
    pub receiver: Receiver,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Press,
    /// The element is a field, so its own label or placeholder may lie over it.
    Edit,
    /// The pointer only moves there, so the element may be disabled.
    Point,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Reached {
    #[serde(flatten)]
    point: Point,
    label: Label,
    receiver: Receivers,
    /// The element shows only on hover, and this is the point that brings it out.
    only_reveals: bool,
}

/// What lies at a point. A frame has no label and no receiver, and its point is the one inside it.
#[derive(Deserialize)]
struct Hit {
    number: u32,
    #[serde(flatten)]
    point: Point,
    label: Option<Label>,
    receiver: Option<Receivers>,
}

/// Scrolls to the element, and waits a moment for it to be still, enabled and on top.
pub async fn at_element(tab: &Tab, element: &Element, purpose: Purpose) -> Result<Aim> {
    let mut attempts = 0;
    loop {
        let aim = aim_once(tab, element, purpose).await?;
        if element.document.is_top() || purpose == Purpose::Edit {
            return Ok(aim);
        }

        // Chromium sends input to a frame by where it was last drawn, which lags behind a scroll.
        tab.move_pointer(aim.point).await?;
        let is_hovered: bool = tab.evaluate_on(element, "isHovered", json!({})).await?;
        if is_hovered {
            return Ok(aim);
        }

        attempts += 1;
        if attempts == HOVER_ATTEMPTS {
            return Err(Error::NotReached(aim.label));
        }
    }
}

async fn aim_once(tab: &Tab, element: &Element, purpose: Purpose) -> Result<Aim> {
    let mut request = json!({
        "needsEnabled": purpose != Purpose::Point,
        "lenient": purpose == Purpose::Edit,
    });
    let mut reached = reach(tab, element, request.clone()).await?;
    if reached.only_reveals {
        tab.move_pointer(reached.point).await?;
        request["hasHovered"] = true.into();
        reached = reach(tab, element, request).await?;
    }
    Ok(Aim {
        element: element.clone(),
        point: reached.point,
        label: reached.label,
        receiver: only_receiver(reached.receiver)?,
    })
}

/// Asks the element's document for a point, and turns that into one of the tab's viewport.
async fn reach(tab: &Tab, element: &Element, request: Value) -> Result<Reached> {
    let mut reached: Reached = tab.evaluate_on(element, "aim", request).await?;
    for frame in element.document.enclosing_frames() {
        let request = json!({"x": reached.point.x, "y": reached.point.y, "label": reached.label});
        reached.point = tab.evaluate_on(&frame, "aimThrough", request).await?;
    }
    Ok(reached)
}

/// Aims at whatever lies at a pixel of the last screenshot.
pub async fn at_pixel(tab: &Tab, x: f64, y: f64) -> Result<Aim> {
    let document = tab.top_document().await?;
    let projection = tab.state.lock().projection.ok_or(Error::NoScreenshot)?;
    let on_page = projection.to_page(x, y)?;
    let point: Point = tab
        .evaluate(&document, "revealPoint", json!(on_page))
        .await?;

    at_point(tab, point).await
}

/// Aims at whatever lies at a point of the viewport now.
pub async fn at_point(tab: &Tab, point: Point) -> Result<Aim> {
    let mut document = tab.top_document().await?;
    let mut in_document = point;
    for _ in 0..DEEPEST_FRAMES {
        let hit: Hit = tab
            .evaluate(&document, "pointAt", json!(in_document))
            .await?;
        let element = document.element(hit.number);
        if let Some(label) = hit.label
            && let Some(receiver) = hit.receiver
        {
            return Ok(Aim {
                element,
                point,
                label,
                receiver: only_receiver(receiver)?,
            });
        }

        let inner = tab.document_in(&element).await?;
        document = inner.ok_or(Error::FrameNotLoaded)?;
        in_document = hit.point;
    }
    Err(Error::FrameNotLoaded)
}

/// Without a receiver there is nothing to judge, and so no press.
pub fn only_receiver(receivers: Receivers) -> Result<Receiver> {
    receivers.into_all().pop().ok_or(Error::PageChanged)
}
