//! Puts the mask in place of secrets, also in a text that is kept in pieces.

use std::ops::Range;

use errand_reader::CELL_EDGE;

use super::MASK;

/// Masks the spans, which count through all the pieces joined. A piece that holds no secret gives
/// `None`.
pub fn mask_pieces(pieces: &[&str], spans: &[Range<usize>]) -> Vec<Option<String>> {
    let mut masked = Vec::with_capacity(pieces.len());
    let mut end = 0;
    for piece in pieces {
        let start = end;
        end += piece.len();
        let first = spans.partition_point(|span| span.end <= start);
        let inside: Vec<_> = spans[first..]
            .iter()
            .take_while(|span| span.start < end)
            .map(|span| span.start.max(start) - start..span.end.min(end) - start)
            .collect();
        masked.push((!inside.is_empty()).then(|| mask(piece, &inside)));
    }
    masked
}

/// The spans are in order and do not overlap.
pub fn mask(text: &str, spans: &[Range<usize>]) -> String {
    let mut shown = String::with_capacity(text.len());
    let mut copied = 0;
    for span in spans {
        shown.push_str(&text[copied..span.start]);
        // Each line and cell gets a mask of its own, so that a table keeps its columns.
        let lines: Vec<_> = text[span.clone()].split('\n').map(mask_cells).collect();
        shown.push_str(&lines.join("\n"));
        copied = span.end;
    }
    shown + &text[copied..]
}

fn mask_cells(line: &str) -> String {
    let mask_cell = |cell: &str| match cell.trim_matches([' ', '\t', '|']) {
        "" => cell.to_owned(),
        secret => cell.replacen(secret, MASK, 1),
    };
    let cells: Vec<_> = line.split(CELL_EDGE).map(mask_cell).collect();
    cells.join(CELL_EDGE)
}
