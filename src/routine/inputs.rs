//! A routine's inputs, and the `{placeholders}` that stand for them and for dates.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use jiff::civil::Date;
use regex::Regex;
use serde::{Deserialize, Deserializer};

use super::{Error, Result, dates};
use crate::guard::words::pattern;
use crate::text::{bare_name, shorten, squeeze};

/// Values by their names.
pub type Inputs = BTreeMap<String, String>;

/// Braces that a word follows. JSON's, which a quotation mark follows, mean nothing here.
static PLACEHOLDER: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\{\{(\w[^{}]*)\}\}|\{(\w[^{}]*)\}"));
static IN_BRACES: LazyLock<Regex> = LazyLock::new(|| pattern(r"\{\w[^{}]*\}"));

/// Reads a list of `name=value`.
pub fn parse(typed: &[String]) -> Result<Inputs> {
    let mut inputs = Inputs::new();
    for pair in typed.iter().filter(|pair| !pair.trim().is_empty()) {
        let is_a_name = |name: &str| {
            name.starts_with(char::is_alphanumeric)
                && name
                    .chars()
                    .all(|each| each.is_alphanumeric() || " _-".contains(each))
        };
        let split = pair
            .split_once('=')
            .map(|(name, value)| (squeeze(name), value.trim()));
        let Some((name, value)) = split.filter(|(name, _)| is_a_name(name)) else {
            return Err(Error::NotAPair(shorten(pair, 80)));
        };
        if find(&inputs, &name).is_some() {
            return Err(Error::GivenTwice(name));
        }
        inputs.insert(name, value.into());
    }
    Ok(inputs)
}

pub fn as_pairs(inputs: &Inputs) -> Vec<String> {
    inputs
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
        .collect()
}

pub fn find<'a>(inputs: &'a Inputs, name: &str) -> Option<&'a String> {
    let wanted = bare_name(name);
    let mut entries = inputs.iter();
    entries.find_map(|(own, value)| (bare_name(own) == wanted).then_some(value))
}

/// A value stays as it is, unless all of it is a date in braces.
pub(super) fn with_defaults(given: &Inputs, defaults: &Inputs, today: Date) -> Result<Inputs> {
    if let Some(name) = given.keys().find(|name| find(defaults, name).is_none()) {
        return Err(Error::UnknownInput {
            name: name.clone(),
            known: defaults.keys().cloned().collect(),
        });
    }
    let mut values = Inputs::new();
    for (name, default) in defaults {
        let value = match find(given, name) {
            Some(value) => between_braces(value)
                .and_then(|words| dates::write(words, today))
                .unwrap_or_else(|| value.clone()),
            None => fill(default, &Inputs::new(), today, str::to_owned)?,
        };
        values.insert(name.clone(), value);
    }
    Ok(values)
}

pub(super) fn between_braces(text: &str) -> Option<&str> {
    text.strip_prefix('{')?.strip_suffix('}')
}

/// Puts each value through `escape` and into its place. No value is searched for placeholders.
pub(super) fn fill(
    text: &str,
    values: &Inputs,
    today: Date,
    escape: impl Fn(&str) -> String,
) -> Result<String> {
    let mut filled = String::new();
    let mut rest = 0;
    for found in PLACEHOLDER.captures_iter(text) {
        let whole = found.get_match();
        filled += &text[rest..whole.start()];
        rest = whole.end();
        let Some(words) = found.get(2).map(|words| words.as_str()) else {
            filled += &text[whole.start() + 1..rest - 1];
            continue;
        };
        let value = find(values, words)
            .cloned()
            .or_else(|| dates::write(words, today));
        filled += &escape(&value.ok_or_else(|| Error::BadPlaceholder(shorten(words, 80)))?);
    }
    Ok(filled + &text[rest..])
}

/// Doubles the braces that would be taken for a placeholder's.
pub(super) fn escape(text: &str) -> String {
    IN_BRACES.replace_all(text, "{$0}").into()
}

/// People write a number or a switch without quotation marks.
pub(super) fn as_text<'de, D: Deserializer<'de>>(
    source: D,
) -> std::result::Result<Inputs, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "an input's default must be in quotation marks")]
    enum Written {
        Text(String),
        Number(serde_json::Number),
        Switch(bool),
    }

    let written = BTreeMap::<String, Written>::deserialize(source)?;
    let as_text = |value| match value {
        Written::Text(text) => text,
        Written::Number(number) => number.to_string(),
        Written::Switch(is_on) => is_on.to_string(),
    };
    Ok(written
        .into_iter()
        .map(|(name, value)| (name, as_text(value)))
        .collect())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    const TODAY: Date = jiff::civil::date(2027, 3, 9);

    #[test]
    fn names_are_matched_as_typed_and_values_stay_text() {
        let defaults = parse(&["due date={end of this month}".into(), "note=none".into()]).unwrap();
        let given = parse(&[" NOTE = {due date} a=b".into()]).unwrap();
        let values = with_defaults(&given, &defaults, TODAY).unwrap();
        let filled = fill("{Due_Date}: {note}", &values, TODAY, str::to_owned);
        assert_eq!(filled.unwrap(), "2027-03-31: {due date} a=b");

        let typo = fill("{nope}", &values, TODAY, str::to_owned);
        assert_eq!(typo, Err(Error::BadPlaceholder("nope".into())));
        let unknown = with_defaults(&parse(&["day=1".into()]).unwrap(), &defaults, TODAY);
        assert!(matches!(unknown, Err(Error::UnknownInput { .. })));
        assert_eq!(
            parse(&["leeks".into()]),
            Err(Error::NotAPair("leeks".into()))
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(20),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn recorded_text_comes_back_whatever_its_braces(text in r#"[{}a" ]{0,12}"#) {
            prop_assert_eq!(fill(&escape(&text), &Inputs::new(), TODAY, str::to_owned), Ok(text));
        }
    }
}
