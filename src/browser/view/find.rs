//! Searches a page and all its frames for words.

use serde_json::{Value, json};

use super::lines::{Budget, texts_of};
use crate::browser::{Result, Tab};
use crate::guard::secrets::MASK;

#[derive(Debug, Clone, Default)]
pub struct Matches {
    pub lines: Vec<String>,
    /// How many more lines match than fit.
    pub more: usize,
    /// Whether one of `lines` shows a password field.
    pub has_password_field: bool,
}

impl Tab {
    pub async fn find_matches(&self, words: &str) -> Result<Matches> {
        self.find_with(words, json!({"words": words})).await
    }

    /// Leaves out what was entered into fields, which is no sign that the page has taken it.
    pub async fn find_shown(&self, words: &str) -> Result<Matches> {
        self.find_with(words, json!({"words": words, "shownOnly": true}))
            .await
    }

    async fn find_with(&self, words: &str, request: Value) -> Result<Matches> {
        let found = self.gather("findWords", &request).await?;
        let mut lines = found.lines;

        // A match that lies inside a secret would give it away, one guess at a time.
        let wanted = words.to_lowercase();
        lines.retain(|line| {
            let redacted = self.shared.session.secrets.redact(&line.text);
            let shown = redacted.as_str();
            !shown.contains(MASK) || shown.to_lowercase().contains(&wanted)
        });

        let count = lines.len();
        let mut budget = Budget::default();
        lines.retain(|line| budget.admits(&line.text));
        Ok(Matches {
            more: found.more + count - lines.len(),
            has_password_field: lines.iter().any(|line| line.has_password_field),
            lines: texts_of(lines),
        })
    }
}
