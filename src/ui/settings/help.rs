//! The manual, which the program carries.

use std::sync::Arc;

use iced::widget::{column, container};
use iced::{Element, Task, Theme};

use crate::hub::Hub;
use crate::markdown::{Block, Document, is_on_the_web, words_of};
use crate::ui::design::widgets::{Segment, scroll_to, segments};
use crate::ui::markdown::{self, Viewer};
use crate::ui::pictures::Pictures;

/// The id of the place that a link has led to.
const TARGET: &str = "where the link leads";

struct Chapter {
    name: &'static str,
    file: &'static str,
    text: &'static str,
}

macro_rules! chapter {
    ($name:literal, $file:literal) => {
        Chapter {
            name: $name,
            file: $file,
            text: include_str!(concat!("../../../docs/", $file)),
        }
    };
}

const CHAPTERS: [Chapter; 11] = [
    chapter!("Start", "start.md"),
    chapter!("Searching", "search.md"),
    chapter!("Browsing", "browser.md"),
    chapter!("Routines", "routines.md"),
    chapter!("Your site", "developers.md"),
    chapter!("Computer", "computer.md"),
    chapter!("Conversations", "conversations.md"),
    chapter!("Phones", "phone.md"),
    chapter!("Safety", "safety.md"),
    chapter!("Keys", "settings.md"),
    chapter!("Tools", "tools.md"),
];

pub struct HelpPage {
    chapter: usize,
    document: Document,
    /// The index of the heading that a link has led to.
    section: Option<usize>,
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
        let is_link = |address: &str| {
            is_on_the_web(address) || address.starts_with('#') || chapter_at(address).is_some()
        };
        Self {
            chapter,
            document: Document::with_links(CHAPTERS[chapter].text, is_link),
            section: None,
            pictures: Pictures::default(),
        }
    }

    pub fn update<T: Send + 'static>(&mut self, message: Message, hub: &Arc<Hub>) -> Task<T> {
        match message {
            Message::Open(chapter) => {
                *self = Self::at(chapter);
                Task::none()
            }
            Message::Text(markdown::Message::Open(address)) if !is_on_the_web(&address) => {
                *self = self.after_link_to(&address);
                scroll_to(TARGET)
            }
            Message::Text(message) => markdown::update(message, hub),
        }
    }

    fn after_link_to(&self, address: &str) -> Self {
        let mut page = Self::at(chapter_at(address).unwrap_or(self.chapter));
        page.section = address
            .split_once('#')
            .and_then(|(_, anchor)| page.heading_at(anchor));
        page
    }

    /// An anchor is a heading in small letters, with hyphens for its spaces.
    fn heading_at(&self, anchor: &str) -> Option<usize> {
        self.document.blocks.iter().position(|block| {
            matches!(block, Block::Heading { inlines, .. } if words_of(inlines).to_lowercase().replace(' ', "-") == anchor)
        })
    }

    pub fn view<'a>(&'a self, theme: &'a Theme) -> Element<'a, Message> {
        let chapters = (0..).zip(CHAPTERS).map(|(index, chapter)| Segment {
            label: chapter.name,
            is_chosen: index == self.chapter,
            on_press: Message::Open(index),
        });
        let viewer = Viewer::new(&self.pictures, theme);
        let text = |blocks| Element::from(viewer.blocks(blocks)).map(Message::Text);
        let blocks = &self.document.blocks;
        let (before, section) = blocks.split_at(self.section.unwrap_or(blocks.len()));
        let start = column![segments(chapters), text(before)].spacing(16);
        match self.section {
            Some(_) => column![start, container(text(section)).id(TARGET)]
                .spacing(10)
                .into(),
            None => container(start).id(TARGET).into(),
        }
    }
}

/// Finds the chapter of an address such as `safety.md#stop`.
fn chapter_at(address: &str) -> Option<usize> {
    let file = address.split('#').next()?;
    CHAPTERS.iter().position(|chapter| chapter.file == file)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::markdown::Inline;

    #[test]
    fn every_link_within_the_manual_leads_to_its_chapter_and_heading() {
        let mut followed = Vec::new();
        for page in (0..CHAPTERS.len()).map(HelpPage::at) {
            let inlines = page.document.blocks.iter().flat_map(|block| match block {
                Block::List { items, .. } => items.concat(),
                _ => vec![block.clone()],
            });
            let inlines = inlines.flat_map(|block| match block {
                Block::Paragraph { inlines } => inlines,
                Block::Table { rows, .. } => rows.concat().concat(),
                _ => Vec::new(),
            });
            for inline in inlines {
                if let Inline::Text { style, .. } = inline
                    && let Some(address) = style.link.filter(|address| !is_on_the_web(address))
                {
                    let next = page.after_link_to(&address);
                    let file = CHAPTERS[next.chapter].file;
                    assert!(
                        address.starts_with('#') || address.starts_with(file),
                        "{address}"
                    );
                    assert_eq!(next.section.is_some(), address.contains('#'), "{address}");
                    followed.push(address);
                }
            }
        }
        assert!(followed.contains(&"safety.md#stop".into()), "{followed:?}");
    }
}
