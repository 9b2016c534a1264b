//! The patterns in the person's rules, for names and for addresses.
//!
//! `*` stands for anything but a slash, `**` for anything, and `a/**` takes in `a` itself. Every
//! other character stands for itself, since addresses are full of `?` and `[`. Patterns must be in
//! lower case.

use globset::{GlobBuilder, GlobSetBuilder};
use url::{Host, Position, Url};

/// On Windows, globset reads a backslash as a slash, so both sides get this letter in its place.
/// Nothing else can hold it: it is a capital, and paths are compared in lower case.
const BACKSLASH: &str = "Ɓ";

pub fn matches(pattern: &str, text: &str) -> bool {
    let source = in_globset_syntax(&pattern.replace('\\', BACKSLASH));
    let glob = GlobBuilder::new(&source)
        .literal_separator(true)
        .backslash_escape(true)
        .empty_alternates(true)
        .build();
    // A set reports a pattern that is too large to compile, where a single matcher panics.
    let set = glob.and_then(|glob| GlobSetBuilder::new().add(glob).build());
    set.is_ok_and(|set| set.is_match(text.replace('\\', BACKSLASH)))
}

/// globset knows `**` only as a whole part of a path, and its `a/**` leaves out `a`. So both are
/// spelt as alternatives.
fn in_globset_syntax(pattern: &str) -> String {
    const NOTHING_OR_A_SUBPATH: &str = "{,/**}";
    const ANYTHING: &str = "{*,*/**/*}";

    let mut source = String::new();
    let mut rest = pattern;
    while let Some(character) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix("/**") {
            source.push_str(NOTHING_OR_A_SUBPATH);
            rest = after;
        } else if let Some(after) = rest.strip_prefix("**") {
            source.push_str(ANYTHING);
            rest = after;
        } else {
            if "?[]{},".contains(character) {
                source.push('\\');
            }
            source.push(character);
            rest = &rest[character.len_utf8()..];
        }
    }
    source
}

pub fn matches_address(pattern: &str, url: &Url) -> bool {
    let [scheme, host, path] = parts_of(pattern);
    matches(scheme, url.scheme()) && matches_host(host, url) && matches_path(path, url)
}

/// Whether any http or https address could match the pattern.
pub fn can_match_an_address(pattern: &str) -> bool {
    let [scheme, host, path] = parts_of(pattern);
    let has_web_scheme = matches(scheme, "http") || matches(scheme, "https");
    // Addresses are judged without their fragments.
    has_web_scheme && can_match_a_host(host) && !path.contains('#')
}

fn can_match_a_host(pattern: &str) -> bool {
    let is_foreign = |character: char| {
        let is_sign = character.is_ascii_punctuation() && !".-_*:[]".contains(character);
        is_sign || character.is_whitespace()
    };
    if pattern.contains(is_foreign) || pattern.split('.').any(str::is_empty) {
        return false;
    }
    pattern.contains('*')
        || Url::parse(&format!("http://{pattern}/")).is_ok_and(|url| matches_host(pattern, &url))
}

/// Gives the scheme, host and path. A pattern without a scheme is for every scheme, and one without
/// a path is for the whole host.
fn parts_of(pattern: &str) -> [&str; 3] {
    let (scheme, rest) = pattern.split_once("://").unwrap_or(("*", pattern));
    match rest.split_once('/') {
        Some((host, path)) if !path.is_empty() => [scheme, host, path],
        _ => [scheme, rest.trim_end_matches('/'), "**"],
    }
}

/// The pattern may name a port or leave it out.
fn matches_host(pattern: &str, url: &Url) -> bool {
    let labels: Vec<_> = pattern.split('.').map(label_in_ascii).collect();
    let pattern = labels.join(".");
    let host = url.host_str().unwrap_or_default().trim_end_matches('.');
    let port = url.port_or_known_default().unwrap_or_default();
    matches(&pattern, host) || matches(&pattern, &format!("{host}:{port}"))
}

/// A parsed address spells a name such as bücher.example in ASCII, so the pattern must too.
fn label_in_ascii(label: &str) -> String {
    match Host::parse(label) {
        Ok(host) if !label.is_ascii() => host.to_string(),
        _ => label.into(),
    }
}

/// The query counts only if the pattern has one.
fn matches_path(pattern: &str, url: &Url) -> bool {
    let path = if pattern.contains('?') {
        &url[Position::BeforePath..Position::AfterQuery]
    } else {
        url.path()
    };
    matches(&format!("/{}", decoded(pattern)), &decoded(path))
}

fn decoded(text: &str) -> String {
    percent_encoding::percent_decode_str(text)
        .decode_utf8_lossy()
        .to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_star_stops_at_a_slash_and_two_do_not() {
        assert!(matches("web_*", "web_read"));
        assert!(matches("/*.pdf", "/a.pdf"));
        assert!(!matches("/*.pdf", "/a/b.pdf"));
        assert!(matches("/a**.pdf", "/ab/c/d.pdf"));
        assert!(matches("/a/**/z", "/a/z"));
        assert!(matches("/docs/**", "/docs"));
        assert!(matches("/docs/**", "/docs/a/\n/b"));
        assert!(!matches("/docs/**", "/docsx"));
        assert!(matches("/*.", "/a."));
    }

    #[test]
    fn every_other_character_stands_for_itself() {
        for (pattern, look_alike) in [
            ("/a?b", "/axb"),
            ("/[ab]", "/a"),
            ("/[a", "/a"),
            ("/{a,b}", "/a"),
            ("/a}", "/a"),
            (r"/a\b", "/ab"),
            (r"/a\b", "/a/b"),
            (r"/a\", "/a"),
        ] {
            assert!(matches(pattern, pattern), "{pattern}");
            assert!(!matches(pattern, look_alike), "{pattern}");
        }
        assert!(matches(r"/a\*", r"/a\b"));
    }

    #[test]
    fn an_address_pattern_may_hold_brackets_and_a_query() {
        let url = "http://[2001:db8::1]:3000/list?tag[]=a".parse().unwrap();
        assert!(matches_address("[2001:db8::1]:3000/list?tag[]=*", &url));
        assert!(matches_address("[2001:db8::1]/list", &url));
        assert!(!matches_address("[2001:db8::1]/list?tag[]=b", &url));
    }
}
