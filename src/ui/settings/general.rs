//! Settings → General.

use iced::Element;
use iced::widget::space;

use super::{Facts, Message, Rows};
use crate::ui::widgets::{group, labelled};

pub fn view<'a>(rows: &Rows<'a>, facts: &Facts) -> Vec<Element<'a, Message>> {
    let rows = [
        rows.choice("general.theme", "Theme", "", &[("System", "system"), ("Light", "light"), ("Dark", "dark")]),
        rows.switch("general.notifications", "Notify me when an agent waits", ""),
        labelled("Data folder", &facts.data_folder, space()),
        labelled("Version", env!("CARGO_PKG_VERSION"), space()),
    ];
    vec![group("", rows)]
}
