//! The `Emulation` domain: the size, focus and user agent that a page sees.

use serde::Serialize;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SetDeviceMetricsOverride {
    pub width: u16,
    pub height: u16,
    pub device_scale_factor: f64,
    pub mobile: bool,
}
command!(
    SetDeviceMetricsOverride,
    "Emulation.setDeviceMetricsOverride"
);

#[derive(Serialize)]
pub struct ClearDeviceMetricsOverride {}
command!(
    ClearDeviceMetricsOverride,
    "Emulation.clearDeviceMetricsOverride"
);

#[derive(Serialize)]
pub struct SetFocusEmulationEnabled {
    pub enabled: bool,
}
command!(
    SetFocusEmulationEnabled,
    "Emulation.setFocusEmulationEnabled"
);

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SetUserAgentOverride {
    pub user_agent: String,
    pub user_agent_metadata: UserAgentMetadata,
}
command!(SetUserAgentOverride, "Emulation.setUserAgentOverride");

/// The client hints.
#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct UserAgentMetadata {
    pub brands: Vec<Brand>,
    pub platform: &'static str,
    pub platform_version: &'static str,
    pub architecture: &'static str,
    pub model: &'static str,
    pub mobile: bool,
}

#[derive(Clone, Serialize)]
pub struct Brand {
    pub brand: &'static str,
    pub version: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct SetTouchEmulationEnabled {
    pub enabled: bool,
    pub max_touch_points: u8,
}
command!(
    SetTouchEmulationEnabled,
    "Emulation.setTouchEmulationEnabled"
);

#[derive(Serialize)]
pub struct SetEmulatedMedia {
    pub features: Vec<MediaFeature>,
}
command!(SetEmulatedMedia, "Emulation.setEmulatedMedia");

#[derive(Serialize)]
pub struct MediaFeature {
    pub name: &'static str,
    pub value: &'static str,
}
