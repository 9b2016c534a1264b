//! `browser_screenshot`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Browsing;
use crate::browser::{Area, ImageFormat, Screenshot};
use crate::guard::secrets::MASK;
use crate::hub::Opening;
use crate::store::saved_files::Place;
use crate::tools::arguments::positive;
use crate::tools::{Call, Cost, Failure, Family, Result, Subject, Tool};
use crate::{picture, read};

#[derive(Deserialize, JsonSchema)]
pub struct BrowserScreenshot {
    r#ref: Option<u32>,
    #[serde(default)]
    full_page: bool,
    /// Draw the controls' numbers (default true)
    numbers: Option<bool>,
    /// A .png or .jpg file, or .pdf to print the page
    save: Option<String>,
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
        let place = call
            .place_to_save(self.save.as_deref(), &["png", "jpg", "jpeg", "pdf"])
            .await?;
        // A file is for people, who have no use for the numbers.
        let with_numbers = self.numbers.unwrap_or(place.is_none());

        let mut browsing = Browsing::begin(call, self.browser.as_deref(), Opening::Again).await?;
        browsing.wait_until_readable().await?;
        let screenshot = match &place {
            Some(place) if place.is_of_kind("pdf") => return browsing.print(place).await,
            Some(place) if place.is_of_kind("png") => {
                browsing
                    .access
                    .picture_as(ImageFormat::Png, area, with_numbers)
                    .await?
            }
            Some(_) => browsing.access.picture(area, with_numbers).await?,
            None => browsing.access.screenshot(area, with_numbers).await?,
        };

        browsing.show_heading()?;
        browsing.call.reply.line(describe(&screenshot));
        match place {
            Some(place) => {
                browsing.call.save(&place, screenshot.file).await?;
                browsing.call.reply.line(format!("Saved {}.", place.name));
            }
            None => browsing.call.reply.picture = Some(screenshot.file),
        }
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

impl Browsing<'_> {
    /// Text cannot be taken out of a PDF, so a page with a secret is saved as its painted picture.
    async fn print(&mut self, place: &Place) -> Result<()> {
        let name = &place.name;
        let (pdf, line) = match self.print_without_secrets().await? {
            Some(pdf) => (pdf, format!("Printed the page to {name}.")),
            None => {
                let shot = self.access.picture(Area::Page, false).await?;
                let line = format!(
                    "The page may show a secret, so {name} holds its picture, with any painted over. {}",
                    describe(&shot)
                );
                (picture::pdf_of(&shot.file, shot.width, shot.height), line)
            }
        };
        self.call.save(place, pdf).await?;
        self.call.reply.line(line);
        self.show_heading()?;
        self.add_thumbnail();
        self.summarise("Printed")
    }

    async fn print_without_secrets(&self) -> Result<Option<Vec<u8>>> {
        let tab = self.access.tab()?;
        let (Some(pdf), Ok(address)) = (tab.print_unless_secret().await?, tab.address().parse())
        else {
            return Ok(None);
        };
        let Ok(printed) = read::read_pdf(pdf.clone(), &address).await else {
            return Ok(None);
        };
        let text = self.call.hub.redact(self.id.session, &printed.content);
        Ok((!text.as_str().contains(MASK)).then_some(pdf))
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
