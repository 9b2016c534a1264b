//! Ties a reply to what the session's tools found: its sources, its pictures and the sites' icons.

use std::sync::Arc;
use std::time::Duration;

use url::Url;

use super::{Findings, Hub, Step, now};
use crate::markdown::{Document, Source};
use crate::store::conversation::kind;
use crate::store::history::Status;

const STEPS_SEARCHED: u32 = 1_000;
const ICON_PIXELS: u32 = 32;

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

impl Hub {
    /// For a reply that has ended.
    pub async fn findings_for(self: &Arc<Self>, reply: &Step, text: &str) -> Findings {
        let steps = self
            .steps(
                reply.session,
                reply.number.saturating_sub(STEPS_SEARCHED)..=reply.number,
            )
            .await;
        let (mut known, mut pictures, mut searches) = (Vec::new(), Vec::new(), 0);
        for step in &steps {
            if step.tool == kind::PERSON {
                searches = 0;
                known
                    .iter_mut()
                    .for_each(|source: &mut Source| source.number = 0);
            }
            match Findings::of(step) {
                Some(Findings::Search { results, .. }) => {
                    searches += 1;
                    known.extend((1..).zip(results).map(|(number, hit)| Source {
                        number,
                        title: hit.title,
                        address: hit.url,
                    }));
                }
                Some(Findings::Read { title, address, .. }) => known.push(Source {
                    number: 0,
                    title,
                    address,
                }),
                Some(Findings::Media { items }) => pictures.extend(
                    items
                        .iter()
                        .flat_map(|item| {
                            [
                                item.picture.clone().map(|picture| picture.address),
                                item.video_still(),
                            ]
                        })
                        .flatten(),
                ),
                _ => {}
            }
        }
        // Every search counts from 1, so a bare number is certain only after a single one.
        known
            .iter_mut()
            .filter(|_| searches > 1)
            .for_each(|source| source.number = 0);
        pictures.retain(|address| text.contains(address));
        let sources = Document::of_reply(text, &known, &[]).sources;
        // A host's name can carry data out, so only sites that a tool has found or opened are asked for an icon.
        let answers = steps
            .iter()
            .filter(|step| step.tool.starts_with("browser_") && step.status == Status::Done);
        let opened = answers.filter_map(|step| {
            step.details
                .as_str()
                .lines()
                .find_map(|line| line.strip_prefix("Address: "))
        });
        let seen: Vec<_> = known
            .iter()
            .map(|source| &*source.address)
            .chain(opened)
            .filter_map(icon_of)
            .collect();
        for url in sources
            .iter()
            .filter_map(|source| icon_of(&source.address))
            .filter(|url| seen.contains(url))
        {
            self.web
                .pictures
                .get(
                    url.clone(),
                    Duration::ZERO,
                    self.clone().load_icon(url, true),
                )
                .await;
        }
        Findings::Reply { sources, pictures }
    }

    /// A site's icon as a PNG, if a reply has had it fetched.
    pub async fn icon(self: &Arc<Self>, page: &str) -> Option<Arc<Vec<u8>>> {
        let url = icon_of(page)?;
        let png = self
            .web
            .pictures
            .get(
                url.clone(),
                Duration::from_secs(60),
                self.clone().load_icon(url, false),
            )
            .await?;
        png.ok().filter(|png| !png.is_empty())
    }

    /// It is fetched once, through the address guard.
    async fn load_icon(self: Arc<Self>, url: Url, may_fetch: bool) -> Result<Vec<u8>, ()> {
        let origin = url.origin().ascii_serialization();
        match self.history.icon(origin.clone()).await {
            Ok(Some(stored)) => Ok(stored),
            _ if !may_fetch => Err(()),
            _ => {
                let png = self
                    .fetch_picture(url, ICON_PIXELS)
                    .await
                    .unwrap_or_default();
                self.history.add_icon(origin, png.clone(), now());
                Ok(png)
            }
        }
    }
}

fn icon_of(page: &str) -> Option<Url> {
    Url::parse(page).ok()?.join("/favicon.ico").ok()
}
