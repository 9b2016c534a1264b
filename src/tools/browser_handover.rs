use schemars::JsonSchema;
use serde::Deserialize;

use super::browsing::Browsing;
use super::{Call, Result, Tool};
use crate::guard::address::Endpoint;
use crate::guard::sites::Site;
use crate::hub::{Opening, Question};

const LONGEST_REASON: usize = 400;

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
    const DESCRIPTION: &str = "Ask the person to take over the browser: for a login that the vault lacks, a captcha, a code sent to them, or anything that you doubt.";
    const DOING: &str = "Asking for the person";

    async fn run(self, call: &mut Call) -> Result<()> {
        let browsing = Browsing::begin(call, self.browser.as_deref(), Opening::Again).await?;
        let reason = crate::text::squeeze(&self.reason)
            .chars()
            .take(LONGEST_REASON)
            .collect::<String>();
        let endpoint = Endpoint::at(&browsing.turn.tab()?.heading().1);
        browsing.call.reply.summary = Some(format!("Asked you: {reason}"));
        let browser = browsing.id.name.clone();
        let question = match endpoint.filter(|_| self.save_sign_in) {
            Some(endpoint) => Question::SaveSignIn {
                browser,
                reason,
                site: Site::of(&endpoint.host),
            },
            None => Question::Handover { browser, reason },
        };
        browsing.call.ask(question).await.map(drop)
    }
}
