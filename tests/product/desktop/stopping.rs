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
const STOP_KEY_CODES: [u8; 4] = [37, 64, 50, 24];

fn long_text() -> Value {
    json!([{"action": "type", "text": "bcdefghij ".repeat(2_000)}])
}

fn repeated(step: Value) -> Value {
    json!(vec![step; 25])
}

fn many_shortcuts() -> Value {
    repeated(json!({"action": "press", "text": "Meta+j", "amount": 200}))
}

fn many_drags() -> Value {
    repeated(
        json!({"action": "drag", "x": 950, "y": 500, "to_x": 1200, "to_y": 700, "text": "Meta"}),
    )
}

/// A release is always allowed after a stop, and the stop key's own presses are the person's.
fn is_forbidden_after_a_stop(input: &Input) -> bool {
    match input {
        Input::Release { .. } => false,
        Input::Key(key) => !STOP_KEY_CODES.contains(&key.code),
        Input::Button(_) | Input::Move => true,
    }
}

#[track_caller]
fn run_command(app: &App, arguments: &[&str]) {
    let (succeeded, said) = app.home.run(arguments);
    assert!(succeeded, "{said}");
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
    app.outline_with("note.txt");
    let stopped = std::thread::scope(|scope| {
        let typing = scope.spawn(|| app.act(long_text()));
        until("the text has begun", || app.screen.find(r"^\*.*note.txt"));
        wait_until("the pill shows", || app.screen.shows_pill());
        app.screen.xdotool(STOP_KEY);
        typing.join().unwrap().fails("characters were typed")
    });
    let (_, rest) = stopped.text.split_once("Only the first ").unwrap();
    let (count, _) = rest.split_once(' ').unwrap();
    let typed: usize = count.parse().unwrap();
    wait_until("the pill goes", || !app.screen.shows_pill());
    app.screen.xdotool("key ctrl+s");
    let saved = until("the file is saved", || {
        let length = fs::read(&file).unwrap().len();
        (length > 0).then_some(length)
    });
    assert!(
        typed < 20_000 && saved.abs_diff(typed) <= 1,
        "typed {typed}, saved {saved}"
    );
    app.act(json!([{"action": "type", "text": "again"}]))
        .fails("The person stopped you")
        .holds("\nWaiting for the person:");

    // The window ends with its folder, as a hub without one does.
    fs::rename(app.home.data(), app.home.folder().join("deleted")).unwrap();
    app.home.wait_for_exit();
    assert!(!app.home.data().exists());
}

#[test]
fn fifty_stops_at_random_moments_leave_nothing_held_and_nothing_late() {
    let app = App::new(ON);
    let probe = Probe::open(&app.screen, "Probe", (1000, 500));
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32]);
    let batches = [long_text(), many_shortcuts(), many_drags()];
    for round in 0..50 {
        app.allow_computer();
        app.screen.focus("^Probe$");
        app.agent.call("computer_look", json!({}));
        let batch = batches[round % 3].clone();
        let by_key = round % 2 == 0;
        let delay = random.next_u64() % 150;
        let reply = interrupt(&app, &probe, batch, || {
            pause(delay);
            if by_key {
                app.screen.xdotool(STOP_KEY);
                wait_until("the stop is seen", || !app.screen.shows_pill());
            } else {
                run_command(&app, &["stop"]);
            }
            probe.take();
        });
        reply.fails("The person");
        let mut late = probe.take();
        late.retain(is_forbidden_after_a_stop);
        assert!(late.len() <= 1, "round {round}: {late:?}");
        assert!(!probe.anything_is_held(), "round {round}");
    }
}

#[test]
fn the_person_comes_first_and_the_switch_the_pill_and_quitting_stop_too() {
    let app = App::new(ON);
    let probe = Probe::open(&app.screen, "Probe", (1000, 500));
    let other = Probe::open(&app.screen, "Other", (1000, 100));
    let ready = || {
        app.allow_computer();
        app.screen.focus("^Probe$");
        app.outline_with("Front window: Probe");
    };
    ready();
    for input in ["key x", "mousemove_relative 30 30"] {
        interrupt(&app, &probe, long_text(), || {
            app.screen.xdotool(input);
        })
        .fails("They come first");
    }
    interrupt(&app, &probe, long_text(), || {
        app.screen.focus("^Other$");
    })
    .fails("The focus moved to Other")
    .holds("Only the first");
    assert!(other.take().len() <= 1);

    let pill = app.screen.pill().unwrap();
    assert_ne!(app.screen.xdotool("getwindowfocus"), pill);
    app.screen.xdotool(&format!(
        "mousemove --window {pill} 295 25 sleep 0.3 click 1"
    ));
    wait_until("the pill's Stop works", || !app.screen.shows_pill());

    ready();
    interrupt(&app, &probe, long_text(), || {
        run_command(&app, &["settings", "set", "computer.on", "off"])
    })
    .fails("The person stopped you");
    app.home.write_settings(&format!(
        "{ON}\ngeneral.theme = 'light'\ngeneral.notifications = false"
    ));
    ready();
    interrupt(&app, &probe, many_shortcuts(), || {
        run_command(&app, &["quit"])
    });
    assert!(!probe.anything_is_held());
}
