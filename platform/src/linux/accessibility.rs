//! Reads a window's tree over AT-SPI. The calls for all of a node's children are under way at once.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Instant;

use futures::executor::block_on;
use futures::future::join_all;
use futures::join;

use super::atspi::{Client, Object, Origin, State, States};
use super::bus::SESSION_BUS;
use crate::Error;
use crate::accessibility::{DEEPEST, Limits, Node, Tree};
use crate::screen::{Rect, Window};

/// A spreadsheet has a child for every cell, and listing them would freeze it.
const MOST_CHILDREN: i32 = 400;
const LONGEST_VALUE: i32 = 2_000;
/// A coordinate is cut to this, so that a wild one cannot overflow when it is scaled.
const FARTHEST: i32 = 99_999;
const STATE_NAMES: [(State, &str); 6] = [
    (State::Checked, "checked"),
    (State::Pressed, "checked"),
    (State::Selected, "selected"),
    (State::Expanded, "expanded"),
    (State::Focused, "focused"),
    (State::MultiLine, "multi-line"),
];

pub struct Reader(Client);

/// How well one of an app's frames matches a window. An earlier field counts for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    is_showing: bool,
    has_its_title: bool,
    is_active: bool,
}

/// One read of a window's tree.
struct Walk<'a> {
    client: &'a Client,
    limits: Limits,
    visited: Cell<usize>,
    is_cut: Cell<bool>,
    /// The window's bounds, if its toolkit gives only positions within the window, as GTK 4 does.
    relative_to: Option<Rect>,
    /// Toolkits count in their own units on a scaled display.
    scale: i32,
}

impl Reader {
    pub fn new() -> Result<Self, Error> {
        let unavailable = || {
            Error::Accessibility("this desktop runs no accessibility service (at-spi2-core)".into())
        };
        let session = SESSION_BUS.as_ref().ok_or_else(unavailable)?;
        let client = Client::connect(session).map_err(|_| unavailable())?;
        Ok(Self(client))
    }

    pub fn tree(&self, window: &Window, limits: Limits) -> Result<Tree, Error> {
        block_on(self.read_tree(window, limits)).ok_or_else(|| {
            Error::Accessibility(format!("{} does not describe its window", window.app))
        })
    }

    /// The element of the window that has the keyboard.
    pub fn focused(&self, window: &Window, limits: Limits) -> Option<Node> {
        let tree = self.tree(window, limits).ok()?;
        tree.nodes.into_iter().rfind(|node| node.is("focused"))
    }

    async fn read_tree(&self, window: &Window, limits: Limits) -> Option<Tree> {
        let client = &self.0;
        let app = self.app_of(window).await?;
        let frame = self.frame_of(&app, window).await?;
        let (toolkit, version, extents) = join!(
            client.app_property(&app, "ToolkitName"),
            client.app_property(&app, "Version"),
            client.extents(&frame, Origin::Window)
        );
        let is_gtk_4 = toolkit.eq_ignore_ascii_case("gtk") && version.starts_with('4');
        let scale = window.bounds.width as f32 / extents.width.max(1) as f32;
        let walk = Walk {
            client,
            limits,
            visited: Cell::new(0),
            is_cut: Cell::new(false),
            relative_to: is_gtk_4.then_some(window.bounds),
            scale: (scale.round() as i32).clamp(1, 4),
        };
        let nodes = walk.below(&frame, 0).await;
        Some(Tree {
            nodes,
            is_cut: walk.is_cut.get(),
        })
    }

    async fn app_of(&self, window: &Window) -> Option<Object> {
        let wanted = window.pid?;
        let apps = self.0.apps().await?;
        let pids = join_all(apps.iter().map(|app| self.0.pid(app))).await;
        let (app, _) = apps
            .into_iter()
            .zip(pids)
            .find(|(_, pid)| *pid == Some(wanted))?;
        Some(app)
    }

    /// AT-SPI does not know X11's ids for windows, so this takes the frame that is most alike.
    async fn frame_of(&self, app: &Object, window: &Window) -> Option<Object> {
        let frames = self.0.children(app).await?;
        let likenesses = join_all(frames.iter().map(|frame| self.likeness(frame, window))).await;
        let (frame, _) = frames
            .into_iter()
            .zip(likenesses)
            .max_by_key(|(_, likeness)| *likeness)?;
        Some(frame)
    }

    async fn likeness(&self, frame: &Object, window: &Window) -> Likeness {
        let (states, name) = join!(self.0.states(frame), self.0.name(frame));
        Likeness {
            is_showing: states.has(State::Showing),
            has_its_title: name == window.title,
            is_active: states.has(State::Active),
        }
    }
}

impl Walk<'_> {
    async fn below(&self, parent: &Object, depth: usize) -> Vec<Node> {
        let count = self.client.child_count(parent).await;
        if count == 0 {
            return Vec::new();
        }
        if depth >= DEEPEST || count > MOST_CHILDREN || self.is_at_its_limits() {
            self.is_cut.set(true);
            return Vec::new();
        }
        let children = self.client.children(parent).await.unwrap_or_default();
        let visits = children
            .iter()
            .map(|child| Box::pin(self.visit(child, depth + 1)));
        join_all(visits).await.concat()
    }

    fn is_at_its_limits(&self) -> bool {
        Instant::now() >= self.limits.deadline || self.visited.get() >= self.limits.nodes
    }

    async fn visit(&self, object: &Object, depth: usize) -> Vec<Node> {
        let (states, role) = join!(self.client.states(object), self.client.role(object));
        if !states.has(State::Showing) {
            return Vec::new();
        }
        if self.is_at_its_limits() {
            self.is_cut.set(true);
            return Vec::new();
        }
        self.visited.set(self.visited.get() + 1);

        let Some(role) = role_name(role, states) else {
            return self.below(object, depth).await;
        };
        let has_inner_nodes = match role {
            "combobox" | "tab" | "option" | "treeitem" | "cell" => true,
            // A menu is selected while it is open.
            "menu" => states.has(State::Selected),
            _ => false,
        };
        if !has_inner_nodes {
            return vec![self.node(object, role, states).await];
        }
        let (node, mut nodes) = join!(self.node(object, role, states), self.below(object, depth));
        nodes.insert(0, node);
        nodes
    }

    async fn node(&self, object: &Object, role: &'static str, states: States) -> Node {
        let (mut name, value, bounds) = join!(
            self.client.name(object),
            self.value(object, role),
            self.bounds(object)
        );
        if name.is_empty() && role != "text" {
            name = self.client.label(object).await;
        }
        let mut hasher = DefaultHasher::new();
        object.hash(&mut hasher);
        Node {
            id: hasher.finish(),
            role,
            name,
            value: value.unwrap_or_default(),
            bounds,
            states: state_names(states),
        }
    }

    async fn value(&self, object: &Object, role: &str) -> Option<String> {
        match role {
            "textbox" | "spinbutton" | "text" => self.client.text(object, LONGEST_VALUE).await,
            "slider" => Some(self.client.number(object).await?.to_string()),
            _ => None,
        }
    }

    /// Where the element is on the desktop, in pixels.
    async fn bounds(&self, object: &Object) -> Rect {
        let origin = match self.relative_to {
            Some(_) => Origin::Window,
            None => Origin::Screen,
        };
        let extents = self.client.extents(object, origin).await;
        let offset = self.relative_to.unwrap_or_default();
        let in_pixels = |length: i32| length.clamp(-FARTHEST, FARTHEST) * self.scale;
        Rect {
            x: offset.x + in_pixels(extents.x),
            y: offset.y + in_pixels(extents.y),
            width: in_pixels(extents.width),
            height: in_pixels(extents.height),
        }
    }
}

fn state_names(states: States) -> Vec<&'static str> {
    let mut names = Vec::new();
    for (state, name) in STATE_NAMES {
        if states.has(state) {
            names.push(name);
        }
    }
    if !states.has(State::Sensitive) {
        names.push("disabled");
    }
    names
}

/// Names a number of `AtspiRole`. An element that only groups others has no name.
fn role_name(role: u32, states: States) -> Option<&'static str> {
    Some(match role {
        43 | 62 | 129 => "button",
        7 | 130 => "checkbox",
        44 => "radio",
        11 => "combobox",
        40 => "password",
        61 | 79 if states.has(State::Editable) => "textbox",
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
