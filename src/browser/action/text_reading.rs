//! What a field holds after typing, and what the step's line says of that.

use serde::Deserialize;

use crate::browser::Result;
use crate::browser::error::Rejection;
use crate::browser::label::Label;
use crate::wording::Words;

/// What the line says where the page went on before the field could be read.
pub const FIELD_GONE: &str = "; the page moved on before the text could be read back";

#[derive(Deserialize)]
pub struct TextReading {
    verdict: Verdict,
    /// The field's value as the guard lets it show, or `None` if it is empty.
    holds: Option<String>,
    label: Label,
    /// What the page or the browser has against the value.
    complaint: String,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "camelCase")]
enum Verdict {
    /// The field holds what was typed.
    Same,
    /// It is an editor whose text cannot be had exactly.
    Unreadable,
    /// The field's maximum length cut the text.
    Cut { limit: u32 },
    /// The field holds what it held before.
    Unchanged,
    /// The page reworked the text, as a mask does. Of several lines, `line` is the first that differs.
    Reworked { line: Option<u32> },
    /// Code that differs at all is wrong, so the steps after it must not save or run it.
    WrongCode { line: u32 },
}

impl TextReading {
    /// The words to add to the step's line.
    pub fn effect(self) -> Result<Words> {
        let holds = self.holds.as_deref().unwrap_or("nothing");
        let holds = holds.trim_start_matches("= ");
        let field = self.label;
        let advice = match self.verdict {
            Verdict::Unreadable => ", so check what it shows",
            _ => "",
        };
        let effect = match self.verdict {
            Verdict::Same => String::new(),
            Verdict::Unreadable => "; this editor's text could not be read back".into(),
            Verdict::Cut { limit } => {
                format!("; it takes only {limit} characters, and holds {holds}")
            }
            Verdict::Reworked { line: None } => {
                format!("; the page changed the text, and it holds {holds}")
            }
            Verdict::Reworked { line: Some(line) } => {
                format!("; the page changed the text, first in line {line}, and it holds {holds}")
            }
            Verdict::Unchanged => {
                let holds = holds.into();
                return Err(Rejection::TextUnchanged { field, holds }.into());
            }
            Verdict::WrongCode { line } => {
                return Err(Rejection::CodeChanged { field, line }.into());
            }
        };
        Ok(Words::each(|reader| {
            let advice = reader.advice(advice);
            match &*self.complaint {
                "" => format!("{effect}{advice}"),
                complaint => format!("{effect}{advice}; it is {complaint}"),
            }
        }))
    }
}
