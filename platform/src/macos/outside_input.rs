//! Notices input that Errand did not post.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, LazyLock};

use core_graphics::event::CGEventType::{
    FlagsChanged, KeyDown, LeftMouseDown, LeftMouseDragged, MouseMoved, OtherMouseDown,
    RightMouseDown, ScrollWheel,
};
use core_graphics::event::{CGEventFlags, EventField};

use super::keys;
use super::tap::Tap;
use crate::input::Key;

/// A hand that rests on the mouse moves it this many points. Any press counts for more.
const JITTER: i64 = 6;

pub struct OutsideInput {
    /// How far the pointer has been moved, with each press counted as more than the jitter.
    amount: Arc<AtomicI64>,
    _tap: Tap,
}

impl OutsideInput {
    /// The random number that marks this process's own events.
    pub fn own_mark() -> i64 {
        static MARK: LazyLock<i64> =
            LazyLock::new(|| (RandomState::new().hash_one(0) >> 34) as i64 | 1 << 30);
        *MARK
    }

    pub fn watch() -> Self {
        let amount = Arc::new(AtomicI64::new(0));
        let seen = amount.clone();
        let kinds = vec![
            KeyDown,
            FlagsChanged,
            LeftMouseDown,
            RightMouseDown,
            OtherMouseDown,
            MouseMoved,
            LeftMouseDragged,
            ScrollWheel,
        ];
        let tap = Tap::listen(kinds, move |kind, event| {
            let mark = event.get_integer_value_field(EventField::EVENT_SOURCE_USER_DATA);
            if mark == Self::own_mark() {
                return;
            }
            let weight = if matches!(kind, MouseMoved | LeftMouseDragged) {
                let across = event.get_integer_value_field(EventField::MOUSE_EVENT_DELTA_X);
                let down = event.get_integer_value_field(EventField::MOUSE_EVENT_DELTA_Y);
                across.abs() + down.abs()
            } else {
                JITTER + 1
            };
            seen.fetch_add(weight, Ordering::SeqCst);
        });
        Self { amount, _tap: tap }
    }

    pub fn has_occurred(&self) -> bool {
        self.amount.load(Ordering::SeqCst) > JITTER
    }
}

/// Listens for a chord on a thread of its own. An ordinary hot key arrives through the main thread,
/// and so waits while that is busy or one of Errand's menus is open.
pub fn watch_for_chord(held: &[Key], key: Key, pressed: fn()) -> Option<Tap> {
    let flags: CGEventFlags = held.iter().copied().map(keys::flag).collect();
    let code = i64::from(keys::code(key)?);
    Some(Tap::listen(vec![KeyDown], move |_, event| {
        if event.get_integer_value_field(EventField::KEYBOARD_EVENT_KEYCODE) == code
            && event.get_flags().contains(flags)
        {
            pressed();
        }
    }))
}
