//! Gitea's form for a new issue, whose menus stay open and lie over each other.

use serde_json::{Value, json};

use super::gitea::Gitea;

#[test]
#[ignore = "tests/apps installs the app and runs this"]
fn an_issue_gets_its_labels_assignee_and_milestone() {
    let gitea = Gitea::start();
    for name in ["bug", "bug in the docs", "question", "weeds"] {
        let label = json!({"name": name, "color": "#aa3322", "description": "One of four"});
        gitea.post("/repos/ada/garden/labels", &label);
    }
    for title in ["Spring", "Autumn"] {
        gitea.post("/repos/ada/garden/milestones", &json!({"title": title}));
    }

    let (_home, agent) = gitea.signed_in_agent();
    let address = gitea.server.url("/ada/garden/issues/new");
    agent.open(&address).says("Create Issue");
    let steps = json!([
        {"action": "type", "name": "Title", "text": "Slugs in bed 4"},
        {"action": "select", "name": "Labels", "text": "bug"},
        {"action": "select", "name": "Labels", "text": "weeds"},
        {"action": "select", "name": "Assignees", "text": "ada"},
    ]);
    agent.act(steps).says("Assignees");
    let steps = json!([
        {"action": "select", "name": "Milestone", "text": "Autumn"},
        {"action": "click", "name": "Create Issue"},
    ]);
    agent.act(steps).says("#1");

    let issue: Value = serde_json::from_str(&gitea.get("/repos/ada/garden/issues/1")).unwrap();
    let labels = issue["labels"].as_array().unwrap();
    let labels: Vec<_> = labels.iter().map(|label| &label["name"]).collect();
    assert_eq!(issue["title"], "Slugs in bed 4");
    assert_eq!(labels, ["bug", "weeds"]);
    assert_eq!(issue["assignee"]["login"], "ada");
    assert_eq!(issue["milestone"]["title"], "Autumn");
}
