//! A real searx, whose only engines read a local database.

use std::net::{SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use super::agent_with;
use crate::support::{Process, wait_until};

/// Makes a table of 25 pages about otters.
const PAGES: &str = "CREATE TABLE page AS
    WITH RECURSIVE n(i) AS (SELECT 1 UNION SELECT i + 1 FROM n WHERE i < 25)
    SELECT 'https://example.org/' || i AS url, 'Otter ' || i AS title, 'otter fact' AS content
    FROM n";

/// The general engine finds the pages, and the engine for news always fails.
fn configuration(database: &Path, port: u16) -> Value {
    let engine = |name: &str, category: &str, query: &str| {
        json!({
            "name": name,
            "shortcut": name,
            "engine": "sqlite",
            "database": database,
            "categories": category,
            "query_str": query,
            "result_template": "default.html",
        })
    };
    json!({
        "general": {"debug": false, "instance_name": "Test"},
        "brand": {},
        "outgoing": {"request_timeout": 20},
        "search": {
            "safe_search": 0,
            "autocomplete": "",
            "default_lang": "",
            "ban_time_on_fail": 5,
            "max_ban_time_on_fail": 5,
        },
        "server": {
            "port": port,
            "bind_address": "127.0.0.1",
            "secret_key": "test-only",
            "base_url": false,
            "image_proxy": false,
        },
        "ui": {
            "static_path": "/usr/share/python3-searx/static",
            "templates_path": "/usr/share/python3-searx/templates",
            "default_theme": "oscar",
            "default_locale": "",
        },
        "locales": {"en": "English"},
        "doi_resolvers": {"none": ""},
        "default_doi_resolver": "none",
        "engines": [
            engine("pages", "general", "select * from page where content like '%' || :query || '%'"),
            engine("broken", "news", "select * from missing"),
        ],
    })
}

fn free_address() -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.local_addr().unwrap()
}

fn start_searx(folder: &Path, address: SocketAddr) -> Process {
    let database = folder.join("pages.db");
    let connection = rusqlite::Connection::open(&database).unwrap();
    connection.execute_batch(PAGES).unwrap();

    // searx reads YAML, and JSON is YAML too.
    let settings = folder.join("settings.yml");
    let configuration = configuration(&database, address.port());
    std::fs::write(&settings, configuration.to_string()).unwrap();

    let child = Command::new("searx-run")
        .env("SEARX_SETTINGS_PATH", settings)
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .expect("searx-run");
    let searx = Process(child);
    wait_until("searx listens", || TcpStream::connect(address).is_ok());
    searx
}

#[test]
fn a_real_searx_is_paged_and_its_failed_engines_are_no_empty_search() {
    let folder = tempfile::tempdir().unwrap();
    let address = free_address();
    let _searx = start_searx(folder.path(), address);

    let (agent, _home) = agent_with(&format!(
        "search.searxng.on = true\nsearch.searxng.address = ' {address}/search?q=pasted '"
    ));
    agent
        .call("web_search", json!({"query": "otter", "count": 100}))
        .says("Results from SearXNG: 25.")
        .holds("Otter 25");
    agent
        .call("web_search", json!({"query": "!!w zzz"}))
        .says("found nothing");
    agent
        .call("web_search", json!({"query": "otter", "category": "news"}))
        .fails("no answer from its engines (broken)");
}
