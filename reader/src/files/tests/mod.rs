//! Each test builds a small file, and checks what [`open`] makes of it.

mod office;
mod others;
mod pdf;

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::report::Remark;
use super::{Content, Error, File, Limit, Opened, open};

/// The readers go by local names, so any address serves for most prefixes.
const PREFIXES: &str = r#"xmlns:w="w" xmlns:r="r" xmlns:m="m""#;

fn served(bytes: impl Into<Vec<u8>>, media_type: &str) -> Result<Opened, Error> {
    open(File {
        media_type: media_type.into(),
        bytes: bytes.into(),
        ..File::default()
    })
}

fn zipped(parts: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, text) in parts {
        archive
            .start_file(*path, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(text.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn open_zipped(parts: &[(&str, &str)]) -> Result<Opened, Error> {
    served(zipped(parts), "application/octet-stream")
}

fn element(name: &str, inside: &str) -> String {
    format!("<{name} {PREFIXES}>{inside}</{name}>")
}

fn markup(opened: &Opened) -> &str {
    match &opened.content {
        Content::Markup(html) => html,
        other => panic!("not markup: {other:?}"),
    }
}

fn assert_remarks(opened: &Opened, expected: &[Remark]) {
    let expected: Vec<_> = expected.iter().map(|remark| remark.sentence()).collect();
    assert_eq!(opened.remarks, expected);
}
