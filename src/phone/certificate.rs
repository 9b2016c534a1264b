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

/// Also gives its SHA-256, as browsers show it.
pub fn load(settings: &Phone, made: &Path, ip: IpAddr) -> Result<(TlsAcceptor, String), Error> {
    let file = if settings.certificate.is_empty() {
        made
    } else {
        settings.certificate.as_ref()
    };
    let key_file = if settings.certificate.is_empty() || settings.private_key.is_empty() {
        file
    } else {
        settings.private_key.as_ref()
    };
    let unusable =
        |file: &Path, cause: &dyn ToString| Error::Certificate(file.into(), cause.to_string());
    if file == made && !made.exists() {
        let new = rcgen::generate_simple_self_signed([ip.to_string()])
            .map_err(|cause| unusable(file, &cause))?;
        crate::store::replace(made, &(new.cert.pem() + &new.signing_key.serialize_pem()))
            .map_err(|cause| unusable(file, &cause))?;
    }
    let chain: Vec<_> = CertificateDer::pem_file_iter(file)
        .and_then(Iterator::collect)
        .map_err(|cause| unusable(file, &cause))?;
    let key = PrivateKeyDer::from_pem_file(key_file).map_err(|cause| unusable(key_file, &cause))?;
    let digest = ring::digest::digest(
        &ring::digest::SHA256,
        chain
            .first()
            .ok_or_else(|| unusable(file, &"it holds no certificate"))?,
    );
    #[expect(deprecated, reason = "see the HTTP client")]
    let versions =
        ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .with_safe_default_protocol_versions();
    let config = versions
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, key))
        .map_err(|cause| unusable(file, &cause))?;
    Ok((
        Arc::new(config).into(),
        digest
            .as_ref()
            .iter()
            .map(|byte| format!("{byte:02X}"))
            .collect::<Vec<_>>()
            .join(" "),
    ))
}
