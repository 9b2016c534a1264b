//! The still pictures that a screen shows: loaded and decoded off its thread, and kept only while they are wanted.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use iced::Task;
use iced::advanced::image::Handle;

use super::on_hub;
use crate::hub::{Hub, SessionId};

const THUMBNAIL_PIXELS: u32 = 128;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Picture {
    Thumbnail(SessionId, u32),
    Step(SessionId, u32),
    Web(String),
    /// That of a page's site.
    Icon(String),
}

/// `None` while one loads, and if it could not.
#[derive(Default)]
pub struct Pictures(HashMap<Picture, Option<Handle>>);

pub type Loaded = (Picture, Option<Handle>);

impl Pictures {
    pub fn get(&self, picture: &Picture) -> Option<&Handle> {
        self.0.get(picture)?.as_ref()
    }

    pub fn keep_only(&mut self, wanted: HashSet<Picture>, hub: &Arc<Hub>) -> Task<Loaded> {
        self.0.retain(|picture, _| wanted.contains(picture));
        let new: Vec<_> = wanted
            .into_iter()
            .filter(|picture| !self.0.contains_key(picture))
            .collect();
        self.0
            .extend(new.iter().map(|picture| (picture.clone(), None)));
        Task::batch(new.into_iter().map(|picture| {
            on_hub(hub, |hub| async move {
                (picture.clone(), load(&hub, picture).await)
            })
        }))
    }

    pub fn take_in(&mut self, (picture, handle): Loaded) {
        self.0.entry(picture).and_modify(|slot| *slot = handle);
    }
}

async fn load(hub: &Arc<Hub>, picture: Picture) -> Option<Handle> {
    let bytes = match &picture {
        Picture::Thumbnail(session, step) | Picture::Step(session, step) => {
            hub.picture(*session, *step).await?.into()
        }
        Picture::Web(address) => hub.web_picture(address).await?,
        Picture::Icon(page) => hub.icon(page).await?,
    };
    let decode = move || {
        let whole = image::load_from_memory(&bytes).ok()?;
        Some(handle_of(if matches!(picture, Picture::Thumbnail(..)) {
            whole.thumbnail(THUMBNAIL_PIXELS, THUMBNAIL_PIXELS)
        } else {
            whole
        }))
    };
    tokio::task::spawn_blocking(decode).await.ok()?
}

pub fn handle_of(image: image::DynamicImage) -> Handle {
    Handle::from_rgba(image.width(), image.height(), image.into_rgba8().into_raw())
}
