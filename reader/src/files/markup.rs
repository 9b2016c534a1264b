//! Writes the simple HTML that the readers of documents share.

use super::symbols::Font;

const LONGEST_LINE_OF_CODE: usize = 160;

/// The formatting that changes what text means.
#[derive(Debug, Clone, Copy, Default)]
pub struct Marks {
    pub raised: bool,
    pub lowered: bool,
    pub struck: bool,
}

/// How text is shown. What is `None` is left to the style behind it.
#[derive(Clone, Copy, Default)]
pub struct Look {
    pub raised: Option<bool>,
    pub lowered: Option<bool>,
    pub struck: Option<bool>,
    pub hidden: Option<bool>,
    pub font: Option<Font>,
}

pub enum Marker {
    Bullet,
    /// The item's number as the document shows it, such as `3.` or `(b)`.
    Label(String),
}

/// A run of paragraphs, which gathers list items into nested lists.
#[derive(Default)]
pub struct Blocks {
    html: String,
    /// The outermost comes first. Each has an item that is still open.
    lists: Vec<List>,
}

struct List {
    level: usize,
    /// The number of the latest item. A list of bullets has none.
    number: Option<u32>,
}

pub fn escape(text: &str) -> String {
    let mut html = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => html.push_str("&amp;"),
            '<' => html.push_str("&lt;"),
            '>' => html.push_str("&gt;"),
            '"' => html.push_str("&quot;"),
            '\n' => html.push_str("<br>"),
            other => html.push(other),
        }
    }
    html
}

pub fn is_blank(html: &str) -> bool {
    html.split("<br>").all(|line| line.trim().is_empty())
}

impl Marks {
    /// Adds `html` to `line` with these marks. Editors split text at random, so a mark that goes on
    /// is not opened anew: an exponent of 12 must not become one of 1 and one of 2.
    pub fn write(self, html: &str, line: &mut String) {
        if html.is_empty() {
            return;
        }
        let tags = [
            (self.struck, "<del>", "</del>"),
            (self.raised, "<sup>", "</sup>"),
            (self.lowered, "<sub>", "</sub>"),
        ];
        let tags = tags.iter().filter(|(is_on, ..)| *is_on);
        for (_, start, end) in tags.clone() {
            match line.strip_suffix(end) {
                Some(rest) => line.truncate(rest.len()),
                None => line.push_str(start),
            }
        }
        line.push_str(html);
        line.extend(tags.rev().map(|(.., end)| *end));
    }
}

impl Look {
    pub fn is_hidden(self) -> bool {
        self.hidden == Some(true)
    }

    pub fn or(self, behind: Self) -> Self {
        Self {
            raised: self.raised.or(behind.raised),
            lowered: self.lowered.or(behind.lowered),
            struck: self.struck.or(behind.struck),
            hidden: self.hidden.or(behind.hidden),
            font: self.font.or(behind.font),
        }
    }

    pub fn marks(self) -> Marks {
        Marks {
            raised: self.raised == Some(true),
            lowered: self.lowered == Some(true),
            struck: self.struck == Some(true),
        }
    }
}

impl Blocks {
    /// Adds finished blocks, such as a table.
    pub fn push(&mut self, html: &str) {
        if !html.is_empty() {
            self.close_lists_while(|_| true);
            self.html.push_str(html);
        }
    }

    pub fn paragraph(&mut self, html: &str) {
        // Short lines that are indented by hand are code or verse, where the indent has a meaning.
        let mut lines = html.split("<br>");
        let is_indented = lines
            .clone()
            .any(|line| line.starts_with("  ") || line.starts_with('\t'));
        let is_code = is_indented && lines.all(|line| line.len() <= LONGEST_LINE_OF_CODE);
        let tag = if is_code { "pre" } else { "p" };
        if !is_blank(html) {
            self.push(&format!("<{tag}>{html}</{tag}>"));
        }
    }

    pub fn heading(&mut self, level: usize, html: &str) {
        let level = level.clamp(1, 6);
        if !is_blank(html) {
            self.push(&format!("<h{level}>{html}</h{level}>"));
        }
    }

    /// Adds blocks under a heading, unless there are none.
    pub fn section(&mut self, level: usize, heading: &str, html: &str) {
        if !html.is_empty() {
            self.heading(level, heading);
            self.push(html);
        }
    }

    pub fn item(&mut self, level: usize, marker: &Marker, html: &str) {
        if is_blank(html) {
            return;
        }
        // HTML can count "3." by itself. Any other label is written out.
        let number = marker.number();
        let goes_on = |list: &List| match (list.number, number) {
            (Some(latest), Some(number)) => latest.checked_add(1) == Some(number),
            (latest, number) => latest == number,
        };
        self.close_lists_while(|list| {
            list.level > level || (list.level == level && !goes_on(list))
        });

        match (self.lists.pop_if(|list| list.level == level), number) {
            (Some(_), _) => self.html.push_str("</li>"),
            (None, Some(number)) => self.html += &format!("<ol start=\"{number}\">"),
            (None, None) => self.html.push_str("<ul>"),
        }
        self.lists.push(List { level, number });
        self.html.push_str("<li>");
        match number {
            Some(_) => self.html.push_str(html),
            None => self.html += &marker.before(html),
        }
    }

    pub fn finish(mut self) -> String {
        self.close_lists_while(|_| true);
        self.html
    }

    fn close_lists_while(&mut self, is_over: impl Fn(&List) -> bool) {
        while let Some(list) = self.lists.pop_if(|list| is_over(list)) {
            self.html.push_str(match list.number {
                Some(_) => "</li></ol>",
                None => "</li></ul>",
            });
        }
    }
}

impl Marker {
    pub fn before(&self, html: &str) -> String {
        match self {
            Self::Label(label) if !label.is_empty() && !is_blank(html) => {
                format!("{} {html}", escape(label))
            }
            _ => html.into(),
        }
    }

    fn number(&self) -> Option<u32> {
        match self {
            Self::Label(label) => label.strip_suffix('.')?.parse().ok(),
            Self::Bullet => None,
        }
    }
}

/// A raised number would read as an exponent, so a note is referred to in words.
pub fn note_mark(number: usize) -> String {
    format!("[note {number}]")
}

/// Puts a note's mark before its blocks.
pub fn note(number: usize, html: &str) -> String {
    let mark = note_mark(number);
    match html.strip_prefix("<p>") {
        Some(rest) => format!("<p>{mark} {}", rest.trim_start()),
        None => format!("<p>{mark}</p>{html}"),
    }
}
