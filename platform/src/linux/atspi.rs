//! Calls to AT-SPI, the service through which apps describe their windows.
//!
//! An app may be slow, or may close in the middle of a read. So a call that fails gives `None` or an
//! empty value, and the read goes on.

use std::time::Duration;

use zbus::export::serde::Serialize;
use zbus::export::serde::de::DeserializeOwned;
use zbus::zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type, Value};

use super::bus::{BUS, PROPERTIES};
use crate::screen::Rect;

const CALL_DEADLINE: Duration = Duration::from_millis(700);
const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
const TEXT: &str = "org.a11y.atspi.Text";

/// An app, a window or an element. It is its app's name on the bus, and its path there.
pub type Object = (String, OwnedObjectPath);

pub struct Client(zbus::Connection);

/// The numbers are those of `AtspiStateType`.
#[derive(Clone, Copy)]
pub enum State {
    Active = 1,
    Checked = 4,
    Editable = 7,
    Expanded = 10,
    Focused = 12,
    MultiLine = 17,
    Pressed = 20,
    Selected = 23,
    Sensitive = 24,
    Showing = 25,
}

#[derive(Clone, Copy)]
pub struct States(u32);

/// What coordinates are counted from. The numbers are those of `AtspiCoordType`.
#[derive(Clone, Copy)]
pub enum Origin {
    Screen = 0,
    Window = 1,
}

impl States {
    pub fn has(self, state: State) -> bool {
        self.0 & (1 << state as u32) != 0
    }
}

impl Client {
    /// AT-SPI has a bus of its own, whose address the session bus knows.
    pub fn connect(session: &zbus::blocking::Connection) -> zbus::Result<Self> {
        let service = Some("org.a11y.Bus");
        let path = "/org/a11y/bus";
        let reply = session.call_method(service, path, service, "GetAddress", &())?;
        let address: String = reply.body().deserialize()?;
        // Qt and Chromium build no tree until this is on. It starts no screen reader.
        let enable = ("org.a11y.Status", "IsEnabled", Value::from(true));
        session.call_method(service, path, Some(PROPERTIES), "Set", &enable)?;
        let bus = zbus::blocking::connection::Builder::address(&*address)?
            .method_timeout(CALL_DEADLINE)
            .build()?;
        Ok(Self(bus.into_inner()))
    }

    pub async fn apps(&self) -> Option<Vec<Object>> {
        let registry = object("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")?;
        self.children(&registry).await
    }

    pub async fn pid(&self, (app, _): &Object) -> Option<u32> {
        let bus = object(BUS, "/")?;
        self.call(&bus, BUS, "GetConnectionUnixProcessID", app.clone())
            .await
    }

    /// Reads a property of an app, such as its toolkit's name.
    pub async fn app_property(&self, app: &Object, name: &str) -> String {
        let value = self.property(app, "org.a11y.atspi.Application", name);
        value.await.unwrap_or_default()
    }

    pub async fn child_count(&self, object: &Object) -> i32 {
        let count = self.property(object, ACCESSIBLE, "ChildCount");
        count.await.unwrap_or_default()
    }

    pub async fn children(&self, object: &Object) -> Option<Vec<Object>> {
        self.call(object, ACCESSIBLE, "GetChildren", ()).await
    }

    /// The number is one of `AtspiRole`.
    pub async fn role(&self, object: &Object) -> u32 {
        let role = self.call(object, ACCESSIBLE, "GetRole", ());
        role.await.unwrap_or_default()
    }

    pub async fn states(&self, object: &Object) -> States {
        let words: Option<Vec<u32>> = self.call(object, ACCESSIBLE, "GetState", ()).await;
        let first = words.and_then(|words| words.first().copied());
        States(first.unwrap_or_default())
    }

    pub async fn name(&self, object: &Object) -> String {
        let name = self.property(object, ACCESSIBLE, "Name");
        name.await.unwrap_or_default()
    }

    /// The name of the element that labels this one, or else this one's description.
    pub async fn label(&self, object: &Object) -> String {
        const LABELLED_BY: u32 = 2;
        let relations: Vec<(u32, Vec<Object>)> = self
            .call(object, ACCESSIBLE, "GetRelationSet", ())
            .await
            .unwrap_or_default();
        let labelled_by = relations.iter().find(|(kind, _)| *kind == LABELLED_BY);
        if let Some((_, labels)) = labelled_by
            && let Some(label) = labels.first()
        {
            return self.name(label).await;
        }
        let description = self.property(object, ACCESSIBLE, "Description");
        description.await.unwrap_or_default()
    }

    /// Reads at most `longest` characters.
    pub async fn text(&self, object: &Object, longest: i32) -> Option<String> {
        let length: i32 = self.property(object, TEXT, "CharacterCount").await?;
        self.call(object, TEXT, "GetText", (0, length.min(longest)))
            .await
    }

    pub async fn number(&self, object: &Object) -> Option<f64> {
        self.property(object, "org.a11y.atspi.Value", "CurrentValue")
            .await
    }

    pub async fn extents(&self, object: &Object, origin: Origin) -> Rect {
        let extents = self.call(
            object,
            "org.a11y.atspi.Component",
            "GetExtents",
            origin as u32,
        );
        let (x, y, width, height) = extents.await.unwrap_or_default();
        Rect {
            x,
            y,
            width,
            height,
        }
    }

    async fn property<T: TryFrom<OwnedValue>>(
        &self,
        object: &Object,
        interface: &str,
        name: &str,
    ) -> Option<T> {
        let value: OwnedValue = self
            .call(object, PROPERTIES, "Get", (interface, name))
            .await?;
        value.try_into().ok()
    }

    async fn call<T: DeserializeOwned + Type>(
        &self,
        (app, path): &Object,
        interface: &str,
        method: &str,
        body: impl Serialize + DynamicType,
    ) -> Option<T> {
        let call = self
            .0
            .call_method(Some(&**app), path, Some(interface), method, &body);
        let reply = call.await.ok()?;
        reply.body().deserialize().ok()
    }
}

fn object(name: &str, path: &str) -> Option<Object> {
    Some((name.to_owned(), path.try_into().ok()?))
}
