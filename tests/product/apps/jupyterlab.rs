//! JupyterLab, whose cells are CodeMirror 6, and run at Shift+Enter.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use super::server::{self, Server};
use super::{agent_for, editor_in, installed, look_until};
use crate::support::until;

const CODE: &str = "def total(counts):\n    result = 0\n\n    for count in counts:\n        result += count\n    return result\nprint(\"Otters:\", total([20, 22]))";

fn start(folder: &Path) -> Server {
    let port = server::free_port();
    let programs = installed("jupyterlab").join("bin");
    let mut command = Command::new(programs.join("jupyter-lab"));
    command
        .args(["--no-browser", "--allow-root", "--ip=127.0.0.1"])
        .arg(format!("--port={port}"))
        .args([
            "--ServerApp.port_retries=0",
            "--IdentityProvider.token=",
            "--LabApp.news_url=None",
            "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
            "--LabApp.extension_manager=readonly",
        ])
        .env("HOME", folder)
        .current_dir(folder);
    Server::start(&mut command, port)
}

/// A notebook keeps a text as one string, or as a list of lines.
fn text_of(value: &Value) -> String {
    match value {
        Value::Array(lines) => lines.iter().map(text_of).collect(),
        other => other.as_str().unwrap_or_default().into(),
    }
}

#[test]
#[ignore = "tests/apps installs the app and runs this"]
fn a_cell_is_written_whole_run_once_and_saved() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("count.ipynb");
    let notebook = json!({
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "cells": [{
            "id": "only",
            "cell_type": "code",
            "source": "old = 1\nolder = 2",
            "metadata": {},
            "outputs": [],
            "execution_count": null,
        }],
    });
    fs::write(&file, notebook.to_string()).unwrap();
    let server = start(folder.path());
    let (_home, agent) = agent_for(&server.host);

    agent.open(&server.url("/lab/tree/count.ipynb"));
    look_until(&agent, "| Idle");
    let cell = editor_in(&look_until(&agent, "\nolder = 2\n"));
    agent
        .act(json!({"action": "type", "ref": cell, "text": CODE}))
        .says("Typed into")
        .lacks("read back");
    agent
        .act(json!({"action": "press", "text": "Shift+Enter"}))
        .says("Pressed");
    look_until(&agent, "Otters: 42");
    agent
        .act(json!({"action": "press", "text": "Control+s"}))
        .says("Pressed");

    let saved = until("the notebook is saved", || {
        let notebook: Value = serde_json::from_slice(&fs::read(&file).ok()?).ok()?;
        let cell = notebook["cells"][0].clone();
        cell["outputs"].get(0).is_some().then_some(cell)
    });
    assert_eq!(text_of(&saved["source"]), CODE);
    assert_eq!(text_of(&saved["outputs"][0]["text"]), "Otters: 42\n");
    assert_eq!(saved["execution_count"], 1);
}
