//! Every way to stop, at any moment.

use std::fs;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Value, json};

use super::probe::{Input, Probe};
use super::screen::App;
use crate::support::{Reply, pause, until, wait_until};

const ON: &str = "computer.on = true";
const STOP_KEY: &str = "key --delay 0 ctrl+alt+shift+q";
/// The key codes of the stop key's parts.
const CHORD: [u8; 4] = [37, 64, 50, 24];

fn long_text() -> Value {
    json!([{"action": "type", "text": "bcdefghij ".repeat(2_000)}])
}

/// Runs a batch, and does something once its input has begun to arrive.
fn interrupt(app: &App, probe: &Probe, steps: Value, meanwhile: impl FnOnce()) -> Reply {
    probe.take();
    std::thread::scope(|scope| {
        let batch = scope.spawn(|| app.act(steps));
        wait_until("input arrives", || {
            !probe.take().is_empty() || batch.is_finished()
        });
        meanwhile();
        batch.join().unwrap()
    })
}

#[test]
fn the_stop_key_ends_typing_in_mousepad_and_the_next_call_asks_again() {
    let app = App::new(ON);
    let file = app.home.folder().join("note.txt");
    fs::write(&file, "").unwrap();
    app.allow_computer();
    let _editor = app
        .screen
        .start("mousepad", &["--disable-server", file.to_str().unwrap()]);
    app.screen.focus("note.txt");
    let stopped = std::thread::scope(|scope| {
        let typing = scope.spawn(|| app.act(long_text()));
        until("the text has begun", || app.screen.find(r"^\*.*note.txt"));
        until("the pill shows", || app.screen.find("^Agent.at.work$"));
        app.screen.xdotool(STOP_KEY);
        typing.join().unwrap().fails("characters were typed")
    });
    let typed: usize = stopped
        .text
        .split("Only the first ")
        .nth(1)
        .unwrap()
        .split(' ')
        .next()
        .unwrap()
        .parse()
        .unwrap();
    wait_until("the pill goes", || {
        app.screen.find("^Agent.at.work$").is_none()
    });
    app.screen.xdotool("key ctrl+s");
    let saved = until("the file is saved", || {
        Some(fs::read(&file).unwrap().len()).filter(|length| *length > 0)
    });
    assert!(
        typed < 20_000 && saved.abs_diff(typed) <= 1,
        "typed {typed}, saved {saved}"
    );
    app.act(json!([{"action": "type", "text": "again"}]))
        .fails("Waiting for the person:");
}

#[test]
fn fifty_stops_at_random_moments_leave_nothing_held_and_nothing_late() {
    let app = App::new(ON);
    let (probe, mut random) = (
        Probe::open(&app.screen, "Probe", (1000, 500)),
        TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]),
    );
    let repeated = |step: Value| json!(vec![step; 25]);
    let batches = [
        long_text(),
        repeated(json!({"action": "press", "text": "Meta+j", "amount": 200})),
        repeated(
            json!({"action": "drag", "x": 950, "y": 500, "to_x": 1200, "to_y": 700, "text": "Meta"}),
        ),
    ];
    for round in 0..50 {
        app.allow_computer();
        app.screen.focus("^Probe$");
        app.agent.call("computer_look", json!({}));
        let (batch, by_key, delay) = (
            batches[round % 3].clone(),
            round % 2 == 0,
            random.next_u64() % 150,
        );
        let reply = interrupt(&app, &probe, batch, || {
            pause(delay);
            if by_key {
                app.screen.xdotool(STOP_KEY);
                wait_until("the stop is seen", || {
                    app.screen.find("^Agent.at.work$").is_none()
                });
            } else {
                assert!(app.home.run(&["stop"]).0);
            }
            probe.take();
        });
        reply.fails("The person");
        let is_agents = |input: &Input| {
            !matches!(input, Input::Release { .. })
                && !matches!(input, Input::Key { code, .. } if CHORD.contains(code))
        };
        let late: Vec<_> = probe.take().into_iter().filter(is_agents).collect();
        assert!(
            late.len() <= 1 && !probe.anything_is_held(),
            "round {round}: {late:?}"
        );
    }
}

#[test]
fn the_person_comes_first_and_the_switch_the_pill_and_quitting_stop_too() {
    let app = App::new(ON);
    let (probe, other) = (
        Probe::open(&app.screen, "Probe", (1000, 500)),
        Probe::open(&app.screen, "Other", (1000, 100)),
    );
    let ready = || {
        app.allow_computer();
        app.screen.focus("^Probe$")
    };
    ready();
    for input in ["key x", "mousemove_relative 30 30"] {
        interrupt(&app, &probe, long_text(), || {
            drop(app.screen.xdotool(input))
        })
        .fails("They come first");
    }
    interrupt(&app, &probe, long_text(), || {
        drop(app.screen.focus("^Other$"))
    })
    .fails("The focus moved to Other")
    .holds("Only the first");
    assert!(other.take().len() <= 1);

    let pill = app.screen.find("^Agent.at.work$").unwrap();
    assert_ne!(app.screen.xdotool("getwindowfocus"), pill);
    app.screen.xdotool(&format!(
        "mousemove --window {pill} 295 25 sleep 0.3 click 1"
    ));
    wait_until("the pill's Stop works", || {
        app.screen.find("^Agent.at.work$").is_none()
    });

    ready();
    interrupt(&app, &probe, long_text(), || {
        assert!(app.home.run(&["settings", "set", "computer.on", "off"]).0)
    })
    .fails("The person stopped you");
    app.home.write_settings(&format!(
        "{ON}\ngeneral.theme = 'light'\ngeneral.notifications = false"
    ));
    ready();
    interrupt(
        &app,
        &probe,
        json!(vec![
            json!({"action": "press", "text": "Meta+j", "amount": 200});
            25
        ]),
        || assert!(app.home.run(&["quit"]).0),
    );
    assert!(!probe.anything_is_held());
}
