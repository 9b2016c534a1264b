//! The lines that the page's script makes, and how many of them fit in a reply.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::Value;

use super::wording::Redactor;
use crate::browser::script::Document;
use crate::browser::{Result, Tab};
use crate::tokens;

pub const PART_CHARACTERS: usize = 7_000;
/// Links and numbers take more tokens for their length than prose does, so both are bounded.
const PART_TOKENS: usize = 2_250;
pub const END_OF_FRAME: &str = "(end of frame)";

/// A line, or the place where a frame's lines belong.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Entry {
    Line(Line),
    Frame { frame: u32, name: String },
}

#[derive(Deserialize)]
#[serde(from = "ScriptLine")]
pub struct Line {
    /// Until a `Redactor` has had it, it holds the marks that `wording` describes.
    pub text: String,
    pub has_password_field: bool,
    /// It is not shown, and only helps to recognise a secret in the lines next to it.
    pub is_context: bool,
}

/// Nearly every line comes as a bare string, which keeps the script's answers small.
#[derive(Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
enum ScriptLine {
    Plain(String),
    WithPassword { with_password: String },
    Context { context: String },
}

/// Counts lines into a part.
#[derive(Default)]
pub struct Budget {
    characters: usize,
    tokens: usize,
}

/// What the script's `findWords` or `snapshot` returns for one document, or for a whole page.
#[derive(Deserialize)]
pub struct Gathered<L> {
    pub lines: Vec<L>,
    /// How many matches were left out.
    #[serde(default)]
    pub more: usize,
    /// Whether a snapshot holds the whole page.
    #[serde(default)]
    pub whole: bool,
    #[serde(default)]
    pub scrolled: f64,
    #[serde(default)]
    pub restyled: Vec<String>,
}

impl Line {
    pub fn plain(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            has_password_field: false,
            is_context: false,
        }
    }

    pub fn frame_heading(name: &str) -> Self {
        if name.is_empty() {
            Self::plain("(frame:)")
        } else {
            Self::plain(format!("(frame \"{name}\":)"))
        }
    }
}

impl From<ScriptLine> for Line {
    fn from(line: ScriptLine) -> Self {
        match line {
            ScriptLine::Plain(text) => Self::plain(text),
            ScriptLine::WithPassword { with_password } => Self {
                has_password_field: true,
                ..Self::plain(with_password)
            },
            ScriptLine::Context { context } => Self {
                is_context: true,
                ..Self::plain(context)
            },
        }
    }
}

pub fn texts_of(lines: Vec<Line>) -> Vec<String> {
    lines.into_iter().map(|line| line.text).collect()
}

impl Budget {
    /// Counts the line, and says whether it fits. The first line always does.
    pub fn admits(&mut self, line: &str) -> bool {
        let is_first = self.characters == 0;
        self.characters += line.chars().count() + 1;
        self.tokens += tokens::estimate(line) + 1;
        is_first || (self.characters <= PART_CHARACTERS && self.tokens <= PART_TOKENS)
    }
}

impl Tab {
    /// Calls the function in the page and in all its frames, and gives their lines without secrets.
    pub(super) async fn gather(&self, function: &str, request: &Value) -> Result<Gathered<Line>> {
        let top = self.top_document().await?;
        let mut gathered = self.gather_in(top, function, request).await?;
        let mut redactor = Redactor::default();
        redactor.extend(gathered.lines);
        gathered.lines = redactor.finish(&self.shared.session.secrets);
        Ok(gathered)
    }

    async fn gather_in(
        &self,
        document: Arc<Document>,
        function: &str,
        request: &Value,
    ) -> Result<Gathered<Line>> {
        let own: Gathered<Entry> = self.evaluate(&document, function, request.clone()).await?;
        let mut all = Gathered {
            lines: Vec::new(),
            more: own.more,
            whole: own.whole,
            scrolled: own.scrolled,
            restyled: own.restyled,
        };

        for entry in own.lines {
            match entry {
                Entry::Line(line) => all.lines.push(line),
                Entry::Frame { frame, name } => {
                    let Some(inner) = self.inner_document(&document.element(frame)).await? else {
                        continue;
                    };
                    let gathering = Box::pin(self.gather_in(inner, function, request));
                    if let Some(gathered) = self.in_frame(gathering).await? {
                        all.add_frame(&name, gathered);
                    }
                }
            }
        }
        Ok(all)
    }
}

impl Gathered<Line> {
    fn add_frame(&mut self, name: &str, frame: Self) {
        if frame.lines.iter().all(|line| line.is_context) {
            return;
        }
        self.lines.push(Line::frame_heading(name));
        self.lines.extend(frame.lines);
        self.lines.push(Line::plain(END_OF_FRAME));
        self.more += frame.more;
        self.restyled.extend(frame.restyled);
    }
}
