//! Where a page may connect. A server that records connections is the witness.

use std::net::UdpSocket;

use axum::response::{Html, IntoResponse, Redirect};
use serde_json::json;

use super::Visit;
use crate::support::{Client, Home, Site, pause};

/// A page that tries every way of connecting to TARGET, and to the UDP port.
const REACHING: &str = r#"<img src="TARGET/img"><iframe src="TARGET/frame"></iframe><a href="TARGET/link">Onward</a><script>
    const ended = thing => new Promise(resolve => thing.onmessage = thing.onerror = resolve);
    const peer = new RTCPeerConnection({iceServers: [{urls: "stun:127.0.0.1:UDP"}]});
    peer.createDataChannel("");
    Promise.allSettled([
        fetch("TARGET/fetch", {mode: "no-cors"}),
        ended(new WebSocket("TARGET/socket".replace("http", "ws"))),
        ended(new Worker(URL.createObjectURL(new Blob([`fetch("TARGET/worker", {mode: "no-cors"}).finally(() => postMessage(0))`])))),
        new WebTransport("https://127.0.0.1:UDP").ready,
        peer.setLocalDescription(),
    ]).then(() => document.body.append("All tried"))</script>"#;

#[test]
fn nothing_reaches_a_port_that_is_not_allowed() {
    let closed = Site::of(&[]);
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let udp_port = udp.local_addr().unwrap().port().to_string();
    let site = Site::new(move |request| match &*request.path {
        "/redirect" => Redirect::to(&request.query).into_response(),
        "/" => Html(
            REACHING
                .replace("TARGET", &request.query)
                .replace("UDP", &udp_port),
        )
        .into_response(),
        _ => "Reached".into_response(),
    });
    let home = Home::new(&site.allowed());
    let agent = home.agent(Client::default());
    let try_all = |target: &str| {
        agent.open(&site.url(&format!("/?{target}")));
        agent
            .act(json!({"action": "wait", "text": "All tried", "amount": 25}))
            .says("is on the page");
    };
    try_all(&site.url(""));
    for path in ["/img", "/frame", "/fetch", "/socket", "/worker"] {
        assert!(
            !site.requests(path).is_empty(),
            "{path} was not reached on an allowed port"
        );
    }

    for host in [
        "127.0.0.1",
        "2130706433",
        "[::ffff:127.0.0.1]",
        "sub.localhost",
    ] {
        let target = format!("http://{host}:{}", closed.port);
        try_all(&target);
        agent.click("Onward").fails("is a local address");
        agent
            .open(&site.url(&format!("/redirect?{target}")))
            .fails("is a local address");
    }
    pause(300);
    udp.set_nonblocking(true).unwrap();
    assert_eq!(closed.connections(), 0);
    assert!(udp.recv(&mut [0; 9]).is_err());
}

#[test]
fn a_link_to_a_local_address_asks_and_then_loads() {
    let other = Site::of(&[("/", "Beyond")]);
    let visit = Visit::with(
        Site::of(&[("/", &format!("<a href={}>Onward</a>", other.url("/")))]),
        "",
    );
    visit.go("/");
    visit
        .click("Onward")
        .says("The person allowed")
        .holds("Beyond");
    visit
        .home
        .agent(Client::default())
        .open(&other.url("/"))
        .fails("is a local address");
}

#[test]
fn site_lists_hold_for_pages_and_never_sites_for_everything() {
    let site = Site::of(&[("/", "<img src=OTHER/picture><a href=OTHER/away>Away</a>")]);
    let visit = Visit::with(site, "browser.only_sites = ['http://127.0.0.1/pasted']");
    visit.go("/").says("Away");
    assert_eq!(visit.site.requests("/picture").len(), 1);
    visit
        .click("Away")
        .fails("not among the sites that the person allows");
    visit
        .home
        .write_settings(&(visit.site.allowed() + "browser.never_sites = ['LOCALHOST']"));
    visit.go("/").says("Away");
    visit.click("Away").fails("never open");
    assert_eq!(visit.site.requests("/picture").len(), 1);
    assert!(visit.site.requests("/away").is_empty());
}

#[test]
fn a_page_that_is_opened_straight_after_a_failure_is_not_taken_for_it() {
    let visit = Visit::with(Site::of(&[("/", "<h1>Otters</h1>")]), "");
    for _ in 0..15 {
        visit.open("127.0.0.1:1").fails("127.0.0.1:1");
        visit.go("/").says("# Otters");
    }
}
