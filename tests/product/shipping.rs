//! Getting started: Chrome's download, `errand connect`, `errand doctor` and the packages.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::response::IntoResponse;
use errand::browser::programs::Origin;
use errand::hub::Download;
use serde_json::json;

use crate::support::{Home, Inside, RUNTIME, Site, until, wait_until};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn shell(folder: &Path, lines: &str) -> String {
    let output = Command::new("bash")
        .args(["-euc", lines])
        .env("ROOT", ROOT)
        .env("ERRAND", env!("CARGO_BIN_EXE_errand"))
        .current_dir(folder)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{lines}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8(output.stdout).unwrap()
}

/// What the shell lines put into `chrome-linux64`, as a zip.
fn zip_of(lines: &str) -> Bytes {
    let folder = tempfile::tempdir().unwrap();
    shell(
        folder.path(),
        &format!(
            "mkdir chrome-linux64; cd chrome-linux64; {lines}; cd ..; zip -qr0 chrome.zip chrome-linux64"
        ),
    );
    fs::read(folder.path().join("chrome.zip")).unwrap().into()
}

#[test]
fn chrome_is_downloaded_tried_and_swapped_and_a_failure_leaves_nothing() {
    let offered = Arc::new(Mutex::new(("1.0", String::new(), Bytes::new())));
    let served = offered.clone();
    let site = Site::new(move |request| {
        let (version, url, zip) = served.lock().unwrap().clone();
        let downloads =
            json!({"chrome": [{"platform": errand::browser::install::platform(), "url": url}]});
        match &*request.path {
            "/index" => crate::support::json(
                200,
                json!({"channels": {"Stable": {"version": version, "downloads": downloads}}}),
            ),
            "/zip" => zip.into_response(),
            _ => axum::response::Html("<title>Otters</title>").into_response(),
        }
    });
    let inside = Inside::new(&format!(
        "{}browser.download_index = '{}'",
        site.allowed(),
        site.url("/index")
    ));
    let start = |version, url: String, zip: Bytes| {
        *offered.lock().unwrap() = (version, url, zip);
        inside.hub.download_chrome();
    };
    let ended = || {
        until("the download ends", || {
            Some(inside.hub.snapshot().download).filter(|download| !download.is_running())
        })
    };
    let installed = || shell(&inside.home.data(), "mkdir -p chrome; ls -A chrome");

    let cut = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let cut_address = format!("http://{}/", cut.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = cut.accept().unwrap();
        stream
            .read(&mut [0; 4_096])
            .and_then(|_| stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 9000\r\n\r\nPK"))
    });
    for (url, zip, cause) in [
        (cut_address, Bytes::new(), "the download failed"),
        (
            site.url("/zip"),
            "<h1>Not found</h1>".into(),
            "could not be unpacked",
        ),
        (
            site.url("/zip"),
            zip_of("cp /bin/false chrome"),
            "did not start here",
        ),
    ] {
        start("1.0", url, zip);
        assert!(
            matches!(ended(), Download::Failed(said) if said.contains(cause)),
            "{:?}",
            ended()
        );
        assert_eq!(installed(), "");
    }
    start("1.0", site.url("/slow?delay=30000"), Bytes::new());
    wait_until("it is asked for", || !site.requests("/slow").is_empty());
    inside.hub.cancel_download();
    assert!(matches!(ended(), Download::Idle) && installed().is_empty());

    let chrome = zip_of(
        "if [ -d /usr/lib/chromium ]; then ln -s /usr/lib/chromium/* .; mv chromium chrome; else ln -s /opt/google/chrome/* .; fi; find . -xtype l -delete",
    );
    start("1.0", site.url("/zip"), chrome.clone());
    assert!(matches!(ended(), Download::Current), "{:?}", ended());
    let copy = RUNTIME
        .block_on(inside.hub.chromium_views(false))
        .into_iter()
        .find(|view| view.program.origin == Origin::Downloaded)
        .unwrap();
    inside
        .hub
        .set("browser.executable", copy.program.path.to_str().unwrap())
        .unwrap();
    let session = inside.session("agent");
    inside
        .call(session, "browser_open", json!({"url": site.url("/")}))
        .says("Title: Otters");

    start("2.0", site.url("/zip"), chrome);
    wait_until(
        "it waits",
        || matches!(inside.hub.snapshot().download, Download::Running { doing, .. } if doing.contains("no browser is open")),
    );
    assert!(copy.program.path.exists());
    inside.hub.end_session(session);
    assert!(matches!(ended(), Download::Current) && installed() == "2.0\nchecked\n");
    inside
        .call(
            inside.session("agent"),
            "browser_open",
            json!({"url": site.url("/")}),
        )
        .says("Title: Otters");
}

#[test]
fn connect_keeps_the_agents_configuration_and_is_safe_to_repeat() {
    let (mut home, nowhere) = (Home::new(""), Site::of(&[]));
    let (own, configuration) = (
        home.folder().display().to_string(),
        home.folder().join("opencode/opencode.json"),
    );
    let folders = [
        "HOME",
        "XDG_CONFIG_HOME",
        "XDG_DATA_HOME",
        "XDG_CACHE_HOME",
        "XDG_STATE_HOME",
    ]
    .map(|name| (name.into(), own.clone()));
    let offline = [
        ("HTTPS_PROXY", nowhere.url("")),
        ("npm_config_registry", nowhere.url("")),
        ("OPENCODE_DISABLE_MODELS_FETCH", "1".into()),
    ];
    home.environment.extend(
        folders
            .into_iter()
            .chain(offline.map(|(name, value)| (name.into(), value))),
    );
    fs::create_dir(configuration.parent().unwrap()).unwrap();
    fs::write(&configuration, r#"{"username": "wren"}"#).unwrap();
    for name in ["opencode", " OpenCode "] {
        assert_eq!(
            home.run(&["connect", name]),
            (
                true,
                "OpenCode has Errand's tools from its next start.\n".into()
            )
        );
    }
    let written: serde_json::Value =
        serde_json::from_slice(&fs::read(configuration).unwrap()).unwrap();
    assert_eq!(
        (&written["username"], &written["mcp"]["errand"]["command"]),
        (
            &json!("wren"),
            &json!([env!("CARGO_BIN_EXE_errand"), "mcp"])
        )
    );
    assert!(
        home.run(&["connect"]).1.contains("mcpServers")
            && home
                .run(&["connect", "clod"])
                .1
                .contains("There is no agent")
    );
}

#[test]
fn doctor_names_each_remedy() {
    let home = Home::new("search.brave.on = true");
    let (is_well, said) = home.run(&["doctor"]);
    let expected = [
        "ok   Browser: ",
        "Sandbox: ",
        "note Display: there is none",
        "note Keychain: ",
        "FAIL Brave: it has no key. Run: errand settings key brave",
        "ok   OpenCode",
    ];
    assert!(
        !is_well && expected.iter().all(|line| said.contains(line)),
        "{said}"
    );
    assert!(
        home.run(&["completions", "Zsh"])
            .1
            .starts_with("#compdef errand")
    );
}

#[test]
fn the_mac_bundle_has_its_layout_around_a_stand_in() {
    let folder = tempfile::tempdir().unwrap();
    let files = shell(
        folder.path(),
        r#""$ROOT/packaging/macos/bundle" /bin/true Errand.app; Errand.app/Contents/MacOS/errand; find Errand.app -type f | sort"#,
    );
    assert_eq!(
        files.replace("Errand.app/Contents/", ""),
        "Info.plist\nMacOS/errand\nResources/Errand.icns\nResources/LICENSES\n"
    );
    let read = "python3 -c 'import json, plistlib, sys; print(json.dumps(plistlib.load(sys.stdin.buffer, fmt=plistlib.FMT_XML)))' < Errand.app/Contents/Info.plist";
    let plist: serde_json::Value = serde_json::from_str(&shell(folder.path(), read)).unwrap();
    let values = [
        "CFBundleIdentifier",
        "CFBundleExecutable",
        "CFBundleIconFile",
        "CFBundleShortVersionString",
        "LSUIElement",
    ]
    .map(|key| &plist[key]);
    assert_eq!(
        json!(values),
        json!([
            "app.errand.Errand",
            "errand",
            "Errand",
            env!("CARGO_PKG_VERSION"),
            true
        ])
    );
}

#[test]
fn the_debian_package_has_the_program_a_desktop_entry_and_its_dependencies() {
    let folder = tempfile::tempdir().unwrap();
    let listed = shell(
        folder.path(),
        r#"DPKG_DEB_COMPRESSOR_TYPE=none "$ROOT/packaging/linux/deb" "$ERRAND" new; cd new; dpkg-deb --field errand_*.deb Depends; dpkg-deb --extract errand_*.deb root
           desktop-file-validate root/usr/share/applications/errand.desktop; root/usr/bin/errand --version"#,
    );
    assert!(
        [
            "libc6 (>= ",
            "libxkbcommon-x11-0",
            concat!("errand ", env!("CARGO_PKG_VERSION"))
        ]
        .iter()
        .all(|words| listed.contains(words)),
        "{listed}"
    );
}
