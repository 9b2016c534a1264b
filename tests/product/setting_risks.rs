//! Which changes to the settings need the person's approval.

use std::fs;

use errand::store::described;
use errand::store::settings::Risk;
use errand::store::settings_file::Change;

/// Each case gives the text of the file before the change, the key, and the key's new value.
const LOOSENING: &[[&str; 3]] = &[
    ["", "search.brave.on", "on"],
    ["search.exa.address = 'a.example'", "search.exa.address", ""],
    ["search.exa.address_env = 'A'", "search.exa.address_env", ""],
    ["search.exa.key_env = 'A'", "search.exa.key_env", "B"],
    ["", "search.brave.key_hint", "x"],
    ["", "media.wikipedia", "https://a.example"],
    ["", "media.youtube", ""],
    ["browser.on = false", "browser.on", "on"],
    ["", "browser.executable", "/bin/sh"],
    ["browser.screenshots = false", "browser.screenshots", "on"],
    [ONLY_TWO_SITES, "browser.only_sites", "+c.org"],
    [ONLY_TWO_SITES, "browser.only_sites", ""],
    ["browser.never_sites = ['a.org']", "browser.never_sites", ""],
    [ASKS_BEFORE_SENDING, "browser.ask_before", "paying"],
    ["", "browser.always_send_on", "a.org"],
    ["", "browser.always_press", "a.org Book"],
    ["", "browser.dialogs", " Agent"],
    ["", "browser.test_sites", "localhost:3000"],
    ["", "browser.max_download_mb", "20000"],
    ["", "browser.download_index", "https://a.example"],
    ["", "network.public_only", "off"],
    ["", "network.proxy", "a.example:8080"],
    [TWO_LOCAL_ADDRESSES, "network.allow_local", "localhost:3"],
    [ASKS_AT_REDIRECTS, "network.ask_at_every_redirect", "off"],
    ["", "computer.on", "on"],
    ["", "computer.stop_key", "Ctrl+F9"],
    ["", "computer.never_apps", "Keychain Access"],
    ["", "agents.commands", "my-agent --acp"],
    ["", "model.address", "https://a.example"],
    ["", "helper.key_env", "A"],
    ["", "phone.on", "on"],
    ["", "phone.address", "192.168.1.20"],
    ["", "phone.port", "0"],
    ["phone.on = true", "phone.port", "0"],
    ["phone.host = 'a.example'", "phone.host", ""],
    ["", "phone.certificate", "a.pem"],
    ["", "phone.private_key", "a.pem"],
    ["", "general.notify_address", "https://a.example"],
    ["", "general.speech_command", "say"],
    ["", "rule", r#"[{"effect": "deny"}]"#],
];

const NOT_LOOSENING: &[[&str; 3]] = &[
    ["", "search.results", "5"],
    ["", "search.naget.on", "off"],
    ["search.exa.key_env = 'A'", "search.exa.key_env", ""],
    ["search.exa.key_hint = 'x'", "search.exa.key_hint", "y"],
    ["", "browser.on", "off"],
    ["", "browser.max_download_mb", "100"],
    ["", "browser.on", "on"],
    ["browser.executable = '/bin/sh'", "browser.executable", ""],
    ["", "browser.only_sites", "a.org"],
    [ONLY_TWO_SITES, "browser.only_sites", "-a.org"],
    ["", "browser.never_sites", "https://example.org/a"],
    ["", "browser.ask_before", "SENDING"],
    [TWO_LOCAL_ADDRESSES, "network.allow_local", "localhost:2"],
    ["", "network.ask_at_every_redirect", "on"],
    ["", "computer.never_apps", "+Notes"],
    ["model.address = 'a.example'", "model.address", ""],
    ["phone.on = true", "phone.on", "off"],
    ["", "phone.port", "7447"],
];

const ONLY_TWO_SITES: &str = "browser.only_sites = ['a.org', 'b.org']";
const ASKS_BEFORE_SENDING: &str = "browser.ask_before = 'sending'";
const TWO_LOCAL_ADDRESSES: &str = "network.allow_local = ['localhost:1', 'localhost:2']";
const ASKS_AT_REDIRECTS: &str = "network.ask_at_every_redirect = true";

fn loosens([before, key, value]: [&str; 3]) -> bool {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    fs::write(&path, before).unwrap();
    Change::new(&path, key, value).unwrap().loosens
}

#[test]
fn only_some_changes_loosen() {
    for case in LOOSENING {
        assert!(loosens(*case), "{case:?}");
    }
    for case in NOT_LOOSENING {
        assert!(!loosens(*case), "{case:?}");
    }
}

#[test]
fn every_risky_setting_has_a_case() {
    let covered: Vec<_> = LOOSENING
        .iter()
        .map(|[_, key, _]| described::of(key).unwrap().key)
        .collect();
    for setting in described::ALL.iter() {
        assert!(
            setting.risk == Risk::Harmless || covered.contains(&setting.key),
            "Add a change that loosens {} to LOOSENING.",
            setting.key
        );
    }
}
