//! Finds where in the tab an element can be pressed, through any frames around it.

use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::browser::script::Element;
use crate::browser::view::outline::DEEPEST_FRAMES;
use crate::browser::{Error, Result, Tab};
use crate::guard::press::Receiver;

/// How often the pointer is placed anew before a frame counts as out of reach.
const HOVER_ATTEMPTS: usize = 12;

/// CSS pixels from the viewport's top left.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub struct Aim {
    pub element: Element,
    pub point: Point,
    pub label: String,
    pub receiver: Receiver,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Press,
    /// A field, which its own label or placeholder may lie over.
    Edit,
    /// Disabled controls can be pointed at too.
    Point,
}

#[derive(Deserialize)]
struct Found {
    #[serde(flatten)]
    point: Point,
    number: Option<u32>,
    label: Option<String>,
    receiver: Option<Receiver>,
}

impl Tab {
    /// Scrolls to the element, and waits a moment for it to be still, enabled and on top.
    pub(in crate::browser) async fn aim(&self, element: &Element, purpose: Purpose) -> Result<Aim> {
        let mut label = String::new();
        for _ in 0..HOVER_ATTEMPTS {
            let request = json!({"needsEnabled": purpose != Purpose::Point, "lenient": purpose == Purpose::Edit});
            let found: Found = self.evaluate_on(element, "aim", request).await?;
            let mut point = found.point;
            label = found.label.unwrap_or_default();
            for frame in
                std::iter::successors(element.document.owner(), |frame| frame.document.owner())
            {
                point = self
                    .evaluate_on(
                        &frame,
                        "aimThrough",
                        json!({"x": point.x, "y": point.y, "label": label}),
                    )
                    .await?;
            }
            // Chromium sends input to a frame by where it was last drawn, which lags behind a scroll.
            if element.document.owner().is_some() && purpose != Purpose::Edit {
                self.move_pointer(point).await?;
                if !self
                    .evaluate_on::<bool>(element, "isHovered", json!({}))
                    .await?
                {
                    continue;
                }
            }
            return Ok(Aim {
                element: element.clone(),
                point,
                label,
                receiver: found.receiver.unwrap_or_default(),
            });
        }
        Err(Error::NotReached(label))
    }

    /// Whatever lies at a pixel of the last screenshot.
    pub(in crate::browser) async fn aim_at_pixel(&self, x: f64, y: f64) -> Result<Aim> {
        let mut document = self.top().await?;
        let on_page = self
            .state
            .lock()
            .projection
            .ok_or(Error::NoScreenshot)?
            .to_page(x, y)?;
        let point: Point = self
            .evaluate(&document, "revealPoint", json!(on_page))
            .await?;
        let mut inner = point;
        for _ in 0..DEEPEST_FRAMES {
            let found: Found = self.evaluate(&document, "pointAt", json!(inner)).await?;
            let element = document.element(found.number.unwrap_or_default());
            if let (Some(label), Some(receiver)) = (found.label, found.receiver) {
                return Ok(Aim {
                    element,
                    point,
                    label,
                    receiver,
                });
            }
            let Some(next) = self.document_in(&element).await? else {
                break;
            };
            (document, inner) = (next, found.point);
        }
        Err(Error::NotReached("a frame that has not loaded".into()))
    }
}
