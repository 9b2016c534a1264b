//! From the screen's pixels to the picture that an agent gets. Everything here blocks.

use std::thread;
use std::time::{Duration, Instant};

use errand_platform::screen::{self, Capture, Rect};
use image::RgbImage;

use super::projection::{Projection, fit, in_pixels};
use super::{Error, Result};
use crate::picture::{self, Region};

/// The screen has settled when it is the same after this long.
const STILL_FOR: Duration = Duration::from_millis(30);
const SETTLE_DEADLINE: Duration = Duration::from_millis(1_200);

pub struct Picture {
    pub jpeg: Vec<u8>,
    pub image: RgbImage,
    pub display: usize,
    pub displays: usize,
    /// It describes the whole display, even when the picture shows only a part.
    pub(super) projection: Projection,
    /// The areas that are painted over.
    hidden: Vec<Rect>,
}

/// The part of the desktop that a picture shows.
#[derive(Clone, Copy)]
pub struct View {
    pub display: usize,
    /// Two opposite corners, in the pixels of the whole display's picture.
    pub zoom: Option<[f64; 4]>,
}

/// A display's pixels, before anything in them is hidden.
pub struct Screenshot {
    view: View,
    capture: Capture,
    /// A picture made from these same pixels, before all that must be hidden was known.
    draft: Option<Picture>,
}

impl View {
    pub fn capture(self) -> Result<Screenshot> {
        Ok(Screenshot {
            view: self,
            capture: screen::capture(self.display)?,
            draft: None,
        })
    }

    /// Waits for a still screen. If it is given the areas to hide, it drafts the picture meanwhile.
    pub fn capture_when_still(self, hidden: Option<&[Rect]>) -> Result<Screenshot> {
        let started = Instant::now();
        let mut due = started + STILL_FOR / 2;
        let mut capture_when_due = || {
            thread::sleep(due.saturating_duration_since(Instant::now()));
            due = Instant::now() + STILL_FOR;
            screen::capture(self.display)
        };
        let mut last = capture_when_due()?;
        loop {
            let (capture, draft) = thread::scope(|scope| {
                let drafting = scope.spawn(|| {
                    let hidden = hidden?;
                    self.render(last.clone(), hidden).ok()
                });
                let capture = capture_when_due();
                (capture, drafting.join().ok().flatten())
            });
            let capture = capture?;
            let is_still =
                last.bounds == capture.bounds && last.image.as_raw() == capture.image.as_raw();
            if is_still || started.elapsed() > SETTLE_DEADLINE {
                let draft = if is_still { draft } else { None };
                return Ok(Screenshot {
                    view: self,
                    capture,
                    draft,
                });
            }
            last = capture;
        }
    }

    /// Paints over the hidden areas, then crops, scales and encodes the image.
    fn render(self, mut capture: Capture, hidden: &[Rect]) -> Result<Picture> {
        let (width, height) = capture.image.dimensions();
        for area in hidden {
            picture::paint_over(&mut capture.image, in_pixels(*area, capture.bounds, width));
        }
        let projection = Projection {
            display: self.display,
            bounds: capture.bounds,
            size: fit((width, height)),
        };
        let part = match self.zoom {
            Some(corners) => projection.zoom(corners, (width, height))?,
            None => Region {
                x: 0,
                y: 0,
                width: width.into(),
                height: height.into(),
            },
        };
        let size = fit((part.width as u32, part.height as u32));
        let image = picture::resize(&capture.image, part, size)
            .ok_or_else(|| Error::Picture("it could not be scaled".into()))?;
        let jpeg = picture::encode(&image).map_err(|cause| Error::Picture(cause.to_string()))?;
        Ok(Picture {
            jpeg,
            image,
            display: self.display,
            displays: capture.displays,
            projection,
            hidden: hidden.into(),
        })
    }
}

impl Screenshot {
    /// Gives a newer one if the screen has changed since this was taken.
    pub fn successor(&self) -> Result<Option<Self>> {
        let newer = self.view.capture()?;
        Ok((newer.capture.image.as_raw() != self.capture.image.as_raw()).then_some(newer))
    }

    /// Makes the picture. The draft serves if it already hides every one of these areas.
    pub fn render(self, hidden: &[Rect]) -> Result<Picture> {
        if let Some(draft) = self.draft
            && hidden.iter().all(|area| draft.hidden.contains(area))
        {
            return Ok(draft);
        }
        self.view.render(self.capture, hidden)
    }
}
