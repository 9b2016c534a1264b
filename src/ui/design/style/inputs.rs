//! The styles of text fields, switches and pickers.

use iced::widget::overlay::menu;
use iced::widget::{checkbox, pick_list, text_editor, text_input, toggler};
use iced::{Border, Color, Theme};

use super::{mix, outline};
use crate::ui::design::theme::{CONTROL_RADIUS, tokens};

pub fn field(theme: &Theme, status: text_input::Status) -> text_input::Style {
    let tokens = tokens(theme);
    let edge = match status {
        text_input::Status::Focused { .. } => tokens.accent,
        text_input::Status::Hovered => tokens.muted,
        _ => tokens.border,
    };
    text_input::Style {
        background: tokens.raised.into(),
        border: outline(edge, CONTROL_RADIUS),
        icon: tokens.muted,
        placeholder: mix(tokens.muted, tokens.raised, 0.25),
        value: tokens.text,
        selection: tokens.accent.scale_alpha(0.3),
    }
}

/// The editor has no fill or border, since the message box around it has those.
pub fn editor(theme: &Theme, _: text_editor::Status) -> text_editor::Style {
    let field = field(theme, text_input::Status::Active);
    text_editor::Style {
        background: Color::TRANSPARENT.into(),
        border: Border::default(),
        placeholder: field.placeholder,
        value: field.value,
        selection: field.selection,
    }
}

pub fn tick_box(theme: &Theme, status: checkbox::Status) -> checkbox::Style {
    let tokens = tokens(theme);
    let (checkbox::Status::Active { is_checked }
    | checkbox::Status::Hovered { is_checked }
    | checkbox::Status::Disabled { is_checked }) = status;
    let (fill, edge) = if is_checked {
        (tokens.accent, tokens.accent)
    } else {
        (tokens.raised, tokens.muted)
    };
    checkbox::Style {
        background: fill.into(),
        icon_color: tokens.on_accent,
        border: outline(edge, 4.),
        text_color: None,
    }
}

pub fn switch(theme: &Theme, status: toggler::Status) -> toggler::Style {
    let tokens = tokens(theme);
    let (toggler::Status::Active { is_toggled }
    | toggler::Status::Hovered { is_toggled }
    | toggler::Status::Disabled { is_toggled }) = status;

    let knob = if is_toggled {
        tokens.on_accent
    } else {
        tokens.raised
    };
    let mut track = if is_toggled {
        tokens.accent
    } else {
        mix(tokens.border, tokens.muted, 0.3)
    };
    if matches!(status, toggler::Status::Hovered { .. }) {
        track = mix(track, tokens.text, 0.08);
    }
    toggler::Style {
        background: track.into(),
        foreground: knob.into(),
        ..toggler::default(theme, status)
    }
}

pub fn picker(theme: &Theme, status: pick_list::Status) -> pick_list::Style {
    let field = match status {
        pick_list::Status::Active => field(theme, text_input::Status::Active),
        _ => field(theme, text_input::Status::Hovered),
    };
    pick_list::Style {
        text_color: field.value,
        placeholder_color: field.placeholder,
        handle_color: field.icon,
        background: field.background,
        border: field.border,
    }
}

pub fn picker_menu(theme: &Theme) -> menu::Style {
    let tokens = tokens(theme);
    menu::Style {
        background: tokens.raised.into(),
        border: outline(tokens.border, CONTROL_RADIUS),
        text_color: tokens.text,
        selected_text_color: tokens.text,
        selected_background: tokens.hovered.into(),
        shadow: iced::Shadow::default(),
    }
}
