//! Makes HTML that came inside a file fit to stand among our own: its tags are balanced, and it has
//! no scripts, styles or links into the file.

use std::sync::LazyLock;

use dom_query::Document;
use regex::{Captures, Regex};

use super::markup::escape;
use super::report::{Remark, Report, is_outside};
use super::{Error, Limit};
use crate::page::nesting;

/// It finds what XHTML has and HTML lacks: a tag that closes itself, and a CDATA section.
static XML_ONLY: LazyLock<Option<Regex>> = LazyLock::new(|| {
    Regex::new(r"(?s)<([A-Za-z][A-Za-z0-9:-]*)(\s[^<>]*)?/>|<!\[CDATA\[(.*?)\]\]>").ok()
});

pub fn clean(html: &str, report: &mut Report) -> Result<String, Error> {
    report.count_bytes(html.len())?;
    let html = without_xml_syntax(html);
    if nesting::is_too_deep(&html) {
        return Err(Error::TooLarge(Limit::HtmlDepth));
    }

    let document = Document::from(html);
    document
        .select("script, style, template, iframe, object, annotation")
        .remove();
    for link in document.select("a[href]").nodes() {
        if !link.attr("href").is_some_and(|href| is_outside(&href)) {
            link.remove_attr("href");
        }
        // Only a style sheet raises a note's number, which would otherwise run into the text.
        let role = link.attr("epub:type").or_else(|| link.attr("role"));
        if role.is_some_and(|role| role.contains("noteref")) {
            link.set_text(format!(
                "[note {}]",
                link.text().trim_matches(['[', ']', ' '])
            ));
        }
    }
    for picture in document.select("img, image").nodes() {
        report.remark(Remark::Pictures);
        if let Some(description) = picture.attr("alt").filter(|alt| !alt.trim().is_empty()) {
            picture.rename("span");
            picture.remove_all_attrs();
            picture.set_text(format!("[Picture: {description}]"));
        } else {
            picture.remove_from_parent();
        }
    }

    let body = document.select("body");
    if body.text().trim().is_empty() {
        return Ok(String::new());
    }
    Ok(body.inner_html().trim().into())
}

/// An HTML parser would read `<title/>` as a title that holds the whole chapter.
fn without_xml_syntax(html: &str) -> String {
    let Some(pattern) = XML_ONLY.as_ref() else {
        return html.into();
    };
    let rewrite = |found: &Captures| {
        let group = |index| found.get(index).map_or("", |group| group.as_str());
        match group(1) {
            "" => escape(group(3)),
            // HTML reads `</br>` as a second break.
            name if name.eq_ignore_ascii_case("br") => "<br>".into(),
            name => format!("<{name}{}></{name}>", group(2)),
        }
    };
    pattern.replace_all(html, rewrite).into_owned()
}
