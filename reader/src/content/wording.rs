//! What a block's text looks like, whatever it is about.

/// Words that the frame of a site uses, and its content seldom does.
#[rustfmt::skip]
fn is_of_the_frame(word: &str) -> bool {
    matches!(
        word,
        "cookie" | "cookies" | "privacy" | "policy" | "terms" | "rights" | "reserved" | "copyright"
            | "subscribe" | "newsletter" | "unsubscribe" | "inbox" | "sign" | "login" | "log"
            | "register" | "account" | "password" | "javascript" | "browser" | "cart" | "checkout"
            | "share" | "facebook" | "twitter" | "linkedin" | "instagram" | "reply" | "quote"
            | "report" | "joined" | "posts" | "messages" | "click" | "menu" | "close" | "loading"
            | "related" | "also" | "advertisement" | "helpful" | "shipping" | "contact" | "email"
            | "search" | "view" | "read" | "more" | "add" | "sort" | "filter"
    )
}

#[derive(Clone, Copy, Default)]
pub struct Wording {
    /// In a script that has no spaces, two characters count as a word.
    pub words: f32,
    pub frame_words: f32,
    pub sentence_marks: f32,
    pub ends_a_sentence: bool,
    pub digit_share: f32,
    pub capital_share: f32,
    pub has_a_price: bool,
    /// It has a year or a time of day.
    pub has_a_date: bool,
}

impl Wording {
    pub fn of(text: &str) -> Self {
        let mut wording = Self::default();
        let mut word = String::new();
        let mut length = 0.;
        let mut has_a_currency = false;
        for character in text.chars().chain([' ']) {
            length += 1.;
            if is_written_without_spaces(character) {
                wording.words += 0.5;
            } else if character.is_alphanumeric() {
                wording.digit_share += f32::from(character.is_ascii_digit());
                wording.capital_share += f32::from(character.is_uppercase());
                word.push(character.to_ascii_lowercase());
                continue;
            }
            if !word.is_empty() {
                wording.add_word(&word, character);
                has_a_currency |=
                    matches!(&*word, "usd" | "eur" | "gbp" | "chf" | "rs" | "kr" | "zł");
                word.clear();
            }
            match character {
                '.' | ',' | '?' | '!' | '。' | '、' | '，' | '।' | '،' => {
                    wording.sentence_marks += 1.
                }
                '$' | '£' | '¥' | '円' | '元' | '\u{20a0}'..='\u{20c0}' => {
                    has_a_currency = true
                }
                _ => {}
            }
        }
        wording.words = wording.words.max(0.5);
        wording.has_a_price = has_a_currency && wording.digit_share > 0.;
        wording.digit_share /= length;
        wording.capital_share /= length;
        let end = text.trim_end_matches(['"', '”', '’', ')']);
        wording.ends_a_sentence = end.ends_with(['.', '?', '!', '。', '।']) && !end.ends_with("..");
        wording
    }

    fn add_word(&mut self, word: &str, next: char) {
        self.words += 1.;
        self.frame_words += f32::from(is_of_the_frame(word));
        let number = word.parse::<u16>().ok();
        let is_a_year = number.is_some_and(|year| (1990..2100).contains(&year));
        let is_an_hour = number.is_some_and(|hour| hour < 24 && next == ':');
        self.has_a_date |= is_a_year || is_an_hour || word == "ago";
    }
}

/// Thai, Lao, Japanese and Chinese.
fn is_written_without_spaces(character: char) -> bool {
    matches!(character, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}')
}

/// The text's letters and digits in lower case, by which a headline is compared with a title.
pub fn bare(text: &str) -> String {
    let kept = text.chars().filter(|character| character.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}
