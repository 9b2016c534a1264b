//! `web_read` on files, and the processes that parse them.

use std::fs;
use std::io::Write;

use axum::response::IntoResponse;
use serde_json::json;

use super::agent_with;
use crate::support::{Site, wait_until};

/// A Word file with these paragraphs and tables.
fn word_file(body: &str) -> Vec<u8> {
    let schemas = "http://schemas.openxmlformats.org";
    let relations = format!(
        "<Relationships xmlns='{schemas}/package/2006/relationships'><Relationship Id='r1' \
         Type='{schemas}/officeDocument/2006/relationships/officeDocument' \
         Target='word/document.xml'/></Relationships>"
    );
    let document = format!(
        "<w:document xmlns:w='{schemas}/wordprocessingml/2006/main'><w:body>{body}</w:body></w:document>"
    );
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [("_rels/.rels", relations), ("word/document.xml", document)] {
        let options = zip::write::SimpleFileOptions::default();
        archive.start_file(name, options).unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn a_document_under_a_vague_type_is_read_from_the_web_and_after_its_download() {
    let file = word_file(
        "<w:p><w:r><w:t>We drained 10</w:t></w:r>\
         <w:r><w:rPr><w:vertAlign w:val='superscript'/></w:rPr><w:t>6</w:t></w:r></w:p>\
         <w:p><w:r><w:t>Card 4111 1111 1111 1111</w:t></w:r></w:p>",
    );
    let site = Site::new(move |_| {
        ([("content-type", "application/octet-stream")], file.clone()).into_response()
    });
    let (agent, _home) = agent_with(&site.allowed());
    let address = site.url("/minutes.docx");
    agent.open(&address).says("downloads/minutes.docx");

    for url in [&address, "downloads/minutes.docx", "minutes.docx"] {
        agent
            .call("web_read", json!({"url": url}))
            .says("Title: minutes.docx")
            .holds("We drained 10⁶\n\nCard [hidden]");
    }
}

#[test]
fn a_file_is_read_as_people_name_it_and_anew_once_it_has_changed() {
    let (agent, home) = agent_with("");
    let path = home.folder().join("my birds.csv");
    let read = |url: &str| agent.call("web_read", json!({"url": url}));
    fs::write(&path, b"bird;count\r\nh\xe9ron cendr\xe9;4\r\n").unwrap();

    let address = url::Url::from_file_path(&path).unwrap();
    for name in [
        " my birds.csv",
        "./my birds.csv",
        "\"my birds.csv\"",
        path.to_str().unwrap(),
        address.as_str(),
    ] {
        read(name)
            .says("héron cendré;4")
            .holds("windows-1252 is a guess");
    }
    fs::write(&path, "otter;2").unwrap();
    read("my birds.csv").says("otter;2");
    read("birds.csv").fails("There is no file birds.csv");
}

#[test]
fn no_file_is_read_that_is_outside_the_folder_hidden_or_denied() {
    let (agent, home) = agent_with("");
    let read = |url: &str| agent.call("web_read", json!({"url": url}));
    let outside = tempfile::NamedTempFile::new().unwrap();
    fs::write(&outside, "private").unwrap();
    fs::write(home.folder().join(".env"), "private").unwrap();
    fs::write(home.folder().join("notes.txt"), "private").unwrap();

    read(outside.path().to_str().unwrap()).fails("lies outside");
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, home.folder().join("link.txt")).unwrap();
        read("link.txt").fails("lies outside");
    }
    read(".env").fails("is hidden");

    home.write_settings("[[rule]]\ntool = \"web_read\"\neffect = \"deny\"");
    wait_until("the rule holds", || read("notes.txt").is_error);
}

#[cfg(target_os = "linux")]
#[test]
fn a_parser_is_ended_at_the_deadline_and_its_death_costs_one_read() {
    // The HTML parser compares each attribute of a tag with all before it.
    let attributes: String = (0..600_000).map(|number| format!("a{number} ")).collect();
    let site = Site::of(&[("/slow", &format!("<p {attributes}>")), ("/", "<p>Otters")]);
    let (agent, home) = agent_with(&site.allowed());
    let read = |path: &str, seconds: u32| {
        agent.call(
            "web_read",
            json!({"url": site.url(path), "timeout": seconds}),
        )
    };
    let parsers = || {
        let mut search = std::process::Command::new("pgrep");
        search.args([
            "--parent",
            &home.hub_id().to_string(),
            "--full",
            "errand parse$",
        ]);
        String::from_utf8(search.output().unwrap().stdout).unwrap()
    };

    read("/slow", 1).fails("longer than 1 second");
    wait_until("the parser has ended", || parsers().is_empty());

    std::thread::scope(|scope| {
        let reading = scope.spawn(|| read("/slow", 100));
        wait_until("a parser runs", || !parsers().is_empty());
        let mut kill = std::process::Command::new("kill");
        assert!(
            kill.args(["-KILL", parsers().trim()])
                .status()
                .unwrap()
                .success()
        );
        reading.join().unwrap().fails("the parser crashed");
    });
    read("/", 30).says("Otters");
}
