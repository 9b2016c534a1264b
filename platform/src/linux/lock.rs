//! Whether the screen is locked. X11 has no such notion, so desktops and stand-alone lockers are each asked their way.

use std::sync::LazyLock;
use std::time::Duration;

use zbus::blocking::{Connection, connection};

use super::screen::Windows;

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

pub static SESSION_BUS: LazyLock<Option<Connection>> = LazyLock::new(|| {
    connection::Builder::session()
        .ok()?
        .method_timeout(Duration::from_secs(1))
        .build()
        .ok()
});

pub fn is_locked() -> bool {
    let is_locker = |name: &str| {
        LOCKERS
            .iter()
            .any(|locker| name.to_lowercase().starts_with(locker))
    };
    let windows = Windows::new()
        .and_then(|windows| windows.on_screen())
        .unwrap_or_default();
    windows
        .iter()
        .any(|window| !window.is_ordinary && is_locker(&window.app))
        || SESSION_BUS.as_ref().and_then(says_locked).unwrap_or(false)
}

/// Only services that run are asked, since asking would start the others.
fn says_locked(bus: &Connection) -> Option<bool> {
    let names = bus
        .call_method(
            Some("org.freedesktop.DBus"),
            "/",
            Some("org.freedesktop.DBus"),
            "ListNames",
            &(),
        )
        .ok()?;
    let running: Vec<String> = names.body().deserialize().ok()?;
    let is_active = |name: &String| {
        let answer = bus.call_method(
            Some(&**name),
            format!("/{}", name.replace('.', "/")),
            Some(&**name),
            "GetActive",
            &(),
        );
        answer
            .and_then(|answer| answer.body().deserialize())
            .unwrap_or(false)
    };
    Some(
        DESKTOPS
            .map(|desktop| format!("org.{desktop}.ScreenSaver"))
            .iter()
            .filter(|name| running.contains(name))
            .any(is_active),
    )
}
