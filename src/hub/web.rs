//! What searching and reading share across sessions: caches, a browser to build pages, and pictures for faces to show.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use url::Url;

use super::sessions::base_rules;
use super::{Hub, Result, SessionId};
use crate::cache::Cache;
use crate::guard::network::Rules;
use crate::read::{self, Document, Format};
use crate::search::{Chain, ProviderConfig, Query, SearchFailed, SearchResults, media};
use crate::{browser, picture};

const PICTURE_DEADLINE: Duration = Duration::from_secs(15);
const PICTURE_PIXELS: u32 = 640;

pub struct Web {
    pub chain: Chain,
    pub finder: media::Finder,
    pub searches: Cache<(Query, Vec<ProviderConfig>), SearchResults, SearchFailed>,
    /// The rules are part of the key, so that no session gets what only another may reach.
    pub pages: Cache<(Url, Format, Rules), Document, read::Error>,
    pub media: Cache<(media::Wanted, Rules), media::Found, Arc<media::Found>>,
    pub(super) pictures: Cache<Url, Vec<u8>, ()>,
    renderers: Semaphore,
    /// Wikimedia allows three requests at once.
    downloads: Semaphore,
}

impl Default for Web {
    fn default() -> Self {
        Self {
            chain: Chain::default(),
            finder: media::Finder::default(),
            searches: Cache::new(|answer| answer.results.len() * 2_000),
            pages: Cache::new(|page| {
                page.content.len() + page.picture.as_ref().map_or(0, Vec::len)
            }),
            media: Cache::new(|found| found.items.len() * 1_000),
            pictures: Cache::new(Vec::len),
            renderers: Semaphore::new(2),
            downloads: Semaphore::new(3),
        }
    }
}

impl Hub {
    /// Runs a page's scripts in a fresh browser, under the session's rules. Gives its markup and its address.
    pub async fn render(&self, session: SessionId, address: &Url) -> Result<(String, String)> {
        if !self.settings()?.browser.on {
            return Err(super::Error::BrowserOff);
        }
        let _turn = self.web.renderers.acquire().await;
        let own = self.state.lock().live(session)?.setup.clone();
        // Nobody sees this browser's numbers, and what it downloads is thrown away.
        let folder =
            tempfile::tempdir().map_err(|cause| super::Error::Folder(cause.to_string()))?;
        let setup = browser::SessionContext {
            folder: folder.path().into(),
            numbers: Arc::new(1.into()),
            ..own
        };
        Ok(self
            .start_browser(false, None, setup)
            .await?
            .access()
            .await?
            .render(address)
            .await?)
    }

    /// A picture from the web as a small PNG, fetched through the address guard.
    pub async fn web_picture(self: &Arc<Self>, address: &str) -> Option<Arc<Vec<u8>>> {
        let (url, hub) = (Url::parse(address).ok()?, self.clone());
        let (key, fetching) = (url.clone(), async move {
            hub.fetch_picture(url, PICTURE_PIXELS).await.ok_or(())
        });
        self.web
            .pictures
            .get(key, 4 * PICTURE_DEADLINE, fetching)
            .await?
            .ok()
    }

    pub(super) async fn fetch_picture(&self, url: Url, pixels: u32) -> Option<Vec<u8>> {
        let (rules, _turn) = (
            base_rules(&*self.settings().ok()?),
            self.web.downloads.acquire().await,
        );
        let fetched = tokio::time::timeout(PICTURE_DEADLINE, read::fetch(url, &rules))
            .await
            .ok()?
            .ok()?;
        tokio::task::spawn_blocking(move || picture::small_png(&fetched.body, pixels))
            .await
            .ok()?
    }
}
