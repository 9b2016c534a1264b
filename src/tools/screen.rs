//! What the computer's tools share: getting the computer, and showing its screen.

use std::sync::Arc;

use parking_lot::Mutex;

use super::{Call, Failure, Result};
use crate::computer::{self, LeaseToken, LookRequest, ScreenSession};
use crate::hub::Access;
use crate::picture;
use crate::store::history::PictureKind;

impl Call {
    pub(super) async fn computer(&mut self) -> Result<(LeaseToken, Arc<Mutex<ScreenSession>>)> {
        match self.hub.computer(self.session).await? {
            Access::Granted { grant, desk } => Ok((grant, desk)),
            Access::Needs(question) => self.ask(question).await.and(Err(Failure::Told)),
        }
    }

    pub(super) async fn show_screen(
        &mut self,
        look: LookRequest,
        grant: &LeaseToken,
        desk: Arc<Mutex<ScreenSession>>,
    ) -> Result<()> {
        let settings = self.hub.settings()?;
        let looking = tokio::task::spawn_blocking(move || {
            desk.lock().look(look, &settings.computer.never_apps)
        });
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
            self.reply.line(format!(
                "Display {} of {}, {width}×{height} px ({coordinates}).",
                shown.display, shown.displays
            ));
            self.reply.picture = Some(shown.jpeg);
            let thumbnail = async move {
                tokio::task::spawn_blocking(move || picture::thumbnail(&shown.image))
                    .await
                    .ok()?
                    .ok()
            };
            self.thumbnail = Some((PictureKind::Computer, Box::pin(thumbnail)));
        }
        let (outline, remark) = match sight.outline {
            Ok((outline, is_cut)) => (
                outline,
                is_cut.then(|| "The outline is cut short.".to_owned()),
            ),
            Err(cause) => (
                String::new(),
                Some(format!("There is no outline: {cause}.")),
            ),
        };
        self.reply.screen(format!(
            "Front window: {}\n{outline}Open windows: {}",
            sight.front,
            sight.apps.join(", ")
        ));
        remark
            .into_iter()
            .for_each(|remark| self.reply.line(remark));
        Ok(())
    }
}
