//! Files and pictures on the clipboard. The toolkit reads only its text.

use std::io::Cursor;
use std::path::PathBuf;

use image::{ImageFormat, RgbaImage};

pub enum Copied {
    Files(Vec<PathBuf>),
    Png(Vec<u8>),
}

/// This waits for the program that holds the clipboard. It gives `None` for text.
pub fn read() -> Option<Copied> {
    let png = png_of_x11();
    let mut clipboard = arboard::Clipboard::new().ok()?;
    if let Ok(files) = clipboard.get().file_list()
        && !files.is_empty()
    {
        return Some(Copied::Files(files));
    }
    // Office programs offer a picture of the text that was copied, beside that text.
    if clipboard.get_text().is_ok_and(|text| !text.is_empty()) {
        return None;
    }
    png.or_else(|| encode(clipboard.get_image().ok()?))
        .map(Copied::Png)
}

fn encode(picture: arboard::ImageData<'_>) -> Option<Vec<u8>> {
    let pixels = RgbaImage::from_raw(
        picture.width as u32,
        picture.height as u32,
        picture.bytes.into(),
    )?;
    let mut png = Cursor::new(Vec::new());
    pixels.write_to(&mut png, ImageFormat::Png).ok()?;
    Some(png.into_inner())
}

/// X11 passes a large picture in pieces, and arboard gives up on one that takes over 10 ms.
#[cfg(target_os = "linux")]
fn png_of_x11() -> Option<Vec<u8>> {
    if crate::system::is_wayland() {
        return None;
    }
    let clipboard = x11_clipboard::Clipboard::new().ok()?;
    let (atoms, png) = (
        &clipboard.getter.atoms,
        clipboard.getter.get_atom("image/png").ok()?,
    );
    let bytes = clipboard.load(
        atoms.clipboard,
        png,
        atoms.property,
        std::time::Duration::from_secs(10),
    );
    bytes.ok().filter(|bytes| !bytes.is_empty())
}

#[cfg(not(target_os = "linux"))]
fn png_of_x11() -> Option<Vec<u8>> {
    None
}
