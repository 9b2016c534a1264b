//! The mouse's actions. Each finds its point afresh, and is refused over a private window.

use std::time::Duration;

use errand_platform::input::{Button, Event, Point};

use super::batch::{Batch, without_target};
use super::numbers::locator_of;
use super::privacy::name_of;
use super::{Place, Result, ScrollDirection, plan};
use crate::keys::Key;
use crate::locator::Performed;
use crate::wording::Words;

/// Apps tell a drag from a click, and find where it is, by time as well.
const DRAG_PACE: Duration = Duration::from_millis(12);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    /// Its events follow each other at once, and the window under each is checked.
    Instant,
    /// Its events are spaced out. Once the button is down, it may pass over any window.
    Drag,
}

impl Batch<'_> {
    pub fn click(
        &mut self,
        place: Place,
        button: Button,
        count: u8,
        held: &[Key],
    ) -> Result<Performed> {
        let is_plain = (button, count) == (Button::Left, 1) && held.is_empty();
        if is_plain && let Some(performed) = self.press_in_background(place)? {
            return Ok(performed);
        }
        let target = self.locate(place)?;
        if button == Button::Left {
            self.judge_click(&target)?;
        }
        let events = plan::click(target.point, button, count, held);
        let receiver = self.post_gesture(&events, Gesture::Instant)?;
        let verb = match (button, count) {
            (Button::Right, _) => "Right-clicked",
            (Button::Left, 1) => "Clicked",
            (Button::Left, 2) => "Double-clicked",
            (Button::Left, _) => "Triple-clicked",
        };
        let line =
            Words::each(|reader| format!("{verb} {} in {receiver}.", target.label.to(reader)));
        Ok(target.performed(line))
    }

    pub fn move_pointer(&mut self, place: Place) -> Result<Performed> {
        let target = self.locate(place)?;
        let receiver = self.post_gesture(&[Event::Move(target.point)], Gesture::Instant)?;
        let line = Words::each(|reader| {
            let label = target.label.to(reader);
            format!("Moved the pointer to {label}, over {receiver}.")
        });
        Ok(target.performed(line))
    }

    pub fn drag(&mut self, from: Place, to: Place, held: &[Key]) -> Result<Performed> {
        let start = self.locate(from)?;
        let end = self.locate(to)?;
        // A drag that ends on the button where it began is a click.
        self.judge_click(&start)?;
        let end_window = name_of(self.privacy.receiver_on(&self.windows, end.point)?.as_ref());
        let events = plan::drag(start.point, end.point, held);
        let start_window = self.post_gesture(&events, Gesture::Drag)?;
        let line = Words::each(|reader| {
            let from = start.label.to(reader);
            let to = end.label.to(reader);
            format!("Dragged from {from} in {start_window} to {to} in {end_window}.")
        });
        Ok(Performed {
            destination: end.element.map(|end| locator_of(&end.node, &end.window)),
            ..start.performed(line)
        })
    }

    pub fn scroll(
        &mut self,
        place: Option<Place>,
        direction: ScrollDirection,
        notches: usize,
    ) -> Result<Performed> {
        let target = place.map(|place| self.locate(place)).transpose()?;
        let point = match &target {
            Some(target) => target.point,
            None => self.window_for_keys()?.bounds.middle(),
        };
        let events = plan::scroll(point, direction, notches);
        let receiver = self.post_gesture(&events, Gesture::Instant)?;
        let line = format!("Scrolled {} in {receiver}.", direction.name());
        Ok(match target {
            Some(target) => target.performed(Words::same(line)),
            None => without_target(line),
        })
    }

    /// Posts pointer events, and names the window that received them. For a drag, that is the
    /// window where it began.
    pub fn post_gesture(&mut self, events: &[Event], gesture: Gesture) -> Result<String> {
        let mut pointer = Point::default();
        let mut receiver = None;
        let mut is_dragging = false;
        for event in events {
            if let Event::Move(to) = event {
                pointer = *to;
            }
            self.sender.post(event, || {
                if !is_dragging {
                    receiver = self.privacy.receiver_on(&self.windows, pointer)?;
                }
                Ok(())
            })?;
            if gesture == Gesture::Drag {
                is_dragging |= matches!(event, Event::ButtonDown(..));
                std::thread::sleep(DRAG_PACE);
            }
        }
        let name = name_of(receiver.as_ref());
        if events
            .iter()
            .any(|event| matches!(event, Event::ButtonDown(..)))
        {
            self.may_have_opened_window = true;
            // A click gives its window the focus, unless that is a menu or a panel.
            if let Some(window) = receiver.filter(|window| window.is_ordinary) {
                self.session.front = Some(window);
            }
        }
        Ok(name)
    }
}
