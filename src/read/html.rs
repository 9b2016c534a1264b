//! From a page's markup to its main content, in the format asked for.

use dom_query::{Document as Dom, Selection};
use htmd::HtmlToMarkdown;
use htmd::options::{BulletListMarker, Options};
use url::Url;

use super::{Document, Error, Format, article, nesting, plain_text};
use crate::text::squeeze;

/// A page that has scripts and less text than this has not been built yet.
const SHELL_TEXT: usize = 150;
const DATES: &str = "meta[property='article:published_time'], meta[itemprop=datePublished], meta[name=date], meta[name='dc.date' i], meta[name=citation_publication_date]";

pub fn read(html: &str, url: &Url, format: Format) -> Result<Document, Error> {
    if nesting::is_too_deep(html) {
        return Err(Error::TooDeep(nesting::DEEPEST));
    }
    let page = Dom::from(html);
    let base = first_attribute(&page, "base[href]", "href")
        .and_then(|base| url.join(&base).ok())
        .unwrap_or_else(|| url.clone());
    let shared = ["og:image:secure_url", "og:image", "twitter:image"]
        .map(|name| format!("meta[property='{name}'], meta[name='{name}']"));
    let shared_picture = shared
        .iter()
        .find_map(|meta| first_attribute(&page, meta, "content"))
        .or_else(|| first_attribute(&page, "link[rel=image_src]", "href"));
    let date = first_attribute(&page, DATES, "content")
        .or_else(|| first_attribute(&page, "article time[datetime]", "datetime"));
    let has_scripts = page.select("script:not([type*=json])").exists();
    let streamed = plain_text::length(&page.select("div[hidden][id^='S:']"));

    let found = article::find(page);
    let body = found.content.select("body");
    let length = plain_text::length(&body);
    resolve_addresses(&body, &base);
    let content = match format {
        Format::Text => plain_text::of(&body),
        Format::Html => {
            body.select("*")
                .retain_attrs(&["href", "src", "alt", "colspan", "rowspan", "lang"]);
            body.inner_html().trim().into()
        }
        Format::Markdown => markdown(&body),
    };
    Ok(Document {
        title: squeeze(&found.title),
        address: url.to_string(),
        date: found.date.or(date).and_then(|date| day_of(&date)),
        content,
        shared_picture: shared_picture.and_then(|picture| base.join(&picture).ok()),
        needs_scripts: has_scripts && (length < SHELL_TEXT || streamed > length),
        ..Document::default()
    })
}

/// `YYYY-MM-DD`, from the start of a timestamp.
fn day_of(timestamp: &str) -> Option<String> {
    timestamp
        .trim()
        .get(..10)?
        .replace('/', "-")
        .parse::<jiff::civil::Date>()
        .ok()
        .map(|day| day.to_string())
}

fn first_attribute(page: &Dom, selector: &str, name: &str) -> Option<String> {
    page.select_single(selector)
        .attr(name)
        .map(|value| value.trim().to_owned())
        .filter(|value| !value.is_empty())
}

/// Makes links and pictures absolute, and drops those that lead nowhere outside the page.
fn resolve_addresses(body: &Selection<'_>, base: &Url) {
    let absolute = |address: &str| {
        base.join(address.trim()).ok().filter(|url| {
            ["http", "https", "mailto"].contains(&url.scheme()) && !address.trim().is_empty()
        })
    };
    for link in body.select("a[href]").nodes() {
        link.remove_attr("title");
        match link
            .attr("href")
            .filter(|address| !address.starts_with('#'))
            .and_then(|address| absolute(&address))
        {
            Some(url) => link.set_attr("href", url.as_str()),
            None => link.remove_attr("href"),
        }
    }
    for picture in body.select("img").nodes() {
        match ["data-src", "src"]
            .into_iter()
            .find_map(|name| absolute(&picture.attr(name)?))
        {
            Some(url) => picture.set_attr("src", url.as_str()),
            None => picture.remove_from_parent(),
        }
    }
}

fn markdown(body: &Selection<'_>) -> String {
    // Only a table with a row of headings becomes one in Markdown.
    for table in body.select("table:not(:has(th)):not(:has(table))").iter() {
        table.select_single("tr").select("td").rename("th");
    }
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
    let markdown = HtmlToMarkdown::builder()
        .options(options)
        .build()
        .convert(&*body.inner_html())
        .unwrap_or_default();
    // The padding that lines a table up costs tokens.
    let mut in_code = false;
    let unpadded = |line: &str| {
        in_code ^= line.trim_start().starts_with("```");
        if line.starts_with("| ") && !in_code {
            line.split_whitespace()
                .map(|word| {
                    if word.len() > 3 && word.bytes().all(|byte| byte == b'-') {
                        "---"
                    } else {
                        word
                    }
                })
                .collect::<Vec<_>>()
                .join(" ")
        } else {
            line.into()
        }
    };
    markdown
        .lines()
        .map(unpadded)
        .collect::<Vec<_>>()
        .join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_manual_keeps_its_sections_and_its_code() {
        let page = format!(
            "<meta name=generator content=Sphinx><main><p>{}</p><div class=section id=cookies><h2 id=session-cookies>Session cookies</h2>\
             <pre>a<br>| id  | b |</pre></div><div id=cookie-banner>Accept all</div></main>",
            "Words of the manual. ".repeat(30)
        );
        let text = read(
            &page,
            &"https://a.example".parse().unwrap(),
            Format::Markdown,
        )
        .unwrap()
        .content;
        assert!(
            text.contains("## Session cookies")
                && text.contains("a\n| id  | b |")
                && !text.contains("Accept"),
            "{text}"
        );
    }
}
