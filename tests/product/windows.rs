//! What is particular to Windows. None of it needs a Chromium, so it also runs under Wine.

use std::process::Stdio;

use serde_json::json;

use crate::support::{Agent, Client, Home, Site};

#[test]
fn two_bridges_read_a_page_through_the_hubs_named_pipe() {
    let site = Site::of(&[(
        "/",
        "<title>Otters</title><p>They hold hands while they sleep.</p>",
    )]);
    let home = Home::new(&site.allowed());
    for agent in [home.agent(Client::default()), home.agent(Client::default())] {
        agent
            .call("web_read", json!({"url": site.url("/")}))
            .says("They hold hands");
    }
    assert!(home.run(&["stop"]).1.starts_with("Stopped."));
    assert!(home.run(&["quit"]).1.starts_with("Errand has ended."));
}

#[test]
fn a_bridge_starts_its_hub_and_reads_a_file_by_its_windows_path() {
    let home = Home::new("");
    let file = home.folder().join("notes.txt");
    std::fs::write(&file, "Feed the otters.\r\n").unwrap();
    let mut bridge = home.command(&["mcp"]);
    bridge.stderr(Stdio::null());
    let agent = Agent::connect(bridge, Client::default());
    for path in [file.to_str().unwrap(), r".\notes.txt"] {
        agent
            .call("web_read", json!({"url": path}))
            .says("Feed the otters.")
            .lacks(r"\\?\");
    }
}
