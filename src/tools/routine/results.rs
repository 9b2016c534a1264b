//! The files that a run saves, and what tells one run's results from another's.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use ring::digest::{self, SHA256};

use crate::guard::Redacted;
use crate::guard::words::pattern;

/// Gives each run's files names of their own, since a run never replaces an earlier run's.
pub struct FileNames {
    folder: PathBuf,
    /// What each name in the routine stands for in this run.
    given: HashMap<String, String>,
}

impl FileNames {
    pub fn in_folder(folder: PathBuf) -> Self {
        Self {
            folder,
            given: HashMap::new(),
        }
    }

    pub fn name_for(&mut self, wanted: &str) -> String {
        let (stem, extension) = wanted.rsplit_once('.').unwrap_or((wanted, ""));
        let numbered = (2_u32..).map(|number| format!("{stem} ({number}).{extension}"));
        let mut names = [wanted.to_owned()].into_iter().chain(numbered);
        let free = || {
            names
                .find(|name| !self.folder.join(name).exists())
                .unwrap_or_default()
        };
        self.given.entry(wanted.into()).or_insert_with(free).clone()
    }
}

/// Element numbers differ from run to run, and so are left out. So are pictures and PDFs that Errand
/// made, which differ in their time and their pixels.
pub fn reading_of(texts: &[&Redacted], files: &[PathBuf]) -> String {
    static NUMBER: LazyLock<Regex> = LazyLock::new(|| pattern(r"\[[0-9]+\] ?"));
    let without_numbers = |text: &str| NUMBER.replace_all(text, "").as_bytes().to_vec();
    let is_text = |file: &&PathBuf| is_of_kind(file, &["csv", "json", "txt", "md", "log"]);
    let saved = files
        .iter()
        .filter(is_text)
        .filter_map(|file| std::fs::read_to_string(file).ok());
    let read = texts.iter().map(|text| without_numbers(text.as_str()));
    digest_of(read.chain(saved.map(|text| without_numbers(&text))))
}

fn is_of_kind(file: &Path, kinds: &[&str]) -> bool {
    let own = file.extension().unwrap_or_default();
    kinds.iter().any(|kind| own.eq_ignore_ascii_case(kind))
}

pub fn digest_of(parts: impl IntoIterator<Item = Vec<u8>>) -> String {
    let mut context = digest::Context::new(&SHA256);
    for part in parts {
        context.update(&part);
        context.update(&[0]);
    }
    data_encoding::HEXLOWER.encode(context.finish().as_ref())
}
