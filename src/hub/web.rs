//! What searching and reading share across sessions: providers with their keys, caches, and a browser to build pages.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use url::Url;

use super::{Hub, Result, SessionId};
use crate::browser::{self, Launch};
use crate::cache::Cache;
use crate::guard::network::Rules;
use crate::read::{self, Document, Format};
use crate::search::{self, Answer, Chain, NoAnswer, Provider, Query, Setup, media};
use crate::store::{Settings, settings};

pub struct Web {
    pub chain: Chain,
    pub finder: media::Finder,
    pub searches: Cache<(Query, Vec<Setup>), Answer, NoAnswer>,
    /// The rules are part of the key, so that no session gets what only another may reach.
    pub pages: Cache<(Url, Format, Rules), Document, read::Error>,
    pub media: Cache<(media::Wanted, Rules), media::Found, Arc<media::Found>>,
    renderers: Semaphore,
}

impl Default for Web {
    fn default() -> Self {
        Self {
            chain: Chain::default(),
            finder: media::Finder::default(),
            searches: Cache::new(|answer| answer.results.len() * 2_000),
            pages: Cache::new(|page| page.content.len() + page.picture.as_ref().map_or(0, Vec::len)),
            media: Cache::new(|found| found.items.len() * 1_000),
            renderers: Semaphore::new(2),
        }
    }
}

impl Hub {
    /// The providers that are on, in the person's order. The session's replies hide their keys from here on.
    pub async fn providers(self: &Arc<Self>, session: SessionId) -> Result<Vec<Setup>> {
        let settings = self.settings()?;
        let mut all: Vec<_> =
            search::PROVIDERS.iter().copied().filter(|provider| settings_of(&settings, *provider).on).collect();
        all.sort_by_key(|provider| {
            settings.search.order.iter().position(|name| name == provider.facts().name).unwrap_or(usize::MAX)
        });
        futures::future::try_join_all(all.into_iter().map(|provider| self.provider_setup(session, provider))).await
    }

    pub async fn provider_setup(
        self: &Arc<Self>,
        session: SessionId,
        provider: &'static dyn Provider,
    ) -> Result<Setup> {
        let own = settings_of(&*self.settings()?, provider).clone();
        let variable = |name: &str| {
            std::env::var(name).ok().map(|value| value.trim().to_owned()).filter(|value| !value.is_empty())
        };
        let mut key = (!own.key_env.is_empty()).then(|| variable(&own.key_env)).flatten();
        // The keychain may prompt, so it is asked only where a key was saved.
        if key.is_none() && !own.key_hint.is_empty() {
            let hub = self.clone();
            key = tokio::task::spawn_blocking(move || hub.vault.provider_key(provider.facts().name).ok())
                .await
                .ok()
                .flatten();
        }
        let address =
            (!own.address_env.is_empty()).then(|| variable(&own.address_env)).flatten().unwrap_or(own.address);
        let secrets = self.secrets(session)?;
        key.iter().for_each(|key| secrets.lock().learn(key));
        Ok(Setup { provider, address, key, model: own.model, timeout: Duration::from_secs(own.timeout) })
    }

    /// Runs a page's scripts in a fresh browser, under the session's rules. Gives its markup and its address.
    pub async fn render(&self, session: SessionId, address: &Url) -> Result<(String, String)> {
        let settings = self.settings()?;
        if !settings.browser.on {
            return Err(super::Error::BrowserOff);
        }
        let _turn = self.web.renderers.acquire().await;
        let launch = Launch { program: browser::find_program(&settings.browser.executable)?, show_window: false };
        let own = self.state.lock().live(session)?.setup.clone();
        // Nobody sees this browser's numbers, and what it downloads is thrown away.
        let folder = tempfile::tempdir().map_err(|cause| super::Error::Folder(cause.to_string()))?;
        let browser = self
            .pool
            .open(launch, None, browser::Setup { folder: folder.path().into(), numbers: Arc::new(1.into()), ..own })
            .await?;
        Ok(browser.turn().await?.render(address).await?)
    }
}

fn settings_of<'a>(settings: &'a Settings, provider: &dyn Provider) -> &'a settings::Provider {
    settings.search.provider(provider.facts().name).unwrap_or(&settings.search.duckduckgo)
}
