//! Scrolls the page or a region of it, with the wheel wherever that reaches.

use serde::Deserialize;
use serde_json::json;

use super::aim::{self, Purpose};
use super::done::Done;
use super::target::{self, Intent, Target};
use crate::browser::input::mouse::{self, Point};
use crate::browser::label::Label;
use crate::browser::script::Element;
use crate::browser::{Mark, Result, Tab};
use crate::wording::Words;

/// Scrolling by one screen moves this share of it, so that a strip of the last one stays in view.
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

/// Where the element that scrolls stands along one axis, in CSS pixels.
#[derive(Deserialize)]
struct Position {
    number: u32,
    label: Label,
    /// The length of what lies above the view, or to the left of it.
    at: f64,
    /// The length of what is in view.
    size: f64,
    /// The length of all its content.
    whole: f64,
    /// Such as "more above and below", or empty if all of it is in view.
    more: String,
}

pub async fn scroll(
    tab: &Tab,
    target: Option<&Target>,
    direction: Option<Direction>,
    screens: f64,
    mark: &mut Mark,
) -> Result<Done> {
    let control = match target {
        Some(target) => Some(target::resolve(tab, target, Intent::Scroll).await?),
        None => None,
    };
    let document = match &control {
        Some(control) if direction.is_none() && control.facts.role != "region" => {
            let aim = aim::at_element(tab, &control.element, Purpose::Point).await?;
            let line = aim
                .label
                .in_sentence(|label| format!("Scrolled to {label}"));
            return Ok(Done::new(line).on_control(tab, control));
        }
        Some(control) => control.element.document.clone(),
        None => tab.top_document().await?,
    };
    mark.set_document(&document);

    let direction = direction.unwrap_or(Direction::Down);
    let vertical = direction.is_vertical();
    let number = control.map(|control| control.element.number);
    let request = json!({"number": number, "vertical": vertical});
    let before: Position = tab.evaluate(&document, "scrollState", request).await?;

    let scroller = document.element(before.number);
    let distance = before.distance(direction, screens);
    if distance.abs() >= 1. {
        scroll_by(tab, &scroller, direction, before.at, distance).await?;
    }

    let request = json!({"vertical": vertical});
    let after: Position = tab.evaluate_on(&scroller, "scrollState", request).await?;
    let mut done = Done::new(line(direction, &before, &after));
    done.performed.target = tab.locator(&document, &after.label);
    Ok(done)
}

async fn scroll_by(
    tab: &Tab,
    scroller: &Element,
    direction: Direction,
    from: f64,
    distance: f64,
) -> Result<()> {
    let vertical = direction.is_vertical();
    let right = if vertical { 0. } else { distance };
    let down = if vertical { distance } else { 0. };

    let request = json!({"vertical": vertical});
    let point: Option<Point> = tab.evaluate_on(scroller, "wheelPoint", request).await?;
    match point {
        Some(point) if scroller.document.is_top() => {
            tab.post(vec![mouse::wheel_event(point, right, down)])
                .await?;
        }
        _ => {
            let request = json!({"x": right, "y": down});
            tab.evaluate_on::<()>(scroller, "scrollWithoutWheel", request)
                .await?;
        }
    }

    let request = json!({"vertical": vertical, "from": from});
    tab.evaluate_on(scroller, "scrollEnd", request).await
}

fn line(direction: Direction, before: &Position, after: &Position) -> Words {
    let way = direction.name();
    let rest = match &*after.more {
        "" => "all of it is in view".into(),
        more => format!("there is {more}"),
    };
    let percent = 100. * (after.at + after.size) / after.whole;

    after.label.in_sentence(|label| {
        if (after.at - before.at).abs() < 1. {
            format!("Nothing moved: {label} scrolls no further ({way}); {rest}")
        } else {
            format!("Scrolled {label} ({way}) to {percent:.0}%; {rest}")
        }
    })
}

impl Direction {
    fn is_vertical(self) -> bool {
        !matches!(self, Self::Left | Self::Right)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
            Self::Top => "top",
            Self::Bottom => "bottom",
        }
    }
}

impl Position {
    /// How far to scroll. It is negative for up and left.
    fn distance(&self, direction: Direction, screens: f64) -> f64 {
        let end = (self.whole - self.size).max(0.);
        let stride = screens * SCREEN * self.size;
        let goal = match direction {
            Direction::Up | Direction::Left => self.at - stride,
            Direction::Down | Direction::Right => self.at + stride,
            Direction::Top => 0.,
            Direction::Bottom => end,
        };
        // Going no further than the end keeps the wheel from turning the page behind a region.
        goal.clamp(0., end) - self.at
    }
}
