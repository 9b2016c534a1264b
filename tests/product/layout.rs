//! The rules of docs/architecture.md that the compiler does not hold.

use std::path::Path;

use regex::Regex;

/// A part may import only from the rows below its own.
const LAYERS: [&[&str]; 13] = [
    &["main", "lib"],
    &["cli"],
    &["ui"],
    &["mcp", "phone"],
    &["agent"],
    &["tools"],
    &["hub"],
    &["browser", "computer", "model", "read", "search"],
    &["net"],
    &["markdown", "store"],
    &["guard"],
    &["cache", "keys", "locator", "picture"],
    &["text", "tokens", "wording"],
];

/// Each source file's part, path and text.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&root)
        .into_iter()
        .flatten()
        .filter(|entry| {
            entry
                .path()
                .extension()
                .is_some_and(|extension| extension == "rs")
        });
    let read = |path: &Path| {
        let name = path
            .strip_prefix(&root)
            .unwrap()
            .to_str()
            .unwrap()
            .replace('\\', "/");
        (
            name.split(['/', '.']).next().unwrap().to_owned(),
            name,
            std::fs::read_to_string(path).unwrap(),
        )
    };
    files.map(|entry| read(entry.path())).collect()
}

#[test]
fn imports_point_down() {
    let layer = |part: &str| {
        LAYERS
            .iter()
            .position(|row| row.contains(&part))
            .unwrap_or_else(|| panic!("{part} has no place among the layers"))
    };
    let (import, first_word) = (
        Regex::new(r"\bcrate::(\w+|\{[^;]+)").unwrap(),
        Regex::new(r"(?:^\{?|,)\s*([a-z_]+)").unwrap(),
    );
    let mut seen = 0;
    for (part, file, text) in sources() {
        for imported in import.captures_iter(&text).flat_map(|found| {
            first_word
                .captures_iter(&found[1])
                .map(|word| word[1].to_owned())
                .collect::<Vec<_>>()
        }) {
            assert!(
                imported == part || layer(&imported) > layer(&part),
                "{file} imports {imported}"
            );
            seen += 1;
        }
    }
    assert!(seen > 100, "the search for imports has stopped working");
}

#[test]
fn each_power_has_one_home() {
    for (power, homes) in [
        (r"\biced(_runtime)?::", &["ui/"][..]),
        (r"\brmcp::", &["mcp/"]),
        (r"\bagent_client_protocol::", &["agent/acp.rs"]),
        (r"\bunsafe \{|target_os", &[]),
        (r"TcpStream::connect|lookup_host", &["net/dial.rs"]),
        (r"Client::(builder|new)", &["net/http.rs"]),
        (
            r"\bPoster::new",
            &["computer/input_sender.rs", "ui/self_test.rs"],
        ),
        (
            r"std::(fs|net::Tcp|process)|tokio::",
            &[
                "agent/",
                "browser/",
                "cli/",
                "model/",
                "phone/",
                "computer/",
                "hub/",
                "main.rs",
                "mcp/",
                "net/",
                "read/",
                "search/",
                "cache.rs",
                "store/",
                "tools/",
                "ui/",
            ],
        ),
        (
            r"hub\.answer\(",
            &["ui/asks.rs", "phone/link.rs", "tools/call.rs"],
        ),
    ] {
        let power = Regex::new(power).unwrap();
        for (_, file, _) in sources()
            .into_iter()
            .filter(|(_, _, text)| power.is_match(text))
        {
            assert!(
                homes.iter().any(|home| file.starts_with(home)),
                "{file} uses {power}"
            );
        }
    }
}

/// A module of `src/browser/action` may use only those in the rows below its own.
const BROWSER_ACTIONS: [&[&str]; 8] = [
    &["mod"],
    &[
        "click", "drag", "press", "scroll", "typing", "upload", "wait",
    ],
    &["choose"],
    &["text_entry"],
    &["pickers"],
    &["delivery", "done", "focus"],
    &["target"],
    &["aim"],
];

#[test]
fn imports_among_the_browsers_actions_go_one_way() {
    let row_of = |module: &str| BROWSER_ACTIONS.iter().position(|row| row.contains(&module));
    // This finds the first segment of a path, or the one after `super` or `self`.
    let path_segment = Regex::new(r"[^:\w](?:super::|self::)?(\w+)::").unwrap();
    let mut seen = 0;
    for (_, file, text) in sources() {
        let Some(name) = file.strip_prefix("browser/action/") else {
            continue;
        };
        let own_row = row_of(name.trim_end_matches(".rs"))
            .unwrap_or_else(|| panic!("{file} has no place among the actions"));
        for segment in path_segment.captures_iter(&text) {
            if let Some(row) = row_of(&segment[1]) {
                assert!(row > own_row, "{file} uses {}", &segment[1]);
                seen += 1;
            }
        }
    }
    assert!(seen > 50, "the search for imports has stopped working");
}
