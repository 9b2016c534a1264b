//! From a page's markup to its content, in the format asked for.

mod addresses;
mod code;
mod icons;
mod masking;
mod metadata;
pub mod nesting;
mod notation;
mod paging;
mod product;
mod styles;
mod tables;
#[cfg(test)]
mod tests;
mod tidy;
mod unseen;

use dom_query::{Document as Dom, Selection};
use dom_smoothie::Readability;
pub use masking::{CELL_EDGE, Mask};
use metadata::Metadata;
use product::Product;
use tidy::Source;
use url::Url;

use super::content::{self, Examples, Kept, Layout};
use super::markup::length_of;
use super::write::{Style, write};
use super::{Document, Error, Format, Limit, Wanted};

/// A page that has scripts and less text than this in its main part has not been built yet.
const SHELL_TEXT: usize = 150;
/// A page with more text than this is worth reading, even if it then moves on by itself.
const LONGEST_FORWARDING_NOTE: usize = 600;
const MAIN: &str = "main, [role=main]";
/// Where the usual frameworks put what their scripts build.
const MOUNT_POINTS: &str = "#root, #app, #__next, #__nuxt, app-root";
/// React streams content into these hidden elements, and a script then moves it into the page.
const STREAMED: &str = "div[hidden][id^='S:']";
const CAPTIONS: &str = "figcaption, [class*=caption i], [class*=cutline i]";
const LONGEST_CAPTION: usize = 600;
const KEPT_ATTRIBUTES: [&str; 9] = [
    "href", "src", "alt", "colspan", "rowspan", "lang", "start", "value", "scope",
];

pub fn read(html: &str, url: &Url, wanted: Wanted, mask: Mask<'_>) -> Result<Document, Error> {
    // Tidying strips the page, so what it says about itself is read first.
    let (page, metadata) = parse(html, url)?;
    let product = if metadata.hints.is_product {
        Product::of(&page)
    } else {
        Product::default()
    };
    let streamed = length(&page.select(STREAMED));
    let source = tidy::tidy(&page);
    // A secret's label may lie outside the main content, so the whole page is masked.
    masking::apply(&page, mask);

    let body = page.select_single("body");
    let refresh = metadata.refresh.filter(|next| next != url);
    let forwards_to = refresh.filter(|_| length(&body) <= LONGEST_FORWARDING_NOTE);
    let next_page = paging::next_page(&page, &metadata.base);
    let layout = Layout::of_page(&page);
    let inside_frame = content::length_inside_frame(&layout, &metadata.hints);
    let may_be_built = metadata.has_scripts && source == Source::Markup;
    let needs_scripts = may_be_built && is_a_shell(&page, inside_frame, streamed);
    let kept = if wanted.whole || matches!(wanted.format, Format::Links | Format::Images) {
        Kept::default()
    } else {
        content::keep(&page, &layout, &metadata.hints)
    };
    if kept.is_an_article && wanted.format == Format::Text {
        remove_captions(&body);
    }
    unseen::restore_labels(&page);
    if let Some(body) = page.body() {
        product.append_to(&body);
    }
    addresses::resolve(&body, &metadata.base);

    Ok(Document {
        title: metadata.hints.title,
        date: metadata.date,
        remarks: Vec::from_iter(next_page.map(|next| format!("It goes on at {next}"))),
        left_out: kept.left_out,
        shared_picture: metadata.shared_picture,
        forwards_to,
        needs_scripts,
        ..written(&body, wanted.format)
    })
}

/// Reads the markup that was made from a file, all of which is content.
pub fn read_markup(markup: &str, url: &Url, format: Format, mask: Mask<'_>) -> Document {
    let content = Dom::from(format!("<body>{markup}"));
    masking::apply(&content, mask);
    let body = content.select("body");
    addresses::resolve(&body, url);
    written(&body, format)
}

/// Formats a content's markup again, if the mask finds a secret in it.
pub fn masked(markup: &str, format: Format, mask: Mask<'_>) -> Option<String> {
    let content = Dom::from(format!("<body>{markup}"));
    masking::apply(&content, mask).then(|| formatted(&content.select("body"), format))
}

/// The page's blocks as the model that finds content sees them, for training it.
pub fn examples(html: &str, url: &Url) -> Result<Examples, Error> {
    let (page, metadata) = parse(html, url)?;
    tidy::tidy(&page);
    Ok(content::examples(&page, &metadata.hints))
}

fn parse(html: &str, url: &Url) -> Result<(Dom, Metadata), Error> {
    if nesting::is_too_deep(html) {
        return Err(Error::TooLarge(Limit::HtmlDepth));
    }
    // This fails only for a bad address, and it is given none.
    let readability =
        Readability::with_document(Dom::from(html), None, None).map_err(Error::damaged)?;
    let metadata = Metadata::of(&readability, url);
    Ok((readability.doc, metadata))
}

fn length(elements: &Selection<'_>) -> usize {
    elements.nodes().iter().map(length_of).sum()
}

/// Whether the page's main part is empty, however wordy its frame is.
fn is_a_shell(page: &Dom, inside_frame: usize, streamed: usize) -> bool {
    let is_empty = |selector| {
        let parts = page.select(selector);
        parts.exists() && length(&parts) < SHELL_TEXT
    };
    // A page may mark an empty part and have its text elsewhere.
    let has_little_else = inside_frame < SHELL_TEXT * 10;
    inside_frame < SHELL_TEXT.max(streamed)
        || (has_little_else && (is_empty(MAIN) || is_empty(MOUNT_POINTS)))
}

/// Plain text has no pictures, and their captions would only interrupt an article.
fn remove_captions(body: &Selection<'_>) {
    for caption in body.select(CAPTIONS).nodes() {
        let siblings = [
            caption.prev_element_sibling(),
            caption.next_element_sibling(),
        ];
        let is_beside = |selector| {
            siblings
                .iter()
                .flatten()
                .any(|sibling| sibling.is(selector))
        };
        let is_a_pictures = caption.is("figure *") || is_beside("img, :has(img)");
        let is_of_data = caption.is("table *") || is_beside("table, pre, :has(table, pre)");
        if is_a_pictures && !is_of_data && length_of(caption) < LONGEST_CAPTION {
            caption.remove_from_parent();
        }
    }
}

fn written(body: &Selection<'_>, format: Format) -> Document {
    let markup = body.inner_html().into();
    Document {
        content: formatted(body, format),
        markup: Some(markup),
        ..Document::default()
    }
}

fn formatted(body: &Selection<'_>, format: Format) -> String {
    let in_style = |style| body.nodes().iter().map(|body| write(body, style)).collect();
    match format {
        Format::Markdown => in_style(Style::Markdown),
        Format::Text => in_style(Style::Text),
        Format::Html => {
            body.select("*").retain_attrs(&KEPT_ATTRIBUTES);
            body.inner_html().trim().into()
        }
        Format::Links => addresses::list_links(body),
        Format::Images => addresses::list_pictures(body),
    }
}
