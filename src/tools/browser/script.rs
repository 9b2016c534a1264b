//! `browser_script`.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::Value;

use super::Browsing;
use crate::guard::outside::escape_controls;
use crate::hub::Opening;
use crate::tools::arguments::check_length;
use crate::tools::{Call, Cost, Family, Result, Subject, Tool};

const LONGEST_RESULT: usize = 7_000;

#[derive(Deserialize, JsonSchema)]
pub struct BrowserScript {
    code: String,
    browser: Option<String>,
}

impl Tool for BrowserScript {
    const NAME: &str = "browser_script";
    const DESCRIPTION: &str = "Evaluate a JavaScript expression in the page, awaited, and get its \
        value as JSON. Only on the person's own test sites.";
    const DOING: &str = "Running a script";
    const FAMILY: Family = Family::Browser;
    const COST: Cost = Cost::Free;
    const SUBJECT: Subject = Subject::CurrentPage;

    async fn run(self, call: &mut Call) -> Result<()> {
        check_length(Some(&self.code))?;
        let mut browsing = Browsing::begin(call, self.browser.as_deref(), Opening::Again).await?;
        browsing.wait_until_readable().await?;
        let mut mark = browsing.access.mark()?;
        let json = match browsing.access.run_script(&self.code).await {
            Ok(json) => json,
            Err(error) => {
                browsing.recover_from(error).await?;
                return Err(crate::tools::Failure::CutShort.into());
            }
        };
        browsing.settle(&mut mark).await?;

        browsing
            .call
            .set_data(&serde_json::from_str::<Value>(&json).unwrap_or_default());
        let json = browsing.call.hub.redact(browsing.id.session, &json);
        let json = json.cut(LONGEST_RESULT, "… (cut short; return less)");
        browsing.show_heading()?;
        browsing
            .call
            .reply
            .page(escape_controls(json.as_str()).into());
        browsing.add_thumbnail();
        browsing.summarise("Ran a script in")
    }
}
