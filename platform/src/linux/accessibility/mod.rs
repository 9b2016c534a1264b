//! Reads and works a window's elements over AT-SPI.

mod tables;
mod walk;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Mutex;

use futures::executor::block_on;
use futures::future::join_all;
use futures::join;

use self::walk::Walk;
use super::atspi::{Client, Object, Origin, State};
use super::bus::SESSION_BUS;
use crate::Error;
use crate::accessibility::{self, Limits, Node, Tree, Worked};
use crate::screen::Window;

/// What toolkits call the action that a click has.
const PRESSES: [&str; 7] = [
    "click", "press", "toggle", "jump", "check", "uncheck", "select",
];
const MOST_REMEMBERED: usize = 50_000;

pub struct Reader {
    client: Client,
    /// The elements of the last reads, by their nodes' ids.
    objects: Mutex<HashMap<u64, Object>>,
}

/// How well one of an app's frames matches a window. An earlier field counts for more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    is_showing: bool,
    has_its_title: bool,
    is_active: bool,
}

impl Reader {
    pub fn new() -> Result<Self, Error> {
        let unavailable = || {
            Error::Accessibility("this desktop runs no accessibility service (at-spi2-core)".into())
        };
        let session = SESSION_BUS.as_ref().ok_or_else(unavailable)?;
        let client = Client::connect(session).map_err(|_| unavailable())?;
        Ok(Self {
            client,
            objects: Mutex::default(),
        })
    }

    pub fn tree(&self, window: &Window, limits: Limits) -> Result<Tree, Error> {
        block_on(self.read_tree(window, limits)).ok_or_else(|| {
            Error::Accessibility(format!(
                "{} does not describe its window, or not yet",
                window.app
            ))
        })
    }

    pub fn focused(&self, window: &Window, limits: Limits) -> Option<Node> {
        let tree = self.tree(window, limits).ok()?;
        // Qt calls the current tab focused too.
        let focused = tree
            .nodes
            .into_iter()
            .filter(|node| node.is(accessibility::State::Focused));
        focused.max_by_key(|node| node.role != accessibility::Role::Tab)
    }

    pub fn text(&self, _: &Window, node: &Node, longest: usize) -> Option<String> {
        block_on(
            self.client
                .text(&self.object(node)?, longest.try_into().ok()?),
        )
    }

    pub fn cells(
        &self,
        _: &Window,
        table: &Node,
        rows: Range<u32>,
        columns: Range<u32>,
    ) -> Option<Vec<Vec<String>>> {
        block_on(tables::texts(
            &self.client,
            &self.object(table)?,
            rows,
            columns,
        ))
    }

    pub fn press(&self, _: &Window, node: &Node) -> Worked {
        let is_press = |name: &String| PRESSES.contains(&name.to_lowercase().as_str());
        let offered = self.object(node).and_then(|object| {
            let index = block_on(self.client.actions(&object))
                .iter()
                .position(is_press)?;
            Some((object, index as i32))
        });
        offered.map_or(Worked::NotOffered, |(object, index)| {
            worked(block_on(self.client.do_action(&object, index)))
        })
    }

    /// Keys would replace a selection, and this would not, so it is then not offered.
    pub fn insert(&self, _: &Window, node: &Node, text: &str) -> Worked {
        let Some(object) = self.object(node) else {
            return Worked::NotOffered;
        };
        match block_on(self.client.caret(&object)) {
            Some((offset, false)) => worked(block_on(self.client.insert_text(
                &object,
                offset.max(0),
                text,
            ))),
            _ => Worked::NotOffered,
        }
    }

    fn object(&self, node: &Node) -> Option<Object> {
        self.objects.lock().ok()?.get(&node.id).cloned()
    }

    async fn read_tree(&self, window: &Window, limits: Limits) -> Option<Tree> {
        let client = &self.client;
        let app = self.app_of(window).await?;
        let frame = self.frame_of(&app, window).await?;
        let (toolkit, version, extents) = join!(
            client.app_property(&app, "ToolkitName"),
            client.app_property(&app, "Version"),
            client.extents(&frame, Origin::Window)
        );
        let is_gtk_4 = toolkit.eq_ignore_ascii_case("gtk") && version.starts_with('4');
        let scale = window.bounds.width as f32 / extents.width.max(1) as f32;
        let walk = Walk::new(
            client,
            limits,
            window.bounds,
            is_gtk_4,
            (scale.round() as i32).clamp(1, 4),
        );
        let (tree, found) = walk.read(&frame).await;

        let mut objects = self.objects.lock().ok()?;
        if objects.len() > MOST_REMEMBERED {
            objects.clear();
        }
        objects.extend(found);
        Some(tree)
    }

    async fn app_of(&self, window: &Window) -> Option<Object> {
        let wanted = window.pid?;
        let apps = self.client.apps().await?;
        let pids = join_all(apps.iter().map(|app| self.client.pid(app))).await;
        let (app, _) = apps
            .into_iter()
            .zip(pids)
            .find(|(_, pid)| *pid == Some(wanted))?;
        Some(app)
    }

    /// AT-SPI does not know X11's ids for windows, so this takes the frame that is most alike.
    async fn frame_of(&self, app: &Object, window: &Window) -> Option<Object> {
        let frames = self.client.children(app).await?;
        let likenesses = join_all(frames.iter().map(|frame| self.likeness(frame, window))).await;
        let (frame, _) = frames
            .into_iter()
            .zip(likenesses)
            .max_by_key(|(_, likeness)| *likeness)?;
        Some(frame)
    }

    async fn likeness(&self, frame: &Object, window: &Window) -> Likeness {
        let (states, name) = join!(self.client.states(frame), self.client.name(frame));
        let states = states.unwrap_or_default();
        Likeness {
            is_showing: states.has(State::Showing),
            has_its_title: name == window.title,
            is_active: states.has(State::Active),
        }
    }
}

fn worked(answer: Option<bool>) -> Worked {
    match answer {
        Some(true) => Worked::Done,
        Some(false) => Worked::NotOffered,
        None => Worked::Unanswered,
    }
}
