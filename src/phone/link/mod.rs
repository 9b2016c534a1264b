//! One paired phone's connection: its requests go to the hub, and the hub's events and frames to
//! it.

mod input;
mod requests;

use std::sync::{Arc, Weak};
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use futures::future::BoxFuture;
use futures::stream::FuturesUnordered;
use futures::{FutureExt, StreamExt};
use serde_json::{Value, json};
use tokio::sync::broadcast::error::RecvError;
use tokio::time::{Instant, sleep_until, timeout};
use tokio_util::sync::CancellationToken;

use super::view;
use crate::agent::catalog::{self, Agent};
use crate::browser::{Browser, Viewer};
use crate::hub::{self, BrowserId, Event, Hub, PhoneId, SessionId};
use crate::store::devices::Device;
use crate::wording::Worded;

/// A phone pings every five seconds, so one that is silent for this long has gone.
const SILENCE: Duration = Duration::from_secs(20);
const MOST_JOBS: usize = 128;
const FRAME_PIXELS: u32 = 1_280;

/// The message for the phone, if there is one.
type Reply = hub::Result<Option<Value>>;

struct Link {
    hub: Arc<Hub>,
    device: Device,
    agents: Vec<Agent>,
    profiles: Vec<String>,
    /// The session whose steps the phone gets.
    shown: Option<SessionId>,
    /// The browser whose frames the phone gets.
    watched: Option<BrowserId>,
    feed: Option<FrameFeed>,
    /// The requests that take time.
    jobs: FuturesUnordered<BoxFuture<'static, Reply>>,
    sent_state: Value,
    is_state_stale: bool,
}

struct FrameFeed {
    browser: Weak<Browser>,
    viewer: Viewer,
    /// The next frame goes only when the last was drawn, so a slow link skips frames and holds
    /// nothing up.
    is_last_drawn: bool,
}

/// Runs until the phone goes, falls silent, sends nonsense or is revoked.
pub async fn serve(
    hub: Arc<Hub>,
    device: Device,
    token: String,
    mut socket: WebSocket,
    revoked: &CancellationToken,
) -> Option<()> {
    let mut events = hub.events();
    hub.ask_about_what_waits();
    let mut link = Link::new(hub, device);
    let mut heard_at = Instant::now();
    send(&mut socket, &json!({"type": "welcome", "token": token})).await?;
    loop {
        if let Some(state) = link.changed_state() {
            send(&mut socket, &state).await?;
        }
        let reply = tokio::select! {
            () = sleep_until(heard_at + SILENCE) => return None,
            message = socket.recv() => {
                let Message::Text(text) = message?.ok()? else { continue };
                // While messages keep coming, this loop may never yield to whoever watches the
                // token.
                if revoked.is_cancelled() {
                    return None;
                }
                heard_at = Instant::now();
                let request = serde_json::from_str(&text).ok()?;
                link.handle(request).await
            }
            Some(reply) = link.jobs.next() => reply,
            Some(frame) = next_frame(&mut link.feed) => Ok(Some(frame)),
            event = events.recv() => Ok(link.follow_event(event)),
        };
        if let Some(message) = reply.unwrap_or_else(failure_message) {
            send(&mut socket, &message).await?;
        }
    }
}

/// This is `None` if the phone cannot be reached.
async fn send(socket: &mut WebSocket, message: &Value) -> Option<()> {
    let sending = socket.send(Message::text(message.to_string()));
    timeout(SILENCE, sending).await.ok()?.ok()
}

fn failure_message(error: hub::Error) -> Option<Value> {
    if error.is_slip() {
        return None;
    }
    Some(json!({"type": "failed", "cause": error.words().person}))
}

/// This is `None` at once if the phone is not to get a frame now.
async fn next_frame(feed: &mut Option<FrameFeed>) -> Option<Value> {
    let feed = feed.as_mut().filter(|feed| feed.is_last_drawn)?;
    let frame = feed.viewer.next().await?;
    feed.is_last_drawn = false;
    Some(json!({"type": "frame", "jpeg": frame.jpeg, "width": frame.width, "height": frame.height}))
}

impl Link {
    fn new(hub: Arc<Hub>, device: Device) -> Self {
        let agents = catalog::agents(&hub.snapshot().settings);
        let profiles = hub
            .profiles
            .list()
            .into_iter()
            .map(|profile| profile.name)
            .collect();
        Self {
            hub,
            device,
            agents,
            profiles,
            shown: None,
            watched: None,
            feed: None,
            jobs: FuturesUnordered::new(),
            sent_state: Value::Null,
            is_state_stale: true,
        }
    }

    fn phone_id(&self) -> PhoneId {
        PhoneId {
            token_hash: self.device.token_hash.clone(),
            name: self.device.name.clone(),
        }
    }

    /// Gives the state if it differs from the one that was last given.
    fn changed_state(&mut self) -> Option<Value> {
        if !self.is_state_stale {
            return None;
        }
        self.is_state_stale = false;
        self.follow_browser();

        let state = view::state(
            &self.hub.snapshot(),
            &self.phone_id(),
            &self.agents,
            &self.profiles,
        );
        if state == self.sent_state {
            return None;
        }
        self.sent_state = state.clone();
        Some(state)
    }

    fn follow_event(&mut self, event: Result<Event, RecvError>) -> Option<Value> {
        match event {
            Ok(Event::Step(step)) if self.shown == Some(step.session) => {
                return Some(view::steps(&[step]));
            }
            Ok(Event::Step(_)) => {}
            Ok(_) => self.is_state_stale = true,
            // Events were missed, and any of them may have been a step.
            Err(_) => {
                self.is_state_stale = true;
                self.load_steps(None);
            }
        }
        None
    }

    /// Points the feed at the watched browser, which may close and open again under its name.
    fn follow_browser(&mut self) {
        let running = self.watched.as_ref().and_then(|id| self.hub.running(id));
        let followed = self.feed.as_ref().map(|feed| feed.browser.as_ptr());
        if running.as_ref().map(Arc::as_ptr) == followed {
            return;
        }
        self.feed = running.map(|browser| FrameFeed {
            browser: Arc::downgrade(&browser),
            viewer: browser.watch(FRAME_PIXELS),
            is_last_drawn: true,
        });
    }

    /// The job's reply is sent when it ends. With too many under way, the job is dropped.
    fn reply_later(&self, job: impl Future<Output = Reply> + Send + 'static) {
        if self.jobs.len() < MOST_JOBS {
            self.jobs.push(job.boxed());
        }
    }
}

impl Drop for Link {
    fn drop(&mut self) {
        self.hub.phones.disconnect(&self.device);
    }
}
