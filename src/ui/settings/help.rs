//! The manual, which the program carries.

use std::sync::Arc;

use iced::widget::column;
use iced::{Element, Task, Theme};

use crate::hub::Hub;
use crate::markdown::Document;
use crate::ui::design::widgets::{Segment, segments};
use crate::ui::markdown::{self, Viewer};
use crate::ui::pictures::Pictures;

/// Each chapter's name and text.
const CHAPTERS: [(&str, &str); 11] = [
    ("Start", include_str!("../../../docs/start.md")),
    ("Searching", include_str!("../../../docs/search.md")),
    ("Browsing", include_str!("../../../docs/browser.md")),
    ("Routines", include_str!("../../../docs/routines.md")),
    ("Your site", include_str!("../../../docs/developers.md")),
    ("Computer", include_str!("../../../docs/computer.md")),
    (
        "Conversations",
        include_str!("../../../docs/conversations.md"),
    ),
    ("Phones", include_str!("../../../docs/phone.md")),
    ("Safety", include_str!("../../../docs/safety.md")),
    ("Keys", include_str!("../../../docs/settings.md")),
    ("Tools", include_str!("../../../docs/tools.md")),
];

pub struct HelpPage {
    chapter: usize,
    document: Document,
    /// This stays empty, since the manual has no pictures. The viewer needs it all the same.
    pictures: Pictures,
}

#[derive(Clone)]
pub enum Message {
    Open(usize),
    Text(markdown::Message),
}

impl Default for HelpPage {
    fn default() -> Self {
        Self::at(0)
    }
}

impl HelpPage {
    fn at(chapter: usize) -> Self {
        let (_, text) = CHAPTERS[chapter];
        Self {
            chapter,
            document: Document::plain(text),
            pictures: Pictures::default(),
        }
    }

    pub fn update<T>(&mut self, message: Message, hub: &Arc<Hub>) -> Task<T> {
        match message {
            Message::Open(chapter) => {
                *self = Self::at(chapter);
                Task::none()
            }
            Message::Text(message) => markdown::update(message, hub),
        }
    }

    pub fn view<'a>(&'a self, theme: &'a Theme) -> Element<'a, Message> {
        let chapters = (0..).zip(CHAPTERS).map(|(chapter, (label, _))| Segment {
            label,
            is_chosen: chapter == self.chapter,
            on_press: Message::Open(chapter),
        });
        let viewer = Viewer::new(&self.pictures, theme);
        let text = Element::from(viewer.blocks(&self.document.blocks));
        column![segments(chapters), text.map(Message::Text)]
            .spacing(16)
            .into()
    }
}
