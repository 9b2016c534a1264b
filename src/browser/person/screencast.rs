//! A browser's live picture. It is cast only while someone watches, and only as large as they need.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde::Deserialize;
use tokio::sync::watch;

use crate::browser::cdp::page::{ImageFormat, ScreencastFrameAck, StartScreencast, StopScreencast};
use crate::browser::cdp::{Channel, Event};
use crate::browser::{Browser, Tab};

const QUALITY: u8 = 80;
/// A frame that is more seconds than this behind the last one means that the clock was put back.
const LONGEST_ENCODING: f64 = 1.;

#[derive(Debug, Clone)]
pub struct Frame {
    /// It stays in base 64, because most frames are replaced before anyone decodes them.
    pub jpeg: Arc<str>,
    /// The size of the viewport that it shows, in the units of [`super::PersonInput`].
    pub width: f32,
    pub height: f32,
}

/// Keeps the picture coming until it is dropped. Only the newest frame waits to be taken.
pub struct Viewer {
    browser: Weak<Browser>,
    frames: watch::Receiver<Option<Frame>>,
    longest_side: u32,
}

#[derive(Default)]
pub struct Screencast {
    frames: watch::Sender<Option<Frame>>,
    /// The channel of the tab that is being cast.
    channel: Mutex<Option<Channel>>,
    /// The longest side, in pixels, that each viewer can use.
    viewer_sizes: Mutex<Vec<u32>>,
    /// When the newest frame was drawn, in seconds.
    newest: Mutex<f64>,
}

/// The event `Page.screencastFrame`.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct FrameEvent {
    data: Arc<str>,
    session_id: i64,
    metadata: Metadata,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    device_width: f32,
    device_height: f32,
    /// At a phone's width, a page that is not made for one is drawn smaller.
    page_scale_factor: f32,
    timestamp: Option<f64>,
}

impl Screencast {
    pub fn is_watched(&self) -> bool {
        !self.viewer_sizes.lock().is_empty()
    }

    /// Stops casting the last tab, and casts this one if anyone watches.
    pub fn follow(&self, tab: Option<&Tab>) {
        let mut channel = self.channel.lock();
        if let Some(last) = channel.take() {
            last.send(StopScreencast {});
        }

        let longest_side = self.viewer_sizes.lock().iter().max().copied();
        if let Some(tab) = tab
            && let Some(longest_side) = longest_side
        {
            tab.channel.send(StartScreencast {
                format: ImageFormat::Jpeg,
                quality: QUALITY,
                max_width: longest_side,
                max_height: longest_side,
            });
            *channel = Some(tab.channel.clone());
        }
    }

    pub fn receive(&self, tab: &Tab, event: &Event<'_>) {
        let Some(frame) = event.read::<FrameEvent>() else {
            return;
        };
        tab.channel.send(ScreencastFrameAck {
            session_id: frame.session_id,
        });

        // A tab's last frames may arrive after another tab has taken its place.
        if event
            .session
            .is_some_and(|session| self.is_casting(session))
            && frame
                .metadata
                .timestamp
                .is_none_or(|time| self.take_if_newest(time))
        {
            self.frames.send_replace(Some(Frame {
                jpeg: frame.data,
                width: frame.metadata.device_width / frame.metadata.page_scale_factor,
                height: frame.metadata.device_height / frame.metadata.page_scale_factor,
            }));
        }
    }

    /// Chromium encodes frames side by side, so a large one can arrive after a later, small one.
    fn take_if_newest(&self, time: f64) -> bool {
        let mut newest = self.newest.lock();
        let is_overtaken = (*newest - LONGEST_ENCODING..*newest).contains(&time);
        if !is_overtaken {
            *newest = time;
        }
        !is_overtaken
    }

    fn is_casting(&self, session: &str) -> bool {
        let channel = self.channel.lock();
        channel.as_ref().is_some_and(|channel| channel.is(session))
    }

    fn remove_viewer(&self, longest_side: u32) {
        let mut sizes = self.viewer_sizes.lock();
        if let Some(index) = sizes.iter().position(|size| *size == longest_side) {
            sizes.remove(index);
        }
    }
}

impl Browser {
    /// `longest_side` is the most pixels that the viewer can use.
    pub fn watch(self: &Arc<Self>, longest_side: u32) -> Viewer {
        let screencast = &self.shared.screencast;
        let frames = screencast.frames.subscribe();
        screencast.viewer_sizes.lock().push(longest_side);
        self.restart_screencast();
        Viewer {
            browser: Arc::downgrade(self),
            frames,
            longest_side,
        }
    }

    pub fn is_watched(&self) -> bool {
        self.shared.screencast.is_watched()
    }

    pub(super) fn restart_screencast(&self) {
        let tab = self.current_tab().ok();
        self.shared.screencast.follow(tab.as_deref());
    }
}

impl Viewer {
    /// Gives `None` once the browser is gone.
    pub async fn next(&mut self) -> Option<Frame> {
        self.frames.changed().await.ok()?;
        self.frames.borrow_and_update().clone()
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        if let Some(browser) = self.browser.upgrade() {
            browser.shared.screencast.remove_viewer(self.longest_side);
            browser.restart_screencast();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overtaken_frame_is_dropped_but_a_clock_that_is_put_back_stops_nothing() {
        let screencast = Screencast::default();
        let times = [5_000.2, 5_000.1, 5_000.15, 5_000.2, 1_400., 1_400.1];
        let taken = times.map(|time| screencast.take_if_newest(time));
        assert_eq!(taken, [true, false, false, true, true, true]);
    }
}
