//! What is on a page and is not its content.

use std::sync::LazyLock;

use dom_query::{Document as Dom, NodeRef};
use regex::Regex;

use super::plain_text::length_of;
use crate::guard::words::pattern;

const NOT_TEXT: &str =
    "script, style, template, svg, canvas, iframe, object, select, input, textarea, dialog, link";
const NAVIGATION: &str = "\
    nav, aside:not(.footnote, .admonition, [role=note]), footer:not(article *), noscript, \
    button:not(h2 *, h3 *, dt *), [role=navigation], [role=complementary], [role=contentinfo], \
    [role=search], [role=dialog], .headerlink, .mw-editsection, .navbox";

/// These words in a class or an id mark what is not content on any kind of page.
static NAVIGATION_NAMES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)(?:^|[ _-])(?:breadcrumbs?|cookies?|consent|navbar|sidebar|newsletter|share|",
        r"sharing|advert\w*|ads?)(?:$|[ _-])",
    ))
});
/// These words in a class or an id mark what stands around an article.
static ASIDE_NAMES: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i-u)related|newsletter|subscri|signup|promo|social|sharing|share|breadcrumb|",
        r"byline|author|disclaimer|copyright|comment|recommend|read-?(?:more|next|also)|",
        r"more-?(?:stories|from|link)|advert|sponsor|outbrain|taboola|popular|trending|",
        r"gallery|slideshow|(?:^|[ _-])(?:ads?|tags?|meta|date|dateline|timestamp|bio|cta|",
        r"credits?|toolbar|footer)(?:$|[ _-])",
    ))
});
static CAPTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)caption|cutline"));
/// A line that starts like this leads the reader away from the article.
static LEADS_AWAY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(concat!(
        r"(?i)^[^a-z0-9©]*(?:(?:read|see) (?:more|also|next)|(?:related|",
        r"recommended)(?: (?:articles?|stories|posts?|reading|content|links?|videos?|coverage|",
        r"news|for you))?(?::|\s*$)|also read|more(?: from .{0,30})?:|watch:|don.t miss|",
        r"advertisement|story continues|share (?:this|on)|click here|sign up|subscribe (?:to|",
        r"now|here)|follow (?:us|.{0,40} on (?:twitter|facebook|instagram))|copyright (?:©|",
        r"\(c\)|[0-9])|©|(?:photo|image)(?: credit)?:|tags?:|filed under)",
    ))
});

const LONGEST_CAPTION: usize = 600;
/// A longer text is a paragraph, and neither a title nor a line such as "Read more".
const LONGEST_LINE: usize = 250;

pub fn remove_what_is_not_text(page: &Dom) {
    page.select(NOT_TEXT).remove();
}

pub fn remove_navigation(page: &Dom) {
    page.select(NAVIGATION).remove();
    remove_named(page, &NAVIGATION_NAMES);
}

pub fn remove_around_article(page: &Dom) {
    page.select("nav, [role=navigation], button").remove();
    remove_named(page, &ASIDE_NAMES);

    for node in page.select("body [class]").nodes() {
        let is_named_a_caption = has_name_in(node, "class", &CAPTION);
        if is_named_a_caption && length_of(node) < LONGEST_CAPTION && !node.is("figure, :has(img)")
        {
            node.rename("figcaption");
        }
    }
}

/// Removes the elements whose class or id matches. A wrapper may have any name, so an element stays
/// if it holds more than a third of the page's text or prose.
fn remove_named(page: &Dom, names: &Regex) {
    let Some(body) = page.body() else { return };
    let all_prose = length_inside(&body, "p");
    let all_text = length_of(&body);
    let is_small = |node: &NodeRef<'_>| {
        length_inside(node, "p") * 3 <= all_prose && length_of(node) * 3 <= all_text
    };

    let mut waiting = body.element_children();
    while let Some(node) = waiting.pop() {
        // A section's id is made from its heading, which may be about cookies or authors.
        let is_named = has_name_in(&node, "class", names)
            || (has_name_in(&node, "id", names) && !is_section(&node));
        if is_named && is_small(&node) && !node.is("p *, pre *, td *") {
            node.remove_from_parent();
        } else {
            waiting.extend(node.element_children());
        }
    }
}

fn has_name_in(node: &NodeRef<'_>, attribute: &str, names: &Regex) -> bool {
    node.attr(attribute)
        .is_some_and(|name| names.is_match(&name))
}

fn is_section(node: &NodeRef<'_>) -> bool {
    node.is("h1, h2, h3, h4, h5, h6")
        || (node.is("section, .section") && node.is(":has(> h2, > h3, > h4)"))
}

/// How much of the node's text is inside elements with this tag.
fn length_inside(node: &NodeRef<'_>, tag: &str) -> usize {
    node.find(&[tag]).iter().map(length_of).sum()
}

/// Removes what Readability leaves in: the title once more, and lines that only lead elsewhere.
pub fn remove_from_article(article: &Dom, title: &str) {
    let title = letters_and_digits(title);
    for node in article.select("h1, h2, h3, h4, h5, h6, p, ul").nodes() {
        let text = node.text();
        let length = length_of(node);
        let linked = length_inside(node, "a");
        let is_short = length < LONGEST_LINE;

        let is_title = is_short && length > 10 && is_most_of_title(&text, &title);
        let leads_away = is_short
            && !node.has_name("ul")
            && LEADS_AWAY.is_match(&text)
            && (linked > 0 || length < 100);
        let is_only_a_link = length > 25
            && linked * 10 > length * 9
            && !text.trim().starts_with("http")
            && !node.is("blockquote *, li *");
        if is_title || leads_away || is_only_a_link {
            node.remove_from_parent();
        }
    }
}

/// A page's title often goes on after the headline, with the name of the site.
fn is_most_of_title(text: &str, title: &str) -> bool {
    let text = letters_and_digits(text);
    title.starts_with(&text) && text.len() * 2 > title.len()
}

fn letters_and_digits(text: &str) -> String {
    text.to_lowercase()
        .replace(|character: char| !character.is_alphanumeric(), "")
}
