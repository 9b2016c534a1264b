//! Text that is built word by word. Spaces, line ends, bullets and marks are written only when
//! words follow them, so that empty elements leave no trace.

/// Deeper lists and quotes are not indented further, or a small page could give a huge text.
const DEEPEST_INDENT: usize = 12;

/// What stands between the last words and the next.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    #[default]
    None,
    Space,
    Line,
    Paragraph,
}

/// What starts each line of a list item or a quote.
struct Indent {
    /// It takes the place of `rest` on the first line, and is gone once that is written.
    first: Option<String>,
    rest: String,
}

/// What stands around some words, such as the stars of bold text.
pub struct Mark {
    opening: &'static str,
    closing: String,
    /// Whether it is written again after a line's end. A link around a whole card is not.
    repeats: bool,
    state: MarkState,
}

#[derive(PartialEq)]
enum MarkState {
    Waiting,
    Open,
    Spent,
}

impl Mark {
    pub fn around(signs: &'static str) -> Self {
        Self {
            opening: signs,
            closing: signs.into(),
            repeats: true,
            state: MarkState::Waiting,
        }
    }

    pub fn link(destination: &str) -> Self {
        Self {
            opening: "[",
            closing: format!("]({destination})"),
            repeats: false,
            state: MarkState::Waiting,
        }
    }
}

#[derive(Default)]
pub struct Lines {
    text: String,
    gap: Gap,
    indents: Vec<Indent>,
    marks: Vec<Mark>,
    /// The signs that ended the last mark, and how long the text was then.
    last_closed: (String, usize),
}

impl Lines {
    pub fn finish(self) -> String {
        self.text
    }

    /// Asks for at least this gap before the next words.
    pub fn part(&mut self, gap: Gap) {
        let awaits_its_bullet = self.indents.last().is_some_and(|last| last.first.is_some());
        if !awaits_its_bullet {
            self.gap = self.gap.max(gap);
        }
    }

    /// A second line break in a row makes a paragraph.
    pub fn break_line(&mut self) {
        match self.gap {
            Gap::None | Gap::Space => self.part(Gap::Line),
            Gap::Line | Gap::Paragraph => self.part(Gap::Paragraph),
        }
    }

    pub fn is_at_line_start(&self) -> bool {
        self.text.is_empty() || self.gap >= Gap::Line
    }

    /// Adds words that hold no line end.
    pub fn push(&mut self, words: &str) {
        if words.is_empty() {
            return;
        }
        self.write_gap();
        for mark in &mut self.marks {
            if mark.state == MarkState::Waiting {
                // Two bold words that touch are one in Markdown.
                let (closing, end) = &self.last_closed;
                if closing == mark.opening && *end == self.text.len() {
                    self.text.truncate(end - closing.len());
                } else {
                    self.text.push_str(mark.opening);
                }
                self.last_closed.0.clear();
                mark.state = MarkState::Open;
            }
        }
        self.text.push_str(words);
    }

    /// Adds a line of code or a table's row exactly as it is, without marks around it.
    pub fn push_line(&mut self, line: &str) {
        self.gap = self.gap.max(Gap::Line);
        self.write_gap();
        self.text.push_str(line);
        self.gap = Gap::Line;
    }

    pub fn indent(&mut self, first: String, rest: String) {
        let first = Some(first);
        self.indents.push(Indent { first, rest });
    }

    /// Ends the last indent, and leaves this gap after what was written in it.
    pub fn outdent(&mut self, gap: Gap) {
        let ended = self.indents.pop();
        if ended.is_some_and(|indent| indent.first.is_none()) {
            self.gap = gap;
        }
    }

    /// Returns `false`, and does nothing, where the same kind of mark is in force already.
    pub fn start_mark(&mut self, mark: Mark) -> bool {
        let is_new = self.marks.iter().all(|other| other.opening != mark.opening);
        if is_new {
            self.marks.push(mark);
        }
        is_new
    }

    pub fn end_mark(&mut self) {
        if let Some(mark) = self.marks.pop()
            && mark.state == MarkState::Open
        {
            self.text.push_str(&mark.closing);
            self.last_closed = (mark.closing, self.text.len());
        }
    }

    fn write_gap(&mut self) {
        let gap = std::mem::take(&mut self.gap);
        if self.text.is_empty() {
            return self.write_indents();
        }
        match gap {
            Gap::None => {}
            Gap::Space => self.text.push(' '),
            Gap::Line | Gap::Paragraph => {
                self.close_marks();
                self.text.push('\n');
                if gap == Gap::Paragraph {
                    self.write_empty_line();
                }
                self.write_indents();
            }
        }
    }

    /// Markdown's marks do not reach over a line's end.
    fn close_marks(&mut self) {
        for mark in self.marks.iter_mut().rev() {
            if mark.state == MarkState::Open {
                self.text.push_str(&mark.closing);
                mark.state = if mark.repeats {
                    MarkState::Waiting
                } else {
                    MarkState::Spent
                };
            }
        }
    }

    /// An empty line inside a quote keeps the quote's sign.
    fn write_empty_line(&mut self) {
        let indents = self.indents.iter().take(DEEPEST_INDENT);
        let begun = indents.take_while(|indent| indent.first.is_none());
        let signs: String = begun.map(|indent| indent.rest.as_str()).collect();
        self.text.push_str(signs.trim_end());
        self.text.push('\n');
    }

    fn write_indents(&mut self) {
        for (depth, indent) in self.indents.iter_mut().enumerate() {
            match indent.first.take() {
                Some(first) => self.text.push_str(&first),
                None if depth < DEEPEST_INDENT => self.text.push_str(&indent.rest),
                None => {}
            }
        }
    }
}
