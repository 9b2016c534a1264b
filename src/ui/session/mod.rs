//! One session's screen: its steps and its browser.

mod access;
mod findings;
mod folds;
mod live;
mod menu;
mod page_view;
mod panel;
mod scrolling;
mod step_list;
mod steps;

use std::sync::Arc;
use std::time::Duration;

use iced::widget::{column, container, row, stack};
use iced::{Center, Element, Fill, FillPortion, Subscription, Task, Theme, padding};

use self::menu::Menu;
use self::panel::{Panel, Size};
use self::steps::Steps;
use super::line::line;
use super::theme::{COLUMN, LARGE};
use super::widgets::{Icon, dotted, field, icon_button, stop_button};
use crate::hub::{BrowserView, Driver, Hub, SessionId, SessionView, Snapshot, Step};

/// From this width on, the steps stand beside the browser.
const WIDE: f32 = 820.;
const NAME_FIELD: &str = "name";

pub struct Session {
    pub id: SessionId,
    steps: Steps,
    panel: Panel,
    menu: Option<Menu>,
    /// Set while it is being renamed.
    name: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub width: f32,
    pub card_offers_take_over: bool,
    pub theme: &'a Theme,
}

#[derive(Clone)]
pub enum Message {
    Steps(steps::Message),
    Panel(panel::Message),
    Menu(menu::Message),
    OpenMenu,
    NameEdited(String),
    Rename,
    /// Some steps were missed.
    Reload,
    ScrollToEnd,
    Escape,
    Stop,
    /// A running step's timer moves on.
    Tick,
}

impl Message {
    pub fn speaks_for_the_person(&self) -> bool {
        matches!(
            self,
            Self::Menu(_) | Self::Panel(panel::Message::HandBack | panel::Message::Go)
        )
    }

    pub fn heard(step: Step) -> Self {
        Self::Steps(steps::Message::Heard(vec![step]))
    }
}

impl Session {
    pub fn open(hub: &Arc<Hub>, snapshot: &Snapshot, id: SessionId) -> (Self, Task<Message>) {
        let steps = Steps::new(
            id,
            snapshot
                .session(id)
                .is_some_and(|view| view.record.conversation.is_some()),
        );
        let mut session = Self {
            id,
            steps,
            panel: Panel::default(),
            menu: None,
            name: None,
        };
        let tasks = [
            session.update(Message::Reload, hub, snapshot),
            session.follow(hub, snapshot),
            session.steps.scrolling.go_to_end(),
        ];
        (session, Task::batch(tasks))
    }

    /// The one that the panel shows.
    fn browser<'a>(&self, view: &'a SessionView) -> Option<&'a BrowserView> {
        view.browsers
            .iter()
            .find(|browser| browser.id.name == self.panel.name)
            .or(view.browsers.first())
    }

    pub fn person_drives(&self, view: &SessionView) -> bool {
        self.browser(view)
            .is_some_and(|browser| browser.driver == Some(Driver::Window))
    }

    pub fn shows_page(&self, view: &SessionView) -> bool {
        self.panel.size != Size::Folded
            && self
                .browser(view)
                .is_some_and(|browser| browser.status.is_ok())
    }

    pub fn is_full_screen(&self, view: &SessionView) -> bool {
        self.panel.size == Size::Full && self.shows_page(view)
    }

    pub fn show_browser(&mut self, name: &str) {
        self.menu = None;
        self.panel.show(name);
        self.panel.unfold_for_the_person();
    }

    pub fn follow(&mut self, hub: &Arc<Hub>, snapshot: &Snapshot) -> Task<Message> {
        let Some(view) = snapshot.session(self.id) else {
            return Task::none();
        };
        let size = self.panel.size;
        let followed = self.browser(view).map(|browser| {
            self.panel.follow(
                hub,
                browser,
                snapshot.asks.iter().any(|ask| ask.is_about(&browser.id)),
            )
        });
        Task::batch([
            followed.unwrap_or_else(Task::none).map(Message::Panel),
            if size == self.panel.size {
                Task::none()
            } else {
                self.steps.scrolling.go_to_end()
            },
            self.steps
                .follow(hub, view, snapshot.speaking)
                .map(Message::Steps),
        ])
    }

    pub fn update(
        &mut self,
        message: Message,
        hub: &Arc<Hub>,
        snapshot: &Snapshot,
    ) -> Task<Message> {
        let Some(view) = snapshot.session(self.id) else {
            return Task::none();
        };
        let browser = self.browser(view);
        match message {
            Message::Steps(message) => return self.steps.update(message, hub).map(Message::Steps),
            Message::Reload => return self.steps.load(hub, view.record.steps).map(Message::Steps),
            Message::OpenMenu => self.menu = Some(Menu::Session { confirming: false }),
            Message::Panel(panel::Message::OpenMenu) => {
                self.menu = Some(Menu::Browser(hub.profiles.list()))
            }
            Message::Panel(message) => {
                let size = self.panel.size;
                let task = browser.map_or_else(Task::none, |browser| {
                    self.panel
                        .update(message, hub, browser.id.clone())
                        .map(Message::Panel)
                });
                // Beside a panel of another size, the list is laid out anew and has lost its place.
                return if size == self.panel.size {
                    task
                } else {
                    Task::batch([task, self.steps.scrolling.go_to_end()])
                };
            }
            Message::Menu(menu::Message::Rename) => {
                (self.menu, self.name) = (None, Some(view.name().into()));
                return iced::widget::operation::focus(NAME_FIELD)
                    .chain(iced::widget::operation::select_all(NAME_FIELD));
            }
            Message::Menu(message) => {
                return menu::update(&mut self.menu, message, hub, view, browser).discard();
            }
            Message::NameEdited(name) => self.name = Some(name),
            Message::Rename => self
                .name
                .take()
                .into_iter()
                .for_each(|name| hub.rename_session(self.id, &name)),
            Message::Escape => {
                (self.menu, self.name) = (None, None);
                self.panel.size = self.panel.size.min(Size::Open);
                return self
                    .steps
                    .update(steps::Message::Enlarge(None), hub)
                    .map(Message::Steps);
            }
            Message::ScrollToEnd => return self.steps.scrolling.go_to_end(),
            Message::Stop => hub.stop(),
            Message::Tick => {}
        }
        Task::none()
    }

    pub fn subscription(&self, hub: &Hub, view: &SessionView) -> Subscription<Message> {
        let frames = self
            .browser(view)
            .and_then(|browser| hub.running(&browser.id))
            .map(|browser| self.panel.frames(&browser).map(Message::Panel));
        let timer = self
            .steps
            .running()
            .map(|_| iced::time::every(Duration::from_secs(1)).map(|_| Message::Tick));
        Subscription::batch(frames.into_iter().chain(timer))
    }

    pub fn header<'a>(&'a self, view: &'a SessionView) -> Element<'a, Message> {
        let name: Element<'_, Message> = match &self.name {
            Some(name) => field(&view.record.agent, name)
                .id(NAME_FIELD)
                .on_input(Message::NameEdited)
                .on_submit(Message::Rename)
                .into(),
            None => {
                let has_ended = !view.is_live && view.record.conversation.is_none();
                let facts = [
                    has_ended.then(|| "Ended".into()),
                    (!view.record.title.is_empty()).then(|| view.record.agent.clone()),
                    view.chosen_folder()
                        .map(|folder| folder.display().to_string()),
                ];
                column![
                    line(view.name()).strong().size(LARGE),
                    line(dotted(facts.into_iter().flatten())).small()
                ]
                .into()
            }
        };
        row![
            name,
            icon_button(Icon::Ellipsis, "Session menu", Message::OpenMenu),
            view.is_live.then(|| stop_button(Message::Stop))
        ]
        .spacing(8)
        .align_y(Center)
        .into()
    }

    /// What lies over the whole screen.
    pub fn over<'a>(&'a self, view: &'a SessionView) -> Option<Element<'a, Message>> {
        let menu = self.menu.as_ref().map(|menu| {
            menu.view(view, self.browser(view), !self.shows_page(view))
                .map(Message::Menu)
        });
        menu.or_else(|| Some(self.steps.enlarged()?.map(Message::Steps)))
    }

    pub fn body<'a, Outer: 'a>(
        &'a self,
        view: &'a SessionView,
        around: Surroundings<'a>,
        pop_up: Option<Element<'a, Outer>>,
        wrap: fn(Message) -> Outer,
    ) -> Element<'a, Outer> {
        let steps = || {
            container(
                self.steps
                    .view(view, around.theme)
                    .map(Message::Steps)
                    .map(wrap),
            )
            .width(Fill)
            .height(Fill)
        };
        let Some(browser) = self.browser(view) else {
            return column![steps()].into();
        };
        let (doing, outward) = (
            self.steps.running().map(|step| step.line.as_str()),
            move |message| wrap(Message::Panel(message)),
        );
        let bar = self
            .panel
            .bar(
                browser,
                &view.browsers,
                doing,
                !around.card_offers_take_over,
            )
            .map(outward);
        if !self.shows_page(view) {
            return column![
                steps(),
                container(container(bar).max_width(COLUMN))
                    .center_x(Fill)
                    .padding(padding::horizontal(16).bottom(8))
            ]
            .into();
        }
        let takes_input = self.menu.is_none() && self.name.is_none() && pop_up.is_none();
        let pop_up = pop_up.map(|card| {
            container(container(iced::widget::opaque(card)).max_width(480))
                .center_x(Fill)
                .padding(16)
        });
        let panel = container(
            column![
                bar,
                stack![self.panel.page(browser, takes_input).map(outward), pop_up]
            ]
            .spacing(8),
        );
        if self.person_drives(view) || self.is_full_screen(view) {
            panel.padding([8, 16]).into()
        } else if around.width >= WIDE {
            row![
                steps().width(FillPortion(2)),
                panel
                    .padding(padding::all(8).right(16).left(0))
                    .width(FillPortion(3))
            ]
            .into()
        } else {
            column![
                steps().height(FillPortion(1)),
                panel.padding([8, 16]).height(FillPortion(3))
            ]
            .into()
        }
    }
}
