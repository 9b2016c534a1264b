//! Gitea's file editor, which is Monaco.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde_json::json;

use super::gitea::Gitea;
use super::{editor_in, look_until};
use crate::support::wait_until;

#[test]
#[ignore = "tests/apps installs the app and runs this"]
fn indented_code_is_read_edited_and_committed() {
    let function = |number| {
        format!("def bed_{number}(rows):\n    if rows:\n        return {{\"leeks\": {number}}}\n")
    };
    let old: Vec<_> = (1..=40).map(function).collect();
    let old = old.join("\n");
    let gitea = Gitea::start();
    let file = json!({"content": STANDARD.encode(&old)});
    gitea.post("/repos/ada/garden/contents/beds.py", &file);
    let (_home, agent) = gitea.signed_in_agent();

    agent
        .open(&gitea.server.url("/ada/garden/src/branch/main/beds.py"))
        .says("        return {\"leeks\": 1}");
    agent.open(&gitea.server.url("/ada/garden/_edit/main/beds.py"));
    let editor = editor_in(&look_until(&agent, "(text of ["));
    agent
        .call("browser_look", json!({"view": "text"}))
        .says(&old);

    let new = old.replace("\"leeks\": 40", "\"kale\": [\n            40,\n        ]");
    agent
        .act(json!({"action": "type", "ref": editor, "text": new}))
        .says("Typed into")
        .lacks("read back");
    agent.click("Commit Changes").says("Clicked");
    let committed = || gitea.get("/repos/ada/garden/raw/beds.py");
    wait_until("the change is committed", || committed() != old);
    assert_eq!(committed(), new);
}
