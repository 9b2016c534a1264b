//! System notifications on Linux and Windows.

use notify_rust::Notification;

/// Returns at once. `clicked` runs if the system reports a click.
pub fn notify(title: &str, body: &str, clicked: impl FnOnce() + Send + 'static) {
    let mut notification = Notification::new();
    notification.appname("Errand").summary(title);
    // Linux's daemons read the body as markup.
    #[cfg(target_os = "linux")]
    let body = &body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    notification.body(body);
    std::thread::spawn(move || {
        #[cfg(target_os = "linux")]
        if let Ok(shown) = notification.action("default", "Show").show() {
            shown.wait_for_action(|action| (action == "default").then(clicked).unwrap_or_default());
        }
        #[cfg(windows)]
        drop((notification.show(), clicked));
    });
}
