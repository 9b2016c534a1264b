//! Keeps a page's text from running as a formula when a spreadsheet opens a CSV file.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::words::pattern;

const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

/// A signed number as pages write it, with a currency's sign or a percent sign.
static SIGNED_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let digits = r"(?:[0-9]+(?:[.,][0-9]+|[ '\u{a0}\u{202f}][0-9]{3})*|[.,][0-9]+)";
    pattern(&format!(
        r"^[-+]\p{{Sc}}?{digits}(?:[eE][-+]?[0-9]+)?(?:[ \u{{a0}}]?[%\p{{Sc}}])?$"
    ))
});

/// Where a semicolon or a tab separates cells, the text after one starts a cell too.
static INNER_FORMULA: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"([;\t][ "]*)([=@]|[-+][^\s0-9])"#));

/// Puts an apostrophe before whatever could start a formula. A cell that has one stays as it is.
pub fn as_text(cell: &str) -> Cow<'_, str> {
    // Pages draw a negative number with a minus sign that spreadsheets do not know.
    let with_hyphen = cell.strip_prefix('−').map(|rest| format!("-{rest}"));
    if let Some(number) = with_hyphen.filter(|number| SIGNED_NUMBER.is_match(number)) {
        return number.into();
    }
    let is_harmless = cell == "-" || SIGNED_NUMBER.is_match(cell);
    let cell = INNER_FORMULA.replace_all(cell, "$1'$2");
    if cell.trim_start().starts_with(FORMULA_STARTS) && !is_harmless {
        format!("'{cell}").into()
    } else {
        cell
    }
}

#[cfg(test)]
mod tests {
    use super::as_text;

    #[test]
    fn a_formula_becomes_text_and_a_number_stays_one() {
        for number in [
            "-5",
            "-1,234.50",
            "-1 234,5 €",
            "+3.2%",
            "-$12.00",
            "-1e-3",
            "-",
            "a=b",
        ] {
            assert_eq!(as_text(number), number);
        }
        for formula in [
            "=1+1",
            " =A1",
            "-2+3",
            "+49 30 1234",
            "@SUM(A1)",
            "-1+cmd|' /C x'!A0",
            "＝1",
        ] {
            let text = as_text(formula);
            assert_eq!(text, format!("'{formula}"));
            assert_eq!(as_text(&text), text);
        }
        assert_eq!(as_text("−7.5"), "-7.5");
        assert_eq!(as_text("a;=1+1"), "a;'=1+1");
    }
}
