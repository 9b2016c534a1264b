//! A tap that only listens to input. An active one can freeze the Mac's input.

use std::sync::Arc;
use std::time::Duration;

use core_foundation::runloop::{CFRunLoop, kCFRunLoopCommonModes, kCFRunLoopDefaultMode};
use core_graphics::event::{
    CGEvent, CGEventTap, CGEventTapLocation, CGEventTapOptions, CGEventTapPlacement, CGEventType,
    CallbackResult,
};

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Its thread ends soon after this is dropped.
pub struct Tap {
    _wanted: Arc<()>,
}

impl Tap {
    /// `on_input` is never called if the system refuses the tap.
    pub(super) fn listen(
        kinds: Vec<CGEventType>,
        on_input: impl Fn(CGEventType, &CGEvent) + Send + 'static,
    ) -> Self {
        let tap = Self {
            _wanted: Arc::new(()),
        };
        let wanted = Arc::downgrade(&tap._wanted);
        std::thread::spawn(move || {
            // Without the grant, asking for a tap prompts for Input Monitoring.
            while !super::is_granted(crate::permission::Permission::Accessibility) {
                if wanted.strong_count() == 0 {
                    return Ok(());
                }
                std::thread::sleep(10 * POLL_INTERVAL);
            }
            let on_event = move |_, kind, event: &CGEvent| {
                if !matches!(
                    kind,
                    CGEventType::TapDisabledByTimeout | CGEventType::TapDisabledByUserInput
                ) {
                    on_input(kind, event);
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
            // SAFETY: it is a constant of the framework.
            let common = unsafe { kCFRunLoopCommonModes };
            // SAFETY: it is a constant of the framework.
            let default = unsafe { kCFRunLoopDefaultMode };
            let source = tap.mach_port().create_runloop_source(0)?;
            CFRunLoop::get_current().add_source(&source, common);
            while wanted.strong_count() > 0 {
                // The system switches off a tap that it finds slow.
                tap.enable();
                CFRunLoop::run_in_mode(default, POLL_INTERVAL, false);
            }
            Ok::<(), ()>(())
        });
        tap
    }
}
