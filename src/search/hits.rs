//! A search's results, as they are collected, tidied and checked against its filters.

use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use url::Url;

use super::Query;
use crate::guard::address::is_web;
use crate::guard::sites::Site;
use crate::text::{shorten, squeeze};

const LONGEST_TITLE: usize = 200;
const LONGEST_KIND: usize = 30;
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
    /// The identity of each hit so far, kept or not.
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

    /// Returns whether any hit was new, and so whether a further page is worth asking for.
    pub fn add(&mut self, hits: impl IntoIterator<Item = Hit>) -> bool {
        let seen_before = self.seen.len();
        for hit in hits {
            let url = match Url::parse(&hit.url) {
                Ok(url) if is_web(&url) && hit.url.len() <= LONGEST_ADDRESS => url,
                _ => continue,
            };
            let identity = identity(&url);
            if self.is_full() || self.seen.contains(&identity) {
                continue;
            }
            self.seen.push(identity);

            let mut hit = hit.tidied(&url);
            if !self.query.answers {
                hit.answer = None;
            }
            if self.passes_filters(&hit, &url) {
                self.kept.push(hit);
            }
        }
        self.seen.len() > seen_before
    }

    /// A hit passes a filter on its date or its language if it has none.
    fn passes_filters(&self, hit: &Hit, url: &Url) -> bool {
        let query = self.query;
        let is_on = |sites: &[Site]| {
            url.host()
                .is_some_and(|host| sites.iter().any(|site| site.covers(&host.to_owned())))
        };
        let is_in_period = |day: Date| {
            query.after.is_none_or(|after| day >= after)
                && query.before.is_none_or(|before| day <= before)
        };

        let site_fits =
            (query.sites.is_empty() || is_on(&query.sites)) && !is_on(&query.exclude_sites);
        let kind_fits = !query.pdf_only || hit.kind == "pdf";
        let path_fits = !query.home_pages || is_home_page(url);
        let date_fits = hit.day().is_none_or(is_in_period);
        let language_fits = query.languages.is_empty()
            || hit.language.is_empty()
            || query.languages.contains(&hit.language);
        site_fits && kind_fits && path_fits && date_fits && language_fits
    }
}

impl Hit {
    /// Providers leave fields out, mark words with HTML, and have their own ways to write dates and
    /// languages.
    fn tidied(self, url: &Url) -> Self {
        let mut title = tidy(&self.title, LONGEST_TITLE);
        if title.is_empty() {
            title = url.host_str().unwrap_or_default().into();
        }

        let mut kind = tidy(&self.kind, LONGEST_KIND);
        if url.path().to_lowercase().ends_with(".pdf") {
            kind = "pdf".into();
        } else if kind.is_empty() {
            kind = "page".into();
        }

        let date = self.day().map(|day| day.to_string());
        let answer = self.answer.map(|answer| tidy(&answer, LONGEST_TEXT));
        let language = self.language.get(..2).unwrap_or_default().to_lowercase();
        Self {
            title,
            url: url.to_string(),
            date,
            kind,
            snippet: tidy(&self.snippet, LONGEST_TEXT),
            answer: answer.filter(|answer| !answer.is_empty()),
            // Brave has its own code for Japanese.
            language: language.replace("jp", "ja"),
        }
    }

    fn day(&self) -> Option<Date> {
        self.date.as_ref()?.get(..10)?.parse().ok()
    }
}

/// Two addresses are the same page if they differ only in scheme, `www.`, a last slash or a
/// fragment.
fn identity(url: &Url) -> String {
    let address = &url[url::Position::BeforeHost..url::Position::AfterQuery];
    address
        .trim_start_matches("www.")
        .trim_end_matches('/')
        .to_owned()
}

/// A home page has no path, or one as short as a language code.
fn is_home_page(url: &Url) -> bool {
    url.path().trim_matches('/').len() <= "en-us".len()
}

/// Returns the text on one line, without entities or the tags that providers highlight with. Other
/// angle brackets are text, as in `Vec<T>`.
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

        let [kept] = &hits.kept[..] else {
            panic!("{:?}", hits.kept)
        };
        assert_eq!(kept.title, "Vec<T> & co");
        assert_eq!(kept.kind, "pdf");
        assert_eq!(kept.date.as_deref(), Some("2025-04-02"));
    }
}
