//! Recognises prices and accounts in text by their shape, whatever the language around them.

use std::sync::LazyLock;

use regex::Regex;

use super::words::pattern;

const CURRENCY_CODES: &str = "usd|eur|gbp|chf|jpy|cad|aud|nzd|brl|mxn|ars|clp|cop|inr|cny|rmb|krw|\
    twd|hkd|sgd|thb|idr|myr|vnd|sek|nok|dkk|pln|czk|huf|uah|zar|aed|sar|ils|btc|eth|usdt|usdc|kr";
const SPACE: &str = "[ \u{a0}\u{202f}]";
const AMOUNT: &str = r"[0-9]+(?:[.,'’][0-9]+|[ \u{a0}\u{202f}][0-9]{3}(?-u:\b))*(?:[.,]-)?";

pub static PRICE: LazyLock<Regex> = LazyLock::new(|| {
    let before = format!(
        r"(?:(?-u:\b)(?:r|us|nt|hk|a|c|s|nz))?\p{{Sc}}|(?-u:\b)(?:{CURRENCY_CODES}|rs|rp|rm)\.?"
    );
    // In "2 $12" the sign belongs to the second number, so signs that stand first are left out.
    let after = format!(
        r"[\p{{Sc}}--[$£₹]]|(?:{CURRENCY_CODES}|euros?|dollars?|lei|tl)(?-u:\b)|zł|k[čc]|руб|грн|лв|円|元|원"
    );
    pattern(&format!(
        r"(?i)(?:{before}){SPACE}?{AMOUNT}|{AMOUNT}{SPACE}?(?:{after})|[0-9]+,[0-9][0-9]{SPACE}?\$"
    ))
});
static CURRENCY: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r"(?i)\p{{Sc}}|(?-u:\b)(?:{CURRENCY_CODES})(?-u:\b)"
    ))
});
static DECIMAL: LazyLock<Regex> = LazyLock::new(|| pattern(r"[0-9][.,][0-9][0-9](?:[^0-9.,%]|$)"));
static ACCOUNT_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let dots = r"[•●∙·*＊∗⁕]";
    let kinds = "visa|master ?card|maestro|amex|american express|discover|jcb|unionpay|diners|\
        (?:debit|credit|bank) card|checking|savings";
    // Four bare digits after a brand may also be a year, as in "Visa 2025 rules".
    let no_year = "(?:[03-9][0-9]{3}|1[0-8][0-9]{2}|2[1-9][0-9]{2})";
    let shapes = [
        format!(r"(?:{dots} ?){{2,}}[ -]?[0-9]{{4}}"),
        format!(r"{dots}{{4}} ?[0-9]{{2,3}}"),
        r"x{4}[ -]?[0-9]{4}".into(),
        format!(
            r"(?:(?-u:\b)(?:{kinds}|card)(?: debit| credit)?|[卡ド드]) ?(?:[-–(（#x…*•·]|\.\.+) ?[0-9]{{4}}"
        ),
        format!(r"(?-u:\b)(?:{kinds}) {no_year}(?: ?[^0-9 ]+.*)?$"),
        // This is a British sort code with its account number.
        r"[0-9][0-9]-[0-9][0-9]-[0-9][0-9],? [0-9]{8}".into(),
    ];
    let wallet = r"0x[0-9a-f]{2,6}(?:…|\.\.\.)[0-9a-f]{4}|^(?:0x[0-9a-f]{40}|bc1[0-9a-z]{20,})$";
    pattern(&format!(
        r"(?i)(?:{})(?:[^0-9]|$)|{wallet}",
        shapes.join("|")
    ))
});
static IBAN: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u:\b)[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?(?-u:\b)")
});

/// The last price in the text, as it is written there.
pub fn last_price(text: &str) -> Option<&str> {
    PRICE.find_iter(text).last().map(|found| found.as_str())
}

/// A price's value in hundredths. One or two digits after the last separator are a fraction.
pub fn hundredths(price: &str) -> Option<u64> {
    let figures = price.trim_matches(|character: char| !character.is_ascii_digit());
    let (whole, fraction) = match figures.rsplit_once(['.', ',']) {
        Some((whole, fraction)) if fraction.len() <= 2 => (whole, fraction),
        _ => (figures, ""),
    };
    let whole: String = whole.chars().filter(char::is_ascii_digit).collect();
    format!("{whole}{fraction:0<2}").parse().ok()
}

pub fn names_a_currency(text: &str) -> bool {
    CURRENCY.is_match(text)
}

/// Whether the text has a number with two decimals, as an amount without its currency has.
pub fn has_decimal_amount(text: &str) -> bool {
    DECIMAL.is_match(text)
}

/// Whether the text shows a masked card, account or wallet, or an IBAN.
pub fn shows_an_account(text: &str) -> bool {
    ACCOUNT_NUMBER.is_match(text) || IBAN.find_iter(text).any(|found| is_iban(found.as_str()))
}

/// ISO 13616: with its first four characters moved to the end, an IBAN leaves 1 when divided by 97.
fn is_iban(text: &str) -> bool {
    let mut values: Vec<_> = text
        .chars()
        .filter_map(|character| character.to_digit(36))
        .collect();
    values.rotate_left(4);
    let remainder = values.iter().fold(0, |remainder, value| {
        let shift = if *value < 10 { 10 } else { 100 };
        (remainder * shift + value) % 97
    });
    remainder == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prices_are_read_as_each_country_writes_them() {
        for (text, value) in [
            ("Total: $1,299.50", 129_950),
            ("2 $12", 1_200),
            ("Summe 1.299,5 €", 129_950),
            ("Razem 1\u{a0}299,00 zł", 129_900),
            ("Att betala 249,- kr", 24_900),
            ("合計 12,000円", 1_200_000),
            ("Rs. 1,00,000", 10_000_000),
            ("CHF 1'200.05", 120_005),
            ("Total 18,40 $", 1_840),
        ] {
            assert_eq!(last_price(text).and_then(hundredths), Some(value), "{text}");
        }
        for text in ["350 ml", "5 krowns", "hours 12", "$HOME", "1,200 ft"] {
            assert_eq!(last_price(text), None, "{text}");
        }
    }

    #[test]
    fn accounts_are_known_by_their_shape() {
        for text in [
            "Visa •••• 4242",
            "Checking ••1234",
            "**** **** **** 1881",
            "XXXX-XXXX-XXXX-0005",
            "Mastercard (4444)",
            "Amex …0005",
            "your saved Visa 4242.",
            "Checking x6621",
            "储蓄卡(8821)",
            "NL91 ABNA 0417 1643 00",
            "0x71C7…976F",
        ] {
            assert!(shows_an_account(text), "{text}");
        }
        for text in [
            "We take Visa",
            "Visa 2025 rules",
            "Graphics Card RX9070",
            "Graphics card 4060 Ti",
            "Test card 4242 4242 4242 4242",
            "· 2024",
            "NL91 ABNA 0417 1643 01",
            "*** 5 stars",
        ] {
            assert!(!shows_an_account(text), "{text}");
        }
    }
}
