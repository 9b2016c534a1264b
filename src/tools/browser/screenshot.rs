//! `browser_screenshot`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Browsing;
use crate::browser::{Area, Screenshot};
use crate::hub::Opening;
use crate::tools::arguments::positive;
use crate::tools::{Call, Cost, Failure, Family, Result, Subject, Tool};

#[derive(Deserialize, JsonSchema)]
pub struct BrowserScreenshot {
    r#ref: Option<u32>,
    #[serde(default)]
    full_page: bool,
    /// Draw the controls' numbers (default true)
    numbers: Option<bool>,
    browser: Option<String>,
}

impl Tool for BrowserScreenshot {
    const NAME: &str = "browser_screenshot";
    const DESCRIPTION: &str =
        "A picture of the viewport, one element or the whole page. The outline is cheaper.";
    const DOING: &str = "Taking a screenshot";
    const FAMILY: Family = Family::Browser;
    const COST: Cost = Cost::Free;
    const SUBJECT: Subject = Subject::CurrentPage;
    const ONLY_READS: bool = true;

    async fn run(self, call: &mut Call) -> Result<()> {
        if !call.hub.settings()?.browser.screenshots {
            return Err(Failure::ScreenshotsOff.into());
        }
        let area = match positive(self.r#ref) {
            Some(number) => Area::Element(number),
            None if self.full_page => Area::Page,
            None => Area::Viewport,
        };
        let with_numbers = self.numbers.unwrap_or(true);

        let mut browsing = Browsing::begin(call, self.browser.as_deref(), Opening::Again).await?;
        browsing.wait_until_readable().await?;
        let screenshot = browsing.access.screenshot(area, with_numbers).await?;

        browsing.show_heading()?;
        browsing.call.reply.line(describe(&screenshot));
        browsing.call.reply.picture = Some(screenshot.jpeg);
        if let Some(target) = screenshot.target {
            browsing
                .call
                .recorder
                .note_single_action("screenshot", target);
        }
        browsing.add_thumbnail();
        browsing.summarise("Took a screenshot of")
    }
}

fn describe(screenshot: &Screenshot) -> String {
    let Screenshot {
        width,
        height,
        top,
        page_height,
        ..
    } = screenshot;
    let cut = if screenshot.is_cut {
        " The picture is cut short."
    } else {
        ""
    };
    format!(
        "{width}×{height} px, from {top:.0} px down a page that is {page_height:.0} px tall.{cut}"
    )
}
