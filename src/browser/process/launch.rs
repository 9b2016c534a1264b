//! Starts Chromium's process, and makes sure that it ends.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use errand_platform::process;
use serde_json::{Value, json};
use tokio::sync::oneshot;

const TIME_TO_EXIT: Duration = Duration::from_secs(5);
/// How much of what Chromium writes to stderr is kept, to say why it did not start.
const STDERR_BYTES: u64 = 16_384;

const FLAGS: &[&str] = &[
    "--no-first-run",
    "--no-default-browser-check",
    "--no-startup-window",
    "--disable-search-engine-choice-screen",
    "--deny-permission-prompts",
    // Nothing goes round the checkpoint.
    "--proxy-bypass-list=<-loopback>",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    // Nothing runs on Chromium's own behalf.
    "--disable-auto-reload",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-sync",
    // Pages that nobody looks at keep their pace.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",
    "--disable-renderer-backgrounding",
    "--disable-smooth-scrolling",
    // A cached or prerendered page would come without the events that tell of a load, and an
    // upgrade to https would dial another port than the one allowed. The other features cost time
    // at each start, page or press.
    "--disable-features=BackForwardCache,Prerender2,HttpsUpgrades,HttpsFirstBalancedModeAutoEnable,RenderDocument,\
     PaintHolding,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,LensOverlay,PreloadTopChromeWebUI,\
     WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,LocalNetworkAccessChecks,DeferRendererTasksAfterInput",
];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Launch {
    pub program: PathBuf,
    pub show_window: bool,
}

pub struct Started {
    pub reader: PipeReader,
    pub writer: PipeWriter,
    /// The start of what it wrote to stderr. This comes once it has ended.
    pub stderr: oneshot::Receiver<String>,
    pub process: KillOnDrop,
}

/// Dropping this gives the process a few seconds to exit, and then kills it.
pub struct KillOnDrop {
    _sender: mpsc::Sender<()>,
}

/// `on_exit` runs once the process is gone.
pub fn start(
    launch: &Launch,
    folder: &Path,
    flags: &[String],
    on_exit: impl FnOnce() + Send + 'static,
) -> io::Result<Started> {
    write_preferences(folder)?;

    let mut command = command(&launch.program, folder);
    command.args(FLAGS).args(flags).stderr(Stdio::piped());
    if !launch.show_window {
        // In kiosk mode, Chromium spends no time on a status bubble at each page.
        command.args([
            "--headless",
            "--kiosk",
            "--mute-audio",
            "--screen-info={1920x1080}",
        ]);
    }

    let (mut child, reader, writer) = process::spawn_with_debugging_pipe(command)?;
    Ok(Started {
        reader,
        writer,
        stderr: collect_stderr(child.stderr.take()),
        process: KillOnDrop::new(child, on_exit),
    })
}

/// Opens a profile in a window that nothing drives, for sites that refuse a driven browser.
pub fn open_plain_window(program: &Path, folder: &Path) -> io::Result<Child> {
    let mut command = command(program, folder);
    command.args([
        "--no-first-run",
        "--no-default-browser-check",
        "about:blank",
    ]);
    if process::is_root() {
        command.arg("--no-sandbox");
    }
    command.stderr(Stdio::null());
    process::spawn_detached(command)
}

fn command(program: &Path, folder: &Path) -> Command {
    let mut data = std::ffi::OsString::from("--user-data-dir=");
    data.push(folder);
    let mut command = process::without_our_permissions(program);
    command.arg(data).stdin(Stdio::null()).stdout(Stdio::null());
    command
}

fn collect_stderr(stderr: Option<ChildStderr>) -> oneshot::Receiver<String> {
    let (sender, receiver) = oneshot::channel();
    if let Some(mut stderr) = stderr {
        thread::spawn(move || {
            let mut start = Vec::new();
            let _ = (&mut stderr).take(STDERR_BYTES).read_to_end(&mut start);
            let _ = sender.send(String::from_utf8_lossy(&start).into_owned());
            // The rest must be read too, or Chromium would block on a full pipe.
            let _ = io::copy(&mut stderr, &mut io::sink());
        });
    }
    receiver
}

impl KillOnDrop {
    fn new(child: Child, on_exit: impl FnOnce() + Send + 'static) -> Self {
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || {
            // Nothing is ever sent, so this returns when the sender is dropped.
            let _ = receiver.recv();
            wait_or_kill(child);
            on_exit();
        });
        Self { _sender: sender }
    }
}

fn wait_or_kill(mut child: Child) {
    let deadline = Instant::now() + TIME_TO_EXIT;
    while matches!(child.try_wait(), Ok(None)) && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(10));
    }
    let _ = child.kill();
    let _ = child.wait();
}

/// Sets what Chromium has no command-line flag for.
fn write_preferences(folder: &Path) -> io::Result<()> {
    let path = folder.join("Default/Preferences");
    fs::create_dir_all(folder.join("Default"))?;
    let stored = fs::read(&path)
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    let mut preferences = stored.filter(Value::is_object).unwrap_or_else(|| json!({}));

    let wanted = [
        ("plugins.always_open_pdf_externally", json!(true)),
        (
            "webrtc.ip_handling_policy",
            json!("disable_non_proxied_udp"),
        ),
        ("credentials_enable_service", json!(false)),
        ("autofill.credit_card_enabled", json!(false)),
        ("autofill.profile_enabled", json!(false)),
        ("net.network_prediction_options", json!(2)),
        ("profile.exit_type", json!("Normal")),
        // This is "continue where you left off". Only with it do cookies without an expiry date
        // outlive a restart.
        ("session.restore_on_startup", json!(1)),
    ];
    for (key, value) in wanted {
        set_nested(&mut preferences, key, value);
    }

    // The last preference would also reopen the last tabs, which belong to no session now.
    let _ = fs::remove_dir_all(folder.join("Default/Sessions"));
    fs::write(path, preferences.to_string())
}

/// Each dot in the key leads one object deeper.
fn set_nested(root: &mut Value, key: &str, value: Value) {
    let mut place = root;
    for name in key.split('.') {
        if !place.is_object() {
            *place = json!({});
        }
        place = &mut place[name];
    }
    *place = value;
}
