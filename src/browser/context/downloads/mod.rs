//! Follows each download from its start until it is saved or discarded.
//!
//! Chromium writes it to a folder of its own, under its id. Only one that is whole, within the
//! limits and allowed goes on into the session's folder.

mod saving;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;
use std::{fs, thread};

use parking_lot::Mutex;

use self::saving::{Saved, save};
use super::Browser;
use crate::browser::cdp::Event;
use crate::browser::cdp::browser::{
    CancelDownload, DownloadProgress, DownloadState, DownloadWillBegin,
};
use crate::guard::address::Endpoint;
use crate::guard::downloads::{SMALLEST_BYTES, Verdict};
use crate::guard::files;

const LARGEST_BYTES: u64 = 2_000_000_000;
/// This counts those that wait for the person apart from those that are under way.
const MOST_AT_ONCE: usize = 50;
const LATEST_KEPT: usize = 5;

#[derive(Default)]
pub struct Downloads {
    /// Those that have been neither saved nor discarded to the end, by their ids.
    open: Mutex<HashMap<String, Download>>,
    /// The site whose downloads wait for the person's answer.
    asking_site: Mutex<Option<String>>,
    /// Where the latest ones were saved, newest first.
    latest: Mutex<Vec<PathBuf>>,
    last: Mutex<Option<Result<PathBuf, String>>>,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct RunningDownload {
    pub name: String,
    pub received_bytes: u64,
    /// This is no more than what has come, if the server has not said.
    pub bytes: u64,
}

#[derive(Clone)]
struct Download {
    name: String,
    standing: Standing,
    /// The largest size that Chromium has given for it.
    bytes: u64,
    received_bytes: u64,
    /// How much of the session's quota it holds.
    charged_bytes: u64,
    /// Chromium has finished writing it.
    is_complete: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    Allowed,
    /// It began while the person drove. It takes none of the quota, and the agent is not told of it.
    PersonsOwn,
    /// It stays in Chromium's folder until the person has answered.
    Held,
    /// It has been cancelled, but may still complete and leave a file to delete.
    Discarded,
}

#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error("it was cut off")]
    CutOff,
    #[error("it is over 2 GB")]
    TooLarge,
    #[error("too many downloads are running")]
    TooMany,
    #[error("this session's downloads would pass the {0} MB of browser.max_download_mb")]
    OverQuota(u64),
}

impl Downloads {
    /// The names of those that an agent's step waits for.
    pub fn running_names(&self) -> Vec<String> {
        let open = self.open.lock();
        open.values()
            .filter(|download| download.standing == Standing::Allowed)
            .map(|download| download.name.clone())
            .collect()
    }

    /// This has the person's own too.
    pub fn running(&self) -> Vec<RunningDownload> {
        let open = self.open.lock();
        let wanted = open.values().filter(|download| {
            matches!(download.standing, Standing::Allowed | Standing::PersonsOwn)
        });
        let mut running = Vec::from_iter(wanted.map(|download| RunningDownload {
            name: download.name.clone(),
            received_bytes: download.received_bytes,
            bytes: download.bytes,
        }));
        running.sort();
        running
    }

    pub fn last(&self) -> Option<Result<PathBuf, String>> {
        self.last.lock().clone()
    }

    pub fn latest(&self) -> Vec<PathBuf> {
        self.latest.lock().clone()
    }

    fn remember(&self, path: PathBuf) {
        *self.last.lock() = Some(Ok(path.clone()));
        let mut latest = self.latest.lock();
        latest.insert(0, path);
        latest.truncate(LATEST_KEPT);
    }
}

impl Browser {
    /// Names the site that has started more downloads than it may without a press, if one has.
    pub fn site_with_held_downloads(&self) -> Option<String> {
        self.downloads.asking_site.lock().clone()
    }

    pub fn save_held_downloads(self: &Arc<Self>) {
        self.settle_held(|id, download| {
            download.standing = Standing::Allowed;
            if download.is_complete {
                self.start_saving(id, download);
            }
        });
    }

    /// Those that the page goes on to start are discarded too.
    pub fn refuse_held_downloads(&self) {
        self.shared.download_gate.lock().note_refusal();
        self.settle_held(|id, download| self.discard(id, download));
    }

    fn settle_held(&self, settle: impl Fn(&str, &mut Download)) {
        let mut open = self.downloads.open.lock();
        for (id, download) in open.iter_mut() {
            if download.standing == Standing::Held {
                settle(id, download);
            }
        }
        open.retain(|_, download| !download.is_over());
        self.downloads.asking_site.lock().take();
        self.shared.notify();
    }

    /// A profile's Chromium outlives this browser, and would go on downloading with no limit.
    pub(super) fn discard_unfinished_downloads(&self) {
        for (id, download) in self.downloads.open.lock().iter_mut() {
            if !download.is_complete || download.standing == Standing::Held {
                self.discard(id, download);
            }
        }
    }

    /// Says whether the download comes from one of this browser's tabs.
    pub(in crate::browser) fn claim_download(&self, beginning: &DownloadWillBegin) -> bool {
        let tabs = self.open_tabs();
        let Some(tab) = tabs.iter().find(|tab| tab.has_frame(&beginning.frame_id)) else {
            return false;
        };
        // The file itself gets the redacted name, so that the agent can use the path that it is told.
        let name = self
            .shared
            .session
            .secrets
            .redact(&beginning.suggested_filename);

        // The lock is held throughout, so that a step that waits for downloads never sees this one
        // as neither coming nor running.
        let mut open = self.downloads.open.lock();
        let mut state = tab.state.lock();
        state.download_requested = None;
        state.load.became_download |= tab.id == beginning.frame_id;
        let site = Endpoint::at(&state.address).map(|endpoint| endpoint.host.to_string());
        drop(state);

        let id = beginning.guid.clone();
        let standing = self.standing_of_new_download();
        let mut download = Download::new(name.as_str(), standing);
        let alike = open.values().filter(|other| other.standing == standing);
        if standing == Standing::Discarded {
            self.discard(&id, &mut download);
        } else if alike.count() >= MOST_AT_ONCE {
            self.fail(&id, &mut download, Failure::TooMany);
        } else if standing == Standing::Held {
            let site = site.unwrap_or("a page".into());
            self.downloads.asking_site.lock().get_or_insert(site);
        }
        open.insert(id, download);
        self.shared.notify();
        true
    }

    /// A download whose frame has gone already belongs to no browser, and so has no limit. Every
    /// browser cancels it, since only the one with the right context can.
    pub(in crate::browser) fn discard_stray_download(&self, beginning: &DownloadWillBegin) {
        let mut download = Download::new("", Standing::Discarded);
        self.discard(&beginning.guid, &mut download);
        self.downloads
            .open
            .lock()
            .insert(beginning.guid.clone(), download);
    }

    fn standing_of_new_download(&self) -> Standing {
        if self.shared.person_drives() {
            return Standing::PersonsOwn;
        }
        if self.shared.session.download_quota.lock().needs_no_press {
            return Standing::Allowed;
        }
        match self.shared.download_gate.lock().judge(Instant::now()) {
            Verdict::Pass => Standing::Allowed,
            Verdict::Ask => Standing::Held,
            Verdict::Refuse => Standing::Discarded,
        }
    }

    pub(super) fn on_download_progress(self: &Arc<Self>, event: &Event<'_>) {
        let Some(progress) = event.read::<DownloadProgress>() else {
            return;
        };
        let id = &progress.guid;
        let mut open = self.downloads.open.lock();
        let Some(download) = open.get_mut(id).filter(|download| !download.is_complete) else {
            return;
        };

        download.is_complete = progress.state != DownloadState::InProgress;
        if download.standing == Standing::Discarded {
            self.delete_staged(id, download);
        } else if let Err(failure) = self.check_progress(download, &progress) {
            self.fail(id, download, failure);
        } else if download.is_complete && download.standing != Standing::Held {
            self.start_saving(id, download);
        }
        if download.is_over() {
            open.remove(id);
        }
    }

    /// Charges the session for the bytes that have come or been announced.
    fn check_progress(
        &self,
        download: &mut Download,
        progress: &DownloadProgress,
    ) -> Result<(), Failure> {
        let received_bytes = progress.received_bytes as u64;
        let total_bytes = progress.total_bytes as u64;
        download.received_bytes = received_bytes;
        download.bytes = download.bytes.max(total_bytes).max(received_bytes);

        // Chromium calls a download complete even if the server sent less than it had announced.
        let is_short = download.is_complete && received_bytes < download.bytes;
        if progress.state == DownloadState::Canceled || is_short {
            return Err(Failure::CutOff);
        }
        if download.bytes > LARGEST_BYTES {
            return Err(Failure::TooLarge);
        }
        if download.standing == Standing::PersonsOwn {
            return Ok(());
        }

        let due_bytes = download.bytes.max(SMALLEST_BYTES);
        let mut quota = self.shared.session.download_quota.lock();
        if !quota.take(due_bytes - download.charged_bytes) {
            return Err(Failure::OverQuota(quota.most_bytes / 1_000_000));
        }
        download.charged_bytes = due_bytes;
        Ok(())
    }

    fn fail(&self, id: &str, download: &mut Download, failure: Failure) {
        let news = format!("The download of \"{}\" failed: {failure}.", download.name);
        *self.downloads.last.lock() = Some(Err(news.clone()));
        if download.standing == Standing::Allowed {
            self.shared.add_news(news);
        }
        self.discard(id, download);
    }

    fn discard(&self, id: &str, download: &mut Download) {
        download.standing = Standing::Discarded;
        let charged_bytes = std::mem::take(&mut download.charged_bytes);
        let quota = &self.shared.session.download_quota;
        quota.lock().give_back(charged_bytes);
        self.shared.chromium.root.send(CancelDownload {
            guid: id.into(),
            browser_context_id: self.context_id.clone(),
        });
        self.delete_staged(id, download);
    }

    /// Chromium itself deletes a download that is cancelled before it is complete.
    fn delete_staged(&self, id: &str, download: &Download) {
        if download.is_complete {
            let staged = self.shared.chromium.staging.join(id);
            thread::spawn(move || fs::remove_file(staged));
        }
    }

    /// Copying may take long, and the caller may be the thread that reads Chromium's events.
    fn start_saving(self: &Arc<Self>, id: &str, download: &Download) {
        let browser = self.clone();
        let id = id.to_owned();
        let download = download.clone();
        thread::spawn(move || browser.finish_download(&id, &download));
    }

    fn finish_download(&self, id: &str, download: &Download) {
        let staged = self.shared.chromium.staging.join(id);
        let folder = &self.shared.session.folder;
        let name = &download.name;
        let news = match save(&staged, &folder.join("downloads"), name) {
            Ok(Saved { path, bytes }) => {
                self.downloads.remember(path.clone());
                format!("Downloaded {} ({bytes} bytes).", path.display())
            }
            Err(cause) => {
                let news = format!(
                    "The download of \"{name}\" could not be saved in {}: {cause}.",
                    folder.display()
                );
                *self.downloads.last.lock() = Some(Err(news.clone()));
                news
            }
        };
        let _ = fs::remove_file(staged);

        if download.standing == Standing::Allowed {
            self.shared.add_news(news);
        }
        self.downloads.open.lock().remove(id);
        self.shared.notify();
    }
}

impl Download {
    fn new(suggested_name: &str, standing: Standing) -> Self {
        Self {
            name: files::safe_name(suggested_name),
            standing,
            bytes: 0,
            received_bytes: 0,
            charged_bytes: 0,
            is_complete: false,
        }
    }

    /// Whether nothing is left to do for it.
    fn is_over(&self) -> bool {
        self.standing == Standing::Discarded && self.is_complete
    }
}
