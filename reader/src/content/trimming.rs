//! Takes from an article or a product what is about it and not in it: comments, reviews, other
//! pages, its title once more, and the lines that only lead elsewhere.

use std::sync::LazyLock;

use regex::Regex;

use super::Hints;
use super::layout::{Block, Layout};
use super::mending::kept_words;
use super::names::Name;
use super::sums::{Sums, ratio};
use super::wording::bare;
use crate::text::pattern;

/// A page is an article where Readability finds this share of what the model chose.
const AGREEMENT: f32 = 0.9;
const WORDS_OF_A_SUBJECT: f32 = 100.;
/// A longer text is a paragraph, and neither a title nor a line such as "Read more".
const LONGEST_LINE: usize = 250;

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

/// On a page that has a subject of its own, comments, reviews and other pages are not content. On
/// one that has little else, they are what it is for.
pub fn leave_out_additions(layout: &Layout<'_>, hints: &Hints, kept: &mut [bool]) {
    let additions: &[Name] = match hints {
        Hints {
            is_thread: true, ..
        } => return,
        Hints {
            is_product: true, ..
        } => &[Name::Review, Name::Comment],
        Hints {
            is_article: true, ..
        }
        | Hints { is_story: true, .. } => &[Name::Comment],
        _ => return,
    };
    // A wrapper around the headline may have any name, such as `has-comments`.
    let headline = layout.headline(&hints.title).unwrap_or(0);
    let all = Sums::of(layout.blocks.iter().map(Block::words));
    let named = layout.inherit((false, false), |index, (is_named, is_added)| {
        let element = &layout.elements[index];
        if element.blocks.contains(&headline) || element.blocks.len() < 2 {
            return (*is_named, *is_added);
        }
        let is_named = *is_named || element.names.has_any(additions);
        let is_related = element.names.has(Name::Related)
            && all.share(&element.blocks) < 0.25
            && element.blocks.len() > 3;
        (
            is_named,
            *is_added || is_related || (is_named && element.alike > 1),
        )
    });

    let blocks = layout.blocks.iter().zip(&*kept);
    let own: Vec<_> = blocks
        .map(|(block, is_kept)| *is_kept && !named[block.holder].1)
        .collect();
    if kept_words(layout, &own).total() >= WORDS_OF_A_SUBJECT {
        kept.copy_from_slice(&own);
    }
}

pub fn is_an_article(
    layout: &Layout<'_>,
    hints: &Hints,
    chosen: &[bool],
    in_article: &[bool],
) -> bool {
    let in_both: Vec<_> = chosen
        .iter()
        .zip(in_article)
        .map(|(one, other)| *one && *other)
        .collect();
    let agreement = ratio(
        kept_words(layout, &in_both).total(),
        kept_words(layout, chosen).total(),
    );
    agreement >= AGREEMENT
        && (hints.is_article || hints.is_story)
        && !hints.is_product
        && !hints.is_thread
        && !hints.is_manual
}

pub fn trim(layout: &Layout<'_>, title: &str, kept: &mut [bool]) {
    let title = bare(title);
    for (block, is_kept) in layout.blocks.iter().zip(kept) {
        // "Click here" and "Sign up" are also steps in a list of instructions.
        let may_go = block.text.len() < LONGEST_LINE
            && !matches!(layout.tag_of(block), "li" | "pre" | "table");
        if *is_kept
            && may_go
            && (is_most_of_title(block, &title) || leads_away(block, layout.tag_of(block)))
        {
            *is_kept = false;
        }
    }
}

fn leads_away(block: &Block<'_>, tag: &str) -> bool {
    let is_a_label = block.text.len() < 100 && !block.wording.ends_a_sentence;
    // A headline of another page is a link that is set in bold or in capitals, and is no sentence.
    let stands_out = block.bold_share() > 0.9 || block.wording.capital_share > 0.6;
    let is_a_teaser = block.link_share() > 0.9
        && stands_out
        && !block.wording.ends_a_sentence
        && block.words() > 5.;
    (is_a_teaser && tag == "p")
        || ((block.linked > 0 || is_a_label) && LEADS_AWAY.is_match(&block.text))
}

/// A page's title often goes on after the headline, with the name of the site.
fn is_most_of_title(block: &Block<'_>, title: &str) -> bool {
    let text = bare(&block.text);
    title.contains(&text) && text.len() * 2 > title.len()
}
