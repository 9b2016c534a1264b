//! Measures how deep markup nests, before a parser spends time on it that grows with the square of
//! the depth.

use crate::Limit;

const DEEPEST: usize = Limit::HtmlDepth.most();
/// These have no content, or are closed by their next sibling.
const FLAT: [&str; 24] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source",
    "track", "wbr", "a", "p", "li", "dt", "dd", "option", "thead", "tbody", "html", "body",
];
const RAW_TEXT: [&str; 3] = ["script", "style", "textarea"];
const TABLE_PARTS: [&str; 3] = ["td", "th", "tr"];

struct Tag<'a> {
    name: &'a str,
    is_end: bool,
    /// What follows the name, up to the next `<`.
    rest: &'a str,
}

impl<'a> Tag<'a> {
    /// Reads what follows a `<`. Returns `None` if that is only text, as in `a < b`.
    fn parse(text: &'a str) -> Option<Self> {
        let is_end = text.starts_with('/');
        let text = text.strip_prefix('/').unwrap_or(text);
        if !text.starts_with(|first: char| first.is_ascii_alphabetic()) {
            return None;
        }

        let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'-';
        let (name, rest) = text.split_at(text.bytes().take_while(in_name).count());
        Some(Self { name, is_end, rest })
    }

    fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }

    fn is_one_of(&self, names: &[&str]) -> bool {
        names.iter().any(|name| self.is(name))
    }

    /// Only inside SVG and MathML does `/>` close an element.
    fn closes_itself(&self, open: &[&str]) -> bool {
        let attributes = self.rest.split('>').next().unwrap_or_default();
        attributes.ends_with('/') && open.iter().any(|name| ["svg", "math"].contains(name))
    }
}

pub fn is_too_deep(html: &str) -> bool {
    let mut open: Vec<&str> = Vec::new();
    let mut tags = html.split('<').skip(1).filter_map(Tag::parse);
    while let Some(tag) = tags.next() {
        if tag.is_one_of(&TABLE_PARTS) {
            // A cell closes whatever the last one left open.
            if let Some(table) = innermost(&open, "table") {
                open.truncate(table + 1);
            }
        } else if tag.is_end {
            if let Some(element) = innermost(&open, tag.name) {
                open.truncate(element);
            }
        } else if tag.is_one_of(&RAW_TEXT) {
            // What looks like a tag in there is text, so skip to the element's end.
            tags.find(|later| later.is_end && later.is(tag.name));
        } else if !tag.is_one_of(&FLAT) && !tag.closes_itself(&open) {
            if open.len() == DEEPEST {
                return true;
            }
            open.push(tag.name);
        }
    }
    false
}

fn innermost(open: &[&str], name: &str) -> Option<usize> {
    open.iter()
        .rposition(|other| other.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::is_too_deep;

    #[test]
    fn depth_counts_and_length_does_not() {
        assert!(is_too_deep(&"<div>".repeat(601)));
        assert!(is_too_deep(&"<B><div/>".repeat(301)));
        assert!(is_too_deep(&"<table><tr><td>".repeat(601)));

        let rows = "<tr><td><font>x</td></tr>".repeat(5_000);
        assert!(!is_too_deep(&format!("<table>{rows}")));
        let block = "<div><span><p>a < b<br><svg><path/></svg><script>'<div>'</script></DIV>";
        assert!(!is_too_deep(&block.repeat(5_000)));
    }
}
