//! Brings what pages download into the session's folder.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use parking_lot::Mutex;
use serde::Deserialize;

use crate::browser::cdp::Event;
use crate::browser::cdp::browser::CancelDownload;
use crate::browser::{Browser, Tab};
use crate::guard::files;

const LARGEST_BYTES: f64 = 2e9;
const MOST_AT_ONCE: usize = 20;
const LATEST: usize = 5;

#[derive(Default)]
pub struct Downloads {
    /// The name of each one under way.
    running: Mutex<HashMap<String, String>>,
    /// The latest, newest first.
    pub saved: Mutex<Vec<PathBuf>>,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase", default)]
struct Download {
    guid: String,
    frame_id: String,
    suggested_filename: String,
    state: String,
    total_bytes: f64,
    received_bytes: f64,
}

impl Downloads {
    pub fn names(&self) -> Vec<String> {
        self.running.lock().values().cloned().collect()
    }
}

impl Browser {
    pub(in crate::browser) fn hear_of_download(
        self: &Arc<Self>,
        tabs: &[Arc<Tab>],
        event: &Event<'_>,
    ) {
        let Some(download) = event
            .method
            .starts_with("Browser.download")
            .then(|| event.read::<Download>())
            .flatten()
        else {
            return;
        };
        let mut running = self.downloads.running.lock();
        if let Some(asker) = tabs.iter().find(|tab| tab.has_frame(&download.frame_id)) {
            asker.state.lock().download_asked = None;
            running.insert(
                download.guid.clone(),
                files::safe_name(&download.suggested_filename),
            );
            if let Some(tab) = tabs.iter().find(|tab| tab.id == download.frame_id) {
                tab.state.lock().load.became_download = true;
            }
        }
        let Some(name) = running.get(&download.guid).cloned() else {
            return;
        };
        let failure = match &*download.state {
            "completed" => return self.bring_home(download.guid, name),
            "canceled" => "it was cut off",
            _ if download.total_bytes.max(download.received_bytes) > LARGEST_BYTES => {
                "it is over 2 GB"
            }
            _ if running.len() > MOST_AT_ONCE => "too many downloads are running",
            _ => return,
        };
        running.remove(&download.guid);
        let browser_context_id = self.context_id();
        self.shared.chromium.root.send(CancelDownload {
            guid: download.guid,
            browser_context_id,
        });
        self.shared
            .add_news(format!("The download of \"{name}\" failed: {failure}."));
    }

    fn bring_home(self: &Arc<Self>, guid: String, name: String) {
        let browser = self.clone();
        std::thread::spawn(move || {
            let shared = &browser.shared;
            shared.add_news(
                match save(
                    &shared.chromium.staging.join(&guid),
                    &shared.session.folder.join("downloads"),
                    &name,
                ) {
                    Ok((path, bytes)) => {
                        let mut saved = browser.downloads.saved.lock();
                        saved.insert(0, path.clone());
                        saved.truncate(LATEST);
                        format!("Downloaded {} ({bytes} bytes).", path.display())
                    }
                    Err(cause) => format!(
                        "The download of \"{name}\" could not be saved in {}: {cause}.",
                        shared.session.folder.display()
                    ),
                },
            );
            browser.downloads.running.lock().remove(&guid);
            shared.changed.send_replace(());
        });
    }
}

/// Never overwrites, and never follows a link that lies under the name.
fn save(staged: &Path, folder: &Path, name: &str) -> io::Result<(PathBuf, u64)> {
    fs::create_dir_all(folder)?;
    for path in files::numbered_names(name).map(|name| folder.join(name)) {
        match fs::File::create_new(&path) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            file => {
                let bytes = io::copy(&mut fs::File::open(staged)?, &mut file?)?;
                fs::remove_file(staged)?;
                return Ok((path, bytes));
            }
        }
    }
    Err(io::ErrorKind::AlreadyExists.into())
}
