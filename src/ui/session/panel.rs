//! The browser panel: the live picture, who drives, and the bar for driving.

use std::sync::Arc;
use std::time::Duration;

use iced::widget::{column, container, image, mouse_area, row, sensor, stack};
use iced::{Center, Element, Fill, Subscription, Task, window};

use super::live::{self, Live};
use super::page_view::{self, PageView};
use crate::browser::{Browser, ListOption, PersonInput, Picker, Status};
use crate::hub::{BrowserId, BrowserView, Driver, Hub};
use crate::ui::line::line;
use crate::ui::style::{self, ACCENT};
use crate::ui::widgets::{
    Icon, backdrop, counted, dotted, empty_state, entry, field, icon_button, main_button,
    plain_button, popover, segments, small, strong,
};
use crate::ui::{on_hub, worded};

const FOLDED_PIXELS: u32 = 256;
const LARGEST_PIXELS: u32 = 1_920;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Size {
    #[default]
    Folded,
    Open,
    Full,
}

#[derive(Default)]
pub struct Panel {
    /// Which of the session's browsers it shows.
    pub name: String,
    pub size: Size,
    /// It unfolded by itself, and folds again when the person is no longer needed.
    folds_back: bool,
    needs_person: bool,
    is_choosing_files: bool,
    live: Live,
    /// The room for the large picture, and the screen's pixels to a point.
    room: Option<(iced::Size, f32)>,
    /// What the person has typed into the address bar.
    address: Option<String>,
}

#[derive(Clone)]
pub enum Message {
    Live(live::Message),
    Input(PersonInput),
    Show(String),
    Resize(Size),
    Measured(iced::Size),
    Scaled(iced::Size, f32),
    OpenMenu,
    TakeOver,
    HandBack,
    AddressEdited(String),
    Go,
    Finished(Result<(), String>),
}

impl Panel {
    pub fn show(&mut self, name: &str) {
        if self.name != name {
            (self.name, self.live, self.address) = (name.into(), Live::default(), None);
        }
    }

    pub fn unfold_for_the_person(&mut self) {
        self.needs_person = true;
        if self.size == Size::Folded {
            (self.size, self.folds_back) = (Size::Open, true);
        }
    }

    pub fn follow(
        &mut self,
        hub: &Hub,
        browser: &BrowserView,
        is_asked_about: bool,
    ) -> Task<Message> {
        let driven = browser
            .status
            .as_ref()
            .ok()
            .filter(|_| browser.driver == Some(Driver::Window));
        match (self.needs_person, is_asked_about || driven.is_some()) {
            (false, true) => self.unfold_for_the_person(),
            (true, false) if std::mem::take(&mut self.folds_back) => {
                (self.size, self.needs_person) = (Size::Folded, false)
            }
            (_, needs_person) => self.needs_person = needs_person,
        }
        if browser.status.is_err() {
            self.live = Live::default();
        }
        let copied = driven
            .filter(|status| status.has_copied)
            .and_then(|_| hub.running(&browser.id)?.take_copied());
        let multiple = driven.and_then(|status| {
            if let Some(Picker::Files { multiple }) = status.picker {
                Some(multiple)
            } else {
                None
            }
        });
        let is_new = !std::mem::replace(&mut self.is_choosing_files, multiple.is_some());
        let choosing = multiple
            .filter(|_| is_new)
            .map(|multiple| Task::perform(choose_files(multiple), Message::Input));
        Task::batch(
            copied
                .map(iced::clipboard::write)
                .into_iter()
                .chain(choosing),
        )
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>, id: BrowserId) -> Task<Message> {
        match message {
            Message::Live(message) => return self.live.update(message).map(Message::Live),
            Message::Input(input) => hub.drive(&id, &Driver::Window, input),
            Message::Show(name) => self.show(&name),
            Message::Resize(size) => (self.size, self.folds_back) = (size, false),
            Message::TakeOver => {
                self.unfold_for_the_person();
                hub.take_over(&id, Driver::Window, None);
            }
            Message::HandBack => {
                self.address = None;
                return Task::done(Message::Finished(worded(hub.hand_back(&id))));
            }
            Message::AddressEdited(address) => self.address = Some(address),
            Message::Go => {
                let Some(typed) = self.address.take() else {
                    return Task::none();
                };
                return on_hub(hub, |hub| async move {
                    Message::Finished(worded(hub.drive_to(&id, &Driver::Window, &typed).await))
                });
            }
            Message::Finished(outcome) => outcome.unwrap_or_else(|cause| hub.notify(cause)),
            Message::Measured(room) => {
                return window::oldest()
                    .and_then(window::scale_factor)
                    .map(move |scale| Message::Scaled(room, scale));
            }
            Message::Scaled(room, scale) => self.room = Some((room, scale)),
            Message::OpenMenu => {}
        }
        Task::none()
    }

    /// Chromium scales them to the size at which they are drawn, which is sharper and cheaper than doing so here.
    pub fn frames(&self, browser: &Arc<Browser>) -> Subscription<Message> {
        let fitted = self
            .room
            .zip(self.live.shown.as_ref())
            .map(|((room, scale), (_, page))| page_view::fitted(*page, room) * scale);
        let open = fitted.map_or(LARGEST_PIXELS, |size| {
            (size.width.max(size.height) as u32).clamp(FOLDED_PIXELS, LARGEST_PIXELS)
        });
        live::frames(
            browser,
            if self.size == Size::Folded {
                FOLDED_PIXELS
            } else {
                open
            },
        )
        .map(Message::Live)
    }

    /// All of it but the large picture. `offers_take_over` is false while a card offers that.
    pub fn bar<'a>(
        &'a self,
        browser: &'a BrowserView,
        all: &'a [BrowserView],
        doing: Option<&str>,
        offers_take_over: bool,
    ) -> Element<'a, Message> {
        let choice = |other: &'a BrowserView| {
            (
                if other.id.name.is_empty() {
                    "Main"
                } else {
                    &*other.id.name
                },
                other.id == browser.id,
                Message::Show(other.id.name.clone()),
            )
        };
        let others = (all.len() > 1).then(|| segments(all.iter().map(choice)));
        let bar = match &browser.status {
            Err(why) => container(small(format!("The browser has closed: {why}.")))
                .padding([8, 12])
                .width(Fill)
                .style(style::inset)
                .into(),
            Ok(status) if browser.driver == Some(Driver::Window) && self.size != Size::Folded => {
                self.driving_bar(status)
            }
            Ok(status) => self.watching_bar(browser, status, doing, offers_take_over),
        };
        column![bar, others].spacing(8).into()
    }

    fn watching_bar<'a>(
        &'a self,
        browser: &BrowserView,
        status: &'a Status,
        doing: Option<&str>,
        offers_take_over: bool,
    ) -> Element<'a, Message> {
        let (title, address) = status
            .current()
            .map_or(("", ""), |page| (&page.title, &page.address));
        let profile = browser
            .profile
            .as_ref()
            .map(|name| format!("Profile “{name}”"))
            .unwrap_or_default();
        let facts = line(dotted([
            browser.who_drives(),
            profile,
            counted(status.tabs.len(), "tab"),
        ]))
        .small();
        let heading = column![
            line(if title.is_empty() { address } else { title }).strong(),
            facts
        ]
        .spacing(1);
        let take_over =
            offers_take_over.then(|| plain_button("Take over").on_press(Message::TakeOver));
        if self.size != Size::Folded {
            let fold = icon_button(Icon::ChevronDown, "Fold", Message::Resize(Size::Folded));
            let address = container(line(address).small())
                .padding([4, 8])
                .style(style::inset);
            return column![
                row![heading, take_over, fold, self.corner()]
                    .spacing(4)
                    .align_y(Center),
                address
            ]
            .spacing(8)
            .into();
        }
        let picture = container(
            self.live
                .shown
                .as_ref()
                .map(|(shown, _)| image(shown.handle())),
        )
        .center_x(96)
        .center_y(60)
        .style(style::inset);
        let buttons = row![
            take_over,
            icon_button(Icon::ChevronUp, "Unfold", Message::Resize(Size::Open)),
            icon_button(Icon::Ellipsis, "Browser menu", Message::OpenMenu)
        ];
        let parts = row![
            mouse_area(picture).on_press(Message::Resize(Size::Open)),
            heading.push(line(doing.unwrap_or(address)).small()),
            buttons.spacing(4).align_y(Center)
        ];
        container(parts.spacing(12).align_y(Center))
            .padding(8)
            .style(style::raised)
            .into()
    }

    fn corner(&self) -> Element<'_, Message> {
        let resize = match self.size {
            Size::Full => icon_button(
                Icon::Minimize2,
                "Leave full screen",
                Message::Resize(Size::Open),
            ),
            _ => icon_button(Icon::Maximize2, "Full screen", Message::Resize(Size::Full)),
        };
        row![
            resize,
            icon_button(Icon::Ellipsis, "Browser menu", Message::OpenMenu)
        ]
        .into()
    }

    fn driving_bar(&self, status: &Status) -> Element<'_, Message> {
        let shown = self.address.as_deref().or(status
            .current()
            .map(|page| &*page.address)
            .filter(|address| *address != "about:blank"));
        let address = field("Address or search", shown.unwrap_or_default())
            .id("address")
            .on_input(Message::AddressEdited)
            .on_submit(Message::Go);
        let who = container(strong("You are driving").style(style::toned(ACCENT))).padding([0, 8]);
        let [back, reload] = [
            (Icon::ArrowLeft, "Back", PersonInput::Back),
            (Icon::RotateCw, "Reload", PersonInput::Reload),
        ]
        .map(|(symbol, meaning, input)| icon_button(symbol, meaning, Message::Input(input)));
        row![
            back,
            reload,
            address,
            self.corner(),
            who,
            main_button("Done").on_press(Message::HandBack)
        ]
        .spacing(2)
        .align_y(Center)
        .into()
    }

    /// `takes_input` is false while something lies over it.
    pub fn page<'a>(&'a self, browser: &'a BrowserView, takes_input: bool) -> Element<'a, Message> {
        let driven = browser
            .status
            .as_ref()
            .ok()
            .filter(|_| browser.driver == Some(Driver::Window));
        let picture = match &self.live.shown {
            Some((shown, page)) => {
                let own_size =
                    iced::Size::new(shown.size().width as f32, shown.size().height as f32)
                        * (1. / self.room.map_or(1., |(_, scale)| scale));
                PageView {
                    picture: shown.handle(),
                    own_size,
                    page: *page,
                    driving: driven.is_some(),
                    takes_input,
                }
                .into()
            }
            None => empty_state(Icon::Globe, "Waiting for the page", ""),
        };
        let list = driven.and_then(|status| {
            if let Some(Picker::List(options)) = &status.picker {
                Some(list_of(options))
            } else {
                None
            }
        });
        sensor(Element::from(stack![picture, list]).map(Message::Input))
            .on_show(Message::Measured)
            .on_resize(Message::Measured)
            .delay(Duration::from_millis(100))
            .into()
    }
}

fn list_of(options: &[ListOption]) -> Element<'_, PersonInput> {
    let option = |option: &ListOption| {
        entry(
            if option.enabled {
                option.chosen.then_some(Icon::Check)
            } else {
                Some(Icon::Ban)
            },
            &option.label,
        )
        .on_press_maybe(
            option
                .enabled
                .then_some(PersonInput::Pick(Some(option.index))),
        )
        .into()
    };
    backdrop(
        popover(column(options.iter().map(option)), 320.)
            .padding(24)
            .align_x(Center),
        PersonInput::Pick(None),
    )
}

async fn choose_files(multiple: bool) -> PersonInput {
    let dialog = rfd::AsyncFileDialog::new().set_title("Choose what to give the page");
    let chosen = if multiple {
        dialog.pick_files().await
    } else {
        dialog.pick_file().await.map(|file| vec![file])
    };
    chosen.map_or(PersonInput::Pick(None), |files| {
        PersonInput::Files(files.iter().map(|file| file.path().into()).collect())
    })
}
