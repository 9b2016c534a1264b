//! The pages of Settings, used through the window.

use std::sync::Arc;

use errand::store::{Settings, described};

use super::Window;
use crate::support::{Model, searxng};

fn open(settings: &str, page: &str) -> Window {
    let mut window = Window::new(settings);
    window.click("Settings");
    window.click(page);
    window
}

fn settings_of(window: &Window) -> Arc<Settings> {
    window.inside.hub.settings().unwrap()
}

/// The order of providers is set with arrows, and the others mean nothing in their tables.
fn needs_no_control(key: &str) -> bool {
    let exceptions = [
        "search.order",
        "helper.sees_images",
        "search.duckduckgo.key_env",
        "search.duckduckgo.key_hint",
    ];
    exceptions.contains(&key) || (key.ends_with(".model") && key != "search.openai.model")
}

/// A control has its key as its id. A row of choices has none, and is found by the setting's name.
fn control_name(key: &str) -> &str {
    let setting = described::of(key).unwrap();
    if setting.choices.is_empty() {
        key
    } else {
        setting.name
    }
}

#[test]
fn every_key_has_a_control() {
    let mut window = open("", "Search");
    let mut missing: Vec<_> = Settings::default()
        .entries()
        .into_iter()
        .map(|(key, _)| key)
        .filter(|key| !needs_no_control(key))
        .collect();
    let forms =
        errand::search::PROVIDERS.map(|provider| format!("Set up {}", provider.facts().label));
    let pages = [
        "Browser",
        "Rules",
        "Agents",
        "Computer use",
        "Phone",
        "General",
    ];
    let tables =
        errand::search::PROVIDERS.map(|provider| format!("search.{}", provider.facts().name));
    let tables = tables.iter().map(String::as_str).chain(["model", "helper"]);
    let mut folds = Vec::from_iter(tables.map(|table| format!("Advanced in {table}")));
    folds.extend(
        ["Search", "Browser", "Agents", "Phone", "General"]
            .map(|page| format!("Advanced in {page}Advanced")),
    );
    window.lacks("media.youtube");
    for button in forms.iter().map(String::as_str).chain(pages) {
        window.click(button);
        while let Some(fold) = folds
            .iter()
            .position(|fold| window.place_of(fold).is_some())
        {
            window.click(&folds.remove(fold));
        }
        let mut simulator = window.simulator();
        missing.retain(|key| simulator.find(super::ByName(control_name(key))).is_err());
    }
    assert!(missing.is_empty(), "No page shows {missing:?}.");
}

#[test]
fn a_provider_is_set_up_tested_moved_and_made_the_default() {
    let search = searxng(vec![("Otter".into(), "https://example.org/".into())]);
    let mut window = open("", "Search");
    window.click("Test Brave");
    window.shows("Brave needs a key*");

    window.click("Set up SearXNG");
    window.write("search.searxng.address", &search.url(""));
    window.click("Test SearXNG");
    window.shows("1 result in*");
    window.shows("Otter · example.org");
    window.click("Save");
    window.shows("Default");

    window.click("Move SearXNG down");
    window.until("it is third", |window| {
        settings_of(window).search.order[2] == "searxng"
    });

    window.click("search.searxng.on");
    window.lacks("Default");
    window.click("Make default");
    window.until("it is first and on", |window| {
        let settings = settings_of(window);
        settings.search.order[0] == "searxng" && settings.search.searxng.on
    });

    window.enter("search.results", "000");
    window.shows("search.results cannot be set to that*");

    window.click("Rules");
    window.enter("rule", "example.org/**");
    window.shows("Any tool · example.org/**");
    window.click("Remove this rule");
    window.until("the rule is gone", |window| {
        settings_of(window).rule.is_empty()
    });
}

#[test]
fn browser_settings_apply_at_once_and_follow_the_file() {
    let mut window = open("", "Browser");
    window.shows("In use");
    window.enter("browser.never_sites", "https://www.Example.org/a");
    window.shows("example.org");
    window
        .inside
        .home
        .write_settings("browser.only_sites = ['by-hand.example']");
    window.shows("by-hand.example");
    window.inside.home.write_settings("on = = 1");
    let file = window.inside.home.data().join("settings.toml");
    window.shows(&format!("{} has a mistake on line 1*", file.display()));
}

#[test]
fn a_profile_is_made_and_forgetting_empties_it() {
    let mut window = open("", "Profiles");
    window.enter("new profile", "Work");
    window.shows("Log in to sites");
    let profile = window.inside.hub.profiles.named("work").unwrap();
    let cookies = profile.folder.join("Cookies");
    std::fs::write(&cookies, "crumbs").unwrap();

    window.click("Browser");
    window.shows("In use");
    window.click("Forget");
    window.click("Really forget");
    window.until("it is empty", |window| {
        !cookies.exists() && window.inside.hub.profiles.named("work").is_ok()
    });

    window.click("Vault");
    window.click("Add an entry");
    window.click("Save");
    window.shows("An entry needs a name*");
}

#[test]
fn a_model_server_is_tested_a_phone_code_shows_and_the_manual_opens() {
    let model = Model::new(serde_json::json!([["get_weather", {"city": "Oslo"}]]));
    let mut window = open("phone.address = '127.0.0.1'\nphone.port = 0", "Agents");
    window.enter("model.address", &model.site.url(""));
    window.until("it is saved", |window| {
        !settings_of(window).model.address.is_empty()
    });
    window.click("Test model");
    window.shows("The server answers, and has 2 models*");
    window.enter("model.name", "small");
    window.until("it is saved", |window| {
        !settings_of(window).model.name.is_empty()
    });
    window.click("Test model");
    window.shows("small called a tool and answered*");

    window.click("Phone");
    window.click("phone.on");
    window.click("Show a code");
    let pairing = window.inside.hub.snapshot().phone.pairing.unwrap();
    window.shows(&pairing.fingerprint);

    window.click("Computer use");
    window.shows_all(&["No agent has the computer", "1Password"]);
    window.lacks("Stop");
    let of_other_systems =
        ["Keychain Access", "pinentry", "SecHealthUI"].map(|app| window.count(app));
    assert_eq!(of_other_systems.iter().sum::<usize>(), 1);

    window.click("General");
    window.click("Dark");
    window.until("it is dark", |window| {
        let theme = window.app.theme(window.app.window);
        theme.extended_palette().is_dark
    });

    window.click("Open the manual");
    window.click("Safety");
    window.shows("Paying and sending");
}
