//! What one session has seen of the desktop, and how it looks again. Everything here blocks.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::thread;
use std::time::{Duration, Instant};

use errand_platform::accessibility::{Limits, Reader, Tree};
use errand_platform::screen::{Rect, Window, Windows};

use super::changes::{Changes, Seen};
use super::content::{self, Content};
use super::numbers::Numbers;
use super::outline::{hide_secrets, outline};
use super::picture::{Picture, Screenshot, View};
use super::privacy::{Privacy, name_of, uncovered};
use super::projection::Projection;
use super::targets::Element;
use super::{Error, Guards, Result};
use crate::guard::Secrets;
use crate::wording::Words;

const MOST_NODES: usize = 2_000;
const TREE_DEADLINE: Duration = Duration::from_secs(2);
/// Other windows are read only for their secrets, and less far.
const OTHER_WINDOWS: usize = 4;
const OTHER_NODES: usize = 300;
const OTHER_DEADLINE: Duration = Duration::from_millis(250);
const APPS_LISTED: usize = 30;
/// A screen that keeps changing, as with a video, is read no more often than this for one look.
const MOST_READINGS: usize = 3;
/// The screen has settled when it is the same after this long.
const STILL_FOR: Duration = Duration::from_millis(30);
const SETTLE_DEADLINE: Duration = Duration::from_millis(1_200);

pub struct ScreenSession {
    /// How the last whole-screen picture maps to the desktop, and the windows that it shows.
    pub(super) picture: Option<(Projection, Vec<Window>)>,
    /// The window that the agent last saw in front, or that its own step brought there.
    pub(super) front: Option<Window>,
    pub(super) last_post: Option<Instant>,
    pub(super) numbers: Numbers,
    seen: Seen,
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
    /// The id of a window in the background that is to be outlined in place of the front one.
    pub window: Option<u64>,
    /// An agent that simply tries again must not reach the app that the person has turned to.
    pub follows_a_refusal: bool,
}

pub struct Observation {
    pub picture: Option<Picture>,
    /// The window that has the keyboard.
    pub front: String,
    /// The window that the outline is of, if that is not the front one.
    pub in_background: Option<String>,
    /// The error says why there is none.
    pub outline: std::result::Result<Outline, String>,
    pub apps: Vec<String>,
}

pub struct Outline {
    pub lines: Vec<String>,
    /// This is `None` for a window that the agent has not seen before.
    pub changes: Option<Changes>,
    pub is_cut: bool,
    pub is_busy: bool,
}

impl ScreenSession {
    pub fn new(numbers: Arc<AtomicU32>) -> Self {
        Self {
            picture: None,
            front: None,
            last_post: None,
            seen: Seen::default(),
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

    pub(super) fn tree_of(&mut self, window: &Window) -> Result<Tree> {
        Ok(self.reader()?.tree(window, tree_limits(false))?)
    }

    /// Reads the tree again, since the window may have moved or changed after the last look.
    pub(super) fn element(
        &mut self,
        number: u32,
        windows: &Windows,
        guards: &Guards,
    ) -> Result<Element> {
        let stale = || Error::StaleNumber(number);
        let id = self.numbers.window_of(number).ok_or_else(stale)?;
        let window = windows
            .on_screen()?
            .into_iter()
            .find(|window| window.id == id)
            .ok_or_else(stale)?;
        Privacy {
            never_apps: &guards.never_apps,
        }
        .check(&window)?;
        let mut tree = self.tree_of(&window).map_err(|_| stale())?;
        hide_secrets(&mut tree, &guards.secrets);
        let node = self.numbers.find(number, &tree).ok_or_else(stale)?.clone();
        let label = self.numbers.label(&node, &window);
        Ok(Element {
            node,
            tree,
            window,
            label,
        })
    }

    /// Reads the element with this number in full, and names it.
    pub fn read(&mut self, number: u32, guards: &Guards) -> Result<(Words, Content)> {
        errand_platform::check_computer_use()?;
        let Element {
            node,
            tree,
            window,
            label,
        } = self.element(number, &Windows::new()?, guards)?;
        Ok((label, content::read(self.reader()?, &window, &tree, &node)?))
    }

    pub fn look(&mut self, look: LookRequest, guards: &Guards) -> Result<Observation> {
        errand_platform::check_computer_use()?;
        let privacy = Privacy {
            never_apps: &guards.never_apps,
        };
        let windows = Windows::new()?;
        let last_display = self.picture.as_ref().map(|(last, _)| last.display);
        let view = View {
            display: look.display.or(last_display).unwrap_or(1),
            zoom: look.zoom,
        };
        self.wants_pictures = look.picture;

        let mut hidden = privacy.hidden_areas(&privacy.list(&windows)?);
        let started = Instant::now();
        let still_for = if look.settled {
            STILL_FOR
        } else {
            Duration::ZERO
        };
        let capture_at = |due: Instant| {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            (look.picture || look.settled)
                .then(|| view.capture())
                .transpose()
        };
        let mut captured_at = started + still_for / 2;
        let mut screenshot = capture_at(captured_at)?;
        let mut readings = 0;
        // The trees are read between two captures that agree, so that both show one moment.
        let (desktop, trees) = loop {
            let desktop = Desktop::now(&windows, privacy, look.window)?;
            let reader = self.reader();
            let (trees, newer) = thread::scope(|scope| {
                if let Some(screenshot) = screenshot.as_mut().filter(|_| look.picture) {
                    scope.spawn(|| screenshot.draft(&hidden));
                }
                let trees = desktop.read_trees(reader, look, &guards.secrets);
                captured_at = Instant::now().max(captured_at + still_for);
                (trees, capture_at(captured_at))
            });
            // A window may have moved during the capture, so it is painted over wherever it has been.
            hidden.extend(privacy.hidden_areas(&desktop.on_screen));
            hidden.extend_from_slice(&trees.secret_areas);
            readings += 1;
            // After a batch the whole screen is to come to rest, and otherwise only the outlined window.
            let watched = desktop
                .outlined
                .as_ref()
                .filter(|_| !look.settled)
                .map(|window| window.bounds);
            let is_last = if look.settled {
                started.elapsed() > SETTLE_DEADLINE
            } else {
                readings == MOST_READINGS
            };
            let has_changed = |newer: &Screenshot| {
                screenshot
                    .as_ref()
                    .is_some_and(|older| !older.agrees_with(newer, watched))
            };
            match newer?.filter(has_changed).filter(|_| !is_last) {
                Some(newer) => screenshot = Some(newer),
                None => break (desktop, trees),
            }
        };
        hidden.extend(privacy.hidden_areas(&privacy.list(&windows)?));
        let picture = screenshot
            .filter(|_| look.picture)
            .map(|screenshot| screenshot.render(&hidden))
            .transpose()?;
        if let Some(picture) = picture.as_ref().filter(|_| look.zoom.is_none()) {
            self.picture = Some((picture.projection, desktop.on_screen.clone()));
        }
        // While the agent works in the background, the window in front is the person's.
        let is_same_app = self
            .front
            .as_ref()
            .zip(desktop.outlined.as_ref())
            .is_some_and(|(meant, now)| meant.is_of_same_app(now));
        if is_same_app || !look.follows_a_refusal {
            self.front.clone_from(&desktop.outlined);
        }

        let outlined = desktop.outlined.clone().unwrap_or_default();
        Ok(Observation {
            picture,
            front: desktop.front_name(),
            in_background: (desktop.outlined != desktop.front).then(|| name_of(Some(&outlined))),
            outline: trees.outlined.map(|tree| self.outline(&tree, &outlined)),
            apps: desktop.app_names(),
        })
    }

    fn outline(&mut self, tree: &Tree, window: &Window) -> Outline {
        let lines = outline(tree, window, &mut self.numbers);
        Outline {
            changes: self.seen.note(window.id, &lines),
            is_cut: tree.is_cut,
            is_busy: tree.is_busy || lines.is_empty(),
            lines: lines.into_iter().map(|line| line.text).collect(),
        }
    }
}

pub(super) fn tree_limits(with_sheets: bool) -> Limits {
    Limits {
        nodes: MOST_NODES,
        deadline: Instant::now() + TREE_DEADLINE,
        with_sheets,
    }
}

/// The windows at the moment of a look.
struct Desktop<'a> {
    /// They are ordered front to back.
    on_screen: Vec<Window>,
    front: Option<Window>,
    /// The window whose outline is wanted.
    outlined: Option<Window>,
    privacy: Privacy<'a>,
}

/// What the windows' accessibility trees told.
struct Trees {
    /// The outlined window's tree, or the reason why there is none.
    outlined: std::result::Result<Tree, String>,
    secret_areas: Vec<Rect>,
}

impl<'a> Desktop<'a> {
    fn now(windows: &Windows, privacy: Privacy<'a>, wanted: Option<u64>) -> Result<Self> {
        let (on_screen, front) = (privacy.list(windows)?, windows.focused()?);
        let is_behind = |window: &&Window| {
            Some(window.id) == wanted
                && front
                    .as_ref()
                    .is_none_or(|front| !front.is_of_same_app(window))
        };
        Ok(Self {
            outlined: on_screen.iter().find(is_behind).or(front.as_ref()).cloned(),
            on_screen,
            front,
            privacy,
        })
    }

    fn front_name(&self) -> String {
        match &self.front {
            Some(front) if self.privacy.hides(front) => "one that agents may not see".into(),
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
        secrets: &Secrets,
    ) -> Trees {
        let reader = match reader {
            Ok(reader) => reader,
            Err(cause) => {
                return Trees {
                    outlined: Err(cause.to_string()),
                    secret_areas: Vec::new(),
                };
            }
        };
        let mut outlined = self.read_outlined_tree(reader);
        let mut secret_areas = outlined
            .as_mut()
            .map(|tree| hide_secrets(tree, secrets))
            .unwrap_or_default();
        if look.picture {
            secret_areas.extend(self.secret_areas_of_others(reader, secrets));
        }
        Trees {
            outlined,
            secret_areas,
        }
    }

    fn read_outlined_tree(&self, reader: &Reader) -> std::result::Result<Tree, String> {
        let Some(front) = &self.outlined else {
            return Err("no window has the focus".into());
        };
        if self.privacy.hides(front) {
            return Err("agents may not see the front window".into());
        }
        reader
            .tree(front, tree_limits(true))
            .map_err(|cause| cause.to_string())
    }

    /// The visible parts of the secrets in the first few other windows.
    fn secret_areas_of_others(&self, reader: &Reader, secrets: &Secrets) -> Vec<Rect> {
        let limits = Limits {
            nodes: OTHER_NODES,
            deadline: Instant::now() + OTHER_DEADLINE,
            with_sheets: false,
        };
        let positions =
            (0..self.on_screen.len()).filter(|position| self.shows_beside_outlined(*position));
        let mut areas = Vec::new();
        for position in positions.take(OTHER_WINDOWS) {
            if Instant::now() >= limits.deadline {
                break;
            }
            let Ok(mut tree) = reader.tree(&self.on_screen[position], limits) else {
                continue;
            };
            for field in hide_secrets(&mut tree, secrets) {
                areas.extend(uncovered(field, &self.on_screen[..position]));
            }
        }
        areas
    }

    /// Whether the window at this position is not the outlined one, and yet shows in the picture.
    fn shows_beside_outlined(&self, position: usize) -> bool {
        let window = &self.on_screen[position];
        window.is_ordinary
            && self
                .outlined
                .as_ref()
                .is_none_or(|outlined| outlined.id != window.id)
            && !self.privacy.hides(window)
            && !uncovered(window.bounds, &self.on_screen[..position]).is_empty()
    }
}
