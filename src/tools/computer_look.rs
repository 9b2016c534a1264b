use std::sync::Arc;

use parking_lot::Mutex;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Call, Failure, Result, Tool};
use crate::computer::{self, Desk, Grant, Look};
use crate::hub::Access;
use crate::picture;
use crate::store::history::PictureKind;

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
        let corners = self.zoom.filter(|zoom| !zoom.is_empty()).map(<[f64; 4]>::try_from).transpose();
        let zoom = corners.map_err(|_| Failure::Arguments("zoom takes [x0, y0, x1, y1]".into()))?;
        let look = Look {
            display: self.display.filter(|display| *display > 0),
            zoom,
            picture: self.picture.unwrap_or(true),
            settled: false,
        };
        let (grant, desk) = call.computer().await?;
        call.reply.summary =
            Some(if zoom.is_some() { "Zoomed in on the screen" } else { "Looked at the screen" }.into());
        call.show_screen(look, &grant, desk).await
    }
}

impl Call {
    pub(super) async fn computer(&mut self) -> Result<(Grant, Arc<Mutex<Desk>>)> {
        match self.hub.computer(self.session).await? {
            Access::Granted { grant, desk } => Ok((grant, desk)),
            Access::Needs(question) => self.ask(question).await.and(Err(Failure::Told)),
        }
    }

    pub(super) async fn show_screen(&mut self, look: Look, grant: &Grant, desk: Arc<Mutex<Desk>>) -> Result<()> {
        let settings = self.hub.settings()?;
        let looking = tokio::task::spawn_blocking(move || desk.lock().look(look, &settings.computer.never_apps));
        let sight = looking.await.map_err(|_| Failure::Cancelled)??;
        if !grant.is_valid() {
            return Err(computer::Error::Stopped.into());
        }
        if let Some(shown) = sight.picture {
            let (width, height) = shown.image.dimensions();
            let coordinates = if look.zoom.is_some() {
                "zoomed; x and y still mean the whole picture"
            } else {
                "grey areas are hidden from you"
            };
            self.reply
                .line(format!("Display {} of {}, {width}×{height} px ({coordinates}).", shown.display, shown.displays));
            self.reply.picture = Some(shown.jpeg);
            let thumbnail =
                async move { tokio::task::spawn_blocking(move || picture::thumbnail(&shown.image)).await.ok()?.ok() };
            self.thumbnail = Some((PictureKind::Computer, Box::pin(thumbnail)));
        }
        let (outline, remark) = match sight.outline {
            Ok((outline, is_cut)) => (outline, is_cut.then(|| "The outline is cut short.".to_owned())),
            Err(cause) => (String::new(), Some(format!("There is no outline: {cause}."))),
        };
        self.reply.screen(format!("Front window: {}\n{outline}Open windows: {}", sight.front, sight.apps.join(", ")));
        remark.into_iter().for_each(|remark| self.reply.line(remark));
        Ok(())
    }
}
