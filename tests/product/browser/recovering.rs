//! Pages that start late or arrive in part, and the ways out of a tab or a Chromium that is stuck.

use std::process::Command;

use axum::body::{Body, Bytes};
use axum::response::{Html, IntoResponse};
use futures::StreamExt;

use super::{Visit, visit_pages};
use crate::support::{Client, Site, wait_until};

#[test]
fn a_page_that_starts_late_is_waited_for_and_one_that_never_does_is_called_empty() {
    let (visit, first) = visit_pages(&[
        (
            "/",
            "<div id=app><svg width=80 height=80></svg></div>\
             <script>setTimeout(() => app.innerHTML = '<button>Begin</button>', 3300)</script>",
        ),
        (
            "/dead",
            "<div id=app></div><script>missing.start()</script>",
        ),
    ]);
    first.says("button \"Begin\"").lacks("still empty");
    visit.go("/dead").says("The page is still empty");
}

#[test]
fn a_page_whose_connection_was_cut_says_so() {
    let site = Site::new(|request| {
        if request.path != "/cut" {
            return Html("Whole").into_response();
        }
        let start = futures::stream::iter([Ok(Bytes::from("<h1>First half</h1>"))]);
        // The server sends what it has when the body makes it wait.
        let end = futures::stream::once(async {
            tokio::time::sleep(std::time::Duration::from_millis(1_000)).await;
            Err(std::io::Error::other("cut"))
        });
        Html(Body::from_stream(start.chain(end))).into_response()
    });
    let visit = Visit::with(site, "");
    visit.go("/cut").says("The connection was cut");
    visit.go("/").says("Whole").lacks("was cut");
}

#[test]
fn a_page_with_endless_pop_ups_can_be_left() {
    let pages = [
        ("/", "<script>for (;;) alert('Stay')</script>"),
        ("/calm", "Calm"),
    ];
    let visit = Visit::with(Site::of(&pages), "");
    let alone = visit.home.agent(Client::default());
    alone
        .open(&visit.site.url("/"))
        .holds("keeps opening pop-ups. browser_open loads");
    alone.open(&visit.site.url("/calm")).says("Calm");

    let settings = visit.site.allowed() + "browser.dialogs = 'agent'";
    visit.home.write_settings(&settings);
    visit.go("/").says("Answer it with");
    visit.go("/calm").says("Calm");
}

/// The id and the command line of each process whose parent has this id.
fn children_of(parent: &str) -> Vec<(String, String)> {
    let listing = Command::new("ps")
        .args(["-ww", "-o", "pid=,args=", "--ppid", parent])
        .output()
        .unwrap();
    let listing = String::from_utf8_lossy(&listing.stdout);
    let rows = listing.lines().filter_map(|row| row.trim().split_once(' '));
    rows.map(|(id, command)| (id.into(), command.into()))
        .collect()
}

/// Sends the signal to those of the hub's descendants whose command lines hold these words, and
/// gives their ids.
fn signal_chromium(visit: &Visit, words: &str, signal: &str) -> Vec<String> {
    let mut waiting = children_of(&visit.home.hub_id().to_string());
    let mut ids = Vec::new();
    while let Some((id, command)) = waiting.pop() {
        if command.contains(words) {
            ids.push(id);
        } else {
            waiting.extend(children_of(&id));
        }
    }
    assert!(!ids.is_empty());
    Command::new("kill")
        .arg(signal)
        .args(&ids)
        .status()
        .unwrap();
    ids
}

#[test]
fn a_page_opens_just_after_a_renderer_died() {
    let (visit, _) = visit_pages(&[("/", "Calm")]);
    for _ in 0..3 {
        signal_chromium(&visit, "--type=renderer", "-KILL");
        visit.go("/").says("Calm");
    }
}

#[test]
fn a_frozen_chromium_is_replaced_for_both_sessions_that_share_it() {
    let (visit, _) = visit_pages(&[("/", "Calm")]);
    let other = visit.home.agent(Client::default());
    other.open(&visit.site.url("/")).says("Calm");

    let frozen = signal_chromium(&visit, "--remote-debugging-pipe", "-STOP");
    visit
        .go("/")
        .says("Calm")
        .holds("Chromium stopped answering");
    other
        .open(&visit.site.url("/"))
        .says("Calm")
        .holds("Chromium stopped answering");

    wait_until("the frozen one is killed", || {
        let running = children_of(&visit.home.hub_id().to_string());
        running.iter().all(|(id, _)| !frozen.contains(id))
    });
}
