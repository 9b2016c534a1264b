//! From the screen's pixels to the picture that an agent gets. Everything here blocks.

use errand_platform::screen::{self, Capture, Rect};
use image::RgbImage;

use super::projection::{Projection, fit, in_pixels};
use super::{Error, Result};
use crate::picture::{self, Region};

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
    /// Makes the picture ahead, with these areas hidden.
    pub fn draft(&mut self, hidden: &[Rect]) {
        self.draft = self.view.render(self.capture.clone(), hidden).ok();
    }

    /// Whether both show the same in this area, or without one everywhere.
    pub fn agrees_with(&self, other: &Self, area: Option<Rect>) -> bool {
        let Capture { image, bounds, .. } = &self.capture;
        let other = &other.capture;
        if (*bounds, image.dimensions()) != (other.bounds, other.image.dimensions()) {
            return false;
        }
        let (columns, mut rows) =
            in_pixels(area.unwrap_or(*bounds), *bounds, image.width()).within(image.dimensions());
        rows.all(|y| {
            let start = 4 * (y as usize * image.width() as usize + columns.start as usize);
            let line = start..start + 4 * columns.len();
            image.as_raw()[line.clone()] == other.image.as_raw()[line]
        })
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
