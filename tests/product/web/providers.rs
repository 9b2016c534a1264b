//! Each provider's wire format, and the chain that tries them.

use axum::response::{Html, IntoResponse, Response};
use serde_json::{Value, json};

use super::agent_with;
use crate::support::{Agent, Client, Home, OFFLINE, Reply, Request, Site, json, searxng};

const KEY: &str = "sk-otter-4471-heron-9902";

/// Connects an agent to a hub whose only provider is this one, with its key in a variable.
fn agent_using(provider: &str, service: &Site, key: &str) -> (Agent, Home) {
    let others_off = OFFLINE.lines().filter(|line| !line.contains(provider));
    let mut settings: String = others_off.map(|line| format!("{line}\n")).collect();
    settings += &service.as_provider(provider);
    settings += &format!("search.{provider}.key_env = 'TEST_KEY'");

    let mut home = Home::new(&settings);
    home.environment.push(("TEST_KEY".into(), key.into()));
    (home.agent(Client::default()), home)
}

/// Searches for "otter", unless the arguments have a query.
fn search(agent: &Agent, mut arguments: Value) -> Reply {
    if arguments["query"].is_null() {
        arguments["query"] = "otter".into();
    }
    agent.call("web_search", arguments)
}

#[test]
fn naget_gets_every_filter_and_its_credits_are_kept() {
    let row = json!({
        "url": "https://example.org/o",
        "title": "Otters &amp; rivers",
        "category": "pdf/tier2/pubmed",
        "file_type": "pdf",
        "date": "2025-04-02",
        "filtered_snippet": "Otters eat fish.",
    });
    let answer = json!({
        "data": [row, {"title": "No address"}],
        "credits": {"free_usage": {"available_credits": "87.5"}},
    });
    let naget = Site::new(move |_| json(200, answer.clone()));
    let (agent, _home) = agent_using("naget", &naget, KEY);
    let filters = json!({
        "sites": ["https://www.Example.org/a"],
        "after": "2025/01/01",
        "languages": ["DE-ch"],
        "pdf_only": true,
        "category": "PubMed",
        "answers": true,
        "count": 7,
    });
    search(&agent, filters.clone())
        .says("Results from Naget: 1.")
        .holds(
            "1. Otters & rivers (2025-04-02, pdf)\nhttps://example.org/o\nAnswer: Otters eat fish.",
        );
    search(&agent, filters).says("Otters & rivers");
    let [request] = &naget.requests("/v1/web-index/search")[..] else {
        panic!("the second search was not from the cache")
    };
    let index = json!({
        "include_domains": ["example.org"],
        "languages": ["de"],
        "start_date": "2025-01-01",
        "file_types": ["pdf"],
        "categories": ["pubmed"],
    });
    let expected = json!({
        "query": "otter",
        "k": 7,
        "web_index": index,
        "result_fields": ["filtered_snippet"],
    });
    assert_eq!(request.json(), expected);
    assert_eq!(request.header("authorization"), format!("Bearer {KEY}"));
    agent
        .call("settings", json!({"action": "get", "key": "search"}))
        .says("87.5 of its allowance is left")
        .lacks(KEY);
}

#[test]
fn brave_pages_without_repeats_and_keeps_what_it_got_before_its_allowance_ended() {
    let brave = Site::new(|request| {
        // Each page starts with the last hit of the page before.
        let first = 19 * request.field("offset").parse::<u32>().unwrap();
        let rows: Vec<_> = (first..first + 20)
            .map(|number| {
                let url = format!("https://example.org/{number}");
                json!({"title": format!("Otter {number}"), "url": url})
            })
            .collect();
        match first {
            ..38 => json(
                200,
                json!({"query": {"more_results_available": true}, "web": {"results": rows}}),
            ),
            _ => json(429, json!({"error": {"code": "QUOTA_LIMITED"}})),
        }
    });
    let (agent, _home) = agent_using("brave", &brave, KEY);
    search(&agent, json!({"count": 100}))
        .says("Results from Brave: 39.")
        .holds("Brave then has used its allowance");
    search(&agent, json!({"count": 5})).fails("has used its allowance (HTTP 429), and is resting");
    let requests = brave.requests("/res/v1/web/search");
    assert_eq!(requests.len(), 3);
    assert_eq!(requests[0].header("x-subscription-token"), KEY);
}

#[test]
fn exa_gets_its_dates_and_a_filter_that_it_lacks_is_reported() {
    let row = json!({
        "url": "https://example.org/o",
        "title": null,
        "highlights": ["Otters eat fish."],
    });
    let exa = Site::new(move |_| json(200, json!({"results": [row]})));
    let (agent, _home) = agent_using("exa", &exa, KEY);
    search(&agent, json!({"before": "2025-06-30", "languages": ["de"]}))
        .says("1. example.org")
        .holds("The filter on languages was not kept")
        .lacks("filter on dates");
    assert_eq!(
        exa.requests("/search")[0].json()["endPublishedDate"],
        "2025-06-30T23:59:59.999Z"
    );
}

/// A public MCP server, which takes only this call and answers in an event with this text.
fn hosted_tool(request: &Request, tool: &str, text: &str) -> Response {
    let takes_both = request.header("accept") == "application/json, text/event-stream";
    let call = request.json();
    if !takes_both || call["method"] != "tools/call" || call["params"]["name"] != tool {
        return json(406, Value::Null);
    }
    let answer = json!({"id": call["id"], "result": {"content": [{"type": "text", "text": text}]}});
    format!("event: message\ndata: {answer}\n\n").into_response()
}

#[test]
fn exa_answers_without_a_key_with_and_without_filters() {
    let exa = Site::new(|request| {
        let arguments = &request.json()["params"]["arguments"];
        let plain = "Title: N/A\nURL: https://example.org/a\nPublished: N/A\nHighlights:\nFish.\n\n---\n\n\
                     Title: Crabs\nURL: https://example.org/b\nPublished: 2025-04-02T00:00:00.000Z\nHighlights:\nURL: no";
        if request.query == "tools=web_search_advanced_exa"
            && arguments["includeDomains"][0] == "example.org"
        {
            let found = json!({"results": [{"url": "https://example.org/c", "title": "Eels"}]});
            hosted_tool(request, "web_search_advanced_exa", &found.to_string())
        } else if arguments["query"] == "zzz" {
            hosted_tool(
                request,
                "web_search_exa",
                "No search results found. Try another.",
            )
        } else {
            hosted_tool(request, "web_search_exa", plain)
        }
    });
    let (agent, _home) = agent_using("exa", &exa, "");
    search(&agent, json!({}))
        .says("1. example.org")
        .holds("2. Crabs (2025-04-02");
    search(&agent, json!({"sites": ["example.org"]})).says("1. Eels");
    search(&agent, json!({"query": "zzz"})).says("found nothing");
}

#[test]
fn parallel_answers_and_rests_after_a_limit_inside_a_success() {
    let parallel = Site::new(|request| {
        if request.json()["params"]["arguments"]["search_queries"][0] != "otter" {
            return json(
                200,
                json!({"error": {"code": -32000, "message": "Rate limit exceeded"}}),
            );
        }
        let found = json!({"results": [{"url": "https://example.org/o", "title": "Diet", "excerpts": ["Fish."]}]});
        hosted_tool(request, "web_search", &found.to_string())
    });
    let (agent, _home) = agent_using("parallel", &parallel, KEY);
    search(&agent, json!({})).says("1. Diet").holds("Fish.");
    search(&agent, json!({"query": "eel"})).fails("Rate limit exceeded");
    search(&agent, json!({"query": "pike"})).fails("is resting");
    let requests = parallel.requests("/mcp");
    assert_eq!(requests.len(), 2);
    assert_eq!(requests[0].header("authorization"), format!("Bearer {KEY}"));
}

#[test]
fn tavily_answers_without_a_key_until_its_cap() {
    let tavily = Site::new(|request| {
        let asked = request.json();
        if request.header("x-tavily-access-mode") != "keyless"
            || asked["max_results"].as_u64() > Some(20)
        {
            json(400, Value::Null)
        } else if asked["query"] == "otter" {
            json(
                200,
                json!({"results": [{"url": "https://example.org/o", "title": "Diet"}]}),
            )
        } else {
            json(
                429,
                json!({"error": {"code": "daily_cap_reached", "retry_after_seconds": 900}}),
            )
        }
    });
    let (agent, _home) = agent_using("tavily", &tavily, "");
    search(&agent, json!({"count": 50})).says("1. Diet");
    search(&agent, json!({"query": "eel"})).fails("has used its allowance");
}

#[test]
fn nagets_waitlist_costs_one_try_and_is_told_in_its_own_words() {
    let refusal =
        json!({"error": {"code": "early_access_required", "message": "Join the waitlist"}});
    let naget = Site::new(move |request| match request.json()["parse_query"] {
        Value::Bool(true) => json(200, json!({"data": []})),
        _ => json(403, refusal.clone()),
    });
    let (agent, _home) = agent_using("naget", &naget, "");
    search(&agent, json!({"query": "otter counts since 2024"})).says("found nothing");
    search(&agent, json!({})).fails("needs a key (HTTP 403: \"Join the waitlist\")");
    search(&agent, json!({"query": "eel"})).fails("is resting");
    assert_eq!(naget.requests("/v1/web-index/search").len(), 2);
}

#[test]
fn brave_gets_only_languages_on_its_list() {
    let row = json!({"url": "https://example.org/o", "title": "Otter"});
    let brave = Site::new(move |request| match request.field("search_lang").as_str() {
        "" | "jp" => json(200, json!({"web": {"results": [row]}})),
        _ => json(422, json!({"error": {"code": "VALIDATION"}})),
    });
    let (agent, _home) = agent_using("brave", &brave, KEY);
    search(&agent, json!({"languages": ["ja"]}))
        .says("1. Otter")
        .lacks("not kept");
    search(&agent, json!({"languages": ["el"]})).says("The filter on languages was not kept");
}

#[test]
fn openai_gives_its_results_and_citations_on_the_wanted_sites() {
    let found = json!({
        "type": "web_search_call",
        "results": [{"url": "https://example.org/a", "title": "A"}],
        "action": {"sources": [{"url": "https://other.example/c"}]},
    });
    let cited = json!({
        "type": "message",
        "content": [{"annotations": [{"url": "https://example.org/b?utm_source=openai", "title": "B"}]}],
    });
    let models = [
        "gpt-4.1-mini",
        "gpt-5.6",
        "gpt-5.6-luna",
        "gpt-5.7-codex",
        "gpt-image-2",
    ];
    let openai = Site::new(move |request| match &*request.path {
        "/v1/models" => json(200, json!({"data": models.map(|id| json!({"id": id}))})),
        _ if request.json()["model"] == "gpt-5.6-luna" => {
            json(200, json!({"output": [found, cited]}))
        }
        _ => json(404, json!({"error": {"code": "model_not_found"}})),
    });
    let (agent, _home) = agent_using("openai", &openai, KEY);
    search(&agent, json!({"sites": ["example.org"]}))
        .says("2. B (page)\nhttps://example.org/b\n")
        .lacks("other.example");
    assert_eq!(
        openai.requests("/v1/responses")[0].json()["tools"][0]["filters"],
        json!({"allowed_domains": ["example.org"]})
    );
}

#[test]
fn duckduckgo_is_paged_by_its_form_and_a_bot_check_is_no_empty_search() {
    let hit = |class: &str, path: &str| {
        let link = format!("//duckduckgo.com/l/?uddg=https%3A%2F%2Fexample.org%2F{path}");
        format!("<div class='result {class}'><a class=result__a href='{link}'>{path}</a></div>")
    };
    let next = "<form><input type=hidden name=vqd value=4-1><input type=submit value=Next></form>";
    let duck = Site::new(move |request| {
        let page = match request.field("q").as_str() {
            "zzz" => "<div class=no-results></div>".into(),
            _ if request.header("sec-fetch-mode").is_empty()
                || request.header("user-agent").contains("Errand") =>
            {
                "<form id=challenge-form></form>".into()
            }
            "robot" => "<form id=challenge-form></form>".into(),
            _ if request.field("vqd") == "4-1" => hit("", "second"),
            _ => hit("result--ad", "advert") + &hit("", "first") + next,
        };
        Html(page).into_response()
    });
    let (agent, _home) = agent_using("duckduckgo", &duck, "");
    search(&agent, json!({})).says("Results from DuckDuckGo: 1.");
    assert_eq!(duck.requests("/html/").len(), 1);
    search(&agent, json!({"count": 20}))
        .says("https://example.org/first")
        .holds("2. second")
        .lacks("advert");
    search(&agent, json!({"query": "zzz"})).says("found nothing");
    search(&agent, json!({"query": "robot"}))
        .fails("asked for a bot check")
        .holds("browser_open")
        .lacks("found nothing");
}

#[test]
fn a_searxng_behind_a_password_works() {
    let guarded = Site::new(|request| match request.header("authorization") {
        "Basic YWRhOm1vc3MtNTgtZmVybg==" => json(
            200,
            json!({"results": [{"url": "https://example.org/o", "title": "Otter"}]}),
        ),
        _ => json(401, Value::Null),
    });
    let (agent, _home) = agent_using("searxng", &guarded, "ada:moss-58-fern");
    search(&agent, json!({})).says("Results from SearXNG: 1.");

    let (agent, _home) = agent_using("searxng", &guarded, "");
    search(&agent, json!({})).fails("wants a user name and password");
}

#[test]
fn a_refused_key_is_not_repeated() {
    let quoting = Site::new(|_| json(401, json!({"error": format!("Bad key {KEY}")})));
    let (agent, home) = agent_using("exa", &quoting, KEY);
    search(&agent, json!({}))
        .fails("Exa refused its key")
        .lacks(KEY);
    agent
        .call(
            "settings",
            json!({"action": "test_provider", "key": " EXA"}),
        )
        .fails("refused its key")
        .lacks(KEY);
    home.run(&["quit"]);
    assert!(home.files_holding(KEY).is_empty());
    assert!(!home.files_holding("refused its key").is_empty());
}

#[test]
fn the_chain_goes_on_in_the_persons_order_and_bad_searches_are_refused() {
    let down = Site::new(|_| json(503, Value::Null));
    let working = searxng(vec![("Otter".into(), "https://example.org/o".into())]);
    let home = Home::new(&format!(
        "search.order = ['Brave', 'naget', 'searxng']\n{}{}{}{}",
        OFFLINE.replace("search.naget.on = false\n", ""),
        down.as_provider("brave"),
        down.as_provider("naget"),
        working.as_provider("searxng")
    ));
    let agent = home.agent(Client::default());
    search(&agent, json!({}))
        .says("Results from SearXNG: 1.\nBrave needs a key.\nNaget is unavailable (HTTP 503).");
    search(&agent, json!({"query": "o".repeat(1_001)})).fails("1 to 1000 characters");
    search(&agent, json!({"after": "May"})).fails("YYYY-MM-DD");
    search(&agent, json!({"category": "gossip"})).fails("category is one of");

    let (without_providers, _home) = agent_with("");
    search(&without_providers, json!({})).fails("No provider is switched on");
}

#[test]
fn answers_are_read_from_the_pages_where_a_provider_has_none() {
    let site = Site::of(&[(
        "/",
        "<p>Herons stand in the shallows all day. The otter eats crayfish in summer. \
         Reeds grow along the bank.",
    )]);
    let provider = searxng(vec![("Rivers".into(), site.url("/"))]);
    let (agent, _home) = agent_with(&(provider.as_provider("searxng") + &site.allowed()));
    search(&agent, json!({"answers": true})).says("The otter eats crayfish in summer.");
}

#[test]
fn the_commands_print_json_and_exit_honestly() {
    let site = Site::of(&[("/", "<title>Rivers</title><p>Otters\u{1b}[31m eat fish.")]);
    let provider = searxng(vec![("Rivers".into(), "https://example.org/o".into())]);
    let (_agent, home) = agent_with(&(provider.as_provider("searxng") + &site.allowed()));
    let run = |arguments: &[&str], expected_code: i32| {
        let output = home.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(expected_code), "{arguments:?}");
        String::from_utf8(output.stdout).unwrap()
    };

    let printed = run(&["search", "sea", "otter", "--json"], 0);
    let found: Value = serde_json::from_str(&printed).unwrap();
    assert_eq!(found["results"][0]["url"], "https://example.org/o");
    let printed = run(&["search", "otter"], 0);
    assert!(printed.starts_with("  1. Rivers page\n     https://example.org/o\n"));
    run(&["search", "otter", "--site", "other.example"], 3);

    // The page's escape character must not reach the terminal.
    let printed = run(&["read", &site.url("/"), "--format", "text"], 0);
    assert_eq!(printed, "Otters[31m eat fish.\n");
    let printed = run(&["read", &site.url("/gone"), "--json"], 1);
    assert!(printed.contains("HTTP 404"), "{printed}");
}
