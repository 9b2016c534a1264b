//! Kills, full disks and damaged files.

use std::fs;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::{AtomicU64, Ordering};

use errand::mcp::{FromHub, Link, ToHub};
use errand::store::history::History;
use errand::store::settings_file;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;

use crate::support::{Agent, Client, Home, Inside, Process, RUNTIME, pause, until, wait_until};

#[test]
fn settings_and_history_open_whole_after_fifty_kills() {
    let home = Home::new("# Mine.\n");
    let data = errand::store::Home::at(&home.data()).unwrap();
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &[10; 32]);
    let mut steps_before = 0;
    for _ in 0..50 {
        home.start(&["serve"]);
        let link = until("the hub answers", || RUNTIME.block_on(Link::connect(&data)));
        let confirmed = AtomicU64::new(0);
        std::thread::scope(|scope| {
            scope.spawn(|| RUNTIME.block_on(write_until_killed(link, &home, &confirmed)));
            wait_until("it writes", || confirmed.load(Ordering::SeqCst) > 0);
            pause((random.next_u32() % 60).into());
            home.kill();
        });

        // The call that was cut short may or may not have been written.
        let cut_short = confirmed.into_inner();
        let possible = [value_of_call(cut_short - 1), value_of_call(cut_short)];
        let settings = settings_file::load(&data.settings()).unwrap();
        assert!(possible.contains(&settings.search.results));
        assert!(home.files_holding("# Mine.").contains(&data.settings()));

        let database = rusqlite::Connection::open(data.history()).unwrap();
        let integrity: String = database
            .query_row("PRAGMA integrity_check", [], |row| row.get(0))
            .unwrap();
        assert_eq!(integrity, "ok");
        let steps = stored_steps(&home);
        assert!(steps >= steps_before);
        steps_before = steps;
    }
    assert!(steps_before >= 50);
}

/// Changes one setting again and again, and counts the calls that the hub has confirmed.
async fn write_until_killed(mut link: Link, home: &Home, confirmed: &AtomicU64) {
    let open = ToHub::Open {
        agent: "agent".into(),
        folder: home.folder(),
        resumes: None,
        is_interactive: false,
    };
    link.request(open).await.unwrap();

    for id in 0.. {
        let value = value_of_call(id).to_string();
        let call = ToHub::Call {
            id,
            tool: "settings".into(),
            arguments: json!({"action": "set", "key": "search.results", "value": value}),
            can_elicit: false,
            wants_data: false,
        };
        let Ok(FromHub::Finished { is_error, .. }) = link.request(call).await else {
            return;
        };
        assert!(!is_error);
        confirmed.fetch_add(1, Ordering::SeqCst);
    }
}

fn value_of_call(id: u64) -> u64 {
    1 + id % 100
}

fn stored_steps(home: &Home) -> u32 {
    let path = home.data().join("history.db");
    let (_, sessions) = History::open(&path, |cause| panic!("{cause}")).unwrap();
    sessions.iter().map(|session| session.steps).sum()
}

fn errors_of(command: &mut Command) -> String {
    String::from_utf8(command.output().unwrap().stderr).unwrap()
}

/// No file can grow past this many blocks, which to a program looks like a full disk.
fn with_room(home: &Home, blocks: u32, arguments: &str) -> Command {
    let mut command = Command::new("sh");
    command
        .args([
            "-c",
            &format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}"),
            env!("CARGO_BIN_EXE_errand"),
        ])
        .env("ERRAND_HOME", home.data());
    command
}

#[test]
fn a_full_disk_is_named_and_loses_nothing() {
    let home = Home::new("search.results = 7\n");
    let said = errors_of(&mut with_room(&home, 0, "settings set search.results 9"));
    assert!(
        said.contains("could not be read or written: File too large"),
        "{said}"
    );
    assert_eq!(home.run(&["settings", "get", "search.results"]).1, "7\n");

    let hub = Process(with_room(&home, 400, "serve >/dev/null").spawn().unwrap());
    wait_until("the hub listens", || home.data().join("hub.sock").exists());
    let agent = Agent::connect(home.command(&["mcp"]), Client::default());
    wait_until("a step cannot be stored", || {
        agent
            .call("settings", json!({"action": "get"}))
            .says("search.results = 7");
        !home.files_holding("A step could not be stored").is_empty()
    });
    drop(agent);
    drop(hub);
    assert!(stored_steps(&home) > 0);
}

#[test]
fn a_read_only_folder_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let program = folder.path().join("errand");
    let read_only = folder.path().join("read-only");
    let copied = Command::new("sh")
        .args([
            "-c",
            r#"cp "$0" "$1" && mkdir -m 555 "$2" && chmod 755 "$2/..""#,
            env!("CARGO_BIN_EXE_errand"),
        ])
        .args([&program, &read_only])
        .status();
    assert!(copied.unwrap().success());

    let mut command = Command::new(program);
    command
        .arg("serve")
        .env("ERRAND_HOME", read_only.join("errand"));
    // Nothing is read-only for root.
    if errand_platform::process::is_root() {
        command.uid(65_534);
    }
    let said = errors_of(&mut command);
    assert!(
        said.contains("Permission denied") && said.contains("set ERRAND_HOME to another folder"),
        "{said}"
    );
}

#[test]
fn a_damaged_database_is_set_aside_and_a_newer_one_is_left_alone() {
    let home = Home::new("");
    let damaged = "No database, though it was once.".repeat(200);
    fs::write(home.data().join("history.db"), &damaged).unwrap();
    let inside = Inside::at(home.into());
    let [aside] = &inside.home.files_holding(&damaged)[..] else {
        panic!("it was not kept once")
    };
    assert!(
        inside.hub.snapshot().notices[0]
            .contains(&format!("The old one is kept as {}", aside.display()))
    );

    let home = Home::new("[later]\nkey = 1\n");
    rusqlite::Connection::open(home.data().join("history.db"))
        .unwrap()
        .execute_batch(
            "PRAGMA journal_mode = WAL; PRAGMA user_version = 99; CREATE TABLE later (a)",
        )
        .unwrap();
    let before = fs::read(home.data().join("history.db")).unwrap();
    let (started, said) = home.run(&["serve"]);
    assert!(
        !started && said.contains("newer version of Errand"),
        "{said}"
    );
    assert_eq!(fs::read(home.data().join("history.db")).unwrap(), before);
}

#[test]
fn a_scripts_many_calls_push_out_no_agents_history() {
    let inside = Inside::new("");
    let work = |agent: &str| {
        let session = inside.session(agent);
        inside.call(session, "settings", json!({"action": "list_profiles"}));
        inside.hub.end_session(session);
        session
    };
    let agents_session = work("Agent");
    let first_call = work(errand::hub::COMMAND_LINE);
    for _ in 0..500 {
        work(errand::hub::COMMAND_LINE);
    }

    let inside = inside.restart();
    assert_eq!(inside.steps(agents_session).len(), 1);
    assert!(inside.steps(first_call).is_empty());
}

#[test]
fn damage_that_shows_only_in_use_sets_the_database_aside_at_the_next_start() {
    let inside = Inside::new("");
    inside.call(
        inside.session("Agent"),
        "settings",
        json!({"action": "list_profiles"}),
    );
    let home = inside.end();

    let path = home.data().join("history.db");
    let database = rusqlite::Connection::open(&path).unwrap();
    let number = |query: &str| {
        database
            .query_row(query, [], |row| row.get::<_, u32>(0))
            .unwrap() as usize
    };
    number("PRAGMA wal_checkpoint(TRUNCATE)");
    let pictures_page = number("SELECT rootpage FROM sqlite_schema WHERE name = 'picture'");
    let pictures = (pictures_page - 1) * number("PRAGMA page_size");
    drop(database);
    let mut bytes = fs::read(&path).unwrap();
    bytes[pictures..][..64].fill(0xff);
    fs::write(&path, bytes).unwrap();

    let inside = Inside::at(home);
    wait_until("the damage is found", || {
        !inside.hub.snapshot().notices.is_empty()
    });
    assert!(!inside.hub.snapshot().notices[0].contains("The old one is kept"));
    assert!(inside.restart().hub.snapshot().notices[0].contains("The old one is kept"));
}

#[test]
fn settings_as_people_save_them_give_the_clean_result_and_a_misspelt_key_is_named() {
    let clean = Home::new(
        "[browser]\n\
         ask_before = \"sending\"\n\
         never_sites = [\"example.org\"]\n\
         [network]\n\
         allow_local = [\"localhost:3000\"]\n",
    );
    let saved = Home::new(
        "\u{feff}[browser]\r\n\
         ask_before = ' Sending'\r\n\
         never_sites = ['https://www.Example.org/a?b']\r\n\
         show_windw = true\r\n\
         [network]\r\n\
         allow_local = ['http://LocalHost:3000/admin']",
    );
    let (_, expected) = clean.run(&["settings", "get"]);
    let (_, said) = saved.run(&["settings", "get"]);
    assert_eq!(
        said.strip_prefix(&expected).unwrap(),
        "settings.toml has the key browser.show_windw, which Errand does not know and ignores. \
         Did you mean browser.show_window?\n"
    );
}

#[test]
fn settings_in_another_encoding_are_named_with_the_remedy_and_kept() {
    let home = Home::new("");
    let path = home.data().join("settings.toml");
    let utf_16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin_1 = b"# Gr\xfc\xdfe\n".to_vec();
    for bytes in [utf_16("\u{feff}[browser]"), utf_16("[browser]"), latin_1] {
        fs::write(&path, &bytes).unwrap();
        let (is_set, said) = home.run(&["settings", "set", "search.results", "5"]);
        assert!(
            !is_set && said.contains("settings.toml is not UTF-8"),
            "{said}"
        );
        assert!(said.contains("save it with the encoding UTF-8"), "{said}");
        assert_eq!(fs::read(&path).unwrap(), bytes);
    }
}
