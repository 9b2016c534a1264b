//! System notifications on Linux and Windows.

use std::sync::mpsc;

use notify_rust::Notification;

/// On Linux, dropping it takes the notification away.
pub struct Shown {
    _kept: mpsc::Sender<()>,
}

/// Returns at once. `clicked` runs if the system reports a click.
pub fn notify(title: &str, body: &str, clicked: impl FnOnce() + Send + 'static) -> Shown {
    let (mut notification, (kept, dropped)) = (Notification::new(), mpsc::channel());
    notification.appname("Errand").summary(title);
    // Linux's daemons read the body as markup.
    #[cfg(target_os = "linux")]
    let body = &body
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    notification.body(body);
    std::thread::spawn(move || {
        #[cfg(target_os = "linux")]
        if let Ok(shown) = notification.action("default", "Show").show() {
            let id = shown.id();
            std::thread::spawn(move || {
                shown.wait_for_action(|action| {
                    (action == "default").then(clicked).unwrap_or_default()
                })
            });
            let _ = dropped.recv();
            let service = Some("org.freedesktop.Notifications");
            let _ = zbus::blocking::Connection::session().and_then(|bus| {
                bus.call_method(
                    service,
                    "/org/freedesktop/Notifications",
                    service,
                    "CloseNotification",
                    &id,
                )
            });
        }
        #[cfg(windows)]
        drop((notification.show(), clicked, dropped));
    });
    Shown { _kept: kept }
}
