//! One running Chromium, and the way from its events to the browsers that live in it.

use std::path::PathBuf;
use std::sync::{Arc, Weak};
use std::time::Duration;

use errand_platform::{SYSTEM, System, process};
use parking_lot::Mutex;
use tokio::sync::oneshot;
use tokio::time::{sleep, timeout};

use super::launch::{self, KillOnDrop, Launch};
use crate::browser::cdp::browser::{Close, DownloadWillBegin, GetVersion, Version};
use crate::browser::cdp::emulation::{Brand, SetUserAgentOverride, UserAgentMetadata};
use crate::browser::cdp::target::{AttachedToTarget, CloseTarget, SetAutoAttach};
use crate::browser::cdp::{Channel, Event};
use crate::browser::{Browser, Error, Result};
use crate::net::{Checkpoint, DeadEnd};

const START_DEADLINE: Duration = Duration::from_secs(15);
const STDERR_DEADLINE: Duration = Duration::from_secs(2);
/// Work that takes longer than this raises the question whether Chromium still answers.
const SLOW_WORK: Duration = Duration::from_secs(3);
/// A Chromium that leaves that question unanswered for this many seconds is frozen.
const SILENT_SECONDS: usize = 10;
/// Chromium has no exit code for a missing sandbox. It writes one of these to stderr.
const NO_SANDBOX_SIGNS: [&str; 3] = [
    "No usable sandbox",
    "SUID sandbox helper",
    "Failed to move to new namespace",
];

type Browsers = Mutex<Vec<Weak<Browser>>>;

pub struct Chromium {
    /// The channel to the process as a whole.
    pub root: Channel,
    pub launch: Launch,
    pub sandboxed: bool,
    pub identity: SetUserAgentOverride,
    /// Where downloads lie until they are complete.
    pub staging: PathBuf,
    pub proxy: Proxy,
    /// This is held while a tab is being made, so that it is clear which browser gets it.
    pub tab_creation: tokio::sync::Mutex<()>,
    browsers: Arc<Browsers>,
    /// This is taken when the process is abandoned.
    process: Mutex<Option<KillOnDrop>>,
}

/// What the process as a whole connects through.
pub enum Proxy {
    /// This is for the shared Chromium, in which each browser brings its own checkpoint.
    DeadEnd(DeadEnd),
    Profile(Arc<Checkpoint>),
}

impl Chromium {
    /// Tries with Chromium's sandbox, and again without it if this system has none.
    ///
    /// `resources` is kept alive until the process has ended.
    pub async fn start(
        launch: Launch,
        folder: PathBuf,
        proxy: Proxy,
        resources: Arc<impl Send + Sync + 'static>,
    ) -> Result<Self> {
        let failed = |cause: &str| Error::Launch(format!("{}: {cause}", launch.program.display()));
        let staging = folder.join("Incoming");
        // A profile's folder may hold what was being downloaded when its last Chromium ended.
        let _ = std::fs::remove_dir_all(&staging);

        let mut sandboxed = !process::is_root();
        loop {
            let mut flags = proxy.flags();
            if !sandboxed {
                flags.push("--no-sandbox".into());
            }
            let resources = resources.clone();
            let started = launch::start(&launch, &folder, &flags, move || drop(resources))
                .map_err(|cause| failed(&cause.to_string()))?;

            let browsers = Arc::new(Browsers::default());
            let listeners = browsers.clone();
            let root = Channel::open(started.reader, started.writer, move |root, event| {
                route(root, &listeners, event);
            });
            let version = root.call(GetVersion {});
            root.send(SetAutoAttach::paused(&["page"]));

            if let Ok(Ok(version)) = timeout(START_DEADLINE, version).await {
                return Ok(Self {
                    root,
                    launch,
                    sandboxed,
                    identity: identity(&version),
                    staging,
                    proxy,
                    tab_creation: tokio::sync::Mutex::default(),
                    browsers,
                    process: Mutex::new(Some(started.process)),
                });
            }

            root.close();
            drop(started.process);
            let stderr = read_stderr(started.stderr).await;
            let lacks_sandbox = NO_SANDBOX_SIGNS.iter().any(|sign| stderr.contains(sign));
            if !(sandboxed && lacks_sandbox) {
                return Err(failed(last_line(&stderr)));
            }
            sandboxed = false;
        }
    }

    /// Gives the work's result, or `None` if the process froze first and was abandoned.
    pub async fn unless_frozen<T>(&self, work: impl Future<Output = T>) -> Option<T> {
        tokio::select! {
            biased;
            done = work => return Some(done),
            () = self.until_frozen() => {}
        }
        self.root.close();
        self.process.lock().take();
        route(&self.root, &self.browsers, None);
        None
    }

    pub fn was_abandoned(&self) -> bool {
        self.process.lock().is_none()
    }

    async fn until_frozen(&self) {
        loop {
            sleep(SLOW_WORK).await;
            tokio::select! {
                biased;
                _ = self.root.call(GetVersion {}) => {}
                () = count_seconds(SILENT_SECONDS) => return,
            }
        }
    }

    /// From now on the browser gets this Chromium's events.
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

impl Proxy {
    fn flags(&self) -> Vec<String> {
        match self {
            // Fresh browsers store nothing, so they need no keychain, which might prompt.
            Self::DeadEnd(dead_end) => vec![
                format!("--proxy-server={}", dead_end.address()),
                "--password-store=basic".into(),
                "--use-mock-keychain".into(),
            ],
            Self::Profile(checkpoint) => vec![format!("--proxy-server={}", checkpoint.address())],
        }
    }
}

/// Time in which Errand itself does not run, as when the computer sleeps, counts as one second.
async fn count_seconds(count: usize) {
    for _ in 0..count {
        sleep(Duration::from_secs(1)).await;
    }
}

async fn read_stderr(stderr: oneshot::Receiver<String>) -> String {
    match timeout(STDERR_DEADLINE, stderr).await {
        Ok(Ok(text)) => text,
        _ => String::new(),
    }
}

fn last_line(stderr: &str) -> &str {
    let line = stderr.lines().rfind(|line| !line.trim().is_empty());
    line.unwrap_or("it gave no answer").trim_end_matches('.')
}

/// Hands an event to the browsers. `None` means that Chromium has gone.
fn route(root: &Channel, browsers: &Browsers, event: Option<Event<'_>>) {
    let browsers: Vec<_> = browsers.lock().iter().filter_map(Weak::upgrade).collect();
    match event {
        Some(event) if event.session.is_none() && event.method == "Target.attachedToTarget" => {
            if let Some(attached) = event.read() {
                give_new_tab(root, &browsers, &attached);
            }
        }
        Some(event) if event.method == "Browser.downloadWillBegin" => {
            if let Some(beginning) = event.read() {
                give_download(&browsers, &beginning);
            }
        }
        Some(event) => {
            for browser in &browsers {
                browser.handle_event(&event);
            }
        }
        None => {
            for browser in &browsers {
                browser.close();
            }
        }
    }
}

/// The browser with the strongest claim gets the tab. A tab that none claims is closed.
fn give_new_tab(root: &Channel, browsers: &[Arc<Browser>], attached: &AttachedToTarget) {
    let target = &attached.target_info;
    let strongest = browsers
        .iter()
        .filter_map(|browser| Some((browser.claim(target)?, browser)))
        .max_by_key(|(claim, _)| *claim);
    match strongest {
        Some((_, browser)) => browser.adopt(attached),
        None => root.send(CloseTarget {
            target_id: target.target_id.clone(),
        }),
    }
}

fn give_download(browsers: &[Arc<Browser>], beginning: &DownloadWillBegin) {
    if !browsers
        .iter()
        .any(|browser| browser.claim_download(beginning))
    {
        for browser in browsers {
            browser.discard_stray_download(beginning);
        }
    }
}

/// Chromium's own identity without the word "Headless". Overriding the user agent also drops the
/// client hints, so they are given again.
fn identity(version: &Version) -> SetUserAgentOverride {
    let major_version = version.product.split(['/', '.']).nth(1).unwrap_or_default();
    let platform = match SYSTEM {
        System::MacOs => "macOS",
        System::Linux => "Linux",
        System::Windows => "Windows",
    };
    let architecture = match std::env::consts::ARCH {
        "aarch64" => "arm",
        _ => "x86",
    };

    SetUserAgentOverride {
        user_agent: version.user_agent.replace("HeadlessChrome", "Chrome"),
        user_agent_metadata: UserAgentMetadata {
            brands: vec![Brand {
                brand: "Chromium",
                version: major_version.into(),
            }],
            platform,
            platform_version: "",
            architecture,
            model: "",
            mobile: false,
        },
    }
}
