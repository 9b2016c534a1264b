//! Eight sessions make 5,000 mixed calls on a hub without a window. `docs/figures.md` has the method.
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::print_stdout,
    dead_code,
    unused_imports
)]

#[path = "../product/support/mod.rs"]
mod support;

use std::fs;
use std::process::ExitCode;
use std::time::Instant;

use serde_json::json;
use support::{Agent, Client, Home, OFFLINE, Site};

const SESSIONS: usize = 8;
const ROUNDS: usize = 5;
const CALLS_A_ROUND: usize = 125;

fn call(agent: &Agent, site: &Site, number: usize, unique: usize) {
    match number % 10 {
        0 => agent
            .open(&site.url(&format!("/?{unique}")))
            .says("Title: Club"),
        1 => agent
            .step("type", "Name", &format!("Ada {unique}"))
            .says("Ada"),
        2 | 7 => agent.click("Count").says("Pressed"),
        3 => agent
            .call("browser_look", json!({"find": "heron"}))
            .says("heron"),
        4 => agent.call("browser_screenshot", json!({})).says(""),
        5 => agent
            .call("web_search", json!({"query": format!("otter {unique}")}))
            .says("Otter 1"),
        6 => agent
            .call("web_read", json!({"url": site.url(&format!("/?{unique}"))}))
            .says("heron"),
        8 => agent
            .call("browser_tabs", json!({"action": "list"}))
            .says("Club"),
        _ => agent
            .call("settings", json!({"action": "get", "key": "browser"}))
            .says("browser.on"),
    };
}

fn megabytes(process: u32) -> f64 {
    let status =
        fs::read_to_string(format!("/proc/{process}/status")).expect("this benchmark needs Linux");
    status
        .split_once("VmRSS:")
        .unwrap()
        .1
        .split_whitespace()
        .next()
        .unwrap()
        .parse::<f64>()
        .unwrap()
        / 1_024.
}

fn main() -> ExitCode {
    let text =
        "<p>The heron stands in the shallows and waits, while the otters play further down the river.".repeat(40);
    let site = Site::of(&[(
        "/",
        &format!(
            "<title>Club</title><input aria-label=Name><button onclick=\"this.after('Pressed ')\">Count</button><article>{text}"
        ),
    )]);
    let search = support::searxng(
        (1..=20)
            .map(|number| {
                (
                    format!("Otter {number}"),
                    format!("https://example.org/{number}"),
                )
            })
            .collect(),
    );
    let (mut home, scratch) = (
        Home::new(&format!(
            "{OFFLINE}{}{}",
            site.allowed(),
            search.as_provider("searxng")
        )),
        tempfile::tempdir().unwrap(),
    );
    home.environment
        .push(("TMPDIR".into(), scratch.path().display().to_string()));
    let (agents, started): (Vec<_>, _) = (
        (0..SESSIONS)
            .map(|_| home.agent(Client::default()))
            .collect(),
        Instant::now(),
    );

    let round = |round: usize| {
        std::thread::scope(|scope| {
            for (session, agent) in agents.iter().enumerate() {
                let site = &site;
                scope.spawn(move || {
                    (0..CALLS_A_ROUND).for_each(|number| {
                        call(
                            agent,
                            site,
                            number,
                            (round * SESSIONS + session) * CALLS_A_ROUND + number,
                        )
                    })
                });
            }
        });
        megabytes(home.hub_id())
    };
    let memory: Vec<_> = (0..ROUNDS).map(round).collect();
    println!(
        "{} calls in {:.0} s, none failed",
        SESSIONS * ROUNDS * CALLS_A_ROUND,
        started.elapsed().as_secs_f64()
    );
    drop(agents);
    home.run(&["quit"]);
    support::pause(1_000);

    let is_ours = |process: &fs::DirEntry| {
        String::from_utf8_lossy(&fs::read(process.path().join("environ")).unwrap_or_default())
            .contains(home.data().to_str().unwrap())
    };
    let processes = fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter(is_ours)
        .count();
    let files: Vec<_> = [scratch.path().into(), home.folder()]
        .iter()
        .flat_map(fs::read_dir)
        .flatten()
        .flatten()
        .map(|file| file.file_name())
        .collect();
    let (most, growth) = (
        memory.iter().copied().fold(0., f64::max),
        memory[ROUNDS - 1] / memory[1],
    );
    println!(
        "hub memory after each 1,000 calls: {memory:.0?} MB (under 100); {growth:.2} of that after warm-up (at most 1.1)"
    );
    println!("left behind: {processes} processes, files {files:?}");
    ExitCode::from(u8::from(
        most >= 100. || growth > 1.1 || processes > 0 || !files.is_empty(),
    ))
}
