//! Reads a page in parts, with each frame's lines in their place.

use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::changes::Snapshot;
use super::lines::{Budget, END_OF_FRAME, Entry, Line, texts_of};
use super::wording::Redactor;
use crate::browser::action::target;
use crate::browser::script::{DEEPEST_FRAMES, Document};
use crate::browser::{Error, Result, Tab};

/// About how many characters of the page the script turns into lines in one call.
const BATCH_CHARACTERS: usize = 3_500;
/// How often a read is tried on a page that keeps being replaced.
const ATTEMPTS: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum View {
    Outline,
    Text,
    Links,
    Images,
    Console,
    Network,
}

/// A view of the page, or of one element in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Scope {
    pub view: View,
    /// The element's number.
    pub root: Option<u32>,
}

impl From<View> for Scope {
    fn from(view: View) -> Self {
        Self { view, root: None }
    }
}

#[derive(Debug, Clone)]
pub struct Part {
    pub text: String,
    pub number: u32,
    pub is_last: bool,
    /// Whether `text` shows a password field.
    pub has_password_field: bool,
}

/// A place in a page from which its next part can be read.
pub struct Cursor {
    scope: Scope,
    parts_read: u32,
    /// The page, and then each frame that the place is in.
    sources: Vec<Source>,
    /// Holds the lines that have been read from the page and are not ready yet.
    redactor: Redactor,
    /// Lines that are next in turn.
    ready: VecDeque<Line>,
}

/// One document that is being read.
struct Source {
    document: Arc<Document>,
    /// What is left of the last batch, or `None` before the first.
    batch: Option<Batch>,
    /// A frame's heading is held back until the frame has given a line.
    heading: Option<Line>,
}

#[derive(Deserialize)]
struct Batch {
    lines: VecDeque<Entry>,
    /// The document has no more lines after these.
    done: bool,
}

impl Tab {
    /// Parts count from 1. Reading the part after the last one read goes on from where that ended.
    pub async fn read(&self, scope: impl Into<Scope>, part: u32) -> Result<Part> {
        let scope = scope.into();
        let mut attempt = 1;
        loop {
            match self.read_once(scope, part).await {
                Err(Error::PageChanged) if attempt < ATTEMPTS => attempt += 1,
                outcome => return outcome,
            }
        }
    }

    /// Every line of a view, up to about this many characters.
    pub async fn read_all(&self, scope: Scope, most: usize) -> Result<Vec<String>> {
        let mut cursor = self.start_reading(scope).await?;
        // The script keeps one place in each document, so the kept cursor is no longer good.
        self.state.lock().cursor = None;

        let mut lines = Vec::new();
        let mut size = 0;
        while size < most && self.refill(&mut cursor, most - size).await? {
            for line in cursor.ready.drain(..) {
                size += line.text.len();
                lines.push(line.text);
            }
        }
        Ok(lines)
    }

    async fn read_once(&self, scope: Scope, part: u32) -> Result<Part> {
        let kept = self.state.lock().cursor.take();
        let mut cursor = match kept {
            Some(cursor) if cursor.scope == scope && cursor.parts_read < part => cursor,
            _ => self.start_reading(scope).await?,
        };

        let mut lines = self.next_part(&mut cursor).await?;
        while cursor.parts_read < part {
            if cursor.ready.is_empty() {
                let last = cursor.parts_read;
                return Err(Error::NoSuchPart { part, last });
            }
            lines = self.next_part(&mut cursor).await?;
        }

        let has_password_field = lines.iter().any(|line| line.has_password_field);
        let lines = texts_of(lines);
        let part = Part {
            text: lines.join("\n"),
            number: cursor.parts_read,
            is_last: cursor.ready.is_empty(),
            has_password_field,
        };

        let mut state = self.state.lock();
        if scope == View::Outline.into() && part.number == 1 {
            state.seen = part.is_last.then_some(Snapshot::of_whole_page(lines));
        }
        state.cursor = (!part.is_last).then_some(cursor);
        Ok(part)
    }

    async fn start_reading(&self, scope: Scope) -> Result<Cursor> {
        let top = self.top_document().await?;
        let mut cursor = Cursor {
            scope,
            parts_read: 0,
            sources: Vec::new(),
            redactor: Redactor::default(),
            ready: VecDeque::new(),
        };
        match scope.view {
            View::Console => {
                let state = self.state.lock();
                cursor
                    .redactor
                    .extend(state.console.iter().map(Line::plain));
            }
            View::Network => cursor
                .redactor
                .extend(self.request_lines().into_iter().map(Line::plain)),
            _ => match scope.root {
                Some(number) => cursor.enter(target::element(self, number)?.document, None),
                None => cursor.enter(top, None),
            },
        }
        Ok(cursor)
    }

    async fn next_part(&self, cursor: &mut Cursor) -> Result<Vec<Line>> {
        let mut lines = Vec::new();
        let mut budget = Budget::default();
        while self.refill(cursor, BATCH_CHARACTERS).await?
            && let Some(line) = cursor.ready.pop_front_if(|line| budget.admits(&line.text))
        {
            lines.push(line);
        }
        cursor.parts_read += 1;
        Ok(lines)
    }

    /// Makes a line ready, and says whether the page had one left.
    async fn refill(&self, cursor: &mut Cursor, characters: usize) -> Result<bool> {
        let secrets = &self.shared.session.secrets;
        while cursor.ready.is_empty() {
            if !self.read_batch(cursor, characters).await? {
                cursor.ready = cursor.redactor.finish(secrets).into();
                break;
            }
            cursor.ready = cursor.redactor.release(secrets).into();
        }
        Ok(!cursor.ready.is_empty())
    }

    /// Gives the redactor the next batch of lines, and says whether the page has more.
    async fn read_batch(&self, cursor: &mut Cursor, characters: usize) -> Result<bool> {
        let mut has_read = false;
        loop {
            let depth = cursor.sources.len();
            let Some(source) = cursor.sources.last_mut() else {
                return Ok(false);
            };

            match source
                .batch
                .as_mut()
                .and_then(|batch| batch.lines.pop_front())
            {
                Some(Entry::Line(line)) => cursor.add(line),
                Some(Entry::Frame { .. }) if depth >= DEEPEST_FRAMES => {}
                Some(Entry::Frame { frame, name }) => {
                    let frame = source.document.element(frame);
                    match self.in_frame(self.document_in(&frame)).await?.flatten() {
                        Some(document) => cursor.enter(document, Some(Line::frame_heading(&name))),
                        None => {
                            cursor.add(Line::plain(format!("(frame \"{name}\" has not loaded)")))
                        }
                    }
                }
                None if source.batch.as_ref().is_some_and(|batch| batch.done) => cursor.leave(),
                None if has_read => return Ok(true),
                None => {
                    has_read = true;
                    let request = json!({
                        "view": cursor.scope.view,
                        "root": cursor.scope.root.filter(|_| depth == 1),
                        "budget": characters,
                        "fresh": source.batch.is_none(),
                    });
                    let reading = self.evaluate::<Batch>(&source.document, "read", request);
                    let batch = if depth == 1 {
                        reading.await?
                    } else {
                        self.in_frame(reading)
                            .await?
                            .unwrap_or_else(Batch::unanswered)
                    };
                    source.batch = Some(batch);
                }
            }
        }
    }
}

impl Cursor {
    fn enter(&mut self, document: Arc<Document>, heading: Option<Line>) {
        self.sources.push(Source {
            document,
            batch: None,
            heading,
        });
    }

    fn leave(&mut self) {
        let had_lines = self
            .sources
            .pop()
            .is_some_and(|source| source.heading.is_none());
        let was_frame = !self.sources.is_empty();
        if was_frame && had_lines {
            self.redactor.extend([Line::plain(END_OF_FRAME)]);
        }
    }

    /// Adds the line, after any headings that were held back.
    fn add(&mut self, line: Line) {
        for source in &mut self.sources {
            self.redactor.extend(source.heading.take());
        }
        self.redactor.extend([line]);
    }
}

impl Batch {
    fn unanswered() -> Self {
        Self {
            lines: [Entry::Line(Line::plain("(this frame does not answer)"))].into(),
            done: true,
        }
    }
}
