//! Reads a PDF's text page by page, with the answers in its form and the columns of its tables.

mod form;
mod layout;

use pdfboss_core::{Document, Page};
use pdfboss_output::{FontCache, ReadingOrder, SkippedTextKind};

use super::report::Remark;
use super::{Content, Error, Limit, Opened};
use form::Form;

/// It stands for a run of characters that could not be decoded.
const GAP: &str = "[?]";
/// A remark names no more pages than this.
const MOST_PAGES_NAMED: usize = 10;

struct Reader<'a> {
    document: &'a Document,
    fonts: FontCache,
    form: Form,
    has_comments: bool,
    /// The numbers of the pages of which a part could not be parsed.
    damaged_pages: Vec<usize>,
}

pub fn read(bytes: Vec<u8>) -> Result<Opened, Error> {
    let document = Document::load(bytes).map_err(|cause| match cause {
        pdfboss_core::Error::Encrypted => Error::Locked,
        other => Error::damaged(other),
    })?;
    let mut reader = Reader {
        document: &document,
        fonts: FontCache::default(),
        form: Form::new(&document),
        has_comments: false,
        damaged_pages: Vec::new(),
    };

    let pages = document.page_count();
    let mut content = String::new();
    let mut pages_without_text = 0;
    let mut undecoded_pages = Vec::new();
    let mut has_words = false;
    for number in 1..=pages {
        let mut text = reader.text(number);
        if text.is_empty() {
            pages_without_text += 1;
        }
        has_words |= text.chars().any(char::is_alphanumeric);
        if text.contains(char::REPLACEMENT_CHARACTER) {
            undecoded_pages.push(number);
            text = with_gaps(&text);
        }
        content += &format!("[Page {number}]\n{text}\n\n");
        Limit::Text.check(content.len())?;
    }

    let other_answers = reader.form.answers_not_placed();
    if !other_answers.is_empty() {
        content += &format!("[Other answers in the form]\n{other_answers}\n");
    } else if !has_words && !undecoded_pages.is_empty() {
        return Err(Error::Undecodable);
    } else if pages == 0 || (!has_words && reader.damaged_pages.len() == pages) {
        return Err(Error::damaged("none of its pages can be parsed"));
    } else if pages_without_text == pages {
        return Err(Error::Scanned(pages));
    }

    let metadata = document.metadata();
    let opened = Opened {
        date: metadata.creation_date.as_deref().and_then(day_of),
        remarks: reader.remarks(pages_without_text, &undecoded_pages),
        ..Opened::new(Content::Text(content))
    };
    Ok(opened.titled(metadata.title))
}

impl Reader<'_> {
    fn text(&mut self, number: usize) -> String {
        let page = self.document.page(number - 1);
        let read = page.and_then(|page| self.read_page(&page));
        let (text, is_complete) = read.unwrap_or_default();
        if !is_complete {
            self.damaged_pages.push(number);
        }
        text.trim().into()
    }

    /// Returns the page's text, and whether all of the page could be parsed.
    fn read_page(&mut self, page: &Page) -> pdfboss_core::Result<(String, bool)> {
        let (mut spans, mut rulings, report) =
            pdfboss_text::extract_spans_and_rulings_reporting_cached(
                self.document,
                page,
                &self.fonts,
                ReadingOrder::Content,
            )?;
        pdfboss_output::retain_spans_on_page(&mut spans, page);
        pdfboss_output::retain_rulings_on_page(&mut rulings, page);
        layout::mark_meaning(&mut spans);

        let annotations = self.document.annotations(page);
        self.has_comments |= annotations.iter().any(form::is_comment);
        self.form.place_answers(&annotations, &mut spans);

        let laid_out = pdfboss_output::page_layout_with_rulings(&spans, &rulings, report.order);
        // A font that cannot be decoded shows in the text, and has a remark of its own.
        let mut skipped = report.skipped.iter();
        let is_complete = skipped.all(|part| part.kind == SkippedTextKind::FontEncoding);
        Ok((layout::text(laid_out, &spans), is_complete))
    }

    fn remarks(&self, pages_without_text: usize, undecoded_pages: &[usize]) -> Vec<String> {
        let mut remarks = Vec::new();
        if pages_without_text > 0 {
            remarks.push(format!(
                "Pages without text, which may be blank or scanned: {pages_without_text}."
            ));
        }
        if !undecoded_pages.is_empty() {
            let pages = named(undecoded_pages);
            remarks.push(format!(
                "Some text on {pages} could not be decoded, and {GAP} stands for it."
            ));
        }
        if !self.damaged_pages.is_empty() {
            let pages = named(&self.damaged_pages);
            remarks.push(format!(
                "Text may be missing from {pages}, where the PDF is damaged."
            ));
        }
        if self
            .document
            .interactive_form()
            .is_some_and(|form| form.xfa)
        {
            remarks.push("The PDF has an XFA form, whose answers may be missing.".into());
        }
        if self.has_comments {
            remarks.push(Remark::Comments.sentence().into());
        }
        remarks
    }
}

/// Puts one [`GAP`] for each run of replacement marks, with the spaces inside it.
fn with_gaps(text: &str) -> String {
    let mut pieces = text.split(char::REPLACEMENT_CHARACTER).peekable();
    let mut result = pieces.next().unwrap_or_default().to_owned();
    while let Some(piece) = pieces.next() {
        if !piece.trim().is_empty() || pieces.peek().is_none() {
            result.extend([GAP, piece]);
        }
    }
    result
}

fn named(pages: &[usize]) -> String {
    let first: Vec<_> = pages
        .iter()
        .take(MOST_PAGES_NAMED)
        .map(usize::to_string)
        .collect();
    let first = first.join(", ");
    match pages.len() {
        1 => format!("page {first}"),
        ..=MOST_PAGES_NAMED => format!("pages {first}"),
        all => format!("pages {first} and {} more", all - MOST_PAGES_NAMED),
    }
}

/// Returns the day of a PDF date such as `D:20300131…` as `YYYY-MM-DD`.
fn day_of(date: &str) -> Option<String> {
    let digits = date.trim_start_matches("D:").get(..8)?;
    let day = jiff::civil::Date::strptime("%Y%m%d", digits).ok()?;
    Some(day.to_string())
}
