//! Pictures from the web that faces show: the sites' icons, and what `web_media` found.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use url::Url;

use crate::cache::Cache;
use crate::guard::network::Rules;
use crate::hub::events::Events;
use crate::hub::now;
use crate::net::user_agent;
use crate::read;
use crate::store::history::History;

const DEADLINE: Duration = Duration::from_secs(15);
/// How long a face waits, which includes the wait for other downloads.
const PATIENCE: Duration = Duration::from_secs(60);
const PICTURE_PIXELS: u32 = 640;
const ICON_PIXELS: u32 = 32;
/// Wikimedia allows no more requests at once.
const MOST_DOWNLOADS: usize = 3;

const REFUSED_BY_WIKIMEDIA: &str = "Wikimedia refused to send pictures. It wants to know who asks: \
    give your contact in Settings, under Search (media.contact).";

pub struct Pictures {
    /// Each is a PNG. An empty one stands for a site that has no icon.
    cache: Cache<Url, Vec<u8>, ()>,
    downloads: Semaphore,
    history: History,
    events: Arc<Events>,
}

impl Pictures {
    pub fn new(history: History, events: Arc<Events>) -> Self {
        Self {
            cache: Cache::new(Vec::len),
            downloads: Semaphore::new(MOST_DOWNLOADS),
            history,
            events,
        }
    }

    pub async fn fetch_picture(
        self: &Arc<Self>,
        address: &str,
        rules: Rules,
    ) -> Option<Arc<Vec<u8>>> {
        let url = Url::parse(address).ok()?;
        let pictures = self.clone();
        let key = url.clone();
        let work = async move {
            pictures
                .download(url, &rules, PICTURE_PIXELS)
                .await
                .ok_or(())
        };
        self.cache.get(key, PATIENCE, work).await?.ok()
    }

    /// Starts fetching the icon of a page's site, unless that is stored already.
    pub async fn fetch_icon(self: &Arc<Self>, page: &str, rules: Rules) {
        let Some(url) = icon_address(page) else {
            return;
        };
        let pictures = self.clone();
        let key = url.clone();
        let work = async move {
            let origin = url.origin().ascii_serialization();
            if let Ok(Some(stored)) = pictures.history.icon(origin.clone()).await {
                return Ok(stored);
            }
            let png = pictures
                .download(url, &rules, ICON_PIXELS)
                .await
                .unwrap_or_default();
            pictures.history.add_icon(origin, png.clone(), now());
            Ok(png)
        };
        self.cache.get(key, Duration::ZERO, work).await;
    }

    /// This waits for a fetch that is under way, and never starts one.
    pub async fn stored_icon(&self, page: &str) -> Option<Arc<Vec<u8>>> {
        let url = icon_address(page)?;
        let origin = url.origin().ascii_serialization();
        let history = self.history.clone();
        let work = async move { history.icon(origin).await.ok().flatten().ok_or(()) };
        let png = self.cache.get(url, PATIENCE, work).await?.ok()?;
        (!png.is_empty()).then_some(png)
    }

    async fn download(&self, url: Url, rules: &Rules, pixels: u32) -> Option<Vec<u8>> {
        let _permit = self.downloads.acquire().await;
        let work = async {
            let is_from_wikimedia = user_agent::is_wikimedia(&url);
            let fetched = read::fetch(url, rules).await;
            if let Err(read::Error::Status { status, .. }) = &fetched
                && is_from_wikimedia
                && matches!(status.as_u16(), 403 | 429)
            {
                self.events.notify(REFUSED_BY_WIKIMEDIA.into());
            }
            let bytes = fetched.ok()?;
            read::parser::small_png(&bytes, pixels).await
        };
        tokio::time::timeout(DEADLINE, work).await.ok()?
    }
}

fn icon_address(page: &str) -> Option<Url> {
    Url::parse(page).ok()?.join("/favicon.ico").ok()
}
