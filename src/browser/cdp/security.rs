//! The `Security` domain, which leaves each bad certificate to Errand's decision.

use serde::Serialize;

#[derive(Serialize)]
pub struct Enable {}
command!(Enable, "Security.enable");

#[derive(Serialize)]
pub struct Disable {}
command!(Disable, "Security.disable");

#[derive(Serialize)]
pub struct SetOverrideCertificateErrors {
    pub r#override: bool,
}
command!(
    SetOverrideCertificateErrors,
    "Security.setOverrideCertificateErrors"
);

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct HandleCertificateError {
    pub event_id: i64,
    pub action: CertificateAction,
}
command!(HandleCertificateError, "Security.handleCertificateError");

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum CertificateAction {
    Continue,
    Cancel,
}
