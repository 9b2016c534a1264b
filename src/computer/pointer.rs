//! The mouse's actions. Each finds its point afresh, and is refused over a private window.

use std::time::Duration;

use errand_platform::accessibility::Node;
use errand_platform::input::{Button, Event, Point};
use errand_platform::screen::Window;

use super::batch::{Batch, without_target};
use super::outline::{is_secret, locator_of};
use super::privacy::name_of;
use super::session::tree_limits;
use super::{Error, Place, Result, ScrollDirection, plan};
use crate::keys::Key;
use crate::locator::{Locator, Performed};
use crate::wording::Words;

/// Apps tell a drag from a click, and find where it is, by time as well.
const DRAG_PACE: Duration = Duration::from_millis(12);

/// A place that has been found on the desktop.
pub struct Target {
    pub point: Point,
    label: Words,
    /// It is `None` for a bare pixel.
    locator: Option<Locator>,
    is_secret: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Gesture {
    /// Its events follow each other at once, and the window under each is checked.
    Instant,
    /// Its events are spaced out. Once the button is down, it may pass over any window.
    Drag,
}

impl Target {
    /// Records that the action which `line` tells of was done to this target.
    pub fn into_performed(self, line: Words) -> Performed {
        Performed {
            line,
            target: self.locator,
            destination: None,
            is_secret: self.is_secret,
        }
    }
}

impl Batch<'_> {
    pub fn click(
        &mut self,
        place: Place,
        button: Button,
        count: u8,
        held: &[Key],
    ) -> Result<Performed> {
        let target = self.locate(place)?;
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
        Ok(target.into_performed(line))
    }

    pub fn move_pointer(&mut self, place: Place) -> Result<Performed> {
        let target = self.locate(place)?;
        let receiver = self.post_gesture(&[Event::Move(target.point)], Gesture::Instant)?;
        let line = Words::each(|reader| {
            let label = target.label.to(reader);
            format!("Moved the pointer to {label}, over {receiver}.")
        });
        Ok(target.into_performed(line))
    }

    pub fn drag(&mut self, from: Place, to: Place, held: &[Key]) -> Result<Performed> {
        let start = self.locate(from)?;
        let end = self.locate(to)?;
        let end_window = name_of(self.privacy.receiver_on(&self.windows, end.point)?.as_ref());
        let events = plan::drag(start.point, end.point, held);
        let start_window = self.post_gesture(&events, Gesture::Drag)?;
        let line = Words::each(|reader| {
            let from = start.label.to(reader);
            let to = end.label.to(reader);
            format!("Dragged from {from} in {start_window} to {to} in {end_window}.")
        });
        Ok(Performed {
            destination: end.locator,
            ..start.into_performed(line)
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
            None => self.focused_window()?.bounds.middle(),
        };
        let events = plan::scroll(point, direction, notches);
        let receiver = self.post_gesture(&events, Gesture::Instant)?;
        let line = format!("Scrolled {} in {receiver}.", direction.name());
        Ok(match target {
            Some(target) => target.into_performed(Words::same(line)),
            None => without_target(line),
        })
    }

    pub fn locate(&mut self, place: Place) -> Result<Target> {
        match place {
            Place::Number(number) => self.locate_element(number),
            Place::Pixel(x, y) => {
                let projection = self.session.projection.ok_or(Error::NoPicture)?;
                Ok(Target {
                    point: projection.to_desktop(x, y)?,
                    label: Words::same(format!("({x}, {y})")),
                    locator: None,
                    is_secret: false,
                })
            }
        }
    }

    /// Reads the tree again, since the window may have moved or changed after the last look.
    fn locate_element(&mut self, number: u32) -> Result<Target> {
        let front = self.focused_window()?;
        let Ok(tree) = self.session.reader()?.tree(&front, tree_limits()) else {
            return Err(Error::StaleNumber(number));
        };
        let Some(node) = self.session.numbers.find(number, &tree) else {
            return Err(Error::StaleNumber(number));
        };
        let point = node.bounds.middle();
        let label = self.session.numbers.label(node);
        let receiver = self.privacy.receiver_on(&self.windows, point)?;
        let receiver = receiver.as_ref();
        if node.is("disabled") {
            return Err(Error::Disabled(label));
        }
        let reaches_its_app = receiver.is_some_and(|window| window.pid == front.pid);
        if !reaches_its_app && !may_be_in_unlisted_menu(node, &front) {
            return Err(Error::Covered {
                element: label,
                cover: name_of(receiver),
            });
        }
        Ok(Target {
            point,
            label,
            locator: Some(locator_of(node, &front)),
            is_secret: is_secret(node),
        })
    }

    /// Posts pointer events, and names the window that received them. For a drag, that is the
    /// window where it began.
    pub fn post_gesture(&mut self, events: &[Event], gesture: Gesture) -> Result<String> {
        let mut pointer = Point::default();
        let mut receiver = String::new();
        let mut is_dragging = false;
        for event in events {
            if let Event::Move(to) = event {
                pointer = *to;
            }
            self.sender.post(event, || {
                if !is_dragging {
                    receiver = name_of(self.privacy.receiver_on(&self.windows, pointer)?.as_ref());
                }
                Ok(())
            })?;
            if gesture == Gesture::Drag {
                is_dragging |= matches!(event, Event::ButtonDown(..));
                std::thread::sleep(DRAG_PACE);
            }
        }
        Ok(receiver)
    }
}

/// Some systems do not list menus among the windows. A menu that reaches outside its window then
/// seems to be under another one.
fn may_be_in_unlisted_menu(node: &Node, window: &Window) -> bool {
    let is_outside = !window.bounds.contains(node.bounds.middle());
    node.role == "menuitem" || (node.role == "menu" && is_outside)
}
