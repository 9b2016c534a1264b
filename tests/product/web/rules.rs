//! The person's rules, as agents meet them in the web tools.

use axum::response::{Html, IntoResponse, Redirect};
use serde_json::json;

use super::agent_with;
use crate::support::{Client, Inside, Site, searxng};

const RULES: &str = "rule = [
    {effect = 'Deny', url = '*/private/**'},
    {effect = 'ask', tool = 'web_read', url = '127.0.0.1/**'},
    {effect = 'allow', tool = 'web_read', url = '127.0.0.1/open/**'},
    {effect = 'deny', provider = 'searxng'},
    {effect = 'deny', tool = 'web_media'},
]
";

#[test]
fn rules_deny_or_ask_before_each_request_and_lift_no_guard() {
    let site = Site::new(|request| match request.path.strip_prefix("/to") {
        Some(path) => Redirect::to(path).into_response(),
        None => Html("<p>Otters eat fish.").into_response(),
    });
    let closed = Site::of(&[]);
    let provider = searxng(Vec::new());
    let settings = site.allowed() + RULES + &provider.as_provider("searxng");

    // This agent's client cannot put a question to the person.
    let (unasked, home) = agent_with(&settings);
    let read = |url: String| unasked.call("web_read", json!({"url": url}));
    read(site.url("/open/a")).says("Otters");
    read(closed.url("/open/a")).fails("network.allow_local");
    read(site.url("/other")).fails("A rule wants the person's yes");
    unasked.open(&site.url("/private/a")).fails("rules denies");
    unasked
        .call("web_search", json!({"query": "otter"}))
        .fails("A rule denies SearXNG");
    unasked
        .call("web_media", json!({"names": ["Otter"]}))
        .fails("denies web_media");

    // Here the person says yes, and that holds across a redirect unless a rule denies its target.
    let client = Client::answering(true);
    let agent = home.agent(client.clone());
    agent
        .call("web_read", json!({"url": site.url("/to/moved")}))
        .says("Otters");
    assert_eq!(client.questions.lock().unwrap().len(), 1);
    agent
        .call("web_read", json!({"url": site.url("/to/private/a")}))
        .fails("rules denies");

    assert!(site.requests("/private/a").is_empty());
    assert!(site.requests("/other").is_empty());
    assert_eq!(closed.connections(), 0);
    assert_eq!(provider.connections(), 0);
}

#[test]
fn a_protection_holds_in_any_spelling_and_a_dead_rule_holds_agents_back() {
    let site = Site::of(&[("/", "<p>Otters eat fish.")]);
    let inside = Inside::new("");
    let session = inside.session("agent");
    let read_with = |settings: &str| {
        inside.home.write_settings(&(site.allowed() + settings));
        inside.call(session, "web_read", json!({"url": site.url("/")}))
    };
    assert!(read_with("[Browser]\nNever-Sites = ['127.0.0.1']").is_error);
    read_with("[[Rules]]\nEffect = 'Deny'\nTool = 'Web-Read'").fails("rules denies");

    read_with("search.results = 7\n[[rule]]\neffect = 'deny'\ntool = 'web_reed'")
        .fails("rule on line 3")
        .holds("\"web_reed\" is none of");
    assert_eq!(inside.hub.snapshot().settings.search.results, 7);
    assert!(inside.hub.snapshot().broken_settings.is_some());
    assert_eq!(site.connections(), 0);

    read_with("[[rule]]\neffect = 'allow'\ntool = 'web_reed'\n[browser]\nnever = []")
        .says("Otters");
    let notice = &inside.hub.snapshot().notices[0];
    assert!(notice.contains("browser.never,") && notice.contains("can match nothing"));
}
