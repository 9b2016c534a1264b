//! Turns the parser's events into blocks.

use pulldown_cmark::{Event, Options, Parser, Tag, TextMergeStream};

use super::{
    Block, Document, Inline, Source, Style, citations, is_on_the_web, short_name, site_of, words_of,
};

/// Whatever nests deeper is kept as plain words.
const DEEPEST: usize = 24;

struct Reader<'a> {
    events: TextMergeStream<'a, Parser<'a>>,
    sources: &'a [Source],
    pictures: &'a [String],
    cited: Vec<Source>,
    depth: usize,
}

/// What an element holds.
#[derive(Default)]
struct Content {
    blocks: Vec<Block>,
    /// Those since the last block.
    inlines: Vec<Inline>,
    items: Vec<Vec<Block>>,
    cells: Vec<Vec<Inline>>,
    rows: Vec<Vec<Vec<Inline>>>,
}

pub fn parse(text: &str, sources: &[Source], pictures: &[String]) -> Document {
    let events = TextMergeStream::new(Parser::new_ext(
        text,
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH,
    ));
    let mut reader = Reader {
        events,
        sources,
        pictures,
        cited: Vec::new(),
        depth: 0,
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
        self.blocks = std::mem::take(self).into_blocks();
        self.blocks.push(block);
    }

    fn into_blocks(mut self) -> Vec<Block> {
        self.blocks
            .extend((!self.inlines.is_empty()).then_some(Block::Paragraph {
                inlines: self.inlines,
            }));
        self.blocks
    }

    fn write(&mut self, text: &str, style: &Style) {
        self.inlines
            .extend((!text.is_empty()).then(|| Inline::Text {
                text: text.into(),
                style: style.clone(),
            }));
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
                Event::Code(text) => content.write(
                    &text,
                    &Style {
                        code: true,
                        ..style.clone()
                    },
                ),
                Event::SoftBreak => content.write(" ", style),
                Event::HardBreak => content.write("\n", style),
                Event::Rule => content.add(Block::Rule),
                _ => {}
            }
        }
        self.depth -= 1;
    }

    fn element(&mut self, tag: Tag<'_>, content: &mut Content, style: &Style) {
        let linked = |address: &str| Style {
            link: is_on_the_web(address).then(|| address.into()),
            ..style.clone()
        };
        match tag {
            Tag::Strong => self.read_into(
                content,
                &Style {
                    strong: true,
                    ..style.clone()
                },
            ),
            Tag::Emphasis => self.read_into(
                content,
                &Style {
                    emphasis: true,
                    ..style.clone()
                },
            ),
            Tag::Strikethrough => self.read_into(
                content,
                &Style {
                    struck: true,
                    ..style.clone()
                },
            ),
            Tag::Link { dest_url, .. } => {
                let start = content.inlines.len();
                self.read_into(content, &linked(&dest_url));
                let label = words_of(content.inlines.get(start..).unwrap_or_default());
                if let Some(number) = label
                    .strip_prefix('[')
                    .and_then(|label| label.strip_suffix(']'))
                    .unwrap_or(&label)
                    .parse()
                    .ok()
                    .filter(|number| *number < 100 && is_on_the_web(&dest_url))
                {
                    let title = self
                        .sources
                        .iter()
                        .rfind(|page| *page.address == *dest_url)
                        .map_or_else(|| site_of(&dest_url), |page| page.title.clone());
                    content.inlines.truncate(start);
                    self.cite(
                        vec![Source {
                            number,
                            title,
                            address: dest_url.to_string(),
                        }],
                        content,
                    );
                }
            }
            Tag::Image { dest_url, .. } => {
                let label = words_of(&self.content(&linked(&dest_url)).inlines);
                if self.pictures.iter().any(|found| **found == *dest_url) {
                    content.add(Block::Picture {
                        address: dest_url.to_string(),
                        label,
                    });
                } else {
                    content.write(
                        &format!("{label} (picture on {})", site_of(&dest_url)),
                        &linked(&dest_url),
                    );
                }
            }
            Tag::Heading { level, .. } => content.add(Block::Heading {
                level: level as u8,
                inlines: self.one_line(style),
            }),
            Tag::CodeBlock(_) => content.add(Block::Code {
                text: words_of(
                    &self
                        .content(&Style {
                            code: true,
                            ..Style::default()
                        })
                        .inlines,
                )
                .trim_end()
                .into(),
            }),
            Tag::BlockQuote(_) => content.add(Block::Quote {
                blocks: self.content(style).into_blocks(),
            }),
            Tag::List(start) => content.add(Block::List {
                start,
                items: self.content(style).items,
            }),
            Tag::Item => content.items.push(self.content(style).into_blocks()),
            Tag::Table(_) => content.add(Block::Table {
                rows: self.content(style).rows,
            }),
            Tag::TableHead => content.rows.push(
                self.content(&Style {
                    strong: true,
                    ..Style::default()
                })
                .cells,
            ),
            Tag::TableRow => content.rows.push(self.content(style).cells),
            Tag::TableCell => content.cells.push(self.one_line(style)),
            _ => self
                .content(style)
                .into_blocks()
                .into_iter()
                .for_each(|block| content.add(block)),
        }
    }

    /// For a heading or a cell, which has no room for a picture.
    fn one_line(&mut self, style: &Style) -> Vec<Inline> {
        let pictures = std::mem::take(&mut self.pictures);
        let inlines = self.content(style).inlines;
        self.pictures = pictures;
        inlines
    }

    fn prose(&mut self, text: &str, content: &mut Content, style: &Style) {
        let mut written = 0;
        for (mark, pages) in citations::marks(text, self.sources) {
            let between = &text[written..mark.start];
            if written == 0 || !between.trim_matches([' ', ',']).is_empty() {
                content.write(between, style);
            }
            self.cite(pages, content);
            written = mark.end;
        }
        content.write(&text[written..], style);
    }

    /// Marks that stand together make one chip.
    fn cite(&mut self, pages: Vec<Source>, content: &mut Content) {
        let add = |all: &mut Vec<Source>, page: &Source| {
            all.extend(
                all.iter()
                    .all(|other| other.address != page.address)
                    .then(|| page.clone()),
            )
        };
        for page in pages {
            add(&mut self.cited, &page);
            match content.inlines.last_mut() {
                Some(Inline::Chip { sources, .. }) => add(sources, &page),
                _ => content.inlines.push(Inline::Chip {
                    site: short_name(&page.address),
                    sources: vec![page],
                }),
            }
        }
    }
}
