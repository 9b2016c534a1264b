//! What searching and reading share across sessions.

use std::sync::Arc;
use std::time::SystemTime;

use tokio::sync::Semaphore;
use url::Url;

use crate::cache::Cache;
use crate::guard::network::Rules;
use crate::read::{self, Document, Wanted};
use crate::search::{ProviderConfig, Query, SearchFailed, SearchResults, media};

const MOST_PAGES_BUILT_AT_ONCE: usize = 2;

pub struct Web {
    pub finder: media::Finder,
    pub searches: Cache<(Query, Vec<ProviderConfig>), SearchResults, SearchFailed>,
    pub pages: Cache<PageKey, Document, read::Error>,
    pub media: Cache<(media::Wanted, Rules), media::Found, Arc<media::Found>>,
    /// A page that its scripts build needs a browser, and waits here for its turn.
    pub(in crate::hub) builders: Semaphore,
}

#[derive(Clone, PartialEq)]
pub struct PageKey {
    pub url: Url,
    pub wanted: Wanted,
    /// When the file last changed, where the address is a file's.
    pub modified: Option<SystemTime>,
    /// The rules are part of the key, so that no session gets what only another may reach.
    pub rules: Rules,
}

impl Web {
    /// Ends the searches and reads that go on after their calls.
    pub(in crate::hub) fn cancel_running(&self) {
        self.searches.cancel_running();
        self.pages.cancel_running();
        self.media.cancel_running();
    }
}

impl Default for Web {
    fn default() -> Self {
        Self {
            finder: media::Finder::default(),
            searches: Cache::new(|answer| answer.results.len() * 2_000),
            pages: Cache::new(|page| {
                let markup = page.markup.as_deref().map_or(0, str::len);
                page.content.len() + markup + page.picture.as_ref().map_or(0, Vec::len)
            }),
            media: Cache::new(|found| found.items.len() * 1_000),
            builders: Semaphore::new(MOST_PAGES_BUILT_AT_ONCE),
        }
    }
}
