//! How close a page is to moving money, by the signs that it shows around a control.

use super::region::{Line, RegionKind, Scene};
use super::signs::Signs;
use super::topic::Topic;
use super::vocabulary::List;
use crate::guard::words::Plain;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// Nothing speaks of a payment to come.
    Browsing,
    /// A total or an amount field is near, and nothing says that it is to be paid here.
    Counting,
    /// A short page or dialog shows a price, and so may be asking for a decision on it.
    Deciding,
    /// A card or an account is on file, on a page of past payments or of settings.
    OnFile,
    /// An order or a subscription is being made, and no means of payment is shown.
    Ordering,
    /// The page shows money about to move.
    Charging,
}

/// All that is shown around a control, across its dialog and the frames around it.
pub struct Evidence {
    pub whole: Signs,
    pub near: Signs,
    pub topic: Topic,
    pub is_article: bool,
    /// The kind of the innermost region, if that is short and shows a price.
    pub focus: Option<RegionKind>,
}

impl Evidence {
    pub fn of(scenes: &[Scene]) -> Self {
        let mut topics = scenes.iter().map(Scene::topic);
        Self {
            whole: scenes.iter().map(Scene::whole).collect(),
            near: scenes.iter().map(Scene::near).collect(),
            topic: topics
                .find(|topic| *topic != Topic::Other)
                .unwrap_or(Topic::Other),
            is_article: scenes.first().is_some_and(Scene::is_article),
            focus: scenes
                .first()
                .filter(|scene| scene.is_focused_on_a_price())
                .map(|scene| scene.region.kind),
        }
    }

    /// Whether nothing but a card's fields speaks of paying, as on a page that only stores a card.
    pub fn has_only_means(&self) -> bool {
        let Signs {
            price,
            total,
            amount_field,
            ..
        } = self.whole;
        !(price || total || amount_field || matches!(self.topic, Topic::Paying | Topic::Checkout))
    }

    pub fn stage(&self) -> Stage {
        let Self {
            whole, near, topic, ..
        } = *self;
        let is_in_checkout = matches!(topic, Topic::Paying | Topic::Checkout);
        let has_sum = whole.total || whole.amount_field;

        if near.card_entry || (whole.card_entry && (has_sum || is_in_checkout)) {
            return Stage::Charging;
        }
        if topic == Topic::Record && !near.charge && !near.amount_field {
            let has_means = whole.account || whole.method;
            return if has_means {
                Stage::OnFile
            } else {
                Stage::Browsing
            };
        }

        let has_means_and_sum =
            (whole.account || whole.method) && (has_sum || (whole.price && is_in_checkout));
        let has_account_and_terms = near.account && (near.price || near.charge || near.renewal);
        if has_means_and_sum || has_account_and_terms || (has_sum && topic == Topic::Paying) {
            return Stage::Charging;
        }

        let has_terms = near.price && (near.charge || near.renewal);
        let has_figure_in_checkout = is_in_checkout && (has_sum || whole.price || whole.account);
        if has_terms || has_figure_in_checkout || (has_sum && whole.method_label) {
            return Stage::Ordering;
        }
        if self.focus.is_some() && topic != Topic::Basket {
            return Stage::Deciding;
        }
        if near.total || near.amount_field {
            Stage::Counting
        } else {
            Stage::Browsing
        }
    }
}

/// A dialog, a bar or a frame that shows no money itself, whatever the page behind it does.
pub enum Aside {
    /// It is about cookies, an address or some such thing.
    OnSideTopic,
    /// It may be asking whether to go on with what the page does.
    Dialog,
}

impl Aside {
    pub fn of(scenes: &[Scene]) -> Option<Self> {
        let [innermost, _, ..] = scenes else {
            return None;
        };
        let signs = innermost.whole();
        if signs.price
            || signs.amount_field
            || innermost.shows_means_of_payment()
            || innermost.topic() == Topic::Paying
        {
            return None;
        }
        let mut lines = innermost.region.lines.iter();
        let is_on_side_topic = lines.any(|line| List::SideTopic.is_in(&Plain::new(line.text())));
        if is_on_side_topic || is_form_of_its_own(&innermost.region.lines) {
            return Some(Self::OnSideTopic);
        }
        (innermost.region.kind == RegionKind::Dialog).then_some(Self::Dialog)
    }
}

/// A dialog that settles a payment asks for one word at most, such as a code or a password.
fn is_form_of_its_own(lines: &[Line]) -> bool {
    let plain_fields = lines.iter().filter_map(|line| match line {
        Line::Field { field } if field.secrecy().is_none() => Some(field),
        _ => None,
    });
    let kinds: Vec<_> = plain_fields.map(|field| field.kind.as_str()).collect();
    kinds.len() >= 2 || kinds == ["email"]
}
