//! What a session has while its agent is connected. None of it is stored.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::conversations::Turns;
use super::grants::Grants;
use crate::browser::SessionContext;
use crate::computer::ScreenSession;
use crate::guard::Secrets;
use crate::guard::network::Rules;
use crate::guard::press::StoppedLink;
use crate::guard::sites::Lists;
use crate::hub::browsers::Slot;
use crate::hub::{Collection, Resolution};
use crate::store::history::SessionRecord;
use crate::store::saved_files::SavedFiles;
use crate::wording::Words;

const NEWS_KEPT: usize = 20;
/// After a restart an agent still holds element numbers from before it. Numbering goes on this far
/// past each earlier step, so that none of those comes to mean something else.
const NUMBERS_A_STEP: u32 = 1_000;

pub struct ActiveSession {
    pub grants: Grants,
    /// The person's own lists for this session. They only restrict it, so Stop leaves them.
    pub sites: Lists,
    /// The links that the payment guard stopped, the newest first.
    pub stopped_links: Vec<StoppedLink>,
    /// The providers that a rule asked about and the person refused. Searches go on without them.
    pub declined_providers: Vec<&'static str>,
    /// The person opened it to log in to a profile. It has no agent, so Stop passes it by.
    pub is_persons_own: bool,
    /// A schedule or the person started it for one run of a routine.
    pub is_job: bool,
    /// Its agent was asked to repair a routine, so the person sees what it saves before that is kept.
    pub is_repair: bool,
    /// The run that its agent has started, and has yet to collect.
    pub collection: Option<Arc<Collection>>,
    pub context: SessionContext,
    pub(super) rules: watch::Sender<Rules>,
    /// By name.
    pub browsers: BTreeMap<String, Slot>,
    pub screen: Arc<Mutex<ScreenSession>>,
    /// It is made at the first save. Its lock is a slow one.
    pub(super) saved_files: Option<Arc<Mutex<SavedFiles>>>,
    /// What the agent's next reply starts with.
    pub(super) news: Vec<Words>,
    pub(super) last_resolution: Option<Resolution>,
    /// This is cancelled, and replaced, to end the calls under way.
    pub(super) calls: CancellationToken,
    pub turns: Turns,
}

impl ActiveSession {
    pub(super) fn new(record: &SessionRecord, secrets: Arc<Secrets>) -> Self {
        let rules = watch::Sender::new(Rules::default());
        let first_number = 1 + record.steps.min(1_000_000) * NUMBERS_A_STEP;
        let numbers = Arc::new(AtomicU32::new(first_number));
        Self {
            grants: Grants::default(),
            sites: Lists::default(),
            stopped_links: Vec::new(),
            declined_providers: Vec::new(),
            is_persons_own: false,
            is_job: false,
            is_repair: false,
            collection: None,
            screen: Arc::new(Mutex::new(ScreenSession::new(numbers.clone()))),
            context: SessionContext {
                folder: record.folder.clone(),
                rules: rules.subscribe(),
                policy: Arc::default(),
                secrets,
                download_quota: Arc::default(),
                numbers,
            },
            rules,
            browsers: BTreeMap::new(),
            saved_files: None,
            news: Vec::new(),
            last_resolution: None,
            calls: CancellationToken::new(),
            turns: Turns::default(),
        }
    }

    /// Whether it has a turn under way or a browser open.
    pub fn is_at_work(&self) -> bool {
        self.turns.is_busy() || self.browsers.values().any(|slot| slot.open.is_some())
    }

    /// Puts something at the start of the agent's next reply.
    pub fn add_news(&mut self, news: Words) {
        self.news.retain(|other| *other != news);
        if self.news.len() == NEWS_KEPT {
            self.news.remove(0);
        }
        self.news.push(news);
    }

    /// The agent hears of it in its next reply, and `wait_for_person` ends on it.
    pub fn note_resolution(&mut self, resolution: Resolution) {
        self.add_news(resolution.words.clone());
        self.last_resolution = Some(resolution);
    }

    pub(super) fn take_news(&mut self) -> Vec<Words> {
        self.turns.has_unheard_answer = false;
        std::mem::take(&mut self.news)
    }

    /// Ends the turn and the calls under way, and leaves the grants.
    pub(super) fn cancel_work(&mut self) {
        std::mem::take(&mut self.calls).cancel();
        self.turns.stop();
    }

    pub fn stop(&mut self) {
        self.cancel_work();
        let taken = std::mem::take(&mut self.grants);

        if taken.computer || !taken.local_addresses.is_empty() || !taken.profiles.is_empty() {
            self.add_news(Words::apart(
                "The person pressed Stop, which took back all that they had allowed.",
                "You pressed Stop, which took back all that you had allowed.",
            ));
        }
    }
}
