//! A browser's live picture. It is cast only while someone watches, and only as large as they need.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::watch;

use crate::browser::cdp::page::{ImageFormat, ScreencastFrameAck, StartScreencast, StopScreencast};
use crate::browser::cdp::{Channel, Event};
use crate::browser::{Browser, Tab};

const QUALITY: u8 = 80;

#[derive(Debug, Clone)]
pub struct Frame {
    /// In base 64, as it came, since most frames are replaced before anyone decodes them.
    pub jpeg: Arc<str>,
    /// The size of the viewport that it shows, in the units of [`crate::browser::PersonInput`].
    pub width: f32,
    pub height: f32,
}

/// Keeps the picture coming until it is dropped. Only the newest frame waits.
pub struct Viewer {
    browser: Weak<Browser>,
    frames: watch::Receiver<Option<Frame>>,
    pixels: u32,
}

#[derive(Default)]
pub(in crate::browser) struct Live {
    frames: watch::Sender<Option<Frame>>,
    casting: Mutex<Option<Channel>>,
    /// The longest side that each viewer can use.
    wanted: Mutex<Vec<u32>>,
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
    pub fn is_watched(&self) -> bool {
        !self.wanted.lock().is_empty()
    }

    /// Casts this tab, if anyone watches.
    pub fn follow(&self, tab: Option<&Tab>) {
        let mut casting = self.casting.lock();
        casting.take().inspect(|last| last.send(StopScreencast {}));
        if let (Some(tab), Some(pixels)) = (tab, self.wanted.lock().iter().max().copied()) {
            tab.channel.send(StartScreencast {
                format: ImageFormat::Jpeg,
                quality: QUALITY,
                max_width: pixels,
                max_height: pixels,
            });
            *casting = Some(tab.channel.clone());
        }
    }

    pub fn receive(&self, tab: &Tab, event: &Event<'_>) {
        let Some(Cast {
            data,
            session_id,
            metadata,
        }) = event.read()
        else {
            return;
        };
        tab.channel.send(ScreencastFrameAck { session_id });
        if self
            .casting
            .lock()
            .as_ref()
            .zip(event.session)
            .is_some_and(|(channel, session)| channel.is(session))
        {
            self.frames.send_replace(Some(Frame {
                jpeg: data,
                width: metadata.device_width,
                height: metadata.device_height,
            }));
        }
    }
}

impl Browser {
    /// `pixels` is the longest side that the viewer can use.
    pub fn watch(self: &Arc<Self>, pixels: u32) -> Viewer {
        let live = &self.shared.live;
        let frames = live.frames.subscribe();
        live.wanted.lock().push(pixels);
        live.follow(self.current().ok().as_deref());
        Viewer {
            browser: Arc::downgrade(self),
            frames,
            pixels,
        }
    }

    pub fn is_watched(&self) -> bool {
        self.shared.live.is_watched()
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
        if let Some(browser) = self.browser.upgrade() {
            let live = &browser.shared.live;
            live.wanted
                .lock()
                .extract_if(.., |pixels| *pixels == self.pixels)
                .next();
            live.follow(browser.current().ok().as_deref());
        }
    }
}
