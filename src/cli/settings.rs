//! `errand settings`: shows and changes settings and keys, whether or not a hub runs.

use std::io::{self, IsTerminal};
use std::time::Duration;

use clap::Subcommand;

use super::terminal::read_line;
use super::{Error, Result, block_on, confirm, is_interactive, say, say_aside};
use crate::guard::Redacted;
use crate::mcp::{self, Link};
use crate::store::service_keys;
use crate::store::settings_file::{self, Change};
use crate::store::{Home, Settings};
use crate::{hub, search};

const TIME_TO_ANSWER: Duration = Duration::from_secs(120);
const MODEL_TABLES: [&str; 2] = ["model", "helper"];

#[derive(Subcommand)]
pub enum Command {
    /// Show every setting, or those under a dotted key
    Get {
        /// Such as browser or browser.on
        key: Option<String>,
    },
    /// Change one. A change that loosens a protection is confirmed here or on a card
    Set {
        /// Such as browser.never_sites
        key: String,
        /// A list may start with + or - to add or take away entries
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
    /// Save a key, read from stdin, in the keychain
    Key {
        /// A search provider, or model or helper
        provider: String,
        /// Remove the saved key instead
        #[arg(long)]
        remove: bool,
    },
}

/// A search provider or a model server, which has a key.
struct Service {
    name: &'static str,
    /// Its table in the settings file.
    table: String,
}

pub fn run(home: &Home, command: Option<Command>) -> Result<()> {
    let loaded = settings_file::load_with_notices(&home.settings())?;
    if let Some(error) = &loaded.dead_rule {
        say_aside(&format!("{error} Until then, agents can do nothing."))?;
    }
    for sentence in &loaded.notices {
        say_aside(sentence)?;
    }
    match command {
        None => get(&loaded.settings, ""),
        Some(Command::Get { key }) => get(&loaded.settings, &key.unwrap_or_default()),
        Some(Command::Set { key, value }) => set(home, key, value),
        Some(Command::Key { provider, remove }) => save_key(home, &provider, remove),
    }
}

fn get(settings: &Settings, key: &str) -> Result<()> {
    let entries = settings_file::select(settings, key)?;

    // A key that names one setting, and not its table, gives the bare value for a script to use.
    if let [(_, value)] = &entries[..]
        && settings_file::is_one_setting(key)
    {
        return match value.as_str() {
            Some(text) => say_redacted(text),
            None => say_redacted(&value.to_string()),
        };
    }
    for (name, value) in &entries {
        say_redacted(&format!("{name} = {value}"))?;
    }
    Ok(())
}

fn set(home: &Home, key: String, value: String) -> Result<()> {
    let mut change = Change::new(&home.settings(), &key, &value)?;
    if !change.loosens {
        change = change.write(&home.settings())?;
    } else if is_interactive() && !block_on(can_ask_by_card(home))? {
        confirm_loosening(&change)?;
        change = change.write(&home.settings())?;
    } else {
        block_on(set_by_card(home, key, value))?;
    }
    say_redacted(&format!("{} = {}", change.key, change.new))
}

/// An agent's shell may have a terminal too, so a card comes first where there can be one.
async fn can_ask_by_card(home: &Home) -> Result<bool> {
    Ok(match Link::connect(home).await {
        Some(link) => link.command(mcp::Command::CanAsk).await.is_ok(),
        None => false,
    })
}

fn confirm_loosening(change: &Change) -> Result<()> {
    let Change { key, old, new, .. } = change;
    if !confirm(&format!(
        "This loosens a protection. Change {key} from {old} to {new}?"
    ))? {
        return Err(Error::NotConfirmed);
    }
    Ok(())
}

/// The hub asks the person, and writes the file if they agree.
async fn set_by_card(home: &Home, key: String, value: String) -> Result<()> {
    let link = Link::connect(home).await.ok_or(Error::NobodyToAsk)?;
    say_aside("Waiting for your answer in Errand's window.")?;
    let asking = link.command(mcp::Command::Set { key, value });
    match tokio::time::timeout(TIME_TO_ANSWER, asking).await {
        Ok(result) => Ok(result?),
        Err(_elapsed) => Err(Error::CardUnanswered),
    }
}

fn save_key(home: &Home, typed_name: &str, remove: bool) -> Result<()> {
    let Service { name, table } = service_named(typed_name)?;
    let key = if remove {
        String::new()
    } else {
        read_key(name)?
    };
    let hint = service_keys::save(home, &table, &key).map_err(hub::Error::from)?;
    if hint.is_empty() {
        say(&format!("No key is saved for {name}."))
    } else {
        say(&format!("The key for {name} ({hint}) is in the keychain."))
    }
}

fn service_named(typed: &str) -> Result<Service> {
    let is_typed = |table: &&str| table.eq_ignore_ascii_case(typed.trim());
    if let Some(name) = MODEL_TABLES.into_iter().find(is_typed) {
        return Ok(Service {
            name,
            table: name.into(),
        });
    }
    let provider = search::provider(typed).ok_or_else(|| Error::UnknownProvider(typed.into()))?;
    let name = provider.facts().name;
    Ok(Service {
        name,
        table: format!("search.{name}"),
    })
}

/// The key is read from stdin, so that it is in no shell history or list of processes.
fn read_key(name: &str) -> Result<String> {
    let key = if io::stdin().is_terminal() {
        rpassword::prompt_password(format!("Paste the key for {name}; it does not show: "))?
    } else {
        read_line()?
    };
    if service_keys::tidy(&key).is_empty() {
        return Err(Error::NoKey);
    }
    Ok(key)
}

/// A setting that is an address may hold a password.
fn say_redacted(line: &str) -> Result<()> {
    say(Redacted::sessionless(line).as_str())
}
