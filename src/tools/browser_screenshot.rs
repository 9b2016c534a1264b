use schemars::JsonSchema;
use serde::Deserialize;

use super::browsing::Browsing;
use super::flow::proceed;
use super::{Call, Failure, Result, Tool};
use crate::browser::Area;
use crate::hub::Opening;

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
    const ONLY_READS: bool = true;

    async fn run(self, call: &mut Call) -> Result<()> {
        if !call.hub.settings()?.browser.screenshots {
            return Err(Failure::ScreenshotsOff);
        }
        let area = match self.r#ref.filter(|number| *number > 0) {
            Some(number) => Area::Element(number),
            None if self.full_page => Area::Page,
            None => Area::Viewport,
        };
        let mut browsing = Browsing::begin(call, self.browser.as_deref(), Opening::Again).await?;
        proceed!(browsing.ready().await, ());
        let shot = browsing
            .turn
            .screenshot(area, self.numbers.unwrap_or(true))
            .await?;
        browsing.heading()?;
        let cut = if shot.is_cut {
            " The picture is cut short."
        } else {
            ""
        };
        browsing.call.reply.line(format!(
            "{}×{} px, from {:.0} px down a page that is {:.0} px tall.{cut}",
            shot.width, shot.height, shot.top, shot.page_height
        ));
        browsing.call.reply.picture = Some(shot.jpeg);
        browsing.picture_later();
        browsing.summarise("Took a screenshot of")
    }
}
