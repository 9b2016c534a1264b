//! Settings → Profiles → Bring from Chrome: connect, tick sites, and see what came.

mod view;

use std::collections::BTreeSet;
use std::sync::Arc;

use iced::Task;
use iced::widget::operation::focus;
use url::Url;

use crate::browser::sign_ins::{self, Copied, OwnBrowser, Source};
use crate::guard::sites::registered_domain;
use crate::hub::{
    BrowserCommand, BrowserId, Command, Hub, ProfileCommand, Response, SessionCommand,
};
use crate::store::profiles::Profile;
use crate::ui::commands;

/// A person who has no profile yet gets one of this name.
const FIRST_PROFILE: &str = "My sign-ins";
const FILTER_FIELD: &str = "find a site";

/// Leaving it ends the connection, which only its stage holds.
pub struct Bringing {
    sources: Vec<Source>,
    source: Option<Source>,
    profiles: Vec<Profile>,
    /// This is `None` only while there is no profile.
    profile: Option<Profile>,
    handover: Option<Handover>,
    ticked: BTreeSet<String>,
    filter: String,
    stage: Stage,
    error: Option<String>,
}

/// The page that an agent waits at for a sign-in.
#[derive(Clone)]
pub struct Handover {
    pub browser: BrowserId,
    pub address: String,
}

enum Stage {
    Guide,
    Connecting,
    Choosing(Arc<OwnBrowser>),
    Copying,
    Done(Vec<Copied>),
}

#[derive(Clone)]
pub enum Message {
    ChooseSource(Source),
    ChooseProfile(String),
    CopyAddress(&'static str),
    Connect,
    Connected(Arc<OwnBrowser>),
    FilterEdited(String),
    Tick(String, bool),
    Bring,
    Brought(Vec<Copied>),
    Failed(String),
    /// Opens the hand-over's page in the profile, with the person driving.
    GoOn,
    /// The page around this handles it, and the next one.
    WentOn(BrowserId),
    Close,
}

impl Bringing {
    /// The sites that were brought before start out ticked, which refreshes them.
    pub fn for_profile(profile: Profile) -> Self {
        let sources = sign_ins::sources();
        let last = profile.brought.iter().max_by_key(|brought| brought.at);
        let used = sources
            .iter()
            .find(|source| last.is_some_and(|last| last.from == source.name));
        Self {
            source: used.or(sources.first()).cloned(),
            ticked: profile
                .brought
                .iter()
                .map(|brought| brought.site.clone())
                .collect(),
            profile: Some(profile),
            ..Self::with_sources(sources)
        }
    }

    pub fn for_first_profile() -> Self {
        Self::with_sources(sign_ins::sources())
    }

    pub fn for_handover(hub: &Hub, handover: Handover) -> Self {
        let profiles = hub.profiles.list();
        let own = hub.profile_of(&handover.browser).map(|own| own.folder);
        let in_use = profiles
            .iter()
            .find(|profile| Some(&profile.folder) == own.as_ref());
        let address = Url::parse(&handover.address).ok();
        let site = address.as_ref().and_then(registered_domain);
        Self {
            profile: in_use.or(profiles.first()).cloned(),
            ticked: site.map(String::from).into_iter().collect(),
            profiles,
            handover: Some(handover),
            ..Self::with_sources(sign_ins::sources())
        }
    }

    fn with_sources(sources: Vec<Source>) -> Self {
        Self {
            source: sources.first().cloned(),
            sources,
            profiles: Vec::new(),
            profile: None,
            handover: None,
            ticked: BTreeSet::new(),
            filter: String::new(),
            stage: Stage::Guide,
            error: None,
        }
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Message> {
        match message {
            Message::ChooseSource(source) => self.source = Some(source),
            Message::ChooseProfile(name) => {
                self.profile = self.profiles.iter().find(|it| it.name == name).cloned();
            }
            Message::CopyAddress(address) => return iced::clipboard::write(address.into()),
            Message::Connect => {
                if let Some(source) = self.source.clone() {
                    return self.send(hub, ProfileCommand::Connect(source), Stage::Connecting);
                }
            }
            Message::Connected(browser) => {
                self.ticked.retain(|site| browser.sites.contains(site));
                self.stage = Stage::Choosing(browser);
                return focus(FILTER_FIELD);
            }
            Message::FilterEdited(filter) => self.filter = filter,
            Message::Tick(site, true) => drop(self.ticked.insert(site)),
            Message::Tick(site, false) => drop(self.ticked.remove(&site)),
            Message::Bring => return self.bring(hub),
            Message::Brought(copied) => self.stage = Stage::Done(copied),
            Message::Failed(cause) => {
                self.error = Some(cause);
                if !matches!(self.stage, Stage::Done(_)) {
                    self.stage = Stage::Guide;
                }
            }
            Message::GoOn => return self.go_on(hub),
            Message::WentOn(_) | Message::Close => {}
        }
        Task::none()
    }

    fn bring(&mut self, hub: &Arc<Hub>) -> Task<Message> {
        if self.profile.is_none() {
            let create = ProfileCommand::Create(FIRST_PROFILE.into());
            match commands::execute(hub, Command::Profile(create)) {
                Ok(Response::Profile(profile)) => self.profile = Some(profile),
                Ok(_) => {}
                Err(error) => self.error = Some(commands::for_person(error)),
            }
        }
        let (Stage::Choosing(from), Some(profile)) = (&self.stage, &self.profile) else {
            return Task::none();
        };
        let command = ProfileCommand::Bring {
            from: from.clone(),
            sites: self.ticked.iter().cloned().collect(),
            into: profile.clone(),
        };
        self.send(hub, command, Stage::Copying)
    }

    fn send(&mut self, hub: &Arc<Hub>, command: ProfileCommand, meanwhile: Stage) -> Task<Message> {
        let response = commands::execute(hub, Command::Profile(command));
        if response.is_ok() {
            self.stage = meanwhile;
            self.error = None;
        }
        commands::when_finished(response).then(|ended| match ended {
            Ok(Response::Connected(browser)) => Task::done(Message::Connected(browser)),
            Ok(Response::Brought(copied)) => Task::done(Message::Brought(copied)),
            Ok(_) => Task::none(),
            Err(cause) => Task::done(Message::Failed(cause)),
        })
    }

    /// The person drives, so that they see whether the site knows them before they press Done.
    fn go_on(&self, hub: &Arc<Hub>) -> Task<Message> {
        let Some(Handover { browser, address }) = self.handover.clone() else {
            return Task::none();
        };
        let take_over = BrowserCommand::TakeOver(None);
        let use_profile = SessionCommand::UseProfile(self.profile.clone());
        let steps = vec![
            Command::Browser(browser.clone(), take_over),
            Command::Session(browser.session, use_profile),
            Command::Browser(browser.clone(), BrowserCommand::GoTo(address)),
        ];
        commands::request_in_turn(hub, steps).map(move |ended| match ended {
            Ok(()) => Message::WentOn(browser.clone()),
            Err(cause) => Message::Failed(cause),
        })
    }
}
