//! A name's lead picture on Wikipedia, within Wikimedia's limits.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::Value;
use url::Url;

use super::media::{Item, Picture};
use super::response::{Response, rows, text};
use crate::guard::words::Plain;
use crate::net::http;

const MINUTE: Duration = Duration::from_secs(60);
const DEADLINE: Duration = Duration::from_secs(10);
const CALLS_A_MINUTE: usize = 10;
/// Wikimedia allows more calls if the user agent names a contact.
const CALLS_A_MINUTE_WITH_CONTACT: usize = 200;
const FIELDS: [(&str, &str); 10] = [
    ("action", "query"),
    ("format", "json"),
    ("formatversion", "2"),
    ("redirects", "1"),
    ("prop", "pageimages|pageprops|description|info"),
    ("inprop", "url"),
    ("ppprop", "disambiguation"),
    ("piprop", "thumbnail|name"),
    ("pithumbsize", "500"),
    ("pilicense", "any"),
];
/// The words by which Wikipedia describes each kind of thing. The first two of a line are also the
/// names that agents give the kind.
const KINDS: [&str; 5] = [
    "film movie",
    "game videogame",
    "place city town village capital country island region state province \
     municipality commune mountain lake river park district landmark tower temple castle",
    "dish food soup stew dessert cake bread pastry salad sauce snack noodle noodles rice pasta",
    "book novel novella",
];

/// "Film director" and "game series" name other things than a film or a game.
const OTHER_THINGS: [&str; 7] = [
    "director",
    "actor",
    "actress",
    "series",
    "franchise",
    "developer",
    "character",
];
/// A place's lead picture is often its flag or a map, whose file has one of these in its name.
const SYMBOL_MARKS: [&str; 6] = [
    "flag_of",
    "coat_of_arms",
    "_map_",
    "_map.",
    "map_of",
    "locator",
];

/// Calls go one at a time.
#[derive(Default)]
pub struct Wikipedia {
    recent_calls: tokio::sync::Mutex<VecDeque<Instant>>,
    rests_until: Mutex<Option<Instant>>,
}

pub struct Access<'a> {
    pub base: &'a Url,
    pub contact: &'a str,
}

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(
        "Wikipedia's rate limit is reached; try again in a minute. \
         The person can raise it by setting media.contact."
    )]
    RateLimit,
    #[error("Wikipedia is out of reach ({0}).")]
    Unreachable(#[from] http::Error),
    #[error("Wikipedia refused the request (HTTP {0}).")]
    Refused(u16),
}

impl Wikipedia {
    /// Makes one call for all names that are titles, then a search for each of the rest. After an
    /// error, the items keep the pictures that were found.
    pub async fn add_pictures(
        &self,
        access: &Access<'_>,
        items: &mut [Item],
        kind: &str,
    ) -> Result<(), Error> {
        // The API puts `|` between titles.
        let titles: Vec<_> = items
            .iter()
            .map(|item| item.name.replace('|', " "))
            .collect();
        let by_title = self.call(access, &[("titles", &titles.join("|"))]).await?;

        let mut to_search = Vec::new();
        for (item, title) in items.iter_mut().zip(&titles) {
            match page_titled(&by_title, title) {
                Some(page) if is_of_kind(page, kind) => item.picture = picture_of(page),
                // With no kind to go by, a search could only guess among namesakes.
                Some(_) if kind.is_empty() => {}
                _ => to_search.push((item, title)),
            }
        }

        for (item, title) in to_search {
            let words = format!("{title} {kind}");
            let fields = [
                ("generator", "search"),
                ("gsrsearch", &words),
                ("gsrlimit", "5"),
            ];
            let found = self.call(access, &fields).await?;
            item.picture = only_match(&found, title, kind).and_then(picture_of);
        }
        Ok(())
    }

    async fn call(&self, access: &Access<'_>, fields: &[(&str, &str)]) -> Result<Value, Error> {
        let mut recent_calls = self.recent_calls.lock().await;
        recent_calls.retain(|call| call.elapsed() < MINUTE);
        if recent_calls.len() >= access.calls_a_minute() || self.is_resting() {
            return Err(Error::RateLimit);
        }
        recent_calls.push_back(Instant::now());

        let url = access
            .base
            .join("/w/api.php")
            .unwrap_or_else(|_| access.base.clone());
        let client = http::client_for_service(&url, DEADLINE)?;
        let request = client
            .get(url)
            .query(&FIELDS)
            .query(fields)
            .header("user-agent", access.user_agent());
        let mut response = Response::fetch(request).await?;

        if response.status == 429 {
            let rest = response.retry_after().unwrap_or(MINUTE);
            *self.rests_until.lock() = Instant::now().checked_add(rest);
        }
        let has_an_answer = response.json.is_object() && !response.json["error"].is_object();
        if response.status != 200 || !has_an_answer {
            return Err(Error::Refused(response.status));
        }
        Ok(response.json["query"].take())
    }

    fn is_resting(&self) -> bool {
        let rests_until = *self.rests_until.lock();
        rests_until.is_some_and(|until| until > Instant::now())
    }
}

impl Access<'_> {
    fn calls_a_minute(&self) -> usize {
        if self.contact.is_empty() {
            CALLS_A_MINUTE
        } else {
            CALLS_A_MINUTE_WITH_CONTACT
        }
    }

    fn user_agent(&self) -> String {
        let contact = match self.contact {
            "" => "a desktop tool for AI agents",
            contact => contact,
        };
        format!("Errand/{} ({contact})", env!("CARGO_PKG_VERSION"))
    }
}

/// The answer lists a page under its final title, and says apart how each title was respelt and
/// redirected.
fn page_titled<'a>(answer: &'a Value, title: &str) -> Option<&'a Value> {
    let mut title = title.to_owned();
    for changes in [&answer["normalized"], &answer["redirects"]] {
        if let Some(change) = rows(changes).find(|change| change["from"] == *title) {
            title = text(&change["to"]);
        }
    }
    rows(&answer["pages"]).find(|page| page["title"] == *title && page["missing"] != true)
}

/// Of several things with this name and kind, none is taken.
fn only_match<'a>(found: &'a Value, name: &str, kind: &str) -> Option<&'a Value> {
    let matches: Vec<_> = rows(&found["pages"])
        .filter(|page| is_named(page, name) && is_of_kind(page, kind))
        .collect();
    match matches[..] {
        [page] => Some(page),
        _ => None,
    }
}

fn is_named(page: &Value, name: &str) -> bool {
    let name = Plain::new(name);
    let title = text(&page["title"]);
    let (bare_title, _) = split_qualifier(&title);
    Plain::new(bare_title) == name || Plain::new(&title) == name
}

/// Wikipedia tells namesakes apart by a qualifier, as in "Tide (video game)".
fn split_qualifier(title: &str) -> (&str, &str) {
    title.split_once(" (").unwrap_or((title, ""))
}

/// Whether the page's qualifier or description calls it a thing of this kind. With no kind, any
/// page about one thing will do.
fn is_of_kind(page: &Value, kind: &str) -> bool {
    if page["pageprops"].get("disambiguation").is_some() {
        return false;
    }
    let kind = Plain::new(kind);
    if kind.is_empty() {
        return true;
    }

    let title = text(&page["title"]);
    let (_, qualifier) = split_qualifier(&title);
    let description = Plain::new(&format!("{qualifier} {}", text(&page["description"])));
    let nouns = nouns_for(&kind);
    let next_words = description.words().skip(1).chain([""]);
    let mut pairs = description.words().zip(next_words);
    pairs.any(|(word, next)| nouns.contains(&word) && !OTHER_THINGS.contains(&next))
}

/// Returns the kind's last word, its possible singulars, and Wikipedia's other words for it.
fn nouns_for(kind: &Plain) -> Vec<&str> {
    let noun = kind.words().last().unwrap_or_default();
    let mut nouns = vec![
        noun,
        noun.trim_end_matches('s'),
        noun.trim_end_matches("es"),
    ];
    let names_the_kind = |line: &&str| line.split(' ').take(2).any(|word| nouns.contains(&word));
    if let Some(line) = KINDS.into_iter().find(names_the_kind) {
        nouns.extend(line.split(' '));
    }
    nouns
}

fn picture_of(page: &Value) -> Option<Picture> {
    let file = text(&page["pageimage"]).to_lowercase();
    if SYMBOL_MARKS.iter().any(|mark| file.contains(mark)) {
        return None;
    }
    let address = Url::parse(page["thumbnail"]["source"].as_str()?).ok()?;
    Some(Picture {
        address: address.into(),
        page: text(&page["fullurl"]),
    })
}
