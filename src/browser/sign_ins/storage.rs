//! Reads and writes an origin's local storage and databases.
//!
//! Only a page of that origin can reach them. Each `page` here has its requests answered with an
//! empty page, so that the site hears nothing and none of its scripts runs.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;
use tokio::time::{sleep, timeout};

use crate::browser::Error;
use crate::browser::cdp::Channel;
use crate::browser::cdp::page::Navigate;
use crate::browser::cdp::runtime::EvaluateInPage;

const SCRIPT: &str = include_str!("../../../resources/page/site-storage.js");
const DEADLINE: Duration = Duration::from_secs(10);
const RECHECK: Duration = Duration::from_millis(20);

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SiteStorage {
    pub origin: String,
    local: Vec<Value>,
    databases: Vec<Value>,
    /// How many databases were too large to be a sign-in, or held what cannot be copied.
    pub left_out: usize,
}

impl SiteStorage {
    pub async fn read(page: &Channel, origin: &str) -> Option<Self> {
        let json = run_at(page, origin, "JSON.stringify(await readSiteStorage())").await?;
        serde_json::from_str(json.as_str()?).ok()
    }

    /// Says whether it was written.
    pub async fn write(&self, page: &Channel) -> bool {
        // As a string, a key such as `__proto__` stays a key.
        let json = Value::from(serde_json::to_string(self).unwrap_or_default());
        let call = format!("writeSiteStorage(JSON.parse({json}))");
        run_at(page, &self.origin, &call).await.is_some()
    }

    pub fn is_empty(&self) -> bool {
        self.local.is_empty() && self.databases.is_empty()
    }
}

async fn run_at(page: &Channel, origin: &str, call: &str) -> Option<Value> {
    let work = async {
        page.call(Navigate { url: origin.into() }).await.ok()?;
        // Chromium may answer before the page has taken the last one's place.
        loop {
            match evaluate(page, "location.origin".into()).await {
                Ok(shown) if shown == origin => break,
                Ok(_) | Err(Error::PageChanged) => sleep(RECHECK).await,
                Err(_) => return None,
            }
        }
        let code = format!("(async () => {{\n{SCRIPT}\nreturn {call};\n}})()");
        evaluate(page, code).await.ok()
    };
    timeout(DEADLINE, work).await.ok()?
}

async fn evaluate(page: &Channel, expression: String) -> Result<Value, Error> {
    let evaluation = EvaluateInPage {
        expression,
        object_group: "storage",
        unique_context_id: None,
        await_promise: true,
        repl_mode: false,
        timeout: DEADLINE.as_millis() as u64,
    };
    let evaluated = page.call(evaluation).await?;
    match evaluated.exception_details {
        Some(_) => Err(Error::Protocol("the site's storage refused".into())),
        None => Ok(evaluated.result.value),
    }
}
