//! Draws a table. No column is narrower than its longest word, so a wide table scrolls sideways.

use iced::widget::{container, row};
use iced::{Element, alignment};

use super::{Message, Viewer};
use crate::markdown::{Alignment, Inline, words_of};
use crate::ui::design::style;
use crate::ui::design::theme::{self, COLUMN, NORMAL};
use crate::ui::design::widgets::{divided, sideways};

const CHIP_WIDTH: f32 = 150.;
const NARROWEST_PROSE: f32 = 180.;
const CELL_PADDING: f32 = 12.;
const ROOM: f32 = COLUMN - 24.;

/// The cells of one row.
type Cells = Vec<Vec<Inline>>;

impl<'a> Viewer<'a> {
    pub(super) fn table(self, rows: &'a [Cells], columns: &[Alignment]) -> Element<'a, Message> {
        let widths = widths_of(rows, columns.len());
        let cell = |(inlines, (width, side)): (&'a Vec<Inline>, (&f32, &Alignment))| {
            let side = match side {
                Alignment::Left => alignment::Horizontal::Left,
                Alignment::Center => alignment::Horizontal::Center,
                Alignment::Right => alignment::Horizontal::Right,
            };
            container(self.inlines(inlines, NORMAL, theme::BODY))
                .width(*width)
                .align_x(side)
                .padding([6., CELL_PADDING])
                .into()
        };
        let rows = rows
            .iter()
            .map(|cells| row(cells.iter().zip(widths.iter().zip(columns)).map(cell)).into());
        let table = container(divided(rows).width(widths.iter().sum::<f32>())).style(style::raised);
        sideways(table).into()
    }
}

/// Each column gets its longest word, and then a share of the room that is left.
fn widths_of(rows: &[Cells], columns: usize) -> Vec<f32> {
    let mut least = vec![0_f32; columns];
    let mut whole = least.clone();
    for (index, cell) in rows
        .iter()
        .flat_map(|cells| cells.iter().take(columns).enumerate())
    {
        let words = words_of(cell);
        let has_chip = cell
            .iter()
            .any(|inline| matches!(inline, Inline::Chip { .. }));
        let chip = if has_chip { CHIP_WIDTH } else { 0. };
        let longest = words
            .split_whitespace()
            .map(width_of)
            .fold(chip, f32::max)
            .min(ROOM);
        let readable = width_of(&words).min(NARROWEST_PROSE);
        least[index] = least[index].max(longest.max(readable) + 2. * CELL_PADDING);
        whole[index] = whole[index].max(width_of(&words) + chip + 2. * CELL_PADDING);
    }
    let (needed, wanted) = (least.iter().sum::<f32>(), whole.iter().sum::<f32>());
    let share = ((ROOM - needed) / (wanted - needed).max(1.)).clamp(0., 1.);
    least
        .iter()
        .zip(whole)
        .map(|(least, whole)| (least + share * (whole - least)).ceil())
        .collect()
}

/// This errs on the wide side, and spares shaping every cell twice.
fn width_of(words: &str) -> f32 {
    let in_ems = |character: char| match character {
        'm' | 'w' | 'M' | 'W' | '@' | '%' => 1.,
        ' ' => 0.35,
        _ if character.is_ascii() && !character.is_uppercase() => 0.66,
        _ if character < '\u{2000}' => 0.8,
        _ => 1.2,
    };
    NORMAL * words.chars().map(in_ems).sum::<f32>()
}
