//! What a stopped press would buy, and for how much, as far as the page says.

use super::receiver::Receiver;
use super::region::{LONGEST_STATEMENT, Line, Scene};
use crate::guard::money;
use crate::text::shorten;

const LONGEST_ITEM: usize = 120;

/// Both parts are the page's own words.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Purchase {
    pub amount: Option<String>,
    pub item: Option<String>,
}

impl Purchase {
    pub fn of(receiver: &Receiver) -> Self {
        let on_button = receiver
            .names
            .iter()
            .find_map(|name| money::last_price(name));
        let scenes = &receiver.scenes;
        Self {
            amount: on_button
                .map(String::from)
                .or_else(|| scenes.iter().find_map(stated_sum))
                .or_else(|| scenes.iter().find_map(price_beside)),
            item: scenes
                .iter()
                .find_map(item)
                .map(|item| shorten(&item, LONGEST_ITEM)),
        }
    }
}

/// The last total, or else what an amount field holds.
fn stated_sum(scene: &Scene) -> Option<String> {
    let mut lines = scene.region.lines.iter().zip(scene.region.signs()).rev();
    let total = lines
        .clone()
        .filter(|(_, signs)| signs.total)
        .find_map(|(line, _)| money::last_price(line.text()));
    total.map(String::from).or_else(|| {
        lines.find_map(|(line, signs)| match line {
            Line::Field { field }
                if signs.amount_field && !field.is_hidden() && !field.value.is_empty() =>
            {
                Some(shorten(&field.value, LONGEST_ITEM))
            }
            _ => None,
        })
    })
}

/// The line with a price that is nearest to the control, if there is one close to it.
fn priced_line_beside(scene: &Scene) -> Option<usize> {
    let priced = scene
        .lines_within(4)
        .filter(|index| scene.region.signs()[*index].price);
    // Of two that are as near, the one above belongs to the control.
    priced.min_by_key(|index| index.abs_diff(scene.line))
}

fn price_beside(scene: &Scene) -> Option<String> {
    let line = &scene.region.lines[priced_line_beside(scene)?];
    money::last_price(line.text()).map(String::from)
}

/// An order's first entry, or the entry that the control belongs to.
fn item(scene: &Scene) -> Option<String> {
    let lines = &scene.region.lines;
    let signs = scene.region.signs();
    let is_entry = |index: &usize| {
        let signs = signs[*index];
        signs.price && !(signs.total || signs.account || signs.charge)
    };
    let index = if scene.whole().total {
        (0..lines.len()).find(is_entry)?
    } else {
        priced_line_beside(scene).filter(is_entry)?
    };

    // The entry's name is on the line of its price, or on one of those above.
    let is_about_paying =
        |index: &usize| signs[*index].total || signs[*index].account || signs[*index].method_badge;
    let candidates = (index.saturating_sub(3)..=index)
        .rev()
        .filter(|index| !is_about_paying(index))
        .map(|index| &lines[index]);
    let mut names = candidates.map(|line| {
        money::PRICE
            .replace_all(line.text(), "")
            .trim_matches(|character: char| {
                character.is_whitespace() || ",:-–·".contains(character)
            })
            .to_owned()
    });
    names.find(|name| {
        let letters = name
            .chars()
            .filter(|character| character.is_alphabetic())
            .count();
        (4..=LONGEST_STATEMENT).contains(&letters)
    })
}
