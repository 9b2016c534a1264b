//! Judges every link and button of saved pages without pressing any, and lists what is stopped.
//! `cargo bench --bench presses -- FOLDER [--all]` takes a folder of `.html` files. With `--all`, it
//! lists what passes too.
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::print_stdout,
    dead_code,
    unused_imports
)]

#[path = "../product/support/mod.rs"]
mod support;

mod figures;

use std::path::PathBuf;
use std::process::ExitCode;

use axum::response::IntoResponse;
use errand::guard::press::Verdict;
use errand::hub::BrowserId;
use regex::bytes::Regex;
use serde_json::json;
use support::{Inside, RUNTIME, Site};

const MOST_LINKS_STOPPED: f64 = 0.005;

#[derive(Default)]
struct Count {
    all: u32,
    doubtful: u32,
    paying: u32,
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let folder = arguments
        .iter()
        .find(|argument| !argument.starts_with("--"));
    let folder = PathBuf::from(folder.expect("a folder of pages"));
    let lists_all = arguments.iter().any(|argument| argument == "--all");
    let files = std::fs::read_dir(&folder).unwrap();
    let mut names: Vec<_> = files
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();

    let site = serve_offline(folder);
    let inside = Inside::new(&site.allowed());
    let session = inside.session("Survey");
    let mut links = Count::default();
    let mut buttons = Count::default();
    for name in &names {
        inside
            .call(
                session,
                "browser_open",
                json!({"url": site.url(&format!("/{name}"))}),
            )
            .says("Title:");
        let browser = inside.hub.running(&BrowserId::main(session)).unwrap();
        let survey = async { browser.access().await?.survey_presses().await };
        for (receiver, verdict) in RUNTIME.block_on(survey).unwrap() {
            let count = if receiver.link.is_some() {
                &mut links
            } else {
                &mut buttons
            };
            count.add(verdict);
            if lists_all || verdict != Verdict::Harmless {
                println!(
                    "{name}\t{verdict:?}\t{}\t{}",
                    receiver.role,
                    receiver.names.join(" | ")
                );
            }
        }
    }

    println!("{} pages", names.len());
    links.print("links");
    buttons.print("buttons");
    figures::exit_code(&[links.share_stopped() < MOST_LINKS_STOPPED])
}

/// Saved pages name their own sites' scripts, styles and pictures, and none of that may be fetched.
fn serve_offline(folder: PathBuf) -> Site {
    // The policy does not cover hints to connect early, nor a refresh that leaves the page.
    let reaches_out = Regex::new(r"(?i-u)<link\b[^>]*>|<meta\b[^>]*refresh[^>]*>").unwrap();
    Site::new(move |request| {
        let page = std::fs::read(folder.join(&request.path[1..])).unwrap_or_default();
        let headers = [
            ("content-type", "text/html; charset=utf-8"),
            (
                "content-security-policy",
                "default-src 'none'; style-src 'unsafe-inline'",
            ),
        ];
        (headers, reaches_out.replace_all(&page, b"").into_owned()).into_response()
    })
}

impl Count {
    fn add(&mut self, verdict: Verdict) {
        self.all += 1;
        self.doubtful += u32::from(verdict == Verdict::Doubtful);
        self.paying += u32::from(verdict == Verdict::Pays);
    }

    fn share_stopped(&self) -> f64 {
        f64::from(self.doubtful + self.paying) / f64::from(self.all)
    }

    fn print(&self, what: &str) {
        let Self {
            all,
            doubtful,
            paying,
        } = self;
        let percent = 100. * self.share_stopped();
        println!("{all} {what}: {paying} pay and {doubtful} are doubtful ({percent:.2}%)");
    }
}
