//! `settings`, with which an agent reads and changes Errand's settings and profiles.

use schemars::JsonSchema;
use serde::Deserialize;

use super::arguments::needs;
use super::stopped::obey_stop;
use super::web::search::WebSearch;
use super::{Call, Cost, Failure, Family, Result, Subject, Tool};
use crate::guard::rules::ToolUse;
use crate::hub::{self, Command, Denial, ProfileCommand, Response};
use crate::search::{self, PROVIDERS, ProviderConfig};
use crate::store::settings_file;

/// How many of a trial's results are shown.
const RESULTS_SHOWN: usize = 3;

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
    const FAMILY: Family = Family::Errand;
    const COST: Cost = Cost::Free;
    const SUBJECT: Subject = Subject::NameAlone;
    const SENSITIVE: &[&str] = &["value"];

    async fn run(self, call: &mut Call) -> Result<()> {
        if !matches!(self.action, Verb::Get | Verb::ListProfiles) {
            obey_stop(call, Self::FAMILY).await?;
        }
        let key = self.key.unwrap_or_default();
        match self.action {
            Verb::Get => get(call, &key).await,
            Verb::Set => set(call, &key, &self.value.unwrap_or_default()).await,
            Verb::TestProvider => test_provider(call, &key).await,
            Verb::ListProfiles => {
                list_profiles(call);
                Ok(())
            }
            Verb::NewProfile => new_profile(call, key).await,
            Verb::DeleteProfile => delete_profile(call, &key).await,
        }
    }
}

async fn get(call: &mut Call, key: &str) -> Result<()> {
    let settings = call.hub.settings()?;
    let selected = settings_file::select(&settings, key).map_err(hub::Error::from)?;
    for (name, value) in selected {
        // The hint is the end of a key, which is not for an agent to see.
        call.reply.line(match name.strip_suffix(".key_hint") {
            Some(table) if value == "" => format!("{table} has no saved key."),
            Some(table) => format!("{table} has a saved key."),
            None => format!("{name} = {value}"),
        });
    }

    let key = key.trim().to_lowercase();
    let is_meant = |provider: &str| format!("search.{provider}").starts_with(&key);
    // Fetching the providers may make the keychain prompt, so that is done only where it is needed.
    if PROVIDERS
        .iter()
        .any(|provider| is_meant(provider.facts().name))
    {
        for config in call.providers().await? {
            if is_meant(config.name()) {
                report_health(call, &config);
            }
        }
    }
    call.reply.summary = Some("Read the settings".into());
    Ok(())
}

fn report_health(call: &mut Call, config: &ProviderConfig) {
    let label = config.provider.facts().label;
    let health = call.hub.providers.chain.health(config);
    if let Some(lack) = config.lacks() {
        call.reply.line(format!("{label}: it lacks {lack}."));
    }
    if let Some((cause, when)) = health.last_error {
        let seconds = when.elapsed().as_secs();
        call.reply
            .line(format!("{label}: {seconds} s ago it {cause}."));
    }
    if let Some(allowance) = health.allowance {
        call.reply.line(format!(
            "{label}: {} of its allowance is left.",
            allowance.left
        ));
    }
}

async fn set(call: &mut Call, key: &str, value: &str) -> Result<()> {
    // A service's key is no setting, and the agent is told where it goes instead.
    if key.trim().to_lowercase().ends_with(".key") {
        return Err(hub::Error::from(Denial::PersonsSetting("a key".into())).into());
    }
    let change = call.hub.prepare_change(key, value)?;
    let line = format!(
        "Set {} to {}; it was {}.",
        change.key, change.new, change.old
    );
    call.execute(Command::Set(change)).await?;
    call.reply.line(line);
    Ok(())
}

async fn test_provider(call: &mut Call, name: &str) -> Result<()> {
    let names = PROVIDERS.map(|provider| provider.facts().name).join(", ");
    let provider = needs(search::provider(name), &format!("one of {names} as key"))?;
    let facts = provider.facts();
    call.obey_rules(&ToolUse::of_provider(WebSearch::NAME, facts.name))
        .await?;

    let test = Command::TestProvider {
        provider,
        address: None,
        key: None,
    };
    let Response::Trial(trial) = call.execute(test).await? else {
        return Err(Failure::Bug.into());
    };
    call.reply.line(format!(
        "{} works: {} results in {} ms.",
        facts.label,
        trial.results.len(),
        trial.took.as_millis()
    ));
    let shown = trial.results.iter().take(RESULTS_SHOWN);
    let lines: Vec<_> = shown
        .map(|hit| format!("{} {}", hit.title, hit.url))
        .collect();
    call.reply.page(lines.join("\n"));
    Ok(())
}

fn list_profiles(call: &mut Call) {
    let profiles = call.hub.profiles.list();
    let names: Vec<_> = profiles
        .iter()
        .map(|profile| format!("\"{}\"", profile.name))
        .collect();
    if names.is_empty() {
        call.reply.line("There are no profiles.");
    } else {
        call.reply.line(format!("Profiles: {}.", names.join(", ")));
    }
}

async fn new_profile(call: &mut Call, name: String) -> Result<()> {
    let create = Command::Profile(ProfileCommand::Create(name));
    let Response::Profile(profile) = call.execute(create).await? else {
        return Err(Failure::Bug.into());
    };
    call.reply
        .line(format!("Made the profile \"{}\".", profile.name));
    Ok(())
}

async fn delete_profile(call: &mut Call, name: &str) -> Result<()> {
    let profile = call.hub.profiles.named(name).map_err(hub::Error::from)?;
    call.execute(Command::Profile(ProfileCommand::Delete(profile)))
        .await?;
    Ok(())
}
