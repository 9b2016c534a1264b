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
    if let Some(png) = png_of_x11() {
        return Some(Copied::Png(png));
    }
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
    encode(clipboard.get_image().ok()?).map(Copied::Png)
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

/// A picture that comes without text or files. X11 passes a large one in pieces, and arboard gives
/// up on one that takes over 10 ms.
#[cfg(target_os = "linux")]
fn png_of_x11() -> Option<Vec<u8>> {
    use x11rb::protocol::xproto::{AtomEnum, ConnectionExt};

    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(10);

    if crate::system::is_wayland() {
        return None;
    }
    let clipboard = x11_clipboard::Clipboard::new().ok()?;
    let (getter, atoms) = (&clipboard.getter, &clipboard.getter.atoms);
    let load = |format| clipboard.load(atoms.clipboard, format, atoms.property, PATIENCE);
    // The list of formats has a type that `load` refuses, and so it stays in the property.
    if load(atoms.targets).is_ok() {
        return None;
    }
    let list = getter.connection.get_property(
        true,
        getter.window,
        atoms.property,
        AtomEnum::ATOM,
        0,
        1024,
    );
    let formats: Vec<_> = list.ok()?.reply().ok()?.value32()?.collect();
    let offered = |name| {
        getter
            .get_atom(name)
            .ok()
            .filter(|atom| formats.contains(atom))
    };
    if offered("UTF8_STRING")
        .or(offered("text/uri-list"))
        .is_some()
    {
        return None;
    }
    load(offered("image/png")?).ok()
}

#[cfg(not(target_os = "linux"))]
fn png_of_x11() -> Option<Vec<u8>> {
    None
}
