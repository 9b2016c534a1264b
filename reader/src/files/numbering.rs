//! Counts the items of lists. Documents store only how to count, yet their text cites the numbers.

use super::markup::Marker;

/// OpenDocument has ten levels, and Office has nine.
pub const LEVELS: usize = 10;
/// This is longer than any real label, and keeps one from being repeated at great cost.
const LONGEST_TEMPLATE: usize = 60;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Digits {
    #[default]
    Bullet,
    Arabic,
    /// Numbers below ten begin with a zero.
    Padded,
    LowerLetter,
    UpperLetter,
    LowerRoman,
    UpperRoman,
    Hidden,
}

/// How one level of a list is numbered.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Level {
    digits: Digits,
    pub start: u32,
    template: String,
    /// The numbers of higher levels are shown as Arabic too, so that "II" is followed by "2.1".
    pub is_all_arabic: bool,
}

/// The latest number on each level of one list.
#[derive(Debug, Clone, Copy, Default)]
pub struct Counter([Option<u32>; LEVELS]);

impl Level {
    /// In the template, `%1` stands for the first level's number, and so on, as in `%1.%2)`.
    pub fn new(digits: Digits, start: u32, template: &str) -> Self {
        Self {
            digits,
            start,
            template: template.chars().take(LONGEST_TEMPLATE).collect(),
            is_all_arabic: false,
        }
    }
}

impl Counter {
    /// Counts an item, and returns its marker. `restart` sets its number outright.
    pub fn next(&mut self, levels: &[Level], depth: usize, restart: Option<u32>) -> Marker {
        let Some(level) = levels.get(depth).filter(|_| depth < LEVELS) else {
            return Marker::Bullet;
        };
        let following = self.0[depth].map(|latest| latest.saturating_add(1));
        self.0[depth] = restart.or(following).or(Some(level.start));
        self.0[depth + 1..].fill(None);
        if level.digits == Digits::Bullet {
            return Marker::Bullet;
        }

        let mut label = level.template.clone();
        for (index, shown) in levels[..=depth].iter().enumerate().rev() {
            let number = *self.0[index].get_or_insert(shown.start);
            let digits = if level.is_all_arabic && index < depth {
                Digits::Arabic
            } else {
                shown.digits
            };
            label = label.replace(&format!("%{}", index + 1), &digits.write(number));
        }
        Marker::Label(label.trim().into())
    }
}

impl Digits {
    pub fn write(self, number: u32) -> String {
        match (self, number) {
            (Self::Bullet | Self::Hidden, _) => String::new(),
            (Self::Padded, _) => format!("{number:02}"),
            (Self::LowerLetter, 1..=780) => letters(number),
            (Self::UpperLetter, 1..=780) => letters(number).to_uppercase(),
            (Self::LowerRoman, 1..=3999) => roman(number),
            (Self::UpperRoman, 1..=3999) => roman(number).to_uppercase(),
            _ => number.to_string(),
        }
    }
}

/// After "z" come "aa" and "bb".
fn letters(number: u32) -> String {
    let letter = char::from(b'a' + ((number - 1) % 26) as u8);
    letter.to_string().repeat(number.div_ceil(26) as usize)
}

fn roman(mut number: u32) -> String {
    let values = [1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1];
    let numerals = "m cm d cd c xc l xl x ix v iv i".split(' ');
    let mut text = String::new();
    for (value, numeral) in values.into_iter().zip(numerals) {
        text += &numeral.repeat((number / value) as usize);
        number %= value;
    }
    text
}
