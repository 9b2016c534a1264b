//! Keeps secrets out of text. Replies, steps and logs take only [`Redacted`], and only this module
//! makes one.

mod folded;
mod masking;
mod secret;

use std::collections::VecDeque;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub(super) use folded::Folded;
use parking_lot::Mutex;
use secret::Secret;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{labelled, outside, patterns};

const COMMON_WORDS: &str = include_str!("../../resources/words/common.txt");
pub const MASK: &str = "[hidden]";
/// A shorter value would blank out ordinary text. Its field still shows only that it is filled.
const SHORTEST: usize = 4;
const LONGEST: usize = 512;
const MOST_KEPT: usize = 256;
const MOST_LINES_OF_A_VALUE: usize = 20;
const SHORTEST_NOTICED: usize = 6;
const MOST_NOTICED: usize = 64;

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Redacted(String);

/// Data whose every text has been redacted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct RedactedData(Arc<Value>);

/// The secrets that one session has come across. They live in memory only.
///
/// Its lock is held only to add to the list or to copy it. Patterns are compiled and text is
/// searched without the lock, so a long redaction never holds up the thread that reads Chromium.
#[derive(Default)]
pub struct Secrets(Mutex<Known>);

/// A session's secrets on their way to the parser that masks them in a page. It cannot be printed.
#[derive(Serialize, Deserialize)]
pub struct Values(Vec<String>);

impl Values {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<Values> for Secrets {
    fn from(values: Values) -> Self {
        let secrets = values
            .0
            .into_iter()
            .map(|value| Arc::new(Secret::new(value)));
        Self(Mutex::new(Known {
            secrets: secrets.collect(),
            ..Known::default()
        }))
    }
}

#[derive(Default)]
struct Known {
    secrets: VecDeque<Arc<Secret>>,
    /// What the field being typed into held after the last key.
    draft: String,
    /// Values that a page called secret. They are kept apart, so that a page cannot crowd out a
    /// password with them.
    noticed: VecDeque<Arc<Secret>>,
}

impl Known {
    fn learn(&mut self, value: &str) {
        let value: String = value.trim().chars().take(LONGEST).collect();
        let is_common = COMMON_WORDS
            .lines()
            .any(|word| word.eq_ignore_ascii_case(&value));
        if value.chars().count() < SHORTEST || is_common {
            return;
        }

        // A secret that is learned again moves to the back, and keeps its compiled pattern.
        let index = self.secrets.iter().position(|known| known.value == value);
        let known = index.and_then(|index| self.secrets.remove(index));
        let secret = known.unwrap_or_else(|| Arc::new(Secret::new(value)));
        if self.secrets.len() == MOST_KEPT {
            self.secrets.pop_front();
        }
        self.secrets.push_back(secret);
    }

    fn notice(&mut self, value: &str) {
        let is_distinctive = (SHORTEST_NOTICED..=LONGEST).contains(&value.len())
            && value.contains(|character: char| character.is_ascii_digit());
        if is_distinctive && self.noticed.iter().all(|known| known.value != value) {
            self.noticed.truncate(MOST_NOTICED - 1);
            self.noticed.push_front(Arc::new(Secret::new(value.into())));
        }
    }

    /// Learns each line by itself, because a page may repeat one line of a longer text.
    fn learn_typed(&mut self, text: &str) {
        for line in text.lines().take(MOST_LINES_OF_A_VALUE) {
            self.learn(line);
        }
    }
}

impl Secrets {
    /// The oldest go when there are too many, and one that is learned again counts as new.
    pub fn learn(&self, value: &str) {
        self.0.lock().learn(value);
    }

    /// Learns a value that is being typed. One key more or less replaces the last value, so its
    /// prefixes are not kept.
    pub fn learn_draft(&self, value: &str) {
        let mut known = self.0.lock();
        let last = std::mem::replace(&mut known.draft, value.to_owned());
        let one_key_apart = |long: &str, short: &str| {
            long.strip_prefix(short)
                .is_some_and(|rest| rest.chars().count() == 1)
        };
        if !one_key_apart(value, &last) && !one_key_apart(&last, value) {
            known.learn_typed(&last);
        }
    }

    /// A copy of the list, with the value that is being typed added to it.
    fn current(&self) -> Vec<Arc<Secret>> {
        let mut known = self.0.lock();
        let draft = std::mem::take(&mut known.draft);
        known.learn_typed(&draft);
        known
            .secrets
            .iter()
            .chain(&known.noticed)
            .cloned()
            .collect()
    }

    pub fn values(&self) -> Values {
        let secrets = self.current();
        Values(secrets.iter().map(|secret| secret.value.clone()).collect())
    }

    pub fn learn_from_address(&self, address: &str) {
        for span in patterns::credentials(address) {
            let value = percent_encoding::percent_decode_str(&address[span]).decode_utf8_lossy();
            let value = value.rsplit(':').next().unwrap_or_default();
            // A page chooses the names of its parameters, and could make any word a secret. So a
            // value that reads as a word is hidden only inside addresses.
            let reads_as_a_word = value
                .chars()
                .all(|character| character.is_lowercase() || "-_".contains(character));
            if !reads_as_a_word {
                self.learn(value);
            }
        }
    }

    /// Returns where the text holds a secret, in order and without overlaps.
    pub fn spans(&self, text: &str) -> Vec<Range<usize>> {
        let folded = Folded::new(text);
        self.spans_with(text, &folded, labelled::spans(&folded.text))
    }

    /// Masks a text that is kept in pieces, such as the nodes of a page, before anything is put
    /// between them. A piece that holds no secret gives `None`.
    ///
    /// A value that is known by its label is remembered, since a step's line or a file's name may
    /// repeat it without the label.
    pub fn mask_pieces(&self, pieces: &[&str]) -> Vec<Option<String>> {
        let text = pieces.concat();
        let folded = Folded::new(&text);
        let by_label = labelled::spans(&folded.text);
        for span in by_label.iter().take(MOST_NOTICED) {
            self.0.lock().notice(&folded.text[span.clone()]);
        }
        masking::mask_pieces(pieces, &self.spans_with(&text, &folded, by_label))
    }

    /// `in_folded` holds what has been found in the folded text so far.
    fn spans_with(
        &self,
        text: &str,
        folded: &Folded<'_>,
        mut in_folded: Vec<Range<usize>>,
    ) -> Vec<Range<usize>> {
        let mut found = Vec::new();
        for secret in self.current() {
            found.extend(secret.spans(text));
            if folded.differs() {
                in_folded.extend(secret.spans(&folded.text));
            }
        }
        in_folded.extend(patterns::spans(&folded.text));
        found.extend(in_folded.into_iter().map(|span| folded.to_original(span)));
        found.sort_by_key(|span| span.start);

        let mut spans: Vec<Range<usize>> = Vec::new();
        for span in found {
            match spans.last_mut() {
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => spans.push(span),
            }
        }
        spans
    }

    pub fn redact_data(&self, mut data: Value) -> RedactedData {
        self.redact_texts_in(&mut data);
        RedactedData(data.into())
    }

    fn redact_texts_in(&self, data: &mut Value) {
        match data {
            Value::String(text) => *text = self.redact(text).0,
            Value::Array(items) => {
                for item in items {
                    self.redact_texts_in(item);
                }
            }
            Value::Object(fields) => {
                for value in fields.values_mut() {
                    self.redact_texts_in(value);
                }
            }
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
    }

    /// Characters that no person could see go too.
    pub fn redact(&self, text: &str) -> Redacted {
        let text = outside::without_unseen(text);
        Redacted(masking::mask(&text, &self.spans(&text)))
    }
}

impl Redacted {
    /// Redacts text that belongs to no session, so only secrets that are known by their shape go.
    pub fn sessionless(text: &str) -> Self {
        Secrets::default().redact(text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Keeps at most `bytes` of the text. Cutting comes after redacting, since half a secret is no
    /// longer recognised.
    pub fn cut(mut self, bytes: usize, ending: &'static str) -> Self {
        if self.0.len() > bytes {
            self.0.truncate(self.0.floor_char_boundary(bytes));
            self.0.push_str(ending);
        }
        self
    }
}

impl RedactedData {
    pub fn as_value(&self) -> &Value {
        &self.0
    }
}

impl fmt::Display for Redacted {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
    use proptest::test_runner::{Config as ProptestConfig, RngSeed};

    use super::*;

    fn knowing(values: &[&str]) -> Secrets {
        let secrets = Secrets::default();
        for value in values {
            secrets.learn(value);
        }
        secrets
    }

    #[test]
    fn a_secret_is_hidden_however_the_page_repeats_it() {
        let secrets = knowing(&["möss \"Lantern\"&58"]);
        for echo in [
            "möss \"Lantern\"&58",
            "MÖSS 'LANTERN'&58",
            "m%C3%B6ss+%22Lantern%22%2658",
        ] {
            assert_eq!(
                secrets.redact(&format!("a {echo} b")).as_str(),
                "a [hidden] b"
            );
        }
    }

    #[test]
    fn overlapping_secrets_leave_nothing_between_them() {
        assert_eq!(
            knowing(&["a1cd", "a1cde2", "e2gh"])
                .redact("<a1cde2gh>")
                .as_str(),
            "<[hidden]>"
        );
    }

    #[test]
    fn typing_keeps_the_finished_value_and_not_its_prefixes() {
        let secrets = Secrets::default();
        let typed = [
            "w", "wo", "wor", "word", "words", "words9", "words9x", "words9", "n", "ne", "new",
            "newt",
        ];
        for value in typed {
            secrets.learn_draft(value);
        }
        assert_eq!(
            secrets.redact("words words9 newt").as_str(),
            "words [hidden] [hidden]"
        );
    }

    #[test]
    fn a_secret_in_pieces_is_masked_in_each_and_remembered() {
        let secrets = Secrets::default();
        let masked = secrets.mask_pieces(&["Login code", "\n", "615", "208 it is"]);
        let expected = [None, None, Some("[hidden]"), Some("[hidden] it is")];
        assert!(masked.iter().map(Option::as_deref).eq(expected));
        assert_eq!(secrets.redact("615208.txt").as_str(), "[hidden].txt");
    }

    #[test]
    fn short_and_common_words_blank_nothing() {
        let text = "the Admin of the market, room 24815";
        assert_eq!(
            knowing(&["the", "admin", "mark", "4815"])
                .redact(text)
                .as_str(),
            text
        );
    }

    #[test]
    fn a_token_in_the_address_is_hidden_in_the_page_too() {
        let secrets = Secrets::default();
        secrets.learn_from_address("https://example.org/?key=overview&token=k3Jd8s0aQ");
        assert_eq!(
            secrets.redact("overview of k3Jd8s0aQ").as_str(),
            "overview of [hidden]"
        );
    }

    proptest::proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            cases: 64,
            ..ProptestConfig::default()
        })]

        #[test]
        fn no_learned_secret_survives(
            secret in "[A-Z][0-9]\\PC{5,20}[a-z]",
            before in "\\PC{0,20}",
            after in "\\PC{0,20}",
        ) {
            let encoded = utf8_percent_encode(&secret, NON_ALPHANUMERIC).to_string();
            let shown = knowing(&[&secret]).redact(&format!("{before}{secret}{after}{encoded}"));
            proptest::prop_assert!(!shown.as_str().contains(&secret));
            proptest::prop_assert!(!shown.as_str().contains(&encoded));
        }
    }
}
