//! Brings a browser's frames to the window: decoded off its thread, one at a time, and only ever the newest.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures::{Stream, StreamExt, stream};
use iced::advanced::image::{Allocation, Handle};
use iced::{Size, Subscription, Task};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::browser::{Browser, Frame};

/// Each has the size of the page that it shows.
#[derive(Clone)]
pub enum Message {
    /// No further frame is decoded while the permit lives, so none can queue up.
    Decoded(Handle, Size, Arc<OwnedSemaphorePermit>),
    Allocated(Allocation, Size),
}

/// A large picture draws nothing until it is on the GPU, so the last one shows until then.
#[derive(Default)]
pub struct Live {
    pub shown: Option<(Allocation, Size)>,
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
            Message::Decoded(handle, page, permit) => {
                iced_runtime::image::allocate(handle).then(move |allocation| {
                    let _held = &permit;
                    allocation.map_or_else(
                        |_| Task::none(),
                        |allocation| Task::done(Message::Allocated(allocation, page)),
                    )
                })
            }
            Message::Allocated(allocation, page) => {
                self.shown = Some((allocation, page));
                Task::none()
            }
        }
    }
}

/// The browser sends frames only for as long as this is subscribed to.
pub fn frames(browser: &Arc<Browser>, pixels: u32) -> Subscription<Message> {
    Subscription::run_with(Source(Arc::downgrade(browser), pixels), watch)
}

fn watch(source: &Source) -> impl Stream<Item = Message> + use<> {
    let start = (
        source.0.upgrade().map(|browser| browser.watch(source.1)),
        Arc::new(Semaphore::new(1)),
    );
    let frames = stream::unfold(start, async |(mut viewer, turn)| {
        let permit = turn.clone().acquire_owned().await.ok()?;
        Some(((viewer.as_mut()?.next().await?, permit), (viewer, turn)))
    });
    frames.filter_map(async |(frame, permit)| {
        tokio::task::spawn_blocking(move || decode(&frame, permit))
            .await
            .ok()
            .flatten()
    })
}

fn decode(frame: &Frame, permit: OwnedSemaphorePermit) -> Option<Message> {
    let picture = image::load_from_memory(&STANDARD.decode(&*frame.jpeg).ok()?).ok()?;
    Some(Message::Decoded(
        crate::ui::pictures::handle_of(picture),
        Size::new(frame.width, frame.height),
        permit.into(),
    ))
}
