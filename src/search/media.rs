//! A picture, and perhaps a video, for each name in a list. Nothing is better than a doubtful match.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::response::{Response, text};
use super::wikipedia::{Access, Wikipedia};
use super::{Chain, ProviderConfig, Query};
use crate::guard::address;
use crate::guard::words::Plain;
use crate::net::http;
use crate::store::settings::Media;

const CANDIDATES: usize = 5;
const VIDEO_DEADLINE: Duration = Duration::from_secs(8);

#[derive(Default)]
pub struct Finder(Wikipedia);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    pub address: String,
    /// Where it is from. It may be copyrighted, so it is shown with this link.
    pub page: String,
}

pub struct Found {
    pub items: Vec<Item>,
    pub notes: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    pub name: String,
    pub picture: Option<Picture>,
    /// Its address and title.
    pub video: Option<(String, String)>,
}

#[derive(Clone, PartialEq)]
pub struct Wanted {
    pub names: Vec<String>,
    pub kind: String,
    pub video: bool,
    pub services: Media,
    pub providers: Vec<ProviderConfig>,
}

impl Item {
    /// The still that YouTube has for its video.
    pub fn video_still(&self) -> Option<String> {
        Some(format!(
            "https://i.ytimg.com/vi/{}/mqdefault.jpg",
            video_id(&self.video.as_ref()?.0)?
        ))
    }
}

impl Finder {
    /// `shared_picture` fetches a page under the session's rules, and gives the picture that it offers for sharing.
    pub async fn find<Fetching: Future<Output = Option<Url>>>(
        &self,
        chain: &Chain,
        wanted: &Wanted,
        shared_picture: impl Fn(Url) -> Fetching,
    ) -> Found {
        let (pictures, note) = match address::parse(&wanted.services.wikipedia) {
            Ok(base) => {
                self.0
                    .pictures(
                        &Access {
                            base: &base,
                            contact: &wanted.services.contact,
                        },
                        &wanted.names,
                        &wanted.kind,
                    )
                    .await
            }
            Err(cause) => (
                vec![None; wanted.names.len()],
                Some(format!("media.wikipedia: {cause}")),
            ),
        };
        let mut found = Found {
            items: Vec::new(),
            notes: note.into_iter().collect(),
        };
        let mut search_failed = false;
        for (name, mut picture) in wanted.names.iter().zip(pictures) {
            let mut about = Vec::new();
            // Without a kind, a page with the name in its title may be about anything.
            let searches = [
                (picture.is_none() && !wanted.kind.is_empty(), None),
                (wanted.video, "youtube.com".parse().ok()),
            ];
            for (is_needed, site) in searches {
                let trailer = if site.is_some()
                    && ["game", "film", "movie"]
                        .iter()
                        .any(|kind| wanted.kind.contains(kind))
                {
                    "trailer"
                } else {
                    ""
                };
                let query = Query {
                    words: format!("{name} {} {trailer}", wanted.kind),
                    count: CANDIDATES,
                    sites: site.into_iter().collect(),
                    ..Query::default()
                };
                let answer = if is_needed {
                    chain
                        .search(&wanted.providers, &query)
                        .await
                        .map(|answer| answer.results)
                } else {
                    Ok(Vec::new())
                };
                search_failed |= answer.is_err();
                about.push(answer.unwrap_or_default());
            }
            let is_of_kind = |text: &str| {
                Plain::new(text).words().any(|word| {
                    wanted
                        .kind
                        .split(' ')
                        .any(|kind| word.trim_end_matches('s') == kind.trim_end_matches('s'))
                })
            };
            let pages: Vec<_> = about[0]
                .iter()
                .filter(|hit| {
                    is_about(&hit.title, name)
                        && is_of_kind(&format!("{} {}", hit.title, hit.snippet))
                })
                .take(2)
                .collect();
            for page in pages {
                if let (None, Ok(url)) = (&picture, page.url.parse()) {
                    picture = shared_picture(url)
                        .await
                        .filter(is_a_real_picture)
                        .map(|address| Picture {
                            address: address.into(),
                            page: page.url.clone(),
                        });
                }
            }
            let ids: Vec<_> = about[1]
                .iter()
                .filter_map(|hit| video_id(&hit.url))
                .collect();
            found.items.push(Item {
                name: name.clone(),
                picture,
                video: confirm_video(&wanted.services.youtube, &ids, name).await,
            });
        }
        // One picture for different things is a site's default.
        let all: Vec<_> = found
            .items
            .iter()
            .filter_map(|item| Some(item.picture.as_ref()?.address.clone()))
            .collect();
        found.items.iter_mut().for_each(|item| {
            drop(item.picture.take_if(|picture| {
                all.iter()
                    .filter(|other| **other == picture.address)
                    .count()
                    > 1
            }))
        });
        found
            .notes
            .extend(search_failed.then(|| {
                "No search provider answered, so videos and pictures from other sites may be missing.".into()
            }));
        found
    }
}

/// Whether a title has the name, and not as the start of a sequel's.
fn is_about(title: &str, name: &str) -> bool {
    let (title, name) = (Plain::new(title), Plain::new(name));
    let (title, name): (Vec<_>, Vec<_>) =
        (title.words().chain([""]).collect(), name.words().collect());
    let is_a_sequel = |next: &str| {
        next.parse::<u8>().is_ok() || ["ii", "iii", "iv", "v", "vi", "part"].contains(&next)
    };
    title
        .windows(name.len() + 1)
        .any(|words| words[..name.len()] == name && !is_a_sequel(words[name.len()]))
}

fn is_a_real_picture(address: &Url) -> bool {
    let file = address
        .path()
        .rsplit('/')
        .next()
        .unwrap_or_default()
        .to_lowercase();
    address::is_web(address)
        && !["logo", "default", "placeholder", "favicon", ".svg", ".ico"]
            .iter()
            .any(|word| file.contains(word))
}

fn video_id(address: &str) -> Option<String> {
    let url = Url::parse(address).ok()?;
    let in_path = || {
        ["/shorts/", "/embed/", "/live/"]
            .into_iter()
            .find_map(|start| url.path().strip_prefix(start))
            .map(String::from)
    };
    let id = url
        .query_pairs()
        .find(|(name, _)| name == "v")
        .map(|(_, id)| id.into())
        .or_else(in_path)?;
    (id.len() == 11
        && id
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)))
    .then_some(id)
}

/// The first video that YouTube says exists, and whose own title has the name.
async fn confirm_video(youtube: &str, ids: &[String], name: &str) -> Option<(String, String)> {
    for id in ids {
        let (service, watch) = (
            address::parse(youtube).ok()?.join("/oembed").ok()?,
            format!("https://www.youtube.com/watch?v={id}"),
        );
        let request = http::client_for_service(&service, VIDEO_DEADLINE)
            .ok()?
            .get(service)
            .query(&[("format", "json"), ("url", &watch)]);
        let title = text(&Response::to(request).await.ok()?.json["title"]);
        if is_about(&title, name) {
            return Some((watch, title));
        }
    }
    None
}
