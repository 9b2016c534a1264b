//! What one session may reach: its local addresses and its own lists of sites.

use std::collections::HashMap;
use std::sync::Arc;

use iced::Element;
use iced::widget::column;

use crate::guard::address::Endpoint;
use crate::guard::sites::{Lists, Site};
use crate::hub::{Command, Hub, SessionCommand, SessionView};
use crate::ui::commands::{self, for_person};
use crate::ui::design::widgets::{Chip, chips, error_text, field, group, labelled, small};

pub const FIRST_FIELD: &str = "only";

#[derive(Default)]
pub struct Access {
    /// What is being typed for each list.
    drafts: HashMap<List, String>,
    error: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum List {
    Only,
    Never,
}

#[derive(Clone)]
pub enum Message {
    Disallow(Endpoint),
    Edited(List, String),
    Add(List),
    Remove(List, Site),
}

impl List {
    fn within(self, lists: &mut Lists) -> &mut Vec<Site> {
        match self {
            Self::Only => &mut lists.only,
            Self::Never => &mut lists.never,
        }
    }

    fn field_id(self) -> &'static str {
        match self {
            Self::Only => FIRST_FIELD,
            Self::Never => "never",
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Only => "Only these sites",
            Self::Never => "Never these sites",
        }
    }

    fn meaning(self) -> &'static str {
        match self {
            Self::Only => "With none listed, any site opens.",
            Self::Never => "Nothing loads from them.",
        }
    }
}

impl Access {
    pub fn update(&mut self, message: Message, hub: &Arc<Hub>, session: &SessionView) {
        let send = |command| commands::send(hub, Command::Session(session.record.id, command));
        let mut lists = session.sites.clone();
        self.error = None;
        match message {
            Message::Disallow(endpoint) => send(SessionCommand::DisallowAddress(endpoint)),
            Message::Edited(list, draft) => {
                self.drafts.insert(list, draft);
            }
            Message::Remove(list, site) => {
                list.within(&mut lists).retain(|other| *other != site);
                send(SessionCommand::SetSites(lists));
            }
            Message::Add(list) => match self.draft(list).parse::<Site>() {
                Ok(site) => {
                    let sites = list.within(&mut lists);
                    sites.retain(|other| *other != site);
                    sites.push(site);
                    self.drafts.remove(&list);
                    send(SessionCommand::SetSites(lists));
                }
                Err(error) => self.error = Some(format!("{}.", for_person(error))),
            },
        }
    }

    fn draft(&self, list: List) -> &str {
        self.drafts.get(&list).map_or("", String::as_str)
    }

    pub fn view<'a>(&'a self, session: &SessionView) -> Element<'a, Message> {
        let lists = [
            self.site_list(List::Only, &session.sites.only),
            self.site_list(List::Never, &session.sites.never),
        ];
        column![
            group(
                "Local addresses that you allowed",
                [local_addresses(&session.allowed)]
            ),
            group("Sites", lists),
            self.error.as_deref().map(error_text),
            small("These hold for this session, on top of the lists in Settings."),
        ]
        .spacing(16)
        .padding(12)
        .into()
    }

    fn site_list<'a>(&self, list: List, sites: &[Site]) -> Element<'a, Message> {
        let field = field("example.org", self.draft(list))
            .id(list.field_id())
            .width(200)
            .on_input(move |draft| Message::Edited(list, draft))
            .on_submit(Message::Add(list));
        let chip = |site: &Site| Chip {
            label: site.to_string(),
            on_remove: Message::Remove(list, site.clone()),
        };
        let entries = (!sites.is_empty()).then(|| chips(sites.iter().map(chip)));
        column![labelled(list.name(), list.meaning(), field), entries]
            .spacing(8)
            .into()
    }
}

fn local_addresses<'a>(allowed: &[Endpoint]) -> Element<'a, Message> {
    if allowed.is_empty() {
        return small("None. The agent asks when it needs one.").into();
    }
    chips(allowed.iter().map(|endpoint| Chip {
        label: endpoint.to_string(),
        on_remove: Message::Disallow(endpoint.clone()),
    }))
}
