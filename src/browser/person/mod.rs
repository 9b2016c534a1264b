//! The person's input while they drive.

pub mod pickers;
pub mod screencast;

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures::future::join_all;
use serde_json::json;
use url::Url;

use super::cdp::input::InsertText;
use super::cdp::page::StopLoading;
use super::input::mouse::{self, Click, Point};
use super::input::{Stroke, keyboard};
use super::script::Document;
use super::tab::navigate::HistoryStep;
use super::{Browser, Button, Tab};
use crate::keys::Key;

const LONGEST_HOLD: Duration = Duration::from_secs(1);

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
    Forward,
    Reload,
    StopLoading,
    NewTab,
    /// Tabs count from 1.
    SwitchTab(usize),
    CloseTab(usize),
    /// An option's index, for the open list. `None` closes whichever picker is open.
    Pick(Option<u32>),
    /// The value for the open date, time or colour field, in HTML's form.
    PickValue(String),
    Files(Vec<PathBuf>),
}

impl Browser {
    /// Taking over ends the agent's call at its next command, and no answer that the call is still
    /// waiting for reaches it. Call it inside the runtime.
    pub fn set_person_drives(self: &Arc<Self>, drives: bool) {
        self.shared.set_person_drives(drives);
        for tab in self.open_tabs() {
            tab.on_new_driver();
        }
        if drives {
            self.hold_input_until_admitted();
            tokio::spawn(self.clone().follow_history_while_driven());
        }
        self.shared.notify();
    }

    /// Chromium lets input overtake scripts, so a frame could refuse the person's first key.
    fn hold_input_until_admitted(self: &Arc<Self>) {
        let Ok(tab) = self.current_tab() else { return };
        let state = tab.state.lock();
        let caught_up: Vec<_> = state
            .documents
            .values()
            .map(|document| document.caught_up())
            .collect();
        drop(state);
        self.held_input.lock().get_or_insert_default();

        let browser = self.clone();
        tokio::spawn(async move {
            let _ = tokio::time::timeout(LONGEST_HOLD, join_all(caught_up)).await;
            // The lock is kept meanwhile, so that no newer input gets ahead.
            let mut held = browser.held_input.lock();
            for input in held.take().unwrap_or_default() {
                tab.send_persons(input);
            }
        });
    }

    /// Lays the pages out for the width and height of a phone or a small window, or for the agent again.
    pub fn lay_out_for(&self, persons_screen: Option<(u16, u16)>) {
        let before = std::mem::replace(&mut *self.shared.persons_screen.lock(), persons_screen);
        if before != persons_screen {
            for tab in self.open_tabs() {
                tab.lay_out();
            }
            // Chromium sometimes sends no frame for a still page's new size, but does for a new cast.
            self.restart_screencast();
        }
    }

    /// Passes the person's input on, but only while they drive. Call it inside the runtime.
    pub fn person(self: &Arc<Self>, input: PersonInput) {
        let Ok(tab) = self.current_tab() else { return };
        if !self.shared.person_drives() {
            return;
        }

        if matches!(input, PersonInput::Key { .. } | PersonInput::Text(_)) {
            self.shared.note_secret_input();
        }
        match input {
            PersonInput::Move { .. }
            | PersonInput::Button { .. }
            | PersonInput::Wheel { .. }
            | PersonInput::Key { .. }
            | PersonInput::Text(_) => match &mut *self.held_input.lock() {
                Some(held) => held.push(input),
                None => tab.send_persons(input),
            },
            PersonInput::Open(address) => tab.go(&address),
            PersonInput::Back => {
                tokio::spawn(async move { tab.go_through_history(HistoryStep::Back).await });
            }
            PersonInput::Forward => {
                tokio::spawn(async move { tab.go_through_history(HistoryStep::Forward).await });
            }
            PersonInput::StopLoading => tab.channel.send(StopLoading {}),
            PersonInput::Reload => tab.reload(),
            PersonInput::NewTab => {
                let browser = self.clone();
                tokio::spawn(async move { browser.new_tab_if_room().await });
            }
            PersonInput::SwitchTab(number) => {
                // The tab may have closed since the face drew it, and then nothing happens.
                let _ = self.switch_to(number);
            }
            PersonInput::CloseTab(number) => {
                if let Ok(closed) = self.tab_with_number(number) {
                    self.close_tab(&closed);
                }
            }
            PersonInput::Pick(index) => tab.pick(index),
            PersonInput::PickValue(value) => tab.pick_value(&value),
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
    /// Sends a pointer's or a keyboard's input. Other kinds are the browser's to carry out.
    fn send_persons(&self, input: PersonInput) {
        if !self.shared.person_drives() {
            return;
        }
        let channel = &self.channel;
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
                self.keep_window_focus();
                if down {
                    self.state.lock().last_press = (x, y);
                }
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
            _ => {}
        }
    }

    /// Whether a face takes the place of the browser's own lists, file choosers and clipboard.
    pub(super) fn face_draws_pickers(&self) -> bool {
        self.shared.person_drives() && !self.shared.chromium.launch.show_window
    }

    /// Tells a document whether to take input that Errand has not announced. A browser with a window
    /// of its own takes the person's at any time, except while the agent is sending some.
    pub(super) fn tell_who_drives(&self, document: &Document, is_agent_acting: bool) {
        let person_drives = self.shared.person_drives();
        let has_window = self.shared.chromium.launch.show_window;
        let driver = json!({
            "personDrives": person_drives,
            "admitsPerson": person_drives || (has_window && !is_agent_acting),
            "standsIn": self.face_draws_pickers(),
        });
        document.run(format!("errand.setDriver({driver})"));
    }

    /// Makes every frame refuse input that is not announced, until the result is dropped.
    pub(super) fn shut_out_person(&self) -> impl Drop + use<'_> {
        struct Acting<'a>(&'a Tab);
        impl Drop for Acting<'_> {
            fn drop(&mut self) {
                self.0.set_acting(false);
            }
        }
        self.set_acting(true);
        Acting(self)
    }

    fn set_acting(&self, is_acting: bool) {
        let mut state = self.state.lock();
        state.is_acting = is_acting;
        // Without a window, the frames refuse such input at all times.
        if self.shared.chromium.launch.show_window {
            for document in state.documents.values() {
                self.tell_who_drives(document, is_acting);
            }
        }
    }

    /// Ends the agent's step, and forgets what the last driver saw or opened.
    fn on_new_driver(&self) {
        let mut state = self.state.lock();
        for document in state.documents.values() {
            document.end_step();
            document.flush_step();
            self.tell_who_drives(document, state.is_acting);
        }
        state.seen = None;
        state.table = None;
        state.traffic.forget_unfinished();
        state.cursor = None;
        state.picker = None;
    }
}

/// Shows no details, because what the person types may be a password.
impl fmt::Debug for PersonInput {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("PersonInput")
    }
}
