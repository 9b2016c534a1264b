//! Eight sessions make 5,000 mixed calls on a hub without a window. `docs/figures.md` has the method.
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::print_stdout,
    dead_code,
    unused_imports
)]

mod figures;
#[path = "../product/support/mod.rs"]
mod support;

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use serde_json::json;
use support::{Agent, Client, Home, OFFLINE, Site};

const SESSIONS: usize = 8;
const ROUNDS: usize = 5;
const CALLS_PER_ROUND: usize = 125;

/// `number` picks the kind of call, and `unique` keeps any cache from answering it.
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

fn resident_megabytes(process: u32) -> f64 {
    let status =
        fs::read_to_string(format!("/proc/{process}/status")).expect("this benchmark needs Linux");
    let (_, rest) = status.split_once("VmRSS:").unwrap();
    let kilobytes: f64 = rest.split_whitespace().next().unwrap().parse().unwrap();
    kilobytes / 1_024.
}

fn club_site() -> Site {
    let paragraph = "<p>The heron stands in the shallows and waits, \
                     while the otters play further down the river.";
    let page = format!(
        "<title>Club</title><input aria-label=Name>\
         <button onclick=\"this.after('Pressed ')\">Count</button><article>{}",
        paragraph.repeat(40)
    );
    Site::of(&[("/", &page)])
}

fn search_provider() -> Site {
    let result = |number| {
        (
            format!("Otter {number}"),
            format!("https://example.org/{number}"),
        )
    };
    support::searxng((1..=20).map(result).collect())
}

/// All sessions make their calls at the same time.
fn run_round(round: usize, agents: &[Agent], site: &Site) {
    std::thread::scope(|scope| {
        for (session, agent) in agents.iter().enumerate() {
            let first = (round * SESSIONS + session) * CALLS_PER_ROUND;
            scope.spawn(move || {
                for number in 0..CALLS_PER_ROUND {
                    call(agent, site, number, first + number);
                }
            });
        }
    });
}

/// Counts the processes that have the data folder in their environment.
fn processes_of(home: &Home) -> usize {
    let folder = home.data();
    let is_ours = |process: &fs::DirEntry| {
        let environment = fs::read(process.path().join("environ")).unwrap_or_default();
        String::from_utf8_lossy(&environment).contains(folder.to_str().unwrap())
    };
    fs::read_dir("/proc")
        .unwrap()
        .flatten()
        .filter(is_ours)
        .count()
}

fn files_in(folder: &Path) -> Vec<OsString> {
    let entries = fs::read_dir(folder).unwrap();
    entries.map(|entry| entry.unwrap().file_name()).collect()
}

fn main() -> ExitCode {
    let site = club_site();
    let search = search_provider();
    let provider = search.as_provider("searxng");
    let mut home = Home::new(&format!("{OFFLINE}{}{provider}", site.allowed()));
    let scratch = tempfile::tempdir().unwrap();
    home.environment
        .push(("TMPDIR".into(), scratch.path().display().to_string()));
    let agents: Vec<_> = (0..SESSIONS)
        .map(|_| home.agent(Client::default()))
        .collect();

    let started = Instant::now();
    let mut memory = Vec::new();
    for round in 0..ROUNDS {
        run_round(round, &agents, &site);
        memory.push(resident_megabytes(home.hub_id()));
    }
    let calls = SESSIONS * ROUNDS * CALLS_PER_ROUND;
    let seconds = started.elapsed().as_secs_f64();
    println!("{calls} calls in {seconds:.0} s, none failed");

    drop(agents);
    home.run(&["quit"]);
    support::pause(1_000);
    let processes = processes_of(&home);
    let files = [files_in(scratch.path()), files_in(&home.folder())].concat();
    let most = memory.iter().copied().fold(0., f64::max);
    let growth = memory[ROUNDS - 1] / memory[1];
    println!(
        "hub memory after each 1,000 calls: {memory:.0?} MB (under 100); \
         {growth:.2} of that after warm-up (at most 1.1)"
    );
    println!("left behind: {processes} processes, files {files:?}");
    figures::exit_code(&[most < 100., growth <= 1.1, processes == 0, files.is_empty()])
}
