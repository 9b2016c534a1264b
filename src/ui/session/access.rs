//! What one session may reach: its local addresses and its own lists of sites.

use iced::Element;
use iced::widget::column;

use crate::guard::address::Endpoint;
use crate::guard::sites::Site;
use crate::hub::{Hub, SessionView};
use crate::ui::style::{self, DANGER};
use crate::ui::widgets::{chips, field, group, labelled, small};

#[derive(Default)]
pub struct Access {
    /// For the list of only sites, and that of never sites.
    drafts: [String; 2],
    mistake: Option<String>,
}

#[derive(Clone)]
pub enum Message {
    Disallow(Endpoint),
    Edited(usize, String),
    Add(usize),
    Remove(usize, Site),
}

impl Access {
    pub fn update(&mut self, message: Message, hub: &Hub, session: &SessionView) {
        let mut sites = session.sites.clone();
        let lists = [&mut sites.only, &mut sites.never];
        self.mistake = None;
        match message {
            Message::Disallow(endpoint) => {
                return hub.remove_allowance(session.record.id, &endpoint);
            }
            Message::Edited(list, draft) => return self.drafts[list] = draft,
            Message::Remove(list, site) => lists[list].retain(|other| *other != site),
            Message::Add(list) => match self.drafts[list].parse::<Site>() {
                Ok(site) => {
                    lists[list].retain(|other| *other != site);
                    lists[list].push(site);
                    self.drafts[list].clear();
                }
                Err(mistake) => return self.mistake = Some(format!("{mistake}.")),
            },
        }
        hub.set_sites(session.record.id, sites);
    }

    pub fn view<'a>(&'a self, session: &'a SessionView) -> Element<'a, Message> {
        let allowed = match &session.allowed[..] {
            [] => small("None. The agent asks when it needs one.").into(),
            allowed => chips(
                allowed
                    .iter()
                    .map(|endpoint| (endpoint.to_string(), Message::Disallow(endpoint.clone()))),
            ),
        };
        let list = |list: usize, name: &'static str, meaning: &str, sites: &[Site]| {
            let entry = field("example.org", &self.drafts[list])
                .id(["only", "never"][list])
                .width(200)
                .on_input(move |draft| Message::Edited(list, draft))
                .on_submit(Message::Add(list));
            let entries = (!sites.is_empty()).then(|| {
                chips(
                    sites
                        .iter()
                        .map(|site| (site.to_string(), Message::Remove(list, site.clone()))),
                )
            });
            column![labelled(name, meaning, entry), entries]
                .spacing(8)
                .into()
        };
        let sites = [
            list(
                0,
                "Only these sites",
                "With none listed, any site opens.",
                &session.sites.only,
            ),
            list(
                1,
                "Never these sites",
                "Nothing loads from them.",
                &session.sites.never,
            ),
        ];
        let mistake = self
            .mistake
            .as_deref()
            .map(|mistake| small(mistake).style(style::toned(DANGER)));
        let note = small("These hold for this session, on top of the lists in Settings.");
        column![
            group("Local addresses that you allowed", [allowed]),
            group("Sites", sites),
            mistake,
            note
        ]
        .spacing(16)
        .padding(12)
        .into()
    }
}
