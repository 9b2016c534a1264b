//! What is on a page and is not its content.

use std::sync::LazyLock;

use dom_query::{Document as Dom, NodeRef};
use regex::Regex;

use super::plain_text::length_of;
use crate::guard::words::pattern;

const UNSEEN: &str = "script, style, template, svg, canvas, iframe, object, select, input, textarea, dialog, link, [hidden]:not([hidden=until-found]), \
                      [style*='display:none'], [style*='display: none'], .sr-only, .visually-hidden, .screen-reader-text";
const NAVIGATION: &str = "nav, aside:not(.footnote, .admonition, [role=note]), footer:not(article *), noscript, button:not(h2 *, h3 *, dt *), [role=navigation], \
                          [role=complementary], [role=contentinfo], [role=search], [role=dialog], .headerlink, .mw-editsection, .navbox";

/// Words in a class or id.
static FURNITURE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)(?:^|[ _-])(?:breadcrumbs?|cookies?|consent|navbar|sidebar|newsletter|share|sharing|advert\w*|ads?)(?:$|[ _-])",
    )
});
static ASIDE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i-u)related|newsletter|subscri|signup|promo|social|sharing|share|breadcrumb|byline|author|disclaimer|copyright|comment|recommend|read-?(?:more|next|also)|more-?(?:stories|from|link)|advert|sponsor|outbrain|taboola|popular|trending|gallery|slideshow|(?:^|[ _-])(?:ads?|tags?|meta|date|dateline|timestamp|bio|cta|credits?|toolbar|footer)(?:$|[ _-])",
    )
});
static CAPTION: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i-u)caption|cutline"));
/// How a line starts that points away from the article.
static POINTER: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)^[^a-z0-9©]*(?:(?:read|see) (?:more|also|next)|(?:related|recommended)(?: (?:articles?|stories|posts?|reading|content|links?|videos?|coverage|news|for you))?(?::|\s*$)|also read|more(?: from .{0,30})?:|watch:|don.t miss|advertisement|story continues|share (?:this|on)|click here|sign up|subscribe (?:to|now|here)|follow (?:us|.{0,40} on (?:twitter|facebook|instagram))|copyright (?:©|\(c\)|[0-9])|©|(?:photo|image)(?: credit)?:|tags?:|filed under)",
    )
});

pub fn remove_unseen(page: &Dom) {
    page.select(UNSEEN).remove();
}

pub fn remove_navigation(page: &Dom) {
    page.select(NAVIGATION).remove();
    remove_named(page, &FURNITURE);
}

pub fn remove_around_article(page: &Dom) {
    page.select("nav, [role=navigation], button").remove();
    remove_named(page, &ASIDE);
    for node in page.select("body [class]").nodes() {
        if node
            .attr("class")
            .is_some_and(|class| CAPTION.is_match(&class))
            && length_of(node) < 600
            && !node.is("figure, :has(img)")
        {
            node.rename("figcaption");
        }
    }
}

/// A wrapper may have any name, so nothing goes that holds much of the page's prose.
fn remove_named(page: &Dom, names: &Regex) {
    let prose = |node: &NodeRef<'_>| node.find(&["p"]).iter().map(length_of).sum::<usize>();
    let Some(body) = page.body() else { return };
    let (all_prose, all_text) = (prose(&body), length_of(&body));
    let mut waiting = body.element_children();
    while let Some(node) = waiting.pop() {
        let has = |attribute: &str| {
            node.attr(attribute)
                .is_some_and(|name| names.is_match(&name))
        };
        // A section's id is made from its heading, which may be about cookies or authors.
        let is_section = || {
            node.is("h1, h2, h3, h4, h5, h6")
                || node.is("section, .section") && node.is(":has(> h2, > h3, > h4)")
        };
        let is_named = has("class") || (has("id") && !is_section());
        if is_named
            && prose(&node) * 3 <= all_prose
            && length_of(&node) * 3 <= all_text
            && !node.is("p *, pre *, td *")
        {
            node.remove_from_parent();
        } else {
            waiting.extend(node.element_children());
        }
    }
}

pub fn remove_from_article(article: &Dom, title: &str) {
    let words = |text: &str| {
        text.to_lowercase()
            .split(|character: char| !character.is_alphanumeric())
            .collect::<String>()
    };
    let title = words(title);
    for node in article.select("h1, h2, h3, h4, h5, h6, p, ul").nodes() {
        let (text, length) = (node.text(), length_of(node));
        let linked: usize = node.find(&["a"]).iter().map(length_of).sum();
        let is_title = length > 10
            && length < 250
            && title.starts_with(&words(&text))
            && words(&text).len() * 2 > title.len();
        let points_away = length < 250
            && !node.has_name("ul")
            && POINTER.is_match(&text)
            && (linked > 0 || length < 100);
        let is_only_a_link = length > 25
            && linked * 10 > length * 9
            && !text.trim().starts_with("http")
            && !node.is("blockquote *, li *");
        if is_title || points_away || is_only_a_link {
            node.remove_from_parent();
        }
    }
}
