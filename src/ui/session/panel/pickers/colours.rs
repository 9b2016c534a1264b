//! Swatches, and a field for any other colour.

use iced::widget::{column, container, row, space};
use iced::{Center, Color, Element, Size};

use super::{CURRENT, Message, Popup};
use crate::ui::design::style;
use crate::ui::design::widgets::{button, field, main_button};

const HUES: [&str; 9] = [
    "#e03131", "#f76707", "#fab005", "#2f9e44", "#0ca678", "#1c7ed6", "#4263eb", "#9c36b5",
    "#e64980",
];
/// How much white goes into each row. Black goes into those that have less than none.
const TINTS: [f32; 5] = [0.7, 0.35, 0., -0.3, -0.6];
const SWATCH: f32 = 20.;
const SIZE: Size = Size::new(264., 224.);

pub fn popup(typed: &str) -> Popup<'_> {
    let greys = (0..HUES.len()).map(|step| {
        style::mix(
            Color::WHITE,
            Color::BLACK,
            step as f32 / (HUES.len() - 1) as f32,
        )
    });
    let tinted = |tint: f32| {
        let other = if tint < 0. {
            Color::BLACK
        } else {
            Color::WHITE
        };
        let hues = HUES.iter().filter_map(|hue| hue.parse().ok());
        row(hues.map(|hue| choice(style::mix(hue, other, tint.abs())))).into()
    };
    let swatches = column![row(greys.map(choice))].extend(TINTS.map(tinted));

    let colour = typed.trim().parse::<Color>().ok();
    let set = colour.map(|colour| Message::value(in_html(colour)));
    let own = field("#3366cc", typed)
        .id("colour")
        .on_input(Message::ColourEdited)
        .on_submit_maybe(set.clone());
    let own = row![
        swatch(colour.unwrap_or(Color::TRANSPARENT)),
        container(own).id(CURRENT),
        main_button("Set").on_press_maybe(set)
    ];
    Popup {
        content: column![swatches, own.spacing(6).padding(4).align_y(Center)].into(),
        size: SIZE,
    }
}

fn choice<'a>(colour: Color) -> Element<'a, Message> {
    let value = in_html(colour);
    let choice = button(swatch(colour))
        .padding(4)
        .style(style::quiet_button(false));
    container(choice.on_press(Message::value(value.clone())))
        .id(value)
        .into()
}

fn swatch<'a>(colour: Color) -> Element<'a, Message> {
    container(space())
        .width(SWATCH)
        .height(SWATCH)
        .style(style::swatch(colour))
        .into()
}

fn in_html(colour: Color) -> String {
    let [red, green, blue, _] = colour.into_rgba8();
    format!("#{red:02x}{green:02x}{blue:02x}")
}
