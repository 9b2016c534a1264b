//! Brings what pages download into the session's folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io, thread};

use parking_lot::Mutex;
use serde::Deserialize;

use super::Browser;
use crate::browser::cdp::Event;
use crate::browser::cdp::browser::CancelDownload;
use crate::guard::files;

const LARGEST_BYTES: f64 = 2e9;
const MOST_AT_ONCE: usize = 20;
const LATEST_KEPT: usize = 5;

#[derive(Default)]
pub struct Downloads {
    /// The file name of each download under way, by its id.
    running: Mutex<HashMap<String, String>>,
    /// Where the latest ones were saved, newest first.
    latest: Mutex<Vec<PathBuf>>,
}

/// The fields of both `Browser.downloadWillBegin` and `Browser.downloadProgress`.
#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct DownloadEvent {
    guid: String,
    frame_id: String,
    suggested_filename: String,
    state: String,
    total_bytes: f64,
    received_bytes: f64,
}

struct Saved {
    path: PathBuf,
    bytes: u64,
}

impl Downloads {
    pub fn running_names(&self) -> Vec<String> {
        self.running.lock().values().cloned().collect()
    }

    pub fn latest(&self) -> Vec<PathBuf> {
        self.latest.lock().clone()
    }

    fn remember(&self, path: PathBuf) {
        let mut latest = self.latest.lock();
        latest.insert(0, path);
        latest.truncate(LATEST_KEPT);
    }
}

impl Browser {
    pub(super) fn on_download(self: &Arc<Self>, event: &Event<'_>) {
        let Some(download) = event.read::<DownloadEvent>() else {
            return;
        };
        let tabs = self.open_tabs();

        // The lock is held throughout, so that a step that waits for downloads never sees this one
        // as neither coming nor running, or as ended before its news is there.
        let mut running = self.downloads.running.lock();
        if let Some(tab) = tabs.iter().find(|tab| tab.has_frame(&download.frame_id)) {
            let name = files::safe_name(&download.suggested_filename);
            running.insert(download.guid.clone(), name);

            let mut state = tab.state.lock();
            state.download_requested = None;
            state.load.became_download |= tab.id == download.frame_id;
        }
        let Some(name) = running.get(&download.guid).cloned() else {
            return;
        };

        if download.state == "completed" {
            // Copying may take long, and this thread has to go on reading Chromium's events.
            let browser = self.clone();
            thread::spawn(move || browser.finish_download(&download.guid, &name));
        } else if let Some(failure) = download.failure(running.len()) {
            running.remove(&download.guid);
            self.shared.chromium.root.send(CancelDownload {
                guid: download.guid,
                browser_context_id: self.context_id.clone(),
            });
            self.shared
                .add_news(format!("The download of \"{name}\" failed: {failure}."));
        }
    }

    fn finish_download(&self, guid: &str, name: &str) {
        let staged = self.shared.chromium.staging.join(guid);
        let folder = &self.shared.session.folder;
        let news = match save(&staged, &folder.join("downloads"), name) {
            Ok(Saved { path, bytes }) => {
                self.downloads.remember(path.clone());
                format!("Downloaded {} ({bytes} bytes).", path.display())
            }
            Err(cause) => format!(
                "The download of \"{name}\" could not be saved in {}: {cause}.",
                folder.display()
            ),
        };

        self.shared.add_news(news);
        self.downloads.running.lock().remove(guid);
        self.shared.notify();
    }
}

impl DownloadEvent {
    /// Why the download cannot go on, given how many are running.
    fn failure(&self, running: usize) -> Option<&'static str> {
        if self.state == "canceled" {
            Some("it was cut off")
        } else if self.total_bytes.max(self.received_bytes) > LARGEST_BYTES {
            Some("it is over 2 GB")
        } else if running > MOST_AT_ONCE {
            Some("too many downloads are running")
        } else {
            None
        }
    }
}

/// Never overwrites a file, and never follows a link that lies under the name.
fn save(staged: &Path, folder: &Path, name: &str) -> io::Result<Saved> {
    fs::create_dir_all(folder)?;
    for numbered_name in files::numbered_names(name) {
        let path = folder.join(numbered_name);
        let mut file = match fs::File::create_new(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => continue,
            created => created?,
        };
        let bytes = io::copy(&mut fs::File::open(staged)?, &mut file)?;
        fs::remove_file(staged)?;
        return Ok(Saved { path, bytes });
    }
    Err(io::ErrorKind::AlreadyExists.into())
}
