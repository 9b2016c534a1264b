//! Starts Chromium's process and sees it out.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use errand_platform::process;
use serde_json::{Value, json};
use tokio::sync::oneshot;

const TIME_TO_EXIT: Duration = Duration::from_secs(5);
const COMPLAINT_BYTES: u64 = 16_384;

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
    // A cached or prerendered page would come without the events that tell of a load, and an upgrade to https would
    // dial another port than the one allowed. The rest costs time at each start, page or press.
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
    /// What it wrote to stderr, once it has ended.
    pub complaint: oneshot::Receiver<String>,
    /// Dropping this gives the process a few seconds to exit, and then kills it.
    pub leash: mpsc::Sender<()>,
}

/// `ended` runs once the process is gone.
pub fn start(
    launch: &Launch,
    folder: &Path,
    flags: &[String],
    ended: impl FnOnce() + Send + 'static,
) -> io::Result<Started> {
    write_preferences(folder)?;
    let mut command = command(&launch.program, folder);
    command.args(FLAGS).args(flags).stderr(Stdio::piped());
    if !launch.show_window {
        // A kiosk makes no status bubble at each page.
        command.args([
            "--headless",
            "--kiosk",
            "--mute-audio",
            "--screen-info={1920x1080}",
        ]);
    }
    let (mut child, reader, writer) = process::spawn_with_debugging_pipe(command)?;
    let (said, complaint) = oneshot::channel();
    if let Some(mut stderr) = child.stderr.take() {
        thread::spawn(move || {
            let mut start = Vec::new();
            let _ = (&mut stderr).take(COMPLAINT_BYTES).read_to_end(&mut start);
            let _ = said.send(String::from_utf8_lossy(&start).into_owned());
            io::copy(&mut stderr, &mut io::sink())
        });
    }
    let (leash, released) = mpsc::channel();
    thread::spawn(move || {
        let _ = released.recv();
        see_out(child);
        ended();
    });
    Ok(Started {
        reader,
        writer,
        complaint,
        leash,
    })
}

/// Opens a profile in a window that nothing drives, for sites that refuse a driven browser.
pub fn open_plain_window(program: &Path, folder: &Path) -> io::Result<Child> {
    let mut command = command(program, folder);
    command
        .args([
            "--no-first-run",
            "--no-default-browser-check",
            "about:blank",
        ])
        .args(process::is_root().then_some("--no-sandbox"));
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

fn see_out(mut child: Child) {
    let asked = Instant::now();
    while matches!(child.try_wait(), Ok(None)) && asked.elapsed() < TIME_TO_EXIT {
        thread::sleep(Duration::from_millis(10));
    }
    let _ = child.kill();
    let _ = child.wait();
}

/// These have no flags.
fn write_preferences(folder: &Path) -> io::Result<()> {
    let path = folder.join("Default/Preferences");
    fs::create_dir_all(folder.join("Default"))?;
    let stored = fs::read(&path)
        .ok()
        .and_then(|bytes| serde_json::from_slice::<Value>(&bytes).ok());
    let mut preferences = stored.filter(Value::is_object).unwrap_or_else(|| json!({}));
    for (key, value) in [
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
        // Only with "continue where you left off" do cookies without an expiry date outlive a restart.
        ("session.restore_on_startup", json!(1)),
    ] {
        *key.split('.').fold(&mut preferences, |table, name| {
            if !table.is_object() {
                *table = json!({});
            }
            &mut table[name]
        }) = value;
    }
    // That setting would also reopen the last tabs, which belong to no session now.
    let _ = fs::remove_dir_all(folder.join("Default/Sessions"));
    fs::write(path, preferences.to_string())
}
