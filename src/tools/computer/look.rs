//! `computer_look`.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{show_screen, take_computer};
use crate::computer::LookRequest;
use crate::tools::arguments::{bad, positive};
use crate::tools::{Call, Cost, Family, Result, Subject, Tool};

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
    const DESCRIPTION: &str = "See the person's screen: a picture, an outline of the front window \
        and the open apps. Look before you act. Prefer the browser for anything on the web.";
    const DOING: &str = "Looking at the screen";
    const FAMILY: Family = Family::Computer;
    const COST: Cost = Cost::Free;
    const SUBJECT: Subject = Subject::NameAlone;
    const ONLY_READS: bool = true;

    async fn run(self, call: &mut Call) -> Result<()> {
        let zoom = match self.zoom.unwrap_or_default()[..] {
            [] => None,
            [x0, y0, x1, y1] => Some([x0, y0, x1, y1]),
            _ => return Err(bad("zoom takes [x0, y0, x1, y1]")),
        };
        let request = LookRequest {
            display: positive(self.display),
            zoom,
            picture: self.picture.unwrap_or(true),
            settled: false,
        };

        let access = take_computer(call).await?;
        let summary = match zoom {
            Some(_) => "Zoomed in on the screen",
            None => "Looked at the screen",
        };
        call.reply.summary = Some(summary.into());
        show_screen(call, &access, request).await
    }
}
