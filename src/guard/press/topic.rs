//! What a page says that it is for, by its heading, its title and its address.

use url::Url;

use super::region::{Line, Region, RegionKind};
use super::vocabulary::List;
use crate::guard::words::Plain;

/// A longer heading is an article's, whatever words it has.
const MOST_WORDS: usize = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Topic {
    /// The last step of an order, or a transfer, a top-up or a trade.
    Paying,
    /// Some step of an order.
    Checkout,
    Basket,
    /// What was paid before, or an account's settings.
    Record,
    Other,
}

impl Topic {
    pub fn of(region: &Region) -> Self {
        let mut names = main_headings(&region.lines);
        // A dialog is about something else than the page that it lies over.
        let path = path_of(&region.address);
        if region.kind == RegionKind::Page {
            names.extend(
                region
                    .title
                    .split(['|', '·', '–', '—', ':'])
                    .flat_map(|part| part.split(" - ")),
            );
            names.extend(path.split('/').rev());
        }

        let named = names.into_iter().find_map(Self::named_by);
        match named {
            Some(topic) => topic,
            None if has_ledger(&region.lines) => Self::Record,
            None => Self::Other,
        }
    }

    fn named_by(text: &str) -> Option<Self> {
        let words = Plain::new(text);
        if words.words().count() > MOST_WORDS {
            return None;
        }
        // "Payment history" and "Checkout complete" have the words of other topics too.
        let lists = [
            (List::RecordPage, Self::Record),
            (List::Ledger, Self::Record),
            (List::PayingPage, Self::Paying),
            (List::BasketPage, Self::Basket),
            (List::CheckoutPage, Self::Checkout),
        ];
        lists
            .into_iter()
            .find(|(list, _)| list.is_in(&words))
            .map(|(_, topic)| topic)
    }
}

/// The headings of the highest level, or the first line if there are none.
fn main_headings(lines: &[Line]) -> Vec<&str> {
    let level_of = |line: &Line| match line {
        Line::Heading { level, .. } => Some(*level),
        _ => None,
    };
    let Some(highest) = lines.iter().filter_map(level_of).min() else {
        return lines.iter().take(1).map(Line::text).collect();
    };
    // The first may be the site's name.
    let main = lines.iter().filter(|line| level_of(line) == Some(highest));
    main.take(2).map(Line::text).collect()
}

fn path_of(address: &str) -> String {
    let Ok(url) = Url::parse(address) else {
        return String::new();
    };
    format!("{}/{}", url.path(), url.fragment().unwrap_or_default())
}

fn has_ledger(lines: &[Line]) -> bool {
    lines.iter().any(|line| match line {
        Line::Heading { heading, .. } => List::Ledger.is_in(&Plain::new(heading)),
        _ => false,
    })
}
