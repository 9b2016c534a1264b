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

static AT_ONCE: Semaphore = Semaphore::const_new(2);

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
    /// As PDF writes it, such as `D:20300131…`.
    created: Option<String>,
    text: String,
    pages_without_text: usize,
}

pub(super) async fn read(bytes: Vec<u8>, file: Document) -> Result<Document, Error> {
    let _turn = AT_ONCE.acquire().await;
    let parsing = async {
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
        child
            .stdin
            .take()
            .ok_or(io::ErrorKind::BrokenPipe)?
            .write_all(&bytes)
            .await?;
        child.wait_with_output().await
    };
    let output = tokio::time::timeout(DEADLINE, parsing)
        .await
        .map_err(|_| Error::TooCostly)?
        .map_err(|cause| Error::NoParser(cause.to_string()))?;
    let parsed = serde_json::from_slice::<Result<Parsed, Error>>(&output.stdout)
        .map_err(|_| Error::Damaged("its parser crashed or ran out of memory".into()))??;
    let date = parsed.created.and_then(|date| {
        jiff::civil::Date::strptime("%Y%m%d", date.trim_start_matches("D:").get(..8)?).ok()
    });
    Ok(Document {
        title: parsed
            .title
            .filter(|title| !title.trim().is_empty())
            .unwrap_or(file.title),
        date: date.map(|date| date.to_string()),
        content: parsed.text,
        remark: (parsed.pages_without_text > 0).then(|| {
            format!(
                "Pages without text, which may be blank or scanned: {}.",
                parsed.pages_without_text
            )
        }),
        ..file
    })
}

/// Reads a PDF from stdin, and writes what it holds to stdout.
pub fn serve() -> io::Result<()> {
    process::limit_memory(MOST_MEMORY);
    // It must not outlive a hub that was killed.
    std::thread::spawn(|| {
        std::thread::sleep(DEADLINE);
        std::process::exit(1)
    });
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes)?;
    Ok(serde_json::to_writer(
        io::BufWriter::new(io::stdout().lock()),
        &parse(bytes),
    )?)
}

fn parse(bytes: Vec<u8>) -> Result<Parsed, Error> {
    let failed = |cause: pdfboss_core::Error| {
        if matches!(cause, pdfboss_core::Error::Encrypted) {
            Error::Locked
        } else {
            Error::Damaged(cause.to_string())
        }
    };
    let document = pdfboss_core::Document::load(bytes).map_err(failed)?;
    let (facts, pages) = (document.metadata(), document.page_count());
    let mut parsed = Parsed {
        title: facts.title,
        created: facts.creation_date,
        text: String::new(),
        pages_without_text: 0,
    };
    for index in 0..pages {
        let text = document
            .page(index)
            .and_then(|page| pdfboss_output::extract_text(&document, &page, Default::default()))
            .unwrap_or_default();
        parsed.pages_without_text += usize::from(text.trim().is_empty());
        let _ = write!(parsed.text, "[Page {}]\n{}\n\n", index + 1, text.trim());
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
