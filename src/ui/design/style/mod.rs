//! How each widget looks in each state, by role.

mod buttons;
mod inputs;
mod surfaces;

use iced::widget::text;
use iced::{Border, Color, Theme};

pub use self::buttons::*;
pub use self::inputs::*;
pub use self::surfaces::*;
use super::theme::{CONTROL_RADIUS, Tokens, tokens};

/// Picks a colour of the theme.
pub type Tone = fn(&Tokens) -> Color;

pub const TEXT: Tone = |tokens| tokens.text;
pub const MUTED: Tone = |tokens| tokens.muted;
pub const ACCENT: Tone = |tokens| tokens.accent;
pub const SUCCESS: Tone = |tokens| tokens.success;
pub const WARNING: Tone = |tokens| tokens.warning;
pub const DANGER: Tone = |tokens| tokens.danger;

pub fn toned(tone: Tone) -> impl Fn(&Theme) -> text::Style {
    move |theme| text::Style {
        color: Some(tone(tokens(theme))),
    }
}

pub fn focus_ring(theme: &Theme) -> Border {
    outline(tokens(theme).accent, CONTROL_RADIUS + 3.).width(2)
}

fn outline(color: Color, radius: f32) -> Border {
    Border {
        color,
        width: 1.,
        radius: radius.into(),
    }
}

/// `share` is how much of `other` goes in, from 0 to 1.
pub fn mix(base: Color, other: Color, share: f32) -> Color {
    let between = |base: f32, other: f32| base + (other - base) * share;
    Color::from_rgb(
        between(base.r, other.r),
        between(base.g, other.g),
        between(base.b, other.b),
    )
}
