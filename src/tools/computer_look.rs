use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Failure, Result, Tool};
use crate::computer::LookRequest;

#[derive(Deserialize, JsonSchema)]
pub struct ComputerLook {
    /// From 1
    display: Option<usize>,
    /// [x0, y0, x1, y1] of the last picture, at full detail
    zoom: Option<Vec<f64>>,
    /// false: only the outline
    picture: Option<bool>,
}

impl Tool for ComputerLook {
    const NAME: &str = "computer_look";
    const DESCRIPTION: &str = "See the person's screen: a picture, an outline of the front window and the open apps. Look before you act. Prefer the browser for anything on the web.";
    const DOING: &str = "Looking at the screen";
    const ONLY_READS: bool = true;

    async fn run(self, call: &mut Call) -> Result<()> {
        let corners = self
            .zoom
            .filter(|zoom| !zoom.is_empty())
            .map(<[f64; 4]>::try_from)
            .transpose();
        let zoom = corners.map_err(|_| Failure::Arguments("zoom takes [x0, y0, x1, y1]".into()))?;
        let look = LookRequest {
            display: self.display.filter(|display| *display > 0),
            zoom,
            picture: self.picture.unwrap_or(true),
            settled: false,
        };
        let (grant, desk) = call.computer().await?;
        call.reply.summary = Some(
            if zoom.is_some() {
                "Zoomed in on the screen"
            } else {
                "Looked at the screen"
            }
            .into(),
        );
        call.show_screen(look, &grant, desk).await
    }
}
