//! One session's screen: its steps and its browser.

use std::sync::Arc;

use iced::widget::{column, container, row};
use iced::{Center, Element, Fill, FillPortion, Task, padding};

use super::access::{self, Access};
use super::panel::{self, Panel};
use super::steps::{self, Steps};
use super::theme::LARGE;
use super::widgets::{Icon, icon_button, one_line, segments, small, stop_button, strong};
use crate::hub::{BrowserId, BrowserView, Hub, SessionId, SessionView};

/// From this width on, the steps stand beside the browser.
const WIDE: f32 = 820.;

pub struct Session {
    pub id: SessionId,
    pub steps: Steps,
    pub panel: Panel,
    /// Set while it is on screen.
    access: Option<Access>,
}

#[derive(Clone)]
pub enum Message {
    Steps(steps::Message),
    Panel(panel::Message),
    Access(access::Message),
    ShowAccess(bool),
    Stop,
    Delete,
}

impl Session {
    pub fn open(hub: &Arc<Hub>, id: SessionId) -> (Self, Task<Message>) {
        let (steps, load) = Steps::open(hub, id);
        (Self { id, steps, panel: Panel::default(), access: None }, load.map(Message::Steps))
    }

    /// The one that the panel shows.
    pub fn browser<'a>(&self, view: &'a SessionView) -> Option<&'a BrowserView> {
        view.browsers.iter().find(|browser| browser.id.name == self.panel.name).or(view.browsers.first())
    }

    pub fn person_drives(&self, view: &SessionView) -> bool {
        self.browser(view).is_some_and(|browser| browser.status.as_ref().is_ok_and(|status| status.person_drives))
    }

    pub fn shows_browser(&self) -> bool {
        self.access.is_none()
    }

    pub fn show_browser(&mut self, name: &str) {
        self.access = None;
        self.panel.show(name);
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>, view: &SessionView) -> Task<Message> {
        match message {
            Message::Steps(message) => return self.steps.update(message, hub).map(Message::Steps),
            Message::Panel(message) => {
                let id = BrowserId {
                    session: self.id,
                    name: self.browser(view).map(|browser| browser.id.name.clone()).unwrap_or_default(),
                };
                return self.panel.update(message, hub, id).map(Message::Panel);
            }
            Message::Access(message) => {
                self.access.iter_mut().for_each(|access| access.update(message.clone(), hub, view))
            }
            Message::ShowAccess(shown) => self.access = shown.then(Access::default),
            Message::Stop => hub.stop(),
            Message::Delete => hub.delete_session(self.id),
        }
        Task::none()
    }

    pub fn header<'a>(&self, view: &'a SessionView) -> Element<'a, Message> {
        let folder = format!("{}{}", if view.is_live { "" } else { "Ended · " }, view.record.folder.display());
        let names = column![one_line(strong(&view.record.agent).size(LARGE)), one_line(small(folder))];
        let controls = if view.is_live {
            let pages = [("Activity", false), ("Access", true)]
                .map(|(label, access)| (label, self.access.is_some() == access, Message::ShowAccess(access)));
            row![segments(pages), stop_button(Message::Stop)]
        } else {
            row![icon_button(Icon::Trash, "Delete this session", Message::Delete)]
        };
        row![names, controls.spacing(8).align_y(Center)].spacing(16).align_y(Center).into()
    }

    pub fn body<'a>(&'a self, view: &'a SessionView, width: f32, card_offers_take_over: bool) -> Element<'a, Message> {
        if let Some(access) = self.access.as_ref().filter(|_| view.is_live && !self.person_drives(view)) {
            return access.view(view).map(Message::Access);
        }
        let steps = || self.steps.view().map(Message::Steps);
        let Some(browser) = self.browser(view) else { return steps() };
        let panel = container(self.panel.view(browser, &view.browsers, !card_offers_take_over).map(Message::Panel));
        if self.person_drives(view) {
            panel.padding(padding::all(16).top(0)).into()
        } else if self.panel.folded || browser.status.is_err() {
            column![panel.padding([0, 16]), steps()].spacing(4).into()
        } else if width >= WIDE {
            row![
                container(steps()).width(FillPortion(2)),
                panel.padding(padding::all(16).top(8).left(0)).width(FillPortion(3))
            ]
            .into()
        } else {
            column![
                panel.padding([0, 16]).height(FillPortion(3)),
                container(steps()).height(FillPortion(2)).width(Fill)
            ]
            .into()
        }
    }
}
