//! Which apps computer use may never see or touch.

use errand_platform::System;

use super::words::Plain;

/// Password managers, and each system's security settings and prompts.
const NEVER_BY_DEFAULT: &str = include_str!("../../resources/words/never-apps.txt");

/// Every system gets the whole list, since a settings file may be carried to another.
pub fn never_by_default() -> Vec<String> {
    with_systems().map(|(app, _)| app.into()).collect()
}

/// Whether the entry is a default one that is meant for another system.
pub fn is_of_another_system(entry: &str, here: System) -> bool {
    with_systems().any(|(app, system)| app == entry && system.is_some_and(|system| system != here))
}

fn with_systems() -> impl Iterator<Item = (&'static str, Option<System>)> {
    let mut system = None;
    NEVER_BY_DEFAULT.lines().filter_map(move |line| {
        match line {
            "[macOS]" => system = Some(System::MacOs),
            "[Linux]" => system = Some(System::Linux),
            "[Windows]" => system = Some(System::Windows),
            "" => {}
            app => return Some((app, system)),
        }
        None
    })
}

/// Whether an app's name holds the words of an entry, as "1Password 8" and "pinentry-gtk-2" do.
pub fn is_listed(never: &[String], app: &str) -> bool {
    let app = Plain::new(app);
    never.iter().any(|entry| names_app(entry, &app))
}

fn names_app(entry: &str, app: &Plain) -> bool {
    let entry = entry
        .trim()
        .trim_end_matches(".app")
        .trim_end_matches(".exe");
    let entry = Plain::new(entry);
    if entry.is_empty() {
        return false;
    }

    let entry_words: Vec<_> = entry.words().collect();
    let app_words: Vec<_> = app.words().collect();
    let holds_the_words = app_words
        .windows(entry_words.len())
        .any(|words| words == entry_words);
    let differs_only_in_spaces = app_words.concat() == entry_words.concat();
    holds_the_words || differs_only_in_spaces
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_matches_whole_words_of_a_name() {
        let mut never = never_by_default();
        never.extend([" My Bank.app ".into(), String::new()]);
        for app in [
            "1Password 8",
            "org.keepassxc.KeePassXC",
            "Pinentry-gtk-2",
            "SystemSettings.exe",
            "my bank",
        ] {
            assert!(is_listed(&never, app), "{app}");
        }
        for app in ["Mousepad", "Timekeeper", "Settings", ""] {
            assert!(!is_listed(&never, app), "{app}");
        }
    }
}
