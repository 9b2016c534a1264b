//! MCP in both its generations.

use serde_json::json;

use crate::support::{Client, Home, Site};

#[test]
fn both_generations_list_the_tools_and_put_asks_to_their_user() {
    let site = Site::of(&[("/", "Otters")]);
    let home = Home::new("");
    for is_modern in [false, true] {
        let declining = home.agent(Client {
            is_modern,
            ..Client::answering(false)
        });
        assert!(declining.tools().contains(&"browser_act".into()));
        let before = site.connections();
        declining
            .open(&site.url("/"))
            .fails("did not allow 127.0.0.1");
        assert_eq!(site.connections(), before);

        let client = Client {
            is_modern,
            ..Client::answering(true)
        };
        home.agent(client.clone())
            .open(&site.url("/"))
            .says("Otters");
        let question = client.questions.lock().unwrap()[0].clone();
        assert!(question.contains(&format!("Wants to open 127.0.0.1:{}", site.port)));
    }
}

#[test]
fn with_nobody_to_ask_the_refusal_names_the_setting() {
    let home = Home::new("");
    home.agent(Client::default())
        .open(&Site::of(&[]).url("/"))
        .fails("network.allow_local");
}

#[test]
fn a_browser_that_is_off_is_not_listed() {
    let home = Home::new("browser.on = false");
    let agent = home.agent(Client::default());
    assert_eq!(
        agent.tools(),
        [
            "web_search",
            "web_read",
            "web_media",
            "computer_look",
            "computer_act",
            "wait_for_person",
            "settings"
        ]
    );
    agent.look().fails("browser.on");
}

#[test]
fn bad_calls_are_results_that_name_the_cause() {
    let home = Home::new("browser.never_sites = ['duckduckgo.com', 'example.com']");
    let agent = home.agent(Client::default());
    agent.call("browser_fly", json!({})).fails("no tool");
    agent
        .call("browser_open", json!({}))
        .fails("missing field `url`");
    agent
        .open("file:///etc/passwd")
        .fails("Only http and https");
    agent.open("http://exa mple").fails("not a valid address");
    agent
        .open("sea otters")
        .fails("duckduckgo.com is on the person's list");
    agent
        .open(" Example.com ")
        .fails("example.com is on the person's list");
    agent.look().fails("Call browser_open first");
    agent
        .act(json!({"action": "fly"}))
        .fails("steps[0].action")
        .holds("double_click");
    agent
        .act(json!([{"action": "back"}, {"action": "click"}]))
        .fails("step 2: it needs ref, name, or x and y. No step was run");
    agent
        .act(json!(vec![json!({"action": "back"}); 26]))
        .fails("1 to 25");
}

#[test]
fn a_session_outlives_its_hub_and_hears_what_was_lost() {
    let site = Site::of(&[("/", "<button>Feed</button>")]);
    let home = Home::new(&site.allowed());
    let agent = home.agent(Client::default());
    let old = agent.open(&site.url("/")).number("button");

    home.run(&["quit"]);
    home.start(&["serve"]);
    let reopened = agent.open(&site.url("/")).says("Errand restarted");
    assert_ne!(reopened.number("button"), old);

    home.run(&["quit"]);
    let history = rusqlite::Connection::open(home.data().join("history.db")).unwrap();
    let (sessions, steps): (u32, u32) = history
        .query_row(
            "SELECT count(DISTINCT session), count(*) FROM step",
            [],
            |row| row.try_into(),
        )
        .unwrap();
    assert_eq!(sessions, 1);
    assert_eq!(steps, 2);
}
