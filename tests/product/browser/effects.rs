//! What a reply says of a step besides the page's changes, and what it leaves unsaid.

use axum::http::StatusCode;
use axum::response::{Html, IntoResponse};
use serde_json::{Value, json};

use super::{Visit, visit, visit_pages};
use crate::support::{Site, wait_until};

fn click(name: &str) -> Value {
    json!({"action": "click", "name": name})
}

fn wait_for(text: &str) -> Value {
    json!({"action": "wait", "text": text, "amount": 20})
}

#[test]
fn messages_that_came_and_went_are_quoted_with_their_steps() {
    let page = "<div id=note role=alert></div><div id=plain></div><p id=veiled hidden>Draft kept</p>\
        <button onclick=\"note.textContent = 'Quota is full'\">Save</button>\
        <button onclick=\"plain.innerHTML = '<p>Sent to <b>Ada</b> today <button>Undo</button>'\">Send</button>\
        <button onclick='veiled.hidden = false'>Keep</button>\
        <button onclick=\"note.textContent = 'Your verification code is 481516'\">Code</button>\
        <button onclick=\"note.textContent = plain.textContent = ''; veiled.hidden = true\">Clear</button>\
        <button onclick=\"note.textContent = 'Farewell'\">Bye</button><a href=/next>Next</a>";
    let (visit, _) = visit_pages(&[("/", page), ("/next", "Arrived")]);
    visit
        .act(json!([
            click("Save"),
            click("Send"),
            click("Keep"),
            click("Clear")
        ]))
        .says("1. Message, now gone: Quota is full\n")
        .holds("2. Message, now gone: Sent to Ada today\n")
        .holds("3. Message, now gone: Draft kept\n</page>");

    visit.click("Save").says("Quota is full").lacks("Message");
    visit.click("Clear").lacks("Message").lacks("[hidden]");

    let reply = visit.act(json!([click("Code"), click("Clear")]));
    assert_eq!(reply.text.matches("Errand shows passwords").count(), 1);
    reply.says("code is [hidden]").lacks("481516");

    visit
        .act(json!([click("Bye"), click("Next")]))
        .says("Arrived")
        .holds("1. Message, now gone: Farewell");
}

#[test]
fn clocks_tickers_spinners_and_redraws_are_no_messages() {
    let (visit, _) = visit(
        "<p id=clock role=status></p><p id=ticker role=status></p><p id=spinner role=status></p><div id=app></div>\
         <button onclick=\"spinner.textContent = 'Saving…'; setTimeout(() => spinner.textContent = '', 400)\">Save</button>\
         <button onclick=draw()>Count</button><button onclick=\"this.textContent += ' more'\">Show</button><script>\
         let ticks = 0, count = 0; setInterval(() => { clock.textContent = `It is ${++ticks} past noon`; \
         ticker.textContent = ['Rain later', 'Sun tomorrow', 'Wind at sea'][ticks % 3] }, 120); \
         (draw = () => app.innerHTML = `<p>Inbox</p><p>Counted ${count++}</p>`)()</script>",
    );
    let steps = ["Save", "Count", "Count", "Show", "Show", "Save"].map(click);
    visit.act(json!(steps)).says("Counted 2").lacks("Message");
}

const REQUESTS: &str = "<form onsubmit=\"fetch('/refuse', {method: 'POST'}); return false\"><button>Save</button></form>\
    <form onsubmit='return false'><input aria-label=Filter></form>\
    <form action=/done><select aria-label=Sort onchange=form.submit()><option>Old<option>New</select></form>\
    <button onclick=missing.total>Break</button>\
    <button onclick=\"navigator.sendBeacon('/refuse'); fetch('/analytics/hit', {method: 'POST'}); new Image().src = '/refuse'; \
        fetch('/once').then(() => fetch('/once?again'))\">Quiet</button>\
    <button onclick=\"isRestless = true; setTimeout(() => {}, 600)\">Stir</button>\
    <script>isRestless = false; setInterval(() => { if (isRestless) { fetch('/poll'); throw Error('Routine') } }, 100)</script>";

#[test]
fn a_steps_form_failed_request_and_error_are_reported_and_the_pages_own_are_not() {
    let site = Site::new(|request| match (&*request.path, &*request.query) {
        ("/", _) => Html(REQUESTS).into_response(),
        ("/done", _) | ("/once", "again") => Html("Done").into_response(),
        _ => (StatusCode::UNPROCESSABLE_ENTITY, "No").into_response(),
    });
    let visit = Visit::with(site, "");
    visit.go("/");
    for _ in 0..2 {
        visit
            .click("Save")
            .says("That submitted a form. The request POST \"/refuse\" failed (HTTP 422).");
    }
    visit
        .act(json!({"action": "type", "name": "Filter", "text": "a", "enter": true}))
        .says("submitted a form to the page's own script");
    visit
        .act(json!([click("Break"), click("Quiet")]))
        .says("1. The page threw an error")
        .holds("1. Uncaught: ReferenceError: missing is not defined\n</page>")
        .lacks("failed")
        .lacks("submitted");

    visit.click("Stir").lacks("failed").lacks("threw");
    wait_until("it polls", || !visit.site.requests("/poll").is_empty());
    visit
        .step("select", "Sort", "New")
        .says("That submitted a form.");
}

#[test]
fn steps_go_on_at_a_new_address_and_say_why_they_end() {
    let page = "<input aria-label=Heading oninput=\"history.replaceState(0, '', '/pages/4')\">\
        <button onclick=\"history.pushState(0, '', '/pages'); this.after('Published')\">Publish</button><a href=/next>Next</a>";
    let (visit, _) = visit_pages(&[("/", page), ("/next", "Arrived")]);
    let typing = json!({"action": "type", "name": "Heading", "text": "Otters"});
    visit
        .act(json!([typing, click("Publish"), wait_for("Published")]))
        .says("3. \"Published\" is on the page");
    visit
        .act(json!([click("Nowhere"), click("Next")]))
        .fails("Step 2 was not run, because step 1 failed.");
    visit
        .act(json!([click("Next"), click("Publish"), click("Publish")]))
        .says("Steps 2 to 3 were not run, because step 1 led to another page");
}

#[test]
fn arguments_that_disagree_are_refused_and_unknown_ones_are_named() {
    let (visit, first) = visit(
        "<button onclick=say('Stored')>Save</button><button>Cancel</button>\
         <button onclick=say('Emptied')>Delete all</button><button>Delete</button>",
    );
    let save = first.number("button \"Save\"");
    let delete_all = first.number("button \"Delete all\"");
    let press = |number: u32, name: &str| {
        visit.act(json!({"action": "click", "ref": number, "name": name}))
    };
    press(save, "Cancel").fails("is not called \"Cancel\"");
    press(delete_all, "Delete").fails("ref and name disagree");
    visit.look().lacks("Stored").lacks("Emptied");
    press(save, "save button").says("Stored");

    visit
        .act(json!({"action": "click", "ref": format!("e{delete_all}"), "force": true}))
        .says("Emptied")
        .holds("The unknown argument \"force\" was ignored. A step takes action, ref");
    visit
        .act(json!({"action": "click", "ref": "#save"}))
        .fails("ref takes a number from the outline");
}
