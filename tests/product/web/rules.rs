//! The person's rules, as agents meet them in the web tools.

use axum::response::{Html, IntoResponse, Redirect};
use serde_json::json;

use super::agent_with;
use crate::support::{Client, Site, searxng};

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
