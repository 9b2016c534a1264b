//! What reaches the app from outside: the hub's events, the window's, and the app's shortcuts.

use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use errand_platform::window::AppEvent;
use futures::channel::mpsc;
use futures::{Stream, StreamExt, future, stream};
use iced::keyboard::key::Named;
use iced::keyboard::{self, Key, Modifiers};
use iced::{Subscription, Task, event, window};
use tokio::sync::broadcast::error::RecvError;

use super::{Message, Place};
use crate::hub::{Event, Hub};
use crate::ui::session;

/// The system gives an app little time to end before it holds up the log-out.
const TIME_TO_END: Duration = Duration::from_secs(6);

pub fn subscription(hub: &Arc<Hub>, is_covered: &Arc<AtomicBool>) -> Subscription<Message> {
    let hub_events = HubEvents {
        hub: hub.clone(),
        is_covered: is_covered.clone(),
    };
    Subscription::batch([
        Subscription::run_with(hub_events, HubEvents::stream),
        iced::system::theme_changes().map(Message::SystemThemeChanged),
        event::listen_with(on_event),
    ])
}

/// Passes on what the system tells the app beside the toolkit's events.
pub fn watch_system(hub: &Arc<Hub>, window: window::Id) -> Task<Message> {
    let (sender, events) = mpsc::unbounded();
    let hub = hub.clone();
    let handle = move |event| match event {
        AppEvent::Ending => close_in_time(&hub),
        event => drop(sender.unbounded_send(event)),
    };
    let watching = window::raw_id::<()>(window).then(move |raw| {
        let handle = handle.clone();
        window::run(window, move |_| errand_platform::window::watch(raw, handle))
    });
    Task::batch([watching.discard(), Task::run(events, Message::System)])
}

/// The hub closes on threads of its own, so this one can wait for it.
fn close_in_time(hub: &Hub) {
    hub.quitting.cancel();
    let _runtime = hub.runtime().enter();
    let closed = tokio::time::timeout(TIME_TO_END, hub.closed.cancelled());
    let _ = futures::executor::block_on(closed);
}

fn on_event(event: iced::Event, status: event::Status, window: window::Id) -> Option<Message> {
    use window::Event::{
        CloseRequested, FileDropped, FileHovered, FilesHoveredLeft, Opened, Resized,
    };
    match event {
        iced::Event::Window(
            event @ (CloseRequested
            | Resized(_)
            | Opened { .. }
            | FileHovered(_)
            | FileDropped(_)
            | FilesHoveredLeft),
        ) => Some(Message::Window(window, event)),
        iced::Event::Keyboard(keyboard::Event::KeyPressed {
            key,
            modifiers,
            repeat: false,
            ..
        }) if status == event::Status::Ignored => on_key(key.as_ref(), modifiers, window),
        // A field takes Esc to give up the focus, and what it lies in is to close with it.
        iced::Event::Keyboard(keyboard::Event::KeyPressed {
            key: Key::Named(Named::Escape),
            ..
        }) => Some(Message::Session(session::Message::FieldLeft)),
        _ => None,
    }
}

/// This gets only the keys that no widget has taken.
fn on_key(key: Key<&str>, modifiers: Modifiers, window: window::Id) -> Option<Message> {
    let message = match key {
        // The page takes this first too, unless a menu or a list lies over it.
        Key::Named(Named::Escape) => return Some(Message::Session(session::Message::Escape)),
        _ if !modifiers.command() => return None,
        Key::Named(Named::Enter) => Message::UnlessTyping(Message::PressMainButton.into()),
        Key::Character(".") => Message::Stop,
        Key::Character(",") => Message::Go(Place::Settings),
        Key::Character("f") => Message::Session(session::Message::Find),
        Key::Character("+" | "=") => Message::ResizeText(Some(10)),
        Key::Character("-") => Message::ResizeText(Some(-10)),
        Key::Character("0") => Message::ResizeText(None),
        Key::Character("k") => Message::FindSession,
        Key::Character("l") => return Some(Message::Session(session::Message::FocusAddress)),
        Key::Character("n") => Message::Go(Place::NewConversation),
        // The stop key is Q with further modifiers, and must not quit.
        Key::Character("q") if modifiers == Modifiers::COMMAND => Message::Quit,
        Key::Character("w") => Message::Window(window, window::Event::CloseRequested),
        _ => return None,
    };
    Some(Message::Shortcut(message.into()))
}

struct HubEvents {
    hub: Arc<Hub>,
    is_covered: Arc<AtomicBool>,
}

/// The toolkit tells subscriptions apart by their hash. There is only one hub, so nothing goes in.
impl Hash for HubEvents {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl HubEvents {
    /// The stream ends with [`Message::Quit`] when the hub quits.
    fn stream(&self) -> impl Stream<Item = Message> + use<> {
        let hub = &self.hub;
        let events = stream::unfold(hub.events(), async |mut events| match events.recv().await {
            Ok(event) => Some((Message::Hub(Some(event)), events)),
            Err(RecvError::Lagged(_)) => Some((Message::Hub(None), events)),
            Err(RecvError::Closed) => None,
        });
        // The toolkit draws every window after each message, and macOS can stall on a covered one.
        let is_covered = self.is_covered.clone();
        let events = events.filter(move |message| {
            let is_step = matches!(message, Message::Hub(Some(Event::Step(_))));
            future::ready(!(is_step && is_covered.load(Ordering::Relaxed)))
        });
        // Agents may have connected, and asked, before the window was there.
        let missed = hub.snapshot().asks.pop().map(|ask| Event::Asked(ask.id));

        stream::once(async { Message::Hub(missed) })
            .chain(events)
            .take_until(hub.quitting.clone().cancelled_owned())
            .chain(stream::once(async { Message::Quit }))
    }
}
