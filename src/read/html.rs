//! From a page's markup to its main content, in the format asked for.

use dom_query::{Document as Dom, Selection};
use htmd::HtmlToMarkdown;
use htmd::options::{BulletListMarker, Options};
use url::Url;

use super::{Document, Error, Format, article, masking, nesting, plain_text, unseen};
use crate::guard::Secrets;
use crate::guard::secrets::MASK;
use crate::text::squeeze;

/// A page that has scripts and less text than this has not been built yet.
const SHELL_TEXT: usize = 150;
const DATES: &str = "meta[property='article:published_time'], meta[itemprop=datePublished], \
                     meta[name=date], meta[name='dc.date' i], meta[name=citation_publication_date]";
/// React streams content into these hidden elements, and a script then moves it into the page.
const STREAMED: &str = "div[hidden][id^='S:']";

pub fn read(html: &str, url: &Url, format: Format) -> Result<Document, Error> {
    if nesting::is_too_deep(html) {
        return Err(Error::TooDeep(nesting::DEEPEST));
    }

    // Finding the content strips the page, so everything else is read from it first.
    let page = Dom::from(html);
    let base = base_address(&page, url);
    let shared_picture = shared_picture(&page).and_then(|picture| base.join(&picture).ok());
    let date = first_attribute(&page, DATES, "content")
        .or_else(|| first_attribute(&page, "article time[datetime]", "datetime"));
    let has_scripts = page.select("script:not([type*=json])").exists();
    let streamed = plain_text::length(&page.select(STREAMED));

    let found = article::find(page);
    let body = found.content.select("body");
    let length = plain_text::length(&body);
    unseen::restore_labels(&found.content);
    resolve_links(&body, &base);
    resolve_pictures(&body, &base);
    let markup = (format != Format::Text).then(|| (*body.inner_html()).into());
    let content = formatted(&body, format);
    Ok(Document {
        title: squeeze(&found.title),
        address: url.to_string(),
        date: found.date.or(date).and_then(|date| day_of(&date)),
        content,
        markup,
        shared_picture,
        needs_scripts: has_scripts && (length < SHELL_TEXT || streamed > length),
        ..Document::default()
    })
}

/// Formats a content's markup without these secrets, if it holds any of them.
pub fn masked(markup: &str, format: Format, secrets: &Secrets) -> Option<String> {
    let content = Dom::from(format!("<body>{markup}"));
    masking::mask(&content, secrets).then(|| formatted(&content.select("body"), format))
}

fn formatted(body: &Selection<'_>, format: Format) -> String {
    match format {
        Format::Text => plain_text::of(body),
        Format::Html => {
            body.select("*")
                .retain_attrs(&["href", "src", "alt", "colspan", "rowspan", "lang"]);
            body.inner_html().trim().into()
        }
        // The converter escapes the mask's brackets.
        Format::Markdown => markdown(body).replace(r"\[hidden\]", MASK),
    }
}

fn base_address(page: &Dom, url: &Url) -> Url {
    let declared = first_attribute(page, "base[href]", "href");
    declared
        .and_then(|base| url.join(&base).ok())
        .unwrap_or_else(|| url.clone())
}

fn shared_picture(page: &Dom) -> Option<String> {
    let in_meta = |name: &str| {
        let selector = format!("meta[property='{name}'], meta[name='{name}']");
        first_attribute(page, &selector, "content")
    };
    in_meta("og:image:secure_url")
        .or_else(|| in_meta("og:image"))
        .or_else(|| in_meta("twitter:image"))
        .or_else(|| first_attribute(page, "link[rel=image_src]", "href"))
}

/// Returns the day at the start of a timestamp as `YYYY-MM-DD`.
fn day_of(timestamp: &str) -> Option<String> {
    let start = timestamp.trim().get(..10)?;
    let day: jiff::civil::Date = start.replace('/', "-").parse().ok()?;
    Some(day.to_string())
}

fn first_attribute(page: &Dom, selector: &str, name: &str) -> Option<String> {
    let value = page.select_single(selector).attr(name)?;
    let value = value.trim();
    (!value.is_empty()).then(|| value.to_owned())
}

/// Makes links absolute. One that leads nowhere outside the page keeps only its text.
fn resolve_links(body: &Selection<'_>, base: &Url) {
    for link in body.select("a[href]").nodes() {
        link.remove_attr("title");
        let address = link.attr("href").unwrap_or_default();
        match absolute(&address, base) {
            Some(url) if !address.starts_with('#') => link.set_attr("href", url.as_str()),
            _ => link.remove_attr("href"),
        }
    }
}

/// Makes the addresses of pictures absolute, and drops a picture that has none.
fn resolve_pictures(body: &Selection<'_>, base: &Url) {
    for picture in body.select("img").nodes() {
        // A picture that loads late has only a placeholder in `src`.
        let address_in = |attribute: &str| absolute(&picture.attr(attribute)?, base);
        match address_in("data-src").or_else(|| address_in("src")) {
            Some(url) => picture.set_attr("src", url.as_str()),
            None => picture.remove_from_parent(),
        }
    }
}

fn absolute(address: &str, base: &Url) -> Option<Url> {
    let address = address.trim();
    if address.is_empty() {
        return None;
    }
    let url = base.join(address).ok()?;
    matches!(url.scheme(), "http" | "https" | "mailto").then_some(url)
}

fn markdown(body: &Selection<'_>) -> String {
    // Only a table with a row of headings becomes one in Markdown.
    for table in body.select("table:not(:has(th)):not(:has(table))").iter() {
        table.select_single("tr").select("td").rename("th");
    }

    // Only `pre` with `code` inside it becomes a block of code.
    body.select("pre br").replace_with_html("\n");
    for block in body.select("pre:not(:has(code))").nodes() {
        let code = block.tree.new_element("code");
        code.set_text(block.text());
        block.remove_children();
        block.append_child(&code);
    }

    let options = Options {
        bullet_list_marker: BulletListMarker::Dash,
        ul_bullet_spacing: 1,
        ol_number_spacing: 1,
        ..Options::default()
    };
    let converter = HtmlToMarkdown::builder().options(options).build();
    let markdown = converter.convert(&*body.inner_html()).unwrap_or_default();
    unpad_tables(&markdown)
}

/// The padding that lines a table up costs tokens.
fn unpad_tables(markdown: &str) -> String {
    let mut lines = Vec::new();
    let mut is_in_code = false;
    for line in markdown.lines() {
        if line.trim_start().starts_with("```") {
            is_in_code = !is_in_code;
        }
        if line.starts_with("| ") && !is_in_code {
            lines.push(unpad_row(line));
        } else {
            lines.push(line.to_owned());
        }
    }
    lines.join("\n")
}

fn unpad_row(row: &str) -> String {
    let is_long_rule = |word: &str| word.len() > 3 && word.bytes().all(|byte| byte == b'-');
    let words: Vec<_> = row
        .split_whitespace()
        .map(|word| if is_long_rule(word) { "---" } else { word })
        .collect();
    words.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manual_keeps_its_sections_and_its_code() {
        let page = format!(
            "<meta name=generator content=Sphinx><main><p>{}</p>\
             <div class=section id=cookies><h2 id=session-cookies>Session cookies</h2>\
             <pre>a<br>| id  | b |</pre></div><div id=cookie-banner>Accept all</div></main>",
            "Words of the manual. ".repeat(30)
        );
        let url = "https://a.example".parse().unwrap();
        let text = read(&page, &url, Format::Markdown).unwrap().content;
        assert!(text.contains("## Session cookies"), "{text}");
        assert!(text.contains("a\n| id  | b |"), "{text}");
        assert!(!text.contains("Accept"), "{text}");
    }
}
