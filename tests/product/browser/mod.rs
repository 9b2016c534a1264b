//! The browser's tools on pages of each awkward kind.

mod acting;
mod controls;
mod developing;
mod downloads;
mod effects;
mod guards;
mod lists;
mod living;
mod locators;
mod network;
mod panes;
mod paying;
#[cfg(target_os = "linux")]
mod recovering;
mod redraws;
mod saving;
mod secrets;
mod seeing;
mod tables;
mod transfers;
mod typing;
mod unseen;
mod waiting;
mod widgets;

use std::ops::Deref;

use crate::support::{Agent, Client, Home, Reply, Site};

/// An agent whose user says yes to everything, and a site that it may open.
struct Visit {
    agent: Agent,
    client: Client,
    home: Home,
    site: Site,
}

impl Visit {
    fn with(site: Site, settings: &str) -> Self {
        let home = Home::new(&(site.allowed() + settings));
        let client = Client::answering(true);
        Self {
            agent: home.agent(client.clone()),
            client,
            home,
            site,
        }
    }

    fn go(&self, path: &str) -> Reply {
        self.open(&self.site.url(path))
    }
}

impl Deref for Visit {
    type Target = Agent;

    fn deref(&self) -> &Agent {
        &self.agent
    }
}

/// Opens the first of these pages.
fn visit_pages(pages: &[(&str, &str)]) -> (Visit, Reply) {
    let visit = Visit::with(Site::of(pages), "");
    let first = visit.go(pages[0].0).says("Title:");
    (visit, first)
}

/// Opens one page. In it, `say(words)` adds a line with those words, or with "Scripted" if the
/// event under way did not come from real input.
fn visit(page: &str) -> (Visit, Reply) {
    let say = "<script>say = words => document.body.append(Object.assign(document.createElement('p'), {textContent: \
               window.event?.isTrusted === false ? 'Scripted' : words}))</script>";
    visit_pages(&[("/", &format!("{say}{page}"))])
}
