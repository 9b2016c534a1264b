//! The person's input while they drive, and the lists and file choosers that a picture of the page does not show.

pub mod live;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::browser::action::aim::Point;
use crate::browser::cdp::dom::{NodeReference, SetFileInputFiles};
use crate::browser::cdp::input::InsertText;
use crate::browser::input::{key_event, modifier_bits, moved, pressed, wheel};
use crate::browser::{Browser, Button, Tab};
use crate::keys::Key;

pub type Modifiers = Vec<Key>;

#[derive(Clone, PartialEq)]
pub enum PersonInput {
    Move {
        x: f32,
        y: f32,
        held: Option<Button>,
        modifiers: Modifiers,
    },
    Button {
        x: f32,
        y: f32,
        button: Button,
        down: bool,
        count: u8,
        modifiers: Modifiers,
    },
    Wheel {
        x: f32,
        y: f32,
        right: f32,
        down: f32,
    },
    Key {
        key: Key,
        down: bool,
        modifiers: Modifiers,
    },
    /// Pasted, or composed with an input method.
    Text(String),
    Open(Url),
    Back,
    Reload,
    /// Tabs count from 1.
    SwitchTab(usize),
    /// An option's index, for the open list. `None` closes whichever picker is open.
    Pick(Option<u32>),
    Files(Vec<PathBuf>),
}

/// What the page has opened, for a face to draw.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Picker {
    List(Arc<[ListOption]>),
    Files { multiple: bool },
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ListOption {
    pub index: u32,
    pub label: String,
    pub enabled: bool,
    pub chosen: bool,
}

impl Browser {
    /// Taking over ends the agent's call at its next command, and nothing that it then waits for reaches it.
    pub fn set_person_drives(&self, drives: bool) {
        self.shared.person_drives.store(drives, Ordering::SeqCst);
        let tabs = self.tabs.lock().open.clone();
        for tab in tabs {
            let mut state = tab.state.lock();
            for document in state.documents.values() {
                document.end_step();
                document.flush_step();
                document.run(format!("errand.standIn({})", tab.stands_in()));
            }
            (state.seen, state.reading, state.picker) = (None, None, None);
        }
        self.shared.changed.send_replace(());
    }

    /// Lays the pages out for a phone's width and height, or for the agent again.
    pub fn lay_out_for(&self, phone_screen: Option<(u16, u16)>) {
        if std::mem::replace(&mut *self.shared.phone_screen.lock(), phone_screen) != phone_screen {
            self.tabs.lock().open.iter().for_each(|tab| tab.lay_out());
        }
    }

    /// Does nothing unless the person drives. Call it inside the runtime.
    pub fn person(&self, input: PersonInput) {
        let Some(tab) = self
            .current()
            .ok()
            .filter(|_| self.shared.person_drives.load(Ordering::SeqCst))
        else {
            return;
        };
        let at = |x: f32, y: f32| Point {
            x: x.into(),
            y: y.into(),
        };
        match input {
            PersonInput::Move {
                x,
                y,
                held,
                modifiers,
            } => tab
                .channel
                .send(moved(at(x, y), held, modifier_bits(&modifiers))),
            PersonInput::Button {
                x,
                y,
                button,
                down,
                count,
                modifiers,
            } => {
                tab.keep_window_focus();
                tab.channel.send(pressed(
                    at(x, y),
                    button,
                    down,
                    count.into(),
                    modifier_bits(&modifiers),
                ));
            }
            PersonInput::Wheel { x, y, right, down } => {
                tab.channel.send(wheel(at(x, y), right.into(), down.into()))
            }
            PersonInput::Key {
                key,
                down,
                modifiers,
            } => tab.channel.send(key_event(key, down, &modifiers)),
            PersonInput::Text(text) => tab.channel.send(InsertText { text }),
            PersonInput::Open(address) => tab.go(&address),
            PersonInput::Back => drop(tokio::spawn(async move { tab.travel(-1).await })),
            PersonInput::Reload => tab.reload(),
            PersonInput::SwitchTab(index) => {
                if let Ok(other) = self.tab_at(index) {
                    self.make_current(&mut self.tabs.lock(), Some(other));
                }
            }
            PersonInput::Pick(index) => tab.pick_for_person(index),
            PersonInput::Files(paths) => tab.give_files(&paths),
        }
    }

    /// What the person last copied on the page. Given once.
    pub fn take_copied(&self) -> Option<String> {
        let copied = self.current().ok()?.state.lock().copied.take();
        self.shared.changed.send_replace(());
        copied
    }
}

impl Tab {
    /// Whether a face stands in for the browser's own lists and clipboard.
    pub(in crate::browser) fn stands_in(&self) -> bool {
        self.shared.person_drives.load(Ordering::SeqCst) && !self.shared.chromium.launch.show_window
    }

    fn pick_for_person(&self, index: Option<u32>) {
        let mut state = self.state.lock();
        if let (Some(Picker::List(_)), Some(index), Some(document)) =
            (state.picker.take(), index, state.list_in.upgrade())
        {
            document.run(format!("errand.pick({index})"));
        }
        self.shared.changed.send_replace(());
    }

    fn give_files(&self, paths: &[PathBuf]) {
        let mut state = self.state.lock();
        if let (Some(Picker::Files { .. }), Some((channel, field))) =
            (state.picker.take(), state.chooser.take())
        {
            channel.send(SetFileInputFiles::new(
                paths,
                NodeReference::BackendNodeId(field),
            ));
        }
        self.shared.changed.send_replace(());
    }
}

/// What the person types may be a password.
impl std::fmt::Debug for PersonInput {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("PersonInput")
    }
}
