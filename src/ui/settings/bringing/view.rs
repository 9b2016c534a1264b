//! Draws each stage of bringing sign-ins.

use iced::widget::{Column, column, container, row, space};
use iced::{Center, Element, Fill, Shrink};

use super::{Bringing, FILTER_FIELD, FIRST_PROFILE, Message, Stage};
use crate::browser::sign_ins::{Copied, OwnBrowser, Source};
use crate::ui::design::format::{counted, dotted};
use crate::ui::design::style::{ACCENT, DANGER};
use crate::ui::design::theme::LARGE;
use crate::ui::design::widgets::{
    Icon, Segment, banner, code, field, group, labelled, main_button, picker, plain_button, prose,
    segments, slim_scroller, small, strong, tick_box,
};

/// A browser knows thousands of sites, and the filter finds the rest.
const MOST_LISTED: usize = 200;

impl Bringing {
    pub fn view(&self) -> Element<'_, Message> {
        let name = self.source.as_ref().map_or("Chrome", |source| source.name);
        let body = match (&self.stage, &self.source) {
            (_, None) => column![
                prose("No Chrome, Edge or Chromium has been used on this computer."),
                plain_button("Back").on_press(Message::Close)
            ],
            (Stage::Guide | Stage::Connecting, Some(source)) => self.guide(source),
            (Stage::Choosing(browser), _) => self.choice(browser),
            (Stage::Copying, _) => column![prose("Copying…")],
            (Stage::Done(copied), Some(source)) => self.result(copied, source),
        };
        let error = self.error.as_deref();
        let error = error.map(|error| banner(Icon::CircleAlert, DANGER, error, None));
        let title = strong(format!("Bring sign-ins from {name}")).size(LARGE);
        column![title, error, body.spacing(12)].spacing(12).into()
    }

    fn guide<'a>(&'a self, source: &'a Source) -> Column<'a, Message> {
        let (name, address) = (source.name, source.switch_address());
        let sources = self.sources.iter().map(|other| Segment {
            label: other.name,
            is_chosen: other == source,
            on_press: Message::ChooseSource(other.clone()),
        });
        let browser = (self.sources.len() > 1).then(|| labelled("From", "", segments(sources)));
        let connect = match self.stage {
            Stage::Guide => main_button("Connect").on_press(Message::Connect),
            _ => main_button("Waiting for Allow…"),
        };
        let steps = [
            column![
                prose(format!("1. Paste this address into {name}.")),
                row![
                    code(address),
                    plain_button("Copy").on_press(Message::CopyAddress(address))
                ]
                .spacing(8)
                .align_y(Center)
            ]
            .spacing(8)
            .into(),
            prose("2. Tick “Allow remote debugging for this browser instance” there.").into(),
            labelled(
                format!("3. Connect, and press Allow when {name} asks."),
                "",
                connect,
            ),
        ];
        column![
            small(format!(
                "Errand copies the cookies and storage of the sites that you tick, and then \
                 disconnects. It never uses your tabs, and changes nothing in {name}."
            )),
            group(
                "",
                browser.into_iter().chain([self.destination()]).chain(steps)
            ),
            plain_button("Cancel").on_press(Message::Close)
        ]
    }

    fn destination(&self) -> Element<'_, Message> {
        let name = self.profile.as_ref().map(|profile| profile.name.clone());
        let choice = if self.profiles.len() > 1 {
            let names = self.profiles.iter().map(|profile| profile.name.clone());
            picker("Profile", names.collect(), name, Message::ChooseProfile)
        } else {
            prose(name.unwrap_or_else(|| format!("{FIRST_PROFILE} (new)"))).into()
        };
        labelled("Into the profile", "", choice)
    }

    fn choice<'a>(&'a self, browser: &'a OwnBrowser) -> Column<'a, Message> {
        let typed = self.filter.trim().to_lowercase();
        // A pasted address contains its site.
        let fits = |site: &&String| site.contains(&typed) || typed.contains(site.as_str());
        let found: Vec<_> = browser.sites.iter().filter(fits).collect();
        let (listed, more) = found.split_at(found.len().min(MOST_LISTED));
        let boxes = listed.iter().map(|&site| {
            tick_box(site, self.ticked.contains(site), |is_ticked| {
                Message::Tick(site.clone(), is_ticked)
            })
        });
        let remark = match (listed.len(), more.len()) {
            (0, _) => {
                Some("No site fits. One without cookies is listed only while it has a tab.".into())
            }
            (_, 0) => None,
            (_, more) => Some(format!("Type to find {} more.", counted(more, "site"))),
        };
        let list = column(boxes).push(remark.map(small)).spacing(8).width(Fill);
        let list = container(slim_scroller(list).height(Shrink)).max_height(280);
        let filter = field("Find a site", &self.filter)
            .id(FILTER_FIELD)
            .on_input(Message::FilterEdited);

        let ticked = Vec::from_iter(self.ticked.iter().map(String::as_str)).join(", ");
        let bring =
            main_button("Bring").on_press_maybe((!ticked.is_empty()).then_some(Message::Bring));
        let cancel = plain_button("Cancel").on_press(Message::Close);
        column![
            small(
                "An agent that you let use the profile acts as you on these sites. \
                 Some sites tie a sign-in to one browser, and will ask you to log in anyway."
            ),
            group("", [filter.into(), list.into()]),
            row![bring, cancel, small(ticked).width(Fill)]
                .spacing(8)
                .align_y(Center)
        ]
    }

    fn result<'a>(&'a self, copied: &'a [Copied], source: &Source) -> Column<'a, Message> {
        let (name, address) = (source.name, source.switch_address());
        let copy = plain_button("Copy address").on_press(Message::CopyAddress(address));
        let reminder = format!(
            "Errand has disconnected. Switch remote debugging off in {name} now, at {address}"
        );
        let sites = copied
            .iter()
            .map(|site| labelled(&site.site, summary(site), space()));
        let next = match self.handover {
            Some(_) => row![
                main_button("Open the page in this profile").on_press(Message::GoOn),
                plain_button("Close").on_press(Message::Close)
            ],
            None => row![main_button("Done").on_press(Message::Close)],
        };
        column![
            banner(Icon::ShieldAlert, ACCENT, reminder, Some(copy.into())),
            group("Copied into the profile", sites),
            small("Some sites tie a sign-in to one browser, and will ask you to log in anyway."),
            next.spacing(8)
        ]
    }
}

fn summary(copied: &Copied) -> String {
    let storage = (!copied.origins.is_empty()).then(|| "its storage".into());
    let left_out = (copied.left_out > 0)
        .then(|| format!("{} could not be copied", counted(copied.left_out, "item")));
    dotted(
        [Some(counted(copied.cookies, "cookie")), storage, left_out]
            .into_iter()
            .flatten(),
    )
}
