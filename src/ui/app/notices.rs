//! The banners above the screen.

use iced::Center;
use iced::Element;
use iced::widget::{Column, column, container, row};

use super::{App, Message, Place};
use crate::hub::{Download, SessionView};
use crate::ui::design::style::{self, DANGER, WARNING};
use crate::ui::design::widgets::{
    Icon, banner, icon_button, meter, plain_button, prose, stop_button,
};
use crate::ui::system::{IN_USE, stop_key_name};

impl App {
    pub(super) fn notices(&self) -> Column<'_, Message> {
        let snapshot = &self.snapshot;
        let mut banners = Vec::new();
        if let Some(cause) = &snapshot.broken_settings {
            let words = format!("{cause} Until then, agents can do nothing.");
            banners.push(banner(Icon::CircleAlert, DANGER, words, None));
        }
        if snapshot.has_computer.map(Place::Session) == Some(self.place()) {
            let words = format!("{IN_USE}. {} stops it.", stop_key_name(snapshot));
            let header_has_stop = self
                .shown_session()
                .is_some_and(|(_, session)| session.may_act());
            let stop = (!header_has_stop).then(|| stop_button(Message::Stop));
            banners.push(banner(Icon::Monitor, WARNING, words, stop));
        }
        if let Place::Session(id) = self.place()
            && let Some(session) = snapshot.session(id)
            && snapshot.offers_going_on(session)
        {
            banners.push(stopped(session));
        }
        if let Download::Running { doing, percent, .. } = &snapshot.download {
            banners.push(download_progress(doing, *percent));
        } else if let Some(reason) = self.chrome_offer {
            banners.push(chrome_offer(reason));
        }
        for notice in &snapshot.notices {
            let dismiss = icon_button(Icon::X, "Dismiss", Message::DismissNotice(notice.clone()));
            banners.push(banner(Icon::TriangleAlert, WARNING, notice, Some(dismiss)));
        }
        column(banners).spacing(8)
    }
}

fn stopped<'a>(session: &SessionView) -> Element<'a, Message> {
    let words = match session.record.conversation {
        Some(_) => "You stopped this agent. A new message also lets it go on.",
        None => "You stopped this agent. It cannot search, read, browse or use the computer.",
    };
    let go_on = plain_button("Let it go on").on_press(Message::LetGoOn(session.record.id));
    banner(Icon::CircleStop, WARNING, words, Some(go_on.into()))
}

fn chrome_offer<'a>(reason: &'a str) -> Element<'a, Message> {
    let actions = row![
        plain_button("Download Chrome").on_press(Message::DownloadChrome),
        icon_button(Icon::X, "Not now", Message::DeclineChrome)
    ];
    let actions = actions.spacing(4).align_y(Center);
    let words = format!("{reason} The download is about 200 MB.");
    banner(Icon::Download, WARNING, words, Some(actions.into()))
}

fn download_progress<'a>(doing: &str, percent: u8) -> Element<'a, Message> {
    let progress = column![prose(format!("{doing}…")), meter(f32::from(percent) / 100.)].spacing(4);
    let cancel = plain_button("Cancel").on_press(Message::CancelDownload);
    container(row![progress, cancel].spacing(16).align_y(Center))
        .padding([8, 12])
        .style(style::raised)
        .into()
}
