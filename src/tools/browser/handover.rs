//! `browser_handover`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Browsing;
use crate::guard::address::Endpoint;
use crate::guard::sites::Site;
use crate::hub::{Opening, kinds};
use crate::text::{shorten, squeeze};
use crate::tools::{Call, Cost, Family, Result, Subject, Tool};

const LONGEST_REASON: usize = 1_000;

#[derive(Deserialize, JsonSchema)]
pub struct BrowserHandover {
    /// What the person should do
    reason: String,
    /// Ask them for a sign-in to keep in the vault
    #[serde(default)]
    save_sign_in: bool,
    browser: Option<String>,
}

impl Tool for BrowserHandover {
    const NAME: &str = "browser_handover";
    const DESCRIPTION: &str = "Ask the person to take over the browser: for a login that the \
        vault lacks, a captcha, a code sent to them, or anything that you doubt.";
    const DOING: &str = "Asking for you";
    const FAMILY: Family = Family::Browser;
    const COST: Cost = Cost::Free;
    const SUBJECT: Subject = Subject::CurrentPage;

    async fn run(self, call: &mut Call) -> Result<()> {
        let browsing = Browsing::begin(call, self.browser.as_deref(), Opening::Again).await?;
        let reason = shorten(&squeeze(&self.reason), LONGEST_REASON);
        let address = browsing.access.tab()?.address();
        browsing.call.reply.summary = Some(format!("Asked you: {reason}"));

        let handover = kinds::Handover {
            browser: browsing.id.name.clone(),
            reason,
        };
        match Endpoint::at(&address) {
            Some(endpoint) if self.save_sign_in => {
                let site = Site::of(&endpoint.host);
                browsing
                    .call
                    .ask(kinds::SaveSignIn { handover, site })
                    .await
            }
            _ => browsing.call.ask(handover).await,
        }
    }
}
