//! Puts words in place of the icons that say something: a tick in a table of plans, a cross before
//! a feature, the stars of a rating.

use dom_query::{Document as Dom, Element, NodeRef};

use crate::markup::{attribute, elements_where, is_longer_than};
use crate::text::{shorten, squeeze};

/// No person sees an icon's words, so they may be no longer than a label for screen readers.
const LONGEST_WORDS: usize = 40;
const LONGEST_DRAWING: usize = 800;
/// A drawing with fewer labels is a logo.
const FEWEST_LABELS: usize = 4;
const NUMBERS: [&str; 6] = ["zero", "one", "two", "three", "four", "five"];
const YES: [&str; 6] = ["check", "checkmark", "tick", "done", "yes", "included"];
const NO: [&str; 8] = [
    "times", "xmark", "cross", "close", "x", "no", "cancel", "clear",
];

/// Where an icon stands.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Cell,
    Item,
    Elsewhere,
}

pub fn put_in_words(page: &Dom) {
    for icon in &elements_where(page, has_an_icon_font) {
        if !is_longer_than(icon, LONGEST_WORDS) {
            let name = squeeze(&icon.text());
            icon.remove_children();
            icon.set_attr("data-icon", &name);
            icon.rename("i");
        }
    }
    for cell in &elements_where(page, |tag, _| tag == "td") {
        let is_bare = || !is_longer_than(cell, 0) && cell.descendants_it().count() <= 1;
        if let Some(words) = given_words(cell).filter(|_| is_bare()) {
            cell.set_text(words);
        }
    }
    let is_a_rating = |_: &str, element: &Element| {
        let classes = attribute(element, "class");
        classes.contains("rating") || classes.contains("stars")
    };
    for rating in elements_where(page, is_a_rating) {
        if let Some(stars) = stars_in_class(&rating) {
            rating.prepend_child(&rating.tree.new_text(format!(" Stars: {stars}. ")));
        }
    }
    for icon in &elements_where(page, may_be_an_icon) {
        if let Some(words) = words_for(icon) {
            icon.replace_with(&icon.tree.new_text(format!(" {words} ")));
        }
    }
}

/// Such a font draws a word such as `check` as an icon.
fn has_an_icon_font(tag: &str, element: &Element) -> bool {
    let classes = attribute(element, "class");
    tag == "mat-icon" || classes.contains("material-icons") || classes.contains("material-symbols")
}

fn may_be_an_icon(tag: &str, element: &Element) -> bool {
    match tag {
        "svg" | "i" | "img" | "span" => true,
        "input" => matches!(attribute(element, "type"), "checkbox" | "radio"),
        _ => attribute(element, "role") == "img",
    }
}

fn words_for(icon: &NodeRef<'_>) -> Option<String> {
    let tag = icon.node_name()?;
    // A span with elements in it is only a wrapper.
    let is_a_wrapper = &*tag == "span" && icon.first_child().is_some() && !icon.has_attr("role");
    if is_a_wrapper || (&*tag != "svg" && is_longer_than(icon, 0)) {
        return None;
    }
    if &*tag == "img" && icon.attr("alt").is_some_and(|words| is_an_emoji(&words)) {
        return given_words(icon);
    }
    let (setting, holder) = setting_of(icon)?;
    if &*tag == "svg"
        && let Some(words) = words_in_drawing(icon)
    {
        return Some(words);
    }
    match (&*tag, setting) {
        ("input", Setting::Elsewhere) => None,
        ("input", _) => Some(
            if icon.has_attr("checked") {
                "[x]"
            } else {
                "[ ]"
            }
            .into(),
        ),
        // The writer gives a picture's own words.
        ("img", Setting::Cell) if icon.attr_or("alt", "").trim().is_empty() => {
            given_words(icon).or_else(|| sign_in_names(icon))
        }
        ("img", _) => None,
        (_, Setting::Cell) if has_a_label(&holder) => None,
        (_, Setting::Cell) => {
            let wrapper = icon.parent().filter(|parent| !has_text(parent));
            let words = given_words(icon).or_else(|| given_words(&wrapper?));
            words
                .or_else(|| sign_in_names(icon))
                .or_else(|| (is_drawn(icon) && !has_text(&holder)).then(|| "(icon)".into()))
        }
        (_, Setting::Item) => sign_in_names(icon).or_else(|| rating(icon)),
        (_, Setting::Elsewhere) => rating(icon),
    }
}

/// An empty span may be anything.
fn is_drawn(icon: &NodeRef<'_>) -> bool {
    !icon.has_name("span") || icon.class().is_some_and(|class| class.contains("icon"))
}

/// The labels in a diagram, in the order of its markup.
fn words_in_drawing(drawing: &NodeRef<'_>) -> Option<String> {
    let labels = drawing
        .descendants_it()
        .filter(|inner| inner.has_name("text"));
    let labels: Vec<_> = labels.map(|label| squeeze(&label.text())).collect();
    let words = shorten(&labels.join(", "), LONGEST_DRAWING);
    (labels.len() >= FEWEST_LABELS).then(|| format!("(A drawing, with the words: {words})"))
}

/// Stars that a style sheet colours have their number in a class, such as `stars-4` or
/// `star-rating Four`.
fn stars_in_class(element: &NodeRef<'_>) -> Option<usize> {
    let classes = element.class()?.to_lowercase();
    classes.split_ascii_whitespace().find_map(|class| {
        let digit = ["stars-", "rating-"]
            .iter()
            .find_map(|start| class.strip_prefix(start)?.parse().ok());
        let word = || NUMBERS.iter().position(|number| *number == class);
        digit.or_else(word).filter(|stars| *stars < NUMBERS.len())
    })
}

/// An icon in a button or a link is a control's, and gives `None`, unless it is in a cell.
fn setting_of<'a>(icon: &NodeRef<'a>) -> Option<(Setting, NodeRef<'a>)> {
    let mut is_in_a_link = false;
    for outer in icon.ancestors_it(Some(4)) {
        match &*outer.node_name().unwrap_or_default() {
            "button" | "label" | "svg" => return None,
            "a" => is_in_a_link = true,
            "th" if has_text(&outer) => return None,
            "td" | "th" => return Some((Setting::Cell, outer)),
            "li" if !is_in_a_link => return Some((Setting::Item, outer)),
            _ => {}
        }
    }
    (!is_in_a_link).then_some((Setting::Elsewhere, *icon))
}

/// Whether it has text of its own, besides the titles of its icons.
fn has_text(element: &NodeRef<'_>) -> bool {
    element
        .children_it(false)
        .any(|child| child.is_nonempty_text() || (!child.has_name("svg") && has_text(&child)))
}

/// A label for screen readers says what the icon beside it does.
fn has_a_label(cell: &NodeRef<'_>) -> bool {
    cell.descendants_it()
        .take(20)
        .any(|node| node.has_attr(super::unseen::LABEL))
}

fn given_words(icon: &NodeRef<'_>) -> Option<String> {
    let title = || {
        icon.children_it(false)
            .find(|child| child.has_name("title"))
            .map(|title| title.text())
    };
    let in_attributes = ["alt", "aria-label", "title"]
        .into_iter()
        .filter_map(|name| icon.attr(name));
    let mut given = in_attributes.chain(title()).map(|words| squeeze(&words));
    given.find(|words| (1..=LONGEST_WORDS).contains(&words.len()))
}

/// Stars whose words have a number, such as "4.5 out of 5".
fn rating(icon: &NodeRef<'_>) -> Option<String> {
    let is_a_picture = icon.attr("role").is_some_and(|role| &*role == "img");
    given_words(icon)
        .filter(|words| is_a_picture && words.contains(|sign: char| sign.is_ascii_digit()))
}

fn is_an_emoji(words: &str) -> bool {
    let is_pictorial = |sign: char| !sign.is_ascii() && !sign.is_alphanumeric();
    !words.is_empty() && words.len() <= LONGEST_WORDS && words.chars().all(is_pictorial)
}

/// A tick or a cross, where the icon's class or file is named as one.
fn sign_in_names(icon: &NodeRef<'_>) -> Option<String> {
    let symbol = icon
        .first_element_child()
        .and_then(|inner| inner.attr("href"));
    let file = icon
        .attr("src")
        .and_then(|address| Some(address.rsplit('/').next()?.into()));
    let names = [icon.class(), icon.attr("data-icon"), symbol, file]
        .into_iter()
        .flatten();
    let sign_for = |name: &str| {
        let words: Vec<_> = name.split(['-', '_', '.', '#']).collect();
        // In a class such as `no-wrap` or `space-x-2`, these words mean something else.
        let is_no = |word: &&str| {
            NO.contains(word)
                && (word.len() > 2 || words.last() == Some(word) || words.contains(&"circle"))
        };
        if words.iter().any(|word| YES.contains(word)) {
            Some("✓")
        } else {
            words.iter().any(is_no).then_some("✗")
        }
    };
    let mut signs = names.filter_map(|names| {
        names
            .to_lowercase()
            .split_ascii_whitespace()
            .find_map(sign_for)
    });
    signs.next().map(String::from)
}
