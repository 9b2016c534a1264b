//! Captures a monitor of an X11 screen.

use image::RgbaImage;
use x11rb::connection::Connection;
use x11rb::errors::ReplyError;
use x11rb::protocol::randr::{ConnectionExt as _, MonitorInfo};
use x11rb::protocol::xproto::{ConnectionExt as _, ImageFormat, ImageOrder, Setup, Window};
use x11rb::rust_connection::RustConnection;

use crate::Error;
use crate::screen::{Capture, Rect};

/// How the server lays out the pixels of an image.
#[derive(Clone, Copy)]
struct PixelFormat {
    depth: u8,
    bytes_per_pixel: usize,
    /// Each row is padded to a multiple of this many bytes.
    row_alignment: usize,
    byte_order: ImageOrder,
}

pub fn capture_display(display: usize) -> Result<Capture, Error> {
    let (connection, screen) = x11rb::connect(None).map_err(failed)?;
    let root = connection.setup().roots[screen].root;
    let monitors = monitors(&connection, root).map_err(failed)?;
    let monitor = monitors
        .get(display.wrapping_sub(1))
        .ok_or(Error::NoSuchDisplay(display, monitors.len()))?;
    Ok(Capture {
        image: read_image(&connection, root, monitor)?,
        bounds: Rect {
            x: monitor.x.into(),
            y: monitor.y.into(),
            width: monitor.width.into(),
            height: monitor.height.into(),
        },
        displays: monitors.len(),
    })
}

/// Lists the active monitors, with the primary one first. A monitor counts once for each of its
/// outputs, so that two screens which mirror each other are two displays.
fn monitors(connection: &RustConnection, root: Window) -> Result<Vec<MonitorInfo>, ReplyError> {
    let active = connection.randr_get_monitors(root, true)?.reply()?.monitors;
    let mut monitors: Vec<_> = active
        .iter()
        .flat_map(|monitor| monitor.outputs.iter().map(|_| monitor.clone()))
        .collect();
    monitors.sort_by_key(|monitor| !monitor.primary);
    Ok(monitors)
}

fn read_image(
    connection: &RustConnection,
    root: Window,
    monitor: &MonitorInfo,
) -> Result<RgbaImage, Error> {
    const ALL_PLANES: u32 = u32::MAX;
    let request = connection.get_image(
        ImageFormat::Z_PIXMAP,
        root,
        monitor.x,
        monitor.y,
        monitor.width,
        monitor.height,
        ALL_PLANES,
    );
    let reply = request.map_err(failed)?.reply().map_err(failed)?;
    let format = PixelFormat::of(connection.setup(), reply.depth)
        .ok_or_else(|| failed(format!("Unsupported {} depth", reply.depth)))?;
    let pixels = format.convert_to_rgba(reply.data, monitor.width.into());
    RgbaImage::from_raw(monitor.width.into(), monitor.height.into(), pixels)
        .ok_or_else(|| failed("the server sent too few pixels"))
}

impl PixelFormat {
    fn of(setup: &Setup, depth: u8) -> Option<Self> {
        if !matches!(depth, 8 | 16 | 24 | 32) {
            return None;
        }
        let formats = &setup.pixmap_formats;
        let format = formats.iter().find(|format| format.depth == depth)?;
        Some(Self {
            depth,
            bytes_per_pixel: usize::from(format.bits_per_pixel / 8).max(1),
            row_alignment: usize::from(format.scanline_pad / 8).max(1),
            byte_order: setup.image_byte_order,
        })
    }

    fn convert_to_rgba(self, mut data: Vec<u8>, width: usize) -> Vec<u8> {
        let row_length = width * self.bytes_per_pixel;
        let stride = row_length.next_multiple_of(self.row_alignment);
        let is_bgrx = self.depth >= 24
            && self.bytes_per_pixel == 4
            && self.byte_order == ImageOrder::LSB_FIRST;
        // Nearly every server sends this format, so it is converted in place.
        if is_bgrx && stride == row_length {
            for pixel in data.as_chunks_mut::<4>().0 {
                let xrgb = u32::from_le_bytes(*pixel);
                *pixel = (xrgb << 8 | 0xff).to_be_bytes();
            }
            return data;
        }
        let mut rgba = Vec::with_capacity(data.len() / self.bytes_per_pixel * 4);
        for row in data.chunks_exact(stride.max(1)) {
            for pixel in row[..row_length].chunks_exact(self.bytes_per_pixel) {
                rgba.extend_from_slice(&self.colour_of(pixel));
            }
        }
        rgba
    }

    fn colour_of(self, pixel: &[u8]) -> [u8; 4] {
        let append = |value: u32, byte: &u8| value << 8 | u32::from(*byte);
        let value = if self.byte_order == ImageOrder::LSB_FIRST {
            pixel.iter().rfold(0, append)
        } else {
            pixel.iter().fold(0, append)
        };
        let channel = |shift: u32, most: u32| ((value >> shift & most) * 255 / most) as u8;
        match self.depth {
            8 => [channel(6, 3), channel(2, 7), channel(0, 3), 255],
            16 => [channel(11, 31), channel(5, 63), channel(0, 31), 255],
            _ => [channel(16, 255), channel(8, 255), channel(0, 255), 255],
        }
    }
}

fn failed(cause: impl ToString) -> Error {
    Error::Capture(cause.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn format(depth: u8, bytes_per_pixel: usize, byte_order: ImageOrder) -> PixelFormat {
        PixelFormat {
            depth,
            bytes_per_pixel,
            row_alignment: 4,
            byte_order,
        }
    }

    #[test]
    fn true_colour_is_read_in_either_byte_order_and_is_opaque() {
        let little = format(24, 4, ImageOrder::LSB_FIRST);
        assert_eq!(little.convert_to_rgba(vec![3, 2, 1, 0], 1), [1, 2, 3, 255]);
        let big = format(24, 4, ImageOrder::MSB_FIRST);
        assert_eq!(big.convert_to_rgba(vec![0, 1, 2, 3], 1), [1, 2, 3, 255]);
    }

    #[test]
    fn the_padding_of_a_row_is_left_out() {
        let red_above_blue = vec![0x00, 0xf8, 9, 9, 0x1f, 0x00, 9, 9];
        let rgba = format(16, 2, ImageOrder::LSB_FIRST).convert_to_rgba(red_above_blue, 1);
        assert_eq!(rgba, [255, 0, 0, 255, 0, 0, 255, 255]);
    }
}
