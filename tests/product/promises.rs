//! What programs and stored data rely on. `INSTA_UPDATE=always` rewrites the snapshot and the reference pages.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use errand::store::{Settings, described};
use errand::tools;
use serde_json::Value;

use crate::support::{Home, Inside};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const MARK: &str = "## Reference\n";

/// Each argument's name, type, whether it is needed, and description.
fn arguments(schema: &Value, prefix: &str) -> Vec<[String; 3]> {
    let argument = |(name, own): (&String, &Value)| {
        let choices = own["enum"].as_array().map(|all| {
            all.iter()
                .filter_map(Value::as_str)
                .collect::<Vec<_>>()
                .join(", ")
        });
        let is_needed = schema["required"]
            .as_array()
            .is_some_and(|needed| needed.contains(&name.as_str().into()));
        let kind = choices.unwrap_or(own["type"].as_str().unwrap().into())
            + if is_needed { " (needed)" } else { "" };
        [
            vec![[
                format!("{prefix}{name}"),
                kind,
                own["description"].as_str().unwrap_or_default().into(),
            ]],
            arguments(&own["items"], &format!("{name}[].")),
        ]
        .concat()
    };
    schema["properties"]
        .as_object()
        .into_iter()
        .flatten()
        .flat_map(argument)
        .collect()
}

#[test]
fn commands_tools_and_settings_stay() {
    let (home, mut all, mut commands) = (Home::new(""), String::new(), vec![Vec::<String>::new()]);
    while let Some(command) = commands.pop() {
        let help = home
            .run(
                &command
                    .iter()
                    .map(String::as_str)
                    .chain(["-h"])
                    .collect::<Vec<_>>(),
            )
            .1;
        let names = |heading: &str| {
            let lines = help
                .split_once(heading)
                .map_or("", |(_, rest)| rest)
                .lines()
                .take_while(|line| !line.is_empty());
            lines
                .map(|line| {
                    line.trim()
                        .split_once("  ")
                        .unwrap_or_else(|| panic!("{line} has no help"))
                        .0
                        .to_owned()
                })
                .collect::<Vec<_>>()
        };
        writeln!(
            all,
            "errand {}: {}",
            command.join(" "),
            [names("Arguments:\n"), names("Options:\n")]
                .concat()
                .join("; ")
        )
        .unwrap();
        commands.extend(
            names("Commands:\n")
                .into_iter()
                .filter(|name| name != "help")
                .rev()
                .map(|name| [&command[..], &[name]].concat()),
        );
    }
    for tool in &tools::ALL {
        let listed: Vec<_> = arguments(&(tool.schema)().into(), "")
            .into_iter()
            .map(|[name, kind, _]| format!("  {name}: {kind}\n"))
            .collect();
        write!(all, "{}\n{}", tool.name, listed.concat()).unwrap();
    }
    all.extend(
        Settings::default()
            .entries()
            .into_iter()
            .map(|(key, _)| key + "\n"),
    );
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
    let tool = |tool: &tools::Definition| {
        let rows: String = arguments(&(tool.schema)().into(), "")
            .iter()
            .map(|[name, kind, about]| format!("| `{name}` | {kind} | {about} |\n"))
            .collect();
        format!(
            "\n### `{}`\n\n{}\n{}{rows}",
            tool.name,
            tool.description,
            if rows.is_empty() {
                ""
            } else {
                "\n| Argument | Takes | Notes |\n|---|---|---|\n"
            }
        )
    };
    assert_reference("tools.md", &tools::ALL.iter().map(tool).collect::<String>());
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
    let (home, stored) = (Home::new(""), Path::new(ROOT).join("tests/fixtures/0.1"));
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
    let (settings, defaults) = (snapshot.settings.entries(), Settings::default().entries());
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
            session.record.conversation.as_ref().map(|talk| (
                &talk.agent,
                talk.browser,
                talk.answered
            ))
        )
        .unwrap();
        for step in inside.steps(session.record.id) {
            let found = errand::hub::Findings::of(&step).is_some();
            writeln!(
                all,
                "  {} {:?} {:?}: {} bytes, picture {}, findings {found}",
                step.tool,
                step.status,
                step.line.as_str(),
                step.details.as_str().len(),
                step.has_picture
            )
            .unwrap();
        }
    }
    insta::assert_snapshot!(all);
}
