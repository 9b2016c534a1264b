//! The still pictures that a screen shows. They are loaded and decoded away from the window's
//! thread, and kept only while they are wanted.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use iced::Task;
use iced::advanced::image::Handle;

use super::tasks;
use crate::hub::{Attachment, Hub, SessionId};
use crate::read::parser;

const THUMBNAIL_PIXELS: u32 = 128;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Picture {
    /// A small copy of the picture of the step with this number.
    Thumbnail(SessionId, u32),
    Step(SessionId, u32),
    /// An attached file, at no more than this many pixels a side.
    File(PathBuf, u32),
    Web(String),
    /// The icon of the site that this page is on.
    Icon(String),
}

/// A picture has no handle while it loads, or if it could not be loaded.
#[derive(Default)]
pub struct Pictures(HashMap<Picture, Option<Handle>>);

#[derive(Clone)]
pub struct Loaded {
    picture: Picture,
    handle: Option<Handle>,
}

impl Pictures {
    pub fn get(&self, picture: &Picture) -> Option<&Handle> {
        self.0.get(picture)?.as_ref()
    }

    /// Drops the pictures that are not wanted, and loads those that are new.
    pub fn keep_only(&mut self, wanted: HashSet<Picture>, hub: &Arc<Hub>) -> Task<Loaded> {
        self.0.retain(|picture, _| wanted.contains(picture));

        let mut loads = Vec::new();
        for picture in wanted {
            if self.0.contains_key(&picture) {
                continue;
            }
            self.0.insert(picture.clone(), None);
            loads.push(tasks::spawn(hub, |hub| async move {
                let handle = load(&hub, &picture).await;
                Loaded { picture, handle }
            }));
        }
        Task::batch(loads)
    }

    /// A picture that is no longer wanted is dropped.
    pub fn store(&mut self, loaded: Loaded) {
        if let Some(handle) = self.0.get_mut(&loaded.picture) {
            *handle = loaded.handle;
        }
    }
}

async fn load(hub: &Hub, picture: &Picture) -> Option<Handle> {
    let bytes = match picture {
        Picture::Thumbnail(session, step) | Picture::Step(session, step) => {
            hub.picture(*session, *step).await?.into()
        }
        Picture::File(path, pixels) => {
            let file = Attachment::read(path.clone()).await.ok()?;
            return preview_of(&file, *pixels).await;
        }
        Picture::Web(address) => hub.web_picture(address).await?,
        Picture::Icon(page) => hub.icon(page).await?,
    };

    let is_thumbnail = matches!(picture, Picture::Thumbnail(..));
    let decode = move || {
        let mut decoded = image::load_from_memory(&bytes).ok()?;
        if is_thumbnail {
            decoded = decoded.thumbnail(THUMBNAIL_PIXELS, THUMBNAIL_PIXELS);
        }
        Some(handle_of(decoded))
    };
    tokio::task::spawn_blocking(decode).await.ok()?
}

/// The file may come from anywhere, so a parser's process is the first to decode it.
pub async fn preview_of(file: &[u8], pixels: u32) -> Option<Handle> {
    let png = parser::small_png(file, pixels).await?;
    let decode = move || image::load_from_memory(&png).ok().map(handle_of);
    tokio::task::spawn_blocking(decode).await.ok()?
}

pub fn handle_of(image: image::DynamicImage) -> Handle {
    Handle::from_rgba(image.width(), image.height(), image.into_rgba8().into_raw())
}
