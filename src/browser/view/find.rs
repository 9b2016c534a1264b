//! Gathers lines from a page and all its frames in one go: the matches of a search, or a snapshot.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::outline::{Budget, END_OF_FRAME, Line, frame_heading};
use crate::browser::script::Document;
use crate::browser::{Result, Tab};
use crate::guard::secrets::MASK;

#[derive(Deserialize)]
struct Answer {
    lines: Vec<Line>,
    #[serde(default)]
    more: usize,
    whole: Option<bool>,
    #[serde(default)]
    scrolled: f64,
    #[serde(default)]
    restyled: Vec<String>,
}

pub struct Gathered {
    pub lines: Vec<String>,
    /// How many matches were left out.
    pub more: usize,
    pub whole: bool,
    pub scrolled: f64,
    pub restyled: Vec<String>,
}

impl Tab {
    /// The lines that hold these words, and how many more there are.
    pub async fn find(&self, words: &str) -> Result<(Vec<String>, usize)> {
        let mut found = self
            .gather(self.top().await?, "findWords", &json!({"words": words}))
            .await?;
        let (count, mut budget, secrets) = (
            found.lines.len(),
            Budget::default(),
            &self.shared.session.secrets,
        );
        // A match that lies inside a secret would give it away, one guess at a time.
        let wanted = words.to_lowercase();
        found.lines.retain(|line| {
            let shown = secrets.redact(line);
            !shown.as_str().contains(MASK) || shown.as_str().to_lowercase().contains(&wanted)
        });
        let hidden = count - found.lines.len();
        found.lines.retain(|line| budget.admits(line));
        let more = found.more + count - hidden - found.lines.len();
        Ok((found.lines, more))
    }

    pub(in crate::browser) async fn gather(
        &self,
        document: Arc<Document>,
        call: &str,
        request: &Value,
    ) -> Result<Gathered> {
        let answer: Answer = self.evaluate(&document, call, request.clone()).await?;
        let mut all = Gathered {
            lines: Vec::new(),
            more: answer.more,
            whole: answer.whole.unwrap_or(true),
            scrolled: answer.scrolled,
            restyled: answer.restyled,
        };
        for line in answer.lines {
            match line {
                Line::Text(line) => all.lines.push(line),
                Line::Frame { frame, name } => {
                    let Some(inner) = self.inner_document(&document.element(frame)).await? else {
                        continue;
                    };
                    let inner = self
                        .in_frame(Box::pin(self.gather(inner, call, request)))
                        .await?;
                    let Some(inner) = inner.filter(|inner| !inner.lines.is_empty()) else {
                        continue;
                    };
                    all.lines.extend(
                        [frame_heading(&name)]
                            .into_iter()
                            .chain(inner.lines)
                            .chain([END_OF_FRAME.into()]),
                    );
                    all.more += inner.more;
                    all.restyled.extend(inner.restyled);
                }
            }
        }
        Ok(all)
    }
}
