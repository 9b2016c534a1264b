//! The person's own browsers, by the folders that they keep their data in.

use std::path::PathBuf;

use errand_platform::{SYSTEM, System};
use etcetera::BaseStrategy;
use etcetera::base_strategy::choose_native_strategy;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Source {
    pub name: &'static str,
    /// What Chromium calls its user data directory.
    pub folder: PathBuf,
}

impl Source {
    /// The page that has the browser's own switch. No other program may open it.
    pub fn switch_address(&self) -> &'static str {
        match self.name {
            "Edge" => "edge://inspect/#remote-debugging",
            _ => "chrome://inspect/#remote-debugging",
        }
    }
}

/// Lists the browsers that have been used on this computer. This reads the disk.
pub fn sources() -> Vec<Source> {
    let Ok(base) = choose_native_strategy() else {
        return Vec::new();
    };
    let (parent, folders) = match SYSTEM {
        System::MacOs => (
            base.data_dir(),
            ["Google/Chrome", "Microsoft Edge", "Chromium"],
        ),
        System::Linux => (
            base.config_dir(),
            ["google-chrome", "microsoft-edge", "chromium"],
        ),
        System::Windows => (
            base.cache_dir(),
            [
                "Google/Chrome/User Data",
                "Microsoft/Edge/User Data",
                "Chromium/User Data",
            ],
        ),
    };
    let snap = base.home_dir().join("snap/chromium/common/chromium");
    ["Chrome", "Edge", "Chromium"]
        .into_iter()
        .zip(folders.map(|folder| parent.join(folder)))
        .chain([("Chromium (Snap)", snap)])
        .filter(|(_, folder)| folder.join("Local State").is_file())
        .map(|(name, folder)| Source { name, folder })
        .collect()
}
