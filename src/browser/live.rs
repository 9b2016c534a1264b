//! The person's side of a browser: its live picture, and their input while they drive.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use chromiumoxide::cdp::browser_protocol::input::InsertTextParams;
use chromiumoxide::cdp::browser_protocol::page::{
    ScreencastFrameAckParams, StartScreencastFormat, StartScreencastParams, StopScreencastParams,
};
use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::watch;
use url::Url;

use super::aim::Point;
use super::cdp::{Channel, Event};
use super::input::{key_event, modifier_bits, moved, pressed, wheel};
use super::{Browser, Button, Tab};
use crate::keys::Key;

const QUALITY: i64 = 80;

#[derive(Debug, Clone)]
pub struct Frame {
    /// In base 64, as it came, since most frames are replaced before anyone decodes them.
    pub jpeg: Arc<str>,
    /// The size of the viewport that it shows, in the units of [`PersonInput`].
    pub width: f32,
    pub height: f32,
}

/// Keeps the picture coming until it is dropped. Only the newest frame waits.
pub struct Viewer {
    browser: std::sync::Weak<Browser>,
    frames: watch::Receiver<Option<Frame>>,
}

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
}

#[derive(Default)]
pub(super) struct Live {
    frames: watch::Sender<Option<Frame>>,
    casting: Mutex<Option<Channel>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cast {
    data: Arc<str>,
    session_id: i64,
    metadata: Metadata,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    device_width: f32,
    device_height: f32,
}

impl Live {
    /// Casts this tab, if anyone watches.
    pub fn follow(&self, tab: Option<&Tab>) {
        let mut casting = self.casting.lock();
        casting.take().inspect(|last| last.tell(StopScreencastParams::default()));
        *casting = tab.filter(|_| self.frames.receiver_count() > 0).map(|tab| tab.channel.clone());
        let start = StartScreencastParams::builder()
            .format(StartScreencastFormat::Jpeg)
            .quality(QUALITY)
            .max_width(1920)
            .max_height(1200);
        casting.as_ref().inspect(|channel| channel.tell(start.build()));
    }

    pub fn receive(&self, tab: &Tab, event: &Event<'_>) {
        let Some(Cast { data, session_id, metadata }) = event.read() else { return };
        tab.channel.tell(ScreencastFrameAckParams::new(session_id));
        if self.casting.lock().as_ref().zip(event.session).is_some_and(|(channel, session)| channel.is(session)) {
            self.frames.send_replace(Some(Frame {
                jpeg: data,
                width: metadata.device_width,
                height: metadata.device_height,
            }));
        }
    }
}

impl Browser {
    pub fn watch(self: &Arc<Self>) -> Viewer {
        let frames = self.shared.live.frames.subscribe();
        self.shared.live.follow(self.current().ok().as_deref());
        Viewer { browser: Arc::downgrade(self), frames }
    }

    pub fn is_watched(&self) -> bool {
        self.shared.live.frames.receiver_count() > 0
    }

    /// Taking over ends the agent's call at its next command, and nothing that it then waits for reaches it.
    pub fn set_person_drives(&self, drives: bool) {
        self.shared.person_drives.store(drives, Ordering::SeqCst);
        let tabs = self.tabs.lock().open.clone();
        for tab in tabs {
            let mut state = tab.state.lock();
            state.documents.values().for_each(|document| document.end_step());
            (state.seen, state.reading) = (None, None);
        }
        self.shared.changed.send_replace(());
    }

    /// Does nothing unless the person drives. Call it inside the runtime.
    pub fn person(&self, input: PersonInput) {
        let Some(tab) = self.current().ok().filter(|_| self.shared.person_drives.load(Ordering::SeqCst)) else {
            return;
        };
        let at = |x: f32, y: f32| Point { x: x.into(), y: y.into() };
        match input {
            PersonInput::Move { x, y, held, modifiers } => {
                tab.channel.tell(moved(at(x, y), held, modifier_bits(&modifiers)))
            }
            PersonInput::Button { x, y, button, down, count, modifiers } => {
                tab.spare_the_focus();
                tab.channel.tell(pressed(at(x, y), button, down, count.into(), modifier_bits(&modifiers)));
            }
            PersonInput::Wheel { x, y, right, down } => tab.channel.tell(wheel(at(x, y), right.into(), down.into())),
            PersonInput::Key { key, down, modifiers } => tab.channel.tell(key_event(key, down, &modifiers)),
            PersonInput::Text(text) => tab.channel.tell(InsertTextParams::new(text)),
            PersonInput::Open(address) => tab.go(&address),
            PersonInput::Back => drop(tokio::spawn(async move { tab.travel(-1).await })),
            PersonInput::Reload => tab.reload(),
        }
    }
}

/// What the person types may be a password.
impl std::fmt::Debug for PersonInput {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("PersonInput")
    }
}

impl Viewer {
    /// `None` once the browser is gone.
    pub async fn next(&mut self) -> Option<Frame> {
        self.frames.changed().await.ok()?;
        self.frames.borrow_and_update().clone()
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        if let Some(browser) = self.browser.upgrade().filter(|browser| browser.shared.live.frames.receiver_count() == 1)
        {
            browser.shared.live.follow(None);
        }
    }
}
