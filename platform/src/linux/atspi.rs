//! Calls to AT-SPI, the service through which apps describe their windows.
//!
//! An app may be slow, or may close in the middle of a read. So a call that fails gives `None` or an
//! empty value, and the read goes on.

use std::time::Duration;

use zbus::export::serde::Serialize;
use zbus::export::serde::de::DeserializeOwned;
use zbus::zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type, Value};

use super::bus::{BUS, PROPERTIES};
use crate::input::Point;
use crate::screen::Rect;

const CALL_DEADLINE: Duration = Duration::from_millis(700);
const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
const TEXT: &str = "org.a11y.atspi.Text";
const TABLE: &str = "org.a11y.atspi.Table";
const ACTION: &str = "org.a11y.atspi.Action";
const COMPONENT: &str = "org.a11y.atspi.Component";
/// The path of a reference to nothing.
const NOTHING: &str = "/org/a11y/atspi/null";

/// An app, a window or an element. It is its app's name on the bus, and its path there.
pub type Object = (String, OwnedObjectPath);

pub struct Client(zbus::Connection);

/// The numbers are those of `AtspiStateType`.
#[derive(Clone, Copy)]
pub enum State {
    Active = 1,
    Busy = 3,
    Checked = 4,
    Editable = 7,
    Enabled = 8,
    Expanded = 10,
    Focusable = 11,
    Focused = 12,
    MultiLine = 17,
    Pressed = 20,
    Selectable = 22,
    Selected = 23,
    Sensitive = 24,
    Showing = 25,
    ManagesDescendants = 31,
}

#[derive(Clone, Copy, Default)]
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

    pub async fn states(&self, object: &Object) -> Option<States> {
        let words: Vec<u32> = self.call(object, ACCESSIBLE, "GetState", ()).await?;
        words.first().copied().map(States)
    }

    pub async fn child_at(&self, object: &Object, index: i32) -> Option<Object> {
        self.reference(object, ACCESSIBLE, "GetChildAtIndex", index)
            .await
    }

    /// The index of the child that is at this point, in the toolkit's own units.
    pub async fn index_at(&self, object: &Object, point: Point, origin: Origin) -> Option<i32> {
        let place = (point.x, point.y, origin as u32);
        let child = self
            .reference(object, COMPONENT, "GetAccessibleAtPoint", place)
            .await?;
        self.call(&child, ACCESSIBLE, "GetIndexInParent", ())
            .await
            .filter(|index| *index >= 0)
    }

    /// How many rows and columns it has, if it is a table.
    pub async fn table_size(&self, table: &Object) -> Option<(i32, i32)> {
        Some((
            self.property(table, TABLE, "NRows").await?,
            self.property(table, TABLE, "NColumns").await?,
        ))
    }

    pub async fn row_and_column(&self, table: &Object, index: i32) -> Option<(i32, i32)> {
        let row = self.call(table, TABLE, "GetRowAtIndex", index).await?;
        Some((
            row,
            self.call(table, TABLE, "GetColumnAtIndex", index).await?,
        ))
    }

    pub async fn cell(&self, table: &Object, row: i32, column: i32) -> Option<Object> {
        self.reference(table, TABLE, "GetAccessibleAt", (row, column))
            .await
    }

    pub async fn column_header(&self, table: &Object, column: i32) -> Option<Object> {
        self.reference(table, TABLE, "GetColumnHeader", column)
            .await
    }

    /// The names of its actions, which are not translated.
    pub async fn actions(&self, object: &Object) -> Vec<String> {
        let count: i32 = self
            .property(object, ACTION, "NActions")
            .await
            .unwrap_or_default();
        let mut names = Vec::new();
        for index in 0..count.min(8) {
            names.push(
                self.call(object, ACTION, "GetName", index)
                    .await
                    .unwrap_or_default(),
            );
        }
        names
    }

    pub async fn do_action(&self, object: &Object, index: i32) -> Option<bool> {
        self.call(object, ACTION, "DoAction", index).await
    }

    /// Gives the place of the caret, and whether any text is selected.
    pub async fn caret(&self, object: &Object) -> Option<(i32, bool)> {
        let offset = self.property(object, TEXT, "CaretOffset").await?;
        let selections: i32 = self.call(object, TEXT, "GetNSelections", ()).await?;
        Some((offset, selections > 0))
    }

    /// GTK counts the length in bytes, and Qt takes the whole text if it is shorter than that.
    pub async fn insert_text(&self, object: &Object, offset: i32, text: &str) -> Option<bool> {
        let arguments = (offset, text, i32::try_from(text.len()).ok()?);
        self.call(
            object,
            "org.a11y.atspi.EditableText",
            "InsertText",
            arguments,
        )
        .await
    }

    async fn reference(
        &self,
        object: &Object,
        interface: &str,
        method: &str,
        body: impl Serialize + DynamicType,
    ) -> Option<Object> {
        let found: Object = self.call(object, interface, method, body).await?;
        (found.1.as_str() != NOTHING).then_some(found)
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

    /// Reads at most the last `longest` characters.
    pub async fn end_of_text(&self, object: &Object, longest: i32) -> Option<String> {
        let length: i32 = self.property(object, TEXT, "CharacterCount").await?;
        self.call(object, TEXT, "GetText", ((length - longest).max(0), length))
            .await
    }

    /// This takes one call, for a text that is known to be short.
    pub async fn short_text(&self, object: &Object) -> Option<String> {
        self.call(object, TEXT, "GetText", (0, -1)).await
    }

    pub async fn number(&self, object: &Object) -> Option<f64> {
        self.property(object, "org.a11y.atspi.Value", "CurrentValue")
            .await
    }

    pub async fn extents(&self, object: &Object, origin: Origin) -> Rect {
        let extents = self.call(object, COMPONENT, "GetExtents", origin as u32);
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
