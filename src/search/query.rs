//! A search: its words and its filters.

use std::fmt;

use jiff::civil::Date;

use crate::guard::sites::Site;

pub const MOST_RESULTS: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Query {
    pub words: String,
    pub count: usize,
    /// The agent asked for this count. Otherwise fewer will do, where more would take a risk.
    pub needs_count: bool,
    pub sites: Vec<Site>,
    pub exclude_sites: Vec<Site>,
    /// Two-letter codes.
    pub languages: Vec<String>,
    pub after: Option<Date>,
    pub before: Option<Date>,
    pub pdf_only: bool,
    pub home_pages: bool,
    pub category: Option<String>,
    /// Whether each hit should come with the page's sentences that answer the query.
    pub answers: bool,
}

/// A filter that a hit does not always show to be met, so that it matters whether the provider
/// applied it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Filter {
    Dates,
    Languages,
    Category,
}

/// The only periods by which some providers can filter. Each ends today.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Period {
    Day,
    Week,
    Month,
    Year,
}

impl fmt::Display for Filter {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Dates => "dates",
            Self::Languages => "languages",
            Self::Category => "category",
        })
    }
}

impl Query {
    pub fn has_dates(&self) -> bool {
        self.after.is_some() || self.before.is_some()
    }

    /// Returns the words, followed by the filters as search operators.
    pub fn with_operators(&self) -> String {
        let mut terms: Vec<_> = self.words.split_whitespace().map(quote_command).collect();
        if !self.sites.is_empty() {
            let sites: Vec<_> = self
                .sites
                .iter()
                .map(|site| format!("site:{site}"))
                .collect();
            terms.push(sites.join(" OR "));
        }
        for site in &self.exclude_sites {
            terms.push(format!("-site:{site}"));
        }
        if self.pdf_only {
            terms.push("filetype:pdf".into());
        }
        terms.join(" ")
    }

    /// Returns each filter in words, for the person.
    pub fn filters(&self) -> Vec<String> {
        let included = self.sites.iter().map(|site| format!("On {site}"));
        let excluded = self
            .exclude_sites
            .iter()
            .map(|site| format!("Not on {site}"));
        let others = [
            self.after.map(|day| format!("From {day}")),
            self.before.map(|day| format!("Until {day}")),
            (!self.languages.is_empty()).then(|| format!("In {}", self.languages.join(", "))),
            self.pdf_only.then(|| "PDFs".into()),
            self.home_pages.then(|| "Home pages".into()),
            self.category.clone(),
        ];
        included
            .chain(excluded)
            .chain(others.into_iter().flatten())
            .collect()
    }

    /// Returns the shortest period that reaches back to `after`.
    pub fn recent_period(&self) -> Option<Period> {
        let today = jiff::ZonedDateTime::now().date();
        match (today - self.after?).get_days() {
            ..1 => Some(Period::Day),
            1..7 => Some(Period::Week),
            7..30 => Some(Period::Month),
            30..365 => Some(Period::Year),
            _ => None,
        }
    }
}

/// At some providers a word such as `!w` or `:de` is a command. In quotes it is only searched for.
fn quote_command(word: &str) -> String {
    if word.starts_with(['!', ':', '<', '\\']) {
        format!("\"{}\"", word.replace('"', ""))
    } else {
        word.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_never_become_commands() {
        let query = Query {
            words: "!!w :de <3 otter".into(),
            sites: vec!["a.example".parse().unwrap()],
            pdf_only: true,
            ..Query::default()
        };
        assert_eq!(
            query.with_operators(),
            r#""!!w" ":de" "<3" otter site:a.example filetype:pdf"#
        );
    }
}
