//! Each screen's behaviour: the real app on a real hub, under the toolkit's simulator.

mod conversation;
mod keyboard;
mod routines;
mod sessions;
mod settings;
#[cfg(target_os = "linux")]
mod sign_ins;

use std::sync::Once;

use errand::hub::{Event, TIME_TO_READ};
use errand::ui::{App, Message, toolkit_settings};
use futures::StreamExt;
use iced::keyboard::key::Named;
use iced::{Point, Task};
use iced_runtime::{Action, clipboard};
use iced_test::Simulator;
use iced_test::selector::{Candidate, Selector};
use tokio::sync::{broadcast, mpsc};

use crate::support::{Inside, RUNTIME, until, wait_until};

/// The window is so tall that nothing needs scrolling to.
const SIZE: (f32, f32) = (1180., 2600.);

struct Window {
    app: App,
    events: broadcast::Receiver<Event>,
    /// The app's tasks send here what they want done.
    action_sender: mpsc::UnboundedSender<Action<Message>>,
    actions: mpsc::UnboundedReceiver<Action<Message>>,
    clipboard: String,
    inside: Inside,
}

impl Window {
    fn new(settings: &str) -> Self {
        Self::on(Inside::new(settings))
    }

    fn on(inside: Inside) -> Self {
        let events = inside.hub.events();
        let (app, start) = App::new(inside.hub.clone(), false);
        let (action_sender, actions) = mpsc::unbounded_channel();
        let window = Self {
            app,
            events,
            action_sender,
            actions,
            clipboard: String::new(),
            inside,
        };
        window.run(start);
        window
    }

    fn run(&self, task: Task<Message>) {
        let Some(mut actions) = iced_runtime::task::into_stream(task) else {
            return;
        };
        let sender = self.action_sender.clone();
        RUNTIME.spawn(async move {
            while let Some(action) = actions.next().await {
                let _ = sender.send(action);
            }
        });
    }

    fn send(&mut self, message: Message) {
        let task = self.app.update(message);
        self.run(task);
    }

    /// Takes in what the hub and the app's tasks have sent so far.
    fn catch_up(&mut self) {
        while !self.events.is_empty() {
            let event = self.events.try_recv().ok();
            self.send(Message::Hub(event));
        }
        while let Ok(action) = self.actions.try_recv() {
            match action {
                Action::Output(message) => self.send(message),
                Action::Clipboard(clipboard::Action::Write { contents, .. }) => {
                    self.clipboard = contents
                }
                _ => {}
            }
        }
    }

    fn simulator(&self) -> Simulator<'_, Message> {
        // The toolkit keeps every font that it is given for good, so they are loaded only once.
        static FONTS: Once = Once::new();
        FONTS.call_once(|| {
            Simulator::<()>::with_settings(toolkit_settings(), "");
        });
        let settings = iced::Settings {
            fonts: Vec::new(),
            ..toolkit_settings()
        };
        Simulator::with_size(settings, SIZE, self.app.view(self.app.window))
    }

    /// The middle of the first widget with this id or text. A `*` at the end stands for anything.
    fn place_of(&mut self, name: &str) -> Option<Point> {
        self.catch_up();
        self.simulator().find(ByName(name)).ok()
    }

    fn count(&mut self, text: &str) -> usize {
        self.catch_up();
        let mut count = 0;
        let counting = |candidate: Candidate<'_>| -> Option<()> {
            count += usize::from(
                matches!(candidate, Candidate::Text { content, .. } if content == text),
            );
            None
        };
        let _ = self.simulator().find(counting);
        count
    }

    #[track_caller]
    fn shows(&mut self, name: &str) -> Point {
        until(&format!("the window shows {name}"), || self.place_of(name))
    }

    #[track_caller]
    fn shows_all(&mut self, names: &[&str]) {
        for name in names {
            self.shows(name);
        }
    }

    #[track_caller]
    fn lacks(&mut self, name: &str) {
        wait_until(&format!("the window lacks {name}"), || {
            self.place_of(name).is_none()
        });
    }

    #[track_caller]
    fn click(&mut self, name: &str) {
        self.click_and(name, |_| ());
    }

    #[track_caller]
    fn click_and(&mut self, name: &str, more: impl FnOnce(&mut Simulator<'_, Message>)) {
        for message in self.messages_of_click(name, more) {
            self.send(message);
        }
    }

    /// Gives what a click and any further input would send, and does not send it.
    #[track_caller]
    fn messages_of_click(
        &mut self,
        name: &str,
        more: impl FnOnce(&mut Simulator<'_, Message>),
    ) -> Vec<Message> {
        let place = self.shows(name);
        let mut simulator = self.simulator();
        simulator.point_at(place);
        simulator.simulate(iced_test::simulator::click());
        more(&mut simulator);
        simulator.into_messages().collect()
    }

    /// Adds to what the field holds.
    #[track_caller]
    fn write(&mut self, field: &str, text: &str) {
        self.click_and(field, |simulator| {
            simulator.tap_key(Named::End);
            simulator.typewrite(text);
        });
    }

    #[track_caller]
    fn enter(&mut self, field: &str, text: &str) {
        self.write(field, text);
        self.click_and(field, |simulator| {
            simulator.tap_key(Named::Enter);
        });
    }

    /// Sends the keys to one and the same window, in which the focus is kept from key to key.
    fn keys(&mut self, press: impl FnOnce(&mut Simulator<'_, Message>)) {
        self.catch_up();
        let mut simulator = self.simulator();
        press(&mut simulator);
        for message in Vec::from_iter(simulator.into_messages()) {
            self.send(message);
        }
    }

    /// Presses a card's button once it has been there long enough to be read.
    #[track_caller]
    fn choose(&mut self, label: &str) {
        self.shows(label);
        std::thread::sleep(TIME_TO_READ);
        self.click(label);
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        wait_until(what, || {
            self.catch_up();
            holds(self)
        });
    }
}

/// Finds a widget by its id or its text.
struct ByName<'a>(&'a str);

impl ByName<'_> {
    fn matches(&self, text: &str) -> bool {
        match self.0.strip_suffix('*') {
            Some(start) => text.starts_with(start),
            None => text == self.0,
        }
    }
}

impl Selector for ByName<'_> {
    type Output = Point;

    fn select(&mut self, candidate: Candidate<'_>) -> Option<Point> {
        let has_id = candidate.id() == Some(&self.0.to_owned().into());
        let has_text =
            matches!(candidate, Candidate::Text { content, .. } if self.matches(content));
        if !has_id && !has_text {
            return None;
        }
        Some(candidate.visible_bounds()?.center())
    }

    fn description(&self) -> String {
        self.0.into()
    }
}
