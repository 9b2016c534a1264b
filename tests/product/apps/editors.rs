//! The common code editors and rich editors, each bundled from npm into a page as an app would.

use std::fs;
use std::process::Command;

use axum::response::{Html, IntoResponse};
use serde_json::json;

use super::{agent_for, installed, server};
use crate::support::{Agent, Site, until};

const CODE: &str =
    "def total(rows):\n    if rows:\n        return {\"sum\": [1,\n\t2]}\n\n    print('a  b', (\n";
const PROSE: &str =
    "Otters  swim, \"mostly\" <b>at</b> night.\n\n  * They eat fish & crabs 🦦\nThe end";
const LAST_OLD_LINE: &str = "    step(\"number 400\")";

/// Serves one editor, which starts with 400 lines.
fn site_with(editor: &str) -> Site {
    let modules = installed("editors").join("node_modules");
    let folder = tempfile::tempdir().unwrap();
    let sources = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/product/apps/editors");
    server::run(
        Command::new(modules.join(".bin/esbuild"))
            .arg(format!("{sources}/{editor}.js"))
            .args([
                "--bundle",
                "--loader:.ttf=dataurl",
                "--define:global=window",
            ])
            .arg("--outfile=editor.js")
            .env("NODE_PATH", &modules)
            .current_dir(folder.path()),
    );

    let old_lines: Vec<_> = (1..=400)
        .map(|number| format!("    step(\"number {number}\")"))
        .collect();
    let old_text = json!(old_lines.join("\n"));
    let page = format!(
        "<!doctype html><meta charset=utf-8><link rel=stylesheet href=editor.css>\
         <input aria-label=Heading onblur=\"this.after('Left the heading')\"><button id=save>Save</button>\
         <h2>Source</h2><div id=holder data-text='{old_text}'></div><script src=editor.js></script>"
    );
    Site::new(move |request| {
        let file = || fs::read(folder.path().join(&request.path[1..])).unwrap_or_default();
        match &*request.path {
            "/editor.js" => ([("content-type", "text/javascript")], file()).into_response(),
            "/editor.css" => ([("content-type", "text/css")], file()).into_response(),
            _ => Html(page.clone()).into_response(),
        }
    })
}

/// What the editor's own API says that it holds.
fn saved_text(agent: &Agent, site: &Site) -> String {
    let count = site.requests("/saved").len();
    agent.click("Save").says("Clicked");
    until("the text is saved", || {
        site.requests("/saved").into_iter().nth(count)
    })
    .body
}

fn is_read_and_written_exactly(editor: &str, text: &str) {
    let site = site_with(editor);
    let (_home, agent) = agent_for(&format!("127.0.0.1:{}", site.port));
    agent.open(&site.url("/"));
    let outline = until("the editor shows its text", || {
        Some(agent.look()).filter(|reply| reply.text.contains("\n    step(\"number 2\")\n"))
    });
    assert_eq!(
        outline.text.matches("] textbox").count(),
        2,
        "{}",
        outline.text
    );
    outline.holds("textbox \"Source\"").lacks("number 400");

    // Reading leaves the focus and the cursor where they are.
    agent.step("type", "Heading", "Ot").says("Typed");
    agent
        .call("browser_look", json!({"find": "number 400"}))
        .says(&format!("line 400: {LAST_OLD_LINE}"));
    agent
        .call("browser_look", json!({"view": "text"}))
        .says("400 lines:)\n    step(\"number 1\")\n");
    agent
        .call("browser_look", json!({"view": "text", "part": 2}))
        .says(&format!("\n{LAST_OLD_LINE}\n(end of text)"));
    agent
        .act(json!({"action": "press", "text": "s"}))
        .says("\"Heading\" = \"Ots\"")
        .lacks("Left the heading");

    let typed = "textbox \"Source\".";
    agent.step("type", "Source", text).says(typed);
    assert_eq!(saved_text(&agent, &site), text);

    let append = json!({"action": "type", "name": "Source", "text": "))\n  more", "append": true});
    agent.act(append).says(typed);
    assert_eq!(saved_text(&agent, &site), format!("{text}))\n  more"));

    agent.step("type", "Source", "f([x").says(typed);
    assert_eq!(saved_text(&agent, &site), "f([x");

    agent.step("type", "Source", "").says(typed);
    assert_eq!(saved_text(&agent, &site), "");

    let long = [text; 60].join("\n");
    agent.step("type", "Source", &long).says(typed);
    assert_eq!(saved_text(&agent, &site), long);

    agent.click("Source").says("Clicked");
    let end = json!({"action": "press", "name": "Source", "text": "End"});
    agent.act(end).says("Pressed End on");
}

macro_rules! editor_tests {
    ($($test:ident: $editor:literal with $text:ident,)*) => {$(
        #[test]
        #[ignore = "tests/apps installs the app and runs this"]
        fn $test() {
            is_read_and_written_exactly($editor, $text);
        }
    )*};
}

editor_tests! {
    monaco: "monaco" with CODE,
    monaco_with_a_textarea: "monaco-textarea" with CODE,
    monaco_as_a_global: "monaco-global" with CODE,
    codemirror_5: "codemirror5" with CODE,
    codemirror_6: "codemirror6" with CODE,
    ace: "ace" with CODE,
    quill: "quill" with PROSE,
    prosemirror: "prosemirror" with PROSE,
    lexical: "lexical" with PROSE,
    draft: "draft" with PROSE,
}
