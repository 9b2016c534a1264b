//! Turns the parser's events into blocks.

use std::collections::HashMap;
use std::sync::LazyLock;

use linkify::{LinkFinder, LinkKind};
use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TextMergeStream};
use regex::Regex;

use super::{
    Alignment, Block, Document, Inline, Source, Style, citations, formulas, is_on_the_web,
    short_name, site_of, words_of,
};
use crate::guard::words::pattern;

/// Whatever nests deeper is kept as plain words.
const DEEPEST: usize = 24;
/// A link whose label is a greater number is no citation. It may be a year.
const HIGHEST_CITATION: usize = 99;
/// CommonMark takes asterisks between punctuation and a letter for text. Chinese and Japanese put
/// no space there, so this character stands in for a letter while the text is parsed.
const STAND_IN: char = '\u{fdd0}';
static CLOSING_MARK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"([\p{P}&&[^\x00-\x7f]])(\*+[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\d])")
});
static OPENING_MARK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"([\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]\*+)([\p{Ps}\p{Pi}])"));

struct Reader<'a> {
    events: TextMergeStream<'a, Parser<'a>>,
    sources: &'a [Source],
    pictures: &'a [String],
    /// Whether a link to this address stays a link.
    is_link: fn(&str) -> bool,
    cited: Vec<Source>,
    depth: usize,
    /// The tick of each list item that is open, the innermost last.
    ticks: Vec<Option<bool>>,
    /// The number of each footnote, by its label.
    footnotes: HashMap<String, usize>,
}

/// What an element holds.
#[derive(Default)]
struct Content {
    blocks: Vec<Block>,
    /// The inlines since the last block. They become a paragraph when the next block starts.
    inlines: Vec<Inline>,
    items: Vec<Vec<Block>>,
    ticks: Vec<Option<bool>>,
    cells: Vec<Vec<Inline>>,
    rows: Vec<Vec<Vec<Inline>>>,
}

pub fn parse(
    text: &str,
    sources: &[Source],
    pictures: &[String],
    is_link: fn(&str) -> bool,
) -> Document {
    let mut text = formulas::with_dollars(text).to_string();
    for mark in [&CLOSING_MARK, &OPENING_MARK] {
        text = mark
            .replace_all(&text, format!("${{1}}{STAND_IN}$2"))
            .into();
    }
    let text = &text;
    let mut options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_FOOTNOTES;
    options.set(Options::ENABLE_MATH, formulas::are_in(text));
    let mut reader = Reader {
        events: TextMergeStream::new(Parser::new_ext(text, options)),
        sources,
        pictures,
        is_link,
        cited: Vec::new(),
        depth: 0,
        ticks: Vec::new(),
        footnotes: HashMap::new(),
    };
    let blocks = reader.content(&Style::default()).into_blocks();
    reader.cited.sort_by_key(|source| source.number);
    Document {
        blocks,
        sources: reader.cited,
    }
}

impl Content {
    fn add(&mut self, block: Block) {
        self.end_paragraph();
        self.blocks.push(block);
    }

    fn into_blocks(mut self) -> Vec<Block> {
        self.end_paragraph();
        self.blocks
    }

    fn end_paragraph(&mut self) {
        if !self.inlines.is_empty() {
            let inlines = std::mem::take(&mut self.inlines);
            self.blocks.push(Block::Paragraph { inlines });
        }
    }

    /// Writes text in which a bare web address becomes a link.
    fn write_with_links(&mut self, text: &str, style: &Style) {
        for part in LinkFinder::new().kinds(&[LinkKind::Url]).spans(text) {
            match part.kind() {
                Some(_) => self.write(part.as_str(), &style.linked(part.as_str())),
                None => self.write(part.as_str(), style),
            }
        }
    }

    fn write(&mut self, text: &str, style: &Style) {
        if !text.is_empty() {
            self.inlines.push(Inline::Text {
                text: text.replace(STAND_IN, ""),
                style: style.clone(),
            });
        }
    }
}

impl Style {
    fn strong(&self) -> Self {
        Self {
            strong: true,
            ..self.clone()
        }
    }

    fn emphasised(&self) -> Self {
        Self {
            emphasis: true,
            ..self.clone()
        }
    }

    fn struck(&self) -> Self {
        Self {
            struck: true,
            ..self.clone()
        }
    }

    fn code(&self) -> Self {
        Self {
            code: true,
            ..self.clone()
        }
    }

    fn linked(&self, address: &str) -> Self {
        Self {
            link: is_on_the_web(address).then(|| address.into()),
            ..self.clone()
        }
    }
}

impl Reader<'_> {
    fn content(&mut self, style: &Style) -> Content {
        let mut content = Content::default();
        self.read_into(&mut content, style);
        content
    }

    /// Reads to the end of the open element.
    fn read_into(&mut self, content: &mut Content, style: &Style) {
        let mut flattened = 0;
        self.depth += 1;
        while let Some(event) = self.events.next() {
            match event {
                Event::Start(_) if self.depth > DEEPEST => flattened += 1,
                Event::End(_) if flattened > 0 => flattened -= 1,
                Event::End(_) => break,
                Event::Start(tag) => self.element(tag, content, style),
                Event::Text(text) if !style.code && style.link.is_none() => {
                    self.prose(&text, content, style)
                }
                Event::InlineHtml(tag) if ["<br>", "<br/>", "<br />"].contains(&&*tag) => {
                    content.write("\n", style)
                }
                Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                    content.write(&text, style)
                }
                Event::Code(text) => content.write(&text, &style.code()),
                Event::InlineMath(formula) => content.write(&format!("${formula}$"), &style.code()),
                Event::DisplayMath(formula) => {
                    content.write(&format!("$${formula}$$"), &style.code())
                }
                Event::FootnoteReference(label) => {
                    content.write(&self.footnote_mark(&label), style)
                }
                Event::TaskListMarker(is_done) => {
                    if let Some(tick) = self.ticks.last_mut() {
                        *tick = Some(is_done);
                    }
                }
                Event::SoftBreak => content.write(" ", style),
                Event::HardBreak => content.write("\n", style),
                Event::Rule => content.add(Block::Rule),
            }
        }
        self.depth -= 1;
    }

    fn element(&mut self, tag: Tag<'_>, content: &mut Content, style: &Style) {
        match tag {
            Tag::Strong => self.read_into(content, &style.strong()),
            Tag::Emphasis => self.read_into(content, &style.emphasised()),
            Tag::Strikethrough => self.read_into(content, &style.struck()),
            Tag::Link { dest_url, .. } => self.link(&dest_url, content, style),
            Tag::Image { dest_url, .. } => self.picture(&dest_url, content, style),
            Tag::Heading { level, .. } => content.add(Block::Heading {
                level: level as u8,
                inlines: self.one_line(style),
            }),
            Tag::CodeBlock(kind) => {
                let language = match &kind {
                    CodeBlockKind::Fenced(info) => {
                        info.split([' ', ',']).next().unwrap_or_default().into()
                    }
                    CodeBlockKind::Indented => String::new(),
                };
                let code = self.content(&Style::default().code());
                let text = words_of(&code.inlines).trim_end().into();
                content.add(Block::Code {
                    language,
                    text,
                    tokens: Vec::new(),
                });
            }
            Tag::BlockQuote(_) => content.add(Block::Quote {
                blocks: self.content(style).into_blocks(),
            }),
            Tag::List(start) => {
                let Content { items, ticks, .. } = self.content(style);
                content.add(Block::List {
                    start,
                    items,
                    ticks,
                });
            }
            Tag::Item => {
                self.ticks.push(None);
                content.items.push(self.content(style).into_blocks());
                content.ticks.push(self.ticks.pop().flatten());
            }
            Tag::FootnoteDefinition(label) => {
                let mut blocks = self.content(style).into_blocks();
                if let Some(Block::Paragraph { inlines }) = blocks.first_mut() {
                    inlines.insert(
                        0,
                        Inline::Text {
                            text: self.footnote_mark(&label) + " ",
                            style: style.clone(),
                        },
                    );
                }
                blocks.into_iter().for_each(|block| content.add(block));
            }
            Tag::Table(columns) => content.add(Block::Table {
                rows: self.content(style).rows,
                columns: columns.into_iter().map(alignment_of).collect(),
            }),
            Tag::TableHead => {
                let head = self.content(&Style::default().strong());
                content.rows.push(head.cells);
            }
            Tag::TableRow => content.rows.push(self.content(style).cells),
            Tag::TableCell => content.cells.push(self.one_line(style)),
            _ => {
                for block in self.content(style).into_blocks() {
                    content.add(block);
                }
            }
        }
    }

    /// A raised number tells a footnote from a citation.
    fn footnote_mark(&mut self, label: &str) -> String {
        let next = self.footnotes.len() + 1;
        let number = self.footnotes.entry(label.to_lowercase()).or_insert(next);
        let raised = |digit: char| "⁰¹²³⁴⁵⁶⁷⁸⁹".chars().nth(digit.to_digit(10)? as usize);
        number.to_string().chars().filter_map(raised).collect()
    }

    /// A link whose label is only a number, as in `[1](https://…)`, becomes a citation.
    fn link(&mut self, address: &str, content: &mut Content, style: &Style) {
        let start = content.inlines.len();
        let style = Style {
            link: (self.is_link)(address).then(|| address.into()),
            ..style.clone()
        };
        self.read_into(content, &style);
        let label = words_of(content.inlines.get(start..).unwrap_or_default());

        if let Some(number) = citation_number(&label)
            && is_on_the_web(address)
        {
            let known = self
                .sources
                .iter()
                .rfind(|source| source.address == address);
            let source = Source {
                number,
                title: known.map_or_else(|| site_of(address), |source| source.title.clone()),
                address: address.into(),
            };
            content.inlines.truncate(start);
            self.cite(source, content);
        }
    }

    /// A picture that is not among those that may load becomes a link.
    fn picture(&mut self, address: &str, content: &mut Content, style: &Style) {
        let style = style.linked(address);
        let label = words_of(&self.content(&style).inlines);
        if self.pictures.iter().any(|allowed| allowed == address) {
            let address = address.into();
            content.add(Block::Picture { address, label });
        } else {
            let site = site_of(address);
            content.write(&format!("{label} (picture on {site})"), &style);
        }
    }

    /// Reads a heading or a cell. These have no room for a picture, so none may load there.
    fn one_line(&mut self, style: &Style) -> Vec<Inline> {
        let pictures = std::mem::take(&mut self.pictures);
        let inlines = self.content(style).inlines;
        self.pictures = pictures;
        inlines
    }

    /// Writes text in which marks such as `[1]` become chips.
    fn prose(&mut self, text: &str, content: &mut Content, style: &Style) {
        let mut written = 0;
        for mark in citations::marks(text, self.sources) {
            let before = &text[written..mark.span.start];
            let only_parts_two_marks = written > 0 && before.trim_matches([' ', ',']).is_empty();
            if !only_parts_two_marks {
                content.write_with_links(before, style);
            }
            for source in mark.sources {
                self.cite(source, content);
            }
            written = mark.span.end;
        }
        content.write_with_links(&text[written..], style);
    }

    /// Citations that stand together make one chip.
    fn cite(&mut self, source: Source, content: &mut Content) {
        add_once(&mut self.cited, &source);
        match content.inlines.last_mut() {
            Some(Inline::Chip { sources, .. }) => add_once(sources, &source),
            _ => content.inlines.push(Inline::Chip {
                site: short_name(&source.address),
                sources: vec![source],
            }),
        }
    }
}

fn alignment_of(column: pulldown_cmark::Alignment) -> Alignment {
    match column {
        pulldown_cmark::Alignment::None | pulldown_cmark::Alignment::Left => Alignment::Left,
        pulldown_cmark::Alignment::Center => Alignment::Center,
        pulldown_cmark::Alignment::Right => Alignment::Right,
    }
}

/// Reads `3` or `[3]`.
fn citation_number(label: &str) -> Option<usize> {
    let in_brackets = label
        .strip_prefix('[')
        .and_then(|rest| rest.strip_suffix(']'));
    let number = in_brackets.unwrap_or(label).parse().ok()?;
    (number <= HIGHEST_CITATION).then_some(number)
}

fn add_once(sources: &mut Vec<Source>, source: &Source) {
    if !sources.iter().any(|other| other.address == source.address) {
        sources.push(source.clone());
    }
}
