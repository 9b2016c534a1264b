//! The panel's bar. It has one form while the panel is folded, one while the person watches, and
//! one while they drive.

use iced::widget::{Column, column, container, image, mouse_area, row};
use iced::{Center, Element, Fill, padding};

use super::{ADDRESS, Message, Panel, PanelSize, status_if_driven};
use crate::browser::{MOST_TABS, PersonInput, Status, TabInfo};
use crate::hub::BrowserView;
use crate::ui::design::format::{counted, dotted};
use crate::ui::design::style::{self, ACCENT};
use crate::ui::design::theme::SMALL;
use crate::ui::design::widgets::{
    Button, Icon, Segment, button, field, icon, icon_button, line, main_button, plain_button,
    segments, small, strong,
};
use crate::ui::session::is_driven_here;

impl Panel {
    /// `doing` is the line of the step that is running. `offers_take_over` is false while a card
    /// has that button.
    pub fn bar<'a>(
        &self,
        browser: &BrowserView,
        all: &'a [BrowserView],
        doing: Option<&str>,
        offers_take_over: bool,
    ) -> Element<'a, Message> {
        let take_over =
            offers_take_over.then(|| plain_button("Take over").on_press(Message::TakeOver));
        let bar = match &browser.status {
            Err(cause) => closed_bar(cause),
            Ok(status) if self.size == PanelSize::Folded => {
                self.folded_bar(browser, status, doing, take_over)
            }
            Ok(status) if is_driven_here(browser) => self.driving_bar(status),
            Ok(status) => self.watching_bar(browser, status, take_over),
        };
        let chooser = (all.len() > 1).then(|| browser_chooser(browser, all));
        let tabs = status_if_driven(browser)
            .filter(|status| status.tabs.len() > 1)
            .map(tab_strip);
        column![bar, tabs, chooser].spacing(8).into()
    }

    fn folded_bar<'a>(
        &self,
        browser: &BrowserView,
        status: &Status,
        doing: Option<&str>,
        take_over: Option<Button<'a, Message>>,
    ) -> Element<'a, Message> {
        let unfold = Message::Resize(PanelSize::Open);
        let frame = self.live_view.frame.as_ref();
        let thumbnail = container(frame.map(|frame| image(frame.picture.handle())))
            .center_x(96)
            .center_y(60)
            .style(style::inset);
        let activity = line(doing.unwrap_or(address_of(status))).small();
        let buttons = row![
            take_over,
            icon_button(Icon::ChevronUp, "Unfold", unfold.clone()),
            menu_button()
        ];

        let content = row![
            mouse_area(thumbnail).on_press(unfold),
            heading(browser, status).push(activity),
            buttons.spacing(4).align_y(Center),
        ];
        container(content.spacing(12).align_y(Center))
            .padding(8)
            .style(style::raised)
            .into()
    }

    fn watching_bar<'a>(
        &self,
        browser: &BrowserView,
        status: &Status,
        take_over: Option<Button<'a, Message>>,
    ) -> Element<'a, Message> {
        let fold = icon_button(
            Icon::ChevronDown,
            "Fold",
            Message::Resize(PanelSize::Folded),
        );
        let top = row![
            heading(browser, status),
            take_over,
            fold,
            self.size_and_menu_buttons()
        ];
        let address = container(line(address_of(status)).small())
            .padding([4, 8])
            .style(style::inset);
        column![top.spacing(4).align_y(Center), address]
            .spacing(8)
            .into()
    }

    fn driving_bar<'a>(&self, status: &Status) -> Element<'a, Message> {
        let address = match (&self.typed_address, address_of(status)) {
            (Some(typed), _) => typed,
            (None, "about:blank") => "",
            (None, address) => address,
        };
        let address = field("Address or search", address)
            .id(ADDRESS)
            .on_input(Message::AddressEdited)
            .on_submit(Message::GoToAddress);
        let ends = status.history_ends;
        row![
            icon_button(
                Icon::ArrowLeft,
                "Back",
                (!ends.is_at_first).then_some(Message::Navigate(PersonInput::Back))
            ),
            icon_button(
                Icon::ArrowRight,
                "Forward",
                (!ends.is_at_last).then_some(Message::Navigate(PersonInput::Forward))
            ),
            if status.current().is_some_and(|tab| tab.is_loading) {
                icon_button(
                    Icon::X,
                    "Stop loading",
                    Message::Navigate(PersonInput::StopLoading),
                )
            } else {
                icon_button(
                    Icon::RotateCw,
                    "Reload",
                    Message::Navigate(PersonInput::Reload),
                )
            },
            address,
            self.size_and_menu_buttons(),
            container(strong("You are driving").style(style::toned(ACCENT))).padding([0, 8]),
            main_button("Done").on_press(Message::HandBack),
        ]
        .spacing(2)
        .align_y(Center)
        .into()
    }

    fn size_and_menu_buttons<'a>(&self) -> Element<'a, Message> {
        let resize = if self.size == PanelSize::Full {
            icon_button(
                Icon::Minimize2,
                "Leave full screen",
                Message::Resize(PanelSize::Open),
            )
        } else {
            icon_button(
                Icon::Maximize2,
                "Full screen",
                Message::Resize(PanelSize::Full),
            )
        };
        row![resize, menu_button()].into()
    }
}

fn closed_bar<'a>(cause: &str) -> Element<'a, Message> {
    container(small(format!("The browser has closed: {cause}.")))
        .padding([8, 12])
        .width(Fill)
        .style(style::inset)
        .into()
}

fn tab_strip<'a>(status: &Status) -> Element<'a, Message> {
    let tab = |(number, tab): (usize, &TabInfo)| {
        let label = line(if tab.title.is_empty() {
            &tab.address
        } else {
            &tab.title
        })
        .size(SMALL);
        let close = button(icon(Icon::X).size(SMALL))
            .padding(3)
            .style(style::quiet_button(false));
        let close = close.on_press(Message::Navigate(PersonInput::CloseTab(number)));
        let tab = button(row![label, close].align_y(Center))
            .padding(padding::all(3).left(8))
            .style(style::quiet_button(tab.current));
        container(tab.on_press(Message::Navigate(PersonInput::SwitchTab(number))))
            .max_width(200)
            .into()
    };
    let new_tab = (status.tabs.len() < MOST_TABS).then_some(Message::NewTab);
    row((1..).zip(&status.tabs).map(tab))
        .push(icon_button(Icon::Plus, "New tab", new_tab))
        .spacing(2)
        .align_y(Center)
        .into()
}

fn browser_chooser<'a>(shown: &BrowserView, all: &'a [BrowserView]) -> Element<'a, Message> {
    segments(all.iter().map(|browser| {
        let name = browser.id.name.as_str();
        Segment {
            label: if name.is_empty() { "Main" } else { name },
            is_chosen: browser.id == shown.id,
            on_press: Message::ShowBrowser(name.into()),
        }
    }))
}

/// Shows the page's title, and below it who drives, the profile and the number of tabs.
fn heading<'a>(browser: &BrowserView, status: &Status) -> Column<'a, Message> {
    let title = match status.current() {
        Some(tab) if !tab.title.is_empty() => &tab.title,
        _ => address_of(status),
    };
    let mut facts = vec![browser.who_drives()];
    if let Some(name) = &browser.profile {
        facts.push(format!("Profile “{name}”"));
    }
    facts.push(counted(status.tabs.len(), "tab"));
    facts.extend(
        status
            .current()
            .filter(|tab| tab.is_loading)
            .map(|_| "Loading…".into()),
    );
    facts.extend(
        status
            .running_downloads
            .first()
            .map(|download| format!("Downloading {}", download.name)),
    );
    column![line(title).strong(), line(dotted(facts)).small()].spacing(1)
}

fn menu_button<'a>() -> Element<'a, Message> {
    icon_button(Icon::Ellipsis, "Browser menu", Message::OpenMenu)
}

fn address_of(status: &Status) -> &str {
    status.current().map_or("", |tab| &tab.address)
}
