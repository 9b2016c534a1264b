//! Computer use beside its peers, in one run at 1920×1080. `docs/figures.md` has the method.

#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::print_stdout,
    dead_code,
    unused_imports
)]

#[cfg(target_os = "linux")]
#[path = "../product/desktop/probe.rs"]
mod probe;
#[cfg(target_os = "linux")]
#[path = "../product/desktop/screen.rs"]
mod screen;
#[path = "../product/support/mod.rs"]
mod support;

use std::process::ExitCode;
use std::time::Instant;

use serde_json::json;

const ROUNDS: usize = 21;
const STOPS: usize = 20;

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

/// Interleaves the contestants, and gives each one's median in milliseconds.
fn race<const N: usize>(contestants: [&dyn Fn(); N]) -> [f64; N] {
    let time = |work: &dyn Fn()| {
        // Long enough that two clicks are no double click, and that work left over from the last has ended.
        support::pause(500);
        let started = Instant::now();
        work();
        started.elapsed().as_secs_f64() * 1e3
    };
    let rounds: Vec<_> = (0..ROUNDS).map(|_| contestants.map(time)).collect();
    std::array::from_fn(|place| median(rounds.iter().map(|round| round[place]).collect()))
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("This benchmark needs X11.");
}

#[cfg(target_os = "linux")]
fn main() -> ExitCode {
    use probe::{Input, Probe};
    let app = screen::App::on(screen::Screen::new("1920x1080"), "computer.on = true");
    app.allow_computer();
    // cua-driver animates a pointer of its own, and Errand would wait for that to end, so each has a screen.
    let peers_screen = screen::Screen::new("1920x1080");
    let _editors = [&app.screen, &peers_screen].map(|screen| {
        let editor = screen.start("mousepad", &["--disable-server"]);
        screen.xdotool(&format!(
            "windowmove --sync {} 1200 100",
            screen.focus("Mousepad")
        ));
        editor
    });
    let import = || {
        assert!(
            !app.screen
                .output("import", &["-window", "root", "png:-"])
                .is_empty()
        )
    };
    let look = || {
        assert!(
            app.agent
                .call("computer_look", json!({}))
                .says("textbox")
                .jpeg
                .is_some()
        )
    };
    let [picture, imported] = race([&look, &import]);

    let peer = std::env::var("CUA_DRIVER").ok().map(|program| {
        let mut server = peers_screen.command(&program, &["mcp", "--direct"]);
        server.envs([
            ("CUA_DRIVER_RS_TELEMETRY_ENABLED", "0"),
            ("CUA_DRIVER_RS_UPDATE_CHECK", "0"),
        ]);
        support::Agent::connect(server, support::Client::default())
    });
    let peer_click = || match &peer {
        Some(peer) => {
            peer.call("click", json!({"x": 1500, "y": 400, "target": {"kind": "desktop", "display_id": "primary"}}))
                .says("");
            assert!(peer.call("get_desktop_state", json!({})).jpeg.is_some());
        }
        None => {
            app.screen.xdotool("mousemove 1500 400 click 1");
            import();
        }
    };
    let click = || {
        assert!(
            app.act(json!([{"action": "click", "x": 1067, "y": 285}]))
                .says("in Mousepad")
                .jpeg
                .is_some()
        )
    };
    let [clicked, peer_clicked] = race([&click, &peer_click]);

    let probe = Probe::open(&app.screen, "Probe", (1300, 700));
    let lateness = (0..STOPS).map(|round| {
        if round > 0 {
            app.allow_computer();
        }
        app.screen.focus("^Probe$");
        probe.take();
        std::thread::scope(|scope| {
            scope.spawn(|| app.act(json!([{"action": "type", "text": "b".repeat(20_000)}])));
            support::wait_until("typing begins", || !probe.take().is_empty());
            app.screen.xdotool("key --delay 0 ctrl+alt+shift+q");
        });
        support::wait_until("the stop is seen", || {
            app.screen.find("^Agent.at.work$").is_none()
        });
        let keys: Vec<_> = probe
            .take()
            .into_iter()
            .filter_map(|input| {
                if let Input::Key { code, time } = input {
                    Some((code, time))
                } else {
                    None
                }
            })
            .collect();
        let (b, control) = (56, 37);
        let pressed = keys.iter().find(|(code, _)| *code == control).unwrap().1;
        keys.iter()
            .filter(|(code, _)| *code == b)
            .map(|(_, time)| time.saturating_sub(pressed))
            .max()
            .unwrap_or(0)
    });
    let latest = lateness.max().unwrap();

    let peer = if peer.is_some() {
        "cua-driver"
    } else {
        "xdotool and import"
    };
    println!(
        "picture: {picture:.0} ms, {:.2} of import's {imported:.0} ms (at most 0.5)",
        picture / imported
    );
    println!(
        "click and picture: {clicked:.0} ms, {:.2} of {peer}'s {peer_clicked:.0} ms (at most 0.5)",
        clicked / peer_clicked
    );
    println!("last key after the stop key, in {STOPS} stops: {latest} ms (at most 100)");
    ExitCode::from(u8::from(
        picture > imported / 2. || clicked > peer_clicked / 2. || latest > 100,
    ))
}
