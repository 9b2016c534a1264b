//! Things that happen at once, or not at all: parallel writers, eager clients and a frozen hub.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use errand::hub::{self, BrowserCommand, BrowserId, Choice, SessionCommand};
use futures::FutureExt;
use serde_json::{Value, json};

use crate::support::{Client, Home, Inside, Process, RUNTIME, Site, wait_until};

#[test]
fn settings_that_commands_and_agents_change_at_once_are_all_kept() {
    let home = Home::new("");
    let agent = home.agent(Client::default());
    let key = "browser.never_sites";
    thread::scope(|scope| {
        for number in 0..8 {
            let home = &home;
            let agent = &agent;
            scope.spawn(move || {
                let site = format!("+command{number}.example");
                assert!(home.run(&["settings", "set", key, &site]).0);
            });
            scope.spawn(move || {
                let site = format!("+agent{number}.example");
                let arguments = json!({"action": "set", "key": key, "value": site});
                agent.call("settings", arguments).says("Set");
            });
        }
    });
    let (_, sites) = home.run(&["settings", "get", key]);
    assert_eq!(sites.matches(".example").count(), 16, "{sites}");
}

#[test]
fn calls_to_one_browser_run_in_the_order_sent() {
    let site = Site::of(&[("/", "<input aria-label=Letters>")]);
    let home = Home::new(&site.allowed());
    home.start(&["serve"]);
    let mut command = home.command(&["mcp"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped());
    let mut bridge = Process(command.spawn().unwrap());

    let letters = "abcdefghijklmnop";
    let mut calls = vec![("browser_open", json!({"url": site.url("/")}))];
    for letter in letters.chars() {
        let step = json!({"action": "type", "name": "Letters", "text": letter, "append": true});
        calls.push(("browser_act", json!({"steps": [step]})));
    }
    calls.push(("browser_look", json!({})));

    // All is sent at once, as no SDK's client would promise to.
    let client = json!({"name": "Eager", "version": "1"});
    let hello = json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client});
    let mut messages = vec![
        json!({"jsonrpc": "2.0", "id": "hello", "method": "initialize", "params": hello}),
        json!({"jsonrpc": "2.0", "method": "notifications/initialized"}),
    ];
    for (id, (name, arguments)) in calls.iter().enumerate() {
        let params = json!({"name": name, "arguments": arguments});
        messages
            .push(json!({"jsonrpc": "2.0", "id": id, "method": "tools/call", "params": params}));
    }
    let lines: String = messages
        .iter()
        .map(|message| format!("{message}\n"))
        .collect();
    let stdin = bridge.0.stdin.as_mut().unwrap();
    stdin.write_all(lines.as_bytes()).unwrap();

    let last_reply = BufReader::new(bridge.0.stdout.as_mut().unwrap())
        .lines()
        .map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap())
        .find(|reply| reply["id"] == calls.len() - 1)
        .unwrap();
    assert!(last_reply.to_string().contains(letters), "{last_reply}");
}

#[test]
fn the_bridge_gives_up_on_a_frozen_hub_but_not_on_a_slow_person() {
    let site = Site::of(&[("/", "<p>Otters eat fish.")]);
    let frozen = Home::new("");
    let signal = |name: &str| {
        let hub = frozen.hub_id().to_string();
        let sent = Command::new("sh")
            .args(["-c", &format!("kill -{name} {hub}")])
            .status();
        assert!(sent.unwrap().success());
    };
    let connected = frozen.agent(Client::default());
    connected.call("browser_tabs", json!({})).says("No tab");
    signal("STOP");
    let connecting = frozen.agent(Client::default());

    thread::scope(|scope| {
        for agent in [&connected, &connecting] {
            scope.spawn(|| agent.look().fails("does not answer"));
        }
        let slow_person = Client {
            thinks_for: Duration::from_secs(46),
            ..Client::answering(true)
        };
        Home::new("")
            .agent(slow_person)
            .call("web_read", json!({"url": site.url("/")}))
            .says("Otters");
    });
    signal("CONT");
    connected.call("browser_tabs", json!({})).says("No tab");
}

#[test]
fn a_browser_whose_new_tab_was_cancelled_takes_no_other_sessions_tab() {
    let site = Site::of(&[("/", "Here")]);
    let inside = Inside::new(&site.allowed());
    inside.hub.profiles.create("Work", 0).unwrap();
    let arguments = json!({"url": site.url("/"), "profile": "Work", "new_tab": true});
    let [other, cancelling] = ["other", "cancelling"].map(|agent| {
        let session = inside.session(agent);
        inside.call(session, "browser_open", arguments.clone());
        inside.press(&inside.ask(), Choice::Yes);
        inside
            .call(session, "browser_open", arguments.clone())
            .says("Here");
        session
    });

    let browser = inside.hub.running(&BrowserId::main(cancelling)).unwrap();
    RUNTIME.block_on(async {
        let access = browser.access().await.unwrap();
        // The work is started, and dropped at its first wait.
        access.new_tab().now_or_never();
    });
    wait_until("its tab comes", || browser.status().tabs.len() == 2);

    inside.call(other, "browser_open", arguments).says("Here");
    assert_eq!(browser.status().tabs.len(), 2);
}

#[test]
fn the_agent_gets_no_browser_while_the_driving_person_changes_its_profile() {
    let site = Site::of(&[("/", "Here")]);
    let inside = Inside::new(&site.allowed());
    let profile = inside.hub.profiles.create("Work", 0).unwrap();
    let session = inside.session("agent");
    let id = BrowserId::main(session);
    inside
        .call(session, "browser_open", json!({"url": site.url("/")}))
        .says("Here");
    inside.execute(hub::Command::Browser(
        id.clone(),
        BrowserCommand::TakeOver(None),
    ));

    let is_changed = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| {
            while !is_changed.load(Ordering::SeqCst) {
                assert!(inside.hub.person_drives_in(session));
                assert!(inside.call(session, "browser_look", json!({})).is_error);
            }
        });
        let change = SessionCommand::UseProfile(Some(profile));
        let changed = inside.try_execute(hub::Command::Session(session, change));
        is_changed.store(true, Ordering::SeqCst);
        changed.unwrap();
    });
    assert!(inside.hub.running(&id).unwrap().status().person_drives);
    assert_eq!(inside.hub.profile_of(&id).unwrap().name, "Work");
}

#[test]
fn a_sessions_secrets_stay_hidden_after_it_ends_and_when_it_resumes() {
    let inside = Inside::new("");
    let hub = &inside.hub;
    let session = inside.session("agent");
    inside.call(session, "browser_tabs", json!({}));
    hub.secrets(session).unwrap().learn("plum-Otter-71");
    let redact = || hub.redact(session, "It is plum-Otter-71").to_string();

    hub.end_session(session);
    assert_eq!(redact(), "It is [hidden]");
    hub.open_session("agent", &inside.home.folder(), Some(session))
        .unwrap();
    assert_eq!(redact(), "It is [hidden]");
}
