//! The page as a PDF.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::overlay::SurveyRequest;
use crate::browser::cdp::page::PrintToPdf;
use crate::browser::{Error, Result, Tab};

impl Tab {
    /// Prints the page as it is, unless it shows a secret. A style for printing may show further
    /// text, so the caller checks the PDF's own.
    pub async fn print_unless_secret(&self) -> Result<Option<Vec<u8>>> {
        let whole_page = SurveyRequest {
            top: -1e7,
            bottom: 1e7,
            numbers: false,
        };
        if self
            .survey(self.top_document().await?, whole_page)
            .await?
            .has_secrets()
        {
            return Ok(None);
        }
        let print = PrintToPdf {
            print_background: true,
            prefer_css_page_size: true,
        };
        let printed = self.race(self.channel.call(print)).await?;
        let pdf = STANDARD.decode(printed.data);
        pdf.map(Some)
            .map_err(|cause| Error::Picture(cause.to_string()))
    }
}
