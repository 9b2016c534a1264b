//! The `settings` tool, and the cards that its changes bring up.

use errand::hub::Choice;
use serde_json::json;

use crate::support::{Inside, searxng};

const WAITING: &str = "Waiting for the person:";

#[test]
fn an_agent_tightens_settings_at_once_and_loosens_them_only_by_card() {
    let inside = Inside::new("");
    let search = searxng(vec![("Otter".into(), "https://example.org/".into())]);
    let session = inside.session("agent");
    let call = |action: &str, key: &str, value: &str| {
        let arguments = json!({"action": action, "key": key, "value": value});
        inside.call(session, "settings", arguments)
    };
    let settings = || inside.hub.settings().unwrap();

    call("set", "Search.Results", " 50").says("Set search.results to 50");
    let sites = "https://www.Example.org/a, example.com";
    call("set", "browser.never_sites", sites).says(r#"["example.org","example.com"]"#);
    call("set", "search.order", "SearXNG").says("searxng");
    call("new_profile", "Work", "").says("Made the profile");
    call("set", "phone.on", "yes").fails("phone.on");
    call("get", "search.brave", "")
        .says("has no saved key")
        .lacks("key_hint");

    let address = search.url("");
    call("set", "search.searxng.address", &address).says(WAITING);
    let ask = inside.ask();
    let quote = ask.question.card().quote.unwrap();
    assert_eq!(quote.words, format!("From \"\"\nTo \"{address}\""));
    assert!(!settings().search.searxng.on);
    inside.press(&ask, Choice::Yes);
    assert!(settings().search.searxng.on);
    call("test_provider", "SearXNG", "").says("works: 1 result");

    call("set", "network.allow_local", "+localhost:1");
    call("set", "network.allow_local", "+localhost:2");
    for ask in &inside.hub.snapshot().asks {
        inside.press(ask, Choice::Yes);
    }
    assert_eq!(settings().network.allow_local.len(), 2);

    let before = settings();
    for (action, key, value) in [
        ("set", "browser.never_sites", ""),
        ("set", "agents.commands", "sh"),
        ("set", "browser.executable", "/bin/sh"),
        ("delete_profile", "work", ""),
    ] {
        call(action, key, value).says(WAITING);
        inside.press(&inside.ask(), Choice::No);
    }
    assert_eq!(settings(), before);
    call("list_profiles", "", "").says("\"Work\"");
}

#[test]
fn a_provider_that_the_person_refuses_is_passed_over() {
    let provider = searxng(vec![("Otter".into(), "https://example.org/".into())]);
    let rule = "rule = [{effect = 'ask', provider = 'searxng'}]";
    let inside = Inside::new(&format!("{rule}\n{}", provider.as_provider("searxng")));
    let session = inside.session("agent");
    let search = || inside.call(session, "web_search", json!({"query": "otter"}));

    search().says(WAITING);
    inside.press(&inside.ask(), Choice::No);
    search().fails("The person did not allow SearXNG");
    assert!(inside.hub.snapshot().asks.is_empty());
    assert_eq!(provider.connections(), 0);
}
