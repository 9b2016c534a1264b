//! The `Browser` domain: the process, its windows and its downloads.

use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub struct GetVersion {}
command!(GetVersion, "Browser.getVersion", Version);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Version {
    /// Such as "Chrome/156.0.1.2".
    pub product: String,
    pub user_agent: String,
}

#[derive(Serialize)]
pub struct Close {}
command!(Close, "Browser.close");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SetDownloadBehavior {
    pub behavior: DownloadBehavior,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub browser_context_id: Option<String>,
    pub download_path: String,
    pub events_enabled: bool,
}
command!(SetDownloadBehavior, "Browser.setDownloadBehavior");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum DownloadBehavior {
    /// Each file is named by its download's id.
    AllowAndName,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CancelDownload {
    pub guid: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub browser_context_id: Option<String>,
}
command!(CancelDownload, "Browser.cancelDownload");

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DownloadWillBegin {
    pub guid: String,
    pub frame_id: String,
    pub suggested_filename: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DownloadProgress {
    pub guid: String,
    pub state: DownloadState,
    pub total_bytes: f64,
    pub received_bytes: f64,
}

#[derive(Deserialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum DownloadState {
    InProgress,
    Completed,
    Canceled,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GetWindowForTarget {
    pub target_id: String,
}
command!(GetWindowForTarget, "Browser.getWindowForTarget", Window);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Window {
    pub window_id: i64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SetWindowBounds {
    pub window_id: i64,
    pub bounds: Bounds,
}
command!(SetWindowBounds, "Browser.setWindowBounds");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Bounds {
    pub window_state: WindowState,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub enum WindowState {
    Normal,
    Minimized,
}
