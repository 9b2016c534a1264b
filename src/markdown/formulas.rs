//! Finds TeX formulas, so that their stars, underscores and backslashes are not read as Markdown.

use std::borrow::Cow;
use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex::{Captures, Regex};

use crate::guard::words::pattern;

/// Whether dollar signs mark formulas in this text. In most they mark prices.
pub fn are_in(text: &str) -> bool {
    static FORMULA: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\$\$[^$]+\$\$|\$[^$\n]*[\\^_=][^$\n]*[^$\s]\$(?:[^0-9]|$)"));
    FORMULA.is_match(text)
}

/// Gives `\(…\)` and `\[…\]` the dollar signs that the parser knows. Code stays as it is.
pub fn with_dollars(text: &str) -> Cow<'_, str> {
    static BRACKETED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"\\\(([^\n]+?)\\\)|(?s)\\\[(.+?)\\\]"));
    if !text.contains('\\') {
        return text.into();
    }
    let is_code =
        |event: &Event<'_>| matches!(event, Event::Code(_) | Event::Start(Tag::CodeBlock(_)));
    let code: Vec<_> = Parser::new(text)
        .into_offset_iter()
        .filter_map(|(event, range)| is_code(&event).then_some(range))
        .collect();
    BRACKETED.replace_all(text, |found: &Captures<'_>| {
        let start = found.get(0).map_or(0, |whole| whole.start());
        let is_in_code = code
            .get(code.partition_point(|range| range.end <= start))
            .is_some_and(|range| range.start <= start);
        let formula = |index| {
            found
                .get(index)
                .map(|inner| inner.as_str().trim())
                .filter(|inner| !is_in_code && inner.contains(['\\', '^', '_', '=']))
        };
        match (formula(1), formula(2)) {
            (Some(inline), _) => format!("${inline}$"),
            (_, Some(display)) => format!("$${display}$$"),
            _ => found[0].to_owned(),
        }
    })
}
