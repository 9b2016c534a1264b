//! The addresses of a page's links and pictures.

use std::collections::HashSet;

use dom_query::{NodeRef, Selection};
use url::Url;

use crate::text::{shorten, squeeze};
use crate::write::{Style, write};

const LONGEST_NAME: usize = 200;

/// Makes addresses absolute. A link that leads nowhere outside the page keeps only its text, and a
/// picture without an address goes.
pub fn resolve(body: &Selection<'_>, base: &Url) {
    for link in body.select("a[href]").nodes() {
        let address = link.attr("href").unwrap_or_default();
        match absolute(&address, base) {
            Some(url) if !address.starts_with('#') => link.set_attr("href", url.as_str()),
            _ => link.remove_attr("href"),
        }
    }
    for picture in body.select("img").nodes() {
        // A picture that loads late has only a placeholder in `src`.
        let address_in = |attribute: &str| absolute(&picture.attr(attribute)?, base);
        match address_in("data-src").or_else(|| address_in("src")) {
            Some(url) => picture.set_attr("src", url.as_str()),
            None if picture.is("td *, th *") => picture.remove_attr("src"),
            None => picture.remove_from_parent(),
        }
    }
}

fn absolute(address: &str, base: &Url) -> Option<Url> {
    let address = address.trim();
    if address.is_empty() {
        return None;
    }
    let url = base.join(address).ok()?;
    matches!(url.scheme(), "http" | "https" | "mailto").then_some(url)
}

pub fn list_links(body: &Selection<'_>) -> String {
    let name_of = |link: &NodeRef<'_>| {
        let text = write(link, Style::Text);
        let in_picture = || link.descendants_it().find_map(|inner| inner.attr("alt"));
        if text.is_empty() {
            in_picture().unwrap_or_default().into()
        } else {
            text
        }
    };
    list(&body.select("a[href]"), "href", name_of)
}

pub fn list_pictures(body: &Selection<'_>) -> String {
    list(&body.select("img[src]"), "src", |picture| {
        picture.attr_or("alt", "").into()
    })
}

/// A line for each address, with the first words that the page has for it.
fn list(
    elements: &Selection<'_>,
    attribute: &str,
    name_of: impl Fn(&NodeRef<'_>) -> String,
) -> String {
    let entries: Vec<(String, String)> = elements
        .nodes()
        .iter()
        .map(|element| {
            (
                element.attr_or(attribute, "").into(),
                squeeze(&name_of(element)),
            )
        })
        .collect();
    let named: HashSet<_> = entries
        .iter()
        .filter(|(_, name)| !name.is_empty())
        .map(|(address, _)| address)
        .collect();

    let mut listed = HashSet::new();
    let mut lines = Vec::new();
    for (address, name) in &entries {
        if !name.is_empty() && listed.insert(address) {
            lines.push(format!("{} → {address}", shorten(name, LONGEST_NAME)));
        } else if !named.contains(address) && listed.insert(address) {
            lines.push(address.clone());
        }
    }
    lines.join("\n")
}
