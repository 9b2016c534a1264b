//! The `Target` domain: browser contexts, tabs, and the frames and workers inside them.

use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CreateBrowserContext {
    pub proxy_server: String,
    pub proxy_bypass_list: &'static str,
}
command!(
    CreateBrowserContext,
    "Target.createBrowserContext",
    CreatedContext
);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CreatedContext {
    pub browser_context_id: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DisposeBrowserContext {
    pub browser_context_id: String,
}
command!(DisposeBrowserContext, "Target.disposeBrowserContext");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CreateTarget {
    pub url: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub browser_context_id: Option<String>,
    pub new_window: bool,
    pub background: bool,
}
command!(CreateTarget, "Target.createTarget", CreatedTarget);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CreatedTarget {
    pub target_id: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CloseTarget {
    pub target_id: String,
}
command!(CloseTarget, "Target.closeTarget");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SetAutoAttach {
    pub auto_attach: bool,
    pub wait_for_debugger_on_start: bool,
    pub flatten: bool,
    pub filter: Vec<FilterEntry>,
}
command!(SetAutoAttach, "Target.setAutoAttach");

#[derive(Serialize)]
pub struct FilterEntry {
    #[serde(rename = "type")]
    pub kind: &'static str,
}

impl SetAutoAttach {
    /// Attaches to every new target of these kinds. Each is paused, so that it runs no script
    /// before it is set up.
    pub fn paused(kinds: &[&'static str]) -> Self {
        Self {
            auto_attach: true,
            wait_for_debugger_on_start: true,
            flatten: true,
            filter: kinds.iter().map(|kind| FilterEntry { kind }).collect(),
        }
    }
}

/// The event `Target.attachedToTarget`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct AttachedToTarget {
    pub session_id: String,
    pub target_info: TargetInfo,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct TargetInfo {
    pub target_id: String,
    pub opener_id: Option<String>,
    pub browser_context_id: Option<String>,
}

/// The event `Target.detachedFromTarget`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct DetachedFromTarget {
    pub session_id: String,
}

/// Makes a target that has no tab and leaves no history, and that ends with the connection.
#[derive(Serialize)]
pub struct CreateHiddenTarget {
    pub url: &'static str,
    pub hidden: bool,
    pub background: bool,
}
command!(CreateHiddenTarget, "Target.createTarget", CreatedTarget);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AttachToTarget {
    pub target_id: String,
    pub flatten: bool,
}
command!(AttachToTarget, "Target.attachToTarget", Attached);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Attached {
    pub session_id: String,
}

#[derive(Serialize)]
pub struct GetTargets {}
command!(GetTargets, "Target.getTargets", Targets);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Targets {
    pub target_infos: Vec<ListedTarget>,
}

#[derive(Deserialize)]
pub struct ListedTarget {
    #[serde(rename = "type")]
    pub kind: String,
    pub url: String,
}
