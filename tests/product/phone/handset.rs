//! A Chromium that emulates a phone with touch, driven over the DevTools protocol.

use std::net::TcpStream;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use errand::browser::programs;
use errand::hub::TIME_TO_READ;
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio_tungstenite::tungstenite::{self, WebSocket};

use crate::support::{Process, pause, until, wait_until};

const FLAGS: [&str; 5] = [
    "--headless",
    "--no-sandbox",
    "--remote-debugging-port=0",
    "--ignore-certificate-errors",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
];

/// Gives the middle of the last element on top, within `scope`, whose own text starts with `name`
/// or whose id it is.
const FIND_ELEMENT: &str = "(name, scope) => {
    const isNamed = (element) =>
        element.id === name || [...element.childNodes].some((node) => node.data?.startsWith(name));
    const middleIfOnTop = (element) => {
        const box = element.getBoundingClientRect();
        const middle = [box.x + box.width / 2, box.y + box.height / 2];
        return box.width && element.contains(document.elementFromPoint(...middle)) && middle;
    };
    const named = [...document.querySelectorAll('body *')].filter(isNamed);
    const fitting = named.filter((element) => element.closest(scope));
    return fitting.map(middleIfOnTop).findLast(Boolean);
}";

const DOUBLE_TAP: Duration = Duration::from_millis(1_300);

type Point = (f64, f64);

pub struct Handset {
    socket: WebSocket<TcpStream>,
    session: Value,
    last_tap: Point,
    /// What its pages threw, or its policy refused.
    pub errors: Vec<String>,
    _process: Process,
    _folder: TempDir,
}

fn start_chromium(folder: &Path) -> Process {
    let program = programs::candidates("", folder).unwrap().remove(0);
    let mut command = Command::new(program.path);
    command
        .args(FLAGS)
        .arg(format!("--user-data-dir={}", folder.display()));
    Process(command.stderr(Stdio::null()).spawn().unwrap())
}

fn connect_to_chromium(folder: &Path) -> WebSocket<TcpStream> {
    let written = until("Chromium listens", || {
        let text = std::fs::read_to_string(folder.join("DevToolsActivePort")).ok()?;
        text.contains('\n').then_some(text)
    });
    let (port, path) = written.split_once('\n').unwrap();
    let host = format!("127.0.0.1:{port}");
    let stream = TcpStream::connect(&host).unwrap();
    let (socket, _) = tungstenite::client(format!("ws://{host}{path}"), stream).unwrap();
    socket
}

fn is_error(event: &Value) -> bool {
    let entry = &event["params"]["entry"];
    let is_refusal = entry["source"] == "security" && entry["level"] == "error";
    is_refusal || event["method"] == "Runtime.exceptionThrown"
}

impl Handset {
    pub fn open(address: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let process = start_chromium(folder.path());
        let mut handset = Self {
            socket: connect_to_chromium(folder.path()),
            session: Value::Null,
            last_tap: (0., 0.),
            errors: Vec::new(),
            _process: process,
            _folder: folder,
        };

        let target = handset.command("Target.createTarget", json!({"url": "about:blank"}));
        let attach = json!({"targetId": target["targetId"], "flatten": true});
        handset.session = handset.command("Target.attachToTarget", attach)["sessionId"].take();

        handset.resize(390, 844);
        handset.command(
            "Emulation.setTouchEmulationEnabled",
            json!({"enabled": true}),
        );
        handset.command("Runtime.enable", json!({}));
        handset.command("Log.enable", json!({}));
        handset.command("Page.navigate", json!({"url": address}));
        handset
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        let screen =
            json!({"width": width, "height": height, "deviceScaleFactor": 2, "mobile": true});
        self.command("Emulation.setDeviceMetricsOverride", screen);
    }

    pub fn reload(&mut self) {
        self.evaluate("window.isOld = true, location.reload()");
        self.holds("!window.isOld && !app.hidden");
    }

    /// Waits until the expression is true.
    #[track_caller]
    pub fn holds(&mut self, expression: &str) {
        wait_until(expression, || self.evaluate(expression) == true);
    }

    /// Both taps carry their times, so that a slow machine does not part them.
    pub fn double_tap(&mut self, name: &str, meanwhile: impl FnOnce(&mut Self)) {
        self.shows(name);
        std::thread::sleep(TIME_TO_READ);
        let (x, y) = self.shows_within("button", name);
        let began = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap()
            .as_secs_f64();
        let tap_at = |phone: &mut Self, time: f64| {
            for (phase, points) in [
                ("touchStart", json!([{"x": x, "y": y}])),
                ("touchEnd", json!([])),
            ] {
                phone.command(
                    "Input.dispatchTouchEvent",
                    json!({"type": phase, "touchPoints": points, "timestamp": time}),
                );
            }
        };
        tap_at(self, began);
        meanwhile(self);
        tap_at(self, began + 0.9);
    }

    fn command(&mut self, method: &str, params: Value) -> Value {
        let mut request = json!({"id": 1, "method": method, "params": params});
        if !self.session.is_null() {
            request["sessionId"] = self.session.clone();
        }
        self.socket.send(request.to_string().into()).unwrap();
        loop {
            let bytes = self.socket.read().unwrap().into_data();
            let mut message: Value = serde_json::from_slice(&bytes).unwrap();
            if message["id"] == 1 {
                return message["result"].take();
            }
            if is_error(&message) {
                self.errors.push(message.to_string());
            }
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let params = json!({"expression": expression, "returnByValue": true});
        self.command("Runtime.evaluate", params)["result"]["value"].take()
    }

    /// Waits for an element with this text or id, and gives its middle.
    #[track_caller]
    pub fn shows(&mut self, name: &str) -> Point {
        self.shows_within("body", name)
    }

    #[track_caller]
    fn shows_within(&mut self, scope: &str, name: &str) -> Point {
        let find = format!("({FIND_ELEMENT})({}, '{scope}')", json!(name));
        until(&format!("the phone shows {name}"), || {
            serde_json::from_value(self.evaluate(&find)).ok()
        })
    }

    #[track_caller]
    pub fn shows_an_upright_page(&mut self) {
        let is_upright = "frame.naturalWidth > 0 && frame.naturalWidth < frame.naturalHeight";
        wait_until("the page is laid out for the phone", || {
            self.evaluate(is_upright) == true
        });
    }

    #[track_caller]
    pub fn tap(&mut self, name: &str) {
        // A card that is about to go can show the same words as the control that is meant.
        let controls = "button, input, summary, textarea";
        let (x, y) = self.shows_within(controls, name);
        // A second tap on the same spot would count as half of a double tap.
        if (x - self.last_tap.0).hypot(y - self.last_tap.1) < 50. {
            std::thread::sleep(DOUBLE_TAP);
        }
        let middle = self.shows_within(controls, name);
        self.touch(&[middle]);
    }

    /// Taps a card's button, once there has been time to read the card.
    #[track_caller]
    pub fn choose(&mut self, label: &str) {
        self.shows(label);
        std::thread::sleep(TIME_TO_READ);
        self.tap(label);
    }

    pub fn touch(&mut self, path: &[Point]) {
        self.last_tap = path[0];
        for (place, (x, y)) in path.iter().enumerate() {
            let phase = if place == 0 {
                "touchStart"
            } else {
                "touchMove"
            };
            self.send_touch(phase, json!([{"x": x, "y": y}]));
        }
        if path.len() > 1 {
            // A finger that lifts while it moves starts a fling, and the next tap would only end
            // that.
            pause(400);
        }
        self.send_touch("touchEnd", json!([]));
    }

    fn send_touch(&mut self, phase: &str, points: Value) {
        self.command(
            "Input.dispatchTouchEvent",
            json!({"type": phase, "touchPoints": points}),
        );
    }

    pub fn backspace(&mut self) {
        for phase in ["rawKeyDown", "keyUp"] {
            self.command(
                "Input.dispatchKeyEvent",
                json!({"type": phase, "key": "Backspace", "windowsVirtualKeyCode": 8}),
            );
        }
    }

    pub fn paste(&mut self) {
        self.command(
            "Input.dispatchKeyEvent",
            json!({"type": "keyDown", "commands": ["paste"]}),
        );
    }

    pub fn write(&mut self, text: &str) {
        self.command("Input.insertText", json!({"text": text}));
    }

    /// Leaves a picture for each theme in `target/tmp`, for a person to look at.
    pub fn photograph(&mut self, name: &str) {
        for theme in ["dark", "light"] {
            let features = json!([{"name": "prefers-color-scheme", "value": theme}]);
            self.command("Emulation.setEmulatedMedia", json!({"features": features}));
            let screenshot = self.command("Page.captureScreenshot", json!({}));
            let png = STANDARD
                .decode(screenshot["data"].as_str().unwrap())
                .unwrap();
            let file = format!("{}/phone-{name}-{theme}.png", env!("CARGO_TARGET_TMPDIR"));
            std::fs::write(file, png).unwrap();
        }
    }
}

impl Drop for Handset {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.photograph("failed");
        }
        let close = json!({"id": 2, "method": "Browser.close"});
        let _ = self.socket.send(close.to_string().into());
        while self.socket.read().is_ok() {}
    }
}
