//! A name's lead picture on Wikipedia, within Wikimedia's limits.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use serde_json::Value;
use url::Url;

use super::media::Picture;
use super::response::{Response, rows, text};
use crate::guard::words::Plain;
use crate::net::http;

const MINUTE: Duration = Duration::from_secs(60);
const DEADLINE: Duration = Duration::from_secs(10);
/// Calls a minute, without a contact in the user agent and with one.
const RATES: [usize; 2] = [10, 200];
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
/// The words by which Wikipedia describes each kind of thing.
const KINDS: [&str; 5] = [
    "film movie",
    "game videogame",
    "place city town village capital country island region state province municipality commune mountain lake river park district landmark tower temple castle",
    "dish food soup stew dessert cake bread pastry salad sauce snack noodle noodles rice pasta",
    "book novel novella",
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

impl Wikipedia {
    /// One call for all names that are titles, then a search for each of the rest. The note says why it stopped early.
    pub async fn pictures(
        &self,
        access: &Access<'_>,
        names: &[String],
        kind: &str,
    ) -> (Vec<Option<Picture>>, Option<String>) {
        let titles: Vec<_> = names.iter().map(|name| name.replace('|', " ")).collect();
        let by_title = match self.ask(access, &[("titles", &titles.join("|"))]).await {
            Ok(answer) => answer,
            Err(cause) => return (vec![None; names.len()], Some(cause)),
        };
        let (mut pictures, mut note) = (Vec::new(), None);
        for name in &titles {
            let follow = |title: String, list: &str| {
                rows(&by_title[list])
                    .find(|step| step["from"] == *title)
                    .map_or(title, |step| text(&step["to"]))
            };
            let title = follow(follow(name.clone(), "normalized"), "redirects");
            let page = rows(&by_title["pages"])
                .find(|page| page["title"] == *title && page["missing"] != true);
            let mut picture = page
                .filter(|page| is_of_kind(page, kind))
                .and_then(picture_of);
            // With no kind to go by, a search could only guess among namesakes.
            if page.is_none_or(|page| !kind.is_empty() && !is_of_kind(page, kind)) && note.is_none()
            {
                match self
                    .ask(
                        access,
                        &[
                            ("generator", "search"),
                            ("gsrsearch", &format!("{name} {kind}")),
                            ("gsrlimit", "5"),
                        ],
                    )
                    .await
                {
                    Ok(found) => picture = only_match(&found, name, kind),
                    Err(cause) => note = Some(cause),
                }
            }
            pictures.push(picture);
        }
        (pictures, note)
    }

    async fn ask(&self, access: &Access<'_>, fields: &[(&str, &str)]) -> Result<Value, String> {
        let mut recent = self.recent_calls.lock().await;
        recent.retain(|call| call.elapsed() < MINUTE);
        if recent.len() >= RATES[usize::from(!access.contact.is_empty())]
            || self
                .rests_until
                .lock()
                .is_some_and(|until| until > Instant::now())
        {
            return Err("Wikipedia's rate limit is reached; try again in a minute. The person can raise it by setting media.contact.".into());
        }
        recent.push_back(Instant::now());
        let agent = format!(
            "Errand/{} ({})",
            env!("CARGO_PKG_VERSION"),
            if access.contact.is_empty() {
                "a desktop tool for AI agents"
            } else {
                access.contact
            }
        );
        let failed = |cause: http::Error| format!("Wikipedia is out of reach ({cause}).");
        let url = access
            .base
            .join("/w/api.php")
            .unwrap_or_else(|_| access.base.clone());
        let mut response = Response::to(
            http::client_for_service(&url, DEADLINE)
                .map_err(failed)?
                .get(url)
                .query(&FIELDS)
                .query(fields)
                .header("user-agent", agent),
        )
        .await
        .map_err(failed)?;
        if response.status == 429 {
            *self.rests_until.lock() =
                Instant::now().checked_add(response.retry_after().unwrap_or(MINUTE));
        }
        if response.status != 200
            || !response.json.is_object()
            || response.json["error"].is_object()
        {
            return Err(format!(
                "Wikipedia refused the request (HTTP {}).",
                response.status
            ));
        }
        Ok(response.json["query"].take())
    }
}

/// Of several things with this name and kind, none is taken.
fn only_match(found: &Value, name: &str, kind: &str) -> Option<Picture> {
    let is_named = |page: &&Value| {
        [
            text(&page["title"]).split(" (").next().unwrap_or_default(),
            &text(&page["title"]),
        ]
        .iter()
        .any(|title| Plain::new(title) == Plain::new(name))
    };
    match rows(&found["pages"])
        .filter(is_named)
        .filter(|page| is_of_kind(page, kind))
        .collect::<Vec<_>>()[..]
    {
        [page] => picture_of(page),
        _ => None,
    }
}

fn is_of_kind(page: &Value, kind: &str) -> bool {
    let title = text(&page["title"]);
    let described = Plain::new(&format!(
        "{} {}",
        title
            .split_once(" (")
            .map_or("", |(_, qualifier)| qualifier),
        text(&page["description"])
    ));
    let kind = Plain::new(kind);
    let kind = kind.words().last().unwrap_or_default();
    let singular = [
        kind,
        kind.trim_end_matches('s'),
        kind.trim_end_matches("es"),
    ];
    let alike = KINDS
        .iter()
        .find(|words| {
            words
                .split(' ')
                .take(2)
                .any(|word| singular.contains(&word))
        })
        .map_or(kind, |words| words);
    // "Film director" and "game series" name other things than a film or a game.
    let words: Vec<_> = described.words().chain([""]).collect();
    let is_the_thing = |pair: &[&str]| {
        (alike.split(' ').any(|word| word == pair[0]) || singular.contains(&pair[0]))
            && ![
                "director",
                "actor",
                "actress",
                "series",
                "franchise",
                "developer",
                "character",
            ]
            .contains(&pair[1])
    };
    page["pageprops"].get("disambiguation").is_none()
        && (kind.is_empty() || words.windows(2).any(is_the_thing))
}

/// A place's lead picture is often its flag or a map.
fn picture_of(page: &Value) -> Option<Picture> {
    let file = text(&page["pageimage"]).to_lowercase();
    let is_symbol = [
        "flag_of",
        "coat_of_arms",
        "_map_",
        "_map.",
        "map_of",
        "locator",
    ]
    .iter()
    .any(|word| file.contains(word));
    let address = Url::parse(
        page["thumbnail"]["source"]
            .as_str()
            .filter(|_| !is_symbol)?,
    )
    .ok()?;
    Some(Picture {
        address: address.into(),
        page: text(&page["fullurl"]),
    })
}
