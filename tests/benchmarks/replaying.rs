//! The three jobs of the benchmark for routines.

use std::time::Instant;

use serde_json::{Value, json};

use crate::apps::gitea::Gitea;
use crate::apps::{agent_for, wagtail};
use crate::figures::{median, milliseconds_since};
use crate::support::{Agent, Django};

const RUNS: usize = 20;
const LARGEST_RATIO: f64 = 1.1;

type Calls = Vec<(&'static str, Value)>;

fn open(url: String) -> (&'static str, Value) {
    ("browser_open", json!({"url": url}))
}

fn act(steps: Value) -> (&'static str, Value) {
    ("browser_act", json!({"steps": steps}))
}

fn click(name: &str) -> (&'static str, Value) {
    act(json!([{"action": "click", "name": name}]))
}

fn sign_in(agent: &Agent, url: &str, user: &str, password: &str) {
    agent.open(url);
    agent.act(json!([
        {"action": "type", "name": "Username", "text": user},
        {"action": "type", "name": "Password", "text": password, "enter": true},
    ]));
}

/// `job` gives the calls that store a word in the app, and `is_stored` asks the app's own data.
fn compare(
    app: &str,
    agent: &Agent,
    job: impl Fn(&str) -> Calls,
    is_stored: impl Fn(&str) -> bool,
) -> bool {
    let by_hand = |word: &str| {
        for (tool, arguments) in job(word) {
            agent.call(tool, arguments).says("");
        }
    };
    // The sign-in goes into a routine of its own, so that the job's begins after it.
    agent
        .call("routine", json!({"action": "save", "name": "sign in"}))
        .says("Saved");
    by_hand("First");
    agent
        .call(
            "routine",
            json!({"action": "save", "name": "job", "inputs": ["word=First"]}),
        )
        .says("Saved");

    let (mut replayed, mut sent, mut right) = (Vec::new(), Vec::new(), 0);
    for round in 0..RUNS {
        let word = format!("Replayed{round}");
        let start = Instant::now();
        let reply = agent.call(
            "routine",
            json!({"action": "run", "name": "job", "inputs": [format!("word={word}")]}),
        );
        replayed.push(milliseconds_since(start));
        if !reply.is_error && is_stored(&word) {
            right += 1;
        } else {
            println!("{}", reply.text);
        }

        let start = Instant::now();
        by_hand(&format!("Sent{round}"));
        sent.push(milliseconds_since(start));
    }
    let (replayed, sent) = (median(&replayed), median(&sent));
    let ratio = replayed / sent;
    println!("{app}: {right} of {RUNS} right, {replayed:.0} ms, {ratio:.2} of {sent:.0} ms");
    right == RUNS && ratio <= LARGEST_RATIO
}

pub fn in_django() -> bool {
    let django = Django::start();
    let (_home, agent) = agent_for(&django.host);
    sign_in(&agent, &django.admin(), "admin", Django::PASSWORD);
    let job = |word: &str| {
        let edit = json!([
            {"action": "type", "name": "First name", "text": word},
            {"action": "type", "name": "Last name", "text": "Gardener"},
            {"action": "click", "name": "Save"},
        ]);
        vec![
            open(django.admin()),
            click("Users"),
            click("admin"),
            act(edit),
        ]
    };
    compare("Django", &agent, job, |word| {
        django.query("first_name").as_deref() == Some(word)
    })
}

pub fn in_gitea() -> bool {
    let gitea = Gitea::start();
    gitea.post(
        "/repos/ada/garden/labels",
        &json!({"name": "weeds", "color": "#aa3322"}),
    );
    let (_home, agent) = gitea.signed_in_agent();
    let job = |word: &str| {
        let issue = json!([
            {"action": "type", "name": "Title", "text": word},
            {"action": "select", "name": "Labels", "text": "weeds"},
            {"action": "click", "name": "Create Issue"},
        ]);
        vec![
            open(gitea.server.url("/ada/garden/issues")),
            click("New Issue"),
            act(issue),
        ]
    };
    compare("Gitea", &agent, job, |word| {
        let newest: Value =
            serde_json::from_str(&gitea.get("/repos/ada/garden/issues?limit=100")).unwrap();
        let own: Vec<_> = newest
            .as_array()
            .unwrap()
            .iter()
            .filter(|issue| issue["title"] == word)
            .collect();
        own.len() == 1 && own[0]["labels"][0]["name"] == "weeds"
    })
}

pub fn in_wagtail() -> bool {
    let folder = tempfile::tempdir().unwrap();
    let server = wagtail::start(folder.path());
    let (_home, agent) = agent_for(&server.host);
    sign_in(
        &agent,
        &server.url("/admin/login/"),
        "ada",
        wagtail::PASSWORD,
    );
    let job = |word: &str| {
        let page = json!([
            {"action": "type", "name": "Title", "text": word},
            {"action": "type", "name": "Body", "text": format!("About {word}.\nMore soon.")},
            {"action": "click", "name": "More actions"},
            {"action": "click", "name": "Publish"},
        ]);
        vec![
            open(server.url("/admin/pages/add/home/homepage/3/")),
            act(page),
        ]
    };
    compare("Wagtail", &agent, job, |word| {
        let query = format!(
            "SELECT body FROM home_homepage JOIN wagtailcore_page ON id = page_ptr_id WHERE live AND title = '{word}'"
        );
        wagtail::stored(folder.path(), &query)
            .is_some_and(|body| body.contains(&format!("About {word}.")))
    })
}
