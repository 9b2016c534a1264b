//! The small picture that is kept with a step. It is made after the reply has left.

use std::sync::Arc;

use image::RgbImage;
use tokio::task::spawn_blocking;

use crate::browser::{Area, Browser};
use crate::hub::{Hub, Step};
use crate::picture;
use crate::store::history::PictureKind;

/// What the picture is to be made from.
pub enum Thumbnail {
    Browser(Arc<Browser>),
    Screen(RgbImage),
}

impl Thumbnail {
    /// A step whose picture cannot be made stays without one.
    pub async fn add_to(self, step: Step, hub: Arc<Hub>) {
        let (kind, jpeg) = match self {
            Self::Browser(browser) => (PictureKind::Browser, of_browser(&browser).await),
            Self::Screen(image) => (PictureKind::Computer, of_screen(image).await),
        };
        if let Some(jpeg) = jpeg {
            hub.add_picture(step, kind, jpeg);
        }
    }
}

async fn of_browser(browser: &Arc<Browser>) -> Option<Vec<u8>> {
    let access = browser.access().await.ok()?;
    let screenshot = access.picture(Area::Viewport, false).await.ok()?;
    drop(access);
    let shrink = move || picture::thumbnail(&picture::decode(&screenshot.file)?);
    spawn_blocking(shrink).await.ok()?.ok()
}

async fn of_screen(image: RgbImage) -> Option<Vec<u8>> {
    spawn_blocking(move || picture::thumbnail(&image))
        .await
        .ok()?
        .ok()
}
