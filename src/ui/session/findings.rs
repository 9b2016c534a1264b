//! Draws what a search, a read or a look for pictures found.

use iced::widget::{button, column, container, image, row, text};
use iced::{Center, ContentFit, Element, Fill};

use super::steps::Message;
use crate::hub::Findings;
use crate::markdown::site_of;
use crate::search::Hit;
use crate::search::media::Item;
use crate::ui::line::line;
use crate::ui::markdown;
use crate::ui::pictures::{Picture, Pictures};
use crate::ui::style::{self, DANGER, MUTED, WARNING};
use crate::ui::widgets::{Icon, dotted, icon, link, small, tag};

const RESULTS_SHOWN: usize = 8;

/// With `show_all`, a long list is cut short and offers that.
pub fn view<'a>(
    findings: &'a Findings,
    pictures: &'a Pictures,
    show_all: Option<Message>,
) -> Element<'a, Message> {
    match findings {
        Findings::Search {
            filters,
            provider,
            notes,
            results,
        } => {
            let tags = row([tag(provider, MUTED).into()])
                .extend(filters.iter().map(|filter| tag(filter, MUTED).into()))
                .spacing(4)
                .wrap();
            let notes = column(
                notes
                    .iter()
                    .map(|note| small(note).style(style::toned(WARNING)).into()),
            );
            let show_all = show_all.filter(|_| results.len() > RESULTS_SHOWN);
            let listed = (1..)
                .zip(results)
                .take(if show_all.is_some() {
                    RESULTS_SHOWN
                } else {
                    results.len()
                })
                .map(result);
            let rest = show_all
                .map(|message| link(format!("Show all {}", results.len())).on_press(message));
            column![tags, notes, column(listed), rest].spacing(4).into()
        }
        Findings::Read { address, asked, .. } => column![
            link(address).on_press(open(address)),
            (!asked.is_empty()).then(|| small(asked))
        ]
        .spacing(2)
        .into(),
        Findings::Media { items } => {
            let missing = items
                .iter()
                .filter(|item| pictures_of(item).next().is_none())
                .map(|item| tile(None, Icon::ImageOff, &item.name, None));
            let found = items
                .iter()
                .flat_map(pictures_of)
                .map(|(picture, symbol, label, page)| {
                    tile(pictures.get(&picture), symbol, label, Some(page))
                });
            row(found.chain(missing)).spacing(4).wrap().into()
        }
        Findings::Reply { .. } => column![].into(),
    }
}

/// Each with its symbol, its label and the page that it is from.
pub fn pictures_of(item: &Item) -> impl Iterator<Item = (Picture, Icon, &str, &str)> {
    let picture = item.picture.as_ref().map(|picture| {
        (
            Picture::Web(picture.address.clone()),
            Icon::Image,
            &*item.name,
            &*picture.page,
        )
    });
    let video = item.video.as_ref().map(|(address, title)| {
        (
            Picture::Web(item.video_still().unwrap_or_default()),
            Icon::Play,
            &**title,
            &**address,
        )
    });
    picture.into_iter().chain(video)
}

fn result((number, hit): (usize, &Hit)) -> Element<'_, Message> {
    let is_pdf = hit.kind == "pdf";
    let facts = dotted([
        site_of(&hit.url),
        hit.date.clone().unwrap_or_default(),
        if is_pdf {
            String::new()
        } else {
            hit.kind.clone()
        },
    ]);
    let snippet = Some(hit.answer.as_ref().unwrap_or(&hit.snippet))
        .filter(|words| !words.is_empty())
        .map(|words| small(words).style(style::toned(style::TEXT)));
    let lines = column![
        row![
            line(&hit.title).strong(),
            is_pdf.then(|| tag("PDF", DANGER))
        ]
        .spacing(8),
        line(facts).small(),
        snippet
    ]
    .spacing(2);
    let parts = row![text(number).width(22).style(style::toned(MUTED)), lines].spacing(4);
    button(parts)
        .padding(6)
        .style(style::quiet_button(false))
        .on_press(open(&hit.url))
        .into()
}

fn tile<'a>(
    handle: Option<&image::Handle>,
    symbol: Icon,
    label: &str,
    page: Option<&str>,
) -> Element<'a, Message> {
    let picture: Element<'_, Message> = match handle {
        Some(handle) => image(handle).content_fit(ContentFit::Contain).into(),
        None => icon(symbol).size(24).style(style::toned(MUTED)).into(),
    };
    let source = row![
        icon(symbol).size(12).style(style::toned(MUTED)),
        line(page.map_or("None was found".into(), site_of)).small()
    ]
    .spacing(4)
    .align_y(Center);
    let parts = column![
        container(picture)
            .center_x(Fill)
            .center_y(104)
            .style(style::inset),
        line(label),
        source
    ]
    .spacing(2);
    button(parts)
        .width(164)
        .padding(4)
        .style(style::quiet_button(false))
        .on_press_maybe(page.map(open))
        .into()
}

fn open(address: &str) -> Message {
    Message::Text(markdown::Message::Open(address.into()))
}
