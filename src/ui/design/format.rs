//! How times, counts and lists of facts are written.

use jiff::Timestamp;
use jiff::tz::TimeZone;

/// Gives the time of a moment that is today, and the day of any other.
pub fn time_or_day(milliseconds: i64) -> String {
    let zone = TimeZone::system();
    let today = Timestamp::now().to_zoned_datetime(zone.clone()).date();
    let moment = Timestamp::from_millisecond(milliseconds).unwrap_or_default();
    let moment = moment.to_zoned_datetime(zone);
    let pattern = if moment.date() == today {
        "%H:%M"
    } else {
        "%-d %b"
    };
    moment.strftime(pattern).to_string()
}

pub fn duration(seconds: u64) -> String {
    match seconds {
        0..60 => format!("{seconds} s"),
        60..3_600 => format!("{} min {} s", seconds / 60, seconds % 60),
        _ => format!("{} h {} min", seconds / 3_600, seconds / 60 % 60),
    }
}

/// Gives "1 tab" or "2 tabs", for example.
pub fn counted(count: usize, unit: &str) -> String {
    let plural = if count == 1 { "" } else { "s" };
    format!("{count} {unit}{plural}")
}

/// Joins the parts with dots, and leaves out those that are empty.
pub fn dotted(parts: impl IntoIterator<Item = String>) -> String {
    let parts: Vec<_> = parts.into_iter().filter(|part| !part.is_empty()).collect();
    parts.join(" · ")
}
