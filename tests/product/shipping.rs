//! Getting started: Chrome's download, `errand connect`, `errand doctor` and the packages.

use std::fs;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, Mutex};

use axum::body::Bytes;
use axum::response::IntoResponse;
use errand::browser::programs::Origin;
use errand::hub::{self, Download};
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
    let script = format!(
        "mkdir chrome-linux64; cd chrome-linux64
         {lines}
         cd ..; zip -qr0 chrome.zip chrome-linux64"
    );
    shell(folder.path(), &script);
    fs::read(folder.path().join("chrome.zip")).unwrap().into()
}

/// The version of Chrome that the download site has.
#[derive(Clone, Default)]
struct Release {
    version: &'static str,
    url: String,
    zip: Bytes,
}

fn download_site(offered: Arc<Mutex<Release>>) -> Site {
    Site::new(move |request| {
        let Release { version, url, zip } = offered.lock().unwrap().clone();
        match &*request.path {
            "/index" => {
                let download =
                    json!({"platform": errand::browser::install::platform(), "url": url});
                let stable = json!({"version": version, "downloads": {"chrome": [download]}});
                crate::support::json(200, json!({"channels": {"Stable": stable}}))
            }
            "/zip" => zip.into_response(),
            _ => axum::response::Html("<title>Otters</title>").into_response(),
        }
    })
}

/// Starts a server that hangs up in the middle of its answer, and gives its address.
fn server_that_hangs_up() -> String {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut stream, _) = listener.accept()?;
        let _request_length = stream.read(&mut [0; 4_096])?;
        stream.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 9000\r\n\r\nPK")
    });
    address
}

#[test]
fn chrome_is_downloaded_tried_and_swapped_and_a_failure_leaves_nothing() {
    let offered = Arc::new(Mutex::new(Release::default()));
    let site = download_site(offered.clone());
    let inside = Inside::new(&format!(
        "{}browser.download_index = '{}'",
        site.allowed(),
        site.url("/index")
    ));
    let start = |version, url: String, zip: Bytes| {
        *offered.lock().unwrap() = Release { version, url, zip };
        inside.execute(hub::Command::DownloadChrome);
    };
    let ended = || {
        until("the download ends", || {
            Some(inside.hub.snapshot().download).filter(|download| !download.is_running())
        })
    };
    let installed = || shell(&inside.home.data(), "mkdir -p chrome; ls -A chrome");

    for (url, zip, cause) in [
        (server_that_hangs_up(), Bytes::new(), "the download failed"),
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
    inside.execute(hub::Command::CancelDownload);
    assert!(matches!(ended(), Download::Idle));
    assert_eq!(installed(), "");

    let chrome = zip_of(
        "if [ -d /usr/lib/chromium ]; then
           ln -s /usr/lib/chromium/* .; mv chromium chrome
         else
           ln -s /opt/google/chrome/* .
         fi
         find . -xtype l -delete",
    );
    start("1.0", site.url("/zip"), chrome.clone());
    assert!(matches!(ended(), Download::Current), "{:?}", ended());
    let copy = RUNTIME
        .block_on(inside.hub.chromium_views())
        .into_iter()
        .find(|view| view.program.origin == Origin::Downloaded)
        .unwrap();
    inside.execute(hub::Command::Set(
        inside
            .hub
            .prepare_change("browser.executable", copy.program.path.to_str().unwrap())
            .unwrap(),
    ));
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
    assert!(matches!(ended(), Download::Current));
    assert_eq!(installed(), "2.0\nchecked\n");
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
    let mut home = Home::new("");
    let own_folder = home.folder().display().to_string();
    for name in [
        "HOME",
        "XDG_CONFIG_HOME",
        "XDG_DATA_HOME",
        "XDG_CACHE_HOME",
        "XDG_STATE_HOME",
    ] {
        home.environment.push((name.into(), own_folder.clone()));
    }
    // These keep OpenCode off the network.
    let nowhere = Site::of(&[]);
    home.environment.extend([
        ("HTTPS_PROXY".into(), nowhere.url("")),
        ("npm_config_registry".into(), nowhere.url("")),
        ("OPENCODE_DISABLE_MODELS_FETCH".into(), "1".into()),
    ]);

    let configuration = home.folder().join("opencode/opencode.json");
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
    assert_eq!(written["username"], "wren");
    assert_eq!(
        written["mcp"]["errand"]["command"],
        json!([env!("CARGO_BIN_EXE_errand"), "mcp"])
    );

    let (_, without_name) = home.run(&["connect"]);
    assert!(without_name.contains("mcpServers"), "{without_name}");
    let (_, misspelt) = home.run(&["connect", "clod"]);
    assert!(misspelt.contains("There is no agent"), "{misspelt}");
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
    assert!(!is_well, "{said}");
    for line in expected {
        assert!(said.contains(line), "{line:?} is not in:\n{said}");
    }

    let (_, completions) = home.run(&["completions", "Zsh"]);
    assert!(completions.starts_with("#compdef errand"));
}

#[test]
fn the_mac_bundle_has_its_layout_around_a_stand_in() {
    let folder = tempfile::tempdir().unwrap();
    let files = shell(
        folder.path(),
        r#""$ROOT/packaging/macos/bundle" /bin/true Errand.app
           Errand.app/Contents/MacOS/errand
           find Errand.app -type f | sort"#,
    );
    assert_eq!(
        files.replace("Errand.app/Contents/", ""),
        "Info.plist\nMacOS/errand\nResources/Errand.icns\nResources/LICENSES\n"
    );

    let read = "python3 -c 'import json, plistlib, sys
print(json.dumps(plistlib.load(sys.stdin.buffer, fmt=plistlib.FMT_XML)))
' < Errand.app/Contents/Info.plist";
    let plist: serde_json::Value = serde_json::from_str(&shell(folder.path(), read)).unwrap();
    assert_eq!(plist["CFBundleIdentifier"], "app.errand.Errand");
    assert_eq!(plist["CFBundleExecutable"], "errand");
    assert_eq!(plist["CFBundleIconFile"], "Errand");
    assert_eq!(
        plist["CFBundleShortVersionString"],
        env!("CARGO_PKG_VERSION")
    );
    assert_eq!(plist["LSUIElement"], true);
}

#[test]
fn the_debian_package_has_the_program_a_desktop_entry_and_its_dependencies() {
    let folder = tempfile::tempdir().unwrap();
    let listed = shell(
        folder.path(),
        r#"DPKG_DEB_COMPRESSOR_TYPE=none "$ROOT/packaging/linux/deb" "$ERRAND" new
           cd new
           dpkg-deb --field errand_*.deb Depends
           dpkg-deb --extract errand_*.deb root
           desktop-file-validate root/usr/share/applications/errand.desktop
           root/usr/bin/errand --version"#,
    );
    let version = concat!("errand ", env!("CARGO_PKG_VERSION"));
    for words in ["libc6 (>= ", "libxkbcommon-x11-0", version] {
        assert!(listed.contains(words), "{words:?} is not in:\n{listed}");
    }
}

/// `security` and `codesign` are stand-ins that print what the real ones are documented to.
#[test]
fn the_mac_bundle_is_signed_by_its_identitys_hash() {
    let home = Home::new("");
    home.script(
        "security",
        r#"[ "$1" = find-identity ] || exit 1
           echo 'Policy: Code Signing'
           echo '  1) 1111111111111111111111111111111111111111 "Apple Development: Other"'
           echo '  2) 0A1B2C3D4E5F60718293A4B5C6D7E8F901234567 "Errand local builds" (CSSMERR_TP_NOT_TRUSTED)'"#,
    );
    home.script("codesign", r#"echo "$@""#);
    let signed = shell(
        &home.folder(),
        r#"PATH=$PWD/..:$PATH "$ROOT/packaging/macos/sign" Errand.app"#,
    );
    assert!(
        signed.ends_with("--sign 0A1B2C3D4E5F60718293A4B5C6D7E8F901234567 Errand.app\n"),
        "{signed}"
    );
}
