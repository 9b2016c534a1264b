//! A search: its words and its filters.

use jiff::civil::Date;

use crate::guard::sites::Site;

pub const MOST_RESULTS: usize = 100;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Query {
    pub words: String,
    pub count: usize,
    pub sites: Vec<Site>,
    pub exclude_sites: Vec<Site>,
    /// Two-letter codes.
    pub languages: Vec<String>,
    pub after: Option<Date>,
    pub before: Option<Date>,
    pub pdf_only: bool,
    pub home_pages: bool,
    pub category: Option<String>,
    pub answers: bool,
}

impl Query {
    pub fn has_dates(&self) -> bool {
        self.after.is_some() || self.before.is_some()
    }

    /// The words, and the filters as operators. `!`, `:` and `<` start commands at some providers, so such a word is quoted.
    pub fn with_operators(&self) -> String {
        let as_text = |word: &str| {
            if word.starts_with(['!', ':', '<', '\\']) {
                format!("\"{}\"", word.replace('"', ""))
            } else {
                word.to_owned()
            }
        };
        let words = self.words.split_whitespace().map(as_text);
        let sites: Vec<_> = self
            .sites
            .iter()
            .map(|site| format!("site:{site}"))
            .collect();
        let excluded = self
            .exclude_sites
            .iter()
            .map(|site| format!("-site:{site}"));
        let all = words
            .chain([sites.join(" OR ")])
            .chain(excluded)
            .chain(self.pdf_only.then(|| "filetype:pdf".into()));
        all.filter(|word| !word.is_empty())
            .collect::<Vec<_>>()
            .join(" ")
    }

    /// Each filter in words.
    pub fn filters(&self) -> Vec<String> {
        let sites = self.sites.iter().map(|site| format!("On {site}")).chain(
            self.exclude_sites
                .iter()
                .map(|site| format!("Not on {site}")),
        );
        let others = [
            self.after.map(|day| format!("From {day}")),
            self.before.map(|day| format!("Until {day}")),
            (!self.languages.is_empty()).then(|| format!("In {}", self.languages.join(", "))),
            self.pdf_only.then(|| "PDFs".into()),
            self.home_pages.then(|| "Home pages".into()),
            self.category.clone(),
        ];
        sites.chain(others.into_iter().flatten()).collect()
    }

    /// Of a day, a week, a month and a year, the place of the shortest that reaches back to `after`.
    pub fn recent_span(&self) -> Option<usize> {
        let days = (jiff::ZonedDateTime::now().date() - self.after?).get_days();
        [1, 7, 30, 365].into_iter().position(|span| days < span)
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
