//! Who gets in at the phone's port.

use std::net::TcpStream;
use std::time::{Duration, Instant};

use errand::hub::Command;
use serde_json::{Value, json};

use super::socket::{Socket, pair};
use super::{ON, host, origin, pairing_code, set};
use crate::support::{Inside, wait_until};

fn hello(token: &str) -> Value {
    json!({"type": "hello", "token": token})
}

#[track_caller]
fn assert_gets_nothing(inside: &Inside, greeting: Value) {
    let mut socket = Socket::greet(inside, greeting);
    assert_eq!(socket.receive(), Some(json!({"type": "refused"})));
    assert_eq!(socket.receive(), None);
}

#[test]
fn a_wrong_used_expired_or_revoked_code_or_token_gets_nothing() {
    let inside = Inside::new(ON);
    let code = pairing_code(&inside);
    for greeting in [
        pair("wrong"),
        pair(""),
        hello(&code),
        json!({"type": "stop"}),
    ] {
        assert_gets_nothing(&inside, greeting);
    }
    let too_late = Instant::now() + Duration::from_secs(301);
    assert_eq!(inside.hub.phones.pair(&code, "Late", too_late), None);

    let welcome = Socket::greet(&inside, pair(&code)).next_of_type("welcome");
    let token = welcome["token"].as_str().unwrap();
    assert_gets_nothing(&inside, pair(&code));
    assert!(inside.home.files_holding(token).is_empty());
    assert_eq!(inside.home.files_holding("Pixel").len(), 1);

    let mut socket = Socket::greet(&inside, hello(token));
    socket.next_of_type("welcome");
    let device = inside.hub.snapshot().phone.devices.remove(0).device;
    inside.execute(Command::RevokePhone(device));
    socket.send(json!({"type": "ping"}));
    while let Some(message) = socket.receive() {
        assert_ne!(message["type"], "pong");
    }
    assert_gets_nothing(&inside, hello(token));
}

#[test]
fn a_foreign_origin_or_host_and_too_many_tries_are_refused() {
    let inside = Inside::new(ON);
    let own_host = host(&inside);
    let own_origin = origin(&inside);
    let refusal = |host: &str, origin: &str| Socket::connect_as(&inside, host, origin).err();
    assert_eq!(refusal(&own_host, "https://example.org"), Some(403));
    assert_eq!(refusal(&own_host, "null"), Some(403));
    assert_eq!(refusal("example.org", &own_origin), Some(403));

    for _ in 0..10 {
        assert_gets_nothing(&inside, hello("guess"));
    }
    assert_eq!(refusal(&own_host, &own_origin), Some(429));
}

#[test]
fn agents_never_reach_the_port_and_nothing_listens_once_it_is_off() {
    let inside = Inside::new(&format!("{ON}network.public_only = false"));
    let session = inside.session("agent");
    let arguments = json!({"url": origin(&inside)});
    for tool in ["web_read", "browser_open"] {
        inside
            .call(session, tool, arguments.clone())
            .fails("Errand's own");
    }

    let host = host(&inside);
    set(&inside, "phone.on", "off");
    wait_until("the port is closed", || TcpStream::connect(&host).is_err());
}
