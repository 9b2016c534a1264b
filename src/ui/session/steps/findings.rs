//! Draws what a search, a read or a look for pictures found.

use iced::widget::{Column, Row, column, container, image, row, text};
use iced::{Center, ContentFit, Element, Fill};

use super::Message;
use crate::hub::Findings;
use crate::markdown::site_of;
use crate::search::Hit;
use crate::search::media::Item;
use crate::ui::design::format::dotted;
use crate::ui::design::style::{self, DANGER, MUTED, TEXT, WARNING};
use crate::ui::design::widgets::{Button, Icon, button, icon, line, link, small, tag};
use crate::ui::markdown;
use crate::ui::pictures::{Picture, Pictures};

const RESULTS_SHOWN: usize = 8;

/// A picture, or the still of a video, that was found.
pub struct Tile<'a> {
    pub picture: Picture,
    symbol: Icon,
    label: &'a str,
    /// The address of the page that it is from.
    page: &'a str,
}

/// With `show_all`, a long list is cut short and gets a link that sends this message.
pub fn view<'a>(
    findings: &'a Findings,
    pictures: &Pictures,
    show_all: Option<Message>,
) -> Element<'a, Message> {
    match findings {
        Findings::Search {
            filters,
            provider,
            notes,
            results,
        } => {
            let tags = std::iter::once(provider)
                .chain(filters)
                .map(|label| tag(label, MUTED).into());
            let notes = notes
                .iter()
                .map(|note| small(note).style(style::toned(WARNING)).into());
            let heading = column![row(tags).spacing(4).wrap(), column(notes)];
            with_results(heading, results, show_all).spacing(4).into()
        }
        Findings::Read { address, asked, .. } => {
            let asked = (!asked.is_empty()).then(|| small(asked));
            column![link(address).on_press(open(address)), asked]
                .spacing(2)
                .into()
        }
        Findings::Media { items } => media(items, pictures),
        Findings::Message { .. } | Findings::Reply { .. } => column![].into(),
    }
}

pub fn tiles_of(item: &Item) -> Vec<Tile<'_>> {
    let mut tiles = Vec::new();
    if let Some(picture) = &item.picture {
        tiles.push(Tile {
            picture: Picture::Web(picture.address.clone()),
            symbol: Icon::Image,
            label: &item.name,
            page: &picture.page,
        });
    }
    if let Some((address, title)) = &item.video {
        tiles.push(Tile {
            picture: Picture::Web(item.video_still().unwrap_or_default()),
            symbol: Icon::Play,
            label: title,
            page: address,
        });
    }
    tiles
}

fn with_results<'a>(
    heading: Column<'a, Message>,
    results: &'a [Hit],
    show_all: Option<Message>,
) -> Column<'a, Message> {
    let list = |hits: &'a [Hit]| column((1..).zip(hits).map(|(number, hit)| result(number, hit)));
    match show_all {
        Some(show_all) if results.len() > RESULTS_SHOWN => {
            let rest = link(format!("Show all {}", results.len())).on_press(show_all);
            heading.push(list(&results[..RESULTS_SHOWN])).push(rest)
        }
        _ => heading.push(list(results)),
    }
}

fn result(number: usize, hit: &Hit) -> Element<'_, Message> {
    let is_pdf = hit.kind == "pdf";
    let title = row![
        line(&hit.title).strong(),
        is_pdf.then(|| tag("PDF", DANGER))
    ];
    let mut facts = vec![site_of(&hit.url)];
    facts.extend(hit.date.clone());
    if !is_pdf {
        facts.push(hit.kind.clone());
    }
    let snippet = hit.answer.as_ref().unwrap_or(&hit.snippet);
    let snippet = (!snippet.is_empty()).then(|| small(snippet).style(style::toned(TEXT)));

    let number = text(number).width(22).style(style::toned(MUTED));
    let lines = column![title.spacing(8), line(dotted(facts)).small(), snippet].spacing(2);
    button(row![number, lines].spacing(4))
        .padding(6)
        .style(style::quiet_button(false))
        .on_press(open(&hit.url))
        .into()
}

/// The things for which nothing was found come last.
fn media<'a>(items: &[Item], pictures: &Pictures) -> Element<'a, Message> {
    let mut tiles = Row::new().spacing(4);
    for tile in items.iter().flat_map(tiles_of) {
        let handle = pictures.get(&tile.picture);
        let button = tile_button(handle, tile.symbol, tile.label, &site_of(tile.page));
        tiles = tiles.push(button.on_press(open(tile.page)));
    }
    for item in items.iter().filter(|item| tiles_of(item).is_empty()) {
        tiles = tiles.push(tile_button(
            None,
            Icon::ImageOff,
            &item.name,
            "None was found",
        ));
    }
    tiles.wrap().into()
}

fn tile_button<'a>(
    handle: Option<&image::Handle>,
    symbol: Icon,
    label: &str,
    source: &str,
) -> Button<'a, Message> {
    let picture: Element<'_, Message> = match handle {
        Some(handle) => image(handle).content_fit(ContentFit::Contain).into(),
        None => icon(symbol).size(24).style(style::toned(MUTED)).into(),
    };
    let picture = container(picture)
        .center_x(Fill)
        .center_y(104)
        .style(style::inset);
    let source = row![
        icon(symbol).size(12).style(style::toned(MUTED)),
        line(source).small()
    ];
    let content = column![picture, line(label), source.spacing(4).align_y(Center)];
    button(content.spacing(2))
        .width(164)
        .padding(4)
        .style(style::quiet_button(false))
}

fn open(address: &str) -> Message {
    Message::Text(markdown::Message::Open(address.into()))
}
