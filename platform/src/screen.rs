//! Pictures of the screen, and the windows on it.

use std::sync::mpsc;
use std::time::Duration;

use image::RgbaImage;

use crate::input::Point;
pub use crate::system::screen::Windows;
use crate::{Error, system};

const CAPTURE_DEADLINE: Duration = Duration::from_secs(4);

/// An area of the desktop: points on macOS, pixels elsewhere.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Window {
    /// The process that owns it, where the system tells.
    pub pid: Option<u32>,
    pub bounds: Rect,
}

pub struct Capture {
    pub image: RgbaImage,
    /// What the image shows. On a Retina display it has more pixels than this has points.
    pub bounds: Rect,
}

impl Rect {
    pub fn contains(&self, point: Point) -> bool {
        (self.x..self.x + self.width).contains(&point.x) && (self.y..self.y + self.height).contains(&point.y)
    }
}

/// Captures the main display. Blocks, for a few seconds at most.
pub fn capture_main() -> Result<Capture, Error> {
    system::check_computer_use()?;
    let (sender, receiver) = mpsc::channel();
    // xcap has no timeout, and stalls on some versions of macOS.
    std::thread::spawn(move || sender.send(capture_with_xcap()));
    receiver
        .recv_timeout(CAPTURE_DEADLINE)
        .map_err(|_| "the system did not answer in time".to_owned())
        .and_then(|captured| captured.map_err(|error| error.to_string()))
        .or_else(|cause| system::screen::capture_another_way().ok_or(Error::Capture(cause)))
}

fn capture_with_xcap() -> xcap::XCapResult<Capture> {
    let monitors = xcap::Monitor::all()?;
    let main = monitors.iter().find(|monitor| monitor.is_primary().unwrap_or(false)).or(monitors.first());
    let main = main.ok_or_else(|| xcap::XCapError::new("no display is connected"))?;
    let image = main.capture_image()?;
    Ok(Capture { bounds: system::screen::bounds(main, &image)?, image })
}
