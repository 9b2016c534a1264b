//! Captures a display through xcap, on macOS and Windows.

use crate::screen::Capture;
use crate::{Error, system};

pub fn capture_display(display: usize) -> Result<Capture, Error> {
    let failed = |cause: xcap::XCapError| Error::Capture(cause.to_string());
    let mut monitors = xcap::Monitor::all().map_err(failed)?;
    if monitors.len() > 1 {
        monitors.sort_by_cached_key(|monitor| !monitor.is_primary().unwrap_or(false));
    }
    let monitor = monitors
        .get(display.wrapping_sub(1))
        .ok_or(Error::NoSuchDisplay(display, monitors.len()))?;
    let image = monitor.capture_image().map_err(failed)?;
    Ok(Capture {
        bounds: system::screen::bounds(monitor, &image).map_err(failed)?,
        image,
        displays: monitors.len(),
    })
}
