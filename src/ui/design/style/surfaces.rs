//! The styles of containers, scroll bars and meters.

use iced::widget::{container, progress_bar, scrollable};
use iced::{Border, Color, Theme, border};

use super::{Tone, mix, outline};
use crate::ui::design::theme::{CARD_RADIUS, CONTROL_RADIUS, tokens};

pub fn sidebar(theme: &Theme) -> container::Style {
    container::background(tokens(theme).sidebar)
}

pub fn raised(theme: &Theme) -> container::Style {
    container::background(tokens(theme).raised).border(outline(tokens(theme).border, CARD_RADIUS))
}

/// This sets off code, and words that are not Errand's own.
pub fn inset(theme: &Theme) -> container::Style {
    container::background(tokens(theme).sidebar).border(border::rounded(CONTROL_RADIUS))
}

pub fn tinted(tone: Tone) -> impl Fn(&Theme) -> container::Style {
    move |theme| {
        let tokens = tokens(theme);
        let fill = mix(tokens.raised, tone(tokens), 0.08);
        let edge = mix(tokens.raised, tone(tokens), 0.45);
        container::background(fill).border(outline(edge, CARD_RADIUS))
    }
}

pub fn dot(tone: Tone) -> impl Fn(&Theme) -> container::Style {
    move |theme| container::background(tone(tokens(theme))).border(border::rounded(CARD_RADIUS))
}

pub fn swatch(colour: Color) -> impl Fn(&Theme) -> container::Style {
    move |theme| container::background(colour).border(outline(tokens(theme).border, 4.))
}

pub fn hairline(theme: &Theme) -> container::Style {
    container::background(tokens(theme).border)
}

/// Fills a window that has no frame.
pub fn overlay(theme: &Theme) -> container::Style {
    container::background(tokens(theme).raised).border(outline(tokens(theme).warning, 0.))
}

/// This lies over other content. The software renderer smears shadows, so it has a stronger edge
/// instead.
pub fn floating(theme: &Theme) -> container::Style {
    let edge = mix(tokens(theme).border, tokens(theme).muted, 0.35);
    raised(theme).border(outline(edge, CARD_RADIUS))
}

pub fn bubble(theme: &Theme) -> container::Style {
    container::background(tokens(theme).hovered).border(border::rounded(CARD_RADIUS))
}

/// Hides what lies under an enlarged picture.
pub fn veil(theme: &Theme) -> container::Style {
    container::background(tokens(theme).page)
}

pub fn scroller(theme: &Theme, status: scrollable::Status) -> scrollable::Style {
    let opacity = match status {
        scrollable::Status::Active { .. } => 0.25,
        _ => 0.5,
    };
    let scroller = scrollable::Scroller {
        background: tokens(theme).muted.scale_alpha(opacity).into(),
        border: border::rounded(3),
    };
    let rail = scrollable::Rail {
        background: None,
        border: Border::default(),
        scroller,
    };
    scrollable::Style {
        vertical_rail: rail,
        horizontal_rail: rail,
        ..scrollable::default(theme, status)
    }
}

pub fn meter(theme: &Theme) -> progress_bar::Style {
    progress_bar::Style {
        background: tokens(theme).hovered.into(),
        bar: tokens(theme).accent.into(),
        border: border::rounded(2),
    }
}
