//! Drags from one target to another, for the browser's own drag and drop and for scripted kinds.

use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::aim::{self, Aim, Purpose};
use super::delivery::{self, Device, Expected};
use super::done::Done;
use super::judging;
use super::target::{self, Target};
use crate::browser::cdp::input::{DispatchDragEvent, DragEventKind, SetInterceptDrags};
use crate::browser::error::Rejection;

use crate::browser::input::mouse::{self, Button, Point};
use crate::browser::script::Document;
use crate::browser::{AgentAccess, Mark, Result, Tab};
use crate::guard::press::Gesture;
use crate::wording::Words;

const MOVES: u8 = 6;
/// Some lists look for the pointer on a timer, so it rests at the goal for this long.
const REST: Duration = Duration::from_millis(100);
/// Sortable lists give way only once the pointer is past an item's middle, so a drag goes this
/// many pixels further.
const OVERSHOOT: f64 = 3.;

/// A drag under way. If it is given up early, dropping this releases the button.
struct Dragging<'a> {
    tab: &'a Tab,
    pointer: Point,
    is_finished: bool,
}

/// What the script saw of a drag's effect.
#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Effect {
    /// What was dragged, or its goal, has another place, size or content.
    has_moved: bool,
    /// The page has other words or elements.
    has_other_content: bool,
    /// This takes in styles and scrolling too.
    has_page_changed: bool,
    /// The page accepted the drop of the browser's own drag and drop.
    is_dropped: bool,
    is_on_canvas: bool,
    has_selection: bool,
}

/// How a drag ended, as far as can be told.
enum Ending {
    Taken,
    /// Both ends are as they were, but the page did something.
    Unclear,
    /// Only a picture would show it.
    OnCanvas,
    SelectedText,
    Ignored,
}

pub async fn drag(
    access: &AgentAccess,
    from: &Target,
    to: &Target,
    mark: &mut Mark,
) -> Result<Done> {
    let tab = &access.tab()?;
    // The goal is judged first, so that a bad one is known before the button is down.
    let goal = target::resolve_and_aim(tab, to, Purpose::Point).await?;
    mark.set_document(&goal.element.document);
    judging::permit(tab, &goal.element, &goal.receiver, Gesture::Drag).await?;

    let start = target::resolve_and_aim(tab, from, Purpose::Press).await?;
    mark.set_document(&start.element.document);
    let permit = judging::permit(tab, &start.element, &start.receiver, Gesture::Drag).await?;

    let watched = watch(tab, &start, &goal).await?;
    let began = Instant::now();
    delivery::expect_press(tab, &start.element, &permit, Device::Pointer).await?;
    let mut dragging = Dragging::begin(tab, start.point);
    tab.hold_button(&permit, start.point).await?;
    delivery::check(tab, &start.element, &start.label).await?;

    delivery::expect(tab, &start.element, Expected::Drop).await?;
    if !Arc::ptr_eq(&start.element.document, &goal.element.document) {
        delivery::expect(tab, &goal.element, Expected::Drop).await?;
    }
    let end = end_point(tab, start.point, to, &goal).await?;
    dragging.move_to(end).await?;
    dragging.finish_at(end).await?;

    let reading = async {
        access.settle(mark).await?;
        read_effect(tab, &watched).await
    };
    // A page that leaves or asks something has evidently noticed the drag.
    let ending = match tab.unless_leaving(reading).await? {
        Some(effect) => effect.ending(from, tab.state.lock().last_sent > Some(began)),
        None => Ending::Taken,
    };
    let line = line(&ending, &start, &goal)?;
    let mut done = Done::new(line).on_aim(tab, &start);
    done.performed.destination = tab.locator(&goal.element.document, &goal.label);
    Ok(done)
}

/// Has the documents of both ends note how they are, and gives those documents.
async fn watch(tab: &Tab, start: &Aim, goal: &Aim) -> Result<Vec<Arc<Document>>> {
    let ends = [&start.element, &goal.element];
    let mut documents = Vec::new();
    for group in ends.chunk_by(|one, other| Arc::ptr_eq(&one.document, &other.document)) {
        let numbers: Vec<_> = group.iter().map(|end| end.number).collect();
        let document = group[0].document.clone();
        tab.evaluate::<()>(&document, "watchDrag", json!({"numbers": numbers}))
            .await?;
        documents.push(document);
    }
    Ok(documents)
}

async fn read_effect(tab: &Tab, documents: &[Arc<Document>]) -> Result<Effect> {
    let mut all = Effect::default();
    for document in documents {
        let effect: Effect = tab.evaluate(document, "readDrag", json!({})).await?;
        all.has_moved |= effect.has_moved;
        all.has_other_content |= effect.has_other_content;
        all.has_page_changed |= effect.has_page_changed;
        all.is_dropped |= effect.is_dropped;
        all.is_on_canvas |= effect.is_on_canvas;
        all.has_selection |= effect.has_selection;
    }
    Ok(all)
}

fn line(ending: &Ending, start: &Aim, goal: &Aim) -> Result<Words> {
    let (verb, remark) = match ending {
        Ending::Taken => ("Dragged", ""),
        Ending::Unclear => ("Tried to drag", "; neither has moved or changed"),
        Ending::OnCanvas => (
            "Moved the held pointer from",
            "; only a screenshot shows what the canvas made of it",
        ),
        Ending::SelectedText => ("Selected text from", ""),
        Ending::Ignored => {
            let from = start.label.clone();
            let to = goal.label.clone();
            return Err(Rejection::DragNotTaken { from, to }.into());
        }
    };
    Ok(Words::each(|reader| {
        let from = start.label.to(reader);
        let to = goal.label.to(reader);
        let advice = match ending {
            Ending::Unclear => reader.advice(", so check whether the page took it"),
            _ => "",
        };
        format!("{verb} {from} to {to}{remark}{advice}")
    }))
}

impl Effect {
    fn ending(&self, from: &Target, has_requested: bool) -> Ending {
        let has_result = self.has_other_content || has_requested;
        if self.has_moved || (self.is_dropped && has_result) {
            Ending::Taken
        } else if self.is_on_canvas {
            Ending::OnCanvas
        } else if self.has_selection && matches!(from, Target::Point(..)) {
            Ending::SelectedText
        } else if has_result || self.has_page_changed || self.is_dropped {
            Ending::Unclear
        } else {
            Ending::Ignored
        }
    }
}

/// Aims at the goal anew, because reaching the start may have scrolled the page.
async fn end_point(tab: &Tab, start: Point, to: &Target, goal: &Aim) -> Result<Point> {
    if let Target::Point(x, y) = to {
        return Ok(aim::at_pixel(tab, *x, *y).await?.point);
    }

    let middle = aim::at_element(tab, &goal.element, Purpose::Point)
        .await?
        .point;
    let past = |from: f64, to: f64| to + (to - from).clamp(-OVERSHOOT, OVERSHOOT);
    Ok(Point {
        x: past(start.x, middle.x),
        y: past(start.y, middle.y),
    })
}

impl<'a> Dragging<'a> {
    fn begin(tab: &'a Tab, pointer: Point) -> Self {
        tab.state.lock().dragged = None;
        tab.channel.send(SetInterceptDrags { enabled: true });
        Self {
            tab,
            pointer,
            is_finished: false,
        }
    }

    async fn move_to(&mut self, end: Point) -> Result<()> {
        let start = self.pointer;
        // The last move is made twice, because lists sort themselves only on a move over the
        // item's new place.
        for step in (1..=MOVES).chain([MOVES]) {
            let along =
                |from: f64, to: f64| from + (to - from) * f64::from(step) / f64::from(MOVES);
            self.pointer = Point {
                x: along(start.x, end.x),
                y: along(start.y, end.y),
            };
            let event = mouse::move_event(self.pointer, Some(Button::Left), &[]);
            self.tab.post(vec![event]).await?;
            if step == MOVES {
                sleep(REST).await;
            }
        }
        Ok(())
    }

    /// A drag that Chromium intercepted ends with a drop, and any other with the button's release.
    async fn finish_at(mut self, end: Point) -> Result<()> {
        self.is_finished = true;
        let intercepted = self.tab.state.lock().dragged.take();
        let Some(data) = intercepted else {
            return self.tab.post(vec![mouse::release_event(end)]).await;
        };

        for kind in [
            DragEventKind::DragEnter,
            DragEventKind::DragOver,
            DragEventKind::Drop,
        ] {
            let event = DispatchDragEvent {
                kind,
                x: end.x,
                y: end.y,
                data: data.clone(),
            };
            self.tab.post(vec![event]).await?;
        }
        Ok(())
    }
}

impl Drop for Dragging<'_> {
    fn drop(&mut self) {
        let channel = &self.tab.channel;
        channel.send(SetInterceptDrags { enabled: false });
        if !self.is_finished {
            channel.send(mouse::release_event(self.pointer));
        }
    }
}
