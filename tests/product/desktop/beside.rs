//! An agent that works while the person uses the same desktop.

use std::fs;
use std::sync::atomic::{AtomicBool, Ordering};

use errand::browser::programs;
use serde_json::json;

use super::probe::Probe;
use super::screen::{App, Screen};
use crate::support::{Process, Site, until, wait_until};

const ON: &str = "computer.on = true";

fn open_editor(app: &App) -> (Process, std::path::PathBuf) {
    let file = app.home.folder().join("note.txt");
    fs::write(&file, "").unwrap();
    let editor = app
        .screen
        .start("mousepad", &["--disable-server", file.to_str().unwrap()]);
    app.screen.focus("note.txt");
    (editor, file)
}

#[test]
fn keys_and_clicks_do_not_follow_the_person_to_another_window() {
    let app = App::new(ON);
    app.allow_computer();
    let meant = Probe::open(&app.screen, "Meant", (1000, 500));
    let look = || {
        app.agent
            .call("computer_look", json!({}))
            .says("Front window: Meant")
    };
    look();
    let persons = Probe::open(&app.screen, "Terminal", (1000, 500));
    let click = json!([{"action": "click", "x": 1000, "y": 520}]);
    app.act(click.clone())
        .fails("not there in the last picture")
        .holds("Front window: Terminal");
    app.act(json!([{"action": "switch", "text": " MEANT "}]))
        .says("is in front");

    app.screen.focus("^Terminal$");
    app.act(json!([{"action": "type", "text": "rm notes\n"}]))
        .fails("no key was sent")
        .holds("Front window: Terminal");
    app.act(json!([{"action": "type", "text": "rm notes\n"}]))
        .fails("no key was sent");
    assert_eq!((meant.take(), persons.take()), (vec![], vec![]));

    let window = app.screen.focus("^Meant$");
    look();
    app.screen
        .xdotool(&format!("windowmove --sync {window} 960 470"));
    app.act(click).fails("or has moved");
    app.act(json!([{"action": "switch", "text": "Nowhere"}]))
        .fails("No window has");
    assert_eq!(meant.take(), []);
}

#[test]
fn nothing_is_posted_while_the_person_keeps_pointing() {
    let app = App::new(ON);
    app.allow_computer();
    let probe = Probe::open(&app.screen, "Probe", (1000, 500));
    app.outline_with("Front window: Probe");
    let is_over = AtomicBool::new(false);
    let reply = std::thread::scope(|scope| {
        app.screen.xdotool("mousemove 20 800");
        scope.spawn(|| {
            while !is_over.load(Ordering::SeqCst) {
                app.screen.xdotool(
                    "mousemove 10 800 sleep 0.02 mousemove 20 800 sleep 0.02 "
                        .repeat(200)
                        .trim_end(),
                );
            }
        });
        let reply = app.act(json!([{"action": "type", "text": "a"}]));
        is_over.store(true, Ordering::SeqCst);
        reply
    });
    reply.fails("The person is busy");
    assert_eq!(probe.take(), []);
}

#[test]
fn a_dialog_in_the_middle_of_a_text_gets_none_of_the_rest() {
    let app = App::new(ON);
    app.allow_computer();
    let (_editor, file) = open_editor(&app);
    app.outline_with("textbox");
    let (reply, dialog) = std::thread::scope(|scope| {
        let typing = scope
            .spawn(|| app.act(json!([{"action": "type", "text": "bcdefghij ".repeat(2_000)}])));
        until("the text has begun", || app.screen.find(r"^\*.*note.txt"));
        let dialog = Probe::open(&app.screen, "Dialog", (1000, 500));
        (typing.join().unwrap(), dialog)
    });
    let reply = reply.fails("The focus moved to");
    // One key may be between the check and the server as the focus moves.
    assert!(dialog.take().len() <= 1);

    let (_, rest) = reply.text.split_once("Only the first ").unwrap();
    let typed: usize = rest.split(' ').next().unwrap().parse().unwrap();
    app.screen.focus("note.txt");
    app.screen.xdotool("key ctrl+s");
    let saved = until("the file is saved", || {
        Some(fs::read(&file).unwrap().len()).filter(|length| *length > 0)
    });
    assert!(saved.abs_diff(typed) <= 1, "typed {typed}, saved {saved}");
}

#[test]
fn a_window_in_the_background_is_worked_without_the_persons_pointer_or_focus() {
    let app = App::new(ON);
    app.allow_computer();
    let answer = app.home.folder().join("answer");
    let form = format!("exec zenity --entry --title=Plot > {}", answer.display());
    let _form = app.screen.start("sh", &["-c", &form]);
    app.screen.focus("^Plot$");
    let outline = app.outline_with("button \"OK\"");
    let persons = Probe::open(&app.screen, "Terminal", (1000, 100));
    let persons_place = || {
        (
            app.screen.xdotool("getactivewindow"),
            app.screen.xdotool("getmouselocation"),
        )
    };
    let before = persons_place();

    app.act(json!([{"action": "type", "ref": outline.number("textbox"), "text": "Grünkohl"}]))
        .says("through accessibility in the background. The field holds them.")
        .holds("= \"Grünkohl\"");
    assert_eq!(persons_place(), before);
    app.act(json!([{"action": "press", "text": "Enter"}]))
        .fails("no key was sent");
    app.act(json!([{"action": "click", "ref": outline.number("button \"OK")}]))
        .says("by its accessibility action");
    wait_until("the form is answered", || {
        fs::read_to_string(&answer).unwrap() == "Grünkohl\n"
    });
    assert_eq!(persons.take(), []);
}

#[test]
fn an_app_starts_in_the_home_folder_without_errands_variables() {
    let mut screen = Screen::new("1440x900");
    screen.set_variable("PLOT_KEY", "key-for-the-model");
    let home = std::path::PathBuf::from(screen.variable("HOME"));
    let apps = home.join(".local/share/applications");
    fs::create_dir_all(&apps).unwrap();
    let entry = "[Desktop Entry]\nType=Application\nName=Teller\nExec=sh -c \"env > told; exec zenity --info --timeout=20\"\n";
    fs::write(apps.join("teller.desktop"), entry).unwrap();
    let app = App::on(screen, &format!("{ON}\nmodel.key_env = 'PLOT_KEY'"));
    app.allow_computer();
    app.act(json!([{"action": "open_app", "text": "Teller"}]))
        .says("Teller");
    let told = until("it tells", || {
        fs::read_to_string(home.join("told"))
            .ok()
            .filter(|told| told.contains("DISPLAY="))
    });
    assert!(!told.contains("ERRAND_HOME") && !told.contains("PLOT_KEY"));
}

#[test]
fn pay_is_not_pressed_in_the_persons_own_browser() {
    let page = "<title>Checkout</title><h1>Checkout</h1><p>Total: $42.00</p><p>Your sign-in code is 615208</p>\
        <form action=/paid><label>Card number <input value='4242 4242 4242 4242'></label> <label>Note <input></label> \
        <button>Pay now</button></form><button onclick=\"fetch('/helped')\">Help</button>";
    let shop = Site::of(&[("/", page)]);
    let app = App::new(ON);
    app.allow_computer();
    // The first look switches on the desktop's accessibility, which Chromium reads as it starts.
    app.outline_with("Front window");
    let folder = app.home.folder().join("chromium");
    let chromium = programs::found(&folder).remove(0).path;
    let _chromium = app.screen.start(
        chromium.to_str().unwrap(),
        &[
            &format!("--user-data-dir={}", folder.display()),
            "--no-sandbox",
            "--no-first-run",
            "--disable-gpu",
            "--password-store=basic",
            "--force-renderer-accessibility",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            &shop.url("/"),
        ],
    );
    app.screen.focus("^Checkout");
    let outline = app
        .outline_with("button \"Pay now\"")
        .holds("textbox \"Card number\" (filled)")
        .lacks("4242 4242")
        .lacks("615208");
    app.act(json!([{"action": "click", "ref": outline.number("button \"Help")}]))
        .says("Clicked");
    wait_until("the harmless press arrives", || {
        !shop.requests("/helped").is_empty()
    });

    app.act(json!([{"action": "click", "ref": outline.number("button \"Pay now")}]))
        .fails("Waiting for the person:");
    app.press_main_button();
    app.wait().says("dealt with");
    app.screen.focus("^Checkout");
    app.outline_with("button \"Pay now\"");
    app.act(
        json!([{"action": "type", "ref": outline.number("textbox \"Note"), "text": "Thanks\n"}]),
    )
    .fails("Waiting for the person:");
    assert!(shop.requests("/paid").is_empty());
}
