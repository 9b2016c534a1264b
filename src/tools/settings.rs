use std::time::Instant;

use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::needs;
use super::browsing::proceed;
use super::{Call, Failure, Result, Tool};
use crate::guard::rules::Use;
use crate::hub;
use crate::search::{self, PROVIDERS, Query};
use crate::store::settings_file;

#[derive(Deserialize, JsonSchema)]
pub struct Settings {
    action: Verb,
    /// A dotted key, or the provider
    key: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Get,
    TestProvider,
}

impl Tool for Settings {
    const NAME: &str = "settings";
    const DESCRIPTION: &str = "Read Errand's settings, or test a search provider.";
    const DOING: &str = "Looking at the settings";

    async fn run(self, call: &mut Call) -> Result<()> {
        let hub = call.hub.clone();
        if let Verb::Get = self.action {
            let key = self.key.unwrap_or_default();
            for (name, value) in settings_file::select(&*hub.settings()?, &key).map_err(hub::Error::from)? {
                call.reply.line(format!("{name} = {value}"));
            }
            let providers =
                if "search".starts_with(key.trim()) { hub.providers(call.session).await? } else { Vec::new() };
            for setup in providers {
                let health = hub.web.chain.health(&setup);
                let facts = [
                    setup.lacks().map(|lack| format!("it lacks {lack}")),
                    health.last_error.map(|(cause, when)| format!("{} s ago it {cause}", when.elapsed().as_secs())),
                    health.allowance.map(|allowance| format!("{} of its allowance is left", allowance.left)),
                ];
                facts
                    .into_iter()
                    .flatten()
                    .for_each(|fact| call.reply.line(format!("{}: {fact}.", setup.provider.facts().label)));
            }
            call.reply.summary = Some("Read the settings".into());
            return Ok(());
        }
        let names = PROVIDERS.map(|provider| provider.facts().name).join(", ");
        let provider = needs(self.key.as_deref().and_then(search::provider), &format!("one of {names} as key"))?;
        proceed!(
            call.obey_rules(&Use { tool: "web_search", url: None, provider: Some(provider.facts().name) }).await,
            ()
        );
        let (setup, started, label) =
            (hub.provider_setup(call.session, provider).await?, Instant::now(), provider.facts().label);
        match hub.web.chain.try_one(&setup, &Query { words: "otter".into(), count: 10, ..Query::default() }).await {
            Ok(answer) => {
                call.reply.line(format!(
                    "{label} works: {} results in {} ms.",
                    answer.results.len(),
                    started.elapsed().as_millis()
                ));
                call.reply.page(
                    answer
                        .results
                        .iter()
                        .take(3)
                        .map(|hit| format!("{} {}", hit.title, hit.url))
                        .collect::<Vec<_>>()
                        .join("\n"),
                );
                Ok(())
            }
            Err(cause) => {
                call.reply.line(format!("{label} {cause}."));
                Err(Failure::Told)
            }
        }
    }
}
