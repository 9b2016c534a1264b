//! The window's own behaviour.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::process::Stdio;

use serde_json::json;

use super::screen::{App, Screen};
use crate::support::{
    Agent, Client, Home, Model, OFFLINE, Process, Site, pause, searxng, until, wait_until,
};

const GREEN: [u8; 3] = [0, 255, 0];

fn setting(app: &App, key: &str) -> String {
    let (_, value) = app.home.run(&["settings", "get", key]);
    value
}

#[test]
fn the_app_takes_over_from_a_windowless_hub_survives_closing_and_shows_again() {
    let screen = Screen::new("1440x900");
    let mut home = Home::new("");
    let agent = home.agent(Client::default());
    agent.call("wait_for_person", json!({})).says("Nothing");
    home.environment.clone_from(&screen.environment);
    let _app = Process(home.command(&[]).spawn().unwrap());
    screen.focus("^Errand$");
    agent
        .call("wait_for_person", json!({}))
        .says("Errand restarted");

    screen.xdotool("key alt+F4");
    wait_until("the window closes", || screen.find("^Errand$").is_none());
    agent.call("wait_for_person", json!({})).lacks("restarted");
    let (shown, said) = home.run(&[]);
    assert!(shown && said.contains("running already"), "{said}");
    screen.focus("^Errand$");
}

#[test]
fn a_bridge_starts_the_app_hidden_and_an_ask_brings_it_up_with_a_notification() {
    let screen = Screen::new("1440x900");
    let home = screen.home("");
    let _daemon = screen.start("dunst", &[]);
    let agent = Agent::connect(home.command(&["mcp"]), Client::default());
    agent.call("wait_for_person", json!({})).says("Nothing");
    assert_eq!(screen.find("^Errand$"), None);
    agent.open("localhost:3000").says("Waiting for the person:");
    until("the window shows", || screen.find("^Errand$"));
    wait_until("the notification arrives", || {
        screen.output("dunstctl", &["close-all"]);
        let history = screen.text_output("dunstctl", &["history"]);
        history.contains("Wants to open localhost:3000")
    });
}

#[test]
fn the_mouse_the_wheel_and_a_paste_reach_the_page() {
    let page = "<body style='margin:0;height:3000px' onscroll=fetch('/scrolled')>\
        <div style=height:200px></div>\
        <input aria-label=Note style='background:#0f0;width:500px;height:200px;border:0' \
            oninput=\"fetch('/typed', {method: 'POST', body: value})\">";
    let site = Site::of(&[("/", page)]);
    let app = App::new(&site.allowed());
    app.agent.open(&site.url("/"));
    app.agent
        .call("browser_handover", json!({"reason": "Paste it."}));
    app.press_main_button();
    wait_until("the person drives", || app.agent.look().is_error);
    let _clipboard = app.screen.start_with_input(
        "xclip",
        &["-quiet", "-selection", "clipboard"],
        "pasted wörds",
    );
    pause(1_000);
    let field = until("the field shows", || app.screen.patch(GREEN));
    app.screen.click(field);
    app.screen.xdotool("key ctrl+v exclam ctrl+Return");
    wait_until("the text arrives", || {
        site.requests("/typed")
            .iter()
            .any(|request| request.body == "pasted wörds!")
    });
    app.screen.xdotool("click 5");
    wait_until("the page scrolls", || {
        !site.requests("/scrolled").is_empty()
    });
    app.agent.look().fails("The person is driving");
    app.click_main_button();
    app.wait().says("\"Note\" (filled)");
}

#[test]
fn a_command_that_loosens_a_protection_waits_for_its_card() {
    let app = App::new("");
    let mut command = app
        .home
        .command(&["settings", "set", "network.public_only", "off"]);
    let mut command = Process(command.stdout(Stdio::null()).spawn().unwrap());
    pause(500);
    assert_eq!(setting(&app, "network.public_only"), "true\n");
    app.press_main_button();
    let status = until("the command ends", || command.0.try_wait().unwrap());
    assert!(status.success());
    assert_eq!(setting(&app, "network.public_only"), "false\n");
}

#[test]
fn a_browser_with_a_window_of_its_own_leaves_the_keyboard_alone() {
    let site = Site::of(&[(
        "/",
        "<title>Shown</title><input aria-label=Name>\
         <button onclick=this.after('Pressed')>Go</button>",
    )]);
    let app = App::new(&(site.allowed() + "browser.show_window = true"));
    app.agent.open(&site.url("/")).says("Title: Shown");
    until("its window shows", || app.screen.find("^Shown"));
    let own = app.screen.focus("^Errand$");
    for (tool, arguments) in [
        ("browser_screenshot", json!({})),
        ("browser_open", json!({"url": site.url("/")})),
        (
            "browser_act",
            json!({"steps": [{"action": "click", "name": "Go"}]}),
        ),
        (
            "browser_act",
            json!({"steps": [
                {"action": "type", "name": "Name", "text": "Ada"},
                {"action": "press", "text": "Tab"},
            ]}),
        ),
    ] {
        app.agent.call(tool, arguments.clone()).says("Title: Shown");
        pause(700);
        assert_eq!(
            app.screen.xdotool("getactivewindow"),
            own,
            "{tool} {arguments}"
        );
    }
}

#[test]
fn a_provider_is_moved_and_tested() {
    let search = searxng(vec![("Otter".into(), "https://example.org/".into())]);
    let app = App::new(&format!("{OFFLINE}{}", search.as_provider("searxng")));
    app.screen.focus("^Errand$");
    app.screen.xdotool("key ctrl+comma");
    pause(1_500);
    // This is the arrow that moves the second row up.
    app.screen.click((378, 250));
    wait_until("it is first", || {
        setting(&app, "search.order").starts_with("[\"searxng\"")
    });
    pause(500);
    // This is the first row's Test button.
    app.screen.click((935, 185));
    wait_until("it is tested", || !search.requests("/search").is_empty());
}

#[test]
fn a_copied_picture_and_copied_text_are_pasted_into_a_message() {
    let model = Model::new(json!([]));
    let app = App::new(&(model.settings("model") + "model.sees_images = true"));
    let file = app.home.data().join("green.png");
    // Noise in its lower part makes the picture large enough for X11 to pass it in pieces.
    let pixel = |x: u32, y: u32| {
        let [red, green, blue, ..] = BuildHasherDefault::<DefaultHasher>::new()
            .hash_one((x, y))
            .to_le_bytes();
        image::Rgb(if y < 600 { GREEN } else { [red, green, blue] })
    };
    image::RgbImage::from_fn(1_000, 1_000, pixel)
        .save(&file)
        .unwrap();
    let arguments = [
        "-quiet",
        "-selection",
        "clipboard",
        "-t",
        "image/png",
        file.to_str().unwrap(),
    ];
    let _picture = app.screen.start("xclip", &arguments);
    app.screen.focus("^Errand$");
    app.screen.xdotool("key ctrl+n");
    pause(3_000);
    app.screen.xdotool("key ctrl+v");
    wait_until("its preview shows", || {
        app.screen.picture().pixels().any(|pixel| pixel.0 == GREEN)
    });

    let _text = app
        .screen
        .start_with_input("xclip", &arguments[..3], "What is this?");
    wait_until("the text is copied", || {
        app.screen
            .text_output("xclip", &["-o", "-selection", "clipboard"])
            .starts_with("What")
    });
    app.screen.xdotool("key ctrl+v Return");
    wait_until("the model is asked", || {
        !model.site.requests("/v1/chat/completions").is_empty()
    });
    let heard = model.last_heard();
    assert!(
        heard.contains("What is this?") && heard.matches("data:image/png").count() == 1,
        "{heard}"
    );
    until("the picture shows in the conversation", || {
        app.screen.patch(GREEN)
    });
}

#[test]
fn a_new_card_does_not_inherit_the_focus_of_the_one_before() {
    let (first, second) = (Site::of(&[]), Site::of(&[]));
    let app = App::new("");
    app.screen.focus("^Errand$");
    app.agent
        .open(&first.url("/"))
        .says("Waiting for the person:");
    app.wait_for_a_card();
    app.screen.xdotool("key Tab");
    pause(1_500);
    app.agent
        .open(&second.url("/"))
        .says("Waiting for the person:");
    pause(3_000);

    // If Return allowed the second address, the keys after it would never reach its card.
    app.screen.xdotool("key Return Tab Tab Tab Return");
    app.wait()
        .holds("did not allow")
        .lacks("The person allowed");
}
