//! Draws a reply's sources: the chip in the text, the entry in a list, and the site's icon.

use iced::widget::{column, container, image, row, space, text};
use iced::{Center, Element, padding};

use super::{Message, Viewer};
use crate::markdown::{Source, short_name};
use crate::ui::design::style::{self, MUTED};
use crate::ui::design::theme::{self, SMALL, tokens};
use crate::ui::design::widgets::{button, line, small, with_tooltip};
use crate::ui::pictures::Picture;

const ICON_SIZE: f32 = 14.;

impl<'a> Viewer<'a> {
    /// A click opens the first source, and the tooltip lists them all.
    pub(super) fn chip(self, site: &'a str, sources: &'a [Source]) -> Element<'a, Message> {
        let Some((first, others)) = sources.split_first() else {
            return space().into();
        };
        let more = (!others.is_empty()).then(|| small(format!("+{}", others.len())));
        let label = row![self.site_icon(first), text(site).size(SMALL), more];
        let chip = button(label.spacing(4).align_y(Center))
            .padding(padding::all(1).left(3).right(7))
            .style(style::chip)
            .on_press(Message::Open(first.address.clone()));
        let list = column(sources.iter().map(|source| self.source(source)));
        with_tooltip(chip, list.spacing(8).width(320))
    }

    pub fn source(self, source: &'a Source) -> Element<'a, Message> {
        let label = column![line(&source.title), line(&source.address).small()];
        row![self.site_icon(source), label]
            .spacing(8)
            .align_y(Center)
            .into()
    }

    /// A site without an icon gets its initial.
    pub fn site_icon(self, source: &Source) -> Element<'a, Message> {
        if let Some(handle) = self.pictures.get(&Picture::Icon(source.address.clone())) {
            return image(handle).width(ICON_SIZE).height(ICON_SIZE).into();
        }
        let name = short_name(&source.address);
        let initial: String = name.chars().take(1).flat_map(char::to_uppercase).collect();
        let initial = text(initial)
            .size(9)
            .font(theme::STRONG)
            .color(tokens(self.theme).page);
        container(initial)
            .center(ICON_SIZE)
            .style(style::dot(MUTED))
            .into()
    }
}
