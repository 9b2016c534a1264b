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
use super::others::Others;
use crate::Error;
use crate::input::{Button, Event, Key};

/// Apps drop events that come faster.
const PACE: Duration = Duration::from_millis(8);
const LINES_A_NOTCH: i32 = 3;
/// The most UTF-16 units that one keyboard event carries.
const UNITS_AN_EVENT: usize = 20;

/// Posts events. Make one for each batch.
pub struct Poster {
    source: CGEventSource,
    pointer: CGPoint,
    flags: CGEventFlags,
    /// macOS 27 raises a background window only if a press and its release share a new number.
    press_number: i64,
    held: Option<Button>,
    others: Others,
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
            others: Others::watch(),
        })
    }

    /// Whether there has been input that this did not post.
    pub fn is_disturbed(&mut self) -> bool {
        self.others.have_acted()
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
            Event::Move(to) => {
                let from =
                    std::mem::replace(&mut self.pointer, CGPoint::new(to.x.into(), to.y.into()));
                let event = match self.held {
                    None => self.mouse(CGEventType::MouseMoved, Button::Left, 0)?,
                    Some(Button::Left) => {
                        self.mouse(CGEventType::LeftMouseDragged, Button::Left, 1)?
                    }
                    Some(Button::Right) => {
                        self.mouse(CGEventType::RightMouseDragged, Button::Right, 1)?
                    }
                };
                event.set_integer_value_field(
                    EventField::MOUSE_EVENT_DELTA_X,
                    (self.pointer.x - from.x) as i64,
                );
                event.set_integer_value_field(
                    EventField::MOUSE_EVENT_DELTA_Y,
                    (self.pointer.y - from.y) as i64,
                );
                self.send(&event);
                Ok(())
            }
            Event::ButtonDown(button, count) => {
                (self.press_number, self.held) = (self.press_number + 1, Some(*button));
                let kind = if *button == Button::Left {
                    CGEventType::LeftMouseDown
                } else {
                    CGEventType::RightMouseDown
                };
                self.mouse(kind, *button, *count)
                    .map(|event| self.send(&event))
            }
            Event::ButtonUp(button, count) => {
                self.held = None;
                let kind = if *button == Button::Left {
                    CGEventType::LeftMouseUp
                } else {
                    CGEventType::RightMouseUp
                };
                self.mouse(kind, *button, *count)
                    .map(|event| self.send(&event))
            }
            Event::Scroll { right, down } => {
                // Quartz counts up and left.
                let (up, left) = (-down * LINES_A_NOTCH, -right * LINES_A_NOTCH);
                let event = CGEvent::new_scroll_event(
                    self.source.clone(),
                    ScrollEventUnit::LINE,
                    2,
                    up,
                    left,
                    0,
                )
                .map_err(refused)?;
                event.set_location(self.pointer);
                self.send(&event);
                Ok(())
            }
            Event::KeyDown(key) => self.key(*key, true),
            Event::KeyUp(key) => self.key(*key, false),
            Event::Type(grapheme) if grapheme.encode_utf16().count() > UNITS_AN_EVENT => grapheme
                .chars()
                .try_for_each(|character| self.text(&character.to_string())),
            Event::Type(grapheme) => self.text(grapheme),
        }
    }

    fn mouse(&self, kind: CGEventType, button: Button, count: u8) -> Result<CGEvent, Error> {
        let button = if button == Button::Left {
            CGMouseButton::Left
        } else {
            CGMouseButton::Right
        };
        let event = CGEvent::new_mouse_event(self.source.clone(), kind, self.pointer, button)
            .map_err(refused)?;
        if count > 0 {
            event.set_integer_value_field(EventField::MOUSE_EVENT_CLICK_STATE, count.into());
            event.set_integer_value_field(EventField::MOUSE_EVENT_NUMBER, self.press_number);
        }
        Ok(event)
    }

    fn key(&mut self, key: Key, down: bool) -> Result<(), Error> {
        let code = keys::code(key)
            .ok_or_else(|| Error::Input(format!("this keyboard has no key for {key:?}")))?;
        self.flags.set(keys::flag(key), down);
        let event = self.keyboard_event(code, down)?;
        self.send_with(
            &event,
            if down {
                keys::own_flags(key)
            } else {
                CGEventFlags::empty()
            },
        );
        Ok(())
    }

    fn text(&self, text: &str) -> Result<(), Error> {
        for down in [true, false] {
            let event = self.keyboard_event(0, down)?;
            event.set_string(text);
            self.send(&event);
        }
        Ok(())
    }

    fn keyboard_event(&self, code: CGKeyCode, down: bool) -> Result<CGEvent, Error> {
        CGEvent::new_keyboard_event(self.source.clone(), code, down).map_err(refused)
    }

    fn send(&self, event: &CGEvent) {
        self.send_with(event, CGEventFlags::empty());
    }

    fn send_with(&self, event: &CGEvent, more: CGEventFlags) {
        event.set_flags(self.flags | more);
        event.set_integer_value_field(EventField::EVENT_SOURCE_USER_DATA, Others::own_mark());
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
