//! System notifications.

/// Windows keeps a notification after this is dropped.
pub struct Notification {
    _private: (),
}

/// Returns at once. A click is not reported.
pub fn notify(title: &str, body: &str, _clicked: impl FnOnce() + Send + 'static) -> Notification {
    let mut notification = notify_rust::Notification::new();
    notification.appname("Errand").summary(title).body(body);
    std::thread::spawn(move || {
        let _ = notification.show();
    });
    Notification { _private: () }
}
