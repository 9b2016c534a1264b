//! Reads an RSS or Atom feed as a list of its entries.

use feed_rs::model::{Entry, Text};

use super::markup::Blocks;
use super::report::{Remark, Report};
use super::{Error, Opened, outside_html};

/// Returns `None` if the text is no sound feed with entries. It can then be given as it is.
pub fn read(text: &str) -> Result<Option<Opened>, Error> {
    // The text is decoded already, and the parser would decode it again by its declaration.
    let text = match text.trim_start().strip_prefix("<?xml ") {
        Some(rest) => rest.split_once("?>").map_or(text, |(_, rest)| rest),
        None => text,
    };
    let feed = match feed_rs::parser::parse(text.trim_start().as_bytes()) {
        Ok(feed) if !feed.entries.is_empty() => feed,
        _ => return Ok(None),
    };

    let mut report = Report::default();
    let mut blocks = Blocks::default();
    if let Some(description) = &feed.description {
        blocks.paragraph(&html_of(description, &mut report)?);
    }
    for entry in &feed.entries {
        write_entry(entry, &mut blocks, &mut report)?;
    }

    let title = feed.title.map(|title| title.content);
    let date = feed.updated.or(feed.published);
    let opened = report.finish(blocks.finish())?.titled(title);
    Ok(Some(opened.dated(date.map(|date| date.to_rfc3339()))))
}

fn write_entry(entry: &Entry, blocks: &mut Blocks, report: &mut Report) -> Result<(), Error> {
    match &entry.title {
        Some(title) if !title.content.is_empty() => blocks.heading(2, &html_of(title, report)?),
        _ => blocks.heading(2, "Untitled entry"),
    }

    // The parser turns every time into UTC, which may fall on another day than the feed names.
    let time = entry.published.or(entry.updated);
    let time = time.map(|time| time.format("%Y-%m-%d %H:%M UTC").to_string());
    let authors = entry
        .authors
        .iter()
        .filter_map(|author| author.name.clone());
    let mut facts: Vec<String> = time.into_iter().chain(authors).collect();

    // The address is written out, so that plain text has it too.
    let mut links = entry.links.iter().filter(|link| link.target.is_none());
    let page = links.find(|link| matches!(link.rel.as_deref(), None | Some("alternate")));
    let page = page.or(entry.links.first()).map(|link| link.href.clone());
    let permalink = Some(entry.id.clone()).filter(|id| id.starts_with("http"));
    let mut files = entry.media.iter().flat_map(|media| &media.content);
    let file = files.find_map(|file| Some(file.url.as_ref()?.to_string()));
    facts.extend(page.or(permalink).or(file));
    blocks.paragraph(&report.text(&facts.join(" · "))?);

    let mut descriptions = entry
        .media
        .iter()
        .filter_map(|media| media.description.as_ref());
    let summary = entry.summary.as_ref().or_else(|| descriptions.next());
    let content = entry.content.as_ref();
    let content = content.and_then(|content| Some((content.body.as_ref()?, &content.content_type)));
    let html = match (summary.filter(|text| !text.content.is_empty()), content) {
        (Some(summary), content) => {
            if content.is_some_and(|(body, _)| *body != summary.content) {
                report.remark(Remark::Summaries);
            }
            html_of(summary, report)?
        }
        (None, Some((body, media_type))) => as_html(body, media_type.as_str(), report)?,
        (None, None) => return Ok(()),
    };
    blocks.push(&format!("<div>{html}</div>"));
    Ok(())
}

fn html_of(text: &Text, report: &mut Report) -> Result<String, Error> {
    as_html(&text.content, text.content_type.as_str(), report)
}

fn as_html(text: &str, media_type: &str, report: &mut Report) -> Result<String, Error> {
    if media_type.contains("html") {
        outside_html::clean(text, report)
    } else {
        report.text(text)
    }
}
