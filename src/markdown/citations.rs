//! Finds `[3]` in prose, and the list of sources at a reply's end.

use std::ops::Range;
use std::sync::LazyLock;

use regex::Regex;

use super::{Source, is_on_the_web, site_of};
use crate::guard::words::pattern;

static MARK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\[\^?([0-9]{1,3}(?: ?[,–-] ?[0-9]{1,3})*)\]"));
static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^\s*(?:[-*] +)?\**(?:\\?\[\^?([0-9]{1,3})\\?\]\**:?|([0-9]{1,3})[.)] )(.*)$")
});
static ADDRESS: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"https?://(?:[^\s()<>\[\]"]|\([^\s()]*\))+"#));
static HEADING: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?:#+ .{1,30}|\*\*.{1,30}\*\*:?|\S{1,20}[:：]|Sources|References)$")
});

/// Only such a heading makes a plain numbered list one of sources, and not one of steps.
static NAMES_SOURCES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)source|r[eé]f[eé]ren|citation|quelle|fuente|font[ei]|bronnen|источник|出典|参考|来源|출처",
    )
});

/// Each mark whose numbers all have a page, with those pages.
pub fn marks(text: &str, sources: &[Source]) -> Vec<(Range<usize>, Vec<Source>)> {
    let page = |number: usize| {
        sources
            .iter()
            .rfind(|source| number > 0 && source.number == number && is_on_the_web(&source.address))
            .cloned()
    };
    let span = |numbers: &str| {
        let (first, last) = numbers.split_once(['-', '–']).unwrap_or((numbers, numbers));
        Some(first.trim().parse().ok()?..=last.trim().parse().ok()?).filter(|span| !span.is_empty())
    };
    let mark = |found: regex::Captures<'_>| {
        let spans: Vec<_> = found[1].split(',').map(span).collect::<Option<_>>()?;
        Some((
            found.get(0)?.range(),
            spans
                .into_iter()
                .flatten()
                .map(page)
                .collect::<Option<_>>()?,
        ))
    };
    MARK.captures_iter(text).filter_map(mark).collect()
}

/// The reply without its list of sources, and what that lists.
pub fn split_off_list<'a>(text: &'a str, known: &[Source]) -> (&'a str, Vec<Source>) {
    let (mut rest, mut listed, mut needs_heading) = (text.trim_end(), Vec::new(), false);
    let last_line = |text: &'a str| {
        text.rsplit_once('\n')
            .map(|(before, line)| (before.trim_end(), line.trim()))
    };
    while let Some((before, line)) = last_line(rest)
        && let Some((source, is_bracketed)) = entry(line, known)
    {
        listed.push(source);
        (rest, needs_heading) = (before, needs_heading || !is_bracketed);
    }
    match last_line(rest) {
        _ if listed.is_empty() || rest.matches("```").count() % 2 == 1 => ("", Vec::new()),
        Some((before, line))
            if HEADING.is_match(line) && (!needs_heading || NAMES_SOURCES.is_match(line)) =>
        {
            (before.strip_suffix("\n---").unwrap_or(before), listed)
        }
        _ if needs_heading => ("", Vec::new()),
        _ => (rest, listed),
    }
}

fn entry(line: &str, known: &[Source]) -> Option<(Source, bool)> {
    let parts = ENTRY.captures(line)?;
    let address = ADDRESS
        .find_iter(&parts[3])
        .last()?
        .as_str()
        .trim_end_matches(['.', ',', ';', '*']);
    let found = known.iter().rfind(|page| {
        page.address.trim_end_matches('/') == address.trim_end_matches('/')
            && !page.title.is_empty()
    });
    let written = parts[3]
        .replace(address, "")
        .replace("]()", "")
        .replace("()", "")
        .replace("<>", "")
        .replace(['*', '['], "");
    let written = written.trim_matches(|character: char| {
        character.is_whitespace() || "-–—:,.\"".contains(character)
    });
    let title = found
        .map(|page| page.title.clone())
        .or((!written.is_empty()).then(|| written.into()))
        .unwrap_or_else(|| site_of(address));
    let number = parts.get(1).or(parts.get(2))?.as_str().parse().ok()?;
    Some((
        Source {
            number,
            title,
            address: address.into(),
        },
        parts.get(1).is_some(),
    ))
}
