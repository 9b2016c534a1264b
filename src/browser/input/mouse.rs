//! Builds mouse events.

use serde::{Deserialize, Serialize};

use super::Stroke;
use super::keyboard::modifier_bits;
use crate::browser::cdp::input::{DispatchMouseEvent, MouseButton, MouseEventKind};
use crate::keys::Key;

/// The pressure that a mouse reports while a button is down.
const PRESSURE: f64 = 0.5;

/// CSS pixels from the viewport's top left.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Button {
    Left,
    Right,
    Middle,
}

#[derive(Clone, Copy)]
pub struct Click<'a> {
    pub button: Button,
    /// The second click of a double click has 2.
    pub count: i64,
    pub modifiers: &'a [Key],
}

impl Click<'_> {
    pub fn single(button: Button) -> Self {
        Self {
            button,
            count: 1,
            modifiers: &[],
        }
    }
}

impl Button {
    fn in_protocol(self) -> MouseButton {
        match self {
            Self::Left => MouseButton::Left,
            Self::Right => MouseButton::Right,
            Self::Middle => MouseButton::Middle,
        }
    }

    /// Its bit in an event's `buttons`.
    fn bit(self) -> i64 {
        match self {
            Self::Left => 1,
            Self::Right => 2,
            Self::Middle => 4,
        }
    }
}

pub fn move_event(to: Point, held: Option<Button>, modifiers: &[Key]) -> DispatchMouseEvent {
    DispatchMouseEvent {
        kind: MouseEventKind::Moved,
        x: to.x,
        y: to.y,
        modifiers: Some(modifier_bits(modifiers)),
        button: held.map(Button::in_protocol),
        buttons: held.map(Button::bit),
        force: held.map(|_| PRESSURE),
        ..DispatchMouseEvent::default()
    }
}

pub fn button_event(at: Point, stroke: Stroke, click: Click<'_>) -> DispatchMouseEvent {
    let mut event = move_event(at, Some(click.button), click.modifiers);
    event.click_count = Some(click.count);
    match stroke {
        Stroke::Down => event.kind = MouseEventKind::Pressed,
        Stroke::Up => {
            event.kind = MouseEventKind::Released;
            event.buttons = Some(0);
            event.force = None;
        }
    }
    event
}

/// Lets go of the left button.
pub fn release_event(at: Point) -> DispatchMouseEvent {
    button_event(at, Stroke::Up, Click::single(Button::Left))
}

/// A move to the point, a press and its release. Each click of a double click is sent on its own.
pub fn click_events(at: Point, click: Click<'_>) -> Vec<DispatchMouseEvent> {
    vec![
        move_event(at, None, click.modifiers),
        button_event(at, Stroke::Down, click),
        button_event(at, Stroke::Up, click),
    ]
}

pub fn wheel_event(at: Point, right: f64, down: f64) -> DispatchMouseEvent {
    DispatchMouseEvent {
        kind: MouseEventKind::Wheel,
        x: at.x,
        y: at.y,
        delta_x: Some(right),
        delta_y: Some(down),
        ..DispatchMouseEvent::default()
    }
}
