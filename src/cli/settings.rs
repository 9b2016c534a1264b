//! `errand settings`.

use std::io::{self, IsTerminal, Write};

use clap::Subcommand;

use super::{Error, Result, block_on, confirm, say};
use crate::guard::Redacted;
use crate::mcp::{self, Link};
use crate::store::Home;
use crate::store::service_keys;
use crate::store::settings_file::{self, Change};
use crate::{hub, search};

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

pub fn run(home: &Home, command: Option<Command>) -> Result<()> {
    settings_file::unknown_keys(&home.settings())
        .iter()
        .try_for_each(|sentence| writeln!(io::stderr(), "{sentence}"))?;
    match command.unwrap_or(Command::Get { key: None }) {
        Command::Get { key } => {
            let key = key.unwrap_or_default();
            match &settings_file::select(&settings_file::load(&home.settings())?, &key)?[..] {
                [(name, value)] if name.len() == key.trim().len() => show(
                    &value
                        .as_str()
                        .map_or_else(|| value.to_string(), String::from),
                ),
                entries => entries
                    .iter()
                    .try_for_each(|(name, value)| show(&format!("{name} = {value}"))),
            }
        }
        Command::Key { provider, remove } => save_key(home, &provider, remove),
        Command::Set { key, value } => {
            let change = Change::new(&home.settings(), &key, &value)?;
            if change.loosens && !super::is_interactive() {
                block_on(ask_by_card(home, key, value))?;
            } else {
                let question = format!(
                    "This loosens a protection. Change {} from {} to {}?",
                    change.key, change.old, change.new
                );
                if change.loosens && !confirm(&question)? {
                    return Err(Error::NotConfirmed);
                }
                change.write(&home.settings())?;
            }
            show(&format!("{} = {}", change.key, change.new))
        }
    }
}

/// The key is read from stdin, so that it is in no shell history or list of processes.
fn save_key(home: &Home, typed_name: &str, remove: bool) -> Result<()> {
    let server = ["model", "helper"]
        .into_iter()
        .find(|table| table.eq_ignore_ascii_case(typed_name.trim()));
    let name = server
        .or(search::provider(typed_name).map(|provider| provider.facts().name))
        .ok_or_else(|| Error::UnknownProvider(typed_name.into()))?;
    let line = match (remove, io::stdin().is_terminal()) {
        (true, _) => String::new(),
        (_, true) => {
            rpassword::prompt_password(format!("Paste the key for {name}; it does not show: "))?
        }
        _ => io::stdin().lines().next().transpose()?.unwrap_or_default(),
    };
    if !remove && service_keys::tidy(&line).is_empty() {
        return Err(Error::NoKey);
    }
    let hint = service_keys::save(
        home,
        &server.map_or_else(|| format!("search.{name}"), String::from),
        &line,
    )
    .map_err(hub::Error::from)?;
    say(&if hint.is_empty() {
        format!("No key is saved for {name}.")
    } else {
        format!("The key for {name} ({hint}) is in the keychain.")
    })
}

/// An address may hold a password.
fn show(line: &str) -> Result<()> {
    say(Redacted::sessionless(line).as_str())
}

async fn ask_by_card(home: &Home, key: String, value: String) -> Result<()> {
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(120);
    let link = Link::connect(home)
        .await
        .ok_or_else(|| mcp::Error::Refused(mcp::NO_CARD.into()))?;
    let answered =
        tokio::time::timeout(PATIENCE, link.command(mcp::Command::Set { key, value })).await;
    Ok(answered.map_err(|_| {
        mcp::Error::Refused(
            "The person did not answer the card in Errand's window. Nothing was changed.".into(),
        )
    })??)
}
