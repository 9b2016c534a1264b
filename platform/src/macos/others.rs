//! Notices input that Errand did not post, with a tap that only listens. An active tap can freeze the Mac's input.

use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicI64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use core_foundation::runloop::{CFRunLoop, kCFRunLoopCommonModes, kCFRunLoopDefaultMode};
use core_graphics::event::{
    CGEventTap, CGEventTapLocation, CGEventTapOptions, CGEventTapPlacement, CGEventType, CallbackResult, EventField,
};

const TURN: Duration = Duration::from_millis(100);
/// A hand that rests on the mouse moves it this many points. Any press counts for more.
const JITTER: i64 = 6;

/// The tap's thread ends soon after this is dropped.
pub struct Others(Arc<AtomicI64>);

impl Others {
    pub fn own_mark() -> i64 {
        static MARK: LazyLock<i64> = LazyLock::new(|| (RandomState::new().hash_one(0) >> 34) as i64 | 1 << 30);
        *MARK
    }

    /// Where the system refuses a tap, nothing is noticed, and the stop key still works.
    pub fn watch() -> Self {
        let acted = Arc::new(AtomicI64::new(0));
        let (flag, wanted) = (Arc::downgrade(&acted), Arc::downgrade(&acted));
        std::thread::spawn(move || {
            use CGEventType::{
                FlagsChanged, KeyDown, LeftMouseDown, LeftMouseDragged, MouseMoved, OtherMouseDown, RightMouseDown,
                ScrollWheel,
            };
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
            let on_event = move |_, kind, event: &core_graphics::event::CGEvent| {
                let is_input = !matches!(kind, CGEventType::TapDisabledByTimeout | CGEventType::TapDisabledByUserInput);
                if is_input && event.get_integer_value_field(EventField::EVENT_SOURCE_USER_DATA) != Self::own_mark() {
                    let moved = [EventField::MOUSE_EVENT_DELTA_X, EventField::MOUSE_EVENT_DELTA_Y]
                        .map(|axis| event.get_integer_value_field(axis).abs());
                    let weight =
                        if matches!(kind, MouseMoved | LeftMouseDragged) { moved[0] + moved[1] } else { JITTER + 1 };
                    flag.upgrade().inspect(|seen| _ = seen.fetch_add(weight, Ordering::SeqCst));
                }
                CallbackResult::Keep
            };
            let tap = CGEventTap::new(
                CGEventTapLocation::Session,
                CGEventTapPlacement::TailAppendEventTap,
                CGEventTapOptions::ListenOnly,
                kinds,
                on_event,
            )?;
            // SAFETY: both modes are constants of the framework.
            let (common, default) = unsafe { (kCFRunLoopCommonModes, kCFRunLoopDefaultMode) };
            CFRunLoop::get_current().add_source(&tap.mach_port().create_runloop_source(0)?, common);
            while wanted.strong_count() > 0 {
                // The system switches off a tap that it finds slow.
                tap.enable();
                CFRunLoop::run_in_mode(default, TURN, false);
            }
            Ok::<(), ()>(())
        });
        Self(acted)
    }

    pub fn have_acted(&self) -> bool {
        self.0.load(Ordering::SeqCst) > JITTER
    }
}
