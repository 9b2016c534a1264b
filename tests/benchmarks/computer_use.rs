//! Times a look, a click and the stop key. Each measurement says whether it met its target.

use std::time::Instant;

use serde_json::json;

use crate::figures::{median, milliseconds_since};
use crate::probe::{Input, Probe};
use crate::screen::{App, Screen};
use crate::support::{Agent, Client, Process, pause, wait_until};

pub const SCREEN_SIZE: &str = "1920x1080";
const ROUNDS: usize = 21;
const STOPS: usize = 20;
/// The key codes of B and of the left Control key.
const B: u8 = 56;
const CONTROL: u8 = 37;

/// Median times in milliseconds.
struct Comparison {
    ours: f64,
    peers: f64,
}

pub fn measure(app: &App) -> [bool; 3] {
    // cua-driver animates a pointer of its own, and Errand would wait for that to end, so each has
    // a screen.
    let peers_screen = Screen::new(SCREEN_SIZE);
    let _editors = [&app.screen, &peers_screen].map(open_editor);
    [
        picture(app),
        click_and_picture(app, &peers_screen),
        stop_key(app),
    ]
}

fn open_editor(screen: &Screen) -> Process {
    let editor = screen.start("mousepad", &["--disable-server"]);
    let window = screen.focus("Mousepad");
    screen.xdotool(&format!("windowmove --sync {window} 1200 100"));
    editor
}

/// Runs the two by turns, so that a change in the machine's load falls on both.
fn compare(ours: impl Fn(), peers: impl Fn()) -> Comparison {
    let mut our_times = Vec::new();
    let mut peers_times = Vec::new();
    for _ in 0..ROUNDS {
        our_times.push(time(&ours));
        peers_times.push(time(&peers));
    }
    Comparison {
        ours: median(&our_times),
        peers: median(&peers_times),
    }
}

fn time(work: impl Fn()) -> f64 {
    // The pause keeps two clicks from making a double click, and lets earlier work end.
    // It is also longer than Errand takes the person to be busy after the peer's click.
    pause(700);
    let started = Instant::now();
    work();
    milliseconds_since(started)
}

fn capture_with_import(screen: &Screen) {
    let png = screen.output("import", &["-window", "root", "png:-"]);
    assert!(!png.is_empty());
}

fn picture(app: &App) -> bool {
    let look = || {
        let reply = app.agent.call("computer_look", json!({})).says("textbox");
        assert!(reply.jpeg.is_some());
    };
    let Comparison { ours, peers } = compare(look, || capture_with_import(&app.screen));
    let ratio = ours / peers;
    println!("picture: {ours:.0} ms, {ratio:.2} of import's {peers:.0} ms (at most 0.5)");
    ratio <= 0.5
}

fn start_cua_driver(screen: &Screen) -> Option<Agent> {
    let program = std::env::var("CUA_DRIVER").ok()?;
    let mut server = screen.command(&program, &["mcp", "--direct"]);
    server.env("CUA_DRIVER_RS_TELEMETRY_ENABLED", "0");
    server.env("CUA_DRIVER_RS_UPDATE_CHECK", "0");
    Some(Agent::connect(server, Client::default()))
}

fn click_and_picture(app: &App, peers_screen: &Screen) -> bool {
    let driver = start_cua_driver(peers_screen);
    let peers_click = || match &driver {
        Some(driver) => {
            let target = json!({"kind": "desktop", "display_id": "primary"});
            driver
                .call("click", json!({"x": 1500, "y": 400, "target": target}))
                .says("");
            assert!(driver.call("get_desktop_state", json!({})).jpeg.is_some());
        }
        None => {
            app.screen.xdotool("mousemove 1500 400 click 1");
            capture_with_import(&app.screen);
        }
    };
    let click = || {
        let reply = app.act(json!([{"action": "click", "x": 1067, "y": 285}]));
        assert!(reply.says("in Mousepad").jpeg.is_some());
    };
    let Comparison { ours, peers } = compare(click, peers_click);
    let ratio = ours / peers;
    let peer = if driver.is_some() {
        "cua-driver"
    } else {
        "xdotool and import"
    };
    println!("click and picture: {ours:.0} ms, {ratio:.2} of {peer}'s {peers:.0} ms (at most 0.5)");
    ratio <= 0.5
}

fn stop_key(app: &App) -> bool {
    let probe = Probe::open(&app.screen, "Probe", (1300, 700));
    let mut latest = stop_typing(app, &probe);
    for _ in 1..STOPS {
        app.allow_computer();
        latest = latest.max(stop_typing(app, &probe));
    }
    println!("last key after the stop key, in {STOPS} stops: {latest} ms (at most 100)");
    latest <= 100
}

/// Gives the milliseconds from the first press of the stop key's chord to the agent's last key.
fn stop_typing(app: &App, probe: &Probe) -> u32 {
    app.screen.focus("^Probe$");
    app.outline_with("Front window: Probe");
    probe.take();
    std::thread::scope(|scope| {
        scope.spawn(|| app.act(json!([{"action": "type", "text": "b".repeat(20_000)}])));
        wait_until("typing begins", || !probe.take().is_empty());
        app.screen.xdotool("key --delay 0 ctrl+alt+shift+q");
    });
    wait_until("the stop is seen", || !app.screen.shows_pill());

    let mut keys = Vec::new();
    for input in probe.take() {
        if let Input::Key(key) = input {
            keys.push(key);
        }
    }
    let stop = keys.iter().find(|key| key.code == CONTROL).unwrap();
    let last_typed = keys.iter().rfind(|key| key.code == B);
    last_typed.map_or(0, |key| key.time.saturating_sub(stop.time))
}
