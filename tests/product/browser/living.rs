//! The life of tabs and browsers: opening, closing, downloading, freezing and crashing.

use axum::response::{Html, IntoResponse};
use serde_json::json;

use super::{Visit, visit, visit_pages};
use crate::support::{Client, Site, wait_until};

#[test]
fn a_tab_that_a_page_opens_is_current_until_it_closes() {
    let (visit, first) = visit_pages(&[
        (
            "/",
            "<title>Home</title><button onclick=\"window.open().location = '/child'\">Link</button><a href=/child target=_blank>New</a>",
        ),
        (
            "/child",
            "<title>Child</title><button onclick=window.close()>Finish</button>",
        ),
    ]);
    let tabs = |action: &str, index: u32| {
        visit.call("browser_tabs", json!({"action": action, "index": index}))
    };
    visit
        .click("Link")
        .says("opened tab 2")
        .holds("Title: Child");
    visit
        .act(json!({"action": "click", "ref": first.number("link")}))
        .fails("is in tab 1");
    visit
        .click("Finish")
        .says("Tab 2 has closed")
        .holds("Title: Home");
    visit.click("New").says("Title: Child");
    tabs("switch", 1).says("Title: Home");
    tabs("list", 0).says("2 tabs").holds("/ (current)");
    tabs("switch", 3).fails("no tab 3");

    let open_tab = || {
        let arguments = json!({"url": visit.site.url("/"), "new_tab": true});
        visit.call("browser_open", arguments)
    };
    for _ in 3..=8 {
        open_tab().says("Title: Home");
    }
    open_tab().fails("8 tabs");
    visit.click("New").says("tried to open a tab");
    tabs("close", 2).says("7 tabs");
    tabs("close_all", 0).says("Closed the browser");
    visit.look().says("The browser had closed (you closed it");
    tabs("close", 0).says("Closed the browser");
    visit.go("/").says("its last tab was closed");
}

#[test]
fn sessions_and_sub_agents_have_browsers_of_their_own_up_to_the_limit() {
    let site = Site::of(&[(
        "/",
        "<script>document.write('Visit ' + (localStorage.n = +(localStorage.n ?? 0) + 1))</script>",
    )]);
    let visit = Visit::with(site, "browser.max_open = 3");
    let named = |name: &str| {
        visit.call(
            "browser_open",
            json!({"url": visit.site.url("/"), "browser": name}),
        )
    };
    visit.go("/").says("Visit 1");
    visit.go("/").says("Visit 2");
    named("helper").says("Visit 1");
    named(" Helper").says("Visit 2");
    named("third").fails("kept for other sessions");
    let other = visit.home.agent(Client::default());
    other.open(&visit.site.url("/")).says("Visit 1");
    let last = visit.home.agent(Client::default());
    last.open(&visit.site.url("/")).fails("3 browsers are open");
    drop(other);
    wait_until("the other session's browser closes", || {
        !last.open(&visit.site.url("/")).is_error
    });
}

#[test]
fn downloads_and_pdfs_land_in_the_folder_without_overwriting() {
    let page = "<a href=/file target=_blank>File</a>\
        <button onclick=\"setTimeout(() => Object.assign(document.createElement('a'), \
        {href: window.URL.createObjectURL(new Blob(['made'])), download: 'made.txt'}).click(), 100)\">Make</button>";
    let attachment = (
        "content-disposition",
        "attachment; filename=\"../rain.csv\"",
    );
    let site = Site::new(move |request| match &*request.path {
        "/a.pdf" => ([("content-type", "application/pdf")], "%PDF-1.4").into_response(),
        "/file" => ([attachment], "1,2").into_response(),
        _ => Html(page).into_response(),
    });
    let visit = Visit::with(site, "");
    let read = |name: &str| {
        std::fs::read_to_string(visit.home.folder().join("downloads").join(name)).unwrap()
    };
    visit.go("/");
    visit.click("Make").says("made.txt (4 bytes)");
    visit.click("Make").says("made (2).txt");
    visit.click("File").says("rain.csv (3 bytes)");
    visit.call("browser_tabs", json!({})).says("1 tab is open");
    visit.go("/a.pdf").says("a.pdf (8 bytes)");
    assert_eq!(read("made (2).txt"), "made");
    assert_eq!(read("a.pdf"), "%PDF-1.4");
}

#[test]
fn a_frozen_tab_is_named_harms_nobody_and_is_replaced() {
    let (visit, _) = visit_pages(&[
        ("/", "<button onclick='for (;;);'>Freeze</button>"),
        ("/calm", "Calm"),
    ]);
    visit.click("Freeze").fails("does not answer");
    visit
        .home
        .agent(Client::default())
        .open(&visit.site.url("/calm"))
        .says("Calm");
    visit.go("/calm").says("Calm");
    visit.call("browser_tabs", json!({})).says("1 tab is open");
}

#[test]
fn a_crashed_tab_is_named_and_replaced() {
    let (visit, _) = visit_pages(&[
        (
            "/",
            "<button onclick='for (const all = [];;) all.push(new Array(3e7).fill(.5))'>Crash</button>",
        ),
        ("/calm", "Calm"),
    ]);
    visit.click("Crash");
    wait_until("the crash is told", || {
        visit.look().text.contains("has crashed")
    });
    visit.go("/calm").says("Calm");
}

#[test]
fn the_browser_says_chrome_and_refuses_permissions() {
    let (visit, _) = visit(
        "<button onclick=\"navigator.geolocation.getCurrentPosition(() => {}, error => say('Location ' + error.code)); Notification.requestPermission().then(say)\">Ask</button>",
    );
    let steps = json!([
        {"action": "click", "name": "Ask"},
        {"action": "wait", "text": "Location 1"},
        {"action": "wait", "text": "denied"},
    ]);
    visit.act(steps).says("denied");

    let request = &visit.site.requests("/")[0];
    assert!(request.header("user-agent").contains(" Chrome/"));
    assert!(!format!("{:?}", request.headers).contains("Headless"));
}
