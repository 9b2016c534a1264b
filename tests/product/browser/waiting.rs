//! Waiting for the work that a step starts, and for pop-ups.

use axum::response::IntoResponse;
use serde_json::json;

use super::{Visit, visit, visit_pages};
use crate::support::{Client, Site};

#[test]
fn the_work_that_a_step_starts_is_waited_for() {
    let (visit, _) = visit(
        "<button onclick=\"fetch('/?delay=900').then(() => fetch('/?delay=200')).then(() => say('Fetched'))\">Fetch</button>\
         <button onclick=\"setTimeout(() => setTimeout(say, 200, 'Timed'), 200)\">Time</button>\
         <button onclick=\"out.textContent = 'Saving…'; setTimeout(() => out.textContent = 'Stored', 1600)\">Keep</button><p id=out>",
    );
    visit.click("Fetch").says("Fetched");
    visit.click("Time").says("Timed");
    visit.click("Keep").says("Stored");
    visit
        .act(json!({"action": "wait", "text": "Never", "amount": 0.2}))
        .fails("did not appear");
}

#[test]
fn a_field_is_read_back_after_the_answer_that_its_typing_asked_for() {
    let (visit, _) = visit(
        "<input aria-label=Town oninput=\"fetch('/?delay=200').then(() => value = 'Oslo, Norway')\">\
         <input aria-label=Code oninput=\"setTimeout(() => value = value.toUpperCase(), 200)\">",
    );
    visit
        .step("type", "Town", "O")
        .says("it holds \"Oslo, Norway\"");
    visit.step("type", "Code", "ab").says("it holds \"AB\"");
}

#[test]
fn a_choice_or_a_tick_that_the_page_takes_back_later_is_reported() {
    let (visit, _) = visit(
        "<input type=checkbox aria-label=Plain><select aria-label=Size><option>Small<option>Large</select>\
         <input type=checkbox aria-label=Timed onchange='setTimeout(() => checked = false, 200)'>\
         <input type=checkbox aria-label=Asked onchange=\"fetch('/?delay=200').then(() => checked = false)\">\
         <select aria-label=Colour onchange=\"fetch('/?delay=200').then(() => selectedIndex = 0)\"><option>Red<option>Blue</select>",
    );
    visit.click("Plain").says("now checked");
    visit.step("select", "Size", "Large").says(": \"Large\"");
    visit.click("Timed").says("still unchecked");
    visit.click("Asked").says("still unchecked");
    visit
        .step("select", "Colour", "Blue")
        .fails("the list holds \"Red\"");
}

#[test]
fn a_page_that_was_not_drawn_while_it_loaded_notices_nothing_and_then_works() {
    let (visit, first) = visit_pages(&[
        (
            "/",
            "<script>heard = []; for (const type of ['visibilitychange', 'blur', 'resize']) addEventListener(type, () => heard.push(type))</script>\
             <iframe src=OTHER/frame style='position:absolute;right:0;bottom:0;width:100px;height:60px'></iframe>\
             <script src=/slow?delay=600></script><p>Parsed</p><button onclick=\"this.after(`Heard ${heard.length} ${heard}`)\">Ask</button>",
        ),
        (
            "/frame",
            "<button onclick=\"this.after('Hit')\">Corner</button>",
        ),
    ]);
    first.says("Parsed");
    visit.click("Ask").says("Heard 0");
    visit.go("/");
    visit.click("Corner").says("Hit");
}

#[test]
fn controls_that_only_flash_are_listed_in_order() {
    let (visit, _) = visit(
        "<button id=a>Red</button><button id=b>Blue</button><button onclick=\"[b, a, b].forEach((pad, at) => \
         setTimeout(() => { pad.className = 'lit hovered'; setTimeout(() => pad.className = '', 50) }, 200 * at))\">Play</button>",
    );
    visit
        .click("Play")
        .says("[2] \"lit\", [1] \"lit\", [2] \"lit\"");
    visit.click("Red").lacks("CSS class");
}

#[test]
fn a_page_that_says_it_is_loading_is_read_once_it_has() {
    let (_visit, first) = visit(
        "<main id=m>Loading…</main><script>setTimeout(async () => { await fetch('/?delay=100'); m.textContent = 'High tide' }, 300)</script>",
    );
    first.says("High tide");
}

#[test]
fn a_page_that_never_idles_is_not_waited_for() {
    let (visit, _) = visit(
        "<p id=n>0</p><button onclick=say('Pressed')>Go</button><script>setInterval(() => { n.textContent++; fetch('/tick') }, 50); \
         (async () => { for (;;) await fetch('/poll?delay=30000') })(); (function draw() { requestAnimationFrame(draw) })()</script>",
    );
    visit.click("Go").says("Pressed").lacks("still at work");
}

const POP_UPS: &str = "<script>show = words => document.body.append(words)</script><button onclick=\"show(`Confirmed ${confirm('Sure?')}`)\">Confirm</button>\
    <button onclick=\"setTimeout(() => show(`Named ${prompt('Name?')}`), 100)\">Prompt</button><a href=/loading>Leave</a>\
    <input aria-label=Draft oninput='onbeforeunload = e => e.preventDefault()'>";

#[test]
fn pop_ups_go_to_the_person_and_the_agent_hears_the_answer() {
    let (visit, _) = visit_pages(&[
        ("/", POP_UPS),
        ("/loading", "<script>alert('Hello')</script>Arrived"),
    ]);
    visit
        .click("Confirm")
        .says("The person accepted")
        .holds("Confirmed true");
    visit
        .click("Prompt")
        .says("answered \"Wren\"")
        .holds("Named Wren");
    visit.step("type", "Draft", "x");
    visit
        .click("Leave")
        .says("whether to leave")
        .holds("Hello")
        .holds("Arrived");
    assert_eq!(visit.client.questions.lock().unwrap().len(), 4);

    let declining = visit.home.agent(Client::answering(false));
    declining.open(&visit.site.url("/"));
    declining.click("Confirm").says("Confirmed false");
    declining.step("type", "Draft", "x");
    declining
        .open(&visit.site.url("/loading"))
        .fails("The page was not left");

    let alone = visit.home.agent(Client::default());
    alone
        .open(&visit.site.url("/loading"))
        .says("it was closed")
        .holds("Arrived");
    alone.open(&visit.site.url("/"));
    alone.click("Confirm").fails("browser.dialogs");
    alone.look().says("Confirmed false");
}

#[test]
fn pop_ups_can_be_given_to_the_agent() {
    let visit = Visit::with(Site::of(&[("/", POP_UPS)]), "browser.dialogs = 'Agent'");
    visit.go("/");
    visit
        .step("dialog", "", "accept")
        .fails("No pop-up is open");
    visit
        .click("Prompt")
        .says("wants an answer")
        .holds("Pop-up: Name?");
    visit.look().says("Answer it with");
    visit.step("dialog", "", "Robin").says("Named Robin");
    assert!(visit.client.questions.lock().unwrap().is_empty());
}

#[test]
fn a_workers_script_is_not_waited_for() {
    let page = "<button onclick=\"new SharedWorker('/shared.js'), new Worker('/own.js'), this.append('ed')\">Start</button>";
    let site = Site::new(move |request| match request.path.as_str() {
        "/" => axum::response::Html(page).into_response(),
        _ => ([("content-type", "text/javascript")], "self.ready = true").into_response(),
    });
    let visit = Visit::with(site, "");
    visit.go("/");
    visit.click("Start").says("Started").lacks("still at work");
}
