//! Finds `[3]` in prose, and the list of sources at a reply's end.

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use regex::Regex;

use super::{Source, is_on_the_web, site_of};
use crate::guard::words::pattern;

static MARK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\[\^?([0-9]{1,3}(?: ?[,–-] ?[0-9]{1,3})*)\]"));
/// The groups are the number in `[1]`, the number in `1.`, and the rest of the line.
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

/// A citation in prose, such as `[1]` or `[1, 3-5]`.
pub struct Mark {
    pub span: Range<usize>,
    pub sources: Vec<Source>,
}

/// A line in a list of sources.
struct Entry {
    source: Source,
    /// It starts with `[1]`, and not with `1.` as any numbered list does.
    is_bracketed: bool,
}

/// Returns each mark whose numbers all have a source.
pub fn marks(text: &str, sources: &[Source]) -> Vec<Mark> {
    let mark = |found: regex::Captures<'_>| {
        Some(Mark {
            span: found.get(0)?.range(),
            sources: cited_by(&found[1], sources)?,
        })
    };
    MARK.captures_iter(text).filter_map(mark).collect()
}

/// Where several sources have the same number, the last one is meant.
fn cited_by(numbers: &str, sources: &[Source]) -> Option<Vec<Source>> {
    let can_be_cited = |source: &Source| source.number > 0 && is_on_the_web(&source.address);
    let mut cited = Vec::new();
    for range in numbers.split(',') {
        for number in parse_range(range)? {
            let source = sources
                .iter()
                .rfind(|source| source.number == number && can_be_cited(source))?;
            cited.push(source.clone());
        }
    }
    Some(cited)
}

/// Reads `3` or `3-5`.
fn parse_range(text: &str) -> Option<RangeInclusive<usize>> {
    let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
    let first = first.trim().parse().ok()?;
    let last = last.trim().parse().ok()?;
    (first <= last).then_some(first..=last)
}

/// If the reply ends in a list of sources, returns the reply without it, and what it lists.
pub fn split_off_list<'a>(text: &'a str, known: &[Source]) -> Option<(&'a str, Vec<Source>)> {
    let mut rest = text.trim_end();
    let mut listed = Vec::new();
    let mut all_bracketed = true;
    while let Some((before, line)) = split_last_line(rest)
        && let Some(entry) = parse_entry(line, known)
    {
        listed.push(entry.source);
        all_bracketed &= entry.is_bracketed;
        rest = before;
    }

    let is_inside_code = rest.matches("```").count() % 2 == 1;
    if listed.is_empty() || is_inside_code {
        return None;
    }

    if let Some((before, line)) = split_last_line(rest)
        && HEADING.is_match(line)
        && (all_bracketed || NAMES_SOURCES.is_match(line))
    {
        let without_rule = before.strip_suffix("\n---").unwrap_or(before);
        return Some((without_rule, listed));
    }
    all_bracketed.then_some((rest, listed))
}

fn split_last_line(text: &str) -> Option<(&str, &str)> {
    let (before, line) = text.rsplit_once('\n')?;
    Some((before.trim_end(), line.trim()))
}

fn parse_entry(line: &str, known: &[Source]) -> Option<Entry> {
    let parts = ENTRY.captures(line)?;
    let bracketed_number = parts.get(1);
    let number = bracketed_number.or(parts.get(2))?.as_str().parse().ok()?;
    let rest = &parts[3];

    let address = ADDRESS.find_iter(rest).last()?.as_str();
    let address = address.trim_end_matches(['.', ',', ';', '*']);
    let title = known_title(address, known)
        .or_else(|| written_title(rest, address))
        .unwrap_or_else(|| site_of(address));
    Some(Entry {
        source: Source {
            number,
            title,
            address: address.into(),
        },
        is_bracketed: bracketed_number.is_some(),
    })
}

fn known_title(address: &str, known: &[Source]) -> Option<String> {
    let address = address.trim_end_matches('/');
    let source = known.iter().rfind(|source| {
        source.address.trim_end_matches('/') == address && !source.title.is_empty()
    })?;
    Some(source.title.clone())
}

/// The title is what is left of the entry without the address and the markup around it.
fn written_title(entry: &str, address: &str) -> Option<String> {
    let title = entry
        .replace(address, "")
        .replace("]()", "")
        .replace("()", "")
        .replace("<>", "")
        .replace(['*', '['], "");
    let is_separator =
        |character: char| character.is_whitespace() || "-–—:,.\"".contains(character);
    let title = title.trim_matches(is_separator);
    (!title.is_empty()).then(|| title.into())
}
