//! `errand call`: the tools from a shell.

use serde_json::{Value, json};

use crate::support::{Home, Inside, Site};

/// Gives the exit code and what was printed.
fn call(home: &Home, arguments: &[&str]) -> (i32, String) {
    let output = home
        .command(&[&["call"], arguments].concat())
        .output()
        .unwrap();
    let written = [output.stdout, output.stderr].concat();
    (
        output.status.code().unwrap(),
        String::from_utf8(written).unwrap(),
    )
}

#[test]
fn a_session_lasts_from_one_command_to_the_next() {
    let site = Site::of(&[("/", "<button onclick=fetch('/rang')>Ring</button>")]);
    let home = Home::new(&site.allowed());
    let click = |name: &str| json!({"steps": [{"action": "click", "name": name}]}).to_string();
    assert_eq!(
        call(
            &home,
            &["browser_open", &json!({"url": site.url("/")}).to_string()]
        )
        .0,
        0
    );
    assert_eq!(call(&home, &["browser_act", &click("Ring")]).0, 0);
    assert_eq!(site.requests("/rang").len(), 1);
    assert_eq!(call(&home, &["browser_act", &click("Knock")]).0, 1);

    let (_, printed) = call(&home, &["browser_screenshot", "--json"]);
    let printed: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(
        image::open(printed["picture"].as_str().unwrap())
            .unwrap()
            .width(),
        1280
    );

    let (code, printed) = call(&home, &["browser_look", "{view: text}"]);
    assert!(code != 0 && printed.contains("JSON"), "{printed}");
    assert!(
        call(&home, &["browser_look", "--session", "other"])
            .1
            .contains("No page is open")
    );
    call(&home, &["--end"]);
    assert!(call(&home, &["browser_look"]).1.contains("No page is open"));
}

#[test]
fn an_ask_waits_for_the_window() {
    let site = Site::of(&[("/", "<p>Hello")]);
    let inside = Inside::new("");
    let open = json!({"url": site.url("/")}).to_string();
    assert_eq!(call(&inside.home, &["browser_open", &open]).0, 4);
    assert_eq!(inside.hub.snapshot().sessions[0].name(), "Shell: work");
    inside.press(&inside.ask(), errand::hub::Choice::Yes);
    assert!(
        call(&inside.home, &["browser_open", &open])
            .1
            .contains("Hello")
    );
}
