//! Lays a session's screen out: its header, and its steps beside or above its browser.

use iced::widget::{column, container, opaque, row, stack};
use iced::{Center, Element, Fill, FillPortion, Theme, padding};

use super::{Message, NAME_FIELD, SessionScreen};
use crate::hub::{BrowserView, SessionView};
use crate::ui::design::format::dotted;
use crate::ui::design::theme::{COLUMN, LARGE};
use crate::ui::design::widgets::{Icon, field, icon_button, line, stop_button};

/// From this width on, the steps stand beside the browser.
const WIDE: f32 = 820.;

/// What the screen must know of the window around it.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub width: f32,
    pub card_is_about_page: bool,
    pub card_offers_take_over: bool,
    pub theme: &'a Theme,
}

impl SessionScreen {
    pub fn header<'a>(&'a self, session: &'a SessionView) -> Element<'a, Message> {
        let name = match &self.new_name {
            Some(name) => field(&session.record.agent, name)
                .id(NAME_FIELD)
                .on_input(Message::NameEdited)
                .on_submit(Message::Rename)
                .into(),
            None => title(session),
        };
        let menu = icon_button(Icon::Ellipsis, "Session menu", Message::OpenMenu);
        let stop = session.may_act().then(|| stop_button(Message::Stop));
        row![name, menu, stop].spacing(8).align_y(Center).into()
    }

    /// The menu or the enlarged picture that lies over the whole screen.
    pub fn overlay<'a>(&'a self, session: &'a SessionView) -> Option<Element<'a, Message>> {
        let Some(menu) = &self.menu else {
            return Some(self.steps.enlarged_picture()?.map(Message::Steps));
        };
        let panel_is_folded = !self.shows_page(session);
        let menu = menu.view(session, self.browser(session), panel_is_folded);
        Some(menu.map(Message::Menu))
    }

    /// `pop_up` is a card of the app's that is laid on the page. The result therefore has the app's
    /// messages, and `wrap` turns the screen's own into those.
    pub fn body<'a, AppMessage: 'a>(
        &'a self,
        session: &'a SessionView,
        around: Surroundings<'a>,
        pop_up: Option<Element<'a, AppMessage>>,
        wrap: fn(Message) -> AppMessage,
    ) -> Element<'a, AppMessage> {
        let steps = || {
            let steps = self.steps.view(session, around.theme).map(Message::Steps);
            container(steps.map(wrap)).width(Fill).height(Fill)
        };
        let Some(browser) = self.browser(session) else {
            return column![steps()].into();
        };

        let doing = self.steps.running().map(|step| step.line.as_str());
        let bar = self.panel.bar(
            browser,
            &session.browsers,
            doing,
            !around.card_offers_take_over,
        );
        let bar = bar.map(move |message| wrap(Message::Panel(message)));
        if !self.shows_page(session) {
            let bar = container(container(bar).max_width(COLUMN))
                .center_x(Fill)
                .padding(padding::horizontal(16).bottom(8));
            return column![steps(), bar].into();
        }

        let panel = container(column![bar, self.page(browser, pop_up, wrap)].spacing(8));
        // In a narrow window, a card leaves room only for the page that it is about.
        let is_crowded = around.width < WIDE && around.card_is_about_page;
        if self.person_drives(session) || self.is_full_screen(session) || is_crowded {
            panel.padding([8, 16]).into()
        } else if around.width >= WIDE {
            let panel = panel.padding(padding::all(8).right(16).left(0));
            row![steps().width(FillPortion(2)), panel.width(FillPortion(3))].into()
        } else {
            let panel = panel.padding([8, 16]);
            column![steps().height(FillPortion(1)), panel.height(FillPortion(3))].into()
        }
    }

    fn page<'a, AppMessage: 'a>(
        &'a self,
        browser: &'a BrowserView,
        pop_up: Option<Element<'a, AppMessage>>,
        wrap: fn(Message) -> AppMessage,
    ) -> Element<'a, AppMessage> {
        let takes_input = self.menu.is_none() && self.new_name.is_none() && pop_up.is_none();
        let page = self.panel.page(browser, takes_input);
        let page = page.map(move |message| wrap(Message::Panel(message)));
        let pop_up = pop_up.map(|card| {
            container(container(opaque(card)).max_width(480))
                .center_x(Fill)
                .padding(16)
        });
        stack![page, pop_up].into()
    }
}

fn title<'a>(session: &SessionView) -> Element<'a, Message> {
    let record = &session.record;
    let mut facts = Vec::new();
    if !session.is_live && record.conversation.is_none() {
        facts.push("Ended".into());
    }
    if !record.title.is_empty() {
        facts.push(record.agent.clone());
    }
    if let Some(folder) = record.chosen_folder() {
        facts.push(folder.display().to_string());
    }
    column![
        line(session.name()).strong().size(LARGE),
        line(dotted(facts)).small()
    ]
    .into()
}
