//! A message that has not been sent.

use iced::widget::text_editor::{Action, Content, Motion};

use super::files::Attached;
use crate::hub::{self, Attachment, NewMessage, Step};

#[derive(Default)]
pub struct Draft {
    pub text: Content,
    pub files: Vec<Attached>,
    /// How many choices, drops and pastes are still being read. The message waits for them.
    pub loading: usize,
    pub editing: Option<Editing>,
}

/// The draft is a new version of an earlier message.
pub struct Editing {
    step: u32,
    /// What the box held before. It comes back afterwards.
    set_aside: Box<Draft>,
}

impl Draft {
    pub fn has_nothing_to_send(&self) -> bool {
        self.files.is_empty() && self.text.text().trim().is_empty()
    }

    pub fn is_unused(&self) -> bool {
        self.has_nothing_to_send() && self.loading == 0 && self.editing.is_none()
    }

    /// The cursor goes to the end.
    pub fn set_text(&mut self, words: &str) {
        self.text = Content::with_text(words);
        self.text.perform(Action::Move(Motion::DocumentEnd));
    }

    pub fn attach(&mut self, file: Attached) -> hub::Result<()> {
        Attachment::check_all(
            self.files
                .iter()
                .chain([&file])
                .map(|attached| &attached.file),
        )?;
        self.files.push(file);
        Ok(())
    }

    pub fn begin_editing(&mut self, step: &Step) {
        if self.editing.is_some() {
            self.clear();
        }
        let message = NewMessage::in_place_of(step);
        let loading = std::mem::take(&mut self.loading);
        let set_aside = std::mem::replace(
            self,
            Self {
                loading,
                ..Self::default()
            },
        )
        .into();
        self.editing = Some(Editing {
            step: step.number,
            set_aside,
        });
        self.files = message
            .files
            .into_iter()
            .map(|file| Attached {
                file,
                preview: None,
            })
            .collect();
        self.set_text(&message.words);
    }

    pub fn clear(&mut self) {
        *self = self
            .editing
            .take()
            .map(|editing| *editing.set_aside)
            .unwrap_or_default();
    }

    pub fn message(&self) -> NewMessage {
        NewMessage {
            words: self.text.text(),
            files: self
                .files
                .iter()
                .map(|attached| attached.file.clone())
                .collect(),
            replaces: self.editing.as_ref().map(|editing| editing.step),
        }
    }
}
