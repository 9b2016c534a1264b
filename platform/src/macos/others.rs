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

pub struct Others {
    acted: Arc<AtomicI64>,
    _tap: Tap,
}

impl Others {
    pub fn own_mark() -> i64 {
        static MARK: LazyLock<i64> =
            LazyLock::new(|| (RandomState::new().hash_one(0) >> 34) as i64 | 1 << 30);
        *MARK
    }

    pub fn watch() -> Self {
        let acted = Arc::new(AtomicI64::new(0));
        let seen = acted.clone();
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
        let _tap = Tap::listen(kinds, move |kind, event| {
            if event.get_integer_value_field(EventField::EVENT_SOURCE_USER_DATA) != Self::own_mark()
            {
                let moved = [
                    EventField::MOUSE_EVENT_DELTA_X,
                    EventField::MOUSE_EVENT_DELTA_Y,
                ]
                .map(|axis| event.get_integer_value_field(axis).abs());
                let weight = if matches!(kind, MouseMoved | LeftMouseDragged) {
                    moved[0] + moved[1]
                } else {
                    JITTER + 1
                };
                seen.fetch_add(weight, Ordering::SeqCst);
            }
        });
        Self { acted, _tap }
    }

    pub fn have_acted(&self) -> bool {
        self.acted.load(Ordering::SeqCst) > JITTER
    }
}

/// A hot key arrives through the main thread, and waits while that is busy or one of our menus is open. This does not.
pub fn watch_for_chord(held: &[Key], key: Key, pressed: fn()) -> Option<Tap> {
    let (flags, code) = (
        held.iter()
            .copied()
            .map(keys::flag)
            .collect::<CGEventFlags>(),
        i64::from(keys::code(key)?),
    );
    Some(Tap::listen(vec![KeyDown], move |_, event| {
        if event.get_integer_value_field(EventField::KEYBOARD_EVENT_KEYCODE) == code
            && event.get_flags().contains(flags)
        {
            pressed();
        }
    }))
}
