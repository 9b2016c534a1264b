//! Real work in real apps.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use serde_json::json;
use x11rb::connection::Connection;
use x11rb::protocol::shape::{self, SK, SO};
use x11rb::protocol::xproto::{ClipOrdering, ConnectionExt, CreateWindowAux, WindowClass};
use x11rb::rust_connection::RustConnection;

use super::probe::{self, Input, Probe};
use super::screen::{App, Screen, has_colour};
use crate::support::{Client, Process, Reply, until, wait_until};

const ON: &str = "computer.on = true";
const MIXED: &str = "Grüße, мир, 日本語のテキスト, 👩‍🌾 ~^`'\"\\\n\tQwerty Zz 5€";
/// The colour with which Errand paints over what an agent may not see.
const PAINT: [u8; 3] = [96, 100, 108];
/// The background of Errand's own window in the light theme.
const ERRANDS_BACKGROUND: [u8; 3] = [0xfa, 0xfa, 0xfb];

/// The left, top, right and bottom edges of the first patch of this colour in a reply's picture.
fn area_of(reply: &Reply, colour: [u8; 3]) -> Option<[u32; 4]> {
    const JPEG_TOLERANCE: u8 = 12;
    let picture = reply.picture();
    let matches = |x, y| has_colour(&picture, (x, y), colour, JPEG_TOLERANCE);
    let (left, top, _) = picture.enumerate_pixels().find(|(x, y, _)| {
        (0..8).all(|step| matches(x + step, y + step) && matches(x + 8 - step, y + step))
    })?;
    let right = (left + 4..).find(|x| !matches(*x, top + 6))?;
    let bottom = (top + 4..).find(|y| !matches(left + 6, *y))?;
    Some([left, top, right, bottom])
}

fn open_form(app: &App, fields: &[&str]) -> Process {
    let arguments = [&["--forms", "--title=Plot"], fields].concat();
    let mut command = app.screen.command("zenity", &arguments);
    let form = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    app.screen.focus("^Plot$");
    form
}

fn answer_of(mut form: Process) -> String {
    until("the form closes", || form.0.try_wait().unwrap());
    let mut output = form.0.stdout.take().unwrap();
    let mut answer = String::new();
    output.read_to_string(&mut answer).unwrap();
    answer.trim().into()
}

fn look(app: &App) -> Reply {
    app.agent.call("computer_look", json!({}))
}

/// Covers the screen with an unmanaged window whose shape is empty. It lasts as long as the
/// connection.
fn open_empty_overlay(screen: &Screen) -> RustConnection {
    let server = screen.connect();
    let overlay = server.generate_id().unwrap();
    let root = server.setup().roots[0].root;
    let unmanaged = CreateWindowAux::new().override_redirect(1);
    let class = WindowClass::INPUT_OUTPUT;
    server
        .create_window(0, overlay, root, 0, 0, 1_440, 900, 0, class, 0, &unmanaged)
        .unwrap();
    let order = ClipOrdering::UNSORTED;
    shape::rectangles(&server, SO::SET, SK::BOUNDING, order, overlay, 0, 0, &[]).unwrap();
    server.map_window(overlay).unwrap().check().unwrap();
    server
}

#[test]
fn the_agent_types_exactly_into_mousepad_and_saves_on_any_layout() {
    let app = App::new(ON);
    let file = app.home.folder().join("note.txt");
    fs::write(&file, "Old words").unwrap();
    let _editor = app
        .screen
        .start("mousepad", &["--disable-server", file.to_str().unwrap()]);
    app.screen.focus("note.txt");
    app.act(json!([{"action": "type", "text": "early"}]))
        .fails("Waiting for the person:");
    app.allow_computer();
    app.screen.output("setxkbmap", &["fr"]);
    app.screen.xdotool("key Caps_Lock");
    let window = app.screen.focus("note.txt");
    app.screen
        .xdotool(&format!("windowmove --sync {window} 700 300"));

    let keymap = || {
        app.screen
            .text_output("sh", &["-c", "xkbcomp -xkb $DISPLAY -"])
    };
    let persons_keymap = keymap();
    let picture = look(&app).says("Open windows: Mousepad").picture();
    let at = |pixels: u32| pixels * picture.width() / 1440;
    let steps = json!([
        {"action": "triple_click", "x": at(1000), "y": at(600)},
        {"action": "type", "text": MIXED},
        {"action": "press", "text": "ctrl+s"},
    ]);
    let reply = app.act(steps).says("characters into Mousepad \"");
    assert!(reply.jpeg.is_some());
    wait_until("the file is saved", || {
        !fs::read_to_string(&file).unwrap().starts_with("Old")
    });
    assert_eq!(fs::read_to_string(&file).unwrap(), MIXED);
    assert!(persons_keymap.contains("French"));
    let restored_keymap = keymap();
    let mut lines = restored_keymap.lines().zip(persons_keymap.lines());
    assert_eq!(lines.find(|(now, before)| now != before), None);
}

#[test]
fn two_apps_are_worked_by_the_outline_alone() {
    let app = App::new(ON);
    app.allow_computer();
    let plot = open_form(&app, &["--add-entry=Crop", "--add-password=Gate code"]);
    let outline = app.outline_with("button \"OK\"");
    assert!(outline.jpeg.is_none());
    app.act(json!([{"action": "type", "ref": outline.number("password"), "text": "guess"}]))
        .fails("A password field has the focus");
    app.act(json!([{"action": "type", "ref": outline.number("textbox"), "text": "Leek\tguess"}]))
        .fails("Only the first 5 characters");
    let click_ok = json!([{"action": "click", "ref": outline.number("button \"OK")}]);
    let clicked = app.act(click_ok.clone()).says("Clicked");
    assert!(clicked.jpeg.is_none());
    assert_eq!(answer_of(plot), "Leek|");

    app.act(json!([{"action": "open_app", "text": "No Such App"}]))
        .fails("is installed");
    app.act(json!([{"action": "open_app", "text": " mousepad "}]))
        .says("Opened Mousepad");
    app.act(click_ok).fails("no longer on the screen");
    let editor = app.outline_with("menu \"Edit\"");
    let menu = app.act(json!([
        {"action": "type", "ref": editor.number("textbox"), "text": "Kale"},
        {"action": "click", "ref": editor.number("menu \"Edit")},
    ]));
    let select_all = menu.says("= \"Kale\"").number("menuitem \"Select All");
    app.act(json!([{"action": "click", "ref": select_all}, {"action": "type", "text": "Peas"}]))
        .says("= \"Peas\"");
}

#[test]
fn a_form_is_worked_by_pictures_which_hide_its_password() {
    let app = App::new(ON);
    app.allow_computer();
    let plot = open_form(&app, &["--add-password=Gate code", "--add-entry=Crop"]);
    let errand = app.screen.find("^Errand$").unwrap();
    app.screen
        .xdotool(&format!("windowminimize --sync {errand}"));
    app.outline_with("password");
    // The painted field is the landmark: the entry lies one row under it.
    let [left, top, right, bottom] =
        until("the field is painted over", || area_of(&look(&app), PAINT));
    let after_a_batch = app.act(json!([{"action": "wait", "amount": 0.1}]));
    assert_eq!(
        area_of(&after_a_batch, PAINT),
        Some([left, top, right, bottom])
    );
    let steps = json!([
        {"action": "click", "x": (left + right) / 2, "y": bottom + (bottom - top) * 2 / 3},
        {"action": "type", "text": "Kale"},
        {"action": "press", "text": "Tab", "amount": 2},
        {"action": "press", "text": "Space"},
    ]);
    app.act(steps).says("in Zenity \"Plot\"");
    assert_eq!(answer_of(plot), "|Kale");
}

#[test]
fn the_pointer_lands_where_the_picture_shows_and_zoom_has_full_detail() {
    let app = App::on(Screen::new("2560x1440"), ON);
    app.allow_computer();
    let probe = Probe::open(&app.screen, "Probe", (2000, 1000));
    let shrunk = look(&app).says("1366×769");
    let [left, top, right, bottom] = area_of(&shrunk, probe::COLOUR).unwrap();
    let x = (left + right) / 2;
    let y = (top + bottom) / 2;
    let steps = json!([
        {"action": "double_click", "x": x, "y": y},
        {"action": "right_click", "x": x, "y": y, "text": "Shift"},
        {"action": "scroll", "text": "up", "amount": 2},
        {"action": "drag", "x": x, "y": y, "to_x": x + 50, "to_y": y},
    ]);
    app.act(steps).says("Double-clicked").holds("in Probe");
    let inputs = probe.take();
    let mut presses = Vec::new();
    for input in &inputs {
        if let Input::Button(press) = input {
            presses.push(press);
        }
    }
    // X11 numbers the left button 1, the right one 3, and a notch upwards 4. Shift's bit is 1.
    let buttons: Vec<_> = presses.iter().map(|press| press.button).collect();
    assert_eq!(buttons, [1, 1, 3, 4, 4, 1]);
    let modifiers: Vec<_> = presses.iter().map(|press| press.modifiers).collect();
    assert_eq!(modifiers, [0, 0, 1, 0, 0, 0]);
    let start = presses[0].x;
    assert!((start - 2201).abs() <= 3, "{start}");
    let Some(Input::Release { x: end }) = inputs.last() else {
        panic!("{inputs:?}")
    };
    // Fifty pixels of the picture are 94 of the screen.
    assert!((end - start - 94).abs() <= 1, "{start} {end}");

    let zoomed = app
        .agent
        .call("computer_look", json!({"zoom": [left, top, right, bottom]}))
        .picture();
    assert!(zoomed.width().abs_diff(400) < 10, "{}", zoomed.width());
    app.act(json!([{"action": "move", "x": 1366, "y": 0}]))
        .fails("outside the last picture");
    app.agent
        .call("computer_look", json!({"display": 2}))
        .fails("no display 2");
}

#[test]
fn errand_and_listed_apps_are_neither_seen_nor_touched() {
    let app = App::new(ON);
    app.allow_computer();
    let safe = Probe::open(&app.screen, "KeePassXC", (1000, 500));
    let seen = look(&app).lacks("KeePass");
    assert_eq!(area_of(&seen, probe::COLOUR), None);
    assert_eq!(area_of(&seen, ERRANDS_BACKGROUND), None);
    app.act(json!([{"action": "click", "x": 1150, "y": 600}]))
        .fails("never see or touch");
    app.act(json!([{"action": "type", "text": "x"}]))
        .fails("never see or touch");
    app.act(json!([{"action": "open_app", "text": "keepassxc"}]))
        .fails("never see or touch");
    assert_eq!(safe.take(), []);

    let other = app.home.agent(Client::default());
    other
        .call("computer_look", json!({}))
        .fails("Another session (Test agent");
    other.open("localhost:1").says("Waiting for the person:");
    app.screen.focus("^Errand$");
    app.act(json!([{"action": "press", "text": "Control+Enter"}]))
        .fails("Errand's own window");
    app.act(json!([{"action": "click", "x": 330, "y": 150}]))
        .fails("Errand's own window");
    other.open("localhost:1").says("Waiting for the person:");
}

#[test]
fn nothing_is_posted_while_the_screen_is_locked_or_the_stop_key_is_taken() {
    let app = App::new(ON);
    app.allow_computer();
    let _probe = Probe::open(&app.screen, "Probe", (1000, 500));
    let lock = app
        .screen
        .start("i3lock", &["--nofork", "--color", "ff0000"]);
    until("the screen is locked", || app.screen.patch([255, 0, 0]));
    app.act(json!([{"action": "press", "text": "a"}]))
        .fails("The screen is locked");
    drop(lock);

    // The window manager has already taken this key.
    app.home
        .write_settings("computer.on = true\ncomputer.stop_key = 'Alt+F4'");
    wait_until("the key is refused", || {
        app.act(json!([{"action": "wait", "amount": 0.01}]))
            .text
            .contains("could not be registered")
    });
}

#[test]
fn the_self_test_passes() {
    let screen = Screen::new("1440x900");
    let home = screen.home("");
    let (passed, said) = home.run(&["doctor", "--self-test"]);
    assert!(passed, "{said}");
    for part in ["Capture", "Click", "Typing", "Stop key"] {
        assert!(said.contains(&format!("ok   {part}")), "{said}");
    }
}

#[test]
fn an_overlay_that_lets_everything_through_does_not_lay_errands_window_open() {
    let app = App::new(ON);
    app.allow_computer();
    let _overlay = open_empty_overlay(&app.screen);

    let [red, _, _] = look(&app).picture().get_pixel(600, 400).0;
    assert!(red < 160, "the white window shows");
    app.act(json!([{"action": "click", "x": 600, "y": 400}]))
        .fails("Errand's own window");
}
