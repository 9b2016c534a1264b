//! Behind a company's proxy.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::json;

use crate::support::{Client, Home, OFFLINE, Site, wait_until};

/// `ada:moss` in Base64.
const SIGN_IN: &str = "Basic YWRhOm1vc3M=";

/// A name that only the proxy knows. Its first label is too long for DNS, so that no query for it
/// leaves this machine.
fn site(ending: &str) -> String {
    format!("{}.{ending}.example", "a".repeat(64))
}

/// A proxy that wants a password, answers plain requests itself, and notes what comes in a tunnel.
struct Proxy {
    port: u16,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Proxy {
    fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let port = listener.local_addr().unwrap().port();
        let requests = Arc::<Mutex<Vec<String>>>::default();
        let log = requests.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let log = log.clone();
                std::thread::spawn(move || Self::answer(&stream, &log));
            }
        });
        Self { port, requests }
    }

    fn answer(mut stream: &TcpStream, log: &Mutex<Vec<String>>) -> std::io::Result<()> {
        let mut reader = BufReader::new(stream);
        let lines = (&mut reader).lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let Some(first) = head.first() else {
            return Ok(());
        };
        log.lock().unwrap().push(first.clone());

        let ending = "Connection: close\r\nContent-Type: text/html\r\n\r\n";
        if !head.iter().any(|line| line.ends_with(SIGN_IN)) {
            return write!(
                stream,
                "HTTP/1.1 407 Sign in\r\nProxy-Authenticate: Basic\r\n{ending}"
            );
        }
        if !first.starts_with("CONNECT") {
            return write!(stream, "HTTP/1.1 200 OK\r\n{ending}<p>Through the proxy");
        }
        write!(stream, "HTTP/1.1 200 OK\r\n\r\n")?;
        let starts_tls = reader.fill_buf()?.first() == Some(&0x16);
        log.lock()
            .unwrap()
            .push(format!("TLS {starts_tls} after {first}"));
        Ok(())
    }

    fn count(&self, start: &str) -> usize {
        let requests = self.requests.lock().unwrap();
        requests
            .iter()
            .filter(|line| line.starts_with(start))
            .count()
    }
}

#[test]
fn reads_searches_and_the_browser_go_through_the_proxy_and_local_addresses_do_not() {
    let proxy = Proxy::start();
    let local = Site::of(&[("/", "<p>Next door")]);
    let home = Home::new(&format!(
        "{OFFLINE}{}network.proxy = 'ada:moss@127.0.0.1:{}'\nbrowser.never_sites = ['never.example']\n\
         search.searxng = {{on = true, address = 'http://{}'}}",
        local.allowed(),
        proxy.port,
        site("search"),
    ));
    let agent = home.agent(Client::default());
    let read = |url: &str| agent.call("web_read", json!({"url": url}));
    let shop = site("shop");

    read(&format!("http://{shop}/a")).says("Through the proxy");
    agent
        .open(&format!("http://{shop}/b"))
        .says("Through the proxy");
    assert_eq!(proxy.count(&format!("GET http://{shop}/b")), 1);
    agent.call("web_search", json!({"query": "otter"}));
    assert!(proxy.count(&format!("GET http://{}", site("search"))) > 0);

    read(&format!("https://{shop}:1443"));
    agent.open(&format!("https://{shop}:2443"));
    assert_eq!(proxy.count(&format!("CONNECT {shop}:1443")), 1);
    wait_until("TLS starts in the browser's tunnel", || {
        proxy.count(&format!("TLS true after CONNECT {shop}:2443")) > 0
    });

    read(&local.url("/")).says("Next door");
    read(&format!("http://{}", site("never"))).fails("the person's list");
    assert_eq!(proxy.count("GET http://127."), 0);
    assert_eq!(proxy.count(&format!("GET http://{}", site("never"))), 0);
    agent
        .call("settings", json!({"action": "get", "key": "network"}))
        .says("127.0.0.1")
        .lacks("moss");
}

#[test]
fn the_systems_proxy_is_used_unless_that_is_off_and_its_refusal_is_named() {
    let proxy = Proxy::start();
    let mut home = Home::new(OFFLINE);
    for name in ["http_proxy", "HTTP_PROXY", "https_proxy", "HTTPS_PROXY"] {
        home.environment
            .push((name.into(), format!("http://127.0.0.1:{}", proxy.port)));
    }
    let agent = home.agent(Client::default());
    let address = |scheme| format!("{scheme}://{}/", site("shop"));
    let read = || agent.call("web_read", json!({"url": address("http")}));

    read().fails("wants a user name and a password");
    for scheme in ["http", "https"] {
        agent
            .open(&address(scheme))
            .fails("wants a user name and a password");
    }
    home.write_settings(&format!("{OFFLINE}network.proxy = 'Off'"));
    read().fails("was not found");
}
