//! What a face shows of a browser.

use std::path::PathBuf;

use super::{Browser, HistoryEnds, RunningDownload};
use crate::browser::{Dialog, Picker, PickerArea};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Status {
    pub tabs: Vec<TabInfo>,
    pub dialogs: Vec<Dialog>,
    /// This is kept up to date only while the person drives.
    pub history_ends: HistoryEnds,
    pub picker: Option<Picker>,
    pub picker_area: Option<PickerArea>,
    /// The person has copied text that no face has taken yet.
    pub has_copied: bool,
    /// The latest downloads, newest first.
    pub downloads: Vec<PathBuf>,
    pub running_downloads: Vec<RunningDownload>,
    /// Where the last download was saved, or the sentence that says why it was not.
    pub last_download: Option<Result<PathBuf, String>>,
    pub site_with_held_downloads: Option<String>,
    pub person_drives: bool,
    pub closed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TabInfo {
    pub title: String,
    pub address: String,
    pub current: bool,
    pub is_loading: bool,
    /// The tab's id and its count of pages. This differs for every page that the browser loads.
    pub page: (String, u32),
}

impl Browser {
    pub fn status(&self) -> Status {
        // The downloads are read first, since their lock is elsewhere taken before a tab's.
        let mut status = Status {
            downloads: self.downloads.latest(),
            running_downloads: self.downloads.running(),
            last_download: self.downloads.last(),
            site_with_held_downloads: self.site_with_held_downloads(),
            person_drives: self.shared.person_drives(),
            closed: self.is_closed(),
            ..Status::default()
        };

        let tabs = self.tabs.lock();
        for tab in &tabs.open {
            let state = tab.state.lock();
            let current = tabs.is_current(tab);
            status.tabs.push(TabInfo {
                title: state.title.clone(),
                address: state.address.clone(),
                current,
                is_loading: state.load.pending.is_some()
                    || (state.load.pages > 0 && !state.load.parsed),
                page: (tab.id.clone(), state.load.pages),
            });
            status.dialogs.extend(state.dialog.clone());
            if current {
                status.history_ends = state.history_ends;
                status.picker = state.picker.clone();
                status.picker_area = state.picker_area;
                status.has_copied = state.copied.is_some();
            }
        }
        status
    }
}

impl Status {
    pub fn current(&self) -> Option<&TabInfo> {
        self.tabs.iter().find(|tab| tab.current)
    }
}
