//! The one HTTP client. It follows no redirect by itself, and reads no body past its limit.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use reqwest::{Client, ClientBuilder, Response};
use rustls::{ClientConfig, RootCertStore};
use rustls_platform_verifier::BuilderVerifierExt;
use url::Url;

use super::dial::{ConnectError, Route, route};
use super::proxy::{Proxy, Scheme, Trouble};
use super::user_agent;
use crate::guard::address::Endpoint;
use crate::guard::network::Rules;

const CONNECT_DEADLINE: Duration = Duration::from_secs(15);

static TLS_WITH_SYSTEM_ROOTS: LazyLock<Result<ClientConfig, String>> =
    LazyLock::new(|| tls(Roots::System));
static TLS_WITHOUT_ROOTS: LazyLock<Result<ClientConfig, String>> =
    LazyLock::new(|| tls(Roots::None));

/// Which certificates a client trusts. Reading the system's takes a while, so plain http does
/// without.
enum Roots {
    System,
    None,
}

/// Each text is a clause, for the caller to put into a sentence of its own.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    ConnectError(#[from] ConnectError),
    #[error("it did not answer in time")]
    Timeout,
    #[error("it is larger than {} MB", .0 / 1_000_000)]
    TooLarge(usize),
    /// Holds the innermost cause. It leaves out the address, which may hold a key.
    #[error("{0}")]
    Failed(String),
}

impl From<reqwest::Error> for Error {
    fn from(error: reqwest::Error) -> Self {
        if error.is_timeout() {
            return Self::Timeout;
        }

        let error = error.without_url();
        let mut cause: &dyn std::error::Error = &error;
        while let Some(deeper) = cause.source() {
            cause = deeper;
        }
        Self::Failed(cause.to_string())
    }
}

#[expect(
    deprecated,
    reason = "ring lacks post-quantum key exchange, and the other provider is 70 MB of C to build"
)]
fn provider() -> rustls::crypto::CryptoProvider {
    rustls::crypto::ring::default_provider()
}

fn tls(roots: Roots) -> Result<ClientConfig, String> {
    let failed = |cause: rustls::Error| format!("TLS could not be set up: {cause}");
    let builder = ClientConfig::builder_with_provider(Arc::new(provider()))
        .with_safe_default_protocol_versions()
        .map_err(failed)?;
    let builder = match roots {
        Roots::System => builder.with_platform_verifier().map_err(failed)?,
        Roots::None => builder.with_root_certificates(RootCertStore::empty()),
    };

    let mut config = builder.with_no_client_auth();
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(config)
}

fn builder(url: &Url) -> Result<ClientBuilder, Error> {
    let tls = match url.scheme() {
        "https" => TLS_WITH_SYSTEM_ROOTS.clone(),
        _ => TLS_WITHOUT_ROOTS.clone(),
    };
    let builder = Client::builder().tls_backend_preconfigured(tls.map_err(Error::Failed)?);
    Ok(with_usual_settings(builder, url))
}

/// Takes any certificate, for a site of the person's own.
fn trusting_builder(url: &Url) -> ClientBuilder {
    // This fails only if a provider is installed already.
    let _ = provider().install_default();
    with_usual_settings(Client::builder().tls_danger_accept_invalid_certs(true), url)
}

fn with_usual_settings(builder: ClientBuilder, url: &Url) -> ClientBuilder {
    builder
        // A proxy is used only once the guard has judged the name.
        .no_proxy()
        .redirect(reqwest::redirect::Policy::none())
        .user_agent(user_agent::for_url(url))
        .connect_timeout(CONNECT_DEADLINE)
}

/// Makes a client for an address that the person set. It is their own choice, so the guard does not
/// judge it.
pub fn client_for_service(url: &Url, timeout: Duration) -> Result<Client, Error> {
    let mut builder = builder(url)?.timeout(timeout);
    if let Some(proxy) = proxy_for(url) {
        builder = through(builder, &proxy)?;
    }
    Ok(builder.build()?)
}

fn scheme_of(url: &Url) -> Scheme {
    if url.scheme() == "https" {
        Scheme::Https
    } else {
        Scheme::Http
    }
}

fn proxy_for(url: &Url) -> Option<Proxy> {
    Proxy::for_endpoint(scheme_of(url), &Endpoint::of(url)?)
}

fn through(builder: ClientBuilder, proxy: &Proxy) -> Result<ClientBuilder, Error> {
    proxy.check_kind()?;
    let mut setting = reqwest::Proxy::all(proxy.uri.to_string())?;
    if let Some(authorization) = &proxy.authorization {
        setting = setting.custom_http_auth(authorization.clone());
    }
    Ok(builder.proxy(setting))
}

/// Fails if the response is a proxy's demand for a password, and not the site's answer.
pub fn check_past_proxy(response: &Response) -> Result<(), Error> {
    let wants_sign_in = response.status() == reqwest::StatusCode::PROXY_AUTHENTICATION_REQUIRED;
    match wants_sign_in.then(|| proxy_for(response.url())).flatten() {
        Some(proxy) => Err(proxy.error(Trouble::WantsSignIn).into()),
        None => Ok(()),
    }
}

/// Makes a client for this one address. It dials only the IP addresses that the guard cleared, or
/// the proxy.
pub async fn client_for_page(url: &Url, rules: &Rules) -> Result<Client, Error> {
    let endpoint = Endpoint::of(url).ok_or_else(|| Error::Failed("it has no host".into()))?;
    rules.check_page(&endpoint).map_err(ConnectError::from)?;
    let host = url.host_str().unwrap_or_default();
    let builder = match route(scheme_of(url), &endpoint, rules).await? {
        Route::Direct(cleared) if rules.is_test_site(&endpoint) => {
            trusting_builder(url).resolve_to_addrs(host, cleared.addresses())
        }
        Route::Direct(cleared) => builder(url)?.resolve_to_addrs(host, cleared.addresses()),
        Route::Proxy(proxy) => through(builder(url)?, &proxy)?,
    };
    Ok(builder.build()?)
}

/// Reads a response's body. The limit counts bytes after unpacking.
pub async fn body(mut response: Response, limit: usize) -> Result<Vec<u8>, Error> {
    let declared_length = response.content_length().unwrap_or(0);
    if declared_length > limit as u64 {
        return Err(Error::TooLarge(limit));
    }

    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > limit {
            return Err(Error::TooLarge(limit));
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// Returns an empty text if the header is missing or is not ASCII.
pub fn header<'a>(headers: &'a reqwest::header::HeaderMap, name: &str) -> &'a str {
    headers
        .get(name)
        .and_then(|value| value.to_str().ok())
        .unwrap_or_default()
}
