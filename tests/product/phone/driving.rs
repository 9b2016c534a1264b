//! Driving from a phone that is turned, reloaded, tapped twice and cut off.

use errand::hub::{BrowserCommand, BrowserId, Command, Driver, SessionId};
use serde_json::json;

use super::handset::Handset;
use super::view::pair_on_a_terminal;
use super::{ON, host, pairing, set};
use crate::support::{Client, Home, Inside, Site, pause, until, wait_until};

/// Its top is a link to a new tab, and below that is a field that reports what it holds.
const PAGE: &str = "<meta name=viewport content='width=device-width'><meta charset=utf-8><title>Beds</title>\
    <body style=margin:0 onclick=\"fetch('/clicked')\"><a href=/help target=_blank style=display:block;height:100px>Help</a>\
    <input autofocus style=width:90%;height:60px oninput=\"fetch('/typed/' + encodeURIComponent(value))\">\
    <div style=height:2000px></div>";

const DATE: &str = "<meta name=viewport content='width=device-width'><title>Date</title><body style=margin:0>\
    <input type=date style=width:90%;height:200px onclick=showPicker() onchange=\"fetch('/typed/' + value)\">";

const LOW_FIELD: &str = "<meta name=viewport content='width=device-width'><body onscroll=fetch('/scrolled')>\
    <input autofocus style=margin-top:500px>";

struct Scene {
    phone: Handset,
    inside: Inside,
    session: SessionId,
    site: Site,
}

impl Scene {
    /// The phone watches an agent's browser.
    fn watching() -> Self {
        let site = Site::of(&[
            ("/", PAGE),
            ("/help", "<title>Advice</title>"),
            ("/date", DATE),
            ("/low", LOW_FIELD),
        ]);
        let inside = Inside::new(&format!("{ON}{}", site.allowed()));
        let session = inside.session("Agent");
        inside
            .call(session, "browser_open", json!({"url": site.url("/")}))
            .says("Help");
        let mut phone = Handset::open(&pairing(&inside).address);
        phone.tap("Agent");
        phone.tap("Watch");
        phone.shows("The agent is driving");
        Self {
            phone,
            inside,
            session,
            site,
        }
    }

    fn hand_over(&self, reason: &str) {
        self.inside
            .call(self.session, "browser_handover", json!({"reason": reason}))
            .says("Waiting for the person:");
    }

    fn is_driving(&self) -> bool {
        matches!(
            self.inside.hub.driver(&BrowserId::main(self.session)),
            Some(Driver::Phone(_))
        )
    }

    fn page_fills_the_stage(&mut self) {
        self.phone.holds("Math.abs(frame.naturalHeight / frame.naturalWidth - stage.clientHeight / stage.clientWidth) < 0.02");
    }

    #[track_caller]
    fn field_holds(&self, encoded: &str) {
        wait_until(encoded, || {
            !self.site.requests(&format!("/typed/{encoded}")).is_empty()
        });
    }
}

#[test]
fn an_ask_shows_over_the_live_view_and_leaving_is_not_done() {
    let mut scene = Scene::watching();
    scene.hand_over(&format!(
        "Please pay. {}",
        "It is for the seeds. ".repeat(20)
    ));
    scene.phone.shows("Waiting for you");
    scene.phone.photograph("live-card");
    scene
        .phone
        .double_tap("Take over", |phone| phone.holds("!done.hidden"));
    scene
        .phone
        .holds("reason.textContent.includes('Please pay.')");
    scene.page_fills_the_stage();
    assert!(scene.site.requests("/clicked").is_empty());
    scene.phone.photograph("reason");

    scene.phone.tap("leave");
    scene.phone.shows("You still hold the browser");
    scene.phone.photograph("holding");
    assert!(scene.is_driving());
    scene.phone.tap("Return");
    scene.phone.choose("Not now");
    wait_until("it is given back", || !scene.is_driving());
    scene
        .inside
        .call(scene.session, "wait_for_person", json!({}))
        .holds("Not now")
        .lacks("Done");
    assert_eq!(scene.phone.errors, [""; 0]);
}

#[test]
fn the_page_follows_the_phones_size_and_has_its_tabs() {
    let mut scene = Scene::watching();
    scene
        .phone
        .double_tap("Take over", |phone| phone.holds("!done.hidden"));
    scene.page_fills_the_stage();
    assert!(scene.is_driving());

    scene.phone.tap("typing");
    for text in ["a", "b", "👨‍👩‍👧"] {
        scene.phone.write(text);
    }
    scene.phone.backspace();
    scene.phone.write("c");
    scene.field_holds("abc");
    for (width, height) in [(390, 440), (844, 390), (390, 844)] {
        scene.phone.resize(width, height);
        scene.phone.holds(&format!(
            "stage.clientWidth === {width} && stage.clientHeight > {}",
            height / 2
        ));
        scene.page_fills_the_stage();
    }
    scene.phone.reload();
    scene.phone.shows("You are driving");
    scene.page_fills_the_stage();

    scene.phone.touch(&[(200., 160.)]);
    scene.phone.shows("Advice");
    scene.phone.photograph("tabs");
    scene.phone.holds("address.value.endsWith('/help')");
    scene.phone.tap("Beds");
    scene.phone.holds("address.value.endsWith('/')");
    assert_eq!(scene.phone.errors, [""; 0]);
}

#[test]
fn without_a_connection_stop_waits_and_all_else_plainly_fails() {
    let mut scene = Scene::watching();
    let host = host(&scene.inside);
    let (_, port) = host.split_once(':').unwrap();
    let cut_off = |scene: &mut Scene| {
        set(&scene.inside, "phone.on", "off");
        scene.phone.shows("Not connected");
    };
    let let_back = |scene: &mut Scene| {
        set(&scene.inside, "phone.port", port);
        set(&scene.inside, "phone.on", "on");
        scene
            .phone
            .holds("!document.body.classList.contains('lost')");
    };
    scene.phone.tap("Take over");
    scene.phone.tap("typing");
    scene.phone.write("moss");
    scene.field_holds("moss");

    cut_off(&mut scene);
    scene
        .phone
        .holds("typing.disabled && document.activeElement !== typing");
    scene.phone.photograph("lost");
    let_back(&mut scene);
    scene.phone.shows("The connection was lost while you typed");
    scene.inside.execute(Command::Browser(
        BrowserId::main(scene.session),
        BrowserCommand::HandBack,
    ));
    scene.phone.evaluate("history.go(-2)");
    scene.phone.tap("Settings");

    cut_off(&mut scene);
    let switch = "document.querySelector('#settings [type=checkbox]')";
    let was_on = scene.phone.evaluate(&format!("{switch}.checked"));
    scene.phone.evaluate(&format!("{switch}.click()"));
    scene.phone.shows("Not connected, so that was not done.");
    assert_eq!(scene.phone.evaluate(&format!("{switch}.checked")), was_on);
    scene.phone.tap("Stop");
    scene.phone.shows("Not connected. Stop will be sent");
    pause(200);
    let is_stopped = |scene: &Scene| scene.inside.hub.snapshot().sessions[0].is_stopped;
    assert!(!is_stopped(&scene));
    let_back(&mut scene);
    wait_until("Stop arrives", || is_stopped(&scene));
}

#[test]
fn a_pop_up_that_opened_while_the_phone_was_away_shows_when_it_is_back() {
    let asking =
        "<script>onkeydown = () => setTimeout(() => confirm('Really?'), 1500)</script>Help";
    let site = Site::of(&[("/", asking)]);
    let home = Home::new(&format!("{ON}{}", site.allowed()));
    let agent = home.agent(Client::default());
    agent.open(&site.url("/")).says("Help");
    let mut phone = Handset::open(&until("a code is printed", || pair_on_a_terminal(&home)));
    for name in ["Test agent", "Watch", "Take over", "Enter"] {
        phone.tap(name);
    }
    // The page leaves for a file of the hub's that opens no connection.
    phone.evaluate("setTimeout(() => location.assign('/style.css'), 300)");
    phone.holds("location.pathname === '/style.css'");
    pause(3_000);
    phone.evaluate("history.back()");
    phone.shows("“Really?”");
}

#[test]
fn a_date_is_chosen_with_the_phones_own_field() {
    let mut scene = Scene::watching();
    scene.inside.call(
        scene.session,
        "browser_open",
        json!({"url": scene.site.url("/date")}),
    );
    scene
        .phone
        .double_tap("Take over", |phone| phone.holds("!done.hidden"));
    scene.page_fills_the_stage();
    let top = scene
        .phone
        .evaluate("frame.getBoundingClientRect().top")
        .as_f64()
        .unwrap();
    until("the picker opens", || {
        scene.phone.touch(&[(100., top + 100.)]);
        pause(1_000);
        scene.phone.evaluate("over.querySelector('[type=date]') && (over.querySelector('input').value = '2027-03-14')").as_str().map(drop)
    });
    scene.phone.photograph("date");
    scene.phone.choose("Set");
    scene.field_holds("2027-03-14");
}

#[test]
fn the_keyboard_leaves_the_field_and_stop_in_view() {
    let mut scene = Scene::watching();
    scene.inside.call(
        scene.session,
        "browser_open",
        json!({"url": scene.site.url("/low")}),
    );
    scene
        .phone
        .double_tap("Take over", |phone| phone.holds("!done.hidden"));
    scene.page_fills_the_stage();
    scene.phone.tap("typing");
    scene.phone.resize(844, 390);
    wait_until("the page scrolls to its field", || {
        !scene.site.requests("/scrolled").is_empty()
    });
    scene.phone.shows("Stop");
    scene.phone.photograph("on-its-side");
}

#[test]
fn a_second_tap_on_stop_does_not_press_what_takes_its_place() {
    let mut scene = Scene::watching();
    scene.phone.double_tap("Stop", |phone| {
        phone.holds("document.body.classList.contains('idle')");
    });
    pause(500);
    assert!(!scene.is_driving());
}

#[test]
fn a_stop_that_a_dead_connection_swallows_is_not_taken_for_done() {
    let mut scene = Scene::watching();
    scene.phone.evaluate("WebSocket.prototype.send = () => {}");
    scene.phone.tap("Stop");
    scene.phone.shows("The computer has not confirmed Stop");
    scene.phone.photograph("stop-unconfirmed");
    scene.phone.reload();
    wait_until("Stop arrives", || {
        scene.inside.hub.snapshot().sessions[0].is_stopped
    });
    scene
        .phone
        .holds("document.querySelector('#status').hidden");
}

#[test]
fn a_long_reason_leaves_stop_uncovered_on_a_phone_on_its_side() {
    let mut scene = Scene::watching();
    scene.phone.tap("leave");
    scene.hand_over(&"Please check this account before I go on. ".repeat(13));
    scene.phone.shows("Needs you in the browser");
    scene.phone.resize(780, 390);
    scene.phone.holds("main.clientHeight < 54");
    scene.phone.evaluate("main.scrollTop = 0");
    pause(300);
    scene.phone.tap("Stop");
}

#[test]
fn a_still_page_is_drawn_at_each_new_size() {
    let mut scene = Scene::watching();
    let still_page = json!({"url": scene.site.url("/help")});
    scene.inside.call(scene.session, "browser_open", still_page);
    scene.phone.tap("Take over");
    // Chromium leaves out the frame for only about one size in thirty.
    for height in [844, 700].repeat(15) {
        scene.phone.resize(390, height);
        scene.phone.holds(&format!("innerHeight === {height}"));
        scene.page_fills_the_stage();
    }
}
