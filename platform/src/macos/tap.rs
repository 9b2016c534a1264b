//! A tap that only listens to input. An active one can freeze the Mac's input.

use std::sync::Arc;
use std::time::Duration;

use core_foundation::runloop::{CFRunLoop, kCFRunLoopCommonModes, kCFRunLoopDefaultMode};
use core_graphics::event::{
    CGEvent, CGEventTap, CGEventTapLocation, CGEventTapOptions, CGEventTapPlacement, CGEventType,
    CallbackResult,
};

const TURN: Duration = Duration::from_millis(100);

/// Its thread ends soon after this is dropped.
pub struct Tap {
    _wanted: Arc<()>,
}

impl Tap {
    /// Nothing is heard where the system refuses a tap.
    pub(super) fn listen(
        kinds: Vec<CGEventType>,
        heard: impl Fn(CGEventType, &CGEvent) + Send + 'static,
    ) -> Self {
        let tap = Self {
            _wanted: Arc::new(()),
        };
        let wanted = Arc::downgrade(&tap._wanted);
        std::thread::spawn(move || {
            // Without the grant, asking for a tap prompts for Input Monitoring.
            while !super::is_granted(crate::permission::Permission::Accessibility) {
                wanted.upgrade().ok_or(())?;
                std::thread::sleep(10 * TURN);
            }
            let on_event = move |_, kind, event: &CGEvent| {
                if !matches!(
                    kind,
                    CGEventType::TapDisabledByTimeout | CGEventType::TapDisabledByUserInput
                ) {
                    heard(kind, event);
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
        tap
    }
}
