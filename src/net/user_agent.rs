//! What Errand calls itself in a request.

use parking_lot::RwLock;
use url::Url;

const NAME: &str = concat!("Errand/", env!("CARGO_PKG_VERSION"));
const WIKIMEDIA: [&str; 8] = [
    "wikimedia.org",
    "wikipedia.org",
    "wikidata.org",
    "wiktionary.org",
    "wikibooks.org",
    "wikisource.org",
    "wikivoyage.org",
    "wikiquote.org",
];

/// The value of `media.contact`.
static CONTACT: RwLock<String> = RwLock::new(String::new());

pub fn set_contact(contact: &str) {
    *CONTACT.write() = contact.into();
}

pub fn is_wikimedia(url: &Url) -> bool {
    let domain = url.domain().and_then(psl::domain_str);
    domain.is_some_and(|domain| WIKIMEDIA.contains(&domain))
}

pub(super) fn for_url(url: &Url) -> String {
    with_contact(url, &CONTACT.read())
}

/// Only Wikimedia, which asks for it, learns the person's contact.
fn with_contact(url: &Url, contact: &str) -> String {
    if is_wikimedia(url) && !contact.is_empty() {
        format!("{NAME} ({contact})")
    } else {
        format!("Mozilla/5.0 (compatible; {NAME})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_contact_goes_to_wikimedia_alone() {
        let has_it =
            |url: &str| with_contact(&url.parse().unwrap(), "me@example.org").contains("me@");
        assert!(has_it("https://upload.wikimedia.org/a.jpg"));
        assert!(has_it("https://de.wikipedia.org/wiki/Otter"));
        assert!(!has_it("https://wikipedia.org.example/"));
        assert!(!has_it("https://notwikimedia.org/"));
    }
}
