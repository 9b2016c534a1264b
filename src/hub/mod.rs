//! The one owner of shared state: sessions with their grants and browsers, asks, steps and settings.
//!
//! A face changes it only through [`Hub::execute`], and draws its [`Snapshot`] and [`Event`]s.
//!
//! # The order of locks
//!
//! A thread takes locks only downwards in this list.
//!
//! 1. Slow locks, under which the disk may be used: `Hub::shell_sessions`, `Hub::settings_stamp`, then `Hub::storing`; and
//!    those inside the vault, the log, the routines, the list of phones and the file of stops. Stop and the
//!    thread that reads Chromium never take one.
//! 2. `Hub::state`. Nothing is read from the disk, written to it or redacted under it.
//! 3. A browser's own locks.
//! 4. Locks under which no other is taken: a service's state, a press policy, a list of secrets.

mod asks;
mod browsers;
mod command;
mod computer;
mod error;
mod events;
mod routines;
mod services;
mod session;
mod settings;
mod snapshot;
mod stopping;
#[cfg(test)]
pub(crate) mod testing;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

pub use asks::{
    Ask, AskId, Card, Choice, Elicitation, Elicited, Form, FormInput, Question, Quote, Resolution,
    Symbol, kinds,
};
pub use browsers::{BrowserId, Driver, Opening, PhoneId, ProfileView, ScreenSize};
pub use command::{
    Actor, BrowserCommand, CardPress, Command, Denial, NewConversation, ProfileCommand, Response,
    RoutineCommand, SessionCommand, TIME_TO_READ,
};
pub use computer::{ComputerAccess, StopKey};
pub use error::{Error, Result};
pub use events::Event;
use parking_lot::Mutex;
pub use routines::{Collection, Draft, Report, RoutineView, Run, SaveRequest};
pub use services::{
    ChromiumView, Download, Listening, PageKey, PairedPhone, Pairing, PhoneView, ProviderView,
    Trial,
};
pub use session::{Attachment, COMMAND_LINE, Findings, NewMessage, Spend, Turn};
pub use snapshot::{BrowserView, SessionView, Snapshot};
use tokio::runtime::Handle;
use tokio::sync::{broadcast, watch};
use tokio_util::sync::CancellationToken;

use self::events::Events;
use self::services::{
    ChromeDownload, Chromiums, Messenger, Phones, Pictures, Providers, Speech, StopsFile, Web,
};
use self::session::Session;
use crate::computer::Lease;
use crate::store::history::History;
pub use crate::store::history::{SessionId, Step};
use crate::store::home::{Home, Lock};
use crate::store::profiles::Profiles;
use crate::store::stops::Stops;
use crate::store::vault::Vault;
use crate::store::{Settings, settings_file};
use crate::wording::Worded;

const HOUSEKEEPING: Duration = Duration::from_secs(1);
const ROUNDS_AN_HOUR: u64 = 3_600;

pub struct Hub {
    pub home: Home,
    pub vault: Vault,
    pub profiles: Profiles,
    pub phones: Phones,
    pub providers: Providers,
    pub web: Web,
    /// This is cancelled when the hub is to end.
    pub quitting: CancellationToken,
    /// This is cancelled once [`Hub::close`] has done its work.
    pub closed: CancellationToken,
    chromiums: Chromiums,
    download: Arc<ChromeDownload>,
    pictures: Arc<Pictures>,
    speech: Arc<Speech>,
    shell_sessions: session::ShellSessions,
    routines: routines::Routines,
    messenger: Messenger,
    events: Arc<Events>,
    history: History,
    stops_file: Arc<StopsFile>,
    runtime: Handle,
    lease: Arc<Lease>,
    stop_key: watch::Sender<StopKey>,
    has_window: AtomicBool,
    /// What the settings file looked like when it was last read. It is held while the file is read.
    settings_stamp: Mutex<Option<settings::Stamp>>,
    /// This is held from copying a session's record to queueing its write, so that no older copy
    /// is written over a newer one.
    storing: Mutex<()>,
    state: Mutex<State>,
    lock: Lock,
}

#[derive(Default)]
struct State {
    /// The last settings that parsed.
    settings: Arc<Settings>,
    broken_settings: Option<settings_file::Error>,
    sessions: BTreeMap<SessionId, Session>,
    last_session_id: i64,
    stops: Stops,
    asks: asks::Queue,
    running_steps: Vec<Step>,
    profiles: browsers::ProfilesInUse,
    computer_holder: Option<computer::Holder>,
}

impl Hub {
    /// Call this inside the runtime that is to run the hub.
    pub fn open(home: Home, lock: Lock) -> Result<Arc<Self>> {
        std::thread::spawn(crate::guard::warm_up);
        let events = Arc::new(Events::new(&home));
        let (history, records) = session::open_history(&home, &events)?;
        let stops_file = Arc::new(StopsFile::new(&home, lock.folder.clone(), events.clone()));
        let state = State {
            stops: stops_file.load(),
            last_session_id: records.last().map_or(0, |record| record.id.0),
            sessions: records
                .into_iter()
                .map(|record| (record.id, Session::ended(record)))
                .collect(),
            ..State::default()
        };
        let hub = Arc::new(Self {
            vault: Vault::at(home.vault_index()),
            profiles: Profiles::at(home.profiles()),
            phones: Phones::load(home.devices(), events.clone()),
            providers: Providers::new(home.clone()),
            web: Web::default(),
            quitting: CancellationToken::new(),
            closed: CancellationToken::new(),
            chromiums: Chromiums::new(&home, events.clone()),
            download: Arc::new(ChromeDownload::new(
                home.downloaded_chrome(),
                events.clone(),
            )),
            pictures: Arc::new(Pictures::new(history.clone(), events.clone())),
            speech: Arc::new(Speech::new(events.clone())),
            shell_sessions: Default::default(),
            routines: routines::Routines::load(&home, &events),
            messenger: Messenger::new(events.clone()),
            events,
            history,
            stops_file,
            runtime: Handle::current(),
            lease: Arc::default(),
            stop_key: watch::Sender::new(StopKey::Idle),
            has_window: AtomicBool::new(false),
            settings_stamp: Mutex::default(),
            storing: Mutex::default(),
            state: Mutex::new(state),
            home,
            lock,
        });
        hub.change_stops(|state| state.note_ended_stops(now()));
        hub.reload_settings();
        hub.reload_routines();
        hub.log(&format!("Errand {} started", env!("CARGO_PKG_VERSION")));
        tokio::spawn(hub.clone().do_housekeeping());
        Ok(hub)
    }

    async fn do_housekeeping(self: Arc<Self>) {
        for round in 0_u64.. {
            if round % ROUNDS_AN_HOUR == 0 {
                self.history.drop_old_pictures(now());
                self.delete_expired_profiles();
                if self.download.take_due_update() {
                    self.download_chrome();
                }
            }
            tokio::time::sleep(HOUSEKEEPING).await;
            self.reload_settings();
            self.expire_idle(Instant::now());
            self.fire_schedules(&jiff::ZonedDateTime::now());
            errand_platform::memory::release_unused();
        }
    }

    /// Lets go of the browsers and the computer that have been left alone for too long by `now`.
    pub fn expire_idle(&self, now: Instant) {
        self.close_idle_browsers(now);
        self.release_idle_computer(now);
        self.release_lost_drivers(now);
        self.end_idle_shell_sessions(now);
    }

    pub fn events(&self) -> broadcast::Receiver<Event> {
        self.events.subscribe()
    }

    /// Faces that run on threads of their own start their work here.
    pub fn runtime(&self) -> &Handle {
        &self.runtime
    }

    /// Whether a person can see cards: in the window, on a phone, or once a message has called them
    /// to their phone.
    pub fn can_ask(&self) -> bool {
        let can_call = || {
            !self.last_good_settings().general.notify_address.is_empty()
                && self.phones.link().is_some()
        };
        self.has_window() || self.phones.any_connected() || can_call()
    }

    /// A job has no caller to give up, so its asks also wait for a phone that is away.
    pub fn can_ask_in(&self, session: SessionId) -> bool {
        self.can_ask()
            || (self.phones.link().is_some()
                && self.with_session(session, |session| session.is_job) == Ok(true))
    }

    pub fn has_window(&self) -> bool {
        self.has_window.load(Ordering::SeqCst)
    }

    pub fn announce_window(&self) {
        self.has_window.store(true, Ordering::SeqCst);
    }

    /// Whether the data folder was deleted, emptied, moved or replaced since the hub started.
    pub fn has_lost_its_folder(&self) -> bool {
        self.lock.folder.is_gone()
    }

    /// Ends the sessions, and waits for Chromium and the history to finish writing.
    pub async fn close(&self) {
        self.quitting.cancel();
        self.lease.revoke();
        let active: Vec<_> = self
            .state
            .lock()
            .active_sessions()
            .map(|(id, _)| id)
            .collect();
        for session in active {
            self.end_session(session);
        }
        let _ = self.store_stops().await;
        self.speech.stop();
        self.download.cancel();
        self.lease.released().await;
        self.chromiums.ended(None).await;
        if self.has_lost_its_folder() {
            self.remove_chromiums_leftovers();
        }
        let _ = self.history.flush().await;
        self.closed.cancel();
    }

    /// Logs a line that belongs to no session.
    pub fn log(&self, line: &str) {
        self.events.log(line);
    }

    /// Shows the person a line until they dismiss it.
    pub fn notify(&self, notice: String) {
        self.events.notify(notice);
    }

    /// Shows the person an error that no face is waiting for.
    pub fn notify_of(&self, error: &Error) {
        self.notify(error.words().person);
    }

    /// Every change of the state goes through here, so that the guards and the faces follow it.
    fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.state.lock();
        let result = change(&mut state);
        state.publish_rules();
        drop(state);
        self.events.changed();
        result
    }
}

/// Milliseconds since 1970.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}
