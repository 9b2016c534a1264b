//! Sessions, and what each is allowed.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use parking_lot::Mutex;
use tokio::sync::watch;
use tokio_util::sync::CancellationToken;

use super::browsers::Slot;
use super::computer::Consent;
use super::{Error, Hub, Result, SessionId, State, now};
use crate::browser::SessionContext;
use crate::computer::ScreenSession;
use crate::guard::address::Endpoint;
use crate::guard::network::Rules;
use crate::guard::rules::{RuleSet, ToolUse};
use crate::guard::sites::Lists;
use crate::guard::{Redacted, Secrets};
use crate::store::Settings;
use crate::store::history::SessionRecord;
use crate::store::settings::AskBefore;

/// The agent of the sessions that `errand search` and `errand read` open.
pub const COMMAND_LINE: &str = "Command line";
/// Conversations do not count, and stay until the person deletes them.
const SESSIONS_KEPT: usize = 500;
pub(super) const MOST_LIVE: usize = 128;
const NEWS_KEPT: usize = 20;
const ALLOWANCES_KEPT: usize = 100;
/// After a restart an agent still holds numbers from before it, and none of those may mean something else.
const NUMBERS_A_STEP: u32 = 1_000;

pub struct Session {
    pub record: SessionRecord,
    pub live: Option<Live>,
}

pub struct Live {
    pub setup: SessionContext,
    rules: watch::Sender<Rules>,
    pub allowed: Vec<Endpoint>,
    /// What a rule asked about, and the person allowed.
    pub approved: Vec<ToolUse>,
    /// The providers that a rule asked about, and the person refused. Searches go on without them.
    pub declined: Vec<&'static str>,
    pub sites: Lists,
    /// The folders of the profiles that it may use.
    pub profiles: Vec<PathBuf>,
    pub browsers: BTreeMap<String, Slot>,
    pub consent: Consent,
    pub desk: Arc<Mutex<ScreenSession>>,
    /// What the agent's next reply starts with.
    pub news: Vec<String>,
    /// How its last ask ended, and in which browser the person did something.
    pub last_outcome: Option<(String, Option<String>)>,
    /// Cancelled, and replaced, to end the calls under way.
    pub calls: CancellationToken,
    pub talk: super::conversations::Talk,
}

impl Session {
    pub fn past(record: SessionRecord) -> Self {
        Self { record, live: None }
    }
}

impl Live {
    pub(super) fn new(record: &SessionRecord) -> Self {
        let rules = watch::Sender::new(Rules::default());
        let numbers = Arc::new(AtomicU32::new(
            1 + record.steps.min(1_000_000) * NUMBERS_A_STEP,
        ));
        let desk = Arc::new(ScreenSession::new(numbers.clone()).into());
        let setup = SessionContext {
            folder: record.folder.clone(),
            rules: rules.subscribe(),
            policy: Arc::default(),
            secrets: Arc::default(),
            numbers,
        };
        let (
            allowed,
            approved,
            declined,
            sites,
            profiles,
            browsers,
            consent,
            news,
            last_outcome,
            calls,
            talk,
        ) = Default::default();
        Self {
            setup,
            rules,
            allowed,
            approved,
            declined,
            sites,
            profiles,
            browsers,
            consent,
            desk,
            news,
            last_outcome,
            calls,
            talk,
        }
    }

    pub fn tell(&mut self, news: String) {
        self.news.retain(|other| *other != news);
        if self.news.len() == NEWS_KEPT {
            self.news.remove(0);
        }
        self.news.push(news);
    }

    pub fn take_news(&mut self) -> Vec<String> {
        self.talk.has_an_answer = false;
        std::mem::take(&mut self.news)
    }

    pub fn allow(&mut self, endpoint: Endpoint) {
        self.allowed.retain(|other| *other != endpoint);
        self.allowed.insert(0, endpoint);
        self.allowed.truncate(ALLOWANCES_KEPT);
    }

    pub fn approve(&mut self, wanted: ToolUse) {
        self.approved.insert(0, wanted);
        self.approved.truncate(ALLOWANCES_KEPT);
    }

    pub fn stop(&mut self) {
        std::mem::take(&mut self.calls).cancel();
        self.talk.stop();
        if self.consent == Consent::Given || !self.allowed.is_empty() || !self.profiles.is_empty() {
            self.tell("The person pressed Stop, which took back all that they had allowed.".into());
        }
        if self.consent == Consent::Given {
            self.consent = Consent::Stopped;
        }
        self.allowed.clear();
        self.approved.clear();
        self.profiles.clear();
        self.setup.policy.lock().allowed_once.clear();
    }
}

pub(super) fn one_line(text: &str, most: usize) -> String {
    text.split_whitespace()
        .flat_map(|word| [" ", word])
        .skip(1)
        .flat_map(str::chars)
        .filter(|character| !character.is_control())
        .take(most)
        .collect()
}

/// The rules that Settings alone gives.
pub fn base_rules(settings: &Settings) -> Rules {
    let allowed = settings
        .network
        .allow_local
        .iter()
        .chain(&settings.browser.test_sites)
        .cloned()
        .collect();
    let sites = vec![Lists {
        only: settings.browser.only_sites.clone(),
        never: settings.browser.never_sites.clone(),
    }];
    let rule_set = RuleSet {
        rules: settings.rule.clone(),
        approved: Vec::new(),
        asks_at_every_redirect: settings.network.ask_at_every_redirect,
    };
    Rules {
        public_only: settings.network.public_only,
        allowed,
        sites,
        rule_set,
    }
}

impl State {
    pub(super) fn live(&mut self, id: SessionId) -> Result<&mut Live> {
        self.sessions
            .get_mut(&id)
            .and_then(|session| session.live.as_mut())
            .ok_or(Error::SessionEnded)
    }

    pub(super) fn all_live(&self) -> impl Iterator<Item = (SessionId, &Live)> {
        self.sessions
            .iter()
            .filter_map(|(id, session)| Some((*id, session.live.as_ref()?)))
    }

    /// The ended session that goes when there are too many. A script's calls go first, or they would push out all else.
    fn spare_session(&self) -> Option<SessionId> {
        let outside = self
            .sessions
            .values()
            .filter(|session| session.record.conversation.is_none());
        let ended = outside
            .clone()
            .filter(|session| session.live.is_none())
            .map(|session| &session.record);
        let spare = ended.min_by_key(|record| record.agent != COMMAND_LINE)?;
        (outside.count() > SESSIONS_KEPT).then_some(spare.id)
    }

    /// Brings each checkpoint and press guard in line with the settings and allowances.
    pub(super) fn publish_rules(&self) {
        let (settings, base) = (&self.settings.good, base_rules(&self.settings.good));
        for (_, live) in self.all_live() {
            let mut rules = base.clone();
            rules.allowed.extend(live.allowed.iter().cloned());
            rules.rule_set.approved.clone_from(&live.approved);
            rules.sites.push(live.sites.clone());
            live.rules
                .send_if_modified(|old| std::mem::replace(old, rules.clone()) != rules);
            let mut policy = live.setup.policy.lock();
            policy.ask_before_sending = settings.browser.ask_before == AskBefore::Sending;
            policy
                .always_send_on
                .clone_from(&settings.browser.always_send_on);
            policy.test_sites.clone_from(&settings.browser.test_sites);
        }
        self.publish_profile_rules(&base);
    }
}

impl Hub {
    /// `resumes` is the session that the agent had before the hub restarted.
    pub fn open_session(
        &self,
        agent: &str,
        folder: &Path,
        resumes: Option<SessionId>,
    ) -> Result<SessionId> {
        let agent = one_line(agent, 60);
        self.change(|state| {
            if state.all_live().count() >= MOST_LIVE {
                return Err(Error::TooManySessions(MOST_LIVE));
            }
            let past = resumes
                .and_then(|id| state.sessions.get(&id))
                .filter(|session| session.live.is_none() && session.record.conversation.is_none());
            let record = match past {
                Some(session) => session.record.clone(),
                None => {
                    // Counted from the time, so that a session that was never stored shares no id with a later one.
                    let id = SessionId(now().max(state.sessions.keys().next_back().map_or(0, |last| last.0 + 1)));
                    SessionRecord {
                        id,
                        agent,
                        title: String::new(),
                        folder: self.folder_for(id, folder)?,
                        started: now(),
                        steps: 0,
                        conversation: None,
                    }
                }
            };
            let (id, mut live) = (record.id, Live::new(&record));
            if resumes.is_some() {
                live.tell(
                    "Errand restarted. The browser, its tabs and all that the person had allowed were lost.".into(),
                );
            }
            state.sessions.insert(id, Session { record, live: Some(live) });
            if let Some(spare) = state.spare_session() {
                state.sessions.remove(&spare);
                self.history.delete(spare);
            }
            Ok(id)
        })
    }

    /// Uploads reach all of a session's folder, so that is never the root or the home folder.
    fn folder_for(&self, id: SessionId, wanted: &Path) -> Result<PathBuf> {
        let holds_home = std::env::home_dir()
            .and_then(|home| home.canonicalize().ok())
            .is_some_and(|home| home.starts_with(wanted));
        if wanted.parent().is_some() && !holds_home {
            return Ok(wanted.into());
        }
        let folder = self.home.session_folders().join(id.0.to_string());
        std::fs::create_dir_all(&folder).map_err(|cause| Error::Folder(cause.to_string()))?;
        Ok(folder)
    }

    pub fn end_session(&self, id: SessionId) {
        let live = self.change(|state| {
            state.asks.withdraw(|ask| ask.session == Some(id));
            state.holder.take_if(|holder| holder.session == id);
            state.running_steps.retain(|step| step.session != id);
            let session = state.sessions.get_mut(&id)?;
            let live = session.live.take();
            if session.record.conversation.is_none()
                && session
                    .record
                    .folder
                    .starts_with(self.home.session_folders())
            {
                // This fails, as it should, if the folder holds anything.
                let _ = std::fs::remove_dir(&session.record.folder);
            }
            if session.record.steps == 0 && session.record.title.is_empty() {
                state.sessions.remove(&id);
            }
            live
        });
        if let Some(live) = live {
            live.calls.cancel();
            live.browsers
                .values()
                .filter_map(Slot::browser)
                .for_each(|browser| browser.close());
        }
    }

    /// An empty title gives it the agent's name again.
    pub fn rename_session(&self, id: SessionId, title: &str) {
        self.change(|state| {
            if let Some(Session { record, .. }) = state.sessions.get_mut(&id) {
                record.title = one_line(title, 120);
                self.history.save_session(record.clone());
            }
        });
    }

    /// Only for a conversation, or one that has ended.
    pub fn delete_session(&self, id: SessionId) {
        if self.conversation(id).is_some() {
            self.end_session(id);
        }
        self.change(|state| {
            if state
                .sessions
                .get(&id)
                .is_some_and(|session| session.live.is_none())
            {
                state.sessions.remove(&id);
                self.history.delete(id);
            }
        });
    }

    pub fn secrets(&self, id: SessionId) -> Result<Arc<Secrets>> {
        Ok(self.state.lock().live(id)?.setup.secrets.clone())
    }

    pub fn rules(&self, id: SessionId) -> Result<Rules> {
        Ok(self.state.lock().live(id)?.rules.borrow().clone())
    }

    /// Cancelled when the person stops the agents, or the session ends.
    pub fn stop_signal(&self, id: SessionId) -> Result<CancellationToken> {
        Ok(self.state.lock().live(id)?.calls.clone())
    }

    pub fn declined_providers(&self, id: SessionId) -> Vec<&'static str> {
        self.state
            .lock()
            .live(id)
            .map(|live| live.declined.clone())
            .unwrap_or_default()
    }

    pub fn has_news(&self, id: SessionId) -> bool {
        self.state
            .lock()
            .live(id)
            .is_ok_and(|live| !live.news.is_empty())
    }

    pub fn take_news(&self, id: SessionId) -> Vec<String> {
        self.state
            .lock()
            .live(id)
            .map(Live::take_news)
            .unwrap_or_default()
    }

    pub fn remove_allowance(&self, id: SessionId, endpoint: &Endpoint) {
        let _ = self.change(|state| {
            state
                .live(id)
                .map(|live| live.allowed.retain(|other| other != endpoint))
        });
    }

    pub fn set_sites(&self, id: SessionId, sites: Lists) {
        let _ = self.change(|state| state.live(id).map(|live| live.sites = sites));
    }

    pub fn redact(&self, id: SessionId, text: &str) -> Redacted {
        self.secrets(id).unwrap_or_default().redact(text)
    }
}
