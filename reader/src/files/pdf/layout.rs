//! Writes a PDF's page as text that keeps what the places of its letters say.

use pdfboss_output::{BBox, Block, Cell, Line, Output, PageLayout, Text, TextSpan};

/// Raised or lowered text is at most this share of its base's size.
const SCRIPT_SIZE: f32 = 0.9;
/// Many fonts do not say that their letters are equally wide, but have one of these in their name.
const TYPEWRITER_FONTS: [&str; 6] = [
    "Mono",
    "Courier",
    "Consol",
    "consolata",
    "CMTT",
    "NimbusMon",
];
/// A typewriter's letters are about this wide for their size.
const LETTER_WIDTH: f32 = 0.6;
/// No page has room for more letters on a line.
const WIDEST_LINE: usize = 400;

/// Marks text that is raised or struck out, so that 10⁶ does not read 106.
pub fn mark_meaning(spans: &mut [TextSpan]) {
    for index in 1..spans.len() {
        if let Some(sign) = script_sign(&spans[index - 1], &spans[index]) {
            add_around(&mut spans[index], sign, "");
        }
    }
    for run in
        spans.chunk_by_mut(|one, next| one.strikethrough == next.strikethrough && one.y == next.y)
    {
        let has_words = run
            .iter()
            .any(|span| span.text.chars().any(char::is_alphanumeric));
        if run[0].strikethrough && has_words {
            add_around(&mut run[0], "~~", "");
            add_around(&mut run[run.len() - 1], "", "~~");
        }
    }
}

/// Only a number is marked, and an index only after a digit: "1st" and "H2O" are clear as they are.
fn script_sign(base: &TextSpan, span: &TextSpan) -> Option<&'static str> {
    let touches = (span.x - base.end_x).abs() < base.size * 0.25;
    let starts_number = |first: char| first.is_ascii_digit() || "+-−–".contains(first);
    let has_base = base.text.ends_with(|last: char| !last.is_whitespace());
    let is_smaller = span.size < base.size * SCRIPT_SIZE;
    if !touches
        || !is_smaller
        || !has_base
        || span.rotate != 0
        || !span.text.starts_with(starts_number)
    {
        return None;
    }
    match (span.y - base.y) / base.size {
        0.2..0.7 => Some("^"),
        -0.5..-0.08 if base.text.ends_with(|last: char| last.is_ascii_digit()) => Some("_"),
        _ => None,
    }
}

fn add_around(span: &mut TextSpan, before: &str, after: &str) {
    span.text = format!("{before}{}{after}", span.text);
    // Where a span has the place of each character, the new ones need theirs.
    if !span.glyph_x.is_empty() {
        let places = [
            &vec![span.x; before.len()],
            &*span.glyph_x,
            &vec![span.end_x; after.len()],
        ];
        span.glyph_x = places.concat().into();
    }
}

pub fn text(page: PageLayout, spans: &[TextSpan]) -> String {
    let blocks = page.blocks.into_iter().map(|block| match block {
        Block::Table { rows, bbox } if is_typewritten(&bbox, spans) => aligned(&rows, bbox.x0),
        Block::Table { rows, .. } => format!("\n{}", table(&rows)),
        other => Text.render(&[PageLayout {
            blocks: vec![other],
        }]),
    });
    blocks.collect::<Vec<_>>().join("\n")
}

/// Code looks like a table wherever its spaces line up, and bars between its words would change it.
fn is_typewritten(area: &BBox, spans: &[TextSpan]) -> bool {
    let is_inside = |span: &&TextSpan| {
        (area.x0..=area.x1).contains(&span.x) && (area.y0..=area.y1).contains(&span.y)
    };
    let has_even_widths = |span: &&TextSpan| {
        span.monospace
            || TYPEWRITER_FONTS
                .iter()
                .any(|name| span.font_name.contains(name))
    };
    let inside = spans.iter().filter(is_inside);
    let length = |span: &TextSpan| span.text.len();
    let typewritten: usize = inside.clone().filter(has_even_widths).map(length).sum();
    typewritten * 4 > inside.map(length).sum::<usize>() * 3
}

/// Keeps each cell in its place with spaces.
fn aligned(rows: &[Vec<Cell>], left: f32) -> String {
    let mut lines = Vec::new();
    for row in rows {
        let mut text = String::new();
        for line in row.iter().filter_map(|cell| cell.line.as_ref()) {
            let column = ((line.x - left) / (line.size * LETTER_WIDTH)).round() as usize;
            let gap = column.min(WIDEST_LINE).saturating_sub(text.chars().count());
            text += &" ".repeat(gap.max(usize::from(!text.is_empty())));
            text += content(line).trim();
        }
        lines.push(text);
    }
    lines.join("\n")
}

fn content(line: &Line) -> String {
    line.inlines
        .iter()
        .map(|inline| inline.text.as_str())
        .collect()
}

/// Every column is written in every row, so that an empty cell shifts no value.
fn table(rows: &[Vec<Cell>]) -> String {
    let width_of = |row: &Vec<Cell>| {
        row.iter()
            .map(|cell| usize::from(cell.colspan.max(1)))
            .sum()
    };
    let width: usize = rows.iter().map(width_of).max().unwrap_or(0);
    let mut text = String::new();
    for (index, row) in rows.iter().enumerate() {
        for cell in row {
            let content = cell.line.as_ref().map(content).unwrap_or_default();
            text += &format!("| {} ", content.trim().replace('|', "\\|"));
            text += &"|  ".repeat(usize::from(cell.colspan.saturating_sub(1)));
        }
        text += &"|  ".repeat(width - width_of(row));
        text.push_str("|\n");
        if index == 0 {
            text += &"| --- ".repeat(width);
            text.push_str("|\n");
        }
    }
    text
}
