//! A routine as TOML. `docs/routines.md` describes the format.

use std::ops::Range;
use std::path::Path;

use jiff::civil::Date;
use toml_edit::{Document, Item};

use super::inputs::Inputs;
use super::{Error, MOST_STEPS, Result, Routine, VERSION};
use crate::wording::Worded;

/// Any day serves to try a file's placeholders.
const SOME_DAY: Date = jiff::civil::date(2030, 6, 15);

impl Routine {
    /// `path` is only for the error.
    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let bad = |place: Option<Range<usize>>, cause: &str| Error::BadFile {
            path: path.into(),
            line: place.map(|place| {
                text.as_bytes()[..place.start]
                    .iter()
                    .filter(|byte| **byte == b'\n')
                    .count()
                    + 1
            }),
            cause: cause.into(),
        };
        let document = Document::parse(text).map_err(|error| bad(error.span(), error.message()))?;
        let place_of = |key: &str| document.get(key).and_then(Item::span);
        // A later version's keys would be reported as mistakes.
        if document.get("version").and_then(Item::as_integer) != Some(VERSION.into()) {
            let cause = format!("this Errand reads routines that start with version = {VERSION}");
            return Err(bad(place_of("version"), &cause));
        }
        let routine: Self =
            toml_edit::de::from_str(text).map_err(|error| bad(error.span(), error.message()))?;
        if routine.steps.is_empty() == routine.message.is_none() {
            return Err(bad(
                place_of("message"),
                "a routine has either steps or a message",
            ));
        }
        if routine.steps.len() > MOST_STEPS {
            return Err(bad(None, &Error::TooManySteps.words().person));
        }

        let with_steps = |steps| Self {
            steps,
            ..routine.clone()
        };
        let values = with_steps(Vec::new()).filled_in(&Inputs::new(), SOME_DAY);
        let values = values
            .map_err(|error| bad(place_of("inputs"), &error.words().person))?
            .inputs;
        for (index, step) in routine.steps.iter().enumerate() {
            let place = || document.get("step")?.get(index)?.span();
            if let Some(lack) = step.lack() {
                return Err(bad(place(), &format!("step {} needs {lack}", index + 1)));
            }
            let filling = step.clone().fill_in(&values, SOME_DAY);
            filling.map_err(|error| bad(place(), &error.words().person))?;
        }
        Ok(routine)
    }

    /// Each step is a table, with its target on one line.
    pub fn to_toml(&self) -> Result<String> {
        let mut document =
            toml_edit::ser::to_document(self).map_err(|cause| Error::Disk(cause.to_string()))?;
        for (mut key, item) in document.iter_mut() {
            *item = match std::mem::take(item).into_table() {
                Ok(table) => table.into(),
                Err(other) => other
                    .into_array_of_tables()
                    .map_or_else(|value| value, Item::from),
            };
            key.fmt();
        }
        Ok(document.to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SOW: &str = r#"version = 1
new_browser = true

[inputs]
seed = "leeks"

[[step]]
do = "open"
url = "https://garden.example/"
ends_at = "https://garden.example/"

[[step]]
do = "type"
target = { role = "textbox", name = "Seed", row = "Bed 2" }
text = "{seed}"
"#;

    fn parse(text: &str) -> Result<Routine> {
        Routine::parse(text, Path::new("sow.toml"))
    }

    #[test]
    fn a_file_is_written_as_it_is_read_and_read_as_people_save_it() {
        let routine = parse(SOW).unwrap();
        assert_eq!(routine.to_toml().unwrap(), SOW);
        let from_notepad = format!(
            "\u{feff}{}",
            SOW.replace('\n', "\r\n").replace("\"type\"", "\"Type \"")
        );
        assert_eq!(parse(&from_notepad), Ok(routine));
    }

    #[test]
    fn a_bad_file_gets_its_line_and_cause() {
        for (right, wrong, start) in [
            (
                "version = 1",
                "version = 2\nnew = 1",
                "sow.toml, line 1: this Errand reads",
            ),
            ("\"leeks\"", "\"leeks", "sow.toml, line 5: "),
            (
                "text =",
                "txet =",
                "sow.toml, line 15: unknown field `txet`",
            ),
            (
                "\"type\"",
                "\"tap\"",
                "sow.toml, line 13: unknown variant `tap`",
            ),
            (
                "text = \"{seed}\"",
                "",
                "sow.toml, line 12: step 2 needs text or secret",
            ),
            ("{seed}", "{sed}", "sow.toml, line 12: {sed} is neither"),
        ] {
            let error = parse(&SOW.replace(right, wrong)).unwrap_err().to_string();
            assert!(error.starts_with(start), "{error}");
        }
    }
}
