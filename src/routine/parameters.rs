//! Turns the values that a recording used into named inputs.

use jiff::civil::Date;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use url::{Position, Url};

use super::inputs::{self, Inputs};
use super::{Error, Result, Routine, Step, Verb, address, dates};

/// A shorter value is replaced only where it is a whole text, since "1" is in many names.
const SHORTEST_WITHIN_TEXT: usize = 3;

impl Routine {
    /// Each of `wanted` is a value as it was used, or a date in words such as `{last month}`.
    pub(super) fn add_inputs(&mut self, wanted: &Inputs, today: Date) -> Result<()> {
        let mut found = Vec::new();
        for (name, typed) in wanted {
            found.push((name, self.value_and_default(name, typed, today)?));
        }
        // A value may be a part of a longer one.
        found.sort_by_key(|(_, (value, _))| std::cmp::Reverse(value.len()));
        for (name, (value, default)) in found {
            if !self.replace_value(&value, name) {
                return Err(Error::ValueNotFound {
                    name: name.clone(),
                    value,
                });
            }
            self.inputs.insert(name.clone(), default);
        }
        Ok(())
    }

    fn value_and_default(&self, name: &str, typed: &str, today: Date) -> Result<(String, String)> {
        let is_used = |value: &str| self.clone().replace_value(value, name);
        let words = inputs::between_braces(typed).unwrap_or(typed);
        let Some(value) = dates::write(words, today).filter(|_| !is_used(typed)) else {
            return Ok((typed.into(), inputs::escape(typed)));
        };
        let Some((_, formats)) = dates::named(words, today).filter(|_| !is_used(&value)) else {
            return Ok((value, format!("{{{words}}}")));
        };

        let mut fitting = formats.iter().filter_map(|format| {
            let expression = format!("{words}:{format}");
            let value = dates::write(&expression, today).filter(|value| is_used(value))?;
            Some((value, format!("{{{expression}}}")))
        });
        match (fitting.next(), fitting.next()) {
            (Some(first), Some(second)) if first.0 == second.0 && first.0.contains('/') => {
                Err(Error::AmbiguousDate(name.into()))
            }
            (Some(first), _) => Ok(first),
            (None, _) => Err(Error::ValueNotFound {
                name: name.into(),
                value,
            }),
        }
    }

    /// Says whether the value was anywhere.
    pub(super) fn replace_value(&mut self, value: &str, name: &str) -> bool {
        let placeholder = format!("{{{name}}}");
        let mut was_found = false;
        if let Some(message) = &mut self.message {
            was_found = replace_in(&mut message.text, &inputs::escape(value), &placeholder);
        }
        for step in &mut self.steps {
            was_found |= step.replace_value(value, &placeholder);
        }
        was_found
    }
}

impl Step {
    fn replace_value(&mut self, value: &str, placeholder: &str) -> bool {
        if let Some(pattern) = &mut self.ends_at
            && value.len() >= SHORTEST_WITHIN_TEXT
        {
            *pattern = address::without_value(pattern, value);
        }
        // The text of these is a key or a direction.
        if matches!(self.verb, Verb::Press | Verb::Scroll) && self.target.is_none() {
            return false;
        }
        let (typed, field) = (self.text.clone(), self.target.clone());
        let mut was_found = false;
        for text in self.texts() {
            was_found |= replace_in(text, &inputs::escape(value), placeholder);
        }
        // A field has its name before the value goes into it, as "First name" has for "First".
        if self.verb == Verb::Type
            && self.text != typed
            && let (Some(target), Some(field)) = (&mut self.target, field)
        {
            target.name = field.name;
        }
        match &mut self.url {
            Some(url) if url == value => {
                placeholder.clone_into(url);
                self.ends_at = None;
                true
            }
            Some(url) => replace_in_address(url, value, placeholder) || was_found,
            None => was_found,
        }
    }
}

fn replace_in(text: &mut String, value: &str, placeholder: &str) -> bool {
    if text == value {
        placeholder.clone_into(text);
        return !value.is_empty();
    }
    value.len() >= SHORTEST_WITHIN_TEXT && replace_words(text, value, placeholder)
}

/// The host is left alone. A value is looked for in each way that addresses escape it.
fn replace_in_address(address: &mut String, value: &str, placeholder: &str) -> bool {
    let after_scheme = address.find("://").map_or(0, |place| place + 3);
    let Some(slash) = address[after_scheme..].find(['/', '?', '#']) else {
        return false;
    };
    let mut rest = address.split_off(after_scheme + slash);
    let as_form: String = url::form_urlencoded::byte_serialize(value.as_bytes()).collect();
    let as_query =
        Url::parse(&format!("a:?{value}")).map(|url| url[Position::BeforeQuery..].to_owned());
    let spellings = [
        value.to_owned(),
        as_form.replace('+', "%20"),
        as_form,
        as_query.unwrap_or_default(),
        utf8_percent_encode(value, NON_ALPHANUMERIC).to_string(),
    ];
    let was_found = spellings
        .iter()
        .any(|spelling| replace_words(&mut rest, spelling, placeholder));
    address.push_str(&rest);
    was_found
}

/// Replaces the value wherever it is not a part of a longer word, or of a placeholder.
fn replace_words(text: &mut String, value: &str, placeholder: &str) -> bool {
    if value.is_empty() {
        return false;
    }
    let mut replaced = String::new();
    let mut rest = 0;
    for (start, _) in text.match_indices(value) {
        let (before, after) = (&text[..start], &text[start + value.len()..]);
        let is_in_braces = before.rfind('{') > before.rfind('}') && after.contains('}');
        let is_in_placeholder = is_in_braces && !before.contains("{\"");
        if !before.ends_with(char::is_alphanumeric)
            && !after.starts_with(char::is_alphanumeric)
            && !is_in_placeholder
        {
            replaced.extend([&text[rest..start], placeholder]);
            rest = start + value.len();
        }
    }
    if rest > 0 {
        *text = replaced + &text[rest..];
    }
    rest > 0
}

#[cfg(test)]
mod tests {
    use super::*;

    const TODAY: Date = jiff::civil::date(2027, 3, 9);

    /// Gives the address and the texts of a later run, from a recording with these.
    fn later(url: &str, texts: &[&str], wanted: &[&str], given: &[&str]) -> Result<Vec<String>> {
        let parse =
            |pairs: &[&str]| inputs::parse(&Vec::from_iter(pairs.iter().map(|it| it.to_string())));
        let mut routine = Routine::default();
        routine.steps.push(Step {
            url: Some(url.into()),
            ..Step::new(Verb::Open)
        });
        for text in texts {
            routine.steps.push(Step {
                text: Some(text.to_string()),
                ..Step::new(Verb::Type)
            });
        }
        routine.add_inputs(&parse(wanted)?, TODAY)?;
        let filled = routine.filled_in(&parse(given)?, jiff::civil::date(2027, 4, 20))?;
        Ok(filled
            .steps
            .into_iter()
            .filter_map(|step| step.url.or(step.text))
            .collect())
    }

    #[test]
    fn a_value_is_replaced_as_a_whole_word_and_stays_text_in_an_address() {
        let texts = ["Sow red kale", "red kales", "1", "Bed 1"];
        let url = "http://127.0.0.1/find?q=red+kale&page=1";
        assert_eq!(
            later(
                url,
                &texts,
                &["seed=red kale", "count=1"],
                &["seed=a&b/c", "count=2"]
            )
            .unwrap(),
            [
                "http://127.0.0.1/find?q=a%26b%2Fc&page=2",
                "Sow a&b/c",
                "red kales",
                "2",
                "Bed 1"
            ]
        );
        assert!(matches!(
            later(url, &texts, &["seed=peas"], &[]),
            Err(Error::ValueNotFound { .. })
        ));
    }

    #[test]
    fn a_date_keeps_the_format_in_which_it_was_typed() {
        let wanted = ["month=last month", "day={today}"];
        assert_eq!(
            later(
                "shop.example",
                &["February 2027", "09.03.2027"],
                &wanted,
                &[]
            )
            .unwrap(),
            ["shop.example", "March 2027", "20.04.2027"]
        );
        let third_of_march = later("shop.example", &["03/03/2027"], &["day={6 days ago}"], &[]);
        assert_eq!(third_of_march, Err(Error::AmbiguousDate("day".into())));
    }
}
