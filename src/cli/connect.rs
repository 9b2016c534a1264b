//! `errand connect`: registers Errand with an agent, or prints the configuration for any other.

use super::{Error, Result, say};
use crate::agent::connect;

pub async fn run(typed: Option<String>) -> Result<()> {
    let Some(typed) = typed else {
        return say(&format!("{:#}", connect::configuration()?));
    };
    let agent = connect::named(&typed).ok_or(Error::UnknownAgent(typed))?;
    connect::connect(agent).await?;
    say(&format!(
        "{} has Errand's tools from its next start.",
        agent.label
    ))
}
