//! Gives files of the session's folder to a page.

use std::path::PathBuf;
use std::time::Duration;

use tokio::time::Instant;

use super::aim::Purpose;
use crate::browser::cdp::dom::{NodeReference, SetFileInputFiles};
use crate::browser::cdp::page::SetInterceptFileChooserDialog;
use crate::browser::{Button, Error, Mark, Result, Tab, Target};
use crate::guard::files::{self, Refusal};

const CHOOSER_DEADLINE: Duration = Duration::from_secs(2);

impl Tab {
    pub(in crate::browser) async fn upload(
        &self,
        target: &Target,
        files: &[PathBuf],
        mark: &mut Mark,
    ) -> Result<String> {
        let paths: Vec<_> = files
            .iter()
            .map(|file| self.clear_upload(file))
            .collect::<Result<_>>()?;
        let (element, control) = self.resolve(target, "upload").await?;
        mark.document = Some(element.document.clone());
        let (channel, field) = if control.role == "file" {
            if control.disabled || (paths.len() > 1 && !control.multiple) {
                return Err(Error::Refused(format!(
                    "{} {}",
                    control.label,
                    if control.disabled {
                        "is disabled"
                    } else {
                        "takes one file"
                    }
                )));
            }
            self.expect(&element, "any").await?;
            let field = NodeReference::ObjectId(self.handle(&element).await?);
            (element.document.channel.clone(), field)
        } else {
            self.state.lock().chooser = None;
            // In a shown window the chooser is otherwise the person's.
            element
                .document
                .channel
                .send(SetInterceptFileChooserDialog { enabled: true });
            self.click_at(
                &self.aim(&element, Purpose::Press).await?,
                Button::Left,
                1,
                &[],
            )
            .await?;
            let chooser = self
                .wait(Instant::now() + CHOOSER_DEADLINE, |state| {
                    state.chooser.take()
                })
                .await?;
            element
                .document
                .channel
                .send(SetInterceptFileChooserDialog {
                    enabled: !self.shared.chromium.launch.show_window,
                });
            let (channel, field) =
                chooser.ok_or_else(|| Error::NoChooser(control.label.clone()))?;
            (channel, NodeReference::BackendNodeId(field))
        };
        let give = SetFileInputFiles::new(&paths, field);
        self.unless_leaving(self.race(channel.call(give))).await?;
        let names: Vec<_> = paths
            .iter()
            .filter_map(|path| path.file_name())
            .map(|name| format!("\"{}\"", name.display()))
            .collect();
        Ok(format!("Gave {} to {}", names.join(", "), control.label))
    }

    fn clear_upload(&self, named: &PathBuf) -> Result<PathBuf> {
        let folder = &self.shared.session.folder;
        let missing = || Refusal::Missing(named.clone(), folder.clone());
        let real_folder = folder.canonicalize().map_err(|_| missing())?;
        let real = folder
            .join(named)
            .canonicalize()
            .ok()
            .filter(|real| real.is_file())
            .ok_or_else(missing)?;
        Ok(files::clear_upload(named, real, &real_folder)?)
    }
}
