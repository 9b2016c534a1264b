//! How each widget looks in each state, by role.

use iced::widget::overlay::menu;
use iced::widget::{
    button, container, pick_list, progress_bar, scrollable, text, text_editor, text_input, toggler,
};
use iced::{Border, Color, Theme, border};

use super::theme::{CARD_RADIUS, CONTROL_RADIUS, Tokens, tokens};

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

fn outline(color: Color, radius: f32) -> Border {
    Border {
        color,
        width: 1.,
        radius: radius.into(),
    }
}

fn mix(base: Color, other: Color, share: f32) -> Color {
    let between = |base: f32, other: f32| base + (other - base) * share;
    Color::from_rgb(
        between(base.r, other.r),
        between(base.g, other.g),
        between(base.b, other.b),
    )
}

fn filled(
    fill: Color,
    text_color: Color,
    border: Border,
    theme: &Theme,
    status: button::Status,
) -> button::Style {
    let tokens = tokens(theme);
    let (fill, text_color) = match status {
        button::Status::Active => (fill, text_color),
        button::Status::Hovered => (mix(fill, tokens.text, 0.07), text_color),
        button::Status::Pressed => (mix(fill, tokens.text, 0.14), text_color),
        button::Status::Disabled => (
            mix(fill, tokens.page, 0.5),
            mix(text_color, tokens.page, 0.5),
        ),
    };
    button::Style {
        background: Some(fill.into()),
        text_color,
        border,
        ..button::Style::default()
    }
}

pub fn main_button(theme: &Theme, status: button::Status) -> button::Style {
    filled(
        tokens(theme).accent,
        tokens(theme).on_accent,
        border::rounded(CONTROL_RADIUS),
        theme,
        status,
    )
}

pub fn plain_button(theme: &Theme, status: button::Status) -> button::Style {
    filled(
        tokens(theme).raised,
        tokens(theme).text,
        outline(tokens(theme).border, CONTROL_RADIUS),
        theme,
        status,
    )
}

pub fn danger_button(theme: &Theme, status: button::Status) -> button::Style {
    button::Style {
        text_color: if status == button::Status::Disabled {
            tokens(theme).muted
        } else {
            tokens(theme).danger
        },
        ..plain_button(theme, status)
    }
}

/// Shows only when it is pointed at or chosen.
pub fn quiet_button(chosen: bool) -> impl Fn(&Theme, button::Status) -> button::Style {
    move |theme, status| {
        let tokens = tokens(theme);
        let fill = match status {
            _ if chosen => Some(tokens.hovered),
            button::Status::Hovered => Some(tokens.hovered.scale_alpha(0.55)),
            button::Status::Pressed => Some(tokens.hovered),
            _ => None,
        };
        let text_color = if status == button::Status::Disabled {
            mix(tokens.muted, tokens.page, 0.5)
        } else {
            tokens.text
        };
        button::Style {
            background: fill.map(Into::into),
            text_color,
            border: border::rounded(CONTROL_RADIUS),
            ..button::Style::default()
        }
    }
}

pub fn sidebar(theme: &Theme) -> container::Style {
    container::background(tokens(theme).sidebar)
}

pub fn raised(theme: &Theme) -> container::Style {
    container::background(tokens(theme).raised).border(outline(tokens(theme).border, CARD_RADIUS))
}

/// For words that are not Errand's own, and for code.
pub fn inset(theme: &Theme) -> container::Style {
    container::background(tokens(theme).sidebar).border(border::rounded(CONTROL_RADIUS))
}

pub fn tinted(tone: Tone) -> impl Fn(&Theme) -> container::Style {
    move |theme| {
        let (tokens, tone) = (tokens(theme), tone(tokens(theme)));
        container::background(mix(tokens.raised, tone, 0.08))
            .border(outline(mix(tokens.raised, tone, 0.45), CARD_RADIUS))
    }
}

pub fn dot(tone: Tone) -> impl Fn(&Theme) -> container::Style {
    move |theme| container::background(tone(tokens(theme))).border(border::rounded(CARD_RADIUS))
}

pub fn hairline(theme: &Theme) -> container::Style {
    container::background(tokens(theme).border)
}

pub fn field(theme: &Theme, status: text_input::Status) -> text_input::Style {
    let tokens = tokens(theme);
    let edge = match status {
        text_input::Status::Focused { .. } => tokens.accent,
        text_input::Status::Hovered => tokens.muted,
        _ => tokens.border,
    };
    let (icon, placeholder, value) = (
        tokens.muted,
        mix(tokens.muted, tokens.raised, 0.25),
        tokens.text,
    );
    text_input::Style {
        background: tokens.raised.into(),
        border: outline(edge, CONTROL_RADIUS),
        icon,
        placeholder,
        value,
        selection: tokens.accent.scale_alpha(0.3),
    }
}

pub fn switch(theme: &Theme, status: toggler::Status) -> toggler::Style {
    let tokens = tokens(theme);
    let (toggler::Status::Active { is_toggled }
    | toggler::Status::Hovered { is_toggled }
    | toggler::Status::Disabled { is_toggled }) = status;
    let (track, knob) = if is_toggled {
        (tokens.accent, tokens.on_accent)
    } else {
        (mix(tokens.border, tokens.muted, 0.3), tokens.raised)
    };
    let track = if matches!(status, toggler::Status::Hovered { .. }) {
        mix(track, tokens.text, 0.08)
    } else {
        track
    };
    toggler::Style {
        background: track.into(),
        foreground: knob.into(),
        ..toggler::default(theme, status)
    }
}

pub fn scroller(theme: &Theme, status: scrollable::Status) -> scrollable::Style {
    let shown = if matches!(status, scrollable::Status::Active { .. }) {
        0.25
    } else {
        0.5
    };
    let scroller = scrollable::Scroller {
        background: tokens(theme).muted.scale_alpha(shown).into(),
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

/// Fills a window that has no frame.
pub fn overlay(theme: &Theme) -> container::Style {
    container::background(tokens(theme).raised).border(outline(tokens(theme).warning, 0.))
}

/// Over other content. The software renderer smears shadows, so its edge is stronger.
pub fn floating(theme: &Theme) -> container::Style {
    raised(theme).border(outline(
        mix(tokens(theme).border, tokens(theme).muted, 0.35),
        CARD_RADIUS,
    ))
}

pub fn pill(theme: &Theme) -> container::Style {
    container::background(tokens(theme).hovered).border(border::rounded(CARD_RADIUS))
}

/// Hides what lies under an enlarged picture.
pub fn veil(theme: &Theme) -> container::Style {
    container::background(tokens(theme).page)
}

pub fn link(theme: &Theme, status: button::Status) -> button::Style {
    let text_color = mix(
        tokens(theme).accent,
        tokens(theme).text,
        if status == button::Status::Active {
            0.
        } else {
            0.35
        },
    );
    button::Style {
        text_color,
        ..button::Style::default()
    }
}

pub fn chip(theme: &Theme, status: button::Status) -> button::Style {
    filled(
        tokens(theme).hovered,
        tokens(theme).text,
        border::rounded(CARD_RADIUS),
        theme,
        status,
    )
}

pub fn meter(theme: &Theme) -> progress_bar::Style {
    progress_bar::Style {
        background: tokens(theme).hovered.into(),
        bar: tokens(theme).accent.into(),
        border: border::rounded(2),
    }
}

/// Its frame is the message box around it.
pub fn editor(theme: &Theme, _: text_editor::Status) -> text_editor::Style {
    let text_input::Style {
        background,
        placeholder,
        value,
        selection,
        ..
    } = field(theme, text_input::Status::Active);
    text_editor::Style {
        background,
        border: Border::default(),
        placeholder,
        value,
        selection,
    }
}

pub fn picker(theme: &Theme, status: pick_list::Status) -> pick_list::Style {
    let like = field(
        theme,
        if status == pick_list::Status::Active {
            text_input::Status::Active
        } else {
            text_input::Status::Hovered
        },
    );
    pick_list::Style {
        text_color: like.value,
        placeholder_color: like.placeholder,
        handle_color: like.icon,
        background: like.background,
        border: like.border,
    }
}

pub fn picker_menu(theme: &Theme) -> menu::Style {
    let Tokens {
        raised,
        text,
        hovered,
        border,
        ..
    } = *tokens(theme);
    menu::Style {
        background: raised.into(),
        border: outline(border, CONTROL_RADIUS),
        text_color: text,
        selected_text_color: text,
        selected_background: hovered.into(),
        shadow: iced::Shadow::default(),
    }
}
