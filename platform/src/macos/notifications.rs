//! System notifications. They need a bundle: without one, the notification centre aborts the process.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, Once};

use block2::{DynBlock, RcBlock};
use objc2::rc::Retained;
use objc2::runtime::{Bool, NSObject, NSObjectProtocol, ProtocolObject};
use objc2::{ClassType, define_class, msg_send};
use objc2_foundation::{NSArray, NSBundle, NSError, NSString};
use objc2_user_notifications::{
    UNAuthorizationOptions, UNMutableNotificationContent, UNNotificationRequest,
    UNNotificationResponse, UNUserNotificationCenter, UNUserNotificationCenterDelegate,
};

/// What a click does, by the notification's identifier.
static ON_CLICK: Mutex<BTreeMap<String, Box<dyn FnOnce() + Send>>> = Mutex::new(BTreeMap::new());

define_class!(
    // SAFETY: NSObject has no rules for subclasses, and this does not implement `Drop`.
    #[unsafe(super(NSObject))]
    #[name = "ErrandNotificationDelegate"]
    struct Delegate;

    // SAFETY: NSObject implements all of it.
    unsafe impl NSObjectProtocol for Delegate {}

    // SAFETY: the method has the protocol's signature.
    unsafe impl UNUserNotificationCenterDelegate for Delegate {
        #[unsafe(method(userNotificationCenter:didReceiveNotificationResponse:withCompletionHandler:))]
        fn did_receive(
            &self,
            _centre: &UNUserNotificationCenter,
            response: &UNNotificationResponse,
            done: &DynBlock<dyn Fn()>,
        ) {
            let identifier = response.notification().request().identifier();
            if let Some(clicked) = take_click(&identifier.to_string()) {
                clicked();
            }
            done.call(());
        }
    }
);

/// Dropping it takes the notification away.
pub struct Notification(Option<String>);

impl Drop for Notification {
    fn drop(&mut self) {
        if let Some(identifier) = &self.0 {
            take_click(identifier);
            let identifiers = NSArray::from_retained_slice(&[NSString::from_str(identifier)]);
            UNUserNotificationCenter::currentNotificationCenter()
                .removeDeliveredNotificationsWithIdentifiers(&identifiers);
        }
    }
}

fn take_click(identifier: &str) -> Option<Box<dyn FnOnce() + Send>> {
    ON_CLICK.lock().ok()?.remove(identifier)
}

fn listen_for_clicks() {
    // SAFETY: NSObject's `new` is sound for a class that has no variables of its own.
    let delegate: Retained<Delegate> = unsafe { msg_send![Delegate::class(), new] };
    UNUserNotificationCenter::currentNotificationCenter()
        .setDelegate(Some(ProtocolObject::from_ref(&*delegate)));
    // The centre holds its delegate weakly.
    std::mem::forget(delegate);
}

/// Returns at once.
pub fn notify(title: &str, body: &str, clicked: impl FnOnce() + Send + 'static) -> Notification {
    if NSBundle::mainBundle().bundleIdentifier().is_none() {
        return Notification(None);
    }
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let identifier = COUNT.fetch_add(1, Ordering::Relaxed).to_string();
    static LISTENING: Once = Once::new();
    LISTENING.call_once(listen_for_clicks);
    if let Ok(mut on_click) = ON_CLICK.lock() {
        on_click.insert(identifier.clone(), Box::new(clicked));
    }
    let shown = Notification(Some(identifier.clone()));
    let title = title.to_owned();
    let body = body.to_owned();
    let post = RcBlock::new(move |granted: Bool, _: *mut NSError| {
        if granted.as_bool() {
            let content = UNMutableNotificationContent::new();
            content.setTitle(&NSString::from_str(&title));
            content.setBody(&NSString::from_str(&body));
            let request = UNNotificationRequest::requestWithIdentifier_content_trigger(
                &NSString::from_str(&identifier),
                &content,
                None,
            );
            UNUserNotificationCenter::currentNotificationCenter()
                .addNotificationRequest_withCompletionHandler(&request, None);
        }
    });
    // The person is asked only the first time.
    UNUserNotificationCenter::currentNotificationCenter()
        .requestAuthorizationWithOptions_completionHandler(UNAuthorizationOptions::Alert, &post);
    shown
}
