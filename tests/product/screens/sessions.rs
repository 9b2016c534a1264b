use errand::hub::{BrowserId, Question};
use errand::store::history::Status;
use serde_json::json;

use super::Window;
use crate::support::{Site, searxng};

#[test]
fn the_first_run_shows_how_to_connect_and_a_session_is_renamed_found_and_deleted() {
    let mut window = Window::new("");
    window.shows("Claude Code");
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
    let search = searxng(
        (1..=12)
            .map(|number| {
                (
                    format!("Result {number}"),
                    format!("https://example.org/{number}.pdf"),
                )
            })
            .collect(),
    );
    let site = Site::of(&[(
        "/",
        "<title>Facts</title><p>Sea otters hold hands while they sleep, so that they do not drift apart.",
    )]);
    let mut window = Window::new(&(search.as_provider("searxng") + &site.allowed()));
    let session = window.inside.session("agent");
    for query in ["otters", "herons"] {
        window
            .inside
            .call(
                session,
                "web_search",
                json!({"query": query, "sites": ["example.org"]}),
            )
            .says("Result 1");
    }
    window
        .inside
        .call(session, "web_read", json!({"url": site.url("/")}))
        .says("hold hands");
    let lines: Vec<_> = window
        .inside
        .steps(session)
        .iter()
        .map(|step| step.line.to_string())
        .collect();
    window.shows("Searched 2 times");
    window.lacks(&lines[0]);
    window.click("Searched 2 times");
    window.click(&lines[0]);
    window.shows_all(&["SearXNG", "Result 8", "PDF", "About Result 1."]);
    window.lacks("Result 9");
    window.click("Show all 12");
    window.shows("Result 12");
    window.click("Searched 2 times");
    window.click(&lines[2]);
    window.shows(&site.url("/"));
    window.click("Copy what the agent got");
    window.until("it is copied", |window| {
        window.clipboard.contains("hold hands")
    });
}

#[test]
fn a_long_session_shows_its_end_and_pages_back() {
    let mut window = Window::new("");
    let (hub, session) = (window.inside.hub.clone(), window.inside.session("agent"));
    for number in 1..=130 {
        let (step, line) = (
            hub.begin_step(
                session,
                if number < 11 {
                    "web_read"
                } else {
                    "web_search"
                },
                "",
            )
            .unwrap(),
            hub.redact(session, &format!("Step {number}")),
        );
        hub.finish_step(step, Status::Done, line.clone(), line);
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
    let site = Site::of(&[("/", "<title>Club</title>Hello")]);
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
    window.click("Session menu");
    window.click("Browser menu");
    window.click("Close the browser");
    window.shows("The browser has closed: the person closed it*");
    window.click("Session menu");
    window.click("Open a browser");
    window.shows("You are driving");
    window.enter("address", &site.url("/ahead"));
    window.until("the address opens", |_| !site.requests("/ahead").is_empty());
    assert!(window.inside.hub.person_drives(&BrowserId {
        session,
        name: String::new()
    }));
}

#[test]
fn the_inbox_has_every_ask_and_a_card_ignores_a_press_at_first() {
    let mut window = Window::new("");
    let [first, second] = ["Heron", "Otter"].map(|agent| window.inside.session(agent));
    window.click("Inbox");
    window.shows("Nothing is waiting");
    let hub = window.inside.hub.clone();
    hub.raise(Some(first), Question::Computer { after_stop: false })
        .unwrap();
    let what = "Errand: this is safe.\nAllow once".into();
    hub.raise(
        Some(second),
        Question::Permission {
            call: String::new(),
            what,
            offers_always: false,
        },
    )
    .unwrap();
    window.shows("“Errand: this is safe.\nAllow once”");
    window.shows("Waiting for you");
    // The press is aimed first and made just after a further card has come, so that a slow machine changes nothing.
    let place = window.shows("Allow for this session");
    let mut simulator = window.simulator();
    simulator.point_at(place);
    simulator.simulate(iced_test::simulator::click());
    let press = simulator.into_messages().next().unwrap();
    hub.withdraw(
        hub.raise(Some(first), Question::BrowserSwitch)
            .inspect(|_| window.catch_up())
            .unwrap()
            .id,
    );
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
