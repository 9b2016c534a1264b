//! What macOS tells an app and the toolkit does not pass on. The toolkit must stay the
//! application's delegate, so one object of ours observes all of it.

use objc2::rc::Retained;
use objc2::runtime::{AnyObject, NSObject};
use objc2::{AnyThread, DefinedClass, class, define_class, msg_send, sel};
use objc2_app_kit::{
    NSApplicationWillTerminateNotification, NSWindow, NSWindowDidChangeOcclusionStateNotification,
    NSWindowOcclusionState,
};
use objc2_foundation::{NSNotification, NSNotificationCenter};

use crate::window::AppEvent;

/// The class and the id of the Apple event for opening an app that runs already.
const CORE_EVENTS: u32 = u32::from_be_bytes(*b"aevt");
const REOPEN: u32 = u32::from_be_bytes(*b"rapp");

define_class!(
    // SAFETY: NSObject has no rules for subclasses, and this does not implement `Drop`.
    #[unsafe(super(NSObject))]
    #[name = "ErrandObserver"]
    #[ivars = Box<dyn Fn(AppEvent)>]
    struct Observer;

    impl Observer {
        #[unsafe(method(reopen:withReply:))]
        fn reopen(&self, _event: *mut AnyObject, _reply: *mut AnyObject) {
            self.ivars()(AppEvent::Reopened);
        }

        #[unsafe(method(willTerminate:))]
        fn will_terminate(&self, _notification: &NSNotification) {
            self.ivars()(AppEvent::Ending);
        }

        #[unsafe(method(occlusionChanged:))]
        fn occlusion_changed(&self, notification: &NSNotification) {
            if let Some(object) = notification.object()
                && let Some(window) = object.downcast_ref::<NSWindow>()
            {
                let state = window.occlusionState();
                let is_covered = !state.contains(NSWindowOcclusionState::Visible);
                self.ivars()(AppEvent::Covered(is_covered));
            }
        }
    }
);

/// Call it once, after the app has finished launching, since AppKit sets its own handlers until then.
pub fn watch(window: &NSWindow, handle: Box<dyn Fn(AppEvent)>) {
    let observer = Observer::alloc().set_ivars(handle);
    // SAFETY: this is NSObject's own initialiser.
    let observer: Retained<Observer> = unsafe { msg_send![super(observer), init] };
    let centre = NSNotificationCenter::defaultCenter();
    // SAFETY: each selector is defined above with the arguments that its caller passes, the names
    // are constants of the framework, and the observer is never freed.
    unsafe {
        centre.addObserver_selector_name_object(
            &observer,
            sel!(willTerminate:),
            Some(NSApplicationWillTerminateNotification),
            None,
        );
        centre.addObserver_selector_name_object(
            &observer,
            sel!(occlusionChanged:),
            Some(NSWindowDidChangeOcclusionStateNotification),
            Some(window),
        );
        let events: Retained<AnyObject> =
            msg_send![class!(NSAppleEventManager), sharedAppleEventManager];
        let () = msg_send![
            &events,
            setEventHandler: &*observer,
            andSelector: sel!(reopen:withReply:),
            forEventClass: CORE_EVENTS,
            andEventID: REOPEN
        ];
    }
    std::mem::forget(observer);
}
