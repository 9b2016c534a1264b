//! A message that has not been sent.

use std::collections::VecDeque;

use iced::widget::text_editor::{Action, Content, Edit, Motion};

use super::files::{Attached, Loaded, Source};
use crate::hub::{Attachment, NewMessage, Step};
use crate::ui::commands::for_person;

#[derive(Default)]
pub struct Draft {
    pub text: Content,
    pub files: Vec<Attached>,
    /// Why the message or its last files were refused.
    pub refusals: Vec<String>,
    pub stage: Stage,
    editing: Option<Editing>,
    /// What waits to be read. One file is read at a time, which keeps their order and bounds the memory.
    queue: VecDeque<Source>,
    /// The text as it was before a paste, until the person types again.
    before_paste: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stage {
    #[default]
    Writing,
    Reading {
        sends_afterwards: bool,
    },
    /// The hub is storing its files.
    Sending,
}

/// The draft is a new version of an earlier message.
struct Editing {
    original: Step,
    /// What the box held before. It comes back afterwards.
    set_aside: Box<Draft>,
}

impl Draft {
    pub fn has_nothing_to_send(&self) -> bool {
        self.files.is_empty() && self.text.text().trim().is_empty()
    }

    pub fn is_an_edit(&self) -> bool {
        self.editing.is_some()
    }

    pub fn is_unused(&self) -> bool {
        self.has_nothing_to_send() && self.stage == Stage::Writing && !self.is_an_edit()
    }

    /// The cursor goes to the end.
    pub fn set_text(&mut self, words: &str) {
        self.text = Content::with_text(words);
        self.text.perform(Action::Move(Motion::DocumentEnd));
    }

    pub fn perform(&mut self, action: Action) {
        if self.stage == Stage::Sending {
            return;
        }
        if action.is_edit() && !matches!(action, Action::Edit(Edit::Paste(_))) {
            self.before_paste = None;
        }
        self.text.perform(action);
    }

    pub fn enqueue(&mut self, source: Source) {
        if self.stage == Stage::Writing && self.queue.is_empty() {
            self.refusals.clear();
        }
        if matches!(source, Source::Clipboard) {
            self.before_paste = Some(self.text.text());
        }
        self.queue.push_back(source);
    }

    /// Gives what is to be read next, unless something is being read or sent.
    pub fn begin_reading(&mut self) -> Option<Source> {
        if self.stage != Stage::Writing {
            return None;
        }
        let next = self.queue.pop_front()?;
        self.stage = Stage::Reading {
            sends_afterwards: false,
        };
        Some(next)
    }

    /// Gives what is to be read next. With nothing, the stage is for the caller to end.
    pub fn take_in(&mut self, loaded: Loaded) -> Option<Source> {
        match loaded {
            Loaded::File(file) => {
                match Attachment::check_all(self.files.iter().chain([&file]).map(|it| &it.file)) {
                    Ok(()) => self.files.push(file),
                    Err(refusal) => {
                        let name = file.file.name();
                        self.refusals.push(format!(
                            "{name} and any after it were not attached. {}",
                            for_person(refusal)
                        ));
                        self.queue.clear();
                    }
                }
            }
            Loaded::Paths(paths) => {
                // A file manager also offers the files' names as text, which the editor has pasted.
                if let Some(before) = self.before_paste.take() {
                    self.set_text(&before);
                }
                self.queue.extend(paths.into_iter().map(Source::File));
            }
            Loaded::Refused(cause) => self.refusals.push(cause),
            Loaded::Nothing => {}
        }
        self.queue.pop_front()
    }

    /// An edit that has changes is not thrown away for another.
    pub fn begin_editing(&mut self, step: &Step) {
        let has_changes = |editing: &Editing| {
            self.text.text() != editing.original.details.as_str()
                || self.files.len() != editing.original.attachments().len()
        };
        if self.stage != Stage::Writing || self.editing.as_ref().is_some_and(has_changes) {
            self.refusals = vec!["Send or cancel this first.".into()];
            return;
        }
        self.cancel_editing();
        let message = NewMessage::in_place_of(step);
        let set_aside = std::mem::take(self).into();
        self.editing = Some(Editing {
            original: step.clone(),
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

    pub fn cancel_editing(&mut self) {
        if self.is_an_edit() && self.stage == Stage::Writing {
            self.clear();
        }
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
            replaces: self.editing.as_ref().map(|editing| editing.original.number),
        }
    }
}
