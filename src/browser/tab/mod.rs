//! One tab. Whatever is asked of it for an agent goes through [`Tab::race`], and so ends when it cannot be answered.

mod condition;
mod events;
mod navigate;
mod parsing;
pub mod settle;
pub mod state;

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

use self::state::TabState;
use crate::browser::cdp::target::{AttachedToTarget, SetAutoAttach};
use crate::browser::cdp::{Channel, emulation, fetch, network, page, runtime};
use crate::browser::context::Shared;
use crate::browser::script::{self, Document};
use crate::browser::{Dialog, DialogAnswer, DialogKind, Error, Result, TabInfo};

pub const VIEWPORT: (u16, u16) = (1280, 800);
/// A tab that takes longer than this over one command counts as frozen.
pub const ANSWER_DEADLINE: Duration = Duration::from_secs(12);

pub struct Tab {
    /// Also that of its top frame.
    pub(in crate::browser) id: String,
    pub(in crate::browser) opener: Option<String>,
    pub(in crate::browser) channel: Channel,
    pub(in crate::browser) shared: Arc<Shared>,
    pub(in crate::browser) state: Mutex<TabState>,
}

impl Tab {
    pub(in crate::browser) fn start(shared: Arc<Shared>, attached: &AttachedToTarget) -> Self {
        let (id, opener) = (
            attached.target_info.target_id.clone(),
            attached.target_info.opener_id.clone(),
        );
        let mut state = TabState {
            address: "about:blank".into(),
            ..TabState::default()
        };
        state.load.parsed = true;
        state.load.asked = opener.as_ref().map(|_| Instant::now());
        let tab = Self {
            id,
            opener,
            channel: shared.chromium.root.to(&attached.session_id),
            shared,
            state: state.into(),
        };
        tab.lay_out();
        tab.channel
            .send(emulation::SetFocusEmulationEnabled { enabled: true });
        tab.set_up(&tab.channel);
        tab
    }

    /// Gives the page its size.
    pub(in crate::browser) fn lay_out(&self) {
        match *self.shared.phone_screen.lock() {
            Some((width, height)) => self.channel.send(emulation::SetDeviceMetricsOverride {
                width,
                height,
                device_scale_factor: 2.,
                mobile: false,
            }),
            None if self.shared.chromium.launch.show_window => {
                self.channel.send(emulation::ClearDeviceMetricsOverride {})
            }
            None => self.channel.send(emulation::SetDeviceMetricsOverride {
                width: VIEWPORT.0,
                height: VIEWPORT.1,
                device_scale_factor: 1.,
                mobile: false,
            }),
        }
    }

    /// Readies the tab's own process or a frame's, and lets it run.
    pub(in crate::browser) fn set_up(&self, channel: &Channel) {
        let script =
            |source, world_name: Option<&'static str>| page::AddScriptToEvaluateOnNewDocument {
                source,
                world_name,
                include_command_line_api: world_name.is_none(),
                run_immediately: true,
            };
        channel.send(page::Enable {});
        channel.send(runtime::Enable {});
        // Bodies are never read, so none are kept.
        channel.send(network::Enable {
            max_total_buffer_size: 0,
            max_resource_buffer_size: 0,
            max_post_data_size: 1,
        });
        channel.send(runtime::AddBinding {
            name: "errandReport",
            execution_context_name: script::WORLD,
        });
        channel.send(script(script::ISOLATED_SCRIPT, Some(script::WORLD)));
        channel.send(script(script::MAIN_WORLD_SCRIPT, None));
        channel.send(self.shared.chromium.identity.clone());
        channel.send(page::SetInterceptFileChooserDialog {
            enabled: !self.shared.chromium.launch.show_window,
        });
        self.intercept(channel);
        // Workers are attached only to be let go: Chromium holds them back even when they are filtered out.
        channel.send(SetAutoAttach::paused(&[
            "iframe",
            "worker",
            "service_worker",
            "worklet",
        ]));
        channel.send(runtime::RunIfWaitingForDebugger {});
    }

    /// Pages pause for the site lists. A profile's checkpoint knows no one session's lists, so there all requests do.
    fn intercept(&self, channel: &Channel) {
        let resource_type = self
            .shared
            .has_own_checkpoint()
            .then_some(fetch::ResourceType::Document);
        channel.send(fetch::Enable {
            patterns: vec![fetch::RequestPattern { resource_type }],
            handle_auth_requests: true,
        });
    }

    pub(in crate::browser) fn owns(&self, session: &str) -> bool {
        self.channel.is(session) || self.state.lock().frame_sessions.contains(session)
    }

    pub(in crate::browser) fn has_frame(&self, frame: &str) -> bool {
        let state = self.state.lock();
        self.id == frame
            || state.documents.contains_key(frame)
            || state.loading_frames.contains_key(frame)
    }

    pub(in crate::browser) fn info(&self, current: bool) -> TabInfo {
        let state = self.state.lock();
        TabInfo {
            title: state.title.clone(),
            address: state.address.clone(),
            current,
            page: (self.id.clone(), state.load.pages),
        }
    }

    /// The title and the address.
    pub fn heading(&self) -> (String, String) {
        let state = self.state.lock();
        (state.title.clone(), state.address.clone())
    }

    pub fn dialog(&self) -> Option<Dialog> {
        self.state.lock().dialog.clone()
    }

    pub fn can_be_read(&self) -> bool {
        self.check_loaded().is_ok() && !self.state.lock().frozen
    }

    /// Why nothing can be asked of the tab now.
    pub(in crate::browser) fn obstacle(&self) -> Option<Error> {
        if self.shared.person_drives.load(Ordering::SeqCst) {
            return Some(Error::PersonDrives);
        }
        if self.shared.closed.load(Ordering::SeqCst) {
            return Some(Error::Ended);
        }
        let state = self.state.lock();
        state.end.clone().or_else(|| {
            state
                .dialog
                .clone()
                .map(|dialog| Error::Dialog(dialog.into()))
        })
    }

    pub(in crate::browser) async fn race<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        let outcome = tokio::select! {
            biased;
            done = work => Some(done),
            obstacle = self.shared.until(Instant::now() + ANSWER_DEADLINE, || self.obstacle()) => obstacle.map(Err),
        };
        self.state.lock().frozen = outcome.is_none();
        match outcome {
            _ if self.shared.person_drives.load(Ordering::SeqCst) => Err(Error::PersonDrives),
            outcome => outcome.unwrap_or(Err(Error::Frozen)),
        }
    }

    /// Like [`Self::race`], but gives `None` as soon as the page is leaving, has left or shows a pop-up. Chromium holds
    /// commands back while a tab navigates.
    pub(in crate::browser) async fn unless_leaving<T>(
        &self,
        work: impl Future<Output = Result<T>>,
    ) -> Result<Option<T>> {
        let leaving = self.shared.until(Instant::now() + 2 * ANSWER_DEADLINE, || {
            self.state.lock().load.pending.as_ref().map(drop)
        });
        tokio::select! {
            biased;
            done = work => match done {
                Err(error) if error.is_page_gone() || matches!(error, Error::Dialog(_)) => Ok(None),
                done => done.map(Some),
            },
            _ = leaving => Ok(None),
        }
    }

    /// Waits for something that events bring about. `None`: it did not come in time.
    pub(in crate::browser) async fn wait<T>(
        &self,
        deadline: Instant,
        mut check: impl FnMut(&mut TabState) -> Option<T>,
    ) -> Result<Option<T>> {
        self.shared
            .until(deadline, || {
                self.obstacle()
                    .map(Err)
                    .or_else(|| check(&mut self.state.lock()).map(Ok))
            })
            .await
            .transpose()
    }

    /// The top frame's document, once no other is on its way.
    pub(in crate::browser) async fn top(&self) -> Result<Arc<Document>> {
        self.arrival().await?;
        let found = self
            .wait(Instant::now() + ANSWER_DEADLINE, |state| {
                state.documents.get(&self.id).cloned()
            })
            .await?;
        self.state.lock().frozen |= found.is_none();
        found.ok_or(Error::Frozen)
    }

    pub(in crate::browser) fn answer(&self, dialog: &Dialog, answer: DialogAnswer) {
        let mut state = self.state.lock();
        if state.dialog.take_if(|open| open == dialog).is_none() {
            return;
        }
        if let DialogKind::SignIn { request } = &dialog.kind {
            let DialogAnswer::SignIn { user, password } = answer else {
                return self.channel.send(no_sign_in(request.clone()));
            };
            [&user, &password]
                .into_iter()
                .for_each(|typed| self.shared.session.secrets.learn(typed));
            return self.channel.send(fetch::ContinueWithAuth {
                request_id: request.clone(),
                auth_challenge_response: fetch::AuthResponse::ProvideCredentials {
                    username: user,
                    password,
                },
            });
        }
        let (accept, words) = match answer {
            DialogAnswer::Accept(words) => {
                (true, words.unwrap_or_else(|| dialog.suggestion.clone()))
            }
            _ => (false, String::new()),
        };
        if dialog.kind == DialogKind::Leave {
            state.load.asked = accept.then(Instant::now);
            state.load.stayed = !accept;
            state.load.pending.take_if(|_| !accept);
        }
        self.channel.send(page::HandleJavaScriptDialog {
            accept,
            prompt_text: words,
        });
    }
}

pub fn no_sign_in(request: String) -> fetch::ContinueWithAuth {
    fetch::ContinueWithAuth {
        request_id: request,
        auth_challenge_response: fetch::AuthResponse::CancelAuth,
    }
}
