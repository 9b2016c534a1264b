//! The `Network` domain, whose events tell of requests.

use serde::{Deserialize, Serialize};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Enable {
    pub max_total_buffer_size: u32,
    pub max_resource_buffer_size: u32,
    pub max_post_data_size: u32,
}
command!(Enable, "Network.enable");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GetResponseBody {
    pub request_id: String,
}
command!(GetResponseBody, "Network.getResponseBody", ResponseBody);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ResponseBody {
    pub body: String,
    pub base64_encoded: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct GetRequestPostData {
    pub request_id: String,
}
command!(GetRequestPostData, "Network.getRequestPostData", PostData);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct PostData {
    pub post_data: String,
    #[serde(default)]
    pub base64_encoded: bool,
}

#[derive(Serialize)]
pub struct SetBypassServiceWorker {
    pub bypass: bool,
}
command!(SetBypassServiceWorker, "Network.setBypassServiceWorker");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct DeleteCookies {
    pub name: String,
    pub domain: String,
    pub path: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<serde_json::Value>,
}
command!(DeleteCookies, "Network.deleteCookies");
