//! Conversations and lists on a phone, which keep their place.

use serde_json::json;

use super::handset::Handset;
use super::{ON, pairing};
use crate::support::{Inside, Model, Site, searxng, wait_until};

const IS_AT_END: &str =
    "main.scrollTop > 0 && main.scrollHeight - main.scrollTop - main.clientHeight < 2";

#[test]
fn a_conversation_stays_at_its_end_and_keeps_its_own_draft() {
    let long = |last: &str| format!("{}{last}", "Otters float.\n\n".repeat(40));
    let model = Model::new(json!([long("First end"), long("Second end")]));
    let inside = Inside::new(&format!("{ON}{}", model.settings("model")));
    let mut phone = Handset::open(&pairing(&inside).address);
    phone.tap("message");
    phone.write("Do otters float?");
    phone.double_tap("Send", |_| {});
    phone.shows("First end");
    assert_eq!(inside.hub.snapshot().sessions.len(), 1);
    phone.tap("message");
    phone.write("And seals?");
    phone.tap("Send");
    phone.shows("Second end");

    phone.tap("message");
    phone.write("Unsent");
    phone.reload();
    phone.shows("Second end");
    phone.holds(&format!("{IS_AT_END} && message.value === 'Unsent'"));
    phone.evaluate("history.back()");
    phone.shows("Sessions");
    phone.holds("message.value === '' && /\\d:\\d\\d/.test(list.textContent)");
    phone.photograph("list");
    assert_eq!(phone.errors, [""; 0]);
}

#[test]
fn a_reply_is_tried_again_and_its_code_copied_and_the_end_is_a_tap_away() {
    let command = format!(
        "errand run invoices {}",
        "month=2026-11 ".repeat(8).trim_end()
    );
    let second = format!(
        "{}> A quote  \nin two lines\n\n- [x] Paid\n- [ ] Packed\n\n```sh\n{command}\n```\n\nSecond end",
        "Otters float.\n\n".repeat(80)
    );
    let model = Model::new(json!(["First end", second]));
    let inside = Inside::new(&format!("{ON}{}", model.settings("model")));
    let mut phone = Handset::open(&pairing(&inside).address);
    phone.tap("message");
    phone.write("Do otters float?");
    phone.tap("Send");
    phone.shows("First end");
    phone.tap("↻ Try again");
    phone.shows("Second end");
    phone.shows("↻ Try again");
    assert!(!model.last_heard().contains("First end"));
    phone.holds("latest.hidden && steps.querySelector('.code pre').scrollWidth > 600");
    phone.holds("steps.querySelector('blockquote').innerText.trim() === 'A quote\\nin two lines'");
    phone.photograph("code");

    phone.evaluate("main.scrollTop = 0");
    phone.tap("latest");
    phone.holds(&format!("{IS_AT_END} && latest.hidden"));

    // This leaves the code's button as the only one.
    phone.evaluate(
        "steps.querySelectorAll('article > button').forEach((button) => button.remove())",
    );
    phone.tap("Copy");
    phone.shows("Copied.");
    phone.tap("message");
    phone.paste();
    phone.holds(&format!("message.value === '{command}'"));
    assert_eq!(phone.errors, [""; 0]);
}

#[test]
fn steps_keep_their_place_and_show_what_the_window_does() {
    let site = Site::of(&[("/", "<h1>Beds</h1>")]);
    let provider = searxng(vec![(
        "Otter facts".into(),
        "https://otters.example/".into(),
    )]);
    let inside = Inside::new(&format!(
        "{ON}{}{}",
        site.allowed(),
        provider.as_provider("searxng")
    ));
    let session = inside.session("Agent");
    let call = |tool, arguments| inside.call(session, tool, arguments);
    for _ in 0..70 {
        call(
            "settings",
            json!({"action": "get", "key": "search.results"}),
        );
    }
    let mut phone = Handset::open(&pairing(&inside).address);
    phone.tap("Agent");
    call("browser_open", json!({"url": site.url("/")})).says("Beds");
    phone.holds(&format!(
        "document.querySelector('.thumbs img[src]') !== null && {IS_AT_END}"
    ));
    phone.evaluate("document.querySelector('.thumbs img').click()");
    phone.holds("sheet.querySelector('img').width > 300");
    let middle = "(({x, y, width, height}) => [x + width / 2, y + height / 2])\
        (sheet.querySelector('img').getBoundingClientRect())";
    let middle = serde_json::from_value(phone.evaluate(middle)).unwrap();
    phone.touch(&[middle]);
    phone.holds("sheet.querySelector('img').width > 900");
    phone.holds("Math.abs(sheet.firstChild.scrollLeft - sheet.firstChild.clientWidth) < 5");
    phone.photograph("zoomed");
    phone.evaluate("history.back()");
    phone.holds("!sheet.open && steps.children.length > 0");

    call("web_search", json!({"query": "otters"})).says("Otter facts");
    phone.tap("Searched");
    phone.holds("steps.querySelector('details[open] a')?.href === 'https://otters.example/'");
    phone.evaluate("main.scrollTop = main.scrollHeight");
    phone.photograph("search");
    phone.evaluate("main.scrollTop = 0, window.first = steps.children[1], window.was = first.getBoundingClientRect().top");
    phone.tap("Show earlier steps");
    phone.holds(
        "steps.children.length > 70 && Math.abs(first.getBoundingClientRect().top - was) < 2",
    );
    // A reconnection sends every step again, as the end of one does.
    phone.evaluate("dispatchEvent(new PopStateEvent('popstate')), window.old = steps.lastChild");
    phone.holds("steps.lastChild !== old && steps.lastChild.querySelector('details').open");

    phone.tap("Sites");
    phone.tap("never");
    phone.write(" Ads.example; https://spy.example/a");
    phone.photograph("sites");
    phone.tap("Save");
    wait_until("the sites are set", || {
        inside.hub.snapshot().sessions[0].sites.never.len() == 2
    });
    phone.tap("home");
    phone.tap("Settings");
    phone
        .evaluate("document.getElementById('search.searxng.on').scrollIntoView({block: 'center'})");
    phone.tap("Test");
    phone.shows("It answered in");
    assert_eq!(phone.errors, [""; 0]);
}

#[test]
fn a_double_tap_answers_one_card_and_a_long_one_keeps_its_buttons_in_view() {
    let inside = Inside::new(ON);
    let mut phone = Handset::open(&pairing(&inside).address);
    phone.shows("Sessions");
    for port in [1, 2] {
        let change = json!({"action": "set", "key": "network.allow_local", "value": format!("localhost:{port}")});
        inside
            .call(inside.session("Agent"), "settings", change)
            .says("Waiting for the person:");
    }
    let label = inside.ask().question.card().choices[0].0;
    phone.holds("cards.children.length === 2");
    phone.double_tap(label, |phone| phone.holds("cards.children.length === 1"));
    phone.resize(390, 300);
    phone.shows(label);
    assert_eq!(inside.hub.snapshot().asks.len(), 1);
}
