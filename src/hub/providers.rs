//! The search providers and model servers as the person has set them up, with their keys.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Hub, Result, SessionId};
use crate::search::{self, Facts, Health, Hit, Provider, ProviderConfig, Query};
use crate::store::{Settings, service_keys, settings};

#[derive(Debug, Clone)]
pub struct ProviderView {
    pub facts: &'static Facts,
    pub on: bool,
    pub lacks: Option<&'static str>,
    pub health: Health,
}

/// What a provider gave for a plain search.
#[derive(Debug, Clone)]
pub struct Trial {
    pub results: Vec<Hit>,
    pub took: Duration,
}

impl Hub {
    /// The providers that are on, in the person's order. The session's replies hide their keys from here on.
    pub async fn providers(self: &Arc<Self>, session: SessionId) -> Result<Vec<ProviderConfig>> {
        let (settings, mut setups) = (self.settings()?, Vec::new());
        for provider in in_order(&settings)
            .into_iter()
            .filter(|provider| settings_of(&settings, *provider).on)
        {
            setups.push(self.provider_setup(&settings, provider).await);
        }
        let secrets = self.secrets(session)?;
        setups
            .iter()
            .filter_map(|setup| setup.key.as_ref())
            .for_each(|key| secrets.learn(key));
        Ok(setups)
    }

    /// All of them, in the person's order.
    pub async fn provider_views(self: &Arc<Self>) -> Vec<ProviderView> {
        let (settings, mut views) = (self.state.lock().settings.good.clone(), Vec::new());
        for provider in in_order(&settings) {
            let setup = self.provider_setup(&settings, provider).await;
            views.push(ProviderView {
                facts: provider.facts(),
                on: settings_of(&settings, provider).on,
                lacks: setup.lacks(),
                health: self.web.chain.health(&setup),
            });
        }
        views
    }

    /// An address or key given here stands in for the saved one. The error is a sentence.
    pub async fn test_provider(
        self: &Arc<Self>,
        provider: &'static dyn Provider,
        address: Option<String>,
        key: Option<String>,
    ) -> std::result::Result<Trial, String> {
        let saved = self
            .provider_setup(
                &*self.settings().map_err(|cause| cause.to_string())?,
                provider,
            )
            .await;
        let key = key
            .map(|key| service_keys::tidy(&key).to_owned())
            .filter(|key| !key.is_empty())
            .or(saved.key);
        let (setup, started) = (
            ProviderConfig {
                address: address.unwrap_or(saved.address),
                key,
                ..saved
            },
            Instant::now(),
        );
        match self
            .web
            .chain
            .try_one(
                &setup,
                &Query {
                    words: "otter".into(),
                    count: 10,
                    ..Query::default()
                },
            )
            .await
        {
            Ok(answer) => Ok(Trial {
                results: answer.results,
                took: started.elapsed(),
            }),
            Err(cause) => Err(format!("{} {cause}.", provider.facts().label)),
        }
    }

    async fn provider_setup(
        self: &Arc<Self>,
        settings: &Settings,
        provider: &'static dyn Provider,
    ) -> ProviderConfig {
        let own = settings_of(settings, provider).clone();
        let key = self
            .service_key(
                &format!("search.{}", provider.facts().name),
                &own.key_env,
                &own.key_hint,
            )
            .await;
        ProviderConfig {
            provider,
            address: variable(&own.address_env).unwrap_or(own.address),
            key,
            model: own.model,
            timeout: Duration::from_secs(own.timeout),
        }
    }

    /// `table` is `model` or `helper`. It need not have a name yet.
    pub async fn model_server(
        self: &Arc<Self>,
        table: &'static str,
    ) -> Result<crate::model::Server> {
        let settings = self.settings()?;
        let own = if table == "helper" {
            &settings.helper
        } else {
            &settings.model
        };
        let base = crate::guard::address::parse(&own.address).map_err(|_| {
            super::Error::NoModel(if table == "helper" {
                table
            } else {
                "Custom agent's"
            })
        })?;
        let key = self.service_key(table, &own.key_env, &own.key_hint).await;
        Ok(crate::model::Server {
            base,
            key,
            model: own.clone(),
            patience: Duration::from_secs(settings.agents.timeout),
        })
    }

    /// From the variable, or else from the keychain. That may prompt, so it is asked only where a key was saved.
    pub(super) async fn service_key(
        self: &Arc<Self>,
        table: &str,
        key_env: &str,
        key_hint: &str,
    ) -> Option<String> {
        let (given, hub, table) = (variable(key_env), self.clone(), table.to_owned());
        if given.is_some() || key_hint.is_empty() {
            return given;
        }
        tokio::task::spawn_blocking(move || service_keys::read(&hub.home, &table).ok())
            .await
            .ok()?
    }

    /// An empty key removes the saved one. It may block on the keychain.
    pub fn save_key(&self, table: &str, key: &str) -> Result<()> {
        service_keys::save(&self.home, table, key)?;
        self.reread_settings();
        Ok(())
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name)
        .ok()
        .map(|value| value.trim().to_owned())
        .filter(|value| !value.is_empty())
}

fn in_order(settings: &Settings) -> Vec<&'static dyn Provider> {
    let mut all = search::PROVIDERS.to_vec();
    all.sort_by_key(|provider| {
        settings
            .search
            .order
            .iter()
            .position(|name| name == provider.facts().name)
            .unwrap_or(usize::MAX)
    });
    all
}

fn settings_of<'a>(settings: &'a Settings, provider: &dyn Provider) -> &'a settings::Provider {
    settings
        .search
        .provider(provider.facts().name)
        .unwrap_or(&settings.search.duckduckgo)
}
