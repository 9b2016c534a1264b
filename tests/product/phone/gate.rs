use std::net::TcpStream;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::{self, HandshakeError, WebSocket};

use super::{ON, pairing};
use crate::support::{Inside, wait_until};

type Socket = WebSocket<StreamOwned<ClientConnection, TcpStream>>;

fn host_of(inside: &Inside) -> String {
    inside
        .hub
        .snapshot()
        .phone
        .listening
        .unwrap()
        .unwrap()
        .origin
        .replace("https://", "")
}

/// A refusal is its status.
#[expect(deprecated, reason = "it is the provider that Errand is built with")]
fn connect(inside: &Inside, host: &str, origin: &str) -> Result<Socket, u16> {
    let mut roots = RootCertStore::empty();
    roots
        .add(CertificateDer::from_pem_file(inside.hub.home.certificate()).unwrap())
        .unwrap();
    let versions =
        ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into())
            .with_safe_default_protocol_versions();
    let tls = ClientConnection::new(
        Arc::new(
            versions
                .unwrap()
                .with_root_certificates(roots)
                .with_no_client_auth(),
        ),
        "127.0.0.1".try_into().unwrap(),
    );
    let mut request = format!("wss://{host}/socket")
        .into_client_request()
        .unwrap();
    request
        .headers_mut()
        .insert("origin", origin.parse().unwrap());
    match tungstenite::client(
        request,
        StreamOwned::new(tls.unwrap(), TcpStream::connect(host_of(inside)).unwrap()),
    ) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Failure(tungstenite::Error::Http(refusal))) => {
            Err(refusal.status().as_u16())
        }
        Err(other) => panic!("{other}"),
    }
}

fn greet(inside: &Inside, greeting: Value) -> (Socket, Value) {
    let mut socket = connect(
        inside,
        &host_of(inside),
        &format!("https://{}", host_of(inside)),
    )
    .unwrap();
    socket.send(greeting.to_string().into()).unwrap();
    let answer = serde_json::from_slice(&socket.read().unwrap().into_data()).unwrap();
    (socket, answer)
}

#[track_caller]
fn assert_gets_nothing(inside: &Inside, greeting: Value) {
    let (mut socket, answer) = greet(inside, greeting);
    assert_eq!(answer, json!({"type": "refused"}));
    assert!(socket.read().is_err());
}

#[test]
fn a_wrong_used_expired_or_revoked_code_or_token_gets_nothing() {
    let inside = Inside::new(ON);
    let code = pairing(&inside)
        .address
        .split_once('#')
        .unwrap()
        .1
        .to_owned();
    let pair = |code: &str| json!({"type": "pair", "code": code, "name": "Pixel"});
    for greeting in [
        pair("wrong"),
        pair(""),
        json!({"type": "hello", "token": code}),
        json!({"type": "stop"}),
    ] {
        assert_gets_nothing(&inside, greeting);
    }
    assert_eq!(
        inside
            .hub
            .pair(&code, "Late", Instant::now() + Duration::from_secs(301)),
        None
    );

    let token = greet(&inside, pair(&code)).1["token"]
        .as_str()
        .unwrap()
        .to_owned();
    assert_gets_nothing(&inside, pair(&code));
    assert!(
        inside.home.files_holding(&token).is_empty()
            && inside.home.files_holding("Pixel").len() == 1
    );
    let hello = json!({"type": "hello", "token": token});
    let (mut socket, welcome) = greet(&inside, hello.clone());
    assert_eq!(welcome["type"], "welcome");

    inside.hub.revoke(&inside.hub.snapshot().phone.devices[0].0);
    let _ = socket.send(json!({"type": "ping"}).to_string().into());
    assert!(
        std::iter::from_fn(|| socket.read().ok())
            .all(|message| !message.to_string().contains("pong"))
    );
    assert_gets_nothing(&inside, hello);
}

#[test]
fn a_foreign_origin_or_host_and_too_many_tries_are_refused() {
    let inside = Inside::new(ON);
    pairing(&inside);
    let (host, origin) = (host_of(&inside), format!("https://{}", host_of(&inside)));
    for (host, origin) in [
        (&*host, "https://example.org"),
        (&*host, "null"),
        ("example.org", &*origin),
    ] {
        assert_eq!(connect(&inside, host, origin).err(), Some(403));
    }
    (0..10).for_each(|_| assert_gets_nothing(&inside, json!({"type": "hello", "token": "guess"})));
    assert_eq!(connect(&inside, &host, &origin).err(), Some(429));
}

#[test]
fn agents_never_reach_the_port_and_nothing_listens_once_it_is_off() {
    let inside = Inside::new(&format!("{ON}network.public_only = false"));
    pairing(&inside);
    let (host, session) = (host_of(&inside), inside.session("agent"));
    for tool in ["web_read", "browser_open"] {
        inside
            .call(session, tool, json!({"url": format!("https://{host}/")}))
            .fails("Errand's own");
    }
    inside.hub.set("phone.on", "off").unwrap();
    wait_until("the port is closed", || TcpStream::connect(&host).is_err());
}
