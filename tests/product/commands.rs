//! The command line, and what happens when something is missing or broken.

use serde_json::json;

use crate::support::{Client, Home, Site, wait_until};

#[test]
fn a_setting_is_read_and_tightened_but_not_loosened_without_the_person() {
    let home = Home::new("# Mine.\n");
    let pasted = "https://www.Example.org/a";
    assert_eq!(
        home.run(&["settings", "set", "Browser.Never-Sites", pasted]),
        (true, "browser.never_sites = [\"example.org\"]\n".into())
    );

    for running in [false, true] {
        if running {
            home.start(&["serve"]);
        }
        let (changed, said) = home.run(&["settings", "set", "computer.on", "yes"]);
        assert!(!changed && said.contains("interactive terminal"), "{said}");
    }
    assert_eq!(
        home.run(&["settings", "get", "computer.on"]),
        (true, "false\n".into())
    );
    assert_eq!(home.files_holding("# Mine.").len(), 1);
}

#[test]
fn broken_settings_name_their_line_everywhere_and_work_again_once_mended() {
    let site = Site::of(&[("/", "Otters")]);
    let broken = "# Mine.\n[browser]\non = = 1\n";
    let home = Home::new("");
    let agent = home.agent(Client::default());

    home.write_settings(broken);
    agent.open(&site.url("/")).fails("line 3");
    for command in [
        &["settings"][..],
        &["settings", "set", "browser.on", "off"],
        &["doctor"],
    ] {
        let (worked, said) = home.run(command);
        assert!(!worked && said.contains("line 3"), "{said}");
    }
    assert_eq!(home.files_holding(broken).len(), 1);

    home.write_settings(&site.allowed());
    agent.open(&site.url("/")).says("Otters");
}

#[test]
fn a_missing_or_broken_browser_is_named_with_the_next_move() {
    let site = Site::of(&[]);
    let home = Home::new(&format!(
        "{}browser.executable = '/no/such/chrome'",
        site.allowed()
    ));
    let agent = home.agent(Client::default());
    agent
        .open(&site.url("/"))
        .fails("/no/such/chrome, and there is no program there");
    home.write_settings(&format!("{}browser.executable = 'false'", site.allowed()));
    agent
        .open(&site.url("/"))
        .fails("The browser did not start")
        .holds("browser.executable");
}

#[test]
fn a_second_hub_and_commands_without_one_say_so() {
    let home = Home::new("");
    assert_eq!(
        home.run(&["stop"]),
        (true, "Errand is not running.\n".into())
    );
    home.start(&["serve"]);
    let (started, said) = home.run(&["serve"]);
    assert!(!started && said.contains("running already"), "{said}");
    assert_eq!(home.run(&["quit"]), (true, "Errand has ended.\n".into()));
    assert_eq!(
        home.run(&["quit"]),
        (true, "Errand is not running.\n".into())
    );
}

#[test]
fn stop_ends_a_call_and_takes_allowances_back() {
    let site = Site::of(&[("/", "Otters")]);
    let home = Home::new("");
    let client = Client::answering(true);
    let agent = home.agent(client.clone());
    agent.open(&site.url("/")).says("Otters");

    std::thread::scope(|scope| {
        let opening = scope.spawn(|| agent.open(&site.url("/slow?delay=20000")));
        wait_until("the page is asked for", || {
            !site.requests("/slow").is_empty()
        });
        let (stopped, said) = home.run(&["stop"]);
        assert!(stopped, "{said}");
        opening
            .join()
            .unwrap()
            .fails("The person stopped you")
            .holds("took back all");
    });
    agent.open(&site.url("/")).says("Otters");
    let questions = client.questions.lock().unwrap();
    assert!(questions[1].contains("You stopped this agent"));
    assert_eq!(questions[2], questions[0]);
}

#[test]
fn computer_use_says_why_it_is_off() {
    let home = Home::new("");
    let agent = home.agent(Client::answering(true));
    agent.call("computer_look", json!({})).fails("computer.on");
    home.write_settings("computer.on = true");
    agent
        .call(
            "computer_act",
            json!({"steps": [{"action": "press", "text": "a"}]}),
        )
        .fails("Computer use is not available");
}

#[cfg(target_os = "linux")]
#[test]
fn without_a_display_the_app_points_to_serve_and_a_bridge_starts_a_hub_that_ends_after_it() {
    use std::os::unix::fs::PermissionsExt;
    let mut home = Home::new("");
    let (opened, said) = home.run(&[]);
    assert!(!opened && said.contains("errand serve"), "{said}");

    home.environment.push(("PATH".into(), "/nowhere".into()));
    let agent = crate::support::Agent::connect(home.command(&["mcp"]), Client::default());
    agent
        .call("wait_for_person", json!({}))
        .says("Nothing is waiting");
    let mode = |name: &str| {
        let metadata = home.data().join(name).metadata().unwrap();
        metadata.permissions().mode() & 0o777
    };
    assert_eq!(mode(""), 0o700);
    assert_eq!(mode("hub.sock"), 0o600);

    drop(agent);
    let data = errand::store::Home::at(&home.data()).unwrap();
    crate::support::until("the hub ends", || data.lock().unwrap());
}
