//! Reads a page in parts, with each frame's lines in their place.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use serde::Deserialize;
use serde_json::json;
use tokio::time::timeout;

use super::changes::Snapshot;
use crate::browser::script::{Document, Element};
use crate::browser::{Error, Result, Tab};

pub const PART_CHARACTERS: usize = 7_000;
/// Links and numbers take more tokens for their length than prose does.
const PART_TOKENS: usize = 2_250;
/// How much of the page the script turns into lines at a time.
const HELPING: usize = 3_500;
pub const DEEPEST_FRAMES: usize = 6;
/// A frame that is slower than this must not hold up its page.
pub const FRAME_DEADLINE: Duration = Duration::from_secs(2);
/// How often a read starts over on a page that is replaced under it.
const ATTEMPTS: usize = 6;
pub const END_OF_FRAME: &str = "(end of frame)";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum View {
    Outline,
    Text,
    Links,
    Images,
    Console,
}

#[derive(Debug, Clone)]
pub struct Part {
    pub text: String,
    pub number: u32,
    pub is_last: bool,
}

/// A place in a page from which its next part can be read.
pub struct Reading {
    view: View,
    parts_read: u32,
    /// The page, and the frames that the place is in.
    sources: Vec<Source>,
    ready: VecDeque<String>,
}

struct Source {
    document: Arc<Document>,
    lines: VecDeque<Line>,
    fresh: bool,
    done: bool,
    /// A frame's heading, held back until it has a line to go over.
    heading: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub enum Line {
    Text(String),
    Frame { frame: u32, name: String },
}

#[derive(Deserialize)]
struct Helping {
    lines: VecDeque<Line>,
    done: bool,
}

/// Counts lines into a part.
#[derive(Default)]
pub struct Budget {
    characters: usize,
    tokens: usize,
}

impl Budget {
    /// The first line always fits.
    pub fn admits(&mut self, line: &str) -> bool {
        let is_first = self.characters == 0;
        self.characters += line.chars().count() + 1;
        self.tokens += crate::tokens::estimate(line) + 1;
        is_first || (self.characters <= PART_CHARACTERS && self.tokens <= PART_TOKENS)
    }
}

impl Tab {
    /// Parts count from 1. The part after the last one read costs only its own work.
    pub async fn read(&self, view: View, part: u32) -> Result<Part> {
        let mut attempt = 1;
        loop {
            match self.read_once(view, part).await {
                Err(Error::PageChanged) if attempt < ATTEMPTS => attempt += 1,
                outcome => return outcome,
            }
        }
    }

    async fn read_once(&self, view: View, part: u32) -> Result<Part> {
        let kept = self
            .state
            .lock()
            .reading
            .take()
            .filter(|reading| reading.view == view && reading.parts_read < part);
        let mut reading = match kept {
            Some(reading) => reading,
            None => self.start_reading(view).await?,
        };
        loop {
            let lines = self.next_part(&mut reading).await?;
            let (number, is_last) = (reading.parts_read, reading.ready.is_empty());
            if number >= part {
                let (text, mut state) = (lines.join("\n"), self.state.lock());
                if view == View::Outline && number == 1 {
                    state.seen = is_last.then_some(Snapshot {
                        lines,
                        whole: true,
                        scrolled: 0.,
                    });
                }
                state.reading = (!is_last).then_some(reading);
                return Ok(Part {
                    text,
                    number,
                    is_last,
                });
            }
            if is_last {
                return Err(Error::NoSuchPart(part, number));
            }
        }
    }

    /// Every line of a view, up to about this many characters.
    pub async fn read_all(&self, view: View, most: usize) -> Result<Vec<String>> {
        let (mut reading, mut lines, mut size) = (self.start_reading(view).await?, Vec::new(), 0);
        self.state.lock().reading = None;
        while size < most && self.refill(&mut reading, most - size).await? {
            lines.extend(reading.ready.drain(..).inspect(|line| size += line.len()));
        }
        Ok(lines)
    }

    async fn start_reading(&self, view: View) -> Result<Reading> {
        let mut reading = Reading {
            view,
            parts_read: 0,
            sources: Vec::new(),
            ready: VecDeque::new(),
        };
        let top = self.top().await?;
        match view {
            View::Console => reading.ready = self.state.lock().console.clone(),
            _ => reading.sources.push(Source::new(top, None)),
        }
        Ok(reading)
    }

    async fn next_part(&self, reading: &mut Reading) -> Result<Vec<String>> {
        let (mut lines, mut budget) = (Vec::new(), Budget::default());
        while self.refill(reading, HELPING).await?
            && let Some(line) = reading.ready.pop_front_if(|line| budget.admits(line))
        {
            lines.push(line);
        }
        reading.parts_read += 1;
        Ok(lines)
    }

    /// Makes a line ready, unless the page has no more.
    async fn refill(&self, reading: &mut Reading, helping: usize) -> Result<bool> {
        while reading.ready.is_empty() {
            let depth = reading.sources.len();
            let Some(source) = reading.sources.last_mut() else {
                return Ok(false);
            };
            match source.lines.pop_front() {
                Some(Line::Text(line)) => reading.add(line),
                Some(Line::Frame { frame, name }) if depth < DEEPEST_FRAMES => {
                    let frame = source.document.element(frame);
                    match self.in_frame(self.document_in(&frame)).await?.flatten() {
                        Some(document) => reading
                            .sources
                            .push(Source::new(document, Some(frame_heading(&name)))),
                        None => reading.add(format!("(frame \"{name}\" has not loaded)")),
                    }
                }
                Some(Line::Frame { .. }) => {}
                None if source.done => {
                    let had_lines = source.heading.is_none();
                    reading.sources.pop();
                    reading
                        .ready
                        .extend((had_lines && depth > 1).then(|| END_OF_FRAME.into()));
                }
                None => {
                    let view = format!("{:?}", reading.view).to_lowercase();
                    let asked = self.evaluate::<Helping>(
                        &source.document,
                        "read",
                        json!({"view": view, "budget": helping, "fresh": source.fresh}),
                    );
                    let silent = || Helping {
                        lines: [Line::Text("(this frame does not answer)".into())].into(),
                        done: true,
                    };
                    let helping = if depth == 1 {
                        asked.await?
                    } else {
                        self.in_frame(asked).await?.unwrap_or_else(silent)
                    };
                    (source.lines, source.done, source.fresh) =
                        (helping.lines, helping.done, false);
                }
            }
        }
        Ok(true)
    }

    /// `None` when the frame has gone or does not answer.
    pub(in crate::browser) async fn in_frame<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        match timeout(FRAME_DEADLINE, work).await {
            Ok(Err(Error::PageChanged | Error::Protocol(_) | Error::Page(_))) | Err(_) => Ok(None),
            Ok(outcome) => outcome.map(Some),
        }
    }

    /// The document in a frame, unless frames are nested too deep for it to count.
    pub(in crate::browser) async fn inner_document(
        &self,
        frame: &Element,
    ) -> Result<Option<Arc<Document>>> {
        let depth =
            std::iter::successors(Some(frame.clone()), |frame| frame.document.owner()).count();
        if depth < DEEPEST_FRAMES {
            Ok(self.in_frame(self.document_in(frame)).await?.flatten())
        } else {
            Ok(None)
        }
    }
}

impl Reading {
    fn add(&mut self, line: String) {
        self.ready.extend(
            self.sources
                .iter_mut()
                .filter_map(|source| source.heading.take())
                .chain([line]),
        );
    }
}

impl Source {
    fn new(document: Arc<Document>, heading: Option<String>) -> Self {
        Self {
            document,
            lines: VecDeque::new(),
            fresh: true,
            done: false,
            heading,
        }
    }
}

pub fn frame_heading(name: &str) -> String {
    if name.is_empty() {
        "(frame:)".into()
    } else {
        format!("(frame \"{name}\":)")
    }
}
