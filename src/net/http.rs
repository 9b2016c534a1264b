//! The one HTTP client. It follows no redirect by itself, and reads no body past its limit.

use std::error::Error as _;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use reqwest::{Client, ClientBuilder, Response};
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use url::Url;

use super::dial::{ConnectError, clear};
use crate::guard::address::Endpoint;
use crate::guard::network::Rules;

const USER_AGENT: &str = concat!(
    "Mozilla/5.0 (compatible; Errand/",
    env!("CARGO_PKG_VERSION"),
    ")"
);
const CONNECT_DEADLINE: Duration = Duration::from_secs(15);

/// Reading the system's certificates takes a while, so plain http does without.
static TRUSTING: LazyLock<Result<ClientConfig, String>> = LazyLock::new(|| tls(true));
static PLAIN: LazyLock<Result<ClientConfig, String>> = LazyLock::new(|| tls(false));

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    ConnectError(#[from] ConnectError),
    #[error("it did not answer in time")]
    Timeout,
    #[error("it is larger than {} MB", .0 / 1_000_000)]
    TooLarge(usize),
    /// Without the address, which may hold a key.
    #[error("{0}")]
    Failed(String),
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        let cause = std::iter::successors(error.source(), |&cause| cause.source())
            .last()
            .map_or_else(|| error.to_string(), ToString::to_string);
        if error.is_timeout() {
            Self::Timeout
        } else {
            Self::Failed(cause)
        }
    }
}

#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, and the other provider is 70 MB of C to build"
)]
fn tls(with_roots: bool) -> Result<ClientConfig, String> {
    let failed = |cause: rustls::Error| format!("TLS could not be set up: {cause}");
    let builder =
        ClientConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .with_safe_default_protocol_versions()
            .map_err(failed)?;
    let builder = if with_roots {
        builder.with_platform_verifier().map_err(failed)?
    } else {
        builder.with_root_certificates(RootCertStore::empty())
    };
    let mut config = builder.with_no_client_auth();
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(config)
}

fn builder(url: &Url) -> Result<ClientBuilder, Error> {
    let tls = if url.scheme() == "https" {
        TRUSTING.clone()
    } else {
        PLAIN.clone()
    }
    .map_err(Error::Failed)?;
    // A proxy would resolve names itself, past the guard.
    let builder = Client::builder()
        .tls_backend_preconfigured(tls)
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none());
    Ok(builder
        .user_agent(USER_AGENT)
        .connect_timeout(CONNECT_DEADLINE))
}

/// For an address that the person set, which is theirs and passes.
pub fn client_for_service(url: &Url, timeout: Duration) -> Result<Client, Error> {
    Ok(builder(url)?.timeout(timeout).build()?)
}

/// For this one address, and only at the places that the guard cleared for it.
pub async fn client_for_page(url: &Url, rules: &Rules) -> Result<Client, Error> {
    let endpoint = Endpoint::of(url).ok_or_else(|| Error::Failed("it has no host".into()))?;
    rules.check_page(&endpoint).map_err(ConnectError::from)?;
    let cleared = clear(&endpoint, rules).await?;
    Ok(builder(url)?
        .resolve_to_addrs(url.host_str().unwrap_or_default(), cleared.addresses())
        .build()?)
}

/// The limit counts bytes after unpacking.
pub async fn body(mut response: Response, limit: usize) -> Result<Vec<u8>, Error> {
    let mut body = Vec::new();
    if response
        .content_length()
        .is_some_and(|length| length > limit as u64)
    {
        return Err(Error::TooLarge(limit));
    }
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Err(Error::TooLarge(limit));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

pub fn header<'a>(headers: &'a reqwest::header::HeaderMap, name: &str) -> &'a str {
    headers
        .get(name)
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default()
}
