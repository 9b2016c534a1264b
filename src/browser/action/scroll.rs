//! Scrolls the page or a region of it, with the wheel wherever that reaches.

use serde::Deserialize;
use serde_json::json;

use super::aim::{Point, Purpose};
use crate::browser::input::wheel;
use crate::browser::{Mark, Result, Tab, Target};

/// A screen's scroll leaves a strip of the last one in view.
const SCREEN: f64 = 0.9;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Up,
    Down,
    Left,
    Right,
    Top,
    Bottom,
}

#[derive(Deserialize)]
struct Position {
    number: u32,
    label: String,
    at: f64,
    size: f64,
    whole: f64,
    more: String,
}

impl Tab {
    /// With a target and no direction, brings the target into view.
    pub(in crate::browser) async fn scroll(
        &self,
        target: Option<&Target>,
        direction: Option<Direction>,
        screens: f64,
        mark: &mut Mark,
    ) -> Result<String> {
        let (document, number) = match target {
            Some(target) => {
                let (element, control) = self.resolve(target, "scroll").await?;
                if direction.is_none() && control.role != "region" {
                    return Ok(format!(
                        "Scrolled to {}",
                        self.aim(&element, Purpose::Point).await?.label
                    ));
                }
                (element.document, Some(element.number))
            }
            None => (self.top().await?, None),
        };
        mark.document = Some(document.clone());
        let direction = direction.unwrap_or(Direction::Down);
        let vertical = !matches!(direction, Direction::Left | Direction::Right);
        let before: Position = self
            .evaluate(
                &document,
                "scrollState",
                json!({"number": number, "vertical": vertical}),
            )
            .await?;
        let (scroller, spare) = (
            document.element(before.number),
            (before.whole - before.size).max(0.),
        );
        let goal = match direction {
            Direction::Up | Direction::Left => before.at - screens * SCREEN * before.size,
            Direction::Down | Direction::Right => before.at + screens * SCREEN * before.size,
            Direction::Top => 0.,
            Direction::Bottom => spare,
        };
        // Going no further than the end keeps the wheel from turning the page behind a region.
        let distance = goal.clamp(before.at.min(0.), spare) - before.at;
        let (x, y) = if vertical {
            (0., distance)
        } else {
            (distance, 0.)
        };
        let request = json!({"vertical": vertical, "from": before.at});
        if distance.abs() >= 1. {
            let point: Option<Point> = self
                .evaluate_on(&scroller, "wheelPoint", request.clone())
                .await?;
            match point.filter(|_| document.owner().is_none()) {
                Some(point) => self.post([wheel(point, x, y)]).await?,
                None => {
                    self.evaluate_on(&scroller, "scrollWithoutWheel", json!({"x": x, "y": y}))
                        .await?
                }
            }
            self.evaluate_on::<()>(&scroller, "scrollEnd", request.clone())
                .await?;
        }
        let after: Position = self.evaluate_on(&scroller, "scrollState", request).await?;
        let rest = if after.more.is_empty() {
            "all of it is in view".into()
        } else {
            format!("there is {}", after.more)
        };
        let way = format!("{direction:?}").to_lowercase();
        Ok(match (after.at - before.at).abs() {
            ..1. => format!(
                "Nothing moved: {} scrolls no further ({way}); {rest}",
                after.label
            ),
            _ => format!(
                "Scrolled {} ({way}) to {:.0}%; {rest}",
                after.label,
                100. * (after.at + after.size) / after.whole
            ),
        })
    }
}
