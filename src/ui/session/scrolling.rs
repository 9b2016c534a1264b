//! The list of steps follows its end, and stays still once the person scrolls back or opens something.

use iced::Task;
use iced::widget::operation::{AbsoluteOffset, scroll_to};
use iced::widget::scrollable::{Anchor, Viewport};

pub const ID: &str = "steps";

#[derive(Default)]
pub struct Scrolling {
    /// The toolkit counts the offset from the anchor, so a change of anchor also sets the offset.
    is_held: bool,
    above: f32,
    below: f32,
}

impl Scrolling {
    pub fn anchor(&self) -> Anchor {
        if self.is_held {
            Anchor::Start
        } else {
            Anchor::End
        }
    }

    pub fn moved<T>(&mut self, viewport: Viewport) -> Task<T> {
        let (near, far) = (
            viewport.absolute_offset().y,
            viewport.absolute_offset_reversed().y,
        );
        (self.above, self.below) = if self.is_held {
            (near, far)
        } else {
            (far, near)
        };
        if self.is_held || self.below < 1. {
            Task::none()
        } else {
            self.hold_start()
        }
    }

    /// A list that still overflows afterwards reports where it stands, and one that fits reports nothing.
    pub fn hold_for_a_fold<T>(&mut self) -> Task<T> {
        self.below = 0.;
        self.hold_start()
    }

    fn hold_start<T>(&mut self) -> Task<T> {
        self.is_held = true;
        go_to(self.above)
    }

    /// For what is added at the top.
    pub fn hold_end<T>(&mut self) -> Task<T> {
        self.is_held = false;
        go_to(self.below)
    }

    pub fn follow_if_at_end<T>(&mut self) -> Task<T> {
        if self.is_held && self.below < 1. {
            self.go_to_end()
        } else {
            Task::none()
        }
    }

    pub fn go_to_end<T>(&mut self) -> Task<T> {
        self.below = 0.;
        self.hold_end()
    }
}

fn go_to<T>(y: f32) -> Task<T> {
    scroll_to(ID, AbsoluteOffset { x: 0., y })
}
