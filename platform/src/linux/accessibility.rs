//! Reads a window's tree over AT-SPI. The calls for all of a node's children are under way at once.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use futures::executor::block_on;
use futures::future::join_all;
use futures::join;
use zbus::export::serde::Serialize;
use zbus::export::serde::de::DeserializeOwned;
use zbus::zvariant::{DynamicType, OwnedObjectPath, OwnedValue, Type, Value};

use super::lock::SESSION_BUS;
use crate::Error;
use crate::accessibility::{DEEPEST, Limits, Node, Tree};
use crate::screen::{Rect, Window};

const CALL_DEADLINE: Duration = Duration::from_millis(700);
const ACCESSIBLE: &str = "org.a11y.atspi.Accessible";
const MOST_CHILDREN: i32 = 400;
const LONGEST_VALUE: i32 = 2_000;

/// Bits of `AtspiStateType`.
const ACTIVE: u32 = 1;
const EDITABLE: u32 = 7;
const SENSITIVE: u32 = 24;
const SHOWING: u32 = 25;
const STATES: [(u32, &str); 6] = [
    (4, "checked"),
    (20, "checked"),
    (23, "selected"),
    (10, "expanded"),
    (12, "focused"),
    (17, "multi-line"),
];

/// Its app's name on the bus, and its path there.
type Object = (String, OwnedObjectPath);

pub struct Reader(zbus::Connection);

struct Walk<'a> {
    reader: &'a Reader,
    limits: Limits,
    visited: AtomicUsize,
    is_cut: AtomicBool,
    /// GTK 4 knows only where things are in their window, and not where that is.
    relative_to: Option<Rect>,
    /// Toolkits count in their own units on a scaled display.
    scale: i32,
}

impl Reader {
    pub fn new() -> Result<Self, Error> {
        let unavailable = || {
            Error::Accessibility("this desktop runs no accessibility service (at-spi2-core)".into())
        };
        let (session, service) = (
            SESSION_BUS.as_ref().ok_or_else(unavailable)?,
            (Some("org.a11y.Bus"), "/org/a11y/bus"),
        );
        let connect = || {
            let address: String = session
                .call_method(service.0, service.1, service.0, "GetAddress", &())?
                .body()
                .deserialize()?;
            // Qt and Chromium build no tree until this is on. It starts no screen reader.
            let enable = ("org.a11y.Status", "IsEnabled", Value::from(true));
            session.call_method(
                service.0,
                service.1,
                Some("org.freedesktop.DBus.Properties"),
                "Set",
                &enable,
            )?;
            zbus::blocking::connection::Builder::address(&*address)?
                .method_timeout(CALL_DEADLINE)
                .build()
        };
        connect()
            .map(|bus| Self(bus.into_inner()))
            .map_err(|_| unavailable())
    }

    pub fn tree(&self, window: &Window, limits: Limits) -> Result<Tree, Error> {
        block_on(async {
            let silent =
                || Error::Accessibility(format!("{} does not describe its window", window.app));
            let (app, frame) = self.frame_of(window).await.ok_or_else(silent)?;
            let application = "org.a11y.atspi.Application";
            let (toolkit, version, size) = join!(
                self.text(&app, application, "ToolkitName"),
                self.text(&app, application, "Version"),
                self.extents(&frame, 1)
            );
            let relative_to = (toolkit.eq_ignore_ascii_case("gtk") && version.starts_with('4'))
                .then_some(window.bounds);
            let scale = ((window.bounds.width as f32 / size.width.max(1) as f32).round() as i32)
                .clamp(1, 4);
            let walk = Walk {
                reader: self,
                limits,
                visited: 0.into(),
                is_cut: false.into(),
                relative_to,
                scale,
            };
            Ok(Tree {
                nodes: walk.below(&frame, 0).await,
                is_cut: walk.is_cut.into_inner(),
            })
        })
    }

    /// The element of the window that has the keyboard.
    pub fn focused(&self, window: &Window, limits: Limits) -> Option<Node> {
        self.tree(window, limits)
            .ok()?
            .nodes
            .into_iter()
            .rfind(|node| node.is("focused"))
    }

    async fn frame_of(&self, window: &Window) -> Option<(Object, Object)> {
        let object = |name: &str, path: &str| Some((name.to_owned(), path.try_into().ok()?));
        let (registry, bus) = (
            object("org.a11y.atspi.Registry", "/org/a11y/atspi/accessible/root")?,
            object("org.freedesktop.DBus", "/")?,
        );
        let apps: Vec<Object> = self.call(&registry, ACCESSIBLE, "GetChildren", ()).await?;
        let pids = join_all(apps.iter().map(|app| {
            self.call::<u32>(&bus, &bus.0, "GetConnectionUnixProcessID", app.0.clone())
        }))
        .await;
        let (app, _) = apps
            .into_iter()
            .zip(pids)
            .find(|(_, pid)| pid.is_some() && *pid == window.pid)?;
        let frames: Vec<Object> = self.call(&app, ACCESSIBLE, "GetChildren", ()).await?;
        let facts = join_all(frames.iter().map(|frame| async {
            join!(self.states(frame), self.text(frame, ACCESSIBLE, "Name"))
        }))
        .await;
        let fit = |(states, name): &(u32, String)| {
            (
                has(*states, SHOWING),
                *name == window.title,
                has(*states, ACTIVE),
            )
        };
        frames
            .into_iter()
            .zip(facts)
            .max_by_key(|(_, facts)| fit(facts))
            .map(|(frame, _)| (app, frame))
    }

    async fn call<T: DeserializeOwned + Type>(
        &self,
        (app, path): &Object,
        interface: &str,
        method: &str,
        body: impl Serialize + DynamicType,
    ) -> Option<T> {
        self.0
            .call_method(Some(&**app), path, Some(interface), method, &body)
            .await
            .ok()?
            .body()
            .deserialize()
            .ok()
    }

    async fn property<T: TryFrom<OwnedValue>>(
        &self,
        object: &Object,
        interface: &str,
        name: &str,
    ) -> Option<T> {
        self.call::<OwnedValue>(
            object,
            "org.freedesktop.DBus.Properties",
            "Get",
            (interface, name),
        )
        .await?
        .try_into()
        .ok()
    }

    async fn text(&self, object: &Object, interface: &str, name: &str) -> String {
        self.property(object, interface, name)
            .await
            .unwrap_or_default()
    }

    async fn states(&self, object: &Object) -> u32 {
        self.call::<Vec<u32>>(object, ACCESSIBLE, "GetState", ())
            .await
            .and_then(|words| words.first().copied())
            .unwrap_or_default()
    }

    /// On the screen for 0, and in its window for 1.
    async fn extents(&self, object: &Object, origin: u32) -> Rect {
        let (x, y, width, height) = self
            .call(object, "org.a11y.atspi.Component", "GetExtents", origin)
            .await
            .unwrap_or_default();
        Rect {
            x,
            y,
            width,
            height,
        }
    }
}

impl Walk<'_> {
    async fn below(&self, parent: &Object, depth: usize) -> Vec<Node> {
        // A spreadsheet has a child for every cell, and listing them would freeze it.
        let count: i32 = self
            .reader
            .property(parent, ACCESSIBLE, "ChildCount")
            .await
            .unwrap_or_default();
        if count == 0 || !self.has_room(depth < DEEPEST && count <= MOST_CHILDREN) {
            return Vec::new();
        }
        let children: Vec<Object> = self
            .reader
            .call(parent, ACCESSIBLE, "GetChildren", ())
            .await
            .unwrap_or_default();
        join_all(
            children
                .iter()
                .map(|child| Box::pin(self.visit(child, depth + 1))),
        )
        .await
        .concat()
    }

    fn has_room(&self, so_far: bool) -> bool {
        let room = so_far
            && Instant::now() < self.limits.deadline
            && self.visited.load(Ordering::Relaxed) < self.limits.nodes;
        self.is_cut.fetch_or(!room, Ordering::Relaxed);
        room
    }

    async fn visit(&self, object: &Object, depth: usize) -> Vec<Node> {
        let (states, role) = join!(
            self.reader.states(object),
            self.reader.call::<u32>(object, ACCESSIBLE, "GetRole", ())
        );
        if !has(states, SHOWING) || !self.has_room(true) {
            return Vec::new();
        }
        self.visited.fetch_add(1, Ordering::Relaxed);
        let Some(role) = role_name(role.unwrap_or_default(), has(states, EDITABLE)) else {
            return self.below(object, depth).await;
        };
        let holds_more = ["combobox", "menu", "tab", "option", "treeitem", "cell"].contains(&role)
            && (role != "menu" || has(states, 23));
        let inner = async {
            if holds_more {
                self.below(object, depth).await
            } else {
                Vec::new()
            }
        };
        let (node, inner) = join!(self.node(object, role, states), inner);
        [node].into_iter().chain(inner).collect()
    }

    async fn node(&self, object: &Object, role: &'static str, states: u32) -> Node {
        let reader = self.reader;
        let value = async {
            match role {
                "textbox" | "spinbutton" | "text" => {
                    let length: i32 = reader
                        .property(object, "org.a11y.atspi.Text", "CharacterCount")
                        .await?;
                    reader
                        .call(
                            object,
                            "org.a11y.atspi.Text",
                            "GetText",
                            (0, length.min(LONGEST_VALUE)),
                        )
                        .await
                }
                "slider" => reader
                    .property::<f64>(object, "org.a11y.atspi.Value", "CurrentValue")
                    .await
                    .map(|value| value.to_string()),
                _ => None,
            }
        };
        let (mut name, value, place) = join!(
            reader.text(object, ACCESSIBLE, "Name"),
            value,
            reader.extents(object, self.relative_to.is_some().into())
        );
        if name.is_empty() && role != "text" {
            name = self.label_of(object).await;
        }
        let (origin, mut id) = (self.relative_to.unwrap_or_default(), DefaultHasher::new());
        object.hash(&mut id);
        let [x, y, width, height] = [place.x, place.y, place.width, place.height]
            .map(|length| length.clamp(-99_999, 99_999) * self.scale);
        let set = STATES
            .iter()
            .filter(|(bit, _)| has(states, *bit))
            .map(|(_, state)| *state);
        let states = set
            .chain((!has(states, SENSITIVE)).then_some("disabled"))
            .collect();
        Node {
            id: id.finish(),
            role,
            name,
            value: value.unwrap_or_default(),
            bounds: Rect {
                x: origin.x + x,
                y: origin.y + y,
                width,
                height,
            },
            states,
        }
    }

    async fn label_of(&self, object: &Object) -> String {
        const LABELLED_BY: u32 = 2;
        let relations: Vec<(u32, Vec<Object>)> = self
            .reader
            .call(object, ACCESSIBLE, "GetRelationSet", ())
            .await
            .unwrap_or_default();
        match relations
            .iter()
            .find(|(kind, _)| *kind == LABELLED_BY)
            .and_then(|(_, labels)| labels.first())
        {
            Some(label) => self.reader.text(label, ACCESSIBLE, "Name").await,
            None => self.reader.text(object, ACCESSIBLE, "Description").await,
        }
    }
}

fn has(states: u32, bit: u32) -> bool {
    states >> bit & 1 == 1
}

/// From `AtspiRole`. `None` for what only holds other things.
fn role_name(role: u32, is_editable: bool) -> Option<&'static str> {
    Some(match role {
        43 | 62 | 129 => "button",
        7 | 130 => "checkbox",
        44 => "radio",
        11 => "combobox",
        40 => "password",
        61 | 79 if is_editable => "textbox",
        52 => "spinbutton",
        51 => "slider",
        88 => "link",
        33 => "menu",
        8 | 35 | 45 => "menuitem",
        37 => "tab",
        32 => "option",
        91 => "treeitem",
        56 | 57 => "cell",
        83 => "heading",
        29 | 60 | 61 | 79 | 116 => "text",
        _ => return None,
    })
}
