//! Downloads Chrome for Testing when the person asks, and keeps that copy current.

use std::sync::Arc;
use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::Hub;
use crate::browser::install::{self, Error};

const WEEK: Duration = Duration::from_secs(7 * 24 * 3_600);
/// Its time of change is that of the last look for a newer version.
const CHECKED: &str = "checked";

#[derive(Debug, Clone, Default)]
pub enum Download {
    #[default]
    Idle,
    Running {
        doing: &'static str,
        percent: u8,
        cancelled: CancellationToken,
    },
    /// The newest version is in place.
    Current,
    Failed(String),
}

impl Download {
    pub fn is_running(&self) -> bool {
        matches!(self, Self::Running { .. })
    }
}

impl Hub {
    /// Also looks for a newer version than the one that is there.
    pub fn download_chrome(self: &Arc<Self>) {
        let (hub, cancelled) = (self.clone(), CancellationToken::new());
        let running = Download::Running {
            doing: "Looking for the newest Chrome",
            percent: 0,
            cancelled: cancelled.clone(),
        };
        if self.change(|state| {
            state.download.is_running()
                || std::mem::replace(&mut state.download, running).is_running()
        }) {
            return;
        }
        self.runtime.spawn(async move {
            let ended = match cancelled.run_until_cancelled(hub.install_chrome()).await {
                None => Download::Idle,
                Some(Ok(())) => Download::Current,
                Some(Err(cause)) => {
                    Download::Failed(format!("Chrome was not installed, since {cause}."))
                }
            };
            if let Download::Failed(cause) = &ended {
                hub.notify(cause.clone());
            }
            hub.change(|state| state.download = ended);
        });
    }

    pub fn cancel_download(&self) {
        if let Download::Running { cancelled, .. } = &self.state.lock().download {
            cancelled.cancel();
        }
    }

    pub(super) fn update_chrome_if_due(self: &Arc<Self>) {
        let age = self
            .home
            .downloaded_chrome()
            .join(CHECKED)
            .metadata()
            .ok()
            .and_then(|file| file.modified().ok()?.elapsed().ok());
        if age.is_some_and(|age| age > WEEK) {
            let _ = std::fs::write(
                self.home.downloaded_chrome().join(CHECKED),
                super::now().to_string(),
            );
            self.download_chrome();
        }
    }

    async fn install_chrome(&self) -> Result<(), Error> {
        let (downloads, index) = (
            self.home.downloaded_chrome(),
            self.state
                .lock()
                .settings
                .good
                .browser
                .download_index
                .clone(),
        );
        let release = install::latest(&index).await?;
        if !release.is_in(&downloads) {
            let staged = release
                .stage(&downloads, |share| {
                    self.report(
                        if share < 1. {
                            "Downloading Chrome"
                        } else {
                            "Unpacking Chrome"
                        },
                        (share * 100.) as u8,
                    )
                })
                .await?;
            self.report("Trying Chrome", 100);
            let tried = install::try_out(&staged.program, &downloads).await;
            tried.map_err(|cause| {
                Error::Start(if let crate::browser::Error::Launch(cause) = cause {
                    cause
                } else {
                    cause.to_string()
                })
            })?;
            while downloads.join(CHECKED).exists()
                && self
                    .state
                    .lock()
                    .slots()
                    .any(|(_, slot)| slot.open.is_some())
            {
                self.report("The new Chrome waits until no browser is open", 100);
                tokio::time::sleep(super::HOUSEKEEPING).await;
            }
            staged.put_in_place(&downloads)?;
        }
        Ok(std::fs::write(
            downloads.join(CHECKED),
            super::now().to_string(),
        )?)
    }

    fn report(&self, now_doing: &'static str, now_at: u8) {
        if let Download::Running { doing, percent, .. } = &mut self.state.lock().download
            && (
                std::mem::replace(doing, now_doing),
                std::mem::replace(percent, now_at),
            ) != (now_doing, now_at)
        {
            self.emit(super::Event::Changed);
        }
    }
}
