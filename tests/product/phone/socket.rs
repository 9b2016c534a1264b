//! A client of the phone's socket, without the page.

use std::net::TcpStream;
use std::sync::Arc;
use std::time::Duration;

use errand::hub::Hub;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, HandshakeError, WebSocket};

use super::{host, origin, pairing_code};
use crate::support::Inside;

const PATIENCE: Duration = Duration::from_secs(30);

pub struct Socket(WebSocket<StreamOwned<ClientConnection, TcpStream>>);

impl Socket {
    /// Connects to the hub's port, with these values in the headers. An error is the HTTP status.
    pub fn connect_as(inside: &Inside, named_host: &str, origin: &str) -> Result<Self, u16> {
        let mut request = format!("wss://{named_host}/socket")
            .into_client_request()
            .unwrap();
        request
            .headers_mut()
            .insert("origin", origin.parse().unwrap());
        let stream = TcpStream::connect(host(inside)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();

        match tungstenite::client(request, StreamOwned::new(tls_client(&inside.hub), stream)) {
            Ok((socket, _)) => Ok(Self(socket)),
            Err(HandshakeError::Failure(tungstenite::Error::Http(refusal))) => {
                Err(refusal.status().as_u16())
            }
            Err(other) => panic!("{other}"),
        }
    }

    pub fn greet(inside: &Inside, greeting: Value) -> Self {
        let mut socket = Self::connect_as(inside, &host(inside), &origin(inside)).unwrap();
        socket.send(greeting);
        socket
    }

    pub fn paired(inside: &Inside) -> Self {
        let mut socket = Self::greet(inside, pair(&pairing_code(inside)));
        socket.next_of_type("welcome");
        socket
    }

    /// The hub may have closed the socket, which the next read shows.
    pub fn send(&mut self, message: Value) {
        let _ = self.0.send(message.to_string().into());
    }

    /// This is `None` once the socket has closed.
    pub fn receive(&mut self) -> Option<Value> {
        let message = self.0.read().ok()?;
        serde_json::from_slice(&message.into_data()).ok()
    }

    #[track_caller]
    pub fn next_of_type(&mut self, wanted: &str) -> Value {
        loop {
            let message = self.receive().expect("the message comes");
            if message["type"] == wanted {
                return message;
            }
        }
    }
}

pub fn pair(code: &str) -> Value {
    json!({"type": "pair", "code": code, "name": "Pixel"})
}

/// It trusts only the hub's own certificate.
#[expect(deprecated, reason = "it is the provider that Errand is built with")]
fn tls_client(hub: &Hub) -> ClientConnection {
    let certificate = CertificateDer::from_pem_file(hub.home.certificate()).unwrap();
    let mut roots = RootCertStore::empty();
    roots.add(certificate).unwrap();

    let provider = rustls::crypto::ring::default_provider();
    let config = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .unwrap()
        .with_root_certificates(roots)
        .with_no_client_auth();
    ClientConnection::new(Arc::new(config), "127.0.0.1".try_into().unwrap()).unwrap()
}
