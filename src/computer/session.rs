//! What one session has seen of the desktop, and how it looks again. Everything here blocks.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::thread;
use std::time::{Duration, Instant};

use errand_platform::accessibility::{Limits, Reader, Tree};
use errand_platform::screen::{Rect, Window, Windows};

use super::outline::{Numbers, is_secret};
use super::picture::{Picture, Screenshot, View};
use super::privacy::{Privacy, name_of, uncovered};
use super::projection::Projection;
use super::{Error, Result};

const MOST_NODES: usize = 2_000;
const TREE_DEADLINE: Duration = Duration::from_secs(2);
/// Windows behind the front one are read only for their password fields, and less far.
const OTHER_WINDOWS: usize = 4;
const OTHER_NODES: usize = 300;
const OTHER_DEADLINE: Duration = Duration::from_millis(250);
const APPS_LISTED: usize = 30;

pub struct ScreenSession {
    /// How the last whole-screen picture maps to the desktop.
    pub(super) projection: Option<Projection>,
    pub(super) numbers: Numbers,
    reader: Option<Reader>,
    wants_pictures: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct LookRequest {
    /// `None` means the display that was last looked at, or else the main one.
    pub display: Option<usize>,
    pub zoom: Option<[f64; 4]>,
    pub picture: bool,
    /// Whether to wait until the screen is still.
    pub settled: bool,
}

pub struct Observation {
    pub picture: Option<Picture>,
    /// The window that has the keyboard.
    pub front: String,
    /// The front window's outline and whether it is cut short, or the reason why there is none.
    pub outline: std::result::Result<(String, bool), String>,
    pub apps: Vec<String>,
}

impl ScreenSession {
    pub fn new(numbers: Arc<AtomicU32>) -> Self {
        Self {
            projection: None,
            numbers: Numbers::new(numbers),
            reader: None,
            wants_pictures: true,
        }
    }

    /// A model that last looked without a picture may read only text.
    pub fn wants_pictures(&self) -> bool {
        self.wants_pictures
    }

    /// Lets go of the other apps, which puts back what reading them has changed.
    pub fn rest(&mut self) {
        self.reader = None;
    }

    pub(super) fn reader(&mut self) -> std::result::Result<&Reader, errand_platform::Error> {
        let reader = match self.reader.take() {
            Some(reader) => reader,
            None => Reader::new()?,
        };
        Ok(self.reader.insert(reader))
    }

    pub fn look(&mut self, look: LookRequest, never_apps: &[String]) -> Result<Observation> {
        errand_platform::check_computer_use()?;
        let privacy = Privacy { never_apps };
        let windows = Windows::new()?;
        let last_display = self.projection.map(|last| last.display);
        let view = View {
            display: look.display.or(last_display).unwrap_or(1),
            zoom: look.zoom,
        };
        self.wants_pictures = look.picture;

        let mut hidden = privacy.hidden_areas(&privacy.list(&windows)?);
        let settled = if look.settled {
            Some(view.capture_when_still(look.picture.then_some(&hidden))?)
        } else {
            None
        };
        let desktop = Desktop {
            on_screen: privacy.list(&windows)?,
            front: windows.focused()?,
            privacy,
        };
        let reader = self.reader();
        let (screenshot, trees) = thread::scope(|scope| {
            let reading = scope.spawn(|| desktop.read_trees(reader, look));
            (screenshot_for(look, view, settled), reading.join())
        });
        let trees = trees.map_err(|_| Error::Picture("reading the windows failed".into()))?;

        // A window may have moved during the capture, so it is painted over wherever it has been.
        hidden.extend(privacy.hidden_areas(&desktop.on_screen));
        hidden.extend(privacy.hidden_areas(&privacy.list(&windows)?));
        hidden.extend(trees.secret_areas);
        let picture = screenshot?
            .map(|screenshot| screenshot.render(&hidden))
            .transpose()?;
        if let Some(picture) = &picture
            && look.zoom.is_none()
        {
            self.projection = Some(picture.projection);
        }

        let front_bounds = desktop
            .front
            .as_ref()
            .map(|front| front.bounds)
            .unwrap_or_default();
        Ok(Observation {
            picture,
            front: desktop.front_name(),
            outline: trees
                .front
                .map(|tree| self.numbers.outline(&tree, front_bounds)),
            apps: desktop.app_names(),
        })
    }
}

pub(super) fn tree_limits() -> Limits {
    Limits {
        nodes: MOST_NODES,
        deadline: Instant::now() + TREE_DEADLINE,
    }
}

/// Captures the screen if the look wants a picture and settling has not left one.
fn screenshot_for(
    look: LookRequest,
    view: View,
    settled: Option<Screenshot>,
) -> Result<Option<Screenshot>> {
    if !look.picture {
        return Ok(None);
    }
    match settled {
        Some(screenshot) => Ok(Some(screenshot)),
        None => view.capture().map(Some),
    }
}

/// The windows at the moment of a look.
struct Desktop<'a> {
    /// They are ordered front to back.
    on_screen: Vec<Window>,
    front: Option<Window>,
    privacy: Privacy<'a>,
}

/// What the windows' accessibility trees told.
struct Trees {
    /// The front window's tree, or the reason why there is none.
    front: std::result::Result<Tree, String>,
    secret_areas: Vec<Rect>,
}

impl Desktop<'_> {
    fn front_name(&self) -> String {
        match &self.front {
            Some(front) if self.privacy.hides(front) => "one that you may not see".into(),
            front => name_of(front.as_ref()),
        }
    }

    fn app_names(&self) -> Vec<String> {
        self.on_screen
            .iter()
            .filter(|window| window.is_ordinary && !self.privacy.hides(window))
            .take(APPS_LISTED)
            .map(|window| name_of(Some(window)))
            .collect()
    }

    fn read_trees(
        &self,
        reader: std::result::Result<&Reader, errand_platform::Error>,
        look: LookRequest,
    ) -> Trees {
        let reader = match reader {
            Ok(reader) => reader,
            Err(cause) => {
                return Trees {
                    front: Err(cause.to_string()),
                    secret_areas: Vec::new(),
                };
            }
        };
        let front = self.read_front_tree(reader);
        let mut secret_areas = front.as_ref().map(secret_fields).unwrap_or_default();
        if look.picture {
            secret_areas.extend(self.secret_areas_behind_front(reader));
        }
        Trees {
            front,
            secret_areas,
        }
    }

    fn read_front_tree(&self, reader: &Reader) -> std::result::Result<Tree, String> {
        let Some(front) = &self.front else {
            return Err("no window has the focus".into());
        };
        if self.privacy.hides(front) {
            return Err("you may not see the front window".into());
        }
        reader
            .tree(front, tree_limits())
            .map_err(|cause| cause.to_string())
    }

    /// The visible parts of the secret fields in the first few other windows.
    fn secret_areas_behind_front(&self, reader: &Reader) -> Vec<Rect> {
        let limits = Limits {
            nodes: OTHER_NODES,
            deadline: Instant::now() + OTHER_DEADLINE,
        };
        let positions =
            (0..self.on_screen.len()).filter(|position| self.shows_behind_front(*position));
        let mut areas = Vec::new();
        for position in positions.take(OTHER_WINDOWS) {
            if Instant::now() >= limits.deadline {
                break;
            }
            let Ok(tree) = reader.tree(&self.on_screen[position], limits) else {
                continue;
            };
            for field in secret_fields(&tree) {
                areas.extend(uncovered(field, &self.on_screen[..position]));
            }
        }
        areas
    }

    /// Whether the window at this position is not the front one, and yet shows in the picture.
    fn shows_behind_front(&self, position: usize) -> bool {
        let window = &self.on_screen[position];
        window.is_ordinary
            && Some(window) != self.front.as_ref()
            && !self.privacy.hides(window)
            && !uncovered(window.bounds, &self.on_screen[..position]).is_empty()
    }
}

fn secret_fields(tree: &Tree) -> Vec<Rect> {
    let secret = tree.nodes.iter().filter(|node| is_secret(node));
    secret.map(|node| node.bounds).collect()
}
