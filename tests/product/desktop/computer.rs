//! Real work in real apps.

use std::fs;
use std::io::Read;
use std::process::Stdio;

use serde_json::json;

use super::probe::{self, Input, Probe};
use super::screen::{App, Screen};
use crate::support::{Client, Process, Reply, until, wait_until};

const ON: &str = "computer.on = true";
const MIXED: &str = "Grüße, мир, 日本語のテキスト, 👩‍🌾 ~^`'\"\\\n\tQwerty Zz 5€";

/// The corners of the first patch of this colour in a picture, roughly as JPEG keeps it.
fn area_of(reply: &Reply, colour: [u8; 3]) -> Option<[u32; 4]> {
    let picture = reply.picture();
    let is = |x, y| {
        picture.get_pixel_checked(x, y).is_some_and(|pixel| {
            pixel
                .0
                .iter()
                .zip(colour)
                .all(|(seen, wanted)| seen.abs_diff(wanted) < 12)
        })
    };
    let (left, top, _) = picture.enumerate_pixels().find(|(x, y, _)| {
        (0..8).all(|step| is(x + step, y + step) && is(x + 8 - step, y + step))
    })?;
    Some([
        left,
        top,
        (left + 4..).find(|x| !is(*x, top + 6))?,
        (top + 4..).find(|y| !is(left + 6, *y))?,
    ])
}

fn form(app: &App, fields: &[&str]) -> Process {
    let arguments = [&["--forms", "--title=Plot"], fields].concat();
    let form = Process(
        app.screen
            .command("zenity", &arguments)
            .stdout(Stdio::piped())
            .spawn()
            .unwrap(),
    );
    app.screen.focus("^Plot$");
    form
}

fn answer_of(mut form: Process) -> String {
    until("the form closes", || form.0.try_wait().unwrap());
    let mut answer = String::new();
    form.0
        .stdout
        .take()
        .unwrap()
        .read_to_string(&mut answer)
        .unwrap();
    answer.trim().into()
}

fn outline_with(app: &App, words: &str) -> Reply {
    until(words, || {
        Some(app.agent.call("computer_look", json!({"picture": false})))
            .filter(|reply| reply.text.contains(words))
    })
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

    let keymap =
        || String::from_utf8(app.screen.output("sh", &["-c", "xkbcomp -xkb $DISPLAY -"])).unwrap();
    let persons_keymap = keymap();
    let picture = app
        .agent
        .call("computer_look", json!({}))
        .says("Open windows: Mousepad")
        .picture();
    let at = |pixels: u32| pixels * picture.width() / 1440;
    let steps = json!([
        {"action": "triple_click", "x": at(1000), "y": at(600)},
        {"action": "type", "text": MIXED},
        {"action": "press", "text": "ctrl+s"},
    ]);
    assert!(
        app.act(steps)
            .says("characters into Mousepad \"")
            .jpeg
            .is_some()
    );
    wait_until("the file is saved", || {
        !fs::read_to_string(&file).unwrap().starts_with("Old")
    });
    assert_eq!(fs::read_to_string(&file).unwrap(), MIXED);
    assert!(persons_keymap.contains("French"));
    assert_eq!(
        keymap()
            .lines()
            .zip(persons_keymap.lines())
            .find(|(now, before)| now != before),
        None
    );
}

#[test]
fn two_apps_are_worked_by_the_outline_alone() {
    let app = App::new(ON);
    app.allow_computer();
    let plot = form(&app, &["--add-entry=Crop", "--add-password=Gate code"]);
    let outline = outline_with(&app, "button \"OK\"");
    assert!(outline.jpeg.is_none());
    app.act(json!([{"action": "type", "ref": outline.number("password"), "text": "guess"}]))
        .fails("A password field has the focus");
    app.act(json!([{"action": "type", "ref": outline.number("textbox"), "text": "Leek\tguess"}]))
        .fails("Only the first 5 characters");
    assert!(
        app.act(json!([{"action": "click", "ref": outline.number("button \"OK")}]))
            .says("Clicked")
            .jpeg
            .is_none()
    );
    assert_eq!(answer_of(plot), "Leek|");

    app.act(json!([{"action": "open_app", "text": "No Such App"}]))
        .fails("is installed");
    app.act(json!([{"action": "open_app", "text": " mousepad "}]))
        .says("Opened Mousepad");
    app.act(json!([{"action": "click", "ref": outline.number("button \"OK")}]))
        .fails("not in the front window");
    let editor = outline_with(&app, "menu \"Edit\"");
    let menu = app.act(json!([{"action": "type", "ref": editor.number("textbox"), "text": "Kale"}, {"action": "click", "ref": editor.number("menu \"Edit")}]));
    let select_all = menu.says("= \"Kale\"").number("menuitem \"Select All");
    app.act(json!([{"action": "click", "ref": select_all}, {"action": "type", "text": "Peas"}]))
        .says("= \"Peas\"");
}

#[test]
fn a_form_is_worked_by_pictures_which_hide_its_password() {
    let app = App::new(ON);
    app.allow_computer();
    let plot = form(&app, &["--add-password=Gate code", "--add-entry=Crop"]);
    app.screen.xdotool(&format!(
        "windowminimize --sync {}",
        app.screen.find("^Errand$").unwrap()
    ));
    outline_with(&app, "password");
    // The painted field is the landmark: the entry lies one row under it.
    let [left, top, right, bottom] = until("the field is painted over", || {
        area_of(&app.agent.call("computer_look", json!({})), [96, 100, 108])
    });
    let after_a_batch = app.act(json!([{"action": "wait", "amount": 0.1}]));
    assert_eq!(
        area_of(&after_a_batch, [96, 100, 108]),
        Some([left, top, right, bottom])
    );
    let steps = json!([{"action": "click", "x": (left + right) / 2, "y": bottom + (bottom - top) * 2 / 3}, {"action": "type", "text": "Kale"}, {"action": "press", "text": "Tab", "amount": 2}, {"action": "press", "text": "Space"}]);
    app.act(steps).says("in Zenity \"Plot\"");
    assert_eq!(answer_of(plot), "|Kale");
}

#[test]
fn the_pointer_lands_where_the_picture_shows_and_zoom_has_full_detail() {
    let app = App::on(Screen::new("2560x1440"), ON);
    app.allow_computer();
    let probe = Probe::open(&app.screen, "Probe", (2000, 1000));
    let [left, top, right, bottom] = area_of(
        &app.agent.call("computer_look", json!({})).says("1366×769"),
        probe::COLOUR,
    )
    .unwrap();
    let (x, y) = ((left + right) / 2, (top + bottom) / 2);
    let steps = json!([
        {"action": "double_click", "x": x, "y": y},
        {"action": "right_click", "x": x, "y": y, "text": "Shift"},
        {"action": "scroll", "text": "up", "amount": 2},
        {"action": "drag", "x": x, "y": y, "to_x": x + 50, "to_y": y},
    ]);
    app.act(steps).says("Double-clicked").holds("in Probe");
    let inputs = probe.take();
    let presses: Vec<_> = inputs
        .iter()
        .filter_map(|input| {
            if let Input::Button {
                button,
                at,
                modifiers,
                ..
            } = input
            {
                Some((*button, *modifiers, *at))
            } else {
                None
            }
        })
        .collect();
    assert_eq!(
        presses
            .iter()
            .map(|(button, modifiers, _)| (*button, *modifiers))
            .collect::<Vec<_>>(),
        [(1, 0), (1, 0), (3, 1), (4, 0), (4, 0), (1, 0)]
    );
    let (start, Some(Input::Release { at: end })) = (presses[0].2, inputs.last()) else {
        panic!("{inputs:?}")
    };
    assert!(
        (start.0 - 2201).abs() <= 3 && (end.0 - start.0 - 94).abs() <= 1,
        "{start:?} {end:?}"
    );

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
    let look = app.agent.call("computer_look", json!({})).lacks("KeePass");
    assert!(
        area_of(&look, probe::COLOUR).is_none() && area_of(&look, [0xfa, 0xfa, 0xfb]).is_none()
    );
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
    // The window manager has this one.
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
    let (screen, mut home) = (Screen::new("1440x900"), crate::support::Home::new(""));
    home.environment.clone_from(&screen.environment);
    let (passed, said) = home.run(&["doctor", "--self-test"]);
    assert!(
        passed
            && ["Capture", "Click", "Typing", "Stop key"]
                .iter()
                .all(|part| said.contains(&format!("ok   {part}"))),
        "{said}"
    );
}

#[test]
fn an_overlay_that_lets_everything_through_does_not_lay_errands_window_open() {
    use x11rb::connection::Connection;
    use x11rb::protocol::shape::{self, SK, SO};
    use x11rb::protocol::xproto::{ClipOrdering, ConnectionExt, CreateWindowAux, WindowClass};

    let app = App::new("computer.on = true");
    app.allow_computer();
    let display = app
        .screen
        .environment
        .iter()
        .find(|(name, _)| name == "DISPLAY")
        .map(|(_, display)| &**display);
    let (server, _) = x11rb::connect(display).unwrap();
    let (overlay, root, unmanaged) = (
        server.generate_id().unwrap(),
        server.setup().roots[0].root,
        CreateWindowAux::new().override_redirect(1),
    );
    server
        .create_window(
            0,
            overlay,
            root,
            0,
            0,
            1_440,
            900,
            0,
            WindowClass::INPUT_OUTPUT,
            0,
            &unmanaged,
        )
        .unwrap();
    shape::rectangles(
        &server,
        SO::SET,
        SK::BOUNDING,
        ClipOrdering::UNSORTED,
        overlay,
        0,
        0,
        &[],
    )
    .unwrap();
    server.map_window(overlay).unwrap().check().unwrap();

    assert!(
        app.agent
            .call("computer_look", json!({}))
            .picture()
            .get_pixel(600, 400)
            .0[0]
            < 160,
        "the white window shows"
    );
    app.act(json!([{"action": "click", "x": 600, "y": 400}]))
        .fails("Errand's own window");
}
