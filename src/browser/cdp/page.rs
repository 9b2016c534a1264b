//! The `Page` domain: navigation, scripts, pop-ups and pictures.

use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub struct Enable {}
command!(Enable, "Page.enable");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AddScriptToEvaluateOnNewDocument {
    pub source: &'static str,
    /// `None` is the page's own world.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub world_name: Option<&'static str>,
    #[serde(rename = "includeCommandLineAPI")]
    pub include_command_line_api: bool,
    pub run_immediately: bool,
}
command!(
    AddScriptToEvaluateOnNewDocument,
    "Page.addScriptToEvaluateOnNewDocument"
);

#[derive(Serialize)]
pub struct Navigate {
    pub url: String,
}
command!(Navigate, "Page.navigate");

#[derive(Serialize)]
pub struct GetFrameTree {}
command!(GetFrameTree, "Page.getFrameTree", FrameTree);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct FrameTree {
    /// Its `frame` is that of the event `Page.frameNavigated`.
    pub frame_tree: serde_json::Value,
}

#[derive(Serialize)]
pub struct Reload {}
command!(Reload, "Page.reload");

#[derive(Serialize)]
pub struct StopLoading {}
command!(StopLoading, "Page.stopLoading");

#[derive(Serialize)]
pub struct GetNavigationHistory {}
command!(GetNavigationHistory, "Page.getNavigationHistory", History);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct History {
    pub current_index: isize,
    pub entries: Vec<HistoryEntry>,
}

#[derive(Deserialize)]
pub struct HistoryEntry {
    pub id: i64,
    pub url: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct NavigateToHistoryEntry {
    pub entry_id: i64,
}
command!(NavigateToHistoryEntry, "Page.navigateToHistoryEntry");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HandleJavaScriptDialog {
    pub accept: bool,
    pub prompt_text: String,
}
command!(HandleJavaScriptDialog, "Page.handleJavaScriptDialog");

#[derive(Serialize)]
pub struct SetInterceptFileChooserDialog {
    pub enabled: bool,
}
command!(
    SetInterceptFileChooserDialog,
    "Page.setInterceptFileChooserDialog"
);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CaptureScreenshot {
    pub format: ImageFormat,
    pub quality: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clip: Option<Clip>,
    pub capture_beyond_viewport: bool,
}
command!(CaptureScreenshot, "Page.captureScreenshot", Captured);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PrintToPdf {
    pub print_background: bool,
    #[serde(rename = "preferCSSPageSize")]
    pub prefer_css_page_size: bool,
}
command!(PrintToPdf, "Page.printToPDF", Captured);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum ImageFormat {
    Jpeg,
    Png,
}

#[derive(Serialize)]
pub struct Clip {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
    pub scale: f64,
}

#[derive(Deserialize)]
pub struct Captured {
    /// The picture in base 64.
    pub data: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StartScreencast {
    pub format: ImageFormat,
    pub quality: u8,
    pub max_width: u32,
    pub max_height: u32,
}
command!(StartScreencast, "Page.startScreencast");

#[derive(Serialize)]
pub struct StopScreencast {}
command!(StopScreencast, "Page.stopScreencast");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ScreencastFrameAck {
    pub session_id: i64,
}
command!(ScreencastFrameAck, "Page.screencastFrameAck");
