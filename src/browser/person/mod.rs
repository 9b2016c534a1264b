//! The person's input while they drive, and the lists and file choosers that a picture of the page
//! does not show.

pub mod screencast;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use url::Url;

use super::cdp::input::InsertText;
use super::input::mouse::{self, Click, Point};
use super::input::{Stroke, keyboard};
use super::tab::navigate::HistoryStep;
use super::{Browser, Button, Tab};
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
    /// Text that was pasted, or composed with an input method.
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
    /// Taking over ends the agent's call at its next command, and no answer that the call is still
    /// waiting for reaches it.
    pub fn set_person_drives(&self, drives: bool) {
        self.shared.set_person_drives(drives);
        for tab in self.open_tabs() {
            tab.on_new_driver();
        }
        self.shared.notify();
    }

    /// Lays the pages out for a phone's width and height, or for the agent again.
    pub fn lay_out_for(&self, phone_screen: Option<(u16, u16)>) {
        let before = std::mem::replace(&mut *self.shared.phone_screen.lock(), phone_screen);
        if before != phone_screen {
            for tab in self.open_tabs() {
                tab.lay_out();
            }
        }
    }

    /// Passes the person's input on, but only while they drive. Call it inside the runtime.
    pub fn person(&self, input: PersonInput) {
        let Ok(tab) = self.current_tab() else { return };
        if !self.shared.person_drives() {
            return;
        }

        let channel = &tab.channel;
        let stroke = |down: bool| if down { Stroke::Down } else { Stroke::Up };
        match input {
            PersonInput::Move {
                x,
                y,
                held,
                modifiers,
            } => {
                channel.send(mouse::move_event(point(x, y), held, &modifiers));
            }
            PersonInput::Button {
                x,
                y,
                button,
                down,
                count,
                modifiers,
            } => {
                let click = Click {
                    button,
                    count: count.into(),
                    modifiers: &modifiers,
                };
                tab.keep_window_focus();
                channel.send(mouse::button_event(point(x, y), stroke(down), click));
            }
            PersonInput::Wheel { x, y, right, down } => {
                channel.send(mouse::wheel_event(point(x, y), right.into(), down.into()));
            }
            PersonInput::Key {
                key,
                down,
                modifiers,
            } => {
                channel.send(keyboard::key_event(key, stroke(down), &modifiers));
            }
            PersonInput::Text(text) => channel.send(InsertText { text }),
            PersonInput::Open(address) => tab.go(&address),
            PersonInput::Back => {
                tokio::spawn(async move { tab.go_through_history(HistoryStep::Back).await });
            }
            PersonInput::Reload => tab.reload(),
            PersonInput::SwitchTab(number) => {
                // The tab may have closed since the face drew it, and then nothing happens.
                let _ = self.switch_to(number);
            }
            PersonInput::Pick(index) => tab.pick(index),
            PersonInput::Files(paths) => tab.give_files(&paths),
        }
    }

    /// What the person last copied on the page. It is given only once.
    pub fn take_copied(&self) -> Option<String> {
        let tab = self.current_tab().ok()?;
        let copied = tab.state.lock().copied.take();
        self.shared.notify();
        copied
    }
}

fn point(x: f32, y: f32) -> Point {
    Point {
        x: x.into(),
        y: y.into(),
    }
}

impl Tab {
    /// Whether a face takes the place of the browser's own lists, file choosers and clipboard.
    pub(super) fn face_draws_pickers(&self) -> bool {
        self.shared.person_drives() && !self.shared.chromium.launch.show_window
    }

    /// Ends the agent's step, and forgets what the last driver saw or opened.
    fn on_new_driver(&self) {
        let mut state = self.state.lock();
        for document in state.documents.values() {
            document.end_step();
            document.flush_step();
            document.run(format!("errand.standIn({})", self.face_draws_pickers()));
        }
        state.seen = None;
        state.cursor = None;
        state.picker = None;
    }

    fn pick(&self, index: Option<u32>) {
        let mut state = self.state.lock();
        let picker = state.picker.take();
        if let Some(Picker::List(_)) = picker
            && let Some(index) = index
            && let Some(document) = state.picker_document.upgrade()
        {
            document.run(format!("errand.pick({index})"));
        }
        self.shared.notify();
    }

    fn give_files(&self, paths: &[PathBuf]) {
        let mut state = self.state.lock();
        let picker = state.picker.take();
        let chooser = state.chooser.take();
        if let Some(Picker::Files { .. }) = picker
            && let Some(chooser) = chooser
        {
            chooser.channel.send(chooser.command_to_give(paths));
        }
        self.shared.notify();
    }
}

/// Shows no details, because what the person types may be a password.
impl fmt::Debug for PersonInput {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("PersonInput")
    }
}
