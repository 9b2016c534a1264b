//! What programs and stored data rely on. `INSTA_UPDATE=always` rewrites the snapshot and the
//! reference pages.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use errand::store::{Settings, described};
use errand::tools;
use serde_json::Value;

use crate::support::{Home, Inside};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const MARK: &str = "## Reference\n";

struct Argument {
    name: String,
    /// Its type or its choices, and whether it is needed.
    takes: String,
    description: String,
}

/// Lists a schema's arguments, each followed by those of its items.
fn arguments(schema: &Value, prefix: &str) -> Vec<Argument> {
    let Some(properties) = schema["properties"].as_object() else {
        return Vec::new();
    };
    let required = strings_in(&schema["required"]);

    let mut all = Vec::new();
    for (name, property) in properties {
        let mut takes = match property.get("enum") {
            Some(choices) => strings_in(choices).join(", "),
            None => property["type"].as_str().unwrap().into(),
        };
        if required.contains(&name.as_str()) {
            takes.push_str(" (needed)");
        }
        all.push(Argument {
            name: format!("{prefix}{name}"),
            takes,
            description: property["description"].as_str().unwrap_or_default().into(),
        });
        all.extend(arguments(&property["items"], &format!("{name}[].")));
    }
    all
}

fn strings_in(list: &Value) -> Vec<&str> {
    let items = list.as_array().into_iter().flatten();
    items.filter_map(Value::as_str).collect()
}

/// Writes a line for this command, and one for each command under it.
fn list_command(home: &Home, command: &[&str], all: &mut String) {
    let (_, help) = home.run(&[command, &["-h"]].concat());
    let mut takes = names_under("Arguments:\n", &help);
    takes.extend(names_under("Options:\n", &help));
    writeln!(all, "errand {}: {}", command.join(" "), takes.join("; ")).unwrap();

    for name in names_under("Commands:\n", &help) {
        if name != "help" {
            list_command(home, &[command, &[name]].concat(), all);
        }
    }
}

fn names_under<'a>(heading: &str, help: &'a str) -> Vec<&'a str> {
    let Some((_, section)) = help.split_once(heading) else {
        return Vec::new();
    };
    let mut names = Vec::new();
    for line in section.lines().take_while(|line| !line.is_empty()) {
        let Some((name, _)) = line.trim().split_once("  ") else {
            panic!("{line} has no help");
        };
        names.push(name);
    }
    names
}

#[test]
fn commands_tools_and_settings_stay() {
    let mut all = String::new();
    list_command(&Home::new(""), &[], &mut all);
    for tool in tools::ALL {
        writeln!(all, "{}", tool.name).unwrap();
        for argument in arguments(&(tool.schema)().into(), "") {
            writeln!(all, "  {}: {}", argument.name, argument.takes).unwrap();
        }
    }
    for (key, _) in Settings::default().entries() {
        writeln!(all, "{key}").unwrap();
    }
    insta::assert_snapshot!(all);
}

fn assert_reference(page: &str, reference: &str) {
    let path = Path::new(ROOT).join("docs").join(page);
    let text = fs::read_to_string(&path).unwrap();
    let current = format!("{}{MARK}{reference}", text.split_once(MARK).unwrap().0);
    if std::env::var("INSTA_UPDATE").is_ok_and(|when| when == "always") {
        fs::write(&path, &current).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == current,
        "docs/{page} is out of date. Run the tests with INSTA_UPDATE=always."
    );
}

#[test]
fn the_reference_is_made_from_the_code() {
    let mut reference = String::new();
    for tool in tools::ALL {
        writeln!(reference, "\n### `{}`\n\n{}", tool.name, tool.description).unwrap();
        let arguments = arguments(&(tool.schema)().into(), "");
        if !arguments.is_empty() {
            reference.push_str("\n| Argument | Takes | Notes |\n|---|---|---|\n");
        }
        for Argument {
            name,
            takes,
            description,
        } in arguments
        {
            writeln!(reference, "| `{name}` | {takes} | {description} |").unwrap();
        }
    }
    assert_reference("tools.md", &reference);
}

#[test]
fn the_settings_reference_is_made_from_the_declarations() {
    let mut reference = String::from("\n| Key | Default | Meaning |\n|---|---|---|\n");
    for setting in described::ALL.iter() {
        let default = default_in_reference(setting);
        let meaning = meaning_in_reference(setting);
        writeln!(reference, "| `{}` | {default} | {meaning} |", setting.key).unwrap();
    }
    assert_reference("settings.md", &reference);
}

/// A key with a `*` shows the default of its last table. DuckDuckGo is passed over, since unlike
/// most providers it starts on.
fn default_in_reference(setting: &described::Description) -> String {
    let defaults = Settings::default().entries();
    let (_, default) = defaults
        .iter()
        .filter(|(key, _)| !key.contains("duckduckgo"))
        .rfind(|(key, _)| described::of(key).unwrap().key == setting.key)
        .unwrap();
    if default.to_string().len() > 80 {
        "Built in".into()
    } else {
        format!("`{default}`")
    }
}

fn meaning_in_reference(setting: &described::Description) -> String {
    let mut sentences = vec![format!("{}.", setting.name)];
    if !setting.meaning.is_empty() {
        sentences.push(setting.meaning.into());
    }
    if !setting.choices.is_empty() {
        let values: Vec<_> = setting
            .choices
            .iter()
            .map(|(_, value)| format!("`{value}`"))
            .collect();
        sentences.push(format!("One of {}.", values.join(", ")));
    }
    sentences.join(" ")
}

#[test]
fn what_version_0_1_stored_opens_whole() {
    let home = Home::new("");
    let stored = Path::new(ROOT).join("tests/fixtures/0.1");
    for file in ["settings.toml", "history.db"] {
        fs::copy(stored.join(file), home.data().join(file)).unwrap();
    }
    let inside = Inside::at(home.into());
    let snapshot = inside.hub.snapshot();
    assert!(
        snapshot.notices.is_empty() && snapshot.broken_settings.is_none(),
        "{:?}",
        snapshot.notices
    );

    let settings = snapshot.settings.entries();
    let defaults = Settings::default().entries();
    let mut all: String = settings
        .iter()
        .filter(|entry| !defaults.contains(entry))
        .map(|(key, value)| format!("{key} = {value}\n"))
        .collect();
    for session in &snapshot.sessions {
        writeln!(
            all,
            "{} by {}: {:?}",
            session.name(),
            session.record.agent,
            session.record.conversation.as_ref().map(|conversation| (
                &conversation.agent,
                conversation.browser,
                conversation.answered
            ))
        )
        .unwrap();
        for step in inside.steps(session.record.id) {
            let found = errand::hub::Findings::of(&step).is_some();
            writeln!(
                all,
                "  {} {:?} {:?}: {} bytes, picture {}, findings {found}",
                step.tool,
                step.status(),
                step.line.as_str(),
                step.details.as_str().len(),
                step.has_picture
            )
            .unwrap();
        }
    }
    insta::assert_snapshot!(all);
}
