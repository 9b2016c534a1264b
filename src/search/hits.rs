//! A search's results, as they are collected, tidied and checked against its filters.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Query;
use crate::guard::address::is_web;
use crate::guard::sites::Site;
use crate::text::{shorten, squeeze};

const LONGEST_TITLE: usize = 200;
const LONGEST_TEXT: usize = 1_500;
const LONGEST_ADDRESS: usize = 2_000;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Hit {
    pub title: String,
    pub url: String,
    pub date: Option<String>,
    /// Such as "news", "docs" or "pdf".
    pub kind: String,
    pub snippet: String,
    /// The page's sentences that answer the query.
    pub answer: Option<String>,
    #[serde(skip)]
    pub language: String,
}

/// Takes only hits that are new and pass the filters, since most providers take those as hints.
pub struct Hits<'a> {
    query: &'a Query,
    seen: Vec<String>,
    pub kept: Vec<Hit>,
}

impl<'a> Hits<'a> {
    pub fn new(query: &'a Query) -> Self {
        Self {
            query,
            seen: Vec::new(),
            kept: Vec::new(),
        }
    }

    pub fn is_full(&self) -> bool {
        self.kept.len() >= self.query.count
    }

    pub fn filtered_out(&self) -> usize {
        self.seen.len() - self.kept.len()
    }

    /// Says whether any was new, and so whether a further page is worth asking for.
    pub fn add(&mut self, hits: impl IntoIterator<Item = Hit>) -> bool {
        let before = self.seen.len();
        for hit in hits {
            let Some(url) = Url::parse(&hit.url)
                .ok()
                .filter(|url| is_web(url) && hit.url.len() <= LONGEST_ADDRESS)
            else {
                continue;
            };
            let identity = url[url::Position::BeforeHost..url::Position::AfterQuery]
                .trim_start_matches("www.")
                .trim_end_matches('/')
                .to_owned();
            if self.is_full() || self.seen.contains(&identity) {
                continue;
            }
            self.seen.push(identity);
            let is_pdf = hit.kind == "pdf" || url.path().to_lowercase().ends_with(".pdf");
            let hit = Hit {
                title: Some(tidy(&hit.title, LONGEST_TITLE))
                    .filter(|title| !title.is_empty())
                    .unwrap_or_else(|| url.host_str().unwrap_or_default().into()),
                url: url.to_string(),
                date: hit
                    .date
                    .and_then(|date| date.get(..10)?.parse::<Date>().ok())
                    .map(|date| date.to_string()),
                kind: if is_pdf {
                    "pdf".into()
                } else {
                    Some(tidy(&hit.kind, 30))
                        .filter(|kind| !kind.is_empty())
                        .unwrap_or_else(|| "page".into())
                },
                snippet: tidy(&hit.snippet, LONGEST_TEXT),
                answer: hit
                    .answer
                    .map(|answer| tidy(&answer, LONGEST_TEXT))
                    .filter(|answer| !answer.is_empty() && self.query.answers),
                language: hit
                    .language
                    .get(..2)
                    .unwrap_or_default()
                    .to_lowercase()
                    .replace("jp", "ja"),
            };
            self.kept.extend(self.passes(&hit, &url).then_some(hit));
        }
        self.seen.len() > before
    }

    fn passes(&self, hit: &Hit, url: &Url) -> bool {
        let (query, date) = (
            self.query,
            hit.date.as_ref().and_then(|date| date.parse::<Date>().ok()),
        );
        let is_on = |sites: &[Site]| {
            url.host()
                .is_some_and(|host| sites.iter().any(|site| site.covers(&host.to_owned())))
        };
        (query.sites.is_empty() || is_on(&query.sites))
            && !is_on(&query.exclude_sites)
            && (!query.pdf_only || hit.kind == "pdf")
            && (!query.home_pages || url.path().trim_matches('/').len() <= "en-us".len())
            && date.is_none_or(|date| {
                query.after.is_none_or(|after| date >= after)
                    && query.before.is_none_or(|before| date <= before)
            })
            && (query.languages.is_empty()
                || hit.language.is_empty()
                || query.languages.contains(&hit.language))
    }
}

/// Without entities or the tags that providers highlight with, on one line. Other angle brackets are text, as in `Vec<T>`.
fn tidy(text: &str, most: usize) -> String {
    let mut text: String = text.chars().take(4 * most).collect();
    if text.contains(['<', '&']) {
        for tag in ["b", "strong", "em", "i", "mark", "span"] {
            text = text
                .replace(&format!("<{tag}>"), "")
                .replace(&format!("</{tag}>"), "");
        }
        text = dom_query::Document::fragment(text.replace('<', "&lt;"))
            .text()
            .into();
    }
    shorten(&squeeze(&text), most)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hits_are_tidied_told_apart_and_held_to_the_filters() {
        let query = Query {
            count: 9,
            after: "2025-01-01".parse().ok(),
            languages: vec!["de".into()],
            ..Query::default()
        };
        let hit = |url: &str, date: &str, language: &str| Hit {
            url: url.into(),
            title: "<b>Vec<T></b> &amp;\nco".into(),
            date: Some(date.into()),
            language: language.into(),
            ..Hit::default()
        };
        let mut hits = Hits::new(&query);
        assert!(hits.add([
            hit("https://a.example/x.PDF", "2025-04-02T09:00:00", "de-CH"),
            hit("https://b.example/", "2024-12-31", "de"),
            hit("https://c.example/", "", "fr")
        ]));
        assert!(!hits.add([
            hit("http://www.a.example/x.PDF#2", "", ""),
            hit("javascript:alert(1)", "", "")
        ]));
        let [
            Hit {
                title, kind, date, ..
            },
        ] = &hits.kept[..]
        else {
            panic!("{:?}", hits.kept)
        };
        assert_eq!(
            (&**title, &**kind, date.as_deref()),
            ("Vec<T> & co", "pdf", Some("2025-04-02"))
        );
    }
}
