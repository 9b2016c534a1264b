//! One running Chromium, and the way from its events to the browsers that live in it.

use std::path::PathBuf;
use std::sync::{Arc, Weak, mpsc};
use std::time::Duration;

use errand_platform::{SYSTEM, System, process};
use parking_lot::Mutex;

use tokio::time::timeout;

use super::launch::{self, Launch};
use crate::browser::cdp::browser::{Close, GetVersion};
use crate::browser::cdp::emulation::{Brand, SetUserAgentOverride, UserAgentMetadata};
use crate::browser::cdp::target::{AttachedToTarget, CloseTarget, SetAutoAttach};
use crate::browser::cdp::{Channel, Event};
use crate::browser::{Browser, Error, Result};
use crate::net::{Checkpoint, DeadEnd};

const START_DEADLINE: Duration = Duration::from_secs(15);

pub struct Chromium {
    pub root: Channel,
    pub launch: Launch,
    pub sandboxed: bool,
    pub identity: SetUserAgentOverride,
    /// Where downloads lie until they are complete.
    pub staging: PathBuf,
    pub proxy: Proxy,
    /// Held while a tab is being made, so that it is clear whose it is.
    pub tab_creation: tokio::sync::Mutex<()>,
    browsers: Arc<Mutex<Vec<Weak<Browser>>>>,
    _leash: mpsc::Sender<()>,
}

/// What the process as a whole connects through.
pub enum Proxy {
    /// The shared Chromium, in which each browser brings its own checkpoint.
    DeadEnd(DeadEnd),
    Profile(Arc<Checkpoint>),
}

impl Chromium {
    /// `keep` lives until the process has ended.
    pub async fn start(
        launch: Launch,
        folder: PathBuf,
        proxy: Proxy,
        keep: Arc<impl Send + Sync + 'static>,
    ) -> Result<Self> {
        let mut flags = match &proxy {
            // Fresh browsers store nothing, so they need no keychain, which may prompt.
            Proxy::DeadEnd(end) => vec![
                format!("--proxy-server={}", end.address()),
                "--password-store=basic".into(),
                "--use-mock-keychain".into(),
            ],
            Proxy::Profile(checkpoint) => vec![format!("--proxy-server={}", checkpoint.address())],
        };
        let mut sandboxed = !process::is_root();
        loop {
            flags.extend((!sandboxed).then(|| "--no-sandbox".into()));
            let keep = keep.clone();
            let started = launch::start(&launch, &folder, &flags, move || drop(keep));
            let started = started
                .map_err(|cause| Error::Launch(format!("{}: {cause}", launch.program.display())))?;
            let browsers = Arc::<Mutex<Vec<Weak<Browser>>>>::default();
            let listening = browsers.clone();
            let root = Channel::open(started.reader, started.writer, move |root, event| {
                route(root, &listening, event)
            });
            let version = root.call(GetVersion {});
            root.send(SetAutoAttach::paused(&["page"]));
            if let Ok(Ok(version)) = timeout(START_DEADLINE, version).await {
                let (identity, staging) = (
                    identity(&version.user_agent, &version.product),
                    folder.join("Incoming"),
                );
                let (tab_creation, _leash) = (tokio::sync::Mutex::default(), started.leash);
                return Ok(Self {
                    root,
                    launch,
                    sandboxed,
                    identity,
                    staging,
                    proxy,
                    tab_creation,
                    browsers,
                    _leash,
                });
            }
            root.close();
            drop(started.leash);
            let complaint = timeout(Duration::from_secs(2), started.complaint)
                .await
                .ok()
                .and_then(|said| said.ok())
                .unwrap_or_default();
            let lacks_sandbox = [
                "No usable sandbox",
                "SUID sandbox helper",
                "Failed to move to new namespace",
            ];
            if !sandboxed || !lacks_sandbox.iter().any(|sign| complaint.contains(sign)) {
                let last_words = complaint
                    .lines()
                    .rfind(|line| !line.trim().is_empty())
                    .unwrap_or("it gave no answer");
                return Err(Error::Launch(format!(
                    "{}: {}",
                    launch.program.display(),
                    last_words.trim_end_matches('.')
                )));
            }
            sandboxed = false;
        }
    }

    pub fn register(&self, browser: &Arc<Browser>) {
        let mut browsers = self.browsers.lock();
        browsers.retain(|browser| browser.strong_count() > 0);
        browsers.push(Arc::downgrade(browser));
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        self.root.send(Close {});
        self.root.close();
    }
}

fn route(root: &Channel, browsers: &Mutex<Vec<Weak<Browser>>>, event: Option<Event<'_>>) {
    let browsers: Vec<_> = browsers.lock().iter().filter_map(Weak::upgrade).collect();
    let Some(event) = event else {
        return browsers.iter().for_each(|browser| browser.close());
    };
    if event.session.is_some() || event.method != "Target.attachedToTarget" {
        return browsers
            .iter()
            .for_each(|browser| browser.handle_event(&event));
    }
    let Some(attached) = event.read::<AttachedToTarget>() else {
        return;
    };
    let claims = browsers
        .iter()
        .filter_map(|browser| Some((browser.claim(&attached.target_info)?, browser)));
    match claims.max_by_key(|(claim, _)| *claim) {
        Some((_, browser)) => browser.adopt(&attached),
        None => root.send(CloseTarget {
            target_id: attached.target_info.target_id,
        }),
    }
}

/// Chromium's own identity without the word "Headless". An override also drops the client hints, so they are given.
fn identity(user_agent: &str, product: &str) -> SetUserAgentOverride {
    let version = product.split(['/', '.']).nth(1).unwrap_or_default();
    let platform = match SYSTEM {
        System::MacOs => "macOS",
        System::Linux => "Linux",
        System::Windows => "Windows",
    };
    let architecture = if std::env::consts::ARCH == "aarch64" {
        "arm"
    } else {
        "x86"
    };
    SetUserAgentOverride {
        user_agent: user_agent.replace("HeadlessChrome", "Chrome"),
        user_agent_metadata: UserAgentMetadata {
            brands: vec![Brand {
                brand: "Chromium",
                version: version.into(),
            }],
            platform,
            platform_version: "",
            architecture,
            model: "",
            mobile: false,
        },
    }
}
