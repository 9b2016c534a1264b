//! Each screen's behaviour: the real app on a real hub, under the toolkit's simulator.

mod conversation;
mod sessions;
mod settings;

use std::sync::Once;

use errand::hub::Event;
use errand::ui::{App, Message};
use futures::StreamExt;
use iced::keyboard::key::Named;
use iced::{Point, Task};
use iced_test::Simulator;
use iced_test::selector::{Candidate, Selector};
use tokio::sync::{broadcast, mpsc};

use crate::support::{Inside, RUNTIME, pause, wait_until};

/// Tall enough that nothing needs scrolling to.
const SIZE: (f32, f32) = (1180., 2600.);

struct Window {
    app: App,
    events: broadcast::Receiver<Event>,
    actions: (
        mpsc::UnboundedSender<iced_runtime::Action<Message>>,
        mpsc::UnboundedReceiver<iced_runtime::Action<Message>>,
    ),
    clipboard: String,
    inside: Inside,
}

impl Window {
    fn new(settings: &str) -> Self {
        Self::on(Inside::new(settings))
    }

    fn on(inside: Inside) -> Self {
        let (events, (app, start)) = (inside.hub.events(), App::new(inside.hub.clone(), false));
        let window = Self {
            app,
            events,
            actions: mpsc::unbounded_channel(),
            clipboard: String::new(),
            inside,
        };
        window.run(start);
        window
    }

    fn run(&self, task: Task<Message>) {
        let actions = self.actions.0.clone();
        iced_runtime::task::into_stream(task).map(|stream| {
            RUNTIME.spawn(stream.map(move |action| drop(actions.send(action))).count())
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
        while let Ok(action) = self.actions.1.try_recv() {
            match action {
                iced_runtime::Action::Output(message) => self.send(message),
                iced_runtime::Action::Clipboard(iced_runtime::clipboard::Action::Write {
                    contents,
                    ..
                }) => self.clipboard = contents,
                _ => {}
            }
        }
    }

    fn simulator(&self) -> Simulator<'_, Message> {
        static FONTS: Once = Once::new();
        FONTS.call_once(|| {
            drop(Simulator::<()>::with_settings(
                errand::ui::toolkit_settings(),
                "",
            ))
        });
        Simulator::with_size(
            iced::Settings {
                fonts: Vec::new(),
                ..errand::ui::toolkit_settings()
            },
            SIZE,
            self.app.view(self.app.window),
        )
    }

    /// The middle of the first widget with this id or text. A `*` at the end stands for anything.
    fn place_of(&mut self, name: &str) -> Option<Point> {
        self.catch_up();
        self.simulator().find(ByName(name)).ok()
    }

    #[track_caller]
    fn shows(&mut self, name: &str) -> Point {
        crate::support::until(&format!("the window shows {name}"), || self.place_of(name))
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
        let place = self.shows(name);
        let mut simulator = self.simulator();
        simulator.point_at(place);
        simulator.simulate(iced_test::simulator::click());
        more(&mut simulator);
        simulator
            .into_messages()
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|message| self.send(message));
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

    /// Presses a card's button once it has been there long enough to be read.
    #[track_caller]
    fn choose(&mut self, label: &str) {
        self.shows(label);
        pause(550);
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

struct ByName<'a>(&'a str);

impl Selector for ByName<'_> {
    type Output = Point;

    fn select(&mut self, candidate: Candidate<'_>) -> Option<Point> {
        let says = |content: &str| {
            self.0
                .strip_suffix('*')
                .map_or(content == self.0, |start| content.starts_with(start))
        };
        let fits = candidate.id() == Some(&self.0.to_owned().into())
            || matches!(candidate, Candidate::Text { content, .. } if says(content));
        candidate
            .visible_bounds()
            .filter(|_| fits)
            .map(|bounds| bounds.center())
    }

    fn description(&self) -> String {
        self.0.into()
    }
}
