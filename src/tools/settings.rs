use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::needs;
use super::flow::proceed;
use super::{Call, Failure, Result, Tool};
use crate::guard::rules::ToolUse;
use crate::hub::{self, Question};
use crate::search::{self, PROVIDERS};
use crate::store::settings_file::{self, Change};

#[derive(Deserialize, JsonSchema)]
pub struct Settings {
    action: Verb,
    /// A dotted key, or the provider or profile
    key: Option<String>,
    /// Start a list with + to add to it
    value: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Verb {
    Get,
    Set,
    TestProvider,
    ListProfiles,
    NewProfile,
    DeleteProfile,
}

impl Tool for Settings {
    const NAME: &str = "settings";
    const DESCRIPTION: &str =
        "Read or change Errand's settings when the person asks you to. get lists the keys.";
    const DOING: &str = "Looking at the settings";

    async fn run(self, call: &mut Call) -> Result<()> {
        let (hub, key) = (call.hub.clone(), self.key.unwrap_or_default());
        match self.action {
            Verb::Get => get(call, &key).await?,
            Verb::Set => set(call, &key, &self.value.unwrap_or_default()).await?,
            Verb::TestProvider => test_provider(call, &key).await?,
            Verb::ListProfiles => {
                let names: Vec<_> = hub
                    .profiles
                    .list()
                    .iter()
                    .map(|profile| format!("\"{}\"", profile.name))
                    .collect();
                call.reply.line(if names.is_empty() {
                    "There are no profiles.".into()
                } else {
                    format!("Profiles: {}.", names.join(", "))
                });
            }
            Verb::NewProfile => {
                let profile = hub
                    .profiles
                    .create(&key, hub::now())
                    .map_err(hub::Error::from)?;
                call.reply
                    .line(format!("Made the profile \"{}\".", profile.name));
            }
            Verb::DeleteProfile => {
                call.ask(Question::DeleteProfile(
                    hub.profiles.named(&key).map_err(hub::Error::from)?,
                ))
                .await?;
            }
        }
        Ok(())
    }
}

async fn get(call: &mut Call, key: &str) -> Result<()> {
    let hub = call.hub.clone();
    for (name, value) in settings_file::select(&*hub.settings()?, key).map_err(hub::Error::from)? {
        call.reply.line(match name.strip_suffix(".key_hint") {
            Some(table) => format!(
                "{table} has {} saved key.",
                if value == "" { "no" } else { "a" }
            ),
            None => format!("{name} = {value}"),
        });
    }
    let key = key.trim().to_lowercase();
    let is_meant = |name: &str| format!("search.{name}").starts_with(&key);
    let wants_any = PROVIDERS
        .iter()
        .any(|provider| is_meant(provider.facts().name));
    let mut providers = if wants_any {
        hub.providers(call.session).await?
    } else {
        Vec::new()
    };
    providers.retain(|setup| is_meant(setup.name()));
    for setup in providers {
        let health = hub.web.chain.health(&setup);
        let facts = [
            setup.lacks().map(|lack| format!("it lacks {lack}")),
            health
                .last_error
                .map(|(cause, when)| format!("{} s ago it {cause}", when.elapsed().as_secs())),
            health
                .allowance
                .map(|allowance| format!("{} of its allowance is left", allowance.left)),
        ];
        facts.into_iter().flatten().for_each(|fact| {
            call.reply
                .line(format!("{}: {fact}.", setup.provider.facts().label))
        });
    }
    call.reply.summary = Some("Read the settings".into());
    Ok(())
}

async fn set(call: &mut Call, key: &str, value: &str) -> Result<()> {
    if key.trim().to_lowercase().ends_with(".key") {
        return Err(Failure::PersonsSetting("a key".into()));
    }
    let change = Change::new(&call.hub.home.settings(), key, value).map_err(hub::Error::from)?;
    if change.key.starts_with("phone.") || change.key.ends_with(".key_hint") {
        return Err(Failure::PersonsSetting(change.key));
    }
    if change.loosens {
        return call.ask(Question::Setting(change)).await.map(drop);
    }
    call.hub.apply(&change)?;
    call.reply.line(format!(
        "Set {} to {}; it was {}.",
        change.key, change.new, change.old
    ));
    Ok(())
}

async fn test_provider(call: &mut Call, name: &str) -> Result<()> {
    let names = PROVIDERS.map(|provider| provider.facts().name).join(", ");
    let provider = needs(search::provider(name), &format!("one of {names} as key"))?;
    proceed!(
        call.obey_rules(&ToolUse {
            tool: "web_search",
            url: None,
            provider: Some(provider.facts().name)
        })
        .await,
        ()
    );
    let trial = call
        .hub
        .test_provider(provider, None, None)
        .await
        .map_err(|cause| {
            call.reply.line(cause);
            Failure::Told
        })?;
    call.reply.line(format!(
        "{} works: {} results in {} ms.",
        provider.facts().label,
        trial.results.len(),
        trial.took.as_millis()
    ));
    call.reply.page(
        trial
            .results
            .iter()
            .take(3)
            .map(|hit| format!("{} {}", hit.title, hit.url))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    Ok(())
}
