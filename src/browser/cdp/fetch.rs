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

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct FulfillRequest {
    request_id: String,
    response_code: u16,
    response_headers: [Header; 2],
    body: &'static str,
}
command!(FulfillRequest, "Fetch.fulfillRequest");

#[derive(Serialize)]
struct Header {
    name: &'static str,
    value: &'static str,
}

impl FulfillRequest {
    /// Answers in the site's place, so that the request never leaves the browser.
    pub fn with_empty_page(request_id: String) -> Self {
        let headers = [("Content-Type", "text/html"), ("Cache-Control", "no-store")];
        Self {
            request_id,
            response_code: 200,
            response_headers: headers.map(|(name, value)| Header { name, value }),
            body: "",
        }
    }
}
