//! The browser panel: the live picture, who drives, and the bar for driving.

use std::sync::Arc;

use iced::widget::{column, container, row};
use iced::{Center, Element, Fill, Task};

use super::live::{self, Live};
use super::page_view::PageView;
use super::style;
use super::widgets::{
    Icon, dot, empty_state, field, icon_button, main_button, one_line, plain_button, segments, small, strong,
};
use super::{on_hub, worded};
use crate::browser::{PersonInput, Status};
use crate::hub::{BrowserId, BrowserView, Hub};

#[derive(Default)]
pub struct Panel {
    /// Which of the session's browsers it shows.
    pub name: String,
    pub folded: bool,
    live: Live,
    /// What the person has typed into the address bar.
    address: Option<String>,
}

#[derive(Clone)]
pub enum Message {
    Live(live::Message),
    Input(PersonInput),
    Show(String),
    Fold(bool),
    TakeOver,
    HandBack,
    AddressEdited(String),
    Go,
    Close,
    Finished(Result<(), String>),
}

impl Panel {
    pub fn show(&mut self, name: &str) {
        if self.name != name {
            *self = Self { name: name.into(), ..Self::default() };
        }
        self.folded = false;
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>, id: BrowserId) -> Task<Message> {
        match message {
            Message::Live(message) => return self.live.update(message).map(Message::Live),
            Message::Input(input) => hub.drive(&id, input),
            Message::Show(name) => self.show(&name),
            Message::Fold(folded) => self.folded = folded,
            Message::TakeOver => {
                self.folded = false;
                hub.take_over(&id);
            }
            Message::HandBack => {
                self.address = None;
                return Task::done(Message::Finished(worded(hub.hand_back(&id))));
            }
            Message::AddressEdited(address) => self.address = Some(address),
            Message::Go => {
                let Some(typed) = self.address.take() else { return Task::none() };
                return on_hub(hub, |hub| async move { worded(hub.drive_to(&id, &typed).await) })
                    .map(Message::Finished);
            }
            Message::Close => hub.close_browsers("the person closed it", |other, _| *other == id),
            Message::Finished(outcome) => outcome.unwrap_or_else(|cause| hub.notify(cause)),
        }
        Task::none()
    }

    /// `offers_take_over` is false while a card offers it.
    pub fn view<'a>(
        &'a self,
        browser: &'a BrowserView,
        all: &'a [BrowserView],
        offers_take_over: bool,
    ) -> Element<'a, Message> {
        let status = match &browser.status {
            Ok(status) => status,
            Err(why) => {
                return container(small(format!("The browser has closed: {why}.")))
                    .padding([8, 12])
                    .width(Fill)
                    .style(style::inset)
                    .into();
            }
        };
        let picture: Element<'_, Message> = match &self.live.shown {
            Some((shown, page)) => {
                Element::from(PageView { picture: shown.handle(), page: *page, driving: status.person_drives })
                    .map(Message::Input)
            }
            None if self.folded => iced::widget::space().into(),
            None => empty_state(Icon::Globe, "Waiting for the page", ""),
        };
        if status.person_drives {
            return column![self.driving_bar(status), picture].spacing(8).into();
        }
        let (tabs, page) = (status.tabs.len(), status.current());
        let facts = [
            Some("The agent is driving".into()),
            browser.profile.as_ref().map(|name| format!("Profile “{name}”")),
            (tabs > 1).then(|| format!("{tabs} tabs")),
        ];
        let title = page.map_or("", |page| if page.title.is_empty() { &page.address } else { &page.title });
        let heading = column![
            one_line(strong(title)),
            one_line(small(facts.into_iter().flatten().collect::<Vec<String>>().join(" · ")))
        ]
        .spacing(2);
        let fold = if self.folded {
            icon_button(Icon::ChevronDown, "Unfold", Message::Fold(false))
        } else {
            icon_button(Icon::ChevronUp, "Fold", Message::Fold(true))
        };
        let bar = row![
            heading,
            offers_take_over.then(|| plain_button("Take over").on_press(Message::TakeOver)),
            fold,
            icon_button(Icon::X, "Close the browser", Message::Close)
        ];
        let bar = bar.spacing(4).align_y(Center);
        if self.folded {
            return container(row![container(picture).width(100).height(64), bar].spacing(12).align_y(Center))
                .padding(8)
                .style(style::raised)
                .into();
        }
        let choice = |other: &'a BrowserView| {
            (
                if other.id.name.is_empty() { "Main" } else { &*other.id.name },
                other.id == browser.id,
                Message::Show(other.id.name.clone()),
            )
        };
        let others = (all.len() > 1).then(|| segments(all.iter().map(choice)));
        let address =
            container(one_line(small(page.map_or("", |page| &page.address)))).padding([4, 8]).style(style::inset);
        column![bar, others, address, picture].spacing(8).into()
    }

    fn driving_bar(&self, status: &Status) -> Element<'_, Message> {
        let shown = self
            .address
            .as_deref()
            .or(status.current().map(|page| &*page.address).filter(|address| *address != "about:blank"));
        let address = field("Address or search", shown.unwrap_or_default())
            .on_input(Message::AddressEdited)
            .on_submit(Message::Go);
        let who = row![dot(style::ACCENT), strong("You are driving").style(style::toned(style::ACCENT))]
            .spacing(6)
            .align_y(Center)
            .padding([0, 8]);
        let [back, reload] =
            [(Icon::ArrowLeft, "Back", PersonInput::Back), (Icon::RotateCw, "Reload", PersonInput::Reload)]
                .map(|(symbol, meaning, input)| icon_button(symbol, meaning, Message::Input(input)));
        row![back, reload, address, who, main_button("Done").on_press(Message::HandBack)]
            .spacing(4)
            .align_y(Center)
            .into()
    }
}
