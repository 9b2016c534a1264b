//! What the browser is busy with, in the corner of its page: loading, and downloads.

use iced::widget::{Column, Row, column, container, opaque, row};
use iced::{Bottom, Center, Element, Fill, padding};

use super::{Message, Panel};
use crate::browser::{RunningDownload, Status};
use crate::ui::design::style::{self, ACCENT, DANGER, SUCCESS, Tone};
use crate::ui::design::widgets::{Icon, icon, icon_button, line, link, meter, small};

const WIDTH: f32 = 300.;
const MOST_SHOWN: usize = 3;

impl Panel {
    pub(super) fn activity<'a>(&self, status: &Status) -> Element<'a, Message> {
        let running = status
            .running_downloads
            .iter()
            .take(MOST_SHOWN)
            .map(running_download);
        let ended = status
            .last_download
            .as_ref()
            .filter(|last| Some(*last) != self.dismissed_download.as_ref());
        let ended = ended.map(|last| {
            let dismiss = icon_button(Icon::X, "Hide the download", Message::DismissDownload);
            match last {
                Ok(file) => {
                    let name = line(file.file_name().unwrap_or_default().to_string_lossy());
                    note(
                        Icon::FileDown,
                        SUCCESS,
                        row![
                            name,
                            link("Open").on_press(Message::OpenFile(file.clone())),
                            dismiss
                        ],
                    )
                }
                Err(cause) => note(
                    Icon::CircleAlert,
                    DANGER,
                    row![small(cause.clone()).width(Fill), dismiss],
                ),
            }
        });
        let is_loading = status.current().is_some_and(|tab| tab.is_loading);
        let loading = is_loading.then(|| {
            let content = row![
                icon(Icon::LoaderCircle).style(style::toned(ACCENT)),
                small("Loading…")
            ];
            container(content.spacing(6).align_y(Center))
                .padding([4, 8])
                .style(style::floating)
        });
        let notes = Column::from_iter(running)
            .push(ended)
            .push(loading)
            .spacing(4);
        container(notes)
            .width(Fill)
            .height(Fill)
            .padding(8)
            .align_y(Bottom)
            .into()
    }
}

fn running_download<'a>(download: &RunningDownload) -> Element<'a, Message> {
    let megabytes = |bytes: u64| bytes as f32 / 1e6;
    let (received, whole) = (
        megabytes(download.received_bytes),
        megabytes(download.bytes),
    );
    let is_measured = whole > received;
    let amount = if is_measured {
        format!("{received:.1} of {whole:.1} MB")
    } else {
        format!("{received:.1} MB")
    };
    let words = row![line(&download.name), small(amount)]
        .spacing(8)
        .align_y(Center);
    let progress = column![words, is_measured.then(|| meter(received / whole))];
    note(
        Icon::Download,
        ACCENT,
        row![progress.spacing(4).padding([6, 4])],
    )
}

fn note<'a>(symbol: Icon, tone: Tone, content: Row<'a, Message>) -> Element<'a, Message> {
    let content = row![
        icon(symbol).style(style::toned(tone)),
        content.spacing(8).align_y(Center)
    ];
    opaque(
        container(content.spacing(8).align_y(Center))
            .padding(padding::all(4).left(10))
            .width(WIDTH)
            .style(style::floating),
    )
}
