//! Finds the signs of payment in a region's lines. Shapes come first, since they need no language.

use std::sync::LazyLock;

use regex::Regex;

use super::region::{LONGEST_STATEMENT, Line};
use super::vocabulary::List;
use crate::guard::fields::{self, Field, Secrecy};
use crate::guard::money;
use crate::guard::words::{PRICE_MARK, Plain, pattern};

/// The words before a total or a means of payment are no longer than this.
const LONGEST_CAPTION: usize = 80;
/// A total is looked for among this many of the last prices.
const LAST_PRICES: usize = 3;

/// Payment services name the frames that hold their fields with these.
static CARD_FRAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        "(?i)(?:payment|card)[ _-]?(?:input|fields?|form|frame|element|details)|hosted[ _-]?fields?|secure[d ]*(?:payment|card|field)",
    )
});
static PROVIDER_FRAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?i)stripe\.|paypal\.|braintree|adyen|klarna|checkout\.com|squareup|squarecdn|mollie\.|worldpay|recurly|chargebee|paddle\.|razorpay|authorize\.net|cybersource|mercadopago|pay\.google|shopifyinc|shopifycs",
    )
});
/// The same services put buttons and advertising on the pages of products, in frames like these.
static PROMOTION_FRAME: LazyLock<Regex> = LazyLock::new(|| {
    pattern("(?i)button|messag|express|badge|banner|placement|pricing|credit-presentment")
});

/// What one line shows, or any of several.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Signs {
    /// A price that is not an account's balance.
    pub price: bool,
    pub total: bool,
    /// A few words and then one price, as in a line of a bill, or a field that names its currency.
    pub named_sum: bool,
    pub amount_field: bool,
    /// A masked card or account, an IBAN, or a wallet's balance.
    pub account: bool,
    /// Words such as "Payment method".
    pub method_label: bool,
    /// A way of paying that is chosen, or a payment service's frame.
    pub method: bool,
    /// A line that does little else than name a way of paying, as a wallet's badge does.
    pub method_badge: bool,
    /// Fields for a card, or a frame that is named as holding them.
    pub card_entry: bool,
    /// Words that say that money is about to be taken.
    pub charge: bool,
    pub renewal: bool,
    /// A field or a choice, which shows that the page still asks for something.
    pub input: bool,
}

impl FromIterator<Signs> for Signs {
    fn from_iter<I: IntoIterator<Item = Signs>>(all: I) -> Self {
        all.into_iter().fold(Self::default(), |one, other| Self {
            price: one.price || other.price,
            total: one.total || other.total,
            named_sum: one.named_sum || other.named_sum,
            amount_field: one.amount_field || other.amount_field,
            account: one.account || other.account,
            method_label: one.method_label || other.method_label,
            method: one.method || other.method,
            method_badge: one.method_badge || other.method_badge,
            card_entry: one.card_entry || other.card_entry,
            charge: one.charge || other.charge,
            renewal: one.renewal || other.renewal,
            input: one.input || other.input,
        })
    }
}

pub fn of_lines(lines: &[Line]) -> Vec<Signs> {
    let mut all: Vec<_> = (0..lines.len())
        .map(|index| by_shape(lines, index))
        .collect();
    // Most pages show no money at all, and comparing their words would only take time.
    let has_figures = lines
        .iter()
        .any(|line| money::has_decimal_amount(line.text()));
    let shows_money = all
        .iter()
        .any(|signs| signs.price || signs.amount_field || signs.account);
    if shows_money || has_figures {
        for index in 0..lines.len() {
            add_words(lines, index, &mut all);
        }
        if let Some(index) = line_that_sums_others(lines) {
            all[index].total = true;
        }
    }
    all
}

fn by_shape(lines: &[Line], index: usize) -> Signs {
    match &lines[index] {
        Line::Field { field } => {
            let before = index
                .checked_sub(1)
                .map_or("", |before| lines[before].text());
            of_field(field, before)
        }
        Line::Frame { frame, .. } => of_frame(frame),
        line => Signs {
            price: money::PRICE.is_match(line.text()),
            account: is_statement(line.text()) && money::shows_an_account(line.text()),
            input: matches!(line, Line::Chosen { .. }),
            ..Signs::default()
        },
    }
}

fn is_statement(text: &str) -> bool {
    text.chars().count() <= LONGEST_STATEMENT
}

/// `before` is the text that stands before the field, which is often a label without the markup.
fn of_field(field: &Field, before: &str) -> Signs {
    let caption = if before.chars().count() <= LONGEST_CAPTION {
        before
    } else {
        ""
    };
    let names: Vec<_> = field
        .hints
        .split(" | ")
        .chain([caption])
        .map(Plain::new)
        .collect();
    let is_named = |list: List| names.iter().any(|name| list.is_in(name));

    let takes_figures = matches!(field.kind.as_str(), "text" | "number" | "tel" | "range");
    let follows_currency = money::names_a_currency(caption) && money::last_price(caption).is_none();
    let names_currency = follows_currency || money::names_a_currency(&field.hints);
    let is_for_money = is_named(List::Amount)
        || names_currency
        || field.autocomplete.contains("transaction-amount");
    Signs {
        named_sum: names_currency,
        card_entry: asks_for_a_card(field),
        amount_field: takes_figures && is_for_money && !is_named(List::OtherAmount),
        account: field.is_for_a_card()
            || money::shows_an_account(&field.value)
            || is_named(List::Account),
        input: field.kind != "search" && !is_named(List::Coupon),
        ..Signs::default()
    }
}

/// A card number that was put into some other field does not make that a card's.
fn asks_for_a_card(field: &Field) -> bool {
    // A "security code" may also be one for signing in, and only these names are surely a card's.
    let is_cvc = |word: &str| matches!(word, "cvc" | "cvv" | "cvv2" | "cvc2");
    field.secrecy() == Some(Secrecy::CardNumber)
        || field.autocomplete.contains("cc-exp")
        || field.autocomplete.contains("cc-csc")
        || Plain::new(&field.hints).words().any(is_cvc)
}

fn of_frame(description: &str) -> Signs {
    if PROMOTION_FRAME.is_match(description) {
        return Signs::default();
    }
    let is_named_for_a_card = fields::secrecy_named(description) == Some(Secrecy::CardNumber);
    Signs {
        card_entry: is_named_for_a_card || CARD_FRAME.is_match(description),
        method: PROVIDER_FRAME.is_match(description),
        ..Signs::default()
    }
}

fn add_words(lines: &[Line], index: usize, all: &mut [Signs]) {
    let text = lines[index].text();
    if text.is_empty() {
        return;
    }
    let words = Plain::new(text);
    all[index].named_sum = all[index].price && is_named_sum(lines, index, &words);
    // The terms under a button may be a whole paragraph.
    all[index].charge = List::Charge.is_in(&words);
    all[index].renewal = List::Renewal.is_in(&words);
    if !is_statement(text) {
        return;
    }
    all[index].account |= List::Account.is_in(&words) && text.contains(char::is_numeric);
    all[index].account |= List::OnFile.is_in(&words);
    if text.chars().count() > LONGEST_CAPTION {
        return;
    }

    let figure = line_of_figure(lines, index);
    if List::Balance.is_in(&words) {
        all[index].account |= figure.is_some() || List::Method.is_in(&words);
        // In "$5 from your wallet" the figure is a price, and not the balance.
        if let Some(figure) = figure
            && List::Balance.phrases().start(&words)
        {
            all[figure].price = false;
        }
    } else if let Some(figure) = figure
        && List::Total.is_in(&words)
        && !List::OtherTotal.is_in(&words)
    {
        all[index].total = true;
        all[figure].total = true;
    }

    all[index].method_label = List::MethodLabel.is_in(&words);
    let is_labelled = all[index.saturating_sub(2)..=index]
        .iter()
        .any(|signs| signs.method_label);
    let is_chosen = matches!(lines[index], Line::Chosen { .. });
    let names_method = List::Method.is_in(&words);
    all[index].method = names_method && (is_labelled || is_chosen);
    all[index].method_badge =
        names_method && !all[index].price && (words.is_short(3) || text.contains('@'));
}

/// The name may have a line of its own.
fn is_named_sum(lines: &[Line], index: usize, words: &Plain) -> bool {
    const MOST_WORDS: usize = 6;
    let prices = words.words().filter(|word| *word == PRICE_MARK).count();
    let is_name = |line: &Line| matches!(line, Line::Text(text) if !text.contains(char::is_numeric) && Plain::new(text).is_short(MOST_WORDS));
    let has_name = words.words().count() > 1 || lines[..index].last().is_some_and(is_name);
    prices == 1
        && has_name
        && words.is_short(MOST_WORDS)
        && words.words().last() == Some(PRICE_MARK)
}

/// The line that has the amount for a caption: its own, or the next if that has little else.
fn line_of_figure(lines: &[Line], caption: usize) -> Option<usize> {
    const LONGEST_FIGURE: usize = 30;
    let has_figure = |text: &str| money::PRICE.is_match(text) || money::has_decimal_amount(text);
    if has_figure(lines[caption].text()) {
        return Some(caption);
    }
    // A currency's code or a note on tax may stand between the two.
    (caption + 1..lines.len().min(caption + 3))
        .take_while(|index| lines[*index].text().chars().count() <= LONGEST_FIGURE)
        .find(|index| has_figure(lines[*index].text()))
}

/// A total shows itself in any language, as the sum of the prices just before it.
fn line_that_sums_others(lines: &[Line]) -> Option<usize> {
    let price_in = |(index, line): (usize, &Line)| {
        let text = Some(line.text()).filter(|text| is_statement(text))?;
        Some((index, money::hundredths(money::last_price(text)?)?))
    };
    let prices: Vec<_> = lines.iter().enumerate().filter_map(price_in).collect();

    for last in (0..prices.len()).rev().take(LAST_PRICES) {
        let (line, total) = prices[last];
        let mut sum = 0_u64;
        for (count, (_, price)) in (1..).zip(prices[..last].iter().rev()) {
            sum = sum.saturating_add(*price);
            if sum == total && total > 0 && count >= 2 {
                return Some(line);
            }
        }
    }
    None
}
