//! The manual, which the program carries.

use iced::widget::column;
use iced::{Element, Task, Theme};

use crate::hub::Hub;
use crate::markdown::Document;
use crate::ui::markdown::{self, Pen};
use crate::ui::pictures::Pictures;
use crate::ui::widgets::segments;

const CHAPTERS: [(&str, &str); 9] = [
    ("Start", include_str!("../../../docs/start.md")),
    ("Searching", include_str!("../../../docs/search.md")),
    ("Browsing", include_str!("../../../docs/browser.md")),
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

pub struct Help {
    chapter: usize,
    document: Document,
    /// The manual has none, and the pen wants a set.
    pictures: Pictures,
}

#[derive(Clone)]
pub enum Message {
    Open(usize),
    Text(markdown::Message),
}

impl Default for Help {
    fn default() -> Self {
        Self {
            chapter: 0,
            document: Document::plain(CHAPTERS[0].1),
            pictures: Pictures::default(),
        }
    }
}

impl Help {
    pub fn update<T>(&mut self, message: Message, hub: &Hub) -> Task<T> {
        match message {
            Message::Open(chapter) => {
                (self.chapter, self.document) = (chapter, Document::plain(CHAPTERS[chapter].1))
            }
            Message::Text(message) => return message.carry_out(hub),
        }
        Task::none()
    }

    pub fn view<'a>(&'a self, theme: &'a Theme) -> Element<'a, Message> {
        let chapters = CHAPTERS
            .iter()
            .enumerate()
            .map(|(chapter, (name, _))| (*name, chapter == self.chapter, Message::Open(chapter)));
        let text = Element::from(
            Pen {
                pictures: &self.pictures,
                theme,
            }
            .blocks(&self.document.blocks),
        );
        column![segments(chapters), text.map(Message::Text)]
            .spacing(16)
            .into()
    }
}
