//! Runs an app's server on loopback, and asks its API what a job has left behind.

use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};

use reqwest::{Method, RequestBuilder};

use crate::support::{Process, RUNTIME, pause};

pub struct Server {
    _process: Process,
    pub host: String,
}

impl Server {
    /// Starts the command, which is to listen on this port.
    pub fn start(command: &mut Command, port: u16) -> Self {
        let host = format!("127.0.0.1:{port}");
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
        let mut process = Process(child.unwrap());
        // An app can take minutes to start on a busy machine, so only its end counts as a failure.
        while TcpStream::connect(&host).is_err() {
            assert_eq!(process.0.try_wait().unwrap(), None, "{command:?} ended");
            pause(100);
        }
        Self {
            _process: process,
            host,
        }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.host)
    }

    #[expect(
        deprecated,
        reason = "ring is the only provider that Errand is built with"
    )]
    pub fn request(&self, method: Method, path: &str) -> RequestBuilder {
        // Building a client needs this even for plain HTTP. It fails when it has been done before.
        let _ = rustls::crypto::ring::default_provider().install_default();
        let client = reqwest::Client::builder().no_proxy().build().unwrap();
        client.request(method, self.url(path))
    }
}

/// Sends a request that must succeed, and gives the body of its answer.
pub fn send(request: RequestBuilder) -> String {
    RUNTIME.block_on(async {
        let response = request.send().await.unwrap();
        let status = response.status();
        let body = response.text().await.unwrap();
        assert!(status.is_success(), "{status}: {body}");
        body
    })
}

pub fn free_port() -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap().port()
}

/// Runs a step of an app's set-up, which must succeed.
pub fn run(command: &mut Command) {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {output:?}");
}
