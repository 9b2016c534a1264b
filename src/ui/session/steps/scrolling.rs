//! The list of steps follows its end, and stays still once the person scrolls back or opens
//! something.
//!
//! The toolkit counts the offset from the anchor, so each change of anchor also sets the offset.

use iced::Task;
use iced::advanced::widget::Id;
use iced::widget::operation::{AbsoluteOffset, scroll_to};
use iced::widget::scrollable::{Anchor, Viewport};

use crate::ui::design::widgets::{READING, READING_FROM_END};

#[derive(Default)]
pub struct Scrolling {
    /// A list that is held is anchored at its start, so that new steps do not move it.
    is_held: bool,
    /// How much of the list lies above what is in view.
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

    pub fn id(&self) -> Id {
        if self.is_held {
            READING
        } else {
            READING_FROM_END
        }
    }

    pub fn moved<T>(&mut self, viewport: Viewport) -> Task<T> {
        let from_anchor = viewport.absolute_offset().y;
        let from_other_end = viewport.absolute_offset_reversed().y;
        if self.is_held {
            self.above = from_anchor;
            self.below = from_other_end;
            return Task::none();
        }

        self.above = from_other_end;
        self.below = from_anchor;
        if self.is_at_end() {
            Task::none()
        } else {
            self.hold_start()
        }
    }

    /// Keeps the list still while something in it opens or closes. It counts as being at its end,
    /// since a list that fits afterwards reports nothing, and one that overflows corrects that.
    pub fn hold_for_a_fold<T>(&mut self) -> Task<T> {
        self.below = 0.;
        self.hold_start()
    }

    /// Keeps the list still while steps are added at its top.
    pub fn hold_end<T>(&mut self) -> Task<T> {
        self.is_held = false;
        self.go_to(self.below)
    }

    pub fn follow_if_at_end<T>(&mut self) -> Task<T> {
        if self.is_held && self.is_at_end() {
            self.go_to_end()
        } else {
            Task::none()
        }
    }

    pub fn go_to_end<T>(&mut self) -> Task<T> {
        self.below = 0.;
        self.hold_end()
    }

    fn hold_start<T>(&mut self) -> Task<T> {
        self.is_held = true;
        self.go_to(self.above)
    }

    fn is_at_end(&self) -> bool {
        self.below < 1.
    }

    fn go_to<T>(&self, y: f32) -> Task<T> {
        scroll_to(self.id(), AbsoluteOffset { x: 0., y })
    }
}
