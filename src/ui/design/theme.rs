//! Colours by role, fonts and sizes. Views use these and no literals.

use iced::font::Weight;
use iced::theme::Palette;
use iced::{Color, Font, Theme, color};

pub const BODY: Font = Font::with_name("Inter");
pub const STRONG: Font = Font {
    weight: Weight::Semibold,
    ..BODY
};
pub const CODE: Font = Font::with_name("Noto Sans Mono");
pub const ICONS: Font = Font::with_name("lucide");

pub const SMALL: f32 = 12.;
pub const NORMAL: f32 = 14.;
pub const LARGE: f32 = 16.;
pub const TITLE: f32 = 20.;

pub const CONTROL_RADIUS: f32 = 6.;
pub const CARD_RADIUS: f32 = 10.;
/// Text is never set wider than this.
pub const COLUMN: f32 = 720.;

pub struct Tokens {
    pub sidebar: Color,
    pub page: Color,
    pub raised: Color,
    pub hovered: Color,
    pub border: Color,
    pub text: Color,
    pub muted: Color,
    /// This marks what needs the person.
    pub accent: Color,
    pub on_accent: Color,
    pub success: Color,
    pub warning: Color,
    pub danger: Color,
    pub name_in_code: Color,
}

const LIGHT: Tokens = Tokens {
    sidebar: color!(0xf0f1f4),
    page: color!(0xfafafb),
    raised: color!(0xffffff),
    hovered: color!(0xe4e6eb),
    border: color!(0xdddfe5),
    text: color!(0x1c1e26),
    muted: color!(0x666b7a),
    accent: color!(0x4f5bd5),
    on_accent: color!(0xffffff),
    success: color!(0x1f8a4c),
    warning: color!(0xb45309),
    danger: color!(0xcc2f2f),
    name_in_code: color!(0x0b7285),
};

const DARK: Tokens = Tokens {
    sidebar: color!(0x15161b),
    page: color!(0x1b1c22),
    raised: color!(0x24262e),
    hovered: color!(0x30323c),
    border: color!(0x353843),
    text: color!(0xe9eaf0),
    muted: color!(0x9a9fb0),
    accent: color!(0x8f99ff),
    on_accent: color!(0x12142b),
    success: color!(0x4cc482),
    warning: color!(0xf0a64a),
    danger: color!(0xff7b7b),
    name_in_code: color!(0x66cfe0),
};

pub fn tokens(theme: &Theme) -> &'static Tokens {
    if theme.extended_palette().is_dark {
        &DARK
    } else {
        &LIGHT
    }
}

pub fn light() -> Theme {
    build("Errand light", &LIGHT)
}

pub fn dark() -> Theme {
    build("Errand dark", &DARK)
}

fn build(name: &'static str, tokens: &Tokens) -> Theme {
    let palette = Palette {
        background: tokens.page,
        text: tokens.text,
        primary: tokens.accent,
        success: tokens.success,
        warning: tokens.warning,
        danger: tokens.danger,
    };
    Theme::custom(name, palette)
}

pub fn settings() -> iced::Settings {
    let fonts: [&'static [u8]; 6] = [
        include_bytes!("../../../resources/fonts/Inter-Regular.otf"),
        include_bytes!("../../../resources/fonts/Inter-SemiBold.otf"),
        include_bytes!("../../../resources/fonts/Inter-Italic.otf"),
        include_bytes!("../../../resources/fonts/Inter-SemiBoldItalic.otf"),
        include_bytes!("../../../resources/fonts/NotoSansMono-Regular.ttf"),
        lucide_icons::LUCIDE_FONT_BYTES,
    ];
    iced::Settings {
        id: Some("errand".into()),
        fonts: fonts.map(Into::into).into(),
        default_font: BODY,
        default_text_size: NORMAL.into(),
        // On macOS a frame of a covered window waits a second for a refresh that never comes. The
        // app draws only when something has changed, so it needs no pacing.
        vsync: errand_platform::SYSTEM != errand_platform::System::MacOs,
        ..Default::default()
    }
}
