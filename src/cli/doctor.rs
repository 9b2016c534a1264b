//! `errand doctor`: what works on this computer, and how to mend what does not.

use errand_platform::accessibility::Reader;
use errand_platform::permission::{self, State};
use errand_platform::stop_key::Chord;
use errand_platform::{SYSTEM, System};

use super::{Error, Result, block_on, say};
use crate::agent::catalog;
use crate::browser::{self, programs};
use crate::store::{Home, Settings, service_keys, settings, settings_file, vault};
use crate::{search, ui};

const NO_SANDBOX: &str = "Chromium runs without it. Run Errand as a user who is not root, \
    and install your system's chromium-sandbox package or allow user namespaces.";
const NO_DISPLAY: &str = "there is none, so no window, tray, stop key or computer use. \
    Run Errand in a desktop session for those.";
const NO_TRAY: &str = "none is running. Add a status tray to your panel \
    (on GNOME, the AppIndicator extension); `errand` shows the window meanwhile.";
const WAYLAND_STOP_KEY: &str = "on Wayland the desktop holds it, and may ask you when an agent \
    first opens a browser. That needs the GlobalShortcuts portal (GNOME 48, Plasma 5.27).";
const NO_PROVIDER: &str = "no provider is on. Run: errand settings set search.duckduckgo.on on";

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Works,
    /// Errand does without it.
    Note,
    Fails,
}

#[derive(Default)]
struct Report {
    findings: Vec<Finding>,
}

struct Finding {
    verdict: Verdict,
    subject: String,
    detail: String,
}

impl Report {
    fn add(&mut self, verdict: Verdict, subject: &str, detail: impl ToString) {
        self.findings.push(Finding {
            verdict,
            subject: subject.into(),
            detail: detail.to_string(),
        });
    }

    fn add_result(
        &mut self,
        subject: &str,
        result: std::result::Result<impl ToString, impl ToString>,
        on_failure: Verdict,
    ) {
        match result {
            Ok(found) => self.add(Verdict::Works, subject, found),
            Err(cause) => self.add(on_failure, subject, cause),
        }
    }

    fn print(&self) -> Result<()> {
        for Finding {
            verdict,
            subject,
            detail,
        } in &self.findings
        {
            let mark = match verdict {
                Verdict::Works => "ok",
                Verdict::Note => "note",
                Verdict::Fails => "FAIL",
            };
            say(&format!("{mark:<5}{subject}: {detail}"))?;
        }
        Ok(())
    }

    fn has_failure(&self) -> bool {
        self.findings
            .iter()
            .any(|finding| finding.verdict == Verdict::Fails)
    }
}

pub fn run(home: &Home, self_test: bool) -> Result<()> {
    let mut report = Report::default();
    let settings = check_settings(&mut report, home);
    block_on(async {
        if let Err(cause) = check_chromium(&mut report, home, &settings).await {
            report.add(Verdict::Fails, "Browser", cause);
        }
        Ok(())
    })?;
    check_desktop(&mut report, &settings, self_test);
    report.add_result(
        "Keychain",
        vault::check_keychain().map(|()| "answers"),
        Verdict::Note,
    );
    check_providers(&mut report, home, &settings);
    check_agents(&mut report, &settings);
    if self_test {
        run_self_test(&mut report, &settings)?;
    }

    report.print()?;
    if report.has_failure() {
        return Err(Error::ChecksFailed);
    }
    Ok(())
}

/// Gives the defaults if the file is broken, so that the other checks still run.
fn check_settings(report: &mut Report, home: &Home) -> Settings {
    let path = home.settings();
    let loaded = match settings_file::load_with_notices(&path) {
        Ok(loaded) => loaded,
        Err(error) => {
            report.add(Verdict::Fails, "Settings", error);
            return Settings::default();
        }
    };
    match loaded.dead_rule {
        Some(error) => report.add(Verdict::Fails, "Settings", error),
        None => report.add(Verdict::Works, "Settings", path.display()),
    }
    for sentence in loaded.notices {
        report.add(Verdict::Note, "Settings", sentence);
    }
    loaded.settings
}

async fn check_chromium(
    report: &mut Report,
    home: &Home,
    settings: &Settings,
) -> std::result::Result<(), browser::Error> {
    let program =
        programs::candidates(&settings.browser.executable, &home.downloaded_chrome())?.remove(0);
    let is_sandboxed = browser::install::try_out(&program.path, home.path()).await?;
    let version = program.version().await.unwrap_or("Chromium".into());

    report.add(
        Verdict::Works,
        "Browser",
        format!("{version} starts, from {}", program.path.display()),
    );
    if settings.browser.executable.is_empty() && program.disturbs_the_person(SYSTEM) {
        let remedy = format!(
            "{} Download it in Settings → Browser.",
            programs::DISTURBANCE
        );
        report.add(Verdict::Note, "Browser", remedy);
    }
    if is_sandboxed {
        report.add(Verdict::Works, "Sandbox", "on");
    } else {
        report.add(Verdict::Note, "Sandbox", NO_SANDBOX);
    }
    Ok(())
}

fn check_desktop(report: &mut Report, settings: &Settings, self_test: bool) {
    // What computer use lacks is a failure only for someone who wants it.
    let on_lack = if settings.computer.on || self_test {
        Verdict::Fails
    } else {
        Verdict::Note
    };
    if !errand_platform::has_display() {
        report.add(on_lack, "Display", NO_DISPLAY);
        return;
    }
    report.add(Verdict::Works, "Display", "found");
    if errand_platform::has_tray() {
        report.add(Verdict::Works, "Tray", "found");
    } else {
        report.add(Verdict::Note, "Tray", NO_TRAY);
    }

    let computer_use = errand_platform::check_computer_use();
    let switch = if settings.computer.on {
        "switched on"
    } else {
        "possible, and switched off"
    };
    report.add_result(
        "Computer use",
        computer_use.as_ref().map(|()| switch),
        on_lack,
    );
    check_permissions(report, on_lack);

    match computer_use {
        Ok(()) => {
            if SYSTEM != System::Windows {
                report.add_result(
                    "Window outlines",
                    Reader::new().map(|_| "available"),
                    on_lack,
                );
            }
            // The self-test reports on the stop key itself.
            if !self_test {
                check_stop_key(report, settings);
            }
        }
        Err(errand_platform::Error::Wayland) => {
            report.add(Verdict::Note, "Stop key", WAYLAND_STOP_KEY)
        }
        Err(_) => {}
    }
}

fn check_permissions(report: &mut Report, on_lack: Verdict) {
    for needed in permission::NEEDED.iter() {
        if permission::state(*needed) == State::Missing {
            let remedy = format!(
                "missing. Switch Errand on in System Settings, under {}.",
                needed.pane()
            );
            report.add(on_lack, needed.name(), remedy);
        } else {
            report.add(Verdict::Works, needed.name(), "granted");
        }
    }
}

fn check_stop_key(report: &mut Report, settings: &Settings) {
    let described = Chord::parse(&settings.computer.stop_key).map(|chord| {
        format!("{chord}; --self-test presses it, and computer.stop_key sets another")
    });
    report.add_result("Stop key", described, Verdict::Fails);
}

/// This only reads the settings and the keychain, and sends no search.
fn check_providers(report: &mut Report, home: &Home, settings: &Settings) {
    let mut is_any_on = false;
    for (name, own) in settings.search.providers() {
        let Some(provider) = search::provider(name).filter(|_| own.on) else {
            continue;
        };
        is_any_on = true;
        let facts = provider.facts();
        match lack_of(facts, own, home) {
            Some(remedy) => report.add(Verdict::Fails, facts.label, remedy),
            None => report.add(
                Verdict::Works,
                facts.label,
                "set up; Test in Settings → Search tries it",
            ),
        }
    }
    if !is_any_on {
        report.add(Verdict::Note, "Search", NO_PROVIDER);
    }
}

/// Says what a provider lacks, and how to give it that.
fn lack_of(facts: &search::Facts, own: &settings::Provider, home: &Home) -> Option<String> {
    let name = facts.name;
    if facts.address.is_empty() && own.address.is_empty() && !is_set(&own.address_env) {
        return Some(format!(
            "it has no address. Run: errand settings set search.{name}.address ADDRESS"
        ));
    }
    // The keychain may prompt, so it is asked last.
    let has_saved_key =
        || !own.key_hint.is_empty() && service_keys::read(home, &format!("search.{name}")).is_ok();
    if facts.needs_key && !is_set(&own.key_env) && !has_saved_key() {
        return Some(format!("it has no key. Run: errand settings key {name}"));
    }
    None
}

fn is_set(variable: &str) -> bool {
    std::env::var(variable).is_ok_and(|value| !value.trim().is_empty())
}

fn check_agents(report: &mut Report, settings: &Settings) {
    for agent in catalog::agents(settings) {
        match agent.missing {
            Some(remedy) => report.add(Verdict::Note, &agent.label, remedy),
            None => report.add(Verdict::Works, &agent.label, "can be used in conversations"),
        }
    }
}

fn run_self_test(report: &mut Report, settings: &Settings) -> Result<()> {
    if errand_platform::check_computer_use().is_ok()
        && let Ok(chord) = Chord::parse(&settings.computer.stop_key)
    {
        for (subject, result) in ui::self_test(chord)? {
            report.add_result(subject, result, Verdict::Fails);
        }
    }
    Ok(())
}
