//! `errand doctor`: what works on this computer.

use std::io::Write;

use errand_platform::accessibility::Reader;
use errand_platform::stop_key::Chord;

use super::{Error, Result};
use crate::store::{Home, settings_file};
use crate::{browser, ui};

pub fn run(home: &Home, self_test: bool) -> Result<()> {
    let settings = settings_file::load(&home.settings());
    let good = settings.clone().unwrap_or_default();
    let computer = errand_platform::check_computer_use().map_err(|cause| cause.to_string());
    let mut findings = vec![
        ("Settings", settings.map(|_| home.settings().display().to_string()).map_err(|cause| cause.to_string())),
        (
            "Browser",
            browser::find_program(&good.browser.executable)
                .map(|program| program.display().to_string())
                .map_err(|cause| cause.to_string()),
        ),
        (
            "Computer use",
            computer
                .clone()
                .map(|()| if good.computer.on { "switched on" } else { "possible, and switched off" }.into()),
        ),
    ];
    if computer.is_ok() {
        findings
            .push(("Window outlines", Reader::new().map(|_| "available".into()).map_err(|cause| cause.to_string())));
    }
    if let (true, Ok(()), Ok(chord)) = (self_test, computer, Chord::parse(&good.computer.stop_key)) {
        findings.extend(ui::self_test(chord)?);
    }
    for (subject, finding) in &findings {
        let (verdict, words) = finding.as_ref().map_or_else(|cause| ("FAIL", cause), |found| ("ok", found));
        writeln!(std::io::stdout(), "{verdict:<5}{subject}: {words}")?;
    }
    if findings.iter().all(|(_, finding)| finding.is_ok()) { Ok(()) } else { Err(Error::Unwell) }
}
