//! `errand search` and `errand read`: the tools, for people and scripts.

mod call;

use std::io::{self, IsTerminal};

use clap::Args;
use clap::builder::styling::{AnsiColor, Style};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Error, Result, printable, say, say_aside};
use crate::outcome::Outcome;
use crate::read::Format;
use crate::search::Hit;
use crate::store::Home;
use crate::text::shorten;

const SNIPPET_BYTES: usize = 300;

#[derive(Args, Serialize)]
pub struct Search {
    /// The words to search for
    #[arg(required = true)]
    #[serde(skip)]
    words: Vec<String>,
    /// How many results, up to 100
    #[arg(short = 'n', long)]
    count: Option<usize>,
    /// Only this site; may be repeated
    #[arg(long = "site")]
    sites: Vec<String>,
    /// Not this site; may be repeated
    #[arg(long = "exclude-site")]
    exclude_sites: Vec<String>,
    /// A code such as de; may be repeated
    #[arg(long = "language")]
    languages: Vec<String>,
    /// From this day on (YYYY-MM-DD)
    #[arg(long)]
    after: Option<String>,
    /// Up to this day (YYYY-MM-DD)
    #[arg(long)]
    before: Option<String>,
    /// Only PDFs
    #[arg(long)]
    pdf_only: bool,
    /// Only sites' home pages
    #[arg(long)]
    home_pages: bool,
    /// Such as news, academic or docs
    #[arg(long)]
    category: Option<String>,
    /// Show each page's answering sentences
    #[arg(long)]
    answers: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Args, Serialize)]
pub struct Read {
    /// An address, or a file in this folder
    url: String,
    /// Print only the passages that answer this
    #[arg(short, long)]
    question: Option<String>,
    /// How to print a page
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Print all of a page's text, and not only its main content
    #[arg(long)]
    whole: bool,
    /// Seconds, from 1 to 120
    #[arg(long)]
    timeout: Option<u64>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub async fn search(home: &Home, search: Search) -> Result<()> {
    let mut arguments = json!(search);
    arguments["query"] = search.words.join(" ").into();
    let result = call::run(home, "web_search", arguments).await;
    if search.json {
        print_json(&result)?;
    }

    let data = result?;
    let hits: Vec<Hit> = serde_json::from_value(data["results"].clone()).unwrap_or_default();
    if !search.json {
        for (number, hit) in (1..).zip(&hits) {
            print_hit(number, hit)?;
        }
        print_provider_and_notes(&data)?;
    }
    if hits.is_empty() {
        return Err(Error::NothingFound);
    }
    Ok(())
}

pub async fn read(home: &Home, read: Read) -> Result<()> {
    let result = call::run(home, "web_read", json!(read)).await;
    if read.json {
        print_json(&result)?;
    }

    let page = result?;
    let field = |name: &str| page[name].as_str().filter(|text| !text.is_empty());
    let content = field("content");
    if !read.json {
        // Only the content goes to stdout, so that it can be piped.
        let heading: Vec<_> = ["title", "address", "date", "remark"]
            .into_iter()
            .filter_map(field)
            .collect();
        say_aside(&format!("{}\n", printable(&heading.join("\n"))))?;
        say(&printable(content.unwrap_or_default()))?;
    }
    if content.is_none() {
        return Err(Error::NothingFound);
    }
    Ok(())
}

fn print_json(result: &Result<Value>) -> Result<()> {
    say(&format!("{:#}", as_json(result)))
}

/// The tool's data or the error, followed by the fields of the outcome.
fn as_json(result: &Result<Value>) -> Value {
    let (mut printed, outcome) = match result {
        Ok(data) => (data.clone(), Outcome::Done),
        Err(error) => (json!({"error": error.to_string()}), error.outcome()),
    };
    if let Some(fields) = printed.as_object_mut()
        && let Value::Object(outcome) = json!(outcome)
    {
        fields.extend(outcome);
    }
    printed
}

fn print_hit(number: usize, hit: &Hit) -> Result<()> {
    let facts = match &hit.date {
        Some(date) => format!("{date}, {}", hit.kind),
        None => hit.kind.clone(),
    };
    let text = match &hit.answer {
        Some(answer) => printable(answer),
        None => printable(&shorten(&hit.snippet, SNIPPET_BYTES)),
    };
    let title = styled(Style::new().bold(), &hit.title);
    let facts = styled(Style::new().dimmed(), &facts);
    let address = styled(AnsiColor::Blue.on_default(), &hit.url);
    say(&format!(
        "{number:>3}. {title} {facts}\n     {address}\n     {text}\n"
    ))
}

fn print_provider_and_notes(data: &Value) -> Result<()> {
    let mut line = format!("From {}.", data["provider"].as_str().unwrap_or_default());
    let notes = data["notes"].as_array().into_iter().flatten();
    for note in notes.filter_map(Value::as_str) {
        line.push(' ');
        line.push_str(note);
    }
    say_aside(&printable(&line))
}

fn styled(style: Style, text: &str) -> String {
    let text = printable(text);
    if io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none() {
        format!("{style}{text}{style:#}")
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_its_fields_and_gains_the_outcome() {
        let found = Ok(json!({"results": []}));
        assert_eq!(as_json(&found), json!({"results": [], "outcome": "done"}));

        let denied = Err(Error::Tool {
            outcome: Outcome::Denied,
            text: "No.".into(),
        });
        assert_eq!(
            as_json(&denied),
            json!({"error": "No.", "outcome": "denied"})
        );

        assert_eq!(
            as_json(&Err(Error::NoAnswerInTime)),
            json!({"error": "There was no answer in time.", "outcome": "failed", "kind": "timeout"})
        );
    }
}
