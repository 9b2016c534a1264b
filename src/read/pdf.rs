//! A PDF's text. It is parsed in a process of its own, where a hang or a crash can be ended.

use std::fmt::Write as _;
use std::io::{self, Read};
use std::process::Stdio;
use std::time::Duration;

use errand_platform::process;
use serde::{Deserialize, Serialize};
use tokio::io::AsyncWriteExt;
use tokio::sync::Semaphore;

use super::Document;
use crate::wording::{Worded, Words};

/// The hidden command that runs [`serve`].
pub const COMMAND: &str = "parse-pdf";
const DEADLINE: Duration = Duration::from_secs(60);
const MOST_MEMORY: u64 = 3_000_000_000;
const LONGEST_TEXT: usize = 20_000_000;

static PARSERS_AT_ONCE: Semaphore = Semaphore::const_new(2);

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Error {
    Locked,
    /// Holds the number of pages.
    Scanned(usize),
    Damaged(String),
    TooCostly,
    NoParser(String),
}

impl Worded for Error {
    fn words(&self) -> Words {
        match self {
            Self::Locked => Words::same("The PDF is locked with a password, so it cannot be read."),
            Self::Scanned(pages) => Words::same(format!(
                "The PDF's {pages} pages hold no text; it is probably scanned."
            ))
            .advise("Errand does not read text in pictures."),
            Self::Damaged(cause) => Words::same(format!(
                "The PDF is damaged, and could not be read: {cause}."
            )),
            Self::TooCostly => Words::same(
                "The PDF was not read: it took too much time or memory, \
                 or holds over 20 MB of text.",
            ),
            Self::NoParser(cause) => Words::same(format!(
                "The PDF was not read, since Errand could not run its parser: {cause}."
            ))
            .advise("Restarting Errand may help."),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Parsed {
    title: Option<String>,
    /// The date as PDF writes it, such as `D:20300131…`.
    created: Option<String>,
    text: String,
    pages_without_text: usize,
}

/// Fills `file`, which has the address and a title to fall back on, with what the PDF holds.
pub(super) async fn read(bytes: Vec<u8>, mut file: Document) -> Result<Document, Error> {
    let parsed = parse_in_a_child(&bytes).await?;
    if let Some(title) = parsed.title
        && !title.trim().is_empty()
    {
        file.title = title;
    }
    if parsed.pages_without_text > 0 {
        file.remark = Some(format!(
            "Pages without text, which may be blank or scanned: {}.",
            parsed.pages_without_text
        ));
    }
    file.date = parsed.created.as_deref().and_then(day_of);
    file.content = parsed.text;
    Ok(file)
}

/// Returns the day of a PDF date as `YYYY-MM-DD`.
fn day_of(date: &str) -> Option<String> {
    let digits = date.trim_start_matches("D:").get(..8)?;
    let day = jiff::civil::Date::strptime("%Y%m%d", digits).ok()?;
    Some(day.to_string())
}

async fn parse_in_a_child(bytes: &[u8]) -> Result<Parsed, Error> {
    let _permit = PARSERS_AT_ONCE.acquire().await;
    let output = match tokio::time::timeout(DEADLINE, run_parser(bytes)).await {
        Ok(Ok(output)) => output,
        Ok(Err(cause)) => return Err(Error::NoParser(cause.to_string())),
        Err(_) => return Err(Error::TooCostly),
    };
    // A parser that finishes writes a whole `Result`.
    serde_json::from_slice(&output).unwrap_or_else(|_| {
        Err(Error::Damaged(
            "its parser crashed or ran out of memory".into(),
        ))
    })
}

/// Runs [`serve`] in another process, and returns what it wrote.
async fn run_parser(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut command = tokio::process::Command::new(process::own_program()?);
    // On Windows it would otherwise open a console.
    process::in_a_group_of_its_own(command.as_std_mut());
    let mut child = command
        .arg(COMMAND)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .kill_on_drop(true)
        .spawn()?;

    let mut input = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
    input.write_all(bytes).await?;
    // The parser starts only when its input is closed.
    drop(input);
    Ok(child.wait_with_output().await?.stdout)
}

/// Reads a PDF from stdin, and writes what it holds to stdout.
pub fn serve() -> io::Result<()> {
    process::limit_memory(MOST_MEMORY);
    // This process ends itself in time, so that it cannot outlive a hub that was killed.
    std::thread::spawn(|| {
        std::thread::sleep(DEADLINE);
        std::process::exit(1)
    });

    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    let output = io::BufWriter::new(io::stdout().lock());
    Ok(serde_json::to_writer(output, &parse(bytes))?)
}

fn parse(bytes: Vec<u8>) -> Result<Parsed, Error> {
    let document = pdfboss_core::Document::load(bytes).map_err(|cause| match cause {
        pdfboss_core::Error::Encrypted => Error::Locked,
        other => Error::Damaged(other.to_string()),
    })?;
    let metadata = document.metadata();
    let pages = document.page_count();
    let mut parsed = Parsed {
        title: metadata.title,
        created: metadata.creation_date,
        text: String::new(),
        pages_without_text: 0,
    };

    for index in 0..pages {
        let text = document
            .page(index)
            .and_then(|page| pdfboss_output::extract_text(&document, &page, Default::default()))
            .unwrap_or_default();
        let text = text.trim();
        if text.is_empty() {
            parsed.pages_without_text += 1;
        }
        let _ = write!(parsed.text, "[Page {}]\n{text}\n\n", index + 1);
        if parsed.text.len() > LONGEST_TEXT {
            return Err(Error::TooCostly);
        }
    }

    if parsed.pages_without_text == pages {
        Err(Error::Scanned(pages))
    } else {
        Ok(parsed)
    }
}
