//! A job in Gitea that is recorded once, and then runs without its agent.

use std::fs;

use errand::guard::vault::Entry;
use errand::hub::Command;
use serde_json::{Value, json};

use super::gitea::{Gitea, PASSWORD, USER};
use crate::desktop::screen::is_on_own_desktop;
use crate::support::Inside;

#[test]
#[ignore = "tests/apps installs the app and runs this"]
fn a_routine_signs_in_files_an_issue_and_saves_the_list() {
    if !is_on_own_desktop(
        "apps::gitea_routine::a_routine_signs_in_files_an_issue_and_saves_the_list",
    ) {
        return;
    }
    let gitea = Gitea::start();
    for title in ["Mend the gate", "Order compost"] {
        gitea.post("/repos/ada/garden/issues", &json!({"title": title}));
    }
    let inside = Inside::new(&format!("network.allow_local = ['{}']", gitea.server.host));
    let entry = Entry {
        name: "Gitea".into(),
        hosts: vec!["127.0.0.1".parse().unwrap()],
        is_password: true,
        is_seed: false,
    };
    inside.execute(Command::SaveVaultEntry {
        replaces: None,
        entry,
        value: PASSWORD.into(),
    });

    let session = inside.session("Agent");
    let call = |tool, arguments| inside.call(session, tool, arguments);
    let act = |steps: Value| call("browser_act", json!({"steps": steps}));
    let click = |name: &str| act(json!([{"action": "click", "name": name}]));
    call(
        "browser_open",
        json!({"url": gitea.server.url("/user/login")}),
    )
    .says("Sign In");
    act(json!([
        {"action": "type", "name": "Username or Email Address", "text": USER},
        {"action": "type", "name": "Password", "secret": "Gitea", "enter": true},
    ]))
    .says("Dashboard");
    call(
        "browser_open",
        json!({"url": gitea.server.url("/ada/garden")}),
    );
    click("Issues 2").says("New Issue");
    click("New Issue").says("Create Issue");
    act(json!([
        {"action": "type", "name": "Title", "text": "Slugs in the kale"},
        {"action": "click", "name": "Create Issue"},
    ]))
    .says("#3");
    click("Issues 3").says("Mend the gate");
    call(
        "browser_look",
        json!({"view": "table", "save": "issues.csv"}),
    )
    .says("Saved 3 new rows");
    let save =
        json!({"action": "save", "name": "File an issue", "inputs": ["title=Slugs in the kale"]});
    call("routine", save).says("Saved the routine");

    let home = inside.end();
    assert_eq!(
        home.files_holding(PASSWORD),
        Vec::<std::path::PathBuf>::new()
    );
    for (number, title) in [(4, "Frost & <hail>"), (5, "Moles")] {
        let mut run = home.command(&["run", "file-an-issue", &format!("title={title}")]);
        let output = run
            .env(
                "DBUS_SESSION_BUS_ADDRESS",
                std::env::var("DBUS_SESSION_BUS_ADDRESS").unwrap(),
            )
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stdout)
        );
        let issue: Value =
            serde_json::from_str(&gitea.get(&format!("/repos/ada/garden/issues/{number}")))
                .unwrap();
        assert_eq!(issue["title"], title);
        let list =
            fs::read_to_string(home.folder().join(format!("issues ({}).csv", number - 2))).unwrap();
        assert!(
            list.contains(title) && list.lines().count() == number + 1,
            "{list}"
        );
    }
}
