//! Brings a browser's frames to the window. They are decoded one at a time, away from the window's
//! thread, and only the newest is ever taken.

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use futures::{Stream, StreamExt, stream};
use iced::advanced::image::{Allocation, Handle};
use iced::{Size, Subscription, Task};
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::browser::{Browser, Frame};
use crate::ui::pictures::handle_of;

/// A large picture draws nothing until it is on the GPU, so the last frame shows until then.
#[derive(Default)]
pub struct LiveView {
    pub frame: Option<ReadyFrame>,
}

#[derive(Clone)]
pub struct DecodedFrame {
    picture: Handle,
    page_size: Size,
    /// No further frame is decoded while this lives, so none can queue up.
    permit: Arc<OwnedSemaphorePermit>,
}

/// A frame that the renderer can draw at once.
#[derive(Clone)]
pub struct ReadyFrame {
    pub picture: Allocation,
    /// The size of the page that it shows, in CSS pixels.
    pub page_size: Size,
}

#[derive(Clone)]
pub enum Message {
    Decoded(DecodedFrame),
    Allocated(ReadyFrame),
}

/// The toolkit starts a new stream of frames whenever the hash of this changes.
struct Source {
    browser: Weak<Browser>,
    longest_side: u32,
}

impl Hash for Source {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.browser.as_ptr().hash(state);
        self.longest_side.hash(state);
    }
}

impl LiveView {
    pub fn update(&mut self, message: Message) -> Task<Message> {
        match message {
            Message::Decoded(frame) => allocate(frame),
            Message::Allocated(frame) => {
                self.frame = Some(frame);
                Task::none()
            }
        }
    }
}

fn allocate(frame: DecodedFrame) -> Task<Message> {
    let DecodedFrame {
        picture,
        page_size,
        permit,
    } = frame;
    iced_runtime::image::allocate(picture).then(move |allocated| {
        // This moves the permit into the task, so that it is held until the allocation has ended.
        let _permit = &permit;
        match allocated {
            Ok(picture) => Task::done(Message::Allocated(ReadyFrame { picture, page_size })),
            Err(_) => Task::none(),
        }
    })
}

/// The browser sends frames only for as long as this is subscribed to.
pub fn frames(browser: &Arc<Browser>, longest_side: u32) -> Subscription<Message> {
    let source = Source {
        browser: Arc::downgrade(browser),
        longest_side,
    };
    Subscription::run_with(source, decoded_frames)
}

fn decoded_frames(source: &Source) -> impl Stream<Item = Message> + use<> {
    let viewer = source
        .browser
        .upgrade()
        .map(|browser| browser.watch(source.longest_side));
    let permits = Arc::new(Semaphore::new(1));
    let frames = stream::unfold((viewer, permits), async |(mut viewer, permits)| {
        let permit = permits.clone().acquire_owned().await.ok()?;
        let frame = viewer.as_mut()?.next().await?;
        let decoded = tokio::task::spawn_blocking(move || decode(&frame, permit)).await;
        Some((decoded.ok().flatten(), (viewer, permits)))
    });
    // A frame that cannot be decoded is skipped.
    frames.filter_map(async |frame| frame.map(Message::Decoded))
}

fn decode(frame: &Frame, permit: OwnedSemaphorePermit) -> Option<DecodedFrame> {
    let jpeg = STANDARD.decode(&*frame.jpeg).ok()?;
    let picture = image::load_from_memory(&jpeg).ok()?;
    Some(DecodedFrame {
        picture: handle_of(picture),
        page_size: Size::new(frame.width, frame.height),
        permit: permit.into(),
    })
}
