//! The one owner of shared state: sessions, asks, steps and settings. Faces send it commands and draw its events.

mod asks;
mod browsers;
mod chrome_download;
mod chromium;
mod computer;
mod conversations;
mod driving;
mod findings;
mod phones;
mod profiles;
mod providers;
mod question;
mod sessions;
mod settings;
mod snapshot;
mod sources;
mod speech;
mod steps;
mod web;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

pub use asks::{Answer, Ask, AskId};
pub use browsers::{BrowserId, Opening};
pub use chrome_download::Download;
pub use chromium::ChromiumView;
pub use computer::{Access, StopKey};
pub use conversations::{Spend, Turn};
pub use driving::Driver;
pub use findings::Findings;
use parking_lot::Mutex;
pub use phones::{Listening, Pairing, PhoneView};
pub use profiles::ProfileView;
pub use providers::{ProviderView, Trial};
pub use question::{Card, Choice, Form, Question};
pub use sessions::COMMAND_LINE;
pub use snapshot::{BrowserView, SessionView, Snapshot};
use tokio::runtime::Handle;
use tokio::sync::{broadcast, watch};
use tokio_util::sync::CancellationToken;

use crate::browser::{self, Pool};
use crate::computer::Lease;
use crate::guard::Redacted;
use crate::store::history::{self, History};
pub use crate::store::history::{SessionId, Step};
use crate::store::home::{Home, Lock};
use crate::store::log::Log;
use crate::store::profiles::Profiles;
use crate::store::vault::Vault;
use crate::store::{profiles as profile_store, settings_file, vault};

const EVENTS_KEPT: usize = 256;
const HOUSEKEEPING: Duration = Duration::from_secs(1);
const BEATS_AN_HOUR: u64 = 3_600;

pub struct Hub {
    pub home: Home,
    pub vault: Vault,
    pub profiles: Profiles,
    pub web: web::Web,
    /// Cancelled when the hub is to end.
    pub quitting: CancellationToken,
    runtime: Handle,
    log: Arc<Log>,
    history: History,
    pool: Pool,
    lease: Arc<Lease>,
    stop_key: watch::Sender<StopKey>,
    has_window: AtomicBool,
    events: broadcast::Sender<Event>,
    state: Mutex<State>,
    _lock: Lock,
}

#[derive(Default)]
struct State {
    settings: settings::Loaded,
    sessions: BTreeMap<SessionId, sessions::Session>,
    asks: asks::Queue,
    running_steps: Vec<Step>,
    profiles: profiles::InUse,
    holder: Option<computer::Holder>,
    /// What the person should know, such as that a step could not be stored.
    notices: Vec<String>,
    chromium: chromium::Known,
    download: Download,
    phones: phones::Phones,
    speech: Option<speech::Speech>,
}

#[derive(Debug, Clone)]
pub enum Event {
    /// Something in the [`Snapshot`] differs.
    Changed,
    /// A step began, ended or got its picture.
    Step(Step),
    Asked(AskId),
    /// A second launch wants the window.
    Show,
    /// The person wants to see an ask, or the newest.
    ShowAsk(Option<AskId>),
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Error {
    #[error("Errand's history, {0}, cannot be opened: {1}.")]
    History(std::path::PathBuf, String),
    #[error("The session has ended.")]
    SessionEnded,
    #[error("Errand has {0} sessions, the most that it takes. End one first.")]
    TooManySessions(usize),
    #[error("The session's folder could not be made: {0}.")]
    Folder(String),
    #[error("This session has too many open asks. Call wait_for_person.")]
    TooManyAsks,
    #[error(
        "The browser is switched off. Ask the person to turn on browser.on in Errand's Settings."
    )]
    BrowserOff,
    #[error("Chrome is being downloaded. Try again in a minute.")]
    Downloading,
    #[error("{0} is not a folder.")]
    NoFolder(std::path::PathBuf),
    #[error("A message takes 1 to {} characters.", conversations::LONGEST_MESSAGE)]
    MessageLength,
    #[error("Put the words to search for after /search.")]
    NoSearchWords,
    #[error(
        "There are {} conversations, the most that Errand keeps. Delete some first.",
        conversations::MOST
    )]
    TooManyConversations,
    #[error(
        "The research budget of {0} is used up. Do not look for another way: write up what you have, with its sources."
    )]
    BudgetSpent(String),
    #[error("The {0} model has no address yet. Give one in Settings → Agents.")]
    NoModel(&'static str),
    #[error("Phones cannot connect: {0}.")]
    Phone(String),
    #[error("Nothing can read aloud here: {0}. Install espeak-ng, or set general.speech_command.")]
    Speech(String),
    #[error("No page is open. Call browser_open first.")]
    NoBrowser,
    #[error(
        "{0} browsers are open, the most that browser.max_open allows. Close one with browser_tabs close_all, or ask the person to raise it."
    )]
    TooManyBrowsers(u64),
    #[error(
        "The profile \"{0}\" is open in a plain Chrome window. It can be used once the person has closed that."
    )]
    ProfileBusy(String),
    #[error(
        "Computer use is switched off. Ask the person to turn it on in Errand's Settings (computer.on)."
    )]
    ComputerOff,
    #[error("Computer use is not available: {0}.")]
    ComputerUnavailable(String),
    #[error("{0} has the computer now. Try again when it has finished.")]
    ComputerTaken(String),
    #[error(transparent)]
    Settings(#[from] settings_file::Error),
    #[error(transparent)]
    Browser(#[from] browser::Error),
    #[error(transparent)]
    Profile(#[from] profile_store::Error),
    #[error(transparent)]
    Vault(#[from] vault::Error),
    #[error(transparent)]
    Key(#[from] crate::store::service_keys::Error),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Hub {
    /// Call it inside the runtime that is to run it.
    pub fn open(home: Home, lock: Lock) -> Result<Arc<Self>> {
        std::thread::spawn(crate::guard::warm_up);
        let log = Arc::new(Log::open(&home));
        let (failures, mut failure) = watch::channel(String::new());
        // Opening reads only a part of the file, so damage that shows later is noted for the next start.
        let damage_mark = home.history().with_extension("damage-seen");
        let open = || {
            let (failures, damage_mark) = (failures.clone(), damage_mark.clone());
            History::open(&home.history(), move |error: history::Error| {
                if matches!(error, history::Error::Damaged) {
                    let _ = std::fs::write(&damage_mark, "");
                }
                let _ = failures.send(error.to_string());
            })
        };
        let is_damaged = std::fs::remove_file(&damage_mark).is_ok() && home.history().exists();
        let unusable = |cause: &dyn ToString| Error::History(home.history(), cause.to_string());
        let (opened, aside) = match if is_damaged {
            Err(history::Error::Damaged)
        } else {
            open()
        } {
            Err(history::Error::Damaged) => {
                let aside =
                    history::set_aside(&home.history(), now()).map_err(|cause| unusable(&cause))?;
                (open(), Some(aside))
            }
            opened => (opened, None),
        };
        let (history, records) = opened.map_err(|cause| unusable(&cause))?;
        browser::install::sweep(&home.downloaded_chrome());
        let sessions = records
            .into_iter()
            .map(|record| (record.id, sessions::Session::past(record)))
            .collect();
        let hub = Arc::new(Self {
            vault: Vault::at(home.vault_index()),
            profiles: Profiles::at(home.profiles()),
            web: web::Web::default(),
            pool: Pool::new(home.chromium()),
            quitting: CancellationToken::new(),
            runtime: Handle::current(),
            lease: Arc::default(),
            stop_key: watch::Sender::new(StopKey::Idle),
            has_window: false.into(),
            events: broadcast::Sender::new(EVENTS_KEPT),
            state: State {
                sessions,
                ..State::default()
            }
            .into(),
            _lock: lock,
            home,
            log,
            history,
        });
        hub.reload_settings();
        hub.load_devices();
        aside.inspect(|aside| {
            hub.notify(format!(
                "The history was damaged, so a new one was started. The old one is kept as {}.",
                aside.display()
            ))
        });
        hub.log(&format!("Errand {} started", env!("CARGO_PKG_VERSION")));
        tokio::spawn(hub.clone().keep_house());
        let told = hub.clone();
        tokio::spawn(async move {
            while failure.changed().await.is_ok() {
                told.notify(format!(
                    "A step could not be stored: {}.",
                    *failure.borrow_and_update()
                ));
            }
        });
        Ok(hub)
    }

    async fn keep_house(self: Arc<Self>) {
        for beat in 0_u64.. {
            if beat % BEATS_AN_HOUR == 0 {
                self.history.drop_old_pictures(now());
                self.delete_expired_profiles();
                self.update_chrome_if_due();
            }
            tokio::time::sleep(HOUSEKEEPING).await;
            self.reload_settings();
            self.close_idle_browsers();
            self.release_idle_computer();
            self.release_lost_drivers_at(std::time::Instant::now());
        }
    }

    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }

    /// For faces that run on threads of their own.
    pub fn runtime(&self) -> &Handle {
        &self.runtime
    }

    /// Whether a person can see cards, in the window or on a phone.
    pub fn can_ask(&self) -> bool {
        self.has_window() || self.state.lock().phones.any_connected()
    }

    pub fn has_window(&self) -> bool {
        self.has_window.load(Ordering::SeqCst)
    }

    pub fn announce_window(&self) {
        self.has_window.store(true, Ordering::SeqCst);
    }

    pub fn show_window(&self) {
        self.emit(Event::Show);
    }

    pub fn show_ask(&self, id: Option<AskId>) {
        self.emit(Event::ShowAsk(id));
    }

    /// Ends every action under way and takes back every allowance. Input stops before any lock is taken.
    pub fn stop(&self) {
        self.lease.revoke();
        self.change(|state| {
            state.holder = None;
            state
                .sessions
                .values_mut()
                .filter_map(|session| session.live.as_mut())
                .for_each(sessions::Live::stop);
        });
        self.close_profile_browsers(None);
        self.log("Stopped by the person");
    }

    /// Ends the sessions, and waits for Chromium and the history to finish writing.
    pub async fn close(&self) {
        self.quitting.cancel();
        self.lease.revoke();
        let live: Vec<_> = self
            .state
            .lock()
            .sessions
            .iter()
            .filter(|(_, session)| session.live.is_some())
            .map(|(id, _)| *id)
            .collect();
        live.into_iter()
            .for_each(|session| self.end_session(session));
        self.stop_speaking();
        self.cancel_download();
        self.lease.released().await;
        self.pool.ended(None).await;
        let _ = self.history.flush().await;
    }

    /// For a line that belongs to no session.
    pub fn log(&self, line: &str) {
        self.log.write(Redacted::sessionless(line));
    }

    /// Shows the person a line until they dismiss it.
    pub fn notify(&self, notice: String) {
        const KEPT: usize = 5;
        self.log(&notice);
        self.change(|state| {
            state.notices.retain(|other| *other != notice);
            state.notices.insert(0, notice);
            state.notices.truncate(KEPT);
        });
    }

    pub fn dismiss_notice(&self, notice: &str) {
        self.change(|state| state.notices.retain(|other| other != notice));
    }

    /// Every change goes through here, so that the guards' rules and the faces follow it.
    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let outcome = change(&mut state);
        state.publish_rules();
        drop(state);
        self.emit(Event::Changed);
        outcome
    }

    fn emit(&self, event: Event) {
        // A hub without a window may have no listener.
        let _ = self.events.send(event);
    }
}

/// Milliseconds since 1970.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
