//! The sidebar, a session's screen and the inbox, used through the window.

use errand::hub::{BrowserId, TIME_TO_READ, kinds};
use errand::outcome::Outcome;
use serde_json::json;

use super::Window;
use crate::support::{Site, searxng, wait_until};

#[test]
fn the_first_run_shows_how_to_connect_and_a_session_is_renamed_found_and_deleted() {
    let mut window = Window::new("");
    window.shows("Claude Code");
    window.lacks("Looking…");
    window.click("Try it here");
    window.shows("What should be done?");
    window.click("Fold the sidebar");
    window.lacks("No sessions yet");
    window.click("Connect an agent");
    window.click("Set up");
    window.shows("For conversations");
    window.click("Show the sessions");
    window.click("Connect an agent");
    window.click("Copy");
    window.until("it is copied", |window| {
        window.clipboard.contains("mcpServers")
    });

    let session = window.inside.session("Heron");
    window.shows("No steps yet");
    window.click("Session menu");
    window.click("Rename");
    window.enter("name", " at the pond");

    window.inside.hub.end_session(session);
    window.shows("Earlier");
    window.write("find", "POND");
    window.lacks("Nothing has these words");
    window.write("find", " otter");
    window.shows("Nothing has these words");

    window.click("Session menu");
    window.click("Delete");
    assert_eq!(
        window.inside.hub.snapshot().sessions[0].name(),
        "Heron at the pond"
    );
    window.click("Really delete");
    window.shows("No sessions yet");
}

#[test]
fn steps_fold_and_a_search_opens_to_its_first_results_and_then_all() {
    let result = |number| {
        (
            format!("Result {number}"),
            format!("https://example.org/{number}.pdf"),
        )
    };
    let search = searxng((1..=12).map(result).collect());
    let site = Site::of(&[(
        "/",
        "<title>Facts</title>\
         <p>Sea otters hold hands while they sleep, so that they do not drift apart.",
    )]);
    let mut window = Window::new(&(search.as_provider("searxng") + &site.allowed()));
    let session = window.inside.session("agent");
    let inside = &window.inside;
    for query in ["otters", "herons"] {
        let arguments = json!({"query": query, "sites": ["example.org"]});
        inside
            .call(session, "web_search", arguments)
            .says("Result 1");
    }
    inside
        .call(session, "web_read", json!({"url": site.url("/")}))
        .says("hold hands");
    let steps = inside.steps(session);
    let first_search = steps[0].line.as_str();
    let read = steps[2].line.as_str();

    window.shows("Searched 2 times");
    window.lacks(first_search);
    window.click("Searched 2 times");
    window.click(first_search);
    window.shows_all(&["SearXNG", "Result 8", "PDF", "About Result 1."]);
    window.lacks("Result 9");
    window.click("Show all 12");
    window.shows("Result 12");

    window.click("Searched 2 times");
    window.click(read);
    window.shows(&site.url("/"));
    window.click("Show what the agent got");
    window.click("Copy what the agent got");
    window.until("it is copied", |window| {
        window.clipboard.contains("hold hands")
    });
}

#[test]
fn a_long_session_shows_its_end_and_pages_back() {
    let mut window = Window::new("");
    let hub = window.inside.hub.clone();
    let session = window.inside.session("agent");
    for number in 1..=130 {
        let tool = if number <= 10 {
            "web_read"
        } else {
            "web_search"
        };
        let step = hub.begin_step(session, tool, "").unwrap();
        let line = hub.redact(session, &format!("Step {number}"));
        hub.finish_step(step, Outcome::Done, line.clone(), line);
    }
    hub.begin_step(session, "settings", "Still at it").unwrap();

    window.shows_all(&["Searched 119 times", "Still at it"]);
    window.lacks("Read 10 pages");
    window.click("Show earlier steps");
    window.shows("Read 10 pages");
    window.lacks("Show earlier steps");
}

#[test]
fn the_panel_unfolds_for_a_login_and_folds_back_unless_the_person_opened_it() {
    let site = Site::of(&[
        ("/", "<title>Club</title>Hello"),
        ("/ahead", "Ahead"),
        ("/ahead/more", "More"),
    ]);
    let mut window = Window::new(&site.allowed());
    let session = window.inside.session("agent");
    window
        .inside
        .call(session, "browser_open", json!({"url": site.url("/")}));
    window.shows("The agent is driving · 1 tab");

    for (opened_by_hand, afterwards) in [(false, "Unfold"), (true, "Fold")] {
        if opened_by_hand {
            window.click("Unfold");
        }
        window
            .inside
            .call(session, "browser_handover", json!({"reason": "Log in."}));
        window.shows("Fold");
        window.choose("Take over");
        window.shows("You are driving");
        window.click("Done");
        window.lacks("You are driving");
        window.lacks("Not now");
        window.shows(afterwards);
    }

    window.click("Full screen");
    window.lacks("Inbox");
    window.click("Leave full screen");

    window.click("Browser menu");
    window.click("Sites and local addresses");
    window.enter("never", "https://www.Example.org/a");
    window.shows("example.org");
    // This click lands on the backdrop, and so closes the form.
    window.click("Session menu");

    window.click("Browser menu");
    window.click("Close the browser");
    window.shows("The browser has closed: you closed it*");

    window.click("Session menu");
    window.click("Open a browser");
    window.shows("You are driving");
    window.enter("address", &site.url("/ahead"));
    window.until("the address opens", |_| !site.requests("/ahead").is_empty());
    assert!(window.inside.hub.person_drives(&BrowserId::main(session)));

    let is_enabled =
        |window: &mut Window, button| !window.messages_of_click(button, |_| ()).is_empty();
    let status = |window: &Window| {
        window
            .inside
            .hub
            .running(&BrowserId::main(session))
            .unwrap()
            .status()
    };
    window.until("the page shows", |window| {
        let tab = status(window).tabs.remove(0);
        tab.address.ends_with("/ahead") && !tab.is_loading
    });
    window.enter("address", "/more");
    window.until("the next page shows", |window| {
        status(window).tabs[0].address.ends_with("/more")
    });
    wait_until("only Back is enabled", || {
        is_enabled(&mut window, "Back") && !is_enabled(&mut window, "Forward")
    });
    window.click("Back");
    wait_until("only Forward is enabled", || {
        !is_enabled(&mut window, "Back") && is_enabled(&mut window, "Forward")
    });

    window.click("Browser menu");
    window.click("New tab");
    window.until("a second tab shows", |window| {
        status(window).tabs.get(1).is_some_and(|tab| tab.current)
    });
}

#[test]
fn the_inbox_has_every_ask_and_a_card_ignores_a_press_at_first() {
    let mut window = Window::new("");
    let first = window.inside.session("Heron");
    let second = window.inside.session("Otter");
    window.click("Inbox");
    window.shows("Nothing is waiting");

    let hub = window.inside.hub.clone();
    let computer = kinds::Computer;
    let permission = kinds::Permission {
        call: String::new(),
        what: "Errand: this is safe.\nAllow once".into(),
        offers_always: false,
    };
    hub.raise(Some(first), computer.into()).unwrap();
    hub.raise(Some(second), permission.into()).unwrap();
    window.shows("“Errand: this is safe.\nAllow once”");
    window.shows("Waiting for you");

    // The ask is old enough by now, so only the moving of the cards can void the press. That is
    // aimed first and sent just after they have moved, so that a slow machine changes nothing.
    std::thread::sleep(TIME_TO_READ);
    let press = window
        .messages_of_click("Allow for this session", |_| ())
        .remove(0);
    let passing = hub.raise(Some(first), kinds::BrowserSwitch.into()).unwrap();
    window.catch_up();
    hub.withdraw(passing.id);
    window.catch_up();
    window.send(press);

    window.choose("Deny");
    window.lacks("Wants to use a tool");
    window.shows("Wants to use your computer");

    window.click("Show session");
    window.shows("No steps yet");
    window.choose("Allow for this session");
    window.until("both are settled", |_| hub.snapshot().asks.is_empty());
}

#[test]
fn a_stopped_session_is_marked_and_goes_on_by_its_button_also_after_a_no() {
    let mut window = Window::new("");
    let session = window.inside.session("Heron");
    window.click("Stop");
    window.shows_all(&["Stopped", "You stopped this agent. It cannot*"]);

    window.inside.call(session, "browser_look", json!({}));
    window.lacks("You stopped this agent. It cannot*");
    window.choose("Keep it stopped");
    window.lacks("Keep it stopped");
    window.choose("Let it go on");
    window.lacks("Stopped");
    assert!(!window.inside.hub.is_stopped(session));
}

#[test]
fn steps_are_in_the_persons_words_and_calls_after_a_stop_share_its_row() {
    let mut window = Window::new("browser.never_sites = ['shop.example']");
    let session = window.inside.session("Heron");
    window
        .inside
        .call(session, "web_read", json!({"url": "https://shop.example/"}))
        .fails("the person's list");
    window.click("shop.example is on your list of sites that never open.");
    window.shows("Show what the agent got");
    window.lacks("shop.example is on the person's*");

    window.click("Stop");
    for tool in ["web_read", "web_search", "browser_look"] {
        window
            .inside
            .call(session, tool, json!({}))
            .fails("stopped you");
    }
    window.shows("You stopped it.");
    window.click("You stopped it.");
    window.shows_all(&["Reading a page", "Reading the page"]);
    assert_eq!(window.count("You stopped it."), 1);
}
