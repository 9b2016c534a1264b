//! The search providers and model servers as the person has set them up, with their keys.

use std::time::{Duration, Instant};

use crate::guard::{Secrets, address};
use crate::hub::{Error, Result};
use crate::model;
use crate::search::{self, Chain, Facts, Health, Hit, Provider, ProviderConfig, Query};
use crate::store::{Home, Settings, service_keys, settings};

pub struct Providers {
    pub chain: Chain,
    home: Home,
}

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

impl Providers {
    pub(in crate::hub) fn new(home: Home) -> Self {
        Self {
            chain: Chain::default(),
            home,
        }
    }

    /// The providers that are on, in the person's order. `secrets` learns their keys, so that the
    /// session's replies hide them from here on.
    pub async fn enabled(&self, settings: &Settings, secrets: &Secrets) -> Vec<ProviderConfig> {
        let mut configs = Vec::new();
        for provider in in_order(settings) {
            if !settings_of(settings, provider).on {
                continue;
            }
            let config = self.config(settings, provider).await;
            if let Some(key) = &config.key {
                secrets.learn(key);
            }
            configs.push(config);
        }
        configs
    }

    /// All providers, in the person's order.
    pub async fn views(&self, settings: &Settings) -> Vec<ProviderView> {
        let mut views = Vec::new();
        for provider in in_order(settings) {
            let config = self.config(settings, provider).await;
            views.push(ProviderView {
                facts: provider.facts(),
                on: settings_of(settings, provider).on,
                lacks: config.lacks(),
                health: self.chain.health(&config),
            });
        }
        views
    }

    /// An address or a key that is given here stands in for the saved one.
    pub(in crate::hub) async fn test(
        &self,
        settings: &Settings,
        provider: &'static dyn Provider,
        address: Option<String>,
        key: Option<String>,
    ) -> Result<Trial> {
        let mut config = self.config(settings, provider).await;
        if let Some(address) = address {
            config.address = address;
        }
        if let Some(key) = key
            .as_deref()
            .map(service_keys::tidy)
            .filter(|key| !key.is_empty())
        {
            config.key = Some(key.into());
        }
        let query = Query {
            words: "otter".into(),
            count: 10,
            ..Query::default()
        };
        let started = Instant::now();
        match self.chain.try_one(&config, &query).await {
            Ok(answer) => Ok(Trial {
                results: answer.results,
                took: started.elapsed(),
            }),
            Err(cause) => Err(Error::ProviderFailed {
                label: provider.facts().label,
                cause: cause.to_string(),
            }),
        }
    }

    /// `table` is `model` or `helper`. The server's model need not have been chosen yet.
    pub async fn model_server(
        &self,
        settings: &Settings,
        table: &'static str,
    ) -> Result<model::Server> {
        let (own, whose) = match table {
            "helper" => (&settings.helper, "helper"),
            _ => (&settings.model, "Custom agent's"),
        };
        Ok(model::Server {
            base: address::parse(&own.address).map_err(|_| Error::NoModel(whose))?,
            key: self.key(table.into(), &own.key_env, &own.key_hint).await,
            model: own.clone(),
            patience: Duration::from_secs(settings.agents.timeout),
        })
    }

    async fn config(&self, settings: &Settings, provider: &'static dyn Provider) -> ProviderConfig {
        let own = settings_of(settings, provider);
        let table = format!("search.{}", provider.facts().name);
        ProviderConfig {
            provider,
            address: variable(&own.address_env).unwrap_or_else(|| own.address.clone()),
            key: self.key(table, &own.key_env, &own.key_hint).await,
            model: own.model.clone(),
            timeout: Duration::from_secs(own.timeout),
        }
    }

    /// The key comes from the variable, or else from the keychain. The keychain may prompt, so it is
    /// asked only where a key was saved.
    async fn key(&self, table: String, key_env: &str, key_hint: &str) -> Option<String> {
        let given = variable(key_env);
        if given.is_some() || key_hint.is_empty() {
            return given;
        }
        let home = self.home.clone();
        tokio::task::spawn_blocking(move || service_keys::read(&home, &table).ok())
            .await
            .ok()?
    }
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var(name).ok()?.trim().to_owned();
    (!value.is_empty()).then_some(value)
}

/// Providers that the person's order leaves out come last.
fn in_order(settings: &Settings) -> Vec<&'static dyn Provider> {
    let order = &settings.search.order;
    let mut all = search::PROVIDERS.to_vec();
    all.sort_by_key(|provider| {
        order
            .iter()
            .position(|name| name == provider.facts().name)
            .unwrap_or(usize::MAX)
    });
    all
}

fn settings_of<'a>(settings: &'a Settings, provider: &dyn Provider) -> &'a settings::Provider {
    let own = settings.search.provider(provider.facts().name);
    own.unwrap_or(&settings.search.duckduckgo)
}
