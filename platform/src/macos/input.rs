//! Posts input as Quartz events, each with its own position and flags.

use std::time::Duration;

use core_graphics::event::{
    CGEvent, CGEventFlags, CGEventTapLocation, CGEventType, CGKeyCode, CGMouseButton, EventField,
    ScrollEventUnit,
};
use core_graphics::event_source::{CGEventSource, CGEventSourceStateID};
use core_graphics::geometry::CGPoint;
use foreign_types::ForeignType;
use objc2_core_graphics as quartz;

use super::keys;
use super::outside_input::OutsideInput;
use crate::Error;
use crate::input::{Button, Event, Key, Point};

/// Apps drop events that come faster.
const PACE: Duration = Duration::from_millis(8);
const LINES_PER_NOTCH: i32 = 3;
/// The most UTF-16 units that one keyboard event carries.
const UNITS_PER_EVENT: usize = 20;

/// Posts events. Make one for each batch.
pub struct Poster {
    source: CGEventSource,
    pointer: CGPoint,
    flags: CGEventFlags,
    /// macOS 27 raises a background window only if a press and its release share a new number.
    press_number: i64,
    held: Option<Button>,
    outside_input: OutsideInput,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Direction {
    Down,
    Up,
}

/// The input may be the person's or Errand's.
pub fn time_since_last_input() -> Option<std::time::Duration> {
    // This is `kCGAnyInputEventType`.
    let any_input = quartz::CGEventType(u32::MAX);
    let seconds = quartz::CGEventSource::seconds_since_last_event_type(
        quartz::CGEventSourceStateID::HIDSystemState,
        any_input,
    );
    std::time::Duration::try_from_secs_f64(seconds).ok()
}

impl Poster {
    pub fn new() -> Result<Self, Error> {
        super::check_computer_use()?;
        let source = CGEventSource::new(CGEventSourceStateID::HIDSystemState).map_err(refused)?;
        let_the_person_through(&source);
        let pointer = CGEvent::new(source.clone()).map_err(refused)?.location();
        let presses = [
            quartz::CGEventType::LeftMouseDown,
            quartz::CGEventType::RightMouseDown,
            quartz::CGEventType::OtherMouseDown,
        ];
        let count = |kind| {
            quartz::CGEventSource::counter_for_event_type(
                quartz::CGEventSourceStateID::HIDSystemState,
                kind,
            )
        };
        let press_number = presses.into_iter().map(count).map(i64::from).sum();
        Ok(Self {
            source,
            pointer,
            flags: CGEventFlags::empty(),
            press_number,
            held: None,
            outside_input: OutsideInput::watch(),
        })
    }

    /// Whether there has been input that this did not post.
    pub fn is_disturbed(&mut self) -> bool {
        self.outside_input.has_occurred()
    }

    /// Only X11 has to know a text ahead of its events.
    pub fn announce_text(&mut self, _text: &str) {}

    /// Does whatever waiting an event needs, so that the caller can check its lease just before posting.
    pub fn prepare(&mut self, _: &Event) -> Result<(), Error> {
        std::thread::sleep(PACE);
        Ok(())
    }

    pub fn post(&mut self, event: &Event) -> Result<(), Error> {
        match event {
            Event::Move(to) => self.move_pointer(*to),
            Event::ButtonDown(button, count) => self.press_button(*button, *count),
            Event::ButtonUp(button, count) => self.release_button(*button, *count),
            Event::Scroll { right, down } => self.scroll(*right, *down),
            Event::KeyDown(key) => self.key(*key, Direction::Down),
            Event::KeyUp(key) => self.key(*key, Direction::Up),
            Event::Type(grapheme) if grapheme.encode_utf16().count() > UNITS_PER_EVENT => grapheme
                .chars()
                .try_for_each(|character| self.text(&character.to_string())),
            Event::Type(grapheme) => self.text(grapheme),
        }
    }

    fn move_pointer(&mut self, to: Point) -> Result<(), Error> {
        let from = self.pointer;
        self.pointer = CGPoint::new(to.x.into(), to.y.into());
        let event = match self.held {
            None => self.mouse_event(CGEventType::MouseMoved, Button::Left, 0)?,
            Some(Button::Left) => {
                self.mouse_event(CGEventType::LeftMouseDragged, Button::Left, 1)?
            }
            Some(Button::Right) => {
                self.mouse_event(CGEventType::RightMouseDragged, Button::Right, 1)?
            }
        };
        let across = (self.pointer.x - from.x) as i64;
        let down = (self.pointer.y - from.y) as i64;
        event.set_integer_value_field(EventField::MOUSE_EVENT_DELTA_X, across);
        event.set_integer_value_field(EventField::MOUSE_EVENT_DELTA_Y, down);
        self.send(&event);
        Ok(())
    }

    fn press_button(&mut self, button: Button, count: u8) -> Result<(), Error> {
        self.press_number += 1;
        self.held = Some(button);
        let kind = match button {
            Button::Left => CGEventType::LeftMouseDown,
            Button::Right => CGEventType::RightMouseDown,
        };
        let event = self.mouse_event(kind, button, count)?;
        self.send(&event);
        Ok(())
    }

    fn release_button(&mut self, button: Button, count: u8) -> Result<(), Error> {
        self.held = None;
        let kind = match button {
            Button::Left => CGEventType::LeftMouseUp,
            Button::Right => CGEventType::RightMouseUp,
        };
        let event = self.mouse_event(kind, button, count)?;
        self.send(&event);
        Ok(())
    }

    fn scroll(&self, right: i32, down: i32) -> Result<(), Error> {
        // Quartz counts up and left as positive.
        let up = -down * LINES_PER_NOTCH;
        let left = -right * LINES_PER_NOTCH;
        let event =
            CGEvent::new_scroll_event(self.source.clone(), ScrollEventUnit::LINE, 2, up, left, 0)
                .map_err(refused)?;
        event.set_location(self.pointer);
        self.send(&event);
        Ok(())
    }

    fn mouse_event(&self, kind: CGEventType, button: Button, count: u8) -> Result<CGEvent, Error> {
        let button = match button {
            Button::Left => CGMouseButton::Left,
            Button::Right => CGMouseButton::Right,
        };
        let event = CGEvent::new_mouse_event(self.source.clone(), kind, self.pointer, button)
            .map_err(refused)?;
        if count > 0 {
            event.set_integer_value_field(EventField::MOUSE_EVENT_CLICK_STATE, count.into());
            event.set_integer_value_field(EventField::MOUSE_EVENT_NUMBER, self.press_number);
        }
        Ok(event)
    }

    fn key(&mut self, key: Key, direction: Direction) -> Result<(), Error> {
        let code = keys::code(key)
            .ok_or_else(|| Error::Input(format!("this keyboard has no key for {key:?}")))?;
        self.flags
            .set(keys::flag(key), direction == Direction::Down);
        let event = self.keyboard_event(code, direction)?;
        match direction {
            Direction::Down => self.send_with(&event, keys::own_flags(key)),
            Direction::Up => self.send(&event),
        }
        Ok(())
    }

    fn text(&self, text: &str) -> Result<(), Error> {
        for direction in [Direction::Down, Direction::Up] {
            let event = self.keyboard_event(0, direction)?;
            event.set_string(text);
            self.send(&event);
        }
        Ok(())
    }

    fn keyboard_event(&self, code: CGKeyCode, direction: Direction) -> Result<CGEvent, Error> {
        let is_down = direction == Direction::Down;
        CGEvent::new_keyboard_event(self.source.clone(), code, is_down).map_err(refused)
    }

    fn send(&self, event: &CGEvent) {
        self.send_with(event, CGEventFlags::empty());
    }

    fn send_with(&self, event: &CGEvent, more: CGEventFlags) {
        event.set_flags(self.flags | more);
        event.set_integer_value_field(EventField::EVENT_SOURCE_USER_DATA, OutsideInput::own_mark());
        event.post(CGEventTapLocation::HID);
    }
}

/// Posted events can mute the person's own input for a moment each, the stop key included.
fn let_the_person_through(source: &CGEventSource) {
    // SAFETY: both crates wrap the same CGEventSourceRef, and `source` keeps it alive for this borrow.
    let source = unsafe { source.as_ptr().cast::<quartz::CGEventSource>().as_ref() };
    quartz::CGEventSource::set_local_events_suppression_interval(source, 0.0);
    for state in [
        quartz::CGEventSuppressionState::EventSuppressionStateSuppressionInterval,
        quartz::CGEventSuppressionState::EventSuppressionStateRemoteMouseDrag,
    ] {
        let everything = quartz::CGEventFilterMask(quartz::kCGEventFilterMaskPermitAllEvents);
        quartz::CGEventSource::set_local_events_filter_during_suppression_state(
            source, everything, state,
        );
    }
}

fn refused((): ()) -> Error {
    Error::Input("Quartz could not make the event".into())
}
