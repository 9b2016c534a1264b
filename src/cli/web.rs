//! `errand search` and `errand read`: the tools, for people and scripts.

use std::io::{self, IsTerminal, Write};

use clap::Args;
use clap::builder::styling::{AnsiColor, Style};
use futures::StreamExt;
use serde::Serialize;
use serde_json::{Value, json};

use super::{Error, Result};
use crate::mcp::{self, FromHub, Link, ToHub};
use crate::read::Format;
use crate::search::Hit;
use crate::store::Home;
use crate::text::shorten;

const SNIPPET_BYTES: usize = 300;
/// How often a call is repeated that is still running, or that waited for the person.
const MOST_CALLS: u64 = 30;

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
    /// A page, PDF or text file
    url: String,
    /// Print only the passages that answer this
    #[arg(short, long)]
    question: Option<String>,
    /// How to print a page
    #[arg(long, value_enum, default_value_t)]
    format: Format,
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
    let answer = call(home, "web_search", arguments, search.json).await?;
    let results: Vec<Hit> = serde_json::from_value(answer["results"].clone()).unwrap_or_default();
    if !search.json {
        let (title, address, faint) = (
            styled(Style::new().bold()),
            styled(AnsiColor::Blue.on_default()),
            styled(Style::new().dimmed()),
        );
        for (number, hit) in (1..).zip(&results) {
            let facts = hit
                .date
                .iter()
                .chain([&hit.kind])
                .map(String::as_str)
                .collect::<Vec<_>>()
                .join(", ");
            let text = hit
                .answer
                .clone()
                .unwrap_or_else(|| shorten(&hit.snippet, SNIPPET_BYTES));
            writeln!(
                io::stdout(),
                "{number:>3}. {} {}\n     {}\n     {}\n",
                title(&hit.title),
                faint(&facts),
                address(&hit.url),
                printable(&text)
            )?;
        }
        let notes = answer["notes"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        writeln!(
            io::stderr(),
            "{}",
            printable(
                &[format!(
                    "From {}.",
                    answer["provider"].as_str().unwrap_or_default()
                )]
                .into_iter()
                .chain(notes.map(String::from))
                .collect::<Vec<_>>()
                .join(" ")
            )
        )?;
    }
    if results.is_empty() {
        Err(Error::NothingFound)
    } else {
        Ok(())
    }
}

pub async fn read(home: &Home, read: Read) -> Result<()> {
    let page = call(home, "web_read", json!(read), read.json).await?;
    let field = |name: &str| page[name].as_str().filter(|text| !text.is_empty());
    if !read.json {
        // Only the content goes to stdout, so that it can be piped.
        let heading: Vec<_> = ["title", "address", "date", "remark"]
            .into_iter()
            .filter_map(field)
            .collect();
        writeln!(io::stderr(), "{}\n", printable(&heading.join("\n")))?;
        writeln!(
            io::stdout(),
            "{}",
            printable(field("content").unwrap_or_default())
        )?;
    }
    field("content").map(drop).ok_or(Error::NothingFound)
}

/// With `prints_json`, the data or the failure goes to stdout.
async fn call(home: &Home, tool: &str, arguments: Value, prints_json: bool) -> Result<Value> {
    let outcome = converse(home, tool, arguments).await;
    if prints_json {
        writeln!(
            io::stdout(),
            "{:#}",
            outcome
                .as_ref()
                .map_or_else(|error| json!({"error": error.to_string()}), Value::clone)
        )?;
    }
    outcome
}

async fn converse(home: &Home, tool: &str, arguments: Value) -> Result<Value> {
    let mut link = Link::connect_or_start(home).await?;
    link.request(ToHub::Open {
        agent: crate::hub::COMMAND_LINE.into(),
        folder: std::env::current_dir()?,
        resumes: None,
    })
    .await?;
    let (can_elicit, mut waits) = (super::is_interactive(), false);
    for id in 0..MOST_CALLS {
        let name = if waits { "wait_for_person" } else { tool };
        let mut outgoing = Some(ToHub::Call {
            id,
            tool: name.into(),
            arguments: arguments.clone(),
            can_elicit,
            wants_data: true,
        });
        while let Some(message) = outgoing.take() {
            link.outgoing
                .send(message)
                .await
                .map_err(|_| mcp::Error::Lost)?;
            match link.incoming.next().await {
                Some(Ok(FromHub::Elicit { message, .. })) => {
                    outgoing = Some(ToHub::Elicited {
                        id,
                        accepted: super::confirm(&printable(&message))?,
                        words: None,
                    })
                }
                Some(Ok(FromHub::Finished {
                    data: Some(data), ..
                })) => return Ok(data.as_value().clone()),
                Some(Ok(FromHub::Finished { text, is_error, .. }))
                    if is_error || text.as_str().contains("did not allow") =>
                {
                    return Err(Error::Tool(printable(text.as_str())));
                }
                Some(Ok(FromHub::Finished { text, .. })) => {
                    waits = text.as_str().contains("Waiting for the person:");
                    waits
                        .then(|| {
                            writeln!(io::stderr(), "Waiting for your answer in Errand's window.")
                        })
                        .transpose()?;
                }
                _ => return Err(mcp::Error::Lost.into()),
            }
        }
    }
    Err(Error::Tool("There was no answer in time.".into()))
}

/// Outside text must not steer the terminal.
fn printable(text: &str) -> String {
    text.replace(
        |character: char| character.is_control() && !"\n\t".contains(character),
        "",
    )
}

fn styled(style: Style) -> impl Fn(&str) -> String {
    let style = if io::stdout().is_terminal() && std::env::var_os("NO_COLOR").is_none() {
        style
    } else {
        Style::new()
    };
    move |text| format!("{style}{}{style:#}", printable(text))
}
