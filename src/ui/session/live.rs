//! Brings a browser's frames to the window: decoded off its thread, and only ever the newest.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures::{Stream, StreamExt, stream};
use iced::advanced::image::{Allocation, Handle};
use iced::{Size, Subscription, Task};

use crate::browser::{Browser, Frame};

#[derive(Clone)]
pub struct Decoded {
    handle: Handle,
    page: Size,
}

#[derive(Clone)]
pub enum Message {
    Decoded(Decoded),
    Allocated(Option<(Allocation, Size)>),
}

/// A large picture draws nothing until it is on the GPU, so the last one shows until then.
#[derive(Default)]
pub struct Live {
    /// With the size of the page that it shows.
    pub shown: Option<(Allocation, Size)>,
    allocating: bool,
    waiting: Option<Decoded>,
}

/// With the longest side that the view can use.
struct Source(Weak<Browser>, u32);

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.0.as_ptr(), self.1).hash(state);
    }
}

impl Live {
    pub fn update(&mut self, message: Message) -> Task<Message> {
        match message {
            Message::Decoded(frame) => self.waiting = Some(frame),
            Message::Allocated(shown) => (self.shown, self.allocating) = (shown.or(self.shown.take()), false),
        }
        let Some(Decoded { handle, page }) = self.waiting.take_if(|_| !self.allocating) else { return Task::none() };
        self.allocating = true;
        iced_runtime::image::allocate(handle)
            .map(move |allocation| Message::Allocated(allocation.ok().map(|allocation| (allocation, page))))
    }
}

/// The browser sends frames only for as long as this is subscribed to.
pub fn frames(browser: &Arc<Browser>, pixels: u32) -> Subscription<Message> {
    Subscription::run_with(Source(Arc::downgrade(browser), pixels), watch)
}

fn watch(source: &Source) -> impl Stream<Item = Message> + use<> {
    let frames = stream::unfold(source.0.upgrade().map(|browser| browser.watch(source.1)), async |mut viewer| {
        Some((viewer.as_mut()?.next().await?, viewer))
    });
    frames.filter_map(async |frame| {
        tokio::task::spawn_blocking(move || decode(&frame)).await.ok().flatten().map(Message::Decoded)
    })
}

fn decode(frame: &Frame) -> Option<Decoded> {
    Some(Decoded {
        handle: crate::ui::pictures::handle_of(image::load_from_memory(&STANDARD.decode(&*frame.jpeg).ok()?).ok()?),
        page: Size::new(frame.width, frame.height),
    })
}
