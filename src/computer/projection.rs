//! Converts between a display's units, its pixels, and the pixels of the picture that a model gets.

use errand_platform::input::Point;
use errand_platform::screen::Rect;

use super::{Error, Result};
use crate::picture::Region;

/// Models shrink a larger picture themselves, and then their coordinates no longer fit it.
const MOST_PIXELS: f64 = 1_050_000.;
const LONGEST_SIDE: f64 = 1_456.;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Projection {
    pub display: usize,
    pub bounds: Rect,
    /// The size of the picture.
    pub size: (u32, u32),
}

/// The size at which a model gets this many pixels. Nothing is enlarged.
pub fn fit((width, height): (u32, u32)) -> (u32, u32) {
    let width = f64::from(width);
    let height = f64::from(height);
    let by_area = (MOST_PIXELS / (width * height)).sqrt();
    let by_side = LONGEST_SIDE / width.max(height);
    let scale = by_area.min(by_side).min(1.);
    let scaled = |length: f64| ((length * scale).round() as u32).max(1);
    (scaled(width), scaled(height))
}

/// Where an area of the desktop lies in a capture of `display` that is this many pixels wide.
pub fn in_pixels(area: Rect, display: Rect, pixels_wide: u32) -> Region {
    let scale = f64::from(pixels_wide) / f64::from(display.width);
    Region::scaled(
        (area.x - display.x).into(),
        (area.y - display.y).into(),
        area.width.into(),
        area.height.into(),
        scale,
    )
}

impl Projection {
    /// The point of the desktop at the middle of this pixel of the picture.
    pub fn to_desktop(self, x: f64, y: f64) -> Result<Point> {
        let (width, height) = self.size;
        let is_inside =
            (0. ..f64::from(width)).contains(&x) && (0. ..f64::from(height)).contains(&y);
        if !is_inside {
            return Err(Error::OutsidePicture { width, height });
        }
        let in_units = |at: f64, pixels: u32, units: i32| {
            ((at.floor() + 0.5) * f64::from(units) / f64::from(pixels)) as i32
        };
        Ok(Point {
            x: self.bounds.x + in_units(x, width, self.bounds.width),
            y: self.bounds.y + in_units(y, height, self.bounds.height),
        })
    }

    /// Finds a part of the picture, given by any two opposite corners, in the pixels of a capture.
    pub fn zoom(
        self,
        [x0, y0, x1, y1]: [f64; 4],
        (capture_width, capture_height): (u32, u32),
    ) -> Result<Region> {
        let (width, height) = self.size;
        let left = in_capture(x0.min(x1), width, capture_width);
        let right = in_capture(x0.max(x1), width, capture_width);
        let top = in_capture(y0.min(y1), height, capture_height);
        let bottom = in_capture(y0.max(y1), height, capture_height);
        if right <= left || bottom <= top {
            return Err(Error::OutsidePicture { width, height });
        }
        Ok(Region {
            x: left,
            y: top,
            width: right - left,
            height: bottom - top,
        })
    }
}

/// Scales one coordinate from the picture to the capture. One outside the picture goes to its edge.
fn in_capture(at: f64, picture_length: u32, capture_length: u32) -> i64 {
    let picture_length = f64::from(picture_length);
    (at.clamp(0., picture_length) * f64::from(capture_length) / picture_length).round() as i64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A Retina display to the left of the main one.
    const RETINA: Projection = Projection {
        display: 2,
        bounds: Rect {
            x: -1_512,
            y: -100,
            width: 1_512,
            height: 982,
        },
        size: (1_271, 826),
    };

    #[test]
    fn large_screens_shrink_and_small_ones_stay() {
        assert_eq!(
            [(3_024, 1_964), (1_920, 1_080), (5_120, 1_440), (1_280, 800)].map(fit),
            [RETINA.size, (1_366, 769), (1_456, 410), (1_280, 800)]
        );
    }

    #[test]
    fn every_pixel_of_a_picture_lands_on_its_own_display() {
        assert_eq!(RETINA.to_desktop(0., 0.), Ok(Point { x: -1_512, y: -100 }));
        assert_eq!(RETINA.to_desktop(635., 413.), Ok(Point { x: -756, y: 391 }));
        assert_eq!(RETINA.to_desktop(1_270., 825.), Ok(Point { x: -1, y: 881 }));
        assert!(
            [(1_271., 0.), (0., -1.), (f64::NAN, 0.)]
                .iter()
                .all(|(x, y)| RETINA.to_desktop(*x, *y).is_err())
        );
    }

    #[test]
    fn zoom_and_paint_work_in_backing_pixels() {
        assert_eq!(
            RETINA.zoom([1_400., 413., 0., 0.], (3_024, 1_964)),
            Ok(Region {
                x: 0,
                y: 0,
                width: 3_024,
                height: 982
            })
        );
        let window = Rect {
            x: -1_500,
            y: 0,
            width: 100,
            height: 50,
        };
        assert_eq!(
            in_pixels(window, RETINA.bounds, 3_024),
            Region {
                x: 24,
                y: 200,
                width: 200,
                height: 100
            }
        );
    }
}
