//! What one session has seen of the desktop, and how it looks again. Everything here blocks.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::thread;
use std::time::{Duration, Instant};

use errand_platform::accessibility::{Limits, Reader, Tree};
use errand_platform::screen::{Rect, Window, Windows};

use super::outline::{Numbers, is_secret};
use super::picture::{Picture, View};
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
    pub(super) projection: Option<Projection>,
    pub(super) numbers: Numbers,
    reader: Option<Reader>,
    wants_pictures: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct LookRequest {
    /// `None`: the one last looked at, or the main one.
    pub display: Option<usize>,
    pub zoom: Option<[f64; 4]>,
    pub picture: bool,
    /// Wait until the screen is still.
    pub settled: bool,
}

pub struct Observation {
    pub picture: Option<Picture>,
    /// The window that has the keyboard.
    pub front: String,
    /// With whether it was cut; or why there is none.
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

    pub(super) fn reader(&mut self) -> std::result::Result<&Reader, errand_platform::Error> {
        let reader = self.reader.take().map_or_else(Reader::new, Ok)?;
        Ok(self.reader.insert(reader))
    }

    pub fn look(&mut self, look: LookRequest, never_apps: &[String]) -> Result<Observation> {
        errand_platform::check_computer_use()?;
        let (privacy, system) = (Privacy { never_apps }, Windows::new()?);
        let display = look
            .display
            .or(self.projection.map(|last| last.display))
            .unwrap_or(1);
        self.wants_pictures = look.picture;
        let (view, hidden_earlier) = (
            View {
                display,
                zoom: look.zoom,
            },
            privacy.hidden_areas(&system.on_screen()?),
        );
        let settled = look
            .settled
            .then(|| view.settled(look.picture.then_some(&hidden_earlier)))
            .transpose()?;
        let (windows, front) = (system.on_screen()?, system.focused()?);
        let reader = self.reader();
        let (shot, trees) = thread::scope(|scope| {
            let trees = scope
                .spawn(|| Trees::read(reader, &windows, front.as_ref(), privacy, look.picture));
            (
                look.picture
                    .then(|| settled.map_or_else(|| view.now(), Ok))
                    .transpose(),
                trees.join(),
            )
        });
        let trees = trees.map_err(|_| Error::Picture("reading the windows failed".into()))?;
        // A window may have moved during the capture, so it is painted over wherever it has been.
        let hidden_since =
            [&windows, &system.on_screen()?].map(|windows| privacy.hidden_areas(windows));
        let hidden = [hidden_earlier, hidden_since.concat(), trees.secret_areas].concat();
        let picture = shot?.map(|shot| shot.develop(&hidden)).transpose()?;
        if let Some(whole) = picture.as_ref().filter(|_| look.zoom.is_none()) {
            self.projection = Some(whole.projection);
        }

        let ordinary = windows
            .iter()
            .filter(|window| window.is_ordinary && !privacy.hides(window));
        Ok(Observation {
            picture,
            front: if front.as_ref().is_some_and(|front| privacy.hides(front)) {
                "one that you may not see".into()
            } else {
                name_of(front.as_ref())
            },
            outline: trees.front.map(|tree| {
                self.numbers
                    .outline(&tree, front.map(|front| front.bounds).unwrap_or_default())
            }),
            apps: ordinary
                .take(APPS_LISTED)
                .map(|window| name_of(Some(window)))
                .collect(),
        })
    }
}

pub(super) fn tree_limits() -> Limits {
    Limits {
        nodes: MOST_NODES,
        deadline: Instant::now() + TREE_DEADLINE,
    }
}

struct Trees {
    front: std::result::Result<Tree, String>,
    secret_areas: Vec<Rect>,
}

impl Trees {
    fn read(
        reader: std::result::Result<&Reader, errand_platform::Error>,
        windows: &[Window],
        front: Option<&Window>,
        privacy: Privacy<'_>,
        for_picture: bool,
    ) -> Self {
        let tree = match (&reader, front) {
            (Err(cause), _) => Err(cause.to_string()),
            (_, None) => Err("no window has the focus".into()),
            (_, Some(front)) if privacy.hides(front) => {
                Err("you may not see the front window".into())
            }
            (Ok(reader), Some(front)) => reader
                .tree(front, tree_limits())
                .map_err(|cause| cause.to_string()),
        };
        let secret_fields = |tree: &Tree| {
            tree.nodes
                .iter()
                .filter(|node| is_secret(node))
                .map(|node| node.bounds)
                .collect::<Vec<_>>()
        };
        let mut secret_areas = tree.as_ref().map(secret_fields).unwrap_or_default();
        let limits = Limits {
            nodes: OTHER_NODES,
            deadline: Instant::now() + OTHER_DEADLINE,
        };
        let shows = |(place, window): &(usize, &Window)| {
            for_picture
                && window.is_ordinary
                && Some(*window) != front
                && !privacy.hides(window)
                && !uncovered(window.bounds, &windows[..*place]).is_empty()
        };
        for (place, window) in windows.iter().enumerate().filter(shows).take(OTHER_WINDOWS) {
            let tree = reader
                .as_ref()
                .ok()
                .filter(|_| Instant::now() < limits.deadline)
                .and_then(|reader| reader.tree(window, limits).ok());
            secret_areas.extend(
                tree.iter()
                    .flat_map(secret_fields)
                    .flat_map(|field| uncovered(field, &windows[..place])),
            );
        }
        Self {
            front: tree,
            secret_areas,
        }
    }
}
