//! The addresses of links that were stopped. Opening one would do what the press would have done.

use percent_encoding::percent_decode_str;
use url::Url;

use super::Refusal;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoppedLink {
    pub address: Url,
    pub refusal: Refusal,
}

impl StoppedLink {
    pub fn is_reached_by(&self, wanted: &Url) -> bool {
        leads_to(wanted, &self.address)
    }
}

/// Whether a server would take `wanted` for `address`, however it is spelt and whatever is added.
pub fn leads_to(wanted: &Url, address: &Url) -> bool {
    let host = |url: &Url| {
        let host = url.host_str().unwrap_or_default().trim_end_matches('.');
        host.trim_start_matches("www.").to_owned()
    };
    let has_whole_query = address
        .query_pairs()
        .all(|pair| wanted.query_pairs().any(|other| other == pair));
    host(wanted) == host(address)
        && wanted.port() == address.port()
        && segments(wanted) == segments(address)
        && has_whole_query
        && route(address).is_none_or(|route| self::route(wanted) == Some(route))
}

fn segments(url: &Url) -> Vec<String> {
    let path = percent_decode_str(url.path())
        .decode_utf8_lossy()
        .to_lowercase();
    path.split('/')
        .filter(|segment| !segment.is_empty())
        .map(String::from)
        .collect()
}

/// A single-page app picks its page by a fragment of this kind.
fn route(url: &Url) -> Option<&str> {
    url.fragment()
        .filter(|fragment| fragment.starts_with(['/', '!']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn another_spelling_reaches_the_same_address() {
        let stopped = Url::parse("https://shop.example/order/41?now=1&n=2").unwrap();
        let reaches = |address: &str| leads_to(&address.parse().unwrap(), &stopped);

        assert!(reaches(
            "http://WWW.shop.example/Order//%34%31/?n=2&x=y&now=1#top"
        ));
        assert!(!reaches("https://shop.example/order/41"));
        assert!(!reaches("https://shop.example/order/42?now=1&n=2"));
        assert!(!reaches("https://other.example/order/41?now=1&n=2"));
    }
}
