//! Reads what the person attaches: files that they choose or drop, and what the clipboard holds.

use std::path::PathBuf;

use errand_platform::clipboard::{self, Copied};
use iced::advanced::image::Handle;

use crate::hub::Attachment;
use crate::picture;
use crate::ui::pictures::preview_of;

const PREVIEW_PIXELS: u32 = 96;
const PASTED_NAME: &str = "Pasted picture.png";

pub enum Source {
    File(PathBuf),
    Clipboard,
}

#[derive(Clone)]
pub struct Attached {
    pub file: Attachment,
    pub preview: Option<Handle>,
}

#[derive(Clone)]
pub enum Loaded {
    File(Attached),
    /// These were copied in a file manager, and have yet to be read.
    Paths(Vec<PathBuf>),
    Refused(String),
    /// The clipboard holds at most text, which the editor pastes itself.
    Nothing,
}

pub async fn load(source: Source) -> Loaded {
    let (name, bytes) = match source {
        Source::File(path) => {
            let name = path
                .file_name()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            match Attachment::read(path).await {
                Ok(bytes) => (name, bytes),
                Err(cause) => return Loaded::Refused(format!("{name} was not attached: {cause}.")),
            }
        }
        Source::Clipboard => match tokio::task::spawn_blocking(clipboard::read).await {
            Ok(Some(Copied::Png(png))) => (PASTED_NAME.into(), png),
            Ok(Some(Copied::Files(paths))) => return Loaded::Paths(paths),
            Ok(None) | Err(_) => return Loaded::Nothing,
        },
    };
    let mut preview = None;
    if picture::is_named_as_one(&name) {
        preview = preview_of(&bytes, PREVIEW_PIXELS).await;
    }
    Loaded::File(Attached {
        file: Attachment::New {
            name,
            bytes: bytes.into(),
        },
        preview,
    })
}
