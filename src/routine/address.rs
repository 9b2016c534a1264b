//! Where a step ends, told so that it holds for later runs too.

use url::Url;

use crate::guard::address::is_web;
use crate::guard::secrets::MASK;
use crate::text::bare_name;

const ANY: &str = "*";

/// Gives the address without its query, and with `*` for each part that looks like a record's number.
pub(super) fn pattern_of(address: &str) -> Option<String> {
    let url = Url::parse(address).ok().filter(is_web)?;
    let varies =
        |part: &str| part.contains(|each: char| each.is_ascii_digit()) || part.contains(MASK);
    let path = path_of(&url);
    let parts = path
        .split('/')
        .map(|part| if varies(part) { ANY } else { part });
    Some(url.origin().ascii_serialization() + &Vec::from_iter(parts).join("/"))
}

/// Puts `*` for each part that is made from this value, as a title's slug is.
pub(super) fn without_value(pattern: &str, value: &str) -> String {
    let value = bare_name(value);
    let is_from_value = |part: &str| {
        let part = percent_encoding::percent_decode_str(part).decode_utf8_lossy();
        !value.is_empty() && bare_name(&part.replace('+', " ")).contains(&value)
    };
    // The first three parts are the scheme, nothing, and the host.
    let parts = pattern.split('/').enumerate();
    let parts = parts.map(|(place, part)| {
        if place > 2 && is_from_value(part) {
            ANY
        } else {
            part
        }
    });
    Vec::from_iter(parts).join("/")
}

/// The scheme, `www.` and a last slash make no difference.
pub fn is_at(address: &str, pattern: &str) -> bool {
    let parts_of = |address: &str| {
        let url = crate::guard::address::parse(address).ok()?;
        let host = url.host_str()?.trim_start_matches("www.");
        let place = format!("{host}:{:?}{}", url.port(), path_of(&url));
        Some(Vec::from_iter(
            place.trim_end_matches('/').split('/').map(String::from),
        ))
    };
    let (Some(own), Some(wanted)) = (parts_of(address), parts_of(pattern)) else {
        return false;
    };
    own.len() == wanted.len()
        && own
            .iter()
            .zip(&wanted)
            .all(|(own, wanted)| wanted == ANY || own == wanted)
}

/// Some apps keep their path in the fragment.
fn path_of(url: &Url) -> String {
    let route = url
        .fragment()
        .filter(|fragment| fragment.starts_with(['/', '!']));
    match route.and_then(|route| route.split('?').next()) {
        Some(route) => format!("{}#{route}", url.path()),
        None => url.path().into(),
    }
}

#[cfg(test)]
#[test]
fn a_later_run_may_end_at_another_record_and_at_no_other_page() {
    let recorded =
        pattern_of("http://git.example:3000/wren/Seed%20list/issues/7?tab=2#top").unwrap();
    assert_eq!(recorded, "http://git.example:3000/wren/*/issues/*");
    assert!(is_at(
        "https://git.example:3000/wren/beans/issues/12/",
        &recorded
    ));
    assert!(!is_at(
        "http://git.example:3000/user/login?next=/wren/beans/issues/12",
        &recorded
    ));
    assert!(!is_at("http://git.example/wren/beans/issues/12", &recorded));

    let routed = without_value(
        &pattern_of("https://www.app.example/#/notes/early-peas").unwrap(),
        "Early peas",
    );
    assert!(is_at("https://app.example/#/notes/kale?edit", &routed));
    assert!(!is_at("https://app.example/#/login/again", &routed));
}
