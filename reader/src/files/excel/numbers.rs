//! Writes a cell's number with what its format adds to its meaning: a date, a percentage, a
//! currency or a unit. Nothing is rounded, and dates have the form `YYYY-MM-DD`.

use std::collections::HashMap;

use calamine::{ExcelDateTime, ExcelDateTimeType};

/// Excel allows no longer format.
const LONGEST_CODE: usize = 255;
/// This is the day after 9999-12-31.
const END_OF_DATES: f64 = 2_958_466.0;

/// It has a section each for positive numbers, negative ones and zero, or fewer.
pub struct Format(Vec<Section>);

#[derive(Default)]
struct Section {
    before: String,
    /// The signs that stand for the number, such as `#,##0.00`.
    digits: String,
    after: String,
    is_percentage: bool,
    is_date: bool,
    is_duration: bool,
    /// It has a condition, or text between its digits.
    is_intricate: bool,
}

/// The formats that a workbook names only by number. The currencies among them depend on the
/// reader's region, so they stay plain.
pub fn built_in() -> HashMap<u32, Format> {
    let dates = (14..=22).chain(27..=36).chain([45, 47]).chain(50..=58);
    let others = [(9, "0%"), (10, "0%"), (46, "[h]")];
    let codes = dates.map(|id| (id, "yyyy")).chain(others);
    codes.map(|(id, code)| (id, Format::parse(code))).collect()
}

impl Format {
    pub fn parse(code: &str) -> Self {
        let code: String = code.chars().take(LONGEST_CODE).collect();
        let code = code.replace("General", "#").replace("GENERAL", "#");
        let mut signs = code.chars();
        let mut sections = Vec::new();
        let mut section = Section::default();
        while let Some(sign) = signs.next() {
            let mut up_to =
                |end| -> String { signs.by_ref().take_while(|sign| *sign != end).collect() };
            match sign {
                ';' => sections.push(std::mem::take(&mut section)),
                '"' => section.add_text(&up_to('"')),
                '[' => section.add_bracket(&up_to(']')),
                '\\' => section.add_text(&String::from_iter(signs.next())),
                // These two pad the cell with the sign that follows.
                '_' | '*' => drop(signs.next()),
                sign => section.add_sign(sign),
            }
        }
        sections.push(section);
        Self(sections)
    }

    pub fn write(&self, number: f64, is_1904: bool) -> String {
        let own = self
            .0
            .get(1)
            .filter(|own| number < 0.0 && !own.digits.is_empty());
        let Some(section) = own.or(self.0.first()) else {
            return plain(number);
        };
        if section.is_duration {
            return duration(number);
        }
        if section.is_date {
            return date(number, is_1904);
        }

        let scale = if section.is_percentage { 100.0 } else { 1.0 };
        let digits = plain(number.abs() * scale);
        let sign = if number < 0.0 { "-" } else { "" };
        // A comma at the end shows thousands, so its unit would not fit the whole number.
        let is_scaled = section.digits.ends_with(',');
        if is_scaled || section.is_intricate || section.digits.is_empty() {
            let percent = if section.is_percentage { "%" } else { "" };
            return format!("{sign}{digits}{percent}");
        }

        // Postcodes and the like are stored without their leading zeros.
        let is_padded = section.digits.bytes().all(|digit| digit == b'0') && number.fract() == 0.0;
        let width = if is_padded { section.digits.len() } else { 0 };
        let marks_of_negatives: &[char] = if own.is_some() { &['(', ')', '-'] } else { &[] };
        let before = section.before.replace(marks_of_negatives, "");
        let after = section.after.replace(marks_of_negatives, "");
        format!(
            "{sign}{}{digits:0>width$}{}",
            before.trim_start(),
            after.trim_end()
        )
    }
}

impl Section {
    fn add_text(&mut self, text: &str) {
        if self.digits.is_empty() {
            self.before.push_str(text);
        } else {
            self.after.push_str(text);
        }
    }

    /// Brackets hold a currency, a condition, a unit of elapsed time, or a colour.
    fn add_bracket(&mut self, inside: &str) {
        if let Some(currency) = inside.strip_prefix('$') {
            self.add_text(currency.split('-').next().unwrap_or_default());
        } else if inside.starts_with(['<', '>', '=']) {
            self.is_intricate = true;
        } else if inside.chars().all(|sign| "hmsHMS".contains(sign)) {
            self.is_duration = true;
        }
    }

    fn add_sign(&mut self, sign: char) {
        match sign.to_ascii_lowercase() {
            '0' | '#' | '?' | '.' | ',' => {
                self.is_intricate |= !self.after.is_empty();
                self.digits.push(sign);
            }
            'y' | 'm' | 'd' | 'h' | 's' => self.is_date = true,
            '@' => {}
            _ => {
                self.is_percentage |= sign == '%';
                self.add_text(&sign.to_string());
            }
        }
    }
}

/// Excel shows 15 digits, which hides the errors of binary fractions as in 0.1 + 0.2.
pub fn plain(number: f64) -> String {
    if number.fract() == 0.0 && number.abs() < 1e21 {
        return number.to_string();
    }
    let number: f64 = format!("{number:.14e}").parse().unwrap_or(number);
    if (1e-9..1e21).contains(&number.abs()) {
        number.to_string()
    } else {
        format!("{number:e}")
    }
}

fn date(days: f64, is_1904: bool) -> String {
    date_of(ExcelDateTime::new(
        days,
        ExcelDateTimeType::DateTime,
        is_1904,
    ))
}

pub fn date_of(date: ExcelDateTime) -> String {
    let days = date.as_f64();
    if !(0.0..END_OF_DATES).contains(&days) {
        return plain(days);
    }
    let (year, month, day, hour, minute, second, milli) = date.to_ymd_hms_milli();
    let day = format!("{year:04}-{month:02}-{day:02}");
    let time = clock(hour.into(), minute.into(), second.into(), milli.into());
    if days < 1.0 {
        time
    } else if time == "00:00" {
        day
    } else {
        format!("{day} {time}")
    }
}

pub fn duration(days: f64) -> String {
    let millis = (days.abs() * 86_400_000.0).round() as u64;
    let seconds = millis / 1000;
    let sign = if days < 0.0 { "-" } else { "" };
    let time = clock(
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60,
        millis % 1000,
    );
    format!("{sign}{time}")
}

fn clock(hours: u64, minutes: u64, seconds: u64, millis: u64) -> String {
    match (seconds, millis) {
        (0, 0) => format!("{hours:02}:{minutes:02}"),
        (_, 0) => format!("{hours:02}:{minutes:02}:{seconds:02}"),
        _ => format!("{hours:02}:{minutes:02}:{seconds:02}.{millis:03}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_keeps_what_its_format_says() {
        let cases = [
            ("General", 0.1 + 0.2, "0.3"),
            ("0.0%", 0.07, "7%"),
            ("0%", -0.1234, "-12.34%"),
            ("0\"%\"", 7.0, "7%"),
            (
                "\"$\"#,##0.00_);[Red]\\(\"$\"#,##0.00\\)",
                -1234.5,
                "-$1234.5",
            ),
            ("#,##0.00\\ [$€-407]", 3.0, "3 €"),
            ("0.0 \"days\"", 2.5, "2.5 days"),
            ("00000", 2134.0, "02134"),
            ("#,##0,\"K\"", 12_000.0, "12000"),
            ("0.00E+00", 6.02e23, "6.02e23"),
            ("# ?/?", 1.5, "1.5"),
            ("@", 12.0, "12"),
            ("[$-409]d-mmm-yy;@", 47_514.0, "2030-01-31"),
            ("dd.mm.yyyy hh:mm", 47_514.75, "2030-01-31 18:00"),
            ("h:mm AM/PM", 0.5, "12:00"),
            ("[h]:mm:ss", 1.5, "36:00"),
            ("yyyy", -3.0, "-3"),
        ];
        for (code, number, expected) in cases {
            assert_eq!(Format::parse(code).write(number, false), expected, "{code}");
        }
        assert_eq!(Format::parse("d/m/y").write(46_052.0, true), "2030-01-31");
    }
}
