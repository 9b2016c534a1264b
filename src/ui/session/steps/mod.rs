//! A session's newest steps, and which of them the person has opened.

mod finding;
mod findings;
mod folds;
mod list;
mod messages;
mod scrolling;
mod step_row;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use iced::Task;
use iced::widget::scrollable::Viewport;

use self::finding::Finding;
use self::folds::Run;
use self::scrolling::Scrolling;
use crate::hub::{Command, Findings, Hub, SessionCommand, SessionId, SessionView, Step};
use crate::markdown::Document;
use crate::store::conversation::{Conversation, kind};
use crate::ui::pictures::{Loaded, Picture, Pictures};
use crate::ui::{commands, markdown, tasks};

/// This many steps are held at first, and as many more each time that the person asks for earlier
/// ones, so that a long session costs no more than a short one.
const PAGE: u32 = 120;

pub struct Steps {
    session: SessionId,
    folder: PathBuf,
    conversation: Option<Conversation>,
    is_busy: bool,
    /// The oldest comes first.
    entries: Vec<Entry>,
    runs: Vec<Run>,
    most_entries: u32,
    /// What the person has opened or closed. All else is as [`Self::is_open_at_first`] says.
    toggled: HashMap<Section, bool>,
    /// The number of the reply that is being read aloud.
    speaking: Option<u32>,
    enlarged: Option<Picture>,
    pictures: Pictures,
    scrolling: Scrolling,
    finding: Option<Finding>,
}

/// A step, with what is worked out from it once so that drawing need not.
struct Entry {
    step: Step,
    findings: Option<Findings>,
    /// The file that the step saved.
    saved: Option<PathBuf>,
    /// The files of the person's message.
    attachments: Vec<PathBuf>,
    /// Only a reply has this.
    document: Option<Document>,
    /// A reply's text without its markup, which would part the words of a phrase.
    shown_words: String,
}

/// Something that opens and closes. Each is named by a step's number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Section {
    /// The fold that begins with this step.
    Fold(u32),
    Step(u32),
    /// What the agent got for its call.
    Answer(u32),
    /// All of a search's results, the end of a long answer, or a reply's sources.
    More(u32),
}

#[derive(Clone)]
pub enum Message {
    Received(Vec<Step>),
    ShowEarlier,
    BeginFinding,
    Find(String),
    FindEarlier,
    EndFinding,
    Scrolled(Viewport),
    Toggle(Section),
    Enlarge(Option<Picture>),
    PictureLoaded(Loaded),
    Text(markdown::Message),
    ToggleReadAloud(u32),
    Retry,
    TryAgain,
    /// The screen handles this itself.
    Edit(Box<Step>),
    Coloured(SessionId, u32, Document),
    OpenFile(PathBuf),
}

impl Entry {
    fn new(step: Step, folder: &Path) -> Self {
        let document = (step.tool == kind::REPLY).then(|| step.document());
        Self {
            attachments: step
                .attachments()
                .iter()
                .map(|file| folder.join(file))
                .collect(),
            findings: Findings::of(&step),
            saved: step.call_record().and_then(|call| call.saved),
            shown_words: document.as_ref().map(Document::words).unwrap_or_default(),
            document,
            step,
        }
    }

    fn is_running(&self) -> bool {
        self.step.outcome.is_none()
    }

    /// Lists the pictures that are needed to draw it.
    fn pictures(&self, is_open: bool) -> Vec<Picture> {
        let step = &self.step;
        let mut pictures = Vec::from_iter(
            self.attachments
                .iter()
                .filter_map(|file| messages::picture_for(file)),
        );
        if step.has_picture {
            pictures.push(Picture::Thumbnail(step.session, step.number));
        }
        if is_open && step.has_picture {
            pictures.push(Picture::Step(step.session, step.number));
        }
        if is_open && let Some(Findings::Media { items }) = &self.findings {
            let tiles = items.iter().flat_map(findings::tiles_of);
            pictures.extend(tiles.map(|tile| tile.picture));
        }
        if !self.is_running()
            && let Some(document) = &self.document
        {
            let sources = document.sources.iter();
            pictures.extend(sources.map(|source| Picture::Icon(source.address.clone())));
            pictures.extend(markdown::pictures_in(&document.blocks));
        }
        pictures
    }
}

impl Steps {
    pub fn new(session: SessionId) -> Self {
        Self {
            session,
            folder: PathBuf::new(),
            conversation: None,
            is_busy: false,
            entries: Vec::new(),
            runs: Vec::new(),
            most_entries: PAGE,
            toggled: HashMap::new(),
            speaking: None,
            enlarged: None,
            pictures: Pictures::default(),
            scrolling: Scrolling::default(),
            finding: None,
        }
    }

    /// `last` is the number of the session's last step.
    pub fn load(&self, hub: &Arc<Hub>, last: u32) -> Task<Message> {
        let session = self.session;
        let first = last.saturating_sub(self.most_entries) + 1;
        tasks::spawn(hub, |hub| async move {
            Message::Received(hub.steps(session, first..=u32::MAX).await)
        })
    }

    /// `speaking` names the reply, of any session, that is being read aloud.
    pub fn sync(
        &mut self,
        hub: &Arc<Hub>,
        session: &SessionView,
        speaking: Option<(SessionId, u32)>,
    ) -> Task<Message> {
        self.folder.clone_from(&session.record.folder);
        self.conversation.clone_from(&session.record.conversation);
        self.is_busy = session.is_busy;
        self.speaking = match speaking {
            Some((session, reply)) if session == self.session => Some(reply),
            _ => None,
        };

        // A call that was cut off by the end of its session never reports that it has ended.
        if !session.is_live && self.entries.iter().any(Entry::is_running) {
            self.entries.retain(|entry| !entry.is_running());
        }
        self.runs = folds::runs(&self.entries, self.conversation.as_ref());
        self.load_pictures(hub)
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Message> {
        match message {
            Message::Received(mut steps) => {
                let is_known = |step: &Step| {
                    self.entry(step.number)
                        .is_some_and(|entry| entry.step == *step)
                };
                steps.retain(|step| step.session == self.session && !is_known(step));
                Task::batch([
                    colour_code(hub, &steps),
                    self.receive(steps),
                    self.load_pictures(hub),
                ])
            }
            Message::Coloured(session, number, document) => {
                if session == self.session
                    && let Ok(index) = self.index_of(number)
                {
                    self.entries[index].document = Some(document);
                }
                Task::none()
            }
            Message::ShowEarlier => {
                self.most_entries += PAGE;
                self.load(hub, self.last_number())
            }
            Message::BeginFinding => self.begin_finding(hub),
            Message::Find(words) => self.find(words),
            Message::FindEarlier => self.find_earlier(),
            Message::EndFinding => self.end_finding(),
            Message::Scrolled(viewport) => self.scrolling.moved(viewport),
            Message::Toggle(section) => {
                self.toggled.insert(section, !self.is_open(section));
                Task::batch([self.scrolling.hold_for_a_fold(), self.load_pictures(hub)])
            }
            Message::Enlarge(picture) => {
                self.enlarged = picture;
                self.load_pictures(hub)
            }
            Message::PictureLoaded(loaded) => {
                self.pictures.store(loaded);
                Task::none()
            }
            Message::Text(message) => markdown::update(message, hub),
            Message::ToggleReadAloud(number) => {
                if self.speaking == Some(number) {
                    commands::send(hub, Command::StopSpeaking);
                } else if let Some(reply) = self.entry(number) {
                    commands::send(hub, Command::ReadAloud(reply.step.clone()));
                }
                Task::none()
            }
            Message::OpenFile(file) => {
                commands::open_file(hub, &file);
                Task::none()
            }
            Message::Retry => {
                commands::send(hub, Command::Session(self.session, SessionCommand::Retry));
                Task::none()
            }
            Message::TryAgain => {
                commands::send(
                    hub,
                    Command::Session(self.session, SessionCommand::TryAgain),
                );
                self.scroll_to_end()
            }
            Message::Edit(_) => Task::none(),
        }
    }

    /// Gives what Esc does to the list, if it has anything to close.
    pub fn on_escape(&self) -> Option<Message> {
        let close_picture = self.enlarged.as_ref().map(|_| Message::Enlarge(None));
        close_picture.or(self.finding.as_ref().map(|_| Message::EndFinding))
    }

    pub fn scroll_to_end<T>(&mut self) -> Task<T> {
        self.scrolling.go_to_end()
    }

    /// The newest step that is running, other than a reply that is being written.
    pub fn running(&self) -> Option<&Step> {
        let is_at_work = |entry: &&Entry| entry.is_running() && entry.step.tool != kind::REPLY;
        self.entries
            .iter()
            .rfind(is_at_work)
            .map(|entry| &entry.step)
    }

    fn receive(&mut self, steps: Vec<Step>) -> Task<Message> {
        let adds_earlier = match (steps.first(), self.entries.first()) {
            (Some(new), Some(first)) => new.number < first.step.number,
            _ => false,
        };

        for step in steps {
            self.insert(step);
        }
        let surplus = self
            .entries
            .len()
            .saturating_sub(self.most_entries as usize);
        self.entries.drain(..surplus);
        self.runs = folds::runs(&self.entries, self.conversation.as_ref());

        if adds_earlier {
            self.scrolling.hold_end()
        } else {
            self.scrolling.follow_if_at_end()
        }
    }

    fn insert(&mut self, step: Step) {
        let entry = Entry::new(step, &self.folder);
        match self.index_of(entry.step.number) {
            // The step may have ended while an older load was still under way.
            Ok(index) if entry.is_running() && !self.entries[index].is_running() => {}
            Ok(index) => self.entries[index] = entry,
            Err(index) => self.entries.insert(index, entry),
        }
    }

    /// The error is the index at which a step with this number belongs.
    fn index_of(&self, number: u32) -> Result<usize, usize> {
        self.entries
            .binary_search_by_key(&number, |entry| entry.step.number)
    }

    fn entry(&self, number: u32) -> Option<&Entry> {
        self.entries.get(self.index_of(number).ok()?)
    }

    fn last_number(&self) -> u32 {
        self.entries.last().map_or(0, |entry| entry.step.number)
    }

    fn is_open(&self, section: Section) -> bool {
        match self.toggled.get(&section) {
            Some(is_open) => *is_open,
            None => self.is_open_at_first(section),
        }
    }

    fn is_open_at_first(&self, section: Section) -> bool {
        match section {
            Section::Fold(_) => {
                let may_act = self.is_busy || self.conversation.is_none();
                let growing = self.runs.last().filter(|run| may_act && run.may_grow);
                growing.map(|run| self.fold_of(run)) == Some(section)
            }
            Section::Step(number) => self.entry(number).is_some_and(|entry| {
                let is_thinking = entry.step.tool == kind::THOUGHT && entry.is_running();
                let has_pictures = matches!(entry.findings, Some(Findings::Media { .. }));
                is_thinking
                    || has_pictures
                    || entry.step.tool == kind::PLAN
                    || self.answers_slash_command(number)
            }),
            Section::Answer(_) | Section::More(_) => false,
        }
    }

    /// The step after a message such as `/search otters` is the whole answer to it.
    fn answers_slash_command(&self, number: u32) -> bool {
        let Some(Entry { step: before, .. }) = self.entry(number.saturating_sub(1)) else {
            return false;
        };
        before.tool == kind::PERSON && before.details.as_str().starts_with('/')
    }

    fn fold_of(&self, run: &Run) -> Section {
        Section::Fold(self.entries[run.entries.start].step.number)
    }

    /// A run shows all of its entries, or none while it is folded.
    fn visible_entries(&self, run: &Run) -> &[Entry] {
        let is_folded = run.summary.is_some() && !self.is_open(self.fold_of(run));
        if is_folded {
            &[]
        } else {
            &self.entries[run.entries.clone()]
        }
    }

    fn load_pictures(&mut self, hub: &Arc<Hub>) -> Task<Message> {
        let mut wanted = HashSet::from_iter(self.enlarged.clone());
        for entry in self.runs.iter().flat_map(|run| self.visible_entries(run)) {
            let is_open = self.is_open(Section::Step(entry.step.number));
            wanted.extend(entry.pictures(is_open));
        }
        self.pictures
            .keep_only(wanted, hub)
            .map(Message::PictureLoaded)
    }
}

/// A reply shows plain until its colours come, since those take too long for the window's thread.
fn colour_code(hub: &Arc<Hub>, steps: &[Step]) -> Task<Message> {
    let has_code = |step: &&Step| {
        let text = step.details.as_str();
        step.tool == kind::REPLY
            && step.outcome.is_some()
            && (text.contains("```") || text.contains("~~~"))
    };
    Task::batch(steps.iter().filter(has_code).cloned().map(|step| {
        tasks::spawn_blocking(hub, move |_| {
            let mut document = step.document();
            document.colour_code();
            Message::Coloured(step.session, step.number, document)
        })
    }))
}
