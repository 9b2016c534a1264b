//! Stop holds between calls and through restarts, and a hub that cannot be reached ends.

use std::fs;

use errand::hub::{Choice, Command, ProfileCommand, Response};
use errand::outcome::Outcome;
use errand::tools::{self, Family};
use serde_json::json;

use crate::support::{Agent, Client, Home, Inside, OFFLINE, Reply, Site, pause, wait_until};

const STOPPED: &str = "The person stopped you";
const WAITING: &str = "\nWaiting for the person:";

#[track_caller]
fn run(home: &Home, command: &str) {
    let (succeeded, said) = home.run(&[command]);
    assert!(succeeded, "{said}");
}

fn read(agent: &Agent, site: &Site) -> Reply {
    agent.call("web_read", json!({"url": site.url("/")}))
}

/// Runs a command as the person would, on a terminal, and gives what it printed.
fn on_a_terminal(home: &Home, arguments: &str) -> String {
    let command = format!("{} {arguments}", env!("CARGO_BIN_EXE_errand"));
    let output = std::process::Command::new("script")
        .args(["-qec", &command, "/dev/null"])
        .env("ERRAND_HOME", home.data())
        .current_dir(home.folder())
        .stdin(std::process::Stdio::null())
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn every_tool_is_refused_under_one_card_and_a_no_ends_the_asking() {
    let inside = Inside::new("");
    let session = inside.session("Heron");
    let call = |tool, arguments| inside.call(session, tool, arguments);
    inside.execute(Command::Stop);

    for tool in tools::ALL {
        if tool.family != Family::Errand {
            call(tool.name, json!({})).fails(STOPPED).holds(WAITING);
        }
    }
    for action in ["set", "test_provider", "new_profile", "delete_profile"] {
        call("settings", json!({"action": action, "key": "searxng"})).fails(STOPPED);
    }
    let is_stopped = |step: &errand::hub::Step| step.outcome == Some(Outcome::Stopped);
    assert!(inside.steps(session).iter().all(is_stopped));
    call("settings", json!({"action": "get", "key": "browser.on"})).says("true");
    assert_eq!(inside.hub.snapshot().asks.len(), 1);

    inside.press(&inside.ask(), Choice::No);
    call("wait_for_person", json!({})).fails("keeps you stopped");
    call("browser_look", json!({}))
        .fails(STOPPED)
        .lacks(WAITING);
    assert!(inside.hub.snapshot().asks.is_empty());
}

#[test]
fn queued_calls_end_and_the_persons_own_session_goes_on() {
    let site = Site::of(&[("/", "<button onclick=fetch('/rang')>Ring</button>")]);
    let inside = Inside::new(&site.allowed());
    let session = inside.session("Heron");
    let act = |step| inside.call(session, "browser_act", json!({"steps": [step]}));
    let ring = || act(json!({"action": "click", "name": "Ring"}));
    let wait_for_steps =
        |count| wait_until("the call begins", || inside.steps(session).len() == count);
    inside
        .call(session, "browser_open", json!({"url": site.url("/")}))
        .says("Ring");
    let profile = inside.hub.profiles.create("Work", 0).unwrap();
    let Response::Driving(own) = inside.execute(Command::Profile(ProfileCommand::LogIn(profile)))
    else {
        panic!("the profile did not open");
    };

    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| act(json!({"action": "wait", "amount": 25})));
        wait_for_steps(2);
        let queued = scope.spawn(ring);
        wait_for_steps(3);
        inside.execute(Command::Stop);
        waiting.join().unwrap().fails(STOPPED);
        queued.join().unwrap().fails(STOPPED);
    });
    let named = json!({"url": site.url("/rang"), "browser": "helper"});
    inside.call(session, "browser_open", named).fails(STOPPED);
    assert!(site.requests("/rang").is_empty());
    assert!(inside.hub.person_drives(&own) && !inside.hub.is_stopped(own.session));

    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| inside.call(session, "wait_for_person", json!({})));
        inside.press(&inside.ask(), Choice::Yes);
        waiting.join().unwrap().says("The person let you go on");
    });
    ring().says("Ring");
    wait_until("it rings", || site.requests("/rang").len() == 1);
}

#[test]
fn a_read_that_outlives_its_call_is_ended() {
    let site = Site::of(&[("/", "Otters")]);
    let inside = Inside::new(&site.allowed());
    let slow = json!({"url": site.url("/?delay=20000")});
    // A read that was still running would be joined, and the page not asked for again.
    for round in 1..=2 {
        std::thread::scope(|scope| {
            let reading =
                scope.spawn(|| inside.call(inside.session("Heron"), "web_read", slow.clone()));
            wait_until("the page is asked for", || {
                site.requests("/").len() == round
            });
            inside.execute(Command::Stop);
            reading.join().unwrap().fails(STOPPED);
        });
    }
}

#[test]
fn no_restart_of_the_hub_or_the_bridge_ends_a_stop() {
    let site = Site::of(&[("/", "Otters")]);
    let home = Home::new(&site.allowed());
    let agent = home.agent(Client::default());
    agent.call("wait_for_person", json!({})).says("Nothing");

    run(&home, "stop");
    home.start(&["serve"]);
    read(&agent, &site).fails(STOPPED).holds("errand resume");
    drop(agent);
    run(&home, "quit");
    home.start(&["serve"]);
    let agent = home.agent(Client::default());
    read(&agent, &site).fails(STOPPED);

    let (_, said) = home.run(&["read", &site.url("/"), "--json"]);
    assert!(said.contains("\"stopped\""), "{said}");
    assert!(!home.run(&["resume"]).0);
    assert_eq!(site.connections(), 0);
    assert!(on_a_terminal(&home, &format!("read {}", site.url("/"))).contains("Otters"));

    on_a_terminal(&home, "resume");
    home.start(&["serve"]);
    read(&agent, &site).says("Otters");
}

#[test]
fn a_stop_reaches_a_bridge_that_has_lost_its_hub() {
    let site = Site::of(&[("/", "Otters")]);
    let home = Home::new(&site.allowed());
    let client = Client::answering(true);
    let agent = home.agent(client.clone());
    let questions = || client.questions.lock().unwrap().len();
    read(&agent, &site).says("Otters");

    home.start(&["serve"]);
    run(&home, "stop");
    read(&agent, &site).says("let you go on").holds("Otters");
    assert_eq!(questions(), 1);

    run(&home, "quit");
    run(&home, "stop");
    home.start(&["serve"]);
    read(&agent, &site).says("let you go on");
    assert_eq!(questions(), 2);

    run(&home, "quit");
    home.start(&["serve"]);
    read(&agent, &site).says("Otters");
    assert_eq!(questions(), 2);

    home.kill();
    fs::write(home.data().join("stopped.json"), "{\"last_").unwrap();
    home.start(&["serve"]);
    read(&agent, &site).says("let you go on");
}

#[test]
fn a_clients_user_who_declines_is_asked_once() {
    let home = Home::new(OFFLINE);
    let client = Client::answering(false);
    let agent = home.agent(client.clone());
    agent.call("wait_for_person", json!({})).says("Nothing");
    run(&home, "stop");

    agent.look().fails(STOPPED);
    agent.call("wait_for_person", json!({})).fails(STOPPED);
    run(&home, "quit");
    home.start(&["serve"]);
    agent.look().fails(STOPPED);
    assert_eq!(client.questions.lock().unwrap().len(), 1);
}

#[test]
fn a_hub_whose_folder_is_deleted_ends_with_chromium_and_its_bridge_refuses() {
    let page = "<script>setInterval(() => fetch('/alive'), 50)</script>Otters";
    let site = Site::of(&[("/", page)]);
    let home = Home::new(&site.allowed());
    let agent = home.agent(Client::answering(true));
    agent.call("settings", json!({"action": "new_profile", "key": "Work"}));
    for arguments in [
        json!({"url": site.url("/"), "profile": "Work"}),
        json!({"url": site.url("/"), "browser": "helper"}),
    ] {
        agent.call("browser_open", arguments).says("Otters");
    }

    // Chromium may be writing, which could make a removal in place fail half way.
    fs::rename(home.data(), home.folder().join("deleted")).unwrap();
    assert!(!home.wait_for_exit().success());
    let beats = site.requests("/alive").len();
    agent.look().fails("was deleted or replaced");
    pause(300);
    assert_eq!(site.requests("/alive").len(), beats);
    assert!(!home.data().exists());

    fs::create_dir(home.data()).unwrap();
    home.start(&["serve"]);
    agent.look().fails("was deleted or replaced");
}

#[test]
fn a_hub_whose_socket_is_gone_or_replaced_ends_and_a_stop_meanwhile_counts() {
    let home = Home::new("");
    let socket = home.data().join("hub.sock");
    let agent = home.agent(Client::default());
    agent.call("wait_for_person", json!({})).says("Nothing");

    fs::remove_file(&socket).unwrap();
    run(&home, "stop");
    assert!(!home.wait_for_exit().success());
    home.start(&["serve"]);
    agent.look().fails(STOPPED);

    let other = home.folder().join("other.sock");
    drop(std::os::unix::net::UnixListener::bind(&other).unwrap());
    fs::rename(other, socket).unwrap();
    assert!(!home.wait_for_exit().success());
}
