//! The `settings` tool, and the cards that its changes bring up.

use errand::hub::Answer;
use serde_json::json;

use crate::support::{Inside, searxng};

#[test]
fn an_agent_tightens_settings_at_once_and_loosens_them_only_by_card() {
    let inside = Inside::new("");
    let search = searxng(vec![("Otter".into(), "https://example.org/".into())]);
    let session = inside.session("agent");
    let call = |action: &str, key: &str, value: &str| {
        inside.call(
            session,
            "settings",
            json!({"action": action, "key": key, "value": value}),
        )
    };
    let settings = || inside.hub.settings().unwrap();
    call("set", "Search.Results", " 50").says("Set search.results to 50");
    call(
        "set",
        "browser.never_sites",
        "https://www.Example.org/a, example.com",
    )
    .says(r#"["example.org","example.com"]"#);
    call("set", "search.order", "SearXNG").says("searxng");
    call("new_profile", "Work", "").says("Made the profile");
    call("set", "phone.on", "yes").fails("phone.on");
    call("get", "search.brave", "")
        .says("has no saved key")
        .lacks("key_hint");

    call("set", "search.searxng.address", &search.url("")).says("Waiting for the person:");
    assert_eq!(
        inside.ask().question.card(false).quote.unwrap().1,
        format!("From \"\"\nTo \"{}\"", search.url(""))
    );
    assert!(!settings().search.searxng.on);
    inside.hub.answer(inside.ask().id, Answer::Yes).unwrap();
    assert!(settings().search.searxng.on);
    call("test_provider", "SearXNG", "").says("works: 1 result");

    call("set", "network.allow_local", "+localhost:1");
    call("set", "network.allow_local", "+localhost:2");
    for ask in &inside.hub.snapshot().asks {
        inside.hub.answer(ask.id, Answer::Yes).unwrap();
    }
    assert_eq!(settings().network.allow_local.len(), 2);

    let before = settings();
    for (action, key, value) in [
        ("set", "browser.never_sites", ""),
        ("set", "agents.commands", "sh"),
        ("set", "browser.executable", "/bin/sh"),
        ("delete_profile", "work", ""),
    ] {
        call(action, key, value).says("Waiting for the person:");
        inside.hub.answer(inside.ask().id, Answer::No).unwrap();
    }
    assert_eq!(settings(), before);
    call("list_profiles", "", "").says("\"Work\"");
}

#[test]
fn a_provider_that_the_person_refuses_is_passed_over() {
    let search = searxng(vec![("Otter".into(), "https://example.org/".into())]);
    let inside = Inside::new(&format!(
        "rule = [{{effect = 'ask', provider = 'searxng'}}]\n{}",
        search.as_provider("searxng")
    ));
    let session = inside.session("agent");
    inside
        .call(session, "web_search", json!({"query": "otter"}))
        .says("Waiting for the person:");
    inside.hub.answer(inside.ask().id, Answer::No).unwrap();
    inside
        .call(session, "web_search", json!({"query": "otter"}))
        .fails("The person did not allow SearXNG");
    assert!(inside.hub.snapshot().asks.is_empty());
    assert_eq!(search.connections(), 0);
}
