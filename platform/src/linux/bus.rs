//! The desktop's session bus, and what the bus itself knows of its services.

use std::sync::LazyLock;
use std::time::Duration;

use zbus::blocking::{Connection, connection};

/// The name of the bus itself, and of its interface.
pub const BUS: &str = "org.freedesktop.DBus";
pub const PROPERTIES: &str = "org.freedesktop.DBus.Properties";
const CALL_DEADLINE: Duration = Duration::from_secs(1);

pub static SESSION_BUS: LazyLock<Option<Connection>> = LazyLock::new(|| {
    let builder = connection::Builder::session().ok()?;
    builder.method_timeout(CALL_DEADLINE).build().ok()
});

pub fn running_services(bus: &Connection) -> zbus::Result<Vec<String>> {
    let reply = bus.call_method(Some(BUS), "/", Some(BUS), "ListNames", &())?;
    reply.body().deserialize()
}

pub fn has_tray() -> bool {
    is_running("org.kde.StatusNotifierWatcher").unwrap_or(false)
}

fn is_running(service: &str) -> zbus::Result<bool> {
    let bus = Connection::session()?;
    let path = "/org/freedesktop/DBus";
    let reply = bus.call_method(Some(BUS), path, Some(BUS), "NameHasOwner", &service)?;
    reply.body().deserialize()
}
