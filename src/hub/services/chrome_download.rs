//! Downloads Chrome for Testing when the person asks, and keeps that copy current.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio_util::sync::CancellationToken;

use crate::browser::install::{self, Error};
use crate::hub::events::Events;
use crate::hub::now;

const WEEK: Duration = Duration::from_secs(7 * 24 * 3_600);
const RECHECK: Duration = Duration::from_secs(1);
/// This file was last changed when Errand last looked for a newer version.
const CHECKED: &str = "checked";

pub struct ChromeDownload {
    folder: PathBuf,
    progress: Mutex<Download>,
    events: Arc<Events>,
}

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

impl ChromeDownload {
    pub fn new(folder: PathBuf, events: Arc<Events>) -> Self {
        install::sweep(&folder);
        Self {
            folder,
            progress: Mutex::default(),
            events,
        }
    }

    pub fn progress(&self) -> Download {
        self.progress.lock().clone()
    }

    /// Installs the newest version that `index` lists, unless a download is running. An older copy
    /// is replaced only while `is_in_use` says no. Call this inside the runtime.
    pub fn start(
        self: &Arc<Self>,
        index: String,
        is_in_use: impl Fn() -> bool + Send + Sync + 'static,
    ) {
        let cancelled = CancellationToken::new();
        let mut progress = self.progress.lock();
        if progress.is_running() {
            return;
        }
        *progress = Download::Running {
            doing: "Looking for the newest Chrome",
            percent: 0,
            cancelled: cancelled.clone(),
        };
        drop(progress);
        self.events.changed();
        let download = self.clone();
        tokio::spawn(async move {
            let result = cancelled
                .run_until_cancelled(download.install(&index, is_in_use))
                .await;
            download.finish(result);
        });
    }

    pub fn cancel(&self) {
        if let Download::Running { cancelled, .. } = self.progress() {
            cancelled.cancel();
        }
    }

    /// Whether a downloaded copy was last checked over a week ago. It then counts as checked now.
    pub fn take_due_update(&self) -> bool {
        let modified = self
            .folder
            .join(CHECKED)
            .metadata()
            .and_then(|file| file.modified());
        let is_due = modified.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > WEEK));
        if is_due {
            let _ = self.mark_checked();
        }
        is_due
    }

    fn mark_checked(&self) -> std::io::Result<()> {
        std::fs::write(self.folder.join(CHECKED), now().to_string())
    }

    async fn install(&self, index: &str, is_in_use: impl Fn() -> bool) -> Result<(), Error> {
        let release = install::latest(index).await?;
        if release.is_in(&self.folder) {
            return Ok(self.mark_checked()?);
        }
        let report_share = |share: f32| {
            let doing = if share < 1. {
                "Downloading Chrome"
            } else {
                "Unpacking Chrome"
            };
            self.report(doing, (share * 100.) as u8);
        };
        let staged = release.stage(&self.folder, report_share).await?;
        self.report("Trying Chrome", 100);
        match install::try_out(&staged.program, &self.folder).await {
            Ok(_) => {}
            Err(crate::browser::Error::Launch(cause)) => return Err(Error::Start(cause)),
            Err(cause) => return Err(Error::Start(cause.to_string())),
        }
        while self.folder.join(CHECKED).exists() && is_in_use() {
            self.report("The new Chrome waits until no browser is open", 100);
            tokio::time::sleep(RECHECK).await;
        }
        staged.put_in_place(&self.folder)?;
        Ok(self.mark_checked()?)
    }

    fn report(&self, new_doing: &'static str, new_percent: u8) {
        if let Download::Running { doing, percent, .. } = &mut *self.progress.lock()
            && (*doing != new_doing || *percent != new_percent)
        {
            *doing = new_doing;
            *percent = new_percent;
            self.events.changed();
        }
    }

    /// There is no result after a cancel.
    fn finish(&self, result: Option<Result<(), Error>>) {
        let ended = match result {
            None => Download::Idle,
            Some(Ok(())) => Download::Current,
            Some(Err(cause)) => {
                let notice = format!("Chrome was not installed, since {cause}.");
                self.events.notify(notice.clone());
                Download::Failed(notice)
            }
        };
        *self.progress.lock() = ended;
        self.events.changed();
    }
}
