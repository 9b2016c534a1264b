//! What one session has seen of the desktop, and how it looks again. Everything here blocks.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::thread;
use std::time::{Duration, Instant};

use errand_platform::accessibility::{Limits, Reader, Tree};
use errand_platform::screen::{self, Capture, Rect, Window, Windows};
use image::RgbImage;

use super::outline::{Numbers, is_secret};
use super::privacy::{Privacy, name_of, uncovered};
use super::projection::{Projection, fit, in_pixels};
use super::{Error, Result};
use crate::picture::{self, Region};

const MOST_NODES: usize = 2_000;
const TREE_DEADLINE: Duration = Duration::from_secs(2);
/// Windows behind the front one are read only for their password fields, and less far.
const OTHER_WINDOWS: usize = 4;
const OTHER_NODES: usize = 300;
const OTHER_DEADLINE: Duration = Duration::from_millis(250);
/// The screen has settled when it is the same after this long.
const STILL_FOR: Duration = Duration::from_millis(30);
const SETTLE_DEADLINE: Duration = Duration::from_millis(1_200);
const APPS_LISTED: usize = 30;

pub struct Desk {
    pub(super) projection: Option<Projection>,
    pub(super) numbers: Numbers,
    reader: Option<Reader>,
    wants_pictures: bool,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Look {
    /// `None`: the one last looked at, or the main one.
    pub display: Option<usize>,
    pub zoom: Option<[f64; 4]>,
    pub picture: bool,
    /// Wait until the screen is still.
    pub settled: bool,
}

pub struct Sight {
    pub picture: Option<Picture>,
    /// The window that has the keyboard.
    pub front: String,
    /// With whether it was cut; or why there is none.
    pub outline: std::result::Result<(String, bool), String>,
    pub apps: Vec<String>,
}

pub struct Picture {
    pub jpeg: Vec<u8>,
    pub image: RgbImage,
    pub display: usize,
    pub displays: usize,
}

impl Desk {
    pub fn new(numbers: Arc<AtomicU32>) -> Self {
        Self { projection: None, numbers: Numbers::new(numbers), reader: None, wants_pictures: true }
    }

    /// A model that last looked without a picture may read only text.
    pub fn wants_pictures(&self) -> bool {
        self.wants_pictures
    }

    pub(super) fn reader(&mut self) -> std::result::Result<&Reader, errand_platform::Error> {
        let reader = self.reader.take().map_or_else(Reader::new, Ok)?;
        Ok(self.reader.insert(reader))
    }

    pub fn look(&mut self, look: Look, never_apps: &[String]) -> Result<Sight> {
        errand_platform::check_computer_use()?;
        let (privacy, system) = (Privacy { never_apps }, Windows::new()?);
        let display = look.display.or(self.projection.map(|last| last.display)).unwrap_or(1);
        self.wants_pictures = look.picture;
        let earlier = system.on_screen()?;
        let settled = look.settled.then(|| settled_capture(display)).transpose()?;
        let (windows, front) = (system.on_screen()?, system.focused()?);
        let reader = self.reader();
        let (capture, trees) = thread::scope(|scope| {
            let trees = scope.spawn(|| Trees::read(reader, &windows, front.as_ref(), privacy, look.picture));
            (look.picture.then(|| settled.map_or_else(|| screen::capture(display), Ok)).transpose(), trees.join())
        });
        let trees = trees.map_err(|_| Error::Picture("reading the windows failed".into()))?;
        // A window may have moved during the capture, so it is painted over wherever it has been.
        let lists = [&earlier, &windows, &system.on_screen()?].map(|windows| privacy.hidden_areas(windows));
        let hidden = [lists.concat(), trees.secret_areas].concat();
        let picture = capture?.map(|capture| self.develop(capture, display, look.zoom, &hidden)).transpose()?;

        let ordinary = windows.iter().filter(|window| window.is_ordinary && !privacy.hides(window));
        Ok(Sight {
            picture,
            front: if front.as_ref().is_some_and(|front| privacy.hides(front)) {
                "one that you may not see".into()
            } else {
                name_of(front.as_ref())
            },
            outline: trees
                .front
                .map(|tree| self.numbers.outline(&tree, front.map(|front| front.bounds).unwrap_or_default())),
            apps: ordinary.take(APPS_LISTED).map(|window| name_of(Some(window))).collect(),
        })
    }

    fn develop(
        &mut self,
        Capture { mut image, bounds, displays }: Capture,
        display: usize,
        zoom: Option<[f64; 4]>,
        hidden: &[Rect],
    ) -> Result<Picture> {
        let (width, height) = image.dimensions();
        hidden.iter().for_each(|area| picture::paint_over(&mut image, in_pixels(*area, bounds, width)));
        let projection = Projection { display, bounds, size: fit((width, height)) };
        let part = match zoom {
            Some(corners) => projection.zoom(corners, (width, height))?,
            None => Region { x: 0, y: 0, width: width.into(), height: height.into() },
        };
        let image = picture::resize(&image, part, fit((part.width as u32, part.height as u32)))
            .ok_or_else(|| Error::Picture("it could not be scaled".into()))?;
        let jpeg = picture::encode(&image).map_err(|cause| Error::Picture(cause.to_string()))?;
        if zoom.is_none() {
            self.projection = Some(projection);
        }
        Ok(Picture { jpeg, image, display, displays })
    }
}

pub(super) fn tree_limits() -> Limits {
    Limits { nodes: MOST_NODES, deadline: Instant::now() + TREE_DEADLINE }
}

fn settled_capture(display: usize) -> Result<Capture> {
    let (started, mut last) = (Instant::now(), None::<Capture>);
    let mut next = started + STILL_FOR / 2;
    loop {
        thread::sleep(next.saturating_duration_since(Instant::now()));
        next = Instant::now() + STILL_FOR;
        let capture = screen::capture(display)?;
        if last.is_some_and(|last| last.image.as_raw() == capture.image.as_raw()) || started.elapsed() > SETTLE_DEADLINE
        {
            return Ok(capture);
        }
        last = Some(capture);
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
            (_, Some(front)) if privacy.hides(front) => Err("you may not see the front window".into()),
            (Ok(reader), Some(front)) => reader.tree(front, tree_limits()).map_err(|cause| cause.to_string()),
        };
        let secret_fields =
            |tree: &Tree| tree.nodes.iter().filter(|node| is_secret(node)).map(|node| node.bounds).collect::<Vec<_>>();
        let mut secret_areas = tree.as_ref().map(secret_fields).unwrap_or_default();
        let limits = Limits { nodes: OTHER_NODES, deadline: Instant::now() + OTHER_DEADLINE };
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
            secret_areas
                .extend(tree.iter().flat_map(secret_fields).flat_map(|field| uncovered(field, &windows[..place])));
        }
        Self { front: tree, secret_areas }
    }
}
