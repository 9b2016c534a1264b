//! The rules of docs/architecture.md that the compiler does not hold.

use std::path::Path;
use std::sync::LazyLock;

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
    &["browser", "computer", "model", "read", "routine", "search"],
    &["net"],
    &["markdown", "store"],
    &["guard"],
    &["cache", "keys", "locator", "picture"],
    &["outcome", "table", "text", "tokens", "wording"],
];

/// A pattern for something that only a few files may do, and how the paths of those files start.
const POWERS: &[(&str, &[&str])] = &[
    (r"\biced(_runtime)?::", &["ui/"]),
    (r"\brmcp::", &["mcp/"]),
    (r"\bagent_client_protocol::", &["agent/acp"]),
    (r"\bunsafe \{|target_os", &[]),
    (
        r"TcpStream::connect|lookup_host",
        &["net/dial.rs", "net/proxy.rs"],
    ),
    (r"Client::(builder|new)", &["net/http.rs"]),
    (
        r"\bPoster::new",
        &["computer/input_sender.rs", "ui/self_test.rs"],
    ),
    // A face speaks only as itself.
    (r"\bActor::(Window|Tray)\b", &["hub/", "ui/commands.rs"]),
    (r"\bActor::Phone\b", &["hub/", "phone/"]),
    (r"\bActor::(Agent|Client)\b", &["hub/", "tools/call.rs"]),
];

/// These parts decide, and neither read nor write anything.
const PURE_PARTS: [&str; 8] = [
    "guard", "keys", "locator", "markdown", "outcome", "picture", "text", "wording",
];

struct Source {
    /// The path below `src`.
    path: String,
    text: String,
}

impl Source {
    fn part(&self) -> &str {
        self.path.split(['/', '.']).next().unwrap()
    }

    fn imported_parts(&self) -> Vec<&str> {
        static IMPORT: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\bcrate::(\w+|\{[^;]+)").unwrap());
        static FIRST_WORD: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"(?:^\{?|,)\s*([a-z_]+)").unwrap());
        let mut parts = Vec::new();
        for (_, [import]) in IMPORT
            .captures_iter(&self.text)
            .map(|found| found.extract())
        {
            let words = FIRST_WORD.captures_iter(import);
            parts.extend(words.map(|word| word.get(1).unwrap().as_str()));
        }
        parts
    }
}

fn sources() -> Vec<Source> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = Vec::new();
    for entry in walkdir::WalkDir::new(&root) {
        let file = entry.unwrap().into_path();
        if file.extension() == Some("rs".as_ref()) {
            let path = file.strip_prefix(&root).unwrap().to_str().unwrap();
            sources.push(Source {
                path: path.replace('\\', "/"),
                text: std::fs::read_to_string(&file).unwrap(),
            });
        }
    }
    sources
}

fn layer_of(part: &str) -> usize {
    let layer = LAYERS.iter().position(|row| row.contains(&part));
    layer.unwrap_or_else(|| panic!("{part} has no place among the layers"))
}

#[test]
fn imports_point_down() {
    let mut seen = 0;
    for source in sources() {
        let part = source.part();
        for imported in source.imported_parts() {
            let is_allowed = imported == part || layer_of(imported) > layer_of(part);
            assert!(is_allowed, "{} imports {imported}", source.path);
            seen += 1;
        }
    }
    assert!(seen > 100, "the search for imports has stopped working");
}

#[test]
fn each_power_has_one_home() {
    let sources = sources();
    for (power, homes) in POWERS {
        let pattern = Regex::new(power).unwrap();
        let mut users = sources
            .iter()
            .filter(|source| pattern.is_match(&source.text))
            .peekable();
        assert!(
            homes.is_empty() || users.peek().is_some(),
            "nothing uses {power} any more"
        );
        for Source { path, .. } in users {
            assert!(
                homes.iter().any(|home| path.starts_with(home)),
                "{path} uses {power}"
            );
        }
    }
}

#[test]
fn the_pure_parts_touch_nothing() {
    let effect = Regex::new(r"std::(fs|net::Tcp|process)|tokio::").unwrap();
    for source in sources() {
        if PURE_PARTS.contains(&source.part()) {
            assert!(
                !effect.is_match(&source.text),
                "{} is not pure",
                source.path
            );
        }
    }
}

/// A module of `src/browser/action` may use only those in the rows below its own.
const BROWSER_ACTIONS: [&[&str]; 8] = [
    &["mod"],
    &[
        "click", "drag", "hold", "refind", "scroll", "select", "typing", "upload", "wait",
    ],
    &["choose", "menus"],
    &["press", "text_entry"],
    &["pickers"],
    &["delivery", "done", "focus"],
    &["judging", "target", "text_reading"],
    &["aim"],
];

#[test]
fn imports_among_the_browsers_actions_go_one_way() {
    let row_of = |module: &str| BROWSER_ACTIONS.iter().position(|row| row.contains(&module));
    // This finds the first segment of a path, or the one after `super` or `self`.
    let path_segment = Regex::new(r"[^:\w](?:super::|self::)?(\w+)::").unwrap();
    let mut seen = 0;
    for Source { path: file, text } in sources() {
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
