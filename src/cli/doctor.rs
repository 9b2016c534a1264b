//! `errand doctor`: what works on this computer, and how to mend what does not.

use errand_platform::accessibility::Reader;
use errand_platform::permission::{self, State};
use errand_platform::stop_key::Chord;
use errand_platform::{SYSTEM, System};

use super::{Error, Result, block_on, say};
use crate::agent::catalog;
use crate::browser::{self, programs};
use crate::store::{Home, Settings, service_keys, settings_file, vault};
use crate::{search, ui};

#[derive(PartialEq)]
enum Verdict {
    Works,
    /// Errand does without it.
    Note,
    Fails,
}

struct Finding(String, Verdict, String);

/// `otherwise` is the verdict for a failure.
fn finding(
    subject: &str,
    otherwise: Verdict,
    outcome: std::result::Result<String, impl ToString>,
) -> Finding {
    match outcome {
        Ok(found) => Finding(subject.into(), Verdict::Works, found),
        Err(cause) => Finding(subject.into(), otherwise, cause.to_string()),
    }
}

pub fn run(home: &Home, self_test: bool) -> Result<()> {
    let loaded = settings_file::load(&home.settings());
    let settings = loaded.clone().unwrap_or_default();
    let mut findings = vec![finding(
        "Settings",
        Verdict::Fails,
        loaded.map(|_| home.settings().display().to_string()),
    )];
    findings.extend(
        settings_file::unknown_keys(&home.settings())
            .into_iter()
            .map(|sentence| finding("Settings", Verdict::Note, Err(sentence))),
    );
    findings.extend(block_on(async { Ok(chromium(home, &settings).await) })?);
    findings.extend(desktop(&settings, self_test));
    findings.push(finding(
        "Keychain",
        Verdict::Note,
        vault::check_keychain().map(|()| "answers".into()),
    ));
    findings.extend(providers(home, &settings));
    findings.extend(catalog::agents(&settings).into_iter().map(|agent| {
        finding(
            &agent.label,
            Verdict::Note,
            agent
                .missing
                .map_or(Ok("can be used in conversations".into()), Err),
        )
    }));
    if let (true, Ok(()), Ok(chord)) = (
        self_test,
        errand_platform::check_computer_use(),
        Chord::parse(&settings.computer.stop_key),
    ) {
        findings.extend(
            ui::self_test(chord)?
                .into_iter()
                .map(|(subject, outcome)| finding(subject, Verdict::Fails, outcome)),
        );
    }
    for Finding(subject, verdict, words) in &findings {
        let verdict = match verdict {
            Verdict::Works => "ok",
            Verdict::Note => "note",
            Verdict::Fails => "FAIL",
        };
        say(&format!("{verdict:<5}{subject}: {words}"))?;
    }
    if findings.iter().any(|finding| finding.1 == Verdict::Fails) {
        Err(Error::Unwell)
    } else {
        Ok(())
    }
}

async fn chromium(home: &Home, settings: &Settings) -> Vec<Finding> {
    let tried = async {
        let program =
            programs::candidates(&settings.browser.executable, &home.downloaded_chrome())?
                .remove(0);
        let is_sandboxed = browser::install::try_out(&program.path, home.path()).await?;
        Ok::<_, browser::Error>((
            format!(
                "{} starts, from {}",
                program.version().await.unwrap_or("Chromium".into()),
                program.path.display()
            ),
            is_sandboxed,
        ))
    };
    let tried = tried.await;
    let remedy = "Chromium runs without it. Run Errand as a user who is not root, and install your system's chromium-sandbox package or allow user namespaces.";
    let sandbox = tried.as_ref().ok().map(|(_, is_sandboxed)| {
        finding(
            "Sandbox",
            Verdict::Note,
            is_sandboxed.then(|| "on".into()).ok_or(remedy),
        )
    });
    [finding(
        "Browser",
        Verdict::Fails,
        tried.map(|(found, _)| found),
    )]
    .into_iter()
    .chain(sandbox)
    .collect()
}

fn desktop(settings: &Settings, is_needed: bool) -> Vec<Finding> {
    let lack = || {
        if settings.computer.on || is_needed {
            Verdict::Fails
        } else {
            Verdict::Note
        }
    };
    if !errand_platform::has_display() {
        return vec![finding(
            "Display",
            lack(),
            Err(
                "there is none, so no window, tray, stop key or computer use. Run Errand in a desktop session for those.",
            ),
        )];
    }
    let computer = errand_platform::check_computer_use();
    let mut findings = vec![
        finding("Display", Verdict::Fails, Ok::<_, &str>("found".into())),
        finding("Tray", Verdict::Note, errand_platform::has_tray().then(|| "found".into()).ok_or("none is running. Add a status tray to your panel (on GNOME, the AppIndicator extension); `errand` shows the window meanwhile.")),
        finding("Computer use", lack(), computer.clone().map(|()| if settings.computer.on { "switched on" } else { "possible, and switched off" }.into())),
    ];
    findings.extend(permission::NEEDED.iter().map(|needed| {
        let is_granted = permission::state(*needed) != State::Missing;
        finding(
            needed.name(),
            lack(),
            is_granted.then(|| "granted".into()).ok_or(format!(
                "missing. Switch Errand on in System Settings, under {}.",
                needed.pane()
            )),
        )
    }));
    if computer.is_ok() {
        findings.extend((SYSTEM != System::Windows).then(|| {
            finding(
                "Window outlines",
                lack(),
                Reader::new().map(|_| "available".into()),
            )
        }));
        let key = Chord::parse(&settings.computer.stop_key).map(|chord| {
            format!("{chord}; --self-test presses it, and computer.stop_key sets another")
        });
        findings.extend((!is_needed).then(|| finding("Stop key", Verdict::Fails, key)));
    } else if computer == Err(errand_platform::Error::Wayland) {
        findings.push(finding(
            "Stop key",
            Verdict::Note,
            Err("it needs X11. Stop agents from the window, the tray or with `errand stop`."),
        ));
    }
    findings
}

/// No search is sent.
fn providers(home: &Home, settings: &Settings) -> Vec<Finding> {
    let is_set =
        |variable: &str| std::env::var(variable).is_ok_and(|value| !value.trim().is_empty());
    let on = settings
        .search
        .providers()
        .filter(|(_, own)| own.on)
        .filter_map(|(name, own)| Some((search::provider(name)?.facts(), own)));
    let mut findings: Vec<_> = on
        .map(|(facts, own)| {
            let (name, has_key) = (facts.name, || {
                is_set(&own.key_env)
                    || (!own.key_hint.is_empty()
                        && service_keys::read(home, &format!("search.{}", facts.name)).is_ok())
            });
            let outcome = if facts.address.is_empty()
                && own.address.is_empty()
                && !is_set(&own.address_env)
            {
                Err(format!(
                    "it has no address. Run: errand settings set search.{name}.address ADDRESS"
                ))
            } else if facts.needs_key && !has_key() {
                Err(format!("it has no key. Run: errand settings key {name}"))
            } else {
                Ok("set up; Test in Settings → Search tries it".into())
            };
            finding(facts.label, Verdict::Fails, outcome)
        })
        .collect();
    findings.extend(findings.is_empty().then(|| {
        finding(
            "Search",
            Verdict::Note,
            Err("no provider is on. Run: errand settings set search.duckduckgo.on on"),
        )
    }));
    findings
}
