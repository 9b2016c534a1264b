//! When a schedule fires, in the computer's local time.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use jiff::civil::{Date, Time};
use jiff::{SignedDuration, Timestamp, ZonedDateTime};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::Error;
use crate::guard::words::pattern;
use crate::text::{shorten, squeeze};

const DAYS: [&str; 7] = [
    "Monday",
    "Tuesday",
    "Wednesday",
    "Thursday",
    "Friday",
    "Saturday",
    "Sunday",
];
const LONGEST_INTERVAL: u32 = 7 * 24 * 60;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum When {
    EveryMinutes(u32),
    /// Monday comes first.
    OnDays([bool; 7], Time),
    /// A month that lacks this day has the run on its last.
    Monthly(i8, Time),
}

impl When {
    /// A time that the clocks skip comes an hour later, and one that they repeat comes once.
    pub fn next_after(self, now: &ZonedDateTime) -> Timestamp {
        let first = |time: Time, fits: &dyn Fn(Date) -> bool| {
            let days = now
                .date()
                .series(jiff::Span::new().days(1))
                .filter(|day| fits(*day));
            let mut moments =
                days.filter_map(|day| now.time_zone().to_timestamp(day.to_datetime(time)).ok());
            moments.find(|moment| *moment > now.timestamp())
        };
        let next = match self {
            Self::EveryMinutes(minutes) => now
                .timestamp()
                .checked_add(SignedDuration::from_mins(minutes.into()))
                .ok(),
            Self::OnDays(days, time) => first(time, &|day| {
                days[day.weekday().to_monday_zero_offset() as usize]
            }),
            Self::Monthly(wanted, time) => {
                first(time, &|day| day.day() == wanted.min(day.days_in_month()))
            }
        };
        next.unwrap_or(Timestamp::MAX)
    }
}

impl FromStr for When {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let words = squeeze(&typed.to_lowercase());
        interval(&words)
            .or_else(|| at_a_time(&words))
            .ok_or_else(|| Error::BadTime(shorten(typed, 80)))
    }
}

fn interval(words: &str) -> Option<When> {
    static INTERVAL: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(?:every ?([0-9]+)? ?(?:(m|mins?|minutes?)|h|hrs?|hours?)|hourly)$")
    });
    let found = INTERVAL.captures(words)?;
    let count = found
        .get(1)
        .map_or(Some(1), |count| count.as_str().parse::<u32>().ok())?;
    let minutes = count.checked_mul(if found.get(2).is_some() { 1 } else { 60 })?;
    (1..=LONGEST_INTERVAL)
        .contains(&minutes)
        .then_some(When::EveryMinutes(minutes))
}

fn at_a_time(words: &str) -> Option<When> {
    // A bare number is a time only after "at", since it could be a day of the month.
    static TIME: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(\bat )?\b([0-9]{1,2})(?:[:.]([0-9]{2}))?(?: ?([ap])m)?\b"));
    let is_a_time =
        |found: &regex::Captures<'_>| [1, 3, 4].iter().any(|part| found.get(*part).is_some());
    let found = TIME.captures_iter(words).find(is_a_time)?;
    let hour = match (
        found[2].parse::<i8>().ok()?,
        found.get(4).map(|half| half.as_str()),
    ) {
        (hour, None) => hour,
        (hour @ 1..=12, Some(half)) => hour % 12 + if half == "p" { 12 } else { 0 },
        _ => return None,
    };
    let minute = found
        .get(3)
        .map_or(Some(0), |minute| minute.as_str().parse().ok())?;
    let time = Time::new(hour, minute, 0, 0).ok()?;

    let rest = words.replacen(&found[0], " ", 1);
    let is_filler =
        |word: &&str| ["", "every", "each", "on", "the", "and", "of", "weekly"].contains(word);
    let mut rest: Vec<_> = rest
        .split([' ', ',', ';', '&'])
        .filter(|word| !is_filler(word))
        .collect();
    if !rest.iter().any(|word| word.starts_with("month")) {
        return days_of(&rest).map(|days| When::OnDays(days, time));
    }
    rest.retain(|word| !["month", "monthly", "day"].contains(word));
    let day = match rest[..] {
        ["first"] => 1,
        ["last"] => 31,
        [day] => day.trim_end_matches(char::is_alphabetic).parse().ok()?,
        _ => return None,
    };
    (1..=31).contains(&day).then_some(When::Monthly(day, time))
}

fn days_of(words: &[&str]) -> Option<[bool; 7]> {
    let index_of = |word: &str| {
        let word = word.trim_end_matches(['s', '.']);
        DAYS.iter()
            .position(|day| word.len() >= 3 && day.to_lowercase().starts_with(word))
    };
    let mut days = [false; 7];
    for word in words {
        let (first, last) = match (word.trim_end_matches('s'), word.split_once(['-', '–'])) {
            ("daily" | "day", _) => (0, 6),
            ("weekday", _) => (0, 4),
            ("weekend", _) => (5, 6),
            (_, Some((first, last))) => (index_of(first)?, index_of(last)?),
            (_, None) => (index_of(word)?, index_of(word)?),
        };
        days.get_mut(first..=last)?.fill(true);
    }
    days.contains(&true).then_some(days)
}

impl fmt::Display for When {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (days, time) = match *self {
            Self::EveryMinutes(1) => return write!(out, "every minute"),
            Self::EveryMinutes(60) => return write!(out, "every hour"),
            Self::EveryMinutes(minutes) if minutes % 60 == 0 => {
                return write!(out, "every {} hours", minutes / 60);
            }
            Self::EveryMinutes(minutes) => return write!(out, "every {minutes} minutes"),
            Self::OnDays([true, true, true, true, true, true, true], time) => {
                ("daily".into(), time)
            }
            Self::OnDays([true, true, true, true, true, false, false], time) => {
                ("on weekdays".into(), time)
            }
            Self::OnDays(days, time) => {
                let names = DAYS
                    .iter()
                    .zip(days)
                    .filter_map(|(name, is_on)| is_on.then_some(*name));
                (format!("every {}", Vec::from_iter(names).join(", ")), time)
            }
            Self::Monthly(31, time) => ("monthly on the last day".into(), time),
            Self::Monthly(day, time) => (format!("monthly on day {day}"), time),
        };
        write!(out, "{days} at {}:{:02}", time.hour(), time.minute())
    }
}

impl TryFrom<String> for When {
    type Error = Error;

    fn try_from(typed: String) -> Result<Self, Error> {
        typed.parse()
    }
}

impl From<When> for String {
    fn from(when: When) -> Self {
        when.to_string()
    }
}

#[cfg(test)]
mod tests {
    use jiff::tz::TimeZone;

    use super::*;

    #[test]
    fn a_schedule_is_read_as_people_write_it_and_reads_back() {
        for (typed, meant) in [
            ("Every 15m", "every 15 minutes"),
            ("hourly", "every hour"),
            ("every 120 minutes", "every 2 hours"),
            ("every day at 9", "daily at 9:00"),
            (" 12:30 AM daily", "daily at 0:30"),
            ("mon-fri 17.45", "on weekdays at 17:45"),
            (
                "Tues and Thursdays, 5pm",
                "every Tuesday, Thursday at 17:00",
            ),
            ("on the 1st of every month at 8", "monthly on day 1 at 8:00"),
            ("monthly on 15 at 8:05", "monthly on day 15 at 8:05"),
            (
                "last day of the month at 23:00",
                "monthly on the last day at 23:00",
            ),
        ] {
            let when: When = typed.parse().unwrap();
            assert_eq!(when.to_string(), meant);
            assert_eq!(meant.parse(), Ok(when));
        }
        for typed in [
            "daily",
            "at 9",
            "every 0 minutes",
            "daily at 25:00",
            "monthly at 9",
            "fri-mon at 9",
            "every 2 days at 9",
            "daily at 9 and 17:00",
        ] {
            assert!(typed.parse::<When>().is_err(), "{typed}");
        }
    }

    #[test]
    fn runs_keep_their_local_time_across_clock_changes_and_short_months() {
        let berlin = TimeZone::posix("CET-1CEST,M3.5.0,M10.5.0/3").unwrap();
        let next_three = |when: &str, from: &str| {
            let mut now = from.parse::<Timestamp>().unwrap();
            [(); 3].map(|()| {
                now = when
                    .parse::<When>()
                    .unwrap()
                    .next_after(&ZonedDateTime::new(now, berlin.clone()));
                now.strftime("%m-%d %H:%M").to_string()
            })
        };
        // These are in UTC. The clocks skip 2:30 on 28 March, and have it twice on 31 October.
        assert_eq!(
            next_three("daily at 2:30", "2027-03-27T00:00Z"),
            ["03-27 01:30", "03-28 01:30", "03-29 00:30"]
        );
        assert_eq!(
            next_three("daily at 2:30", "2027-10-30T00:00Z"),
            ["10-30 00:30", "10-31 00:30", "11-01 01:30"]
        );
        assert_eq!(
            next_three("monthly on 30 at 9:00", "2027-01-01T00:00Z"),
            ["01-30 08:00", "02-28 08:00", "03-30 07:00"]
        );
        assert_eq!(
            next_three("every hour", "2027-10-31T00:00Z"),
            ["10-31 01:00", "10-31 02:00", "10-31 03:00"]
        );
    }
}
