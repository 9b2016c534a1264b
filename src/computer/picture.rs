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
    /// Of the whole display, also when this shows a part.
    pub(super) projection: Projection,
    hidden: Vec<Rect>,
}

#[derive(Clone, Copy)]
pub struct View {
    pub display: usize,
    pub zoom: Option<[f64; 4]>,
}

pub struct Shot {
    view: View,
    capture: Capture,
    /// Made from these same pixels, before all that must be hidden was known.
    draft: Option<Picture>,
}

impl View {
    pub fn now(self) -> Result<Shot> {
        Ok(Shot {
            view: self,
            capture: screen::capture(self.display)?,
            draft: None,
        })
    }

    /// Waits for a still screen. With the areas to hide, it drafts the picture meanwhile.
    pub fn settled(self, hidden: Option<&[Rect]>) -> Result<Shot> {
        let started = Instant::now();
        let mut next = started + STILL_FOR / 2;
        let mut capture_when_due = || {
            thread::sleep(next.saturating_duration_since(Instant::now()));
            next = Instant::now() + STILL_FOR;
            screen::capture(self.display)
        };
        let mut last = capture_when_due()?;
        loop {
            let (capture, draft) = thread::scope(|scope| {
                let draft = scope
                    .spawn(|| hidden.and_then(|hidden| self.develop(last.clone(), hidden).ok()));
                (capture_when_due(), draft.join().ok().flatten())
            });
            let capture = capture?;
            let is_still =
                last.bounds == capture.bounds && last.image.as_raw() == capture.image.as_raw();
            if is_still || started.elapsed() > SETTLE_DEADLINE {
                return Ok(Shot {
                    view: self,
                    capture,
                    draft: draft.filter(|_| is_still),
                });
            }
            last = capture;
        }
    }

    fn develop(
        self,
        Capture {
            mut image,
            bounds,
            displays,
        }: Capture,
        hidden: &[Rect],
    ) -> Result<Picture> {
        let (Self { display, zoom }, (width, height)) = (self, image.dimensions());
        hidden
            .iter()
            .for_each(|area| picture::paint_over(&mut image, in_pixels(*area, bounds, width)));
        let projection = Projection {
            display,
            bounds,
            size: fit((width, height)),
        };
        let part = match zoom {
            Some(corners) => projection.zoom(corners, (width, height))?,
            None => Region {
                x: 0,
                y: 0,
                width: width.into(),
                height: height.into(),
            },
        };
        let image = picture::resize(&image, part, fit((part.width as u32, part.height as u32)))
            .ok_or_else(|| Error::Picture("it could not be scaled".into()))?;
        let jpeg = picture::encode(&image).map_err(|cause| Error::Picture(cause.to_string()))?;
        Ok(Picture {
            jpeg,
            image,
            display,
            displays,
            projection,
            hidden: hidden.into(),
        })
    }
}

impl Shot {
    pub fn develop(self, hidden: &[Rect]) -> Result<Picture> {
        let fitting = self
            .draft
            .filter(|draft| hidden.iter().all(|area| draft.hidden.contains(area)));
        fitting.map_or_else(|| self.view.develop(self.capture, hidden), Ok)
    }
}
