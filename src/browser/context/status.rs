//! What a face shows of a browser.

use std::path::PathBuf;

use super::Browser;
use crate::browser::{Dialog, Picker};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Status {
    pub tabs: Vec<TabInfo>,
    pub dialogs: Vec<Dialog>,
    pub picker: Option<Picker>,
    /// The person has copied text that no face has taken yet.
    pub has_copied: bool,
    /// The latest downloads, newest first.
    pub downloads: Vec<PathBuf>,
    pub site_with_held_downloads: Option<String>,
    pub person_drives: bool,
    pub closed: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TabInfo {
    pub title: String,
    pub address: String,
    pub current: bool,
    /// The tab's id and its count of pages. This differs for every page that the browser loads.
    pub page: (String, u32),
}

impl Browser {
    pub fn status(&self) -> Status {
        let tabs = self.tabs.lock();
        let mut status = Status {
            downloads: self.downloads.latest(),
            site_with_held_downloads: self.site_with_held_downloads(),
            person_drives: self.shared.person_drives(),
            closed: self.is_closed(),
            ..Status::default()
        };

        for tab in &tabs.open {
            let state = tab.state.lock();
            let current = tabs.is_current(tab);
            status.tabs.push(TabInfo {
                title: state.title.clone(),
                address: state.address.clone(),
                current,
                page: (tab.id.clone(), state.load.pages),
            });
            status.dialogs.extend(state.dialog.clone());
            if current {
                status.picker = state.picker.clone();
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
