//! What reaches the app from outside: the hub's events, the window's, and the app's shortcuts.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use futures::{Stream, StreamExt, stream};
use iced::keyboard::key::Named;
use iced::keyboard::{self, Key, Modifiers};
use iced::{Subscription, event, window};
use tokio::sync::broadcast::error::RecvError;

use super::{Message, Place};
use crate::hub::{Event, Hub};
use crate::ui::session;

pub fn subscription(hub: &Arc<Hub>) -> Subscription<Message> {
    Subscription::batch([
        Subscription::run_with(HubEvents(hub.clone()), HubEvents::stream),
        iced::system::theme_changes().map(Message::SystemThemeChanged),
        event::listen_with(on_event),
    ])
}

fn on_event(event: iced::Event, status: event::Status, window: window::Id) -> Option<Message> {
    use window::Event::{CloseRequested, Opened, Resized};
    match event {
        iced::Event::Window(event @ (CloseRequested | Resized(_) | Opened { .. })) => {
            Some(Message::Window(window, event))
        }
        iced::Event::Keyboard(keyboard::Event::KeyPressed {
            key,
            modifiers,
            repeat: false,
            ..
        }) if status == event::Status::Ignored => on_key(key.as_ref(), modifiers, window),
        _ => None,
    }
}

/// This gets only the keys that no widget has taken.
fn on_key(key: Key<&str>, modifiers: Modifiers, window: window::Id) -> Option<Message> {
    // Tab also works while the person drives. The page takes it first, so that it then reaches only
    // the fields of a pop-up.
    if key == Key::Named(Named::Tab) {
        return Some(if modifiers.shift() {
            Message::FocusPreviousField
        } else {
            Message::FocusNextField
        });
    }

    let message = match key {
        Key::Named(Named::Escape) => Message::Session(session::Message::Escape),
        _ if !modifiers.command() => return None,
        Key::Named(Named::Enter) => Message::UnlessTyping(Message::PressMainButton.into()),
        Key::Character(".") => Message::Stop,
        Key::Character(",") => Message::Go(Place::Settings),
        Key::Character("n") => Message::Go(Place::NewConversation),
        // The stop key is Q with further modifiers, and must not quit.
        Key::Character("q") if modifiers == Modifiers::COMMAND => Message::Quit,
        Key::Character("w") => Message::Window(window, window::Event::CloseRequested),
        _ => return None,
    };
    Some(Message::Shortcut(message.into()))
}

struct HubEvents(Arc<Hub>);

/// The toolkit tells subscriptions apart by their hash. There is only one hub, so nothing goes in.
impl Hash for HubEvents {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl HubEvents {
    /// The stream ends with [`Message::Quit`] when the hub quits.
    fn stream(&self) -> impl Stream<Item = Message> + use<> {
        let hub = &self.0;
        let events = stream::unfold(hub.events(), async |mut events| match events.recv().await {
            Ok(event) => Some((Message::Hub(Some(event)), events)),
            Err(RecvError::Lagged(_)) => Some((Message::Hub(None), events)),
            Err(RecvError::Closed) => None,
        });
        // Agents may have connected, and asked, before the window was there.
        let missed = hub.snapshot().asks.pop().map(|ask| Event::Asked(ask.id));

        stream::once(async { Message::Hub(missed) })
            .chain(events)
            .take_until(hub.quitting.clone().cancelled_owned())
            .chain(stream::once(async { Message::Quit }))
    }
}
