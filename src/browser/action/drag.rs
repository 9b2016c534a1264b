//! Drags from one target to another, for the browser's own drag and drop and for scripted kinds.

use std::sync::Arc;

use super::aim::{self, Aim, Purpose};
use super::delivery::{self, Device, Expected};
use super::done::Done;
use super::judging;
use super::target::{self, Target};
use crate::browser::cdp::input::{DispatchDragEvent, DragEventKind, SetInterceptDrags};
use crate::browser::input::Stroke;
use crate::browser::input::mouse::{self, Button, Click, Point};
use crate::browser::{Mark, Result, Tab};
use crate::guard::press::Gesture;
use crate::wording::Words;

const MOVES: u8 = 6;
/// Sortable lists give way only once the pointer is past an item's middle, so a drag goes this
/// many pixels further.
const OVERSHOOT: f64 = 3.;

/// A drag under way. If it is given up early, dropping this releases the button.
struct Dragging<'a> {
    tab: &'a Tab,
    pointer: Point,
    is_finished: bool,
}

pub async fn drag(tab: &Tab, from: &Target, to: &Target, mark: &mut Mark) -> Result<Done> {
    // The goal is judged first, so that a bad one is known before the button is down.
    let goal = target::resolve_and_aim(tab, to, Purpose::Point).await?;
    mark.set_document(&goal.element.document);
    judging::permit(tab, &goal.element, &goal.receiver, Gesture::Drag).await?;

    let start = target::resolve_and_aim(tab, from, Purpose::Press).await?;
    mark.set_document(&start.element.document);
    let permit = judging::permit(tab, &start.element, &start.receiver, Gesture::Drag).await?;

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

    let line = Words::each(|reader| {
        format!(
            "Dragged {} to {}",
            start.label.to(reader),
            goal.label.to(reader)
        )
    });
    let mut done = Done::new(line).on_aim(tab, &start);
    done.performed.destination = tab.locator(&goal.element.document, &goal.label);
    Ok(done)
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
        }
        Ok(())
    }

    /// A drag that Chromium intercepted ends with a drop, and any other with the button's release.
    async fn finish_at(mut self, end: Point) -> Result<()> {
        self.is_finished = true;
        let intercepted = self.tab.state.lock().dragged.take();
        let Some(data) = intercepted else {
            let release = mouse::button_event(end, Stroke::Up, Click::single(Button::Left));
            return self.tab.post(vec![release]).await;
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
            // With a count of zero, the release makes no click.
            let no_click = Click {
                count: 0,
                ..Click::single(Button::Left)
            };
            channel.send(mouse::button_event(self.pointer, Stroke::Up, no_click));
        }
    }
}
