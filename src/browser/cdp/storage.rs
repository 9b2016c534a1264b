//! The `Storage` domain: a profile's cookies, and what its sites have stored.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// It has no `Debug`, since its value is a secret.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cookie {
    pub name: String,
    /// It starts with a dot if subdomains get the cookie too.
    pub domain: String,
    pub path: String,
    /// In seconds since 1970. It is negative for a cookie that ends with the browser.
    pub expires: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub partition_key: Option<Value>,
    /// Its value and its flags, which Chromium takes back as it gave them.
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Serialize)]
pub struct GetCookies {}
command!(GetCookies, "Storage.getCookies", Cookies);

#[derive(Serialize, Deserialize)]
pub struct Cookies {
    pub cookies: Vec<Cookie>,
}
command!(Cookies, "Storage.setCookies");

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ClearDataForOrigin {
    pub origin: String,
    pub storage_types: &'static str,
}
command!(ClearDataForOrigin, "Storage.clearDataForOrigin");
