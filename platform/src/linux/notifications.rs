//! System notifications, through the desktop's notification daemon.

use std::sync::mpsc;
use std::thread;

use zbus::blocking::Connection;

/// The action that a daemon reports for a click on the notification itself.
const CLICK_ACTION: &str = "default";

/// Dropping it takes the notification away.
pub struct Notification {
    /// Nothing is sent through this. Its receiver wakes when it is dropped.
    _alive: mpsc::Sender<()>,
}

/// Returns at once. `clicked` runs if the system reports a click.
pub fn notify(title: &str, body: &str, clicked: impl FnOnce() + Send + 'static) -> Notification {
    let mut notification = notify_rust::Notification::new();
    notification
        .appname("Errand")
        .summary(title)
        .body(&escape_markup(body))
        .action(CLICK_ACTION, "Show");
    let (alive, dropped) = mpsc::channel();
    thread::spawn(move || {
        let Ok(shown) = notification.show() else {
            return;
        };
        let id = shown.id();
        thread::spawn(move || {
            shown.wait_for_action(|action| {
                if action == CLICK_ACTION {
                    clicked();
                }
            })
        });
        let _ = dropped.recv();
        let _ = close(id);
    });
    Notification { _alive: alive }
}

/// Daemons read a notification's body as markup.
fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

fn close(id: u32) -> zbus::Result<()> {
    let service = Some("org.freedesktop.Notifications");
    let path = "/org/freedesktop/Notifications";
    Connection::session()?.call_method(service, path, service, "CloseNotification", &id)?;
    Ok(())
}
