//! A session's newest steps, and which of them the person has opened.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use iced::Task;

use super::folds::{self, Part};
use super::scrolling::Scrolling;
use crate::hub::{Findings, Hub, SessionId, SessionView, Step};
use crate::markdown::Document;
use crate::store::conversation::kind;
use crate::store::history::Status;
use crate::ui::pictures::{Loaded, Picture, Pictures};
use crate::ui::{markdown, on_hub};

/// How many are held at first, and added each time, so that a long session costs no more than a short one.
const PAGE: u32 = 120;

pub struct Steps {
    pub(super) session: SessionId,
    is_conversation: bool,
    /// In order.
    pub(super) entries: Vec<Entry>,
    pub(super) parts: Vec<Part>,
    wanted: u32,
    /// What the person has opened or closed. All else is as [`Self::is_open`] finds best.
    toggled: HashMap<Opening, bool>,
    /// The last fold is open while the agent may add to it.
    is_at_work: bool,
    pub(super) speaking: Option<u32>,
    pub(super) large: Option<Picture>,
    pub(super) pictures: Pictures,
    pub(super) scrolling: Scrolling,
}

pub struct Entry {
    pub step: Step,
    pub findings: Option<Findings>,
    /// A reply's.
    pub document: Option<Document>,
}

/// Each is named by a step's number, and a fold by that of its first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Opening {
    Fold(u32),
    Step(u32),
    /// All of a search's results, a long answer's end, or a reply's sources.
    More(u32),
}

#[derive(Clone)]
pub enum Message {
    Heard(Vec<Step>),
    ShowEarlier,
    Scrolled(iced::widget::scrollable::Viewport),
    Toggle(Opening),
    Enlarge(Option<Picture>),
    Loaded(Loaded),
    Text(markdown::Message),
    ReadAloud(u32),
    Retry,
}

impl Steps {
    pub fn new(session: SessionId, is_conversation: bool) -> Self {
        let (entries, parts, toggled, is_at_work, speaking, large, pictures, scrolling) =
            Default::default();
        Self {
            session,
            is_conversation,
            entries,
            parts,
            wanted: PAGE,
            toggled,
            is_at_work,
            speaking,
            large,
            pictures,
            scrolling,
        }
    }

    /// `last` is the number of the session's last step.
    pub fn load(&self, hub: &Arc<Hub>, last: u32) -> Task<Message> {
        let (session, first) = (self.session, last.saturating_sub(self.wanted) + 1);
        on_hub(hub, |hub| async move {
            Message::Heard(hub.steps(session, first..=u32::MAX).await)
        })
    }

    pub fn follow(
        &mut self,
        hub: &Arc<Hub>,
        view: &SessionView,
        speaking: Option<(SessionId, u32)>,
    ) -> Task<Message> {
        self.is_at_work = view.is_busy || !self.is_conversation;
        self.speaking = speaking
            .filter(|(session, _)| *session == self.session)
            .map(|(_, step)| step);
        // A call that its session's end cut off never reports.
        if !view.is_live
            && self
                .entries
                .extract_if(.., |entry| entry.step.status == Status::Running)
                .count()
                > 0
        {
            self.parts = folds::of(&self.entries, self.is_conversation);
        }
        self.load_pictures(hub)
    }

    pub fn update(&mut self, message: Message, hub: &Arc<Hub>) -> Task<Message> {
        match message {
            Message::Heard(steps) => {
                let first = self.entries.first().map(|entry| entry.step.number);
                let adds_earlier = steps.first().zip(first).is_some_and(|(step, first)| {
                    step.session == self.session && step.number < first
                });
                steps.into_iter().for_each(|step| self.hear(step));
                self.entries
                    .drain(..self.entries.len().saturating_sub(self.wanted as usize));
                self.parts = folds::of(&self.entries, self.is_conversation);
                return Task::batch([
                    if adds_earlier {
                        self.scrolling.hold_end()
                    } else {
                        self.scrolling.follow_if_at_end()
                    },
                    self.load_pictures(hub),
                ]);
            }
            Message::ShowEarlier => {
                self.wanted += PAGE;
                return self.load(hub, self.last());
            }
            Message::Scrolled(viewport) => return self.scrolling.moved(viewport),
            Message::Toggle(opening) => {
                self.toggled.insert(opening, !self.is_open(opening));
                return Task::batch([self.scrolling.hold_for_a_fold(), self.load_pictures(hub)]);
            }
            Message::Enlarge(picture) => self.large = picture,
            Message::Loaded(loaded) => {
                self.pictures.take_in(loaded);
                return Task::none();
            }
            Message::Text(message) => return message.carry_out(hub),
            Message::ReadAloud(number) if self.speaking == Some(number) => hub.stop_speaking(),
            Message::ReadAloud(number) => {
                let spoken = self
                    .entry(number)
                    .map_or(Ok(()), |entry| hub.read_aloud(&entry.step));
                spoken.unwrap_or_else(|cause| hub.notify(cause.to_string()));
            }
            Message::Retry => hub
                .retry(self.session)
                .unwrap_or_else(|cause| hub.notify(cause.to_string())),
        }
        self.load_pictures(hub)
    }

    fn hear(&mut self, step: Step) {
        let place = self
            .entries
            .binary_search_by_key(&step.number, |known| known.step.number);
        let entry = |step: Step| Entry {
            findings: Findings::of(&step),
            document: (step.tool == kind::REPLY).then(|| step.document()),
            step,
        };
        match place {
            _ if step.session != self.session => {}
            // A load may be older than an event that came while it was on its way.
            Ok(place)
                if step.status == Status::Running
                    && self.entries[place].step.status != Status::Running => {}
            Ok(place) => self.entries[place] = entry(step),
            Err(place) => self.entries.insert(place, entry(step)),
        }
    }

    fn entry(&self, number: u32) -> Option<&Entry> {
        self.entries.get(
            self.entries
                .binary_search_by_key(&number, |entry| entry.step.number)
                .ok()?,
        )
    }

    fn last(&self) -> u32 {
        self.entries.last().map_or(0, |entry| entry.step.number)
    }

    pub fn has_earlier(&self) -> bool {
        self.last() > self.wanted
    }

    pub fn running(&self) -> Option<&Step> {
        self.entries
            .iter()
            .map(|entry| &entry.step)
            .rfind(|step| step.status == Status::Running && step.tool != kind::REPLY)
    }

    pub fn is_open(&self, opening: Opening) -> bool {
        self.toggled
            .get(&opening)
            .copied()
            .unwrap_or_else(|| match opening {
                Opening::Fold(first) => {
                    self.is_at_work
                        && self.parts.last().is_some_and(|part| {
                            self.entries[part.entries.start].step.number == first
                        })
                }
                Opening::Step(number) => {
                    self.entry(number)
                        .is_some_and(|Entry { step, findings, .. }| {
                            let is_command =
                                self.entry(number.saturating_sub(1)).is_some_and(|before| {
                                    before.step.tool == kind::PERSON
                                        && before.step.details.as_str().starts_with('/')
                                });
                            is_command
                                || step.tool == kind::PLAN
                                || (step.tool == kind::THOUGHT && step.status == Status::Running)
                                || matches!(findings, Some(Findings::Media { .. }))
                        })
                }
                Opening::More(_) => false,
            })
    }

    /// Those of a part that are not folded away.
    pub fn shown_of(&self, part: &Part) -> &[Entry] {
        let all = &self.entries[part.entries.clone()];
        if part.summary.is_none() || self.is_open(Opening::Fold(all[0].step.number)) {
            all
        } else {
            &[]
        }
    }

    fn load_pictures(&mut self, hub: &Arc<Hub>) -> Task<Message> {
        let mut wanted: HashSet<_> = self.large.iter().cloned().collect();
        for Entry {
            step,
            findings,
            document,
        } in self.parts.iter().flat_map(|part| self.shown_of(part))
        {
            let is_open = self.is_open(Opening::Step(step.number));
            wanted.extend(
                step.has_picture
                    .then_some(Picture::Thumbnail(step.session, step.number)),
            );
            wanted.extend(
                (step.has_picture && is_open).then_some(Picture::Step(step.session, step.number)),
            );
            if let (Some(Findings::Media { items }), true) = (findings, is_open) {
                wanted.extend(
                    items
                        .iter()
                        .flat_map(super::findings::pictures_of)
                        .map(|(picture, ..)| picture),
                );
            }
            if let Some(document) = document.as_ref().filter(|_| step.status != Status::Running) {
                wanted.extend(
                    document
                        .sources
                        .iter()
                        .map(|source| Picture::Icon(source.address.clone()))
                        .chain(markdown::pictures_in(&document.blocks)),
                );
            }
        }
        self.pictures.keep_only(wanted, hub).map(Message::Loaded)
    }
}
