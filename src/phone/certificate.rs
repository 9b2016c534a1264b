//! The certificate that phones see: the person's own, or one that is made once and kept.

use std::net::IpAddr;
use std::path::Path;
use std::sync::Arc;

use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::TlsAcceptor;

use super::Error;
use crate::store::settings::Phone;

pub struct Certificate {
    pub tls: TlsAcceptor,
    /// Its SHA-256, as browsers show it.
    pub fingerprint: String,
}

/// `self_signed` is where the certificate is kept that is made for `ip` if the person has none.
pub fn load(settings: &Phone, self_signed: &Path, ip: IpAddr) -> Result<Certificate, Error> {
    if settings.certificate.is_empty() {
        if !self_signed.exists() {
            make(self_signed, ip)?;
        }
        return read(self_signed, self_signed);
    }
    let file = Path::new(&settings.certificate);
    if settings.private_key.is_empty() {
        return read(file, file);
    }
    read(file, Path::new(&settings.private_key))
}

fn make(file: &Path, ip: IpAddr) -> Result<(), Error> {
    let made = rcgen::generate_simple_self_signed([ip.to_string()])
        .map_err(|cause| unusable(file, cause))?;
    let pem = made.cert.pem() + &made.signing_key.serialize_pem();
    crate::store::replace(file, &pem).map_err(|cause| unusable(file, cause))
}

fn read(file: &Path, key_file: &Path) -> Result<Certificate, Error> {
    let chain: Vec<_> = CertificateDer::pem_file_iter(file)
        .and_then(Iterator::collect)
        .map_err(|cause| unusable(file, cause))?;
    let key = PrivateKeyDer::from_pem_file(key_file).map_err(|cause| unusable(key_file, cause))?;
    let Some(own) = chain.first() else {
        return Err(unusable(file, "it holds no certificate"));
    };
    let fingerprint = fingerprint(own);
    let config = server_config(chain, key).map_err(|cause| unusable(file, cause))?;
    Ok(Certificate {
        tls: Arc::new(config).into(),
        fingerprint,
    })
}

#[expect(
    deprecated,
    reason = "ring is the provider that the HTTP client is built with"
)]
fn server_config(
    chain: Vec<CertificateDer<'static>>,
    key: PrivateKeyDer<'static>,
) -> Result<ServerConfig, rustls::Error> {
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    ServerConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key)
}

fn fingerprint(certificate: &[u8]) -> String {
    let digest = ring::digest::digest(&ring::digest::SHA256, certificate);
    let pairs: Vec<_> = digest
        .as_ref()
        .iter()
        .map(|byte| format!("{byte:02X}"))
        .collect();
    pairs.join(" ")
}

fn unusable(file: &Path, cause: impl ToString) -> Error {
    Error::Certificate(file.into(), cause.to_string())
}
