//! What reaches the app from outside: the hub's events, the window's, and the app's shortcuts.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use futures::{Stream, StreamExt, stream};
use iced::keyboard::key::Named;
use iced::keyboard::{self, Key};
use iced::{Subscription, event, window};
use tokio::sync::broadcast::error::RecvError;

use super::app::Message;
use super::sidebar::Place;
use crate::hub::{Event, Hub};

pub fn all(hub: &Arc<Hub>) -> Subscription<Message> {
    let theme = iced::system::theme_changes().map(Message::SystemThemeChanged);
    Subscription::batch([
        Subscription::run_with(HubEvents(hub.clone()), HubEvents::stream),
        theme,
        event::listen_with(on_event),
    ])
}

fn on_event(event: iced::Event, status: event::Status, window: window::Id) -> Option<Message> {
    match event {
        iced::Event::Window(
            event @ (window::Event::CloseRequested
            | window::Event::Resized(_)
            | window::Event::Opened { .. }),
        ) => Some(Message::Window(window, event)),
        iced::Event::Keyboard(keyboard::Event::KeyPressed {
            key,
            modifiers,
            repeat: false,
            ..
        }) if status == event::Status::Ignored => {
            let meant = match (key.as_ref(), modifiers.command()) {
                (Key::Named(Named::Enter), true) => {
                    Message::UnlessTyping(Message::PressMainButton.into())
                }
                // A page that is driven takes it first, so it reaches a pop-up's fields and nothing else.
                (Key::Named(Named::Tab), _) => {
                    return Some(Message::FocusField {
                        backward: modifiers.shift(),
                    });
                }
                (Key::Named(Named::Escape), _) => Message::Session(super::session::Message::Escape),
                (Key::Character("."), true) => Message::Stop,
                (Key::Character(","), true) => Message::Go(Place::Settings),
                (Key::Character("n"), true) => Message::Go(Place::NewConversation),
                // The stop key is Q with more modifiers.
                (Key::Character("q"), _) if modifiers == keyboard::Modifiers::COMMAND => {
                    Message::Quit
                }
                (Key::Character("w"), true) => {
                    Message::Window(window, window::Event::CloseRequested)
                }
                _ => return None,
            };
            Some(Message::Shortcut(meant.into()))
        }
        _ => None,
    }
}

struct HubEvents(Arc<Hub>);

/// There is only one hub.
impl Hash for HubEvents {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl HubEvents {
    fn stream(&self) -> impl Stream<Item = Message> + use<> {
        let events = stream::unfold(self.0.events(), async |mut events| {
            match events.recv().await {
                Err(RecvError::Closed) => None,
                event => Some((Message::Hub(event.ok()), events)),
            }
        });
        // Agents may have connected, and asked, before the window was there.
        let missed = self.0.snapshot().asks.pop().map(|ask| Event::Asked(ask.id));
        let events = stream::once(async { Message::Hub(missed) }).chain(events);
        events
            .take_until(self.0.quitting.clone().cancelled_owned())
            .chain(stream::once(async { Message::Quit }))
    }
}
