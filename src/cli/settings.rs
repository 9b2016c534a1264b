//! `errand settings`.

use std::io::{self, IsTerminal, Write};

use clap::Subcommand;

use super::{Error, Result, block_on, say};
use crate::mcp::{self, Link};
use crate::store::Home;
use crate::store::settings_file::{self, Change};

#[derive(Subcommand)]
pub enum Command {
    /// Show every setting, or those under a dotted key
    Get { key: Option<String> },
    /// Change one. A change that loosens a protection is confirmed here or on a card
    Set {
        key: String,
        #[arg(allow_hyphen_values = true)]
        value: String,
    },
}

pub fn run(home: &Home, command: Option<Command>) -> Result<()> {
    match command.unwrap_or(Command::Get { key: None }) {
        Command::Get { key } => {
            let key = key.unwrap_or_default();
            match &settings_file::select(&settings_file::load(&home.settings())?, &key)?[..] {
                [(name, value)] if name.len() == key.trim().len() => {
                    say(&value.as_str().map_or_else(|| value.to_string(), String::from))
                }
                entries => entries.iter().try_for_each(|(name, value)| say(&format!("{name} = {value}"))),
            }
        }
        Command::Set { key, value } => {
            let change = Change::new(&home.settings(), &key, &value)?;
            if change.loosens && !(io::stdin().is_terminal() && io::stderr().is_terminal()) {
                block_on(ask_by_card(home, key, value))?;
            } else {
                if change.loosens {
                    confirm(&change)?;
                }
                change.write(&home.settings())?;
            }
            say(&format!("{} = {}", change.key, change.new))
        }
    }
}

fn confirm(Change { key, old, new, .. }: &Change) -> Result<()> {
    write!(io::stderr(), "This loosens a protection. Change {key} from {old} to {new}? [y/N] ")?;
    let answer = io::stdin().lines().next().transpose()?.unwrap_or_default();
    if ["y", "yes"].contains(&&*answer.trim().to_lowercase()) { Ok(()) } else { Err(Error::NotConfirmed) }
}

async fn ask_by_card(home: &Home, key: String, value: String) -> Result<()> {
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(120);
    let link = Link::connect(home).await.ok_or_else(|| mcp::Error::Refused(mcp::NO_CARD.into()))?;
    let answered = tokio::time::timeout(PATIENCE, link.command(mcp::Command::Set { key, value })).await;
    Ok(answered.map_err(|_| {
        mcp::Error::Refused("The person did not answer the card in Errand's window. Nothing was changed.".into())
    })??)
}
