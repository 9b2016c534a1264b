//! Dates that are named in words, such as `last month` or `today:%d.%m.%Y`.

use jiff::ToSpan;
use jiff::civil::Date;

use crate::text::squeeze;

/// The ways in which forms take a date. The first of each list is the usual one.
const DAY_FORMATS: &[&str] = &[
    "%Y-%m-%d",
    "%d.%m.%Y",
    "%d/%m/%Y",
    "%m/%d/%Y",
    "%Y/%m/%d",
    "%d-%m-%Y",
    "%-d %B %Y",
    "%B %-d, %Y",
    "%-d %b %Y",
    "%b %-d, %Y",
];
const MONTH_FORMATS: &[&str] = &["%Y-%m", "%B %Y", "%b %Y", "%m/%Y", "%m.%Y", "%B"];
const YEAR_FORMATS: &[&str] = &["%Y"];

/// Gives the date that the words name, and the formats that fit it.
pub fn named(words: &str, today: Date) -> Option<(Date, &'static [&'static str])> {
    let words = squeeze(&words.to_lowercase().replace('_', " "));
    let month = |which: &str| {
        today
            .first_of_month()
            .checked_add(offset(which)?.months())
            .ok()
    };
    let day = |date: Option<Date>| Some((date?, DAY_FORMATS));
    match Vec::from_iter(words.split(' '))[..] {
        ["today"] => day(Some(today)),
        ["yesterday"] => day(today.yesterday().ok()),
        ["tomorrow"] => day(today.tomorrow().ok()),
        [count, "day" | "days", "ago"] => day(today
            .checked_sub(i32::from(count.parse::<u16>().ok()?).days())
            .ok()),
        ["in", count, "day" | "days"] => day(today
            .checked_add(i32::from(count.parse::<u16>().ok()?).days())
            .ok()),
        ["start", "of", which, "month"] => day(month(which)),
        ["end", "of", which, "month"] => day(month(which).map(Date::last_of_month)),
        [which, "month"] => Some((month(which)?, MONTH_FORMATS)),
        [which, "year"] => Some((
            today.checked_add(offset(which)?.years()).ok()?,
            YEAR_FORMATS,
        )),
        _ => None,
    }
}

fn offset(which: &str) -> Option<i32> {
    match which {
        "last" => Some(-1),
        "this" => Some(0),
        "next" => Some(1),
        _ => None,
    }
}

/// Writes the date that these words name. A format may follow them after a colon.
pub fn write(expression: &str, today: Date) -> Option<String> {
    let (words, format) = expression.split_once(':').unwrap_or((expression, ""));
    let (date, formats) = named(words, today)?;
    let format = if format.is_empty() {
        formats[0]
    } else {
        format.trim()
    };
    jiff::fmt::strtime::format(format, date).ok()
}

#[cfg(test)]
#[test]
fn dates_are_right_at_the_ends_of_months_and_years() {
    let on = |month, day, words| write(words, jiff::civil::date(2028, month, day));
    assert_eq!(on(3, 31, "End of last month").unwrap(), "2028-02-29");
    assert_eq!(on(1, 1, "last_month:%B %Y").unwrap(), "December 2027");
    assert_eq!(on(1, 3, "7 days ago: %d.%m.%Y").unwrap(), "27.12.2027");
    assert_eq!(on(2, 29, "next year").unwrap(), "2029");
    assert_eq!(on(1, 1, "today:%H"), None);
    assert_eq!(on(1, 1, "some day"), None);
}
