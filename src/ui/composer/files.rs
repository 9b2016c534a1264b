//! Reads what the person attaches: files that they choose or drop, and what the clipboard holds.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use iced::advanced::image::Handle;
use image::{DynamicImage, ImageFormat, RgbaImage};

use crate::hub::{self, Attachment, MOST_ATTACHED_BYTES};
use crate::picture;
use crate::ui::pictures::preview_of;

const PREVIEW_PIXELS: u32 = 96;
const PASTED_NAME: &str = "Pasted picture.png";

#[derive(Clone)]
pub struct Attached {
    pub file: Attachment,
    pub preview: Option<Handle>,
}

/// What was read, and why anything else was not.
#[derive(Clone, Default)]
pub struct Loaded {
    pub files: Vec<Attached>,
    pub refusals: Vec<String>,
    /// The clipboard also held the files' names as text.
    pub came_with_text: bool,
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("it is a folder or a device")]
    NotAFile,
    #[error("it is over {} MB", MOST_ATTACHED_BYTES / 1_000_000)]
    TooLarge,
    #[error("{0}")]
    Unreadable(#[from] io::Error),
}

enum Copied {
    Files(Vec<PathBuf>),
    Picture(Vec<u8>),
}

pub async fn load(paths: Vec<PathBuf>) -> Loaded {
    let mut loaded = Loaded::default();
    for path in paths {
        let name = path
            .file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned();
        let read = tokio::task::spawn_blocking(move || read(&path)).await;
        match read
            .map_err(io::Error::from)
            .unwrap_or_else(|cause| Err(cause.into()))
        {
            Ok(bytes) => loaded.files.push(attached(name, bytes).await),
            Err(refusal) => loaded
                .refusals
                .push(format!("{name} was not attached: {refusal}.")),
        }
        // The rest would be refused too, and is not even read.
        if let Err(refusal) = check(&loaded.files) {
            loaded.files.pop();
            loaded.refusals.push(refusal.to_string());
            break;
        }
    }
    loaded
}

fn check(files: &[Attached]) -> hub::Result<()> {
    Attachment::check_all(files.iter().map(|attached| &attached.file))
}

/// This is `None` if the clipboard holds only text, which the editor pastes itself.
pub async fn load_clipboard() -> Option<Loaded> {
    match tokio::task::spawn_blocking(copied).await.ok()?? {
        Copied::Files(paths) => Some(Loaded {
            came_with_text: true,
            ..load(paths).await
        }),
        Copied::Picture(png) => Some(Loaded {
            files: vec![attached(PASTED_NAME.into(), png).await],
            ..Loaded::default()
        }),
    }
}

fn copied() -> Option<Copied> {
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
    let picture = clipboard.get_image().ok()?;
    let pixels = RgbaImage::from_raw(
        picture.width as u32,
        picture.height as u32,
        picture.bytes.into(),
    )?;
    let mut png = io::Cursor::new(Vec::new());
    DynamicImage::from(pixels)
        .write_to(&mut png, ImageFormat::Png)
        .ok()?;
    Some(Copied::Picture(png.into_inner()))
}

fn read(path: &Path) -> Result<Vec<u8>, Refusal> {
    let about = path.metadata()?;
    if !about.is_file() {
        return Err(Refusal::NotAFile);
    }
    if about.len() > MOST_ATTACHED_BYTES {
        return Err(Refusal::TooLarge);
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)?
        .take(MOST_ATTACHED_BYTES + 1)
        .read_to_end(&mut bytes)?;
    Ok(bytes)
}

async fn attached(name: String, bytes: Vec<u8>) -> Attached {
    let mut preview = None;
    if picture::is_named_as_one(&name) {
        preview = preview_of(&bytes, PREVIEW_PIXELS).await;
    }
    Attached {
        file: Attachment::New {
            name,
            bytes: bytes.into(),
        },
        preview,
    }
}
