//! The styles of buttons.

use iced::widget::button::{Status, Style};
use iced::{Border, Color, Theme, border};

use super::{mix, outline};
use crate::ui::design::theme::{CARD_RADIUS, CONTROL_RADIUS, Tokens, tokens};

/// How a filled button looks at rest. Its other states are shaded from this.
struct Filled {
    fill: Color,
    text: Color,
    border: Border,
}

impl Filled {
    fn in_state(self, status: Status, tokens: &Tokens) -> Style {
        let fill = match status {
            Status::Active => self.fill,
            Status::Hovered => mix(self.fill, tokens.text, 0.07),
            Status::Pressed => mix(self.fill, tokens.text, 0.14),
            Status::Disabled => mix(self.fill, tokens.page, 0.5),
        };
        let text_color = match status {
            Status::Disabled => mix(self.text, tokens.page, 0.5),
            _ => self.text,
        };
        Style {
            background: Some(fill.into()),
            text_color,
            border: self.border,
            ..Style::default()
        }
    }
}

pub fn main_button(theme: &Theme, status: Status) -> Style {
    let tokens = tokens(theme);
    let at_rest = Filled {
        fill: tokens.accent,
        text: tokens.on_accent,
        border: border::rounded(CONTROL_RADIUS),
    };
    at_rest.in_state(status, tokens)
}

pub fn plain_button(theme: &Theme, status: Status) -> Style {
    let tokens = tokens(theme);
    let at_rest = Filled {
        fill: tokens.raised,
        text: tokens.text,
        border: outline(tokens.border, CONTROL_RADIUS),
    };
    at_rest.in_state(status, tokens)
}

pub fn chip(theme: &Theme, status: Status) -> Style {
    let tokens = tokens(theme);
    let at_rest = Filled {
        fill: tokens.hovered,
        text: tokens.text,
        border: border::rounded(CARD_RADIUS),
    };
    at_rest.in_state(status, tokens)
}

pub fn danger_button(theme: &Theme, status: Status) -> Style {
    let text_color = match status {
        Status::Disabled => tokens(theme).muted,
        _ => tokens(theme).danger,
    };
    Style {
        text_color,
        ..plain_button(theme, status)
    }
}

/// The button has a fill only while it is pointed at or chosen.
pub fn quiet_button(is_chosen: bool) -> impl Fn(&Theme, Status) -> Style {
    move |theme, status| {
        let tokens = tokens(theme);
        let fill = match status {
            _ if is_chosen => Some(tokens.hovered),
            Status::Hovered => Some(tokens.hovered.scale_alpha(0.55)),
            Status::Pressed => Some(tokens.hovered),
            Status::Active | Status::Disabled => None,
        };
        let text_color = match status {
            Status::Disabled => mix(tokens.muted, tokens.page, 0.5),
            _ => tokens.text,
        };
        Style {
            background: fill.map(Into::into),
            text_color,
            border: border::rounded(CONTROL_RADIUS),
            ..Style::default()
        }
    }
}

pub fn link(theme: &Theme, status: Status) -> Style {
    let tokens = tokens(theme);
    let text_share = if status == Status::Active { 0. } else { 0.35 };
    Style {
        text_color: mix(tokens.accent, tokens.text, text_share),
        ..Style::default()
    }
}
