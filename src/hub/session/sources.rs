//! Ties a reply to what the session's tools found: its sources, its pictures and the sites' icons.

use std::sync::Arc;

use url::{Origin, Url};

use super::{Findings, base_rules};
use crate::hub::{Hub, Step};
use crate::markdown::{Document, Source};
use crate::store::conversation::kind;
use crate::store::history::Status;

const STEPS_SEARCHED: u32 = 1_000;
/// The number of a source that a bare `[1]` in a reply cannot mean.
const UNNUMBERED: usize = 0;

impl Step {
    /// A reply as faces draw it.
    pub fn document(&self) -> Document {
        match Findings::of(self) {
            Some(Findings::Reply { sources, pictures }) => {
                Document::of_reply(self.details.as_str(), &sources, &pictures)
            }
            _ => Document::of_reply(self.details.as_str(), &[], &[]),
        }
    }
}

/// What a run of steps found.
#[derive(Default)]
struct Found {
    sources: Vec<Source>,
    pictures: Vec<String>,
    /// The addresses of the pages that the browser showed.
    opened: Vec<String>,
    searches_since_message: usize,
}

impl Found {
    fn in_steps(steps: &[Step]) -> Self {
        let mut found = Self::default();
        for step in steps {
            found.add(step);
        }
        // Every search counts from 1, so a bare number is certain only after a single one.
        if found.searches_since_message > 1 {
            found.forget_numbers();
        }
        found
    }

    fn add(&mut self, step: &Step) {
        if step.tool == kind::PERSON {
            self.searches_since_message = 0;
            self.forget_numbers();
        }
        if step.status() == Status::Done {
            self.opened
                .extend(step.call_record().and_then(|call| call.address));
        }
        match Findings::of(step) {
            Some(Findings::Search { results, .. }) => {
                self.searches_since_message += 1;
                for (number, hit) in (1..).zip(results) {
                    self.sources.push(Source {
                        number,
                        title: hit.title,
                        address: hit.url,
                    });
                }
            }
            Some(Findings::Read { title, address, .. }) => {
                self.sources.push(Source {
                    number: UNNUMBERED,
                    title,
                    address,
                });
            }
            Some(Findings::Media { items }) => {
                for item in items {
                    self.pictures
                        .extend(item.picture.clone().map(|picture| picture.address));
                    self.pictures.extend(item.video_still());
                }
            }
            Some(Findings::Message { .. } | Findings::Reply { .. }) | None => {}
        }
    }

    fn forget_numbers(&mut self) {
        for source in &mut self.sources {
            source.number = UNNUMBERED;
        }
    }

    fn has_seen_site_of(&self, page: &str) -> bool {
        let Some(site) = origin_of(page) else {
            return false;
        };
        let mut pages = self
            .sources
            .iter()
            .map(|source| &source.address)
            .chain(&self.opened);
        pages.any(|seen| origin_of(seen).as_ref() == Some(&site))
    }
}

fn origin_of(page: &str) -> Option<Origin> {
    Url::parse(page).ok().map(|url| url.origin())
}

impl Hub {
    /// Finds the sources and pictures of a reply that has ended, and starts fetching their icons.
    pub async fn findings_for(&self, reply: &Step, text: &str) -> Findings {
        let first = reply.number.saturating_sub(STEPS_SEARCHED);
        let found = Found::in_steps(&self.steps(reply.session, first..=reply.number).await);
        let sources = Document::of_reply(text, &found.sources, &[]).sources;
        if let Ok(settings) = self.settings() {
            // A host's name can carry data out, so only a site that a tool has found or opened is
            // asked for its icon.
            for source in sources
                .iter()
                .filter(|source| found.has_seen_site_of(&source.address))
            {
                self.pictures
                    .fetch_icon(&source.address, base_rules(&settings))
                    .await;
            }
        }
        let mut pictures = found.pictures;
        pictures.retain(|address| text.contains(address));
        Findings::Reply { sources, pictures }
    }

    /// A site's icon as a PNG, if a reply has had it fetched.
    pub async fn icon(&self, page: &str) -> Option<Arc<Vec<u8>>> {
        self.pictures.stored_icon(page).await
    }

    /// A picture from the web as a small PNG, fetched through the address guard.
    pub async fn web_picture(&self, address: &str) -> Option<Arc<Vec<u8>>> {
        let rules = base_rules(&*self.settings().ok()?);
        self.pictures.fetch_picture(address, rules).await
    }
}
