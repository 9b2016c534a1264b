use std::net::TcpStream;
use std::process::{Command, Stdio};

use base64::Engine;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, WebSocket};

use crate::support::{Process, until};

/// A Chromium that emulates a phone with touch.
pub struct Handset {
    socket: WebSocket<TcpStream>,
    session: Value,
    /// What its pages threw, or its policy refused.
    pub errors: Vec<String>,
    _process: Process,
    _folder: TempDir,
}

impl Handset {
    pub fn open(address: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let program = errand::browser::programs::candidates("", folder.path())
            .unwrap()
            .remove(0)
            .path;
        let flags = [
            "--headless",
            "--no-sandbox",
            "--remote-debugging-port=0",
            "--ignore-certificate-errors",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ];
        let process = Command::new(program)
            .args(flags)
            .arg(format!("--user-data-dir={}", folder.path().display()))
            .stderr(Stdio::null())
            .spawn()
            .map(Process)
            .unwrap();
        let written = until("Chromium listens", || {
            std::fs::read_to_string(folder.path().join("DevToolsActivePort"))
                .ok()
                .filter(|text| text.contains('\n'))
        });
        let (port, path) = written.split_once('\n').unwrap();
        let (socket, _) = tungstenite::client(
            format!("ws://127.0.0.1:{port}{path}"),
            TcpStream::connect(format!("127.0.0.1:{port}")).unwrap(),
        )
        .unwrap();
        let mut handset = Self {
            socket,
            session: Value::Null,
            errors: Vec::new(),
            _process: process,
            _folder: folder,
        };
        let target = handset.command("Target.createTarget", json!({"url": "about:blank"}));
        handset.session = handset.command(
            "Target.attachToTarget",
            json!({"targetId": target["targetId"], "flatten": true}),
        )["sessionId"]
            .take();
        handset.command(
            "Emulation.setDeviceMetricsOverride",
            json!({"width": 390, "height": 844, "deviceScaleFactor": 2, "mobile": true}),
        );
        handset.command(
            "Emulation.setTouchEmulationEnabled",
            json!({"enabled": true}),
        );
        handset.command("Runtime.enable", json!({}));
        handset.command("Log.enable", json!({}));
        handset.command("Page.navigate", json!({"url": address}));
        handset
    }

    pub fn command(&mut self, method: &str, params: Value) -> Value {
        let mut message = json!({"id": 1, "method": method, "params": params});
        if !self.session.is_null() {
            message["sessionId"] = self.session.clone();
        }
        self.socket.send(message.to_string().into()).unwrap();
        loop {
            let mut heard: Value =
                serde_json::from_slice(&self.socket.read().unwrap().into_data()).unwrap();
            if heard["id"] == 1 {
                return heard["result"].take();
            }
            if heard["method"] == "Runtime.exceptionThrown"
                || (heard["params"]["entry"]["source"] == "security"
                    && heard["params"]["entry"]["level"] == "error")
            {
                self.errors.push(heard.to_string());
            }
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        self.command(
            "Runtime.evaluate",
            json!({"expression": expression, "returnByValue": true}),
        )["result"]["value"]
            .take()
    }

    /// The middle of the last element on top whose own text starts so, or that has this id.
    #[track_caller]
    pub fn shows(&mut self, name: &str) -> (f64, f64) {
        let find = format!(
            "[...document.querySelectorAll('body *')].filter(e => e.id === {0} || [...e.childNodes].some(n => n.data?.startsWith({0}))).map(e => {{
                const box = e.getBoundingClientRect(), at = [box.x + box.width / 2, box.y + box.height / 2];
                return box.width && e.contains(document.elementFromPoint(...at)) && at }}).findLast(Boolean)",
            json!(name)
        );
        until(&format!("the phone shows {name}"), || {
            serde_json::from_value(self.evaluate(&find)).ok()
        })
    }

    #[track_caller]
    pub fn tap(&mut self, name: &str) {
        let at = self.shows(name);
        self.touch(&[at]);
    }

    pub fn touch(&mut self, path: &[(f64, f64)]) {
        for (place, (x, y)) in path.iter().enumerate() {
            self.command(
                "Input.dispatchTouchEvent",
                json!({"type": if place == 0 { "touchStart" } else { "touchMove" }, "touchPoints": [{"x": x, "y": y}]}),
            );
        }
        // A finger that lifts while it moves starts a fling, and the next tap would only end that.
        crate::support::pause(if path.len() > 1 { 400 } else { 0 });
        self.command(
            "Input.dispatchTouchEvent",
            json!({"type": "touchEnd", "touchPoints": []}),
        );
    }

    pub fn write(&mut self, text: &str) {
        self.command("Input.insertText", json!({"text": text}));
    }

    /// Leaves a picture for each theme in `target/tmp`, for a person to look at.
    pub fn photograph(&mut self, name: &str) {
        for theme in ["dark", "light"] {
            self.command(
                "Emulation.setEmulatedMedia",
                json!({"features": [{"name": "prefers-color-scheme", "value": theme}]}),
            );
            let png = base64::engine::general_purpose::STANDARD.decode(
                self.command("Page.captureScreenshot", json!({}))["data"]
                    .as_str()
                    .unwrap(),
            );
            std::fs::write(
                format!("{}/phone-{name}-{theme}.png", env!("CARGO_TARGET_TMPDIR")),
                png.unwrap(),
            )
            .unwrap();
        }
    }
}

impl Drop for Handset {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.photograph("failed");
        }
        let _ = self.socket.send(
            json!({"id": 2, "method": "Browser.close"})
                .to_string()
                .into(),
        );
        while self.socket.read().is_ok() {}
    }
}
