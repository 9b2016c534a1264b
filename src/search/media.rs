//! A picture, and perhaps a video, for each name in a list. Nothing is better than a doubtful
//! match.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use super::response::{Response, text};
use super::wikipedia::{Access, Wikipedia};
use super::{Chain, Hit, ProviderConfig, Query, SearchFailed};
use crate::guard::address;
use crate::guard::words::Plain;
use crate::net::http;
use crate::store::settings::Media;

const CANDIDATES: usize = 5;
const PAGES_TRIED: usize = 2;
const VIDEO_DEADLINE: Duration = Duration::from_secs(8);
const KINDS_WITH_TRAILERS: [&str; 3] = ["game", "film", "movie"];
/// A file with one of these in its name stands for the whole site.
const SITE_PICTURE_MARKS: [&str; 6] = ["logo", "default", "placeholder", "favicon", ".svg", ".ico"];
const SEARCH_FAILED: &str =
    "No search provider answered, so videos and pictures from other sites may be missing.";

#[derive(Default)]
pub struct Finder(Wikipedia);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    pub address: String,
    /// Where it is from. It may be copyrighted, so it is shown with this link.
    pub page: String,
}

#[derive(Default)]
pub struct Found {
    pub items: Vec<Item>,
    /// Says which services failed, and so why something may be missing.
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
    /// What the names are, such as "film". It may be empty.
    pub kind: String,
    pub video: bool,
    pub services: Media,
    pub providers: Vec<ProviderConfig>,
}

impl Item {
    /// The still that YouTube has for its video.
    pub fn video_still(&self) -> Option<String> {
        let (address, _) = self.video.as_ref()?;
        let id = video_id(address)?;
        Some(format!("https://i.ytimg.com/vi/{id}/mqdefault.jpg"))
    }
}

impl Finder {
    /// `shared_picture` fetches a page under the session's rules, and gives the picture that it
    /// offers for sharing.
    pub async fn find<Fetching: Future<Output = Option<Url>>>(
        &self,
        chain: &Chain,
        wanted: &Wanted,
        shared_picture: impl Fn(Url) -> Fetching,
    ) -> Found {
        let mut found = self.on_wikipedia(wanted).await;
        let mut search_failed = false;
        for item in &mut found.items {
            // Without a kind, a page with the name in its title may be about anything.
            if item.picture.is_none() && !wanted.kind.is_empty() {
                match search(chain, wanted, wanted.page_query(&item.name)).await {
                    Ok(hits) => {
                        item.picture =
                            picture_among(&hits, &item.name, &wanted.kind, &shared_picture).await
                    }
                    Err(_) => search_failed = true,
                }
            }
            if wanted.video {
                match search(chain, wanted, wanted.video_query(&item.name)).await {
                    Ok(hits) => {
                        item.video = video_among(&hits, &item.name, &wanted.services.youtube).await
                    }
                    Err(_) => search_failed = true,
                }
            }
        }

        drop_repeated_pictures(&mut found.items);
        if search_failed {
            found.notes.push(SEARCH_FAILED.into());
        }
        found
    }

    /// Returns an item for each name, with its picture if Wikipedia has one.
    async fn on_wikipedia(&self, wanted: &Wanted) -> Found {
        let mut found = Found::default();
        for name in &wanted.names {
            found.items.push(Item {
                name: name.clone(),
                picture: None,
                video: None,
            });
        }

        match address::parse(&wanted.services.wikipedia) {
            Ok(base) => {
                let access = Access {
                    base: &base,
                    contact: &wanted.services.contact,
                };
                let lookup = self.0.add_pictures(&access, &mut found.items, &wanted.kind);
                if let Err(error) = lookup.await {
                    found.notes.push(error.to_string());
                }
            }
            Err(cause) => found.notes.push(format!("media.wikipedia: {cause}")),
        }
        found
    }
}

impl Wanted {
    fn page_query(&self, name: &str) -> Query {
        Query {
            words: format!("{name} {} ", self.kind),
            count: CANDIDATES,
            ..Query::default()
        }
    }

    fn video_query(&self, name: &str) -> Query {
        let mut query = self.page_query(name);
        query.sites.extend("youtube.com".parse().ok());
        if KINDS_WITH_TRAILERS
            .iter()
            .any(|kind| self.kind.contains(kind))
        {
            query.words.push_str("trailer");
        }
        query
    }
}

async fn search(chain: &Chain, wanted: &Wanted, query: Query) -> Result<Vec<Hit>, SearchFailed> {
    Ok(chain.search(&wanted.providers, &query).await?.results)
}

/// Returns the picture of the first page that is about the name and has one of its own.
async fn picture_among<Fetching: Future<Output = Option<Url>>>(
    hits: &[Hit],
    name: &str,
    kind: &str,
    shared_picture: &impl Fn(Url) -> Fetching,
) -> Option<Picture> {
    let fits = |hit: &&Hit| is_about(&hit.title, name) && mentions_kind(hit, kind);
    let pages: Vec<_> = hits.iter().filter(fits).take(PAGES_TRIED).collect();
    for page in pages {
        if let Ok(url) = page.url.parse()
            && let Some(address) = shared_picture(url).await
            && is_a_real_picture(&address)
        {
            return Some(Picture {
                address: address.into(),
                page: page.url.clone(),
            });
        }
    }
    None
}

/// One picture for different things is a site's default, and shows none of them.
fn drop_repeated_pictures(items: &mut [Item]) {
    let pictures = items.iter().filter_map(|item| item.picture.as_ref());
    let addresses: Vec<_> = pictures.map(|picture| picture.address.clone()).collect();
    let uses = |address: &str| addresses.iter().filter(|other| *other == address).count();
    for item in items {
        if let Some(picture) = &item.picture
            && uses(&picture.address) > 1
        {
            item.picture = None;
        }
    }
}

/// Whether a title has the name, and not as the start of a sequel's.
fn is_about(title: &str, name: &str) -> bool {
    let title = Plain::new(title);
    let name = Plain::new(name);
    let title_words: Vec<_> = title.words().collect();
    let name_words: Vec<_> = name.words().collect();
    (0..title_words.len()).any(|start| {
        match title_words[start..].strip_prefix(name_words.as_slice()) {
            Some([next, ..]) => !marks_a_sequel(next),
            Some([]) => true,
            None => false,
        }
    })
}

fn marks_a_sequel(word: &str) -> bool {
    word.parse::<u8>().is_ok() || ["ii", "iii", "iv", "v", "vi", "part"].contains(&word)
}

/// Whether the hit has one of the kind's words, in the singular or the plural.
fn mentions_kind(hit: &Hit, kind: &str) -> bool {
    let kind_words: Vec<_> = kind
        .split(' ')
        .map(|word| word.trim_end_matches('s'))
        .collect();
    let text = Plain::new(&format!("{} {}", hit.title, hit.snippet));
    text.words()
        .any(|word| kind_words.contains(&word.trim_end_matches('s')))
}

fn is_a_real_picture(address: &Url) -> bool {
    let file = address.path().rsplit('/').next().unwrap_or_default();
    let file = file.to_lowercase();
    address::is_web(address) && !SITE_PICTURE_MARKS.iter().any(|mark| file.contains(mark))
}

fn video_id(address: &str) -> Option<String> {
    let url = Url::parse(address).ok()?;
    let id: String = match url.query_pairs().find(|(name, _)| name == "v") {
        Some((_, id)) => id.into(),
        None => ["/shorts/", "/embed/", "/live/"]
            .into_iter()
            .find_map(|start| url.path().strip_prefix(start))?
            .into(),
    };
    let is_id_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
    (id.len() == 11 && id.bytes().all(is_id_byte)).then_some(id)
}

/// Returns the address and title of the first video that YouTube says exists, and whose own title
/// has the name.
async fn video_among(hits: &[Hit], name: &str, youtube: &str) -> Option<(String, String)> {
    let ids: Vec<_> = hits.iter().filter_map(|hit| video_id(&hit.url)).collect();
    for id in ids {
        let address = format!("https://www.youtube.com/watch?v={id}");
        let title = video_title(youtube, &address).await?;
        if is_about(&title, name) {
            return Some((address, title));
        }
    }
    None
}

/// Returns `None` if YouTube is out of reach, and an empty title if it has no such video.
async fn video_title(youtube: &str, video: &str) -> Option<String> {
    let service = address::parse(youtube).ok()?.join("/oembed").ok()?;
    let client = http::client_for_service(&service, VIDEO_DEADLINE).ok()?;
    let request = client
        .get(service)
        .query(&[("format", "json"), ("url", video)]);
    let response = Response::fetch(request).await.ok()?;
    Some(text(&response.json["title"]))
}
