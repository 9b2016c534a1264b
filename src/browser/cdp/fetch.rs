//! The `Fetch` domain, which pauses requests until they are let through or refused.

use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Enable {
    pub patterns: Vec<RequestPattern>,
    pub handle_auth_requests: bool,
}
command!(Enable, "Fetch.enable");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RequestPattern {
    /// `None` matches every request.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resource_type: Option<ResourceType>,
}

#[derive(Serialize)]
pub enum ResourceType {
    Document,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ContinueRequest {
    pub request_id: String,
}
command!(ContinueRequest, "Fetch.continueRequest");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FailRequest {
    pub request_id: String,
    pub error_reason: ErrorReason,
}
command!(FailRequest, "Fetch.failRequest");

#[derive(Serialize)]
pub enum ErrorReason {
    BlockedByClient,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ContinueWithAuth {
    pub request_id: String,
    pub auth_challenge_response: AuthResponse,
}
command!(ContinueWithAuth, "Fetch.continueWithAuth");

#[derive(Serialize)]
#[serde(tag = "response")]
pub enum AuthResponse {
    CancelAuth,
    ProvideCredentials { username: String, password: String },
}
