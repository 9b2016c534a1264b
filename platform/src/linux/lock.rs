//! Whether the screen is locked. X11 has no such notion, so this looks for the window of a
//! stand-alone locker, and asks the desktop's screen saver.

use zbus::blocking::Connection;

use super::bus::{SESSION_BUS, running_services};
use super::screen::Windows;
use crate::screen::Window;

const DESKTOPS: [&str; 5] = ["freedesktop", "gnome", "xfce", "mate", "cinnamon"];
const LOCKERS: [&str; 7] = [
    "i3lock",
    "xsecurelock",
    "xscreensaver",
    "slock",
    "xlock",
    "light-locker",
    "kscreenlocker",
];

pub fn is_locked() -> bool {
    let windows = Windows::new()
        .and_then(|windows| windows.on_screen())
        .unwrap_or_default();
    windows.iter().any(is_locker) || SESSION_BUS.as_ref().is_some_and(has_active_screen_saver)
}

fn is_locker(window: &Window) -> bool {
    let app = window.app.to_lowercase();
    !window.is_ordinary && LOCKERS.iter().any(|locker| app.starts_with(locker))
}

/// Only services that already run are asked, since a call would start the others.
fn has_active_screen_saver(bus: &Connection) -> bool {
    let running = running_services(bus).unwrap_or_default();
    DESKTOPS.iter().any(|desktop| {
        let service = format!("org.{desktop}.ScreenSaver");
        running.contains(&service) && is_active(bus, &service).unwrap_or(false)
    })
}

fn is_active(bus: &Connection, service: &str) -> zbus::Result<bool> {
    let path = format!("/{}", service.replace('.', "/"));
    let reply = bus.call_method(Some(service), path, Some(service), "GetActive", &())?;
    reply.body().deserialize()
}
