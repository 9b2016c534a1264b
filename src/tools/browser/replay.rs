//! Gives a routine's step the numbers of its targets.

use std::time::Duration;

use serde_json::Value;

use super::Browsing;
use crate::hub::Opening;
use crate::locator::Locator;
use crate::tools::{Call, Result};

const TIME_FOR_A_TARGET: Duration = Duration::from_secs(10);

/// What a routine's step has beyond a call's arguments.
#[derive(Debug, Clone, Default)]
pub struct Replay {
    pub target: Option<Locator>,
    pub destination: Option<Locator>,
    pub checked: Option<bool>,
    /// Nobody reads the reply of most steps, and an outline takes time.
    pub wants_page: bool,
}

pub async fn number_targets(call: &mut Call, arguments: &mut Value) -> Result<()> {
    let Some(Replay {
        target,
        destination,
        ..
    }) = call.replay.clone()
    else {
        return Ok(());
    };
    let arguments = match arguments.get("steps") {
        Some(_) => &mut arguments["steps"][0],
        None => arguments,
    };
    for (name, locator) in [("ref", target), ("to_ref", destination)] {
        if let Some(locator) = locator {
            let mut browsing = Browsing::begin(call, None, Opening::Again).await?;
            arguments[name] = browsing.number_of(&locator).await?.into();
        }
    }
    Ok(())
}

impl Browsing<'_> {
    async fn number_of(&mut self, locator: &Locator) -> Result<u32> {
        self.add_thumbnail();
        loop {
            self.wait_until_readable().await?;
            match self
                .access
                .wait_for_target(locator, TIME_FOR_A_TARGET)
                .await
            {
                Ok(number) => return Ok(number),
                Err(error) => self.recover_from(error).await?,
            }
        }
    }
}
