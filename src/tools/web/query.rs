//! Reads the filters of a search, as models write them.

use jiff::civil::Date;

use crate::guard::sites::Site;
use crate::text::squeeze;
use crate::tools::Result;
use crate::tools::arguments::bad;

const LONGEST_QUERY: usize = 1_000;
const MOST_IN_A_LIST: usize = 50;
const CATEGORIES: &str = "academic news docs howto discussion reference data article arxiv pubmed \
    europepmc semantic-scholar openalex acl-anthology dblp uspto sec-filings wikipedia \
    stackexchange reddit wikihow datasets";

pub fn words(given: &str) -> Result<String> {
    let words = squeeze(given);
    if !(1..=LONGEST_QUERY).contains(&words.chars().count()) {
        return Err(bad(format!("query takes 1 to {LONGEST_QUERY} characters")));
    }
    Ok(words)
}

pub fn date(given: Option<&str>) -> Result<Option<Date>> {
    let Some(text) = given else { return Ok(None) };
    match text.trim().replace('/', "-").parse() {
        Ok(date) => Ok(Some(date)),
        Err(_) => Err(bad("after and before take YYYY-MM-DD")),
    }
}

pub fn category(given: Option<&str>) -> Result<Option<String>> {
    let Some(text) = given else { return Ok(None) };
    let category = text.trim().to_lowercase();
    if !CATEGORIES.split(' ').any(|known| known == category) {
        return Err(bad(format!("category is one of: {CATEGORIES}")));
    }
    Ok(Some(category))
}

pub fn sites(given: &[String]) -> Result<Vec<Site>> {
    let site = |entry: &String| {
        entry
            .parse::<Site>()
            .map_err(|cause| bad(cause.to_string()))
    };
    entries(given)?.iter().map(site).collect()
}

/// A tag such as `de-AT` gives its language alone.
pub fn languages(given: &[String]) -> Result<Vec<String>> {
    let language = |tag: &String| match tag.split(['-', '_']).next() {
        Some(code) if code.len() == 2 => Ok(code.to_owned()),
        _ => Err(bad("languages takes codes such as de")),
    };
    entries(given)?.iter().map(language).collect()
}

/// One string of a list may hold several entries, with commas or spaces between them.
fn entries(list: &[String]) -> Result<Vec<String>> {
    let pieces = list.iter().flat_map(|text| text.split([',', ' ']));
    let entries: Vec<_> = pieces
        .filter(|piece| !piece.is_empty())
        .map(str::to_lowercase)
        .collect();
    if entries.len() > MOST_IN_A_LIST {
        return Err(bad(format!("a list takes up to {MOST_IN_A_LIST} entries")));
    }
    Ok(entries)
}
