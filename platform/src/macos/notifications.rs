//! System notifications. They need a bundle: without one, the notification centre aborts the process.

use std::sync::atomic::{AtomicU64, Ordering};

use block2::RcBlock;
use objc2::runtime::Bool;
use objc2_foundation::{NSArray, NSBundle, NSError, NSString};
use objc2_user_notifications::{
    UNAuthorizationOptions, UNMutableNotificationContent, UNNotificationRequest,
    UNUserNotificationCenter,
};

/// Dropping it takes the notification away.
pub struct Notification(Option<String>);

impl Drop for Notification {
    fn drop(&mut self) {
        if let Some(identifier) = &self.0 {
            let identifiers = NSArray::from_retained_slice(&[NSString::from_str(identifier)]);
            UNUserNotificationCenter::currentNotificationCenter()
                .removeDeliveredNotificationsWithIdentifiers(&identifiers);
        }
    }
}

/// Returns at once. A click activates the app, and is not reported.
pub fn notify(title: &str, body: &str, _clicked: impl FnOnce() + Send + 'static) -> Notification {
    if NSBundle::mainBundle().bundleIdentifier().is_none() {
        return Notification(None);
    }
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let identifier = COUNT.fetch_add(1, Ordering::Relaxed).to_string();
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
