//! Measures how deep markup nests, before a parser spends time on it that grows with the square of the depth.

/// Browsers flatten what is deeper than 512.
pub const DEEPEST: usize = 600;
/// These have no content, or are closed by their next sibling.
const FLAT: [&str; 24] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr", "a", "p", "li", "dt", "dd", "option", "thead", "tbody", "html", "body",
];
const RAW_TEXT: [&str; 3] = ["script", "style", "textarea"];

pub fn is_too_deep(html: &str) -> bool {
    let (mut open, mut raw_until) = (Vec::<&str>::new(), None::<&str>);
    for tag in html.split('<').skip(1) {
        let (closes, rest) = tag
            .strip_prefix('/')
            .map_or((false, tag), |rest| (true, rest));
        let name = &rest[..rest
            .bytes()
            .position(|byte| !byte.is_ascii_alphanumeric() && byte != b'-')
            .unwrap_or(rest.len())];
        let is = |other: &&str| other.eq_ignore_ascii_case(name);
        match raw_until {
            Some(_) => raw_until = raw_until.filter(|raw| !(closes && is(raw))),
            None if !name.starts_with(|first: char| first.is_ascii_alphabetic()) => {}
            // A cell closes what the last one left open.
            None if ["td", "th", "tr"].iter().any(is) => open.truncate(
                open.iter()
                    .rposition(|name| name.eq_ignore_ascii_case("table"))
                    .map_or(open.len(), |table| table + 1),
            ),
            None if closes => open.truncate(open.iter().rposition(is).unwrap_or(open.len())),
            None if RAW_TEXT.iter().any(is) => raw_until = Some(name),
            // Inside SVG a tag can close itself.
            None if FLAT.iter().any(is)
                || (rest.split('>').next().is_some_and(|tag| tag.ends_with('/'))
                    && open.iter().any(|name| ["svg", "math"].contains(name))) => {}
            None if open.len() == DEEPEST => return true,
            None => open.push(name),
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use super::is_too_deep;

    #[test]
    fn depth_counts_and_length_does_not() {
        assert!(is_too_deep(&"<div>".repeat(601)) && is_too_deep(&"<B><div/>".repeat(301)));
        assert!(!is_too_deep(&format!(
            "<table>{}",
            "<tr><td><font>x</td></tr>".repeat(5_000)
        )));
        assert!(is_too_deep(&"<table><tr><td>".repeat(601)));
        assert!(!is_too_deep(
            &"<div><span><p>a < b<br><svg><path/></svg><script>'<div>'</script></DIV>"
                .repeat(5_000)
        ));
    }
}
