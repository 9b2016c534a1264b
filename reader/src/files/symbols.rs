//! Decodes text in the fonts that draw symbols in place of letters. Without this, "5 μg" in the
//! Symbol font would read "5 mg".

use super::Error;
use super::report::{Remark, Report};

/// What the Symbol font draws for the codes from 0x20, and from 0xA1.
const SYMBOL_LOW: &str = " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾\
                          αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼";
const SYMBOL_HIGH: &str = "ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓\
                           ◊⟨®©™∑";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Font {
    #[default]
    Letters,
    Symbol,
    Wingdings,
    /// It draws pictures that we have no table for.
    OtherPictures,
}

impl Font {
    pub fn named(name: &str) -> Self {
        match name {
            "Symbol" => Self::Symbol,
            "Wingdings" => Self::Wingdings,
            "Wingdings 2" | "Wingdings 3" | "Webdings" => Self::OtherPictures,
            _ => Self::Letters,
        }
    }

    /// Returns the HTML for what this font draws for `text`.
    pub fn html(self, text: &str, report: &mut Report) -> Result<String, Error> {
        if self == Self::Letters {
            return report.text(text);
        }
        let mut decoded = String::new();
        for character in text.chars() {
            match self.decode(character) {
                Some(found) => decoded.push(found),
                None => {
                    report.remark(Remark::Symbols);
                    decoded.push_str("[symbol]");
                }
            }
        }
        report.text(&decoded)
    }

    fn decode(self, character: char) -> Option<char> {
        // The codes are stored either as they are, or moved into a range for private use.
        let code @ (0x21..=0xFF | 0xF020..=0xF0FF) = character as usize else {
            return Some(character);
        };
        match self {
            Self::Symbol => symbol(code & 0xFF),
            Self::Wingdings => wingding(code & 0xFF),
            Self::Letters => Some(character),
            Self::OtherPictures => None,
        }
    }
}

fn symbol(code: usize) -> Option<char> {
    match code {
        0x20..=0x7E => SYMBOL_LOW.chars().nth(code - 0x20),
        0xA0 => Some(' '),
        0xA1.. => SYMBOL_HIGH.chars().nth(code - 0xA1),
        _ => None,
    }
}

/// These are the ones that forms and autocorrection use.
fn wingding(code: usize) -> Option<char> {
    Some(match code {
        0x20 => ' ',
        0x4A => '☺',
        0x4C => '☹',
        0x6C | 0x9F | 0xA7 => '•',
        0x6F..=0x72 | 0xA8 => '☐',
        0x78 | 0xFD => '☒',
        0xDF | 0xE7 => '←',
        0xE0 | 0xE8 => '→',
        0xFB => '✗',
        0xFC => '✓',
        0xFE => '☑',
        _ => return None,
    })
}
