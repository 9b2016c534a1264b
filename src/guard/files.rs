//! Which files a page may be given or an agent may read, and under which names a page may leave
//! its own.

use std::path::{Component, Path, PathBuf};

use crate::wording::{Worded, Words};

const LONGEST_NAME: usize = 150;
const LONGEST_EXTENSION: usize = 10;
const MOST_OF_ONE_NAME: u32 = 10_000;

/// Each variant holds the file as the agent named it, and the session's folder.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum Refusal {
    Missing(PathBuf, PathBuf),
    Outside(PathBuf, PathBuf),
    Private(PathBuf, PathBuf),
}

impl Worded for Refusal {
    fn words(&self) -> Words {
        Words::same(match self {
            Self::Missing(file, folder) => format!(
                "There is no file {} in the session's folder, {}.",
                file.display(),
                folder.display()
            ),
            Self::Outside(file, folder) => format!(
                "{} lies outside the session's folder, {}, and only files in it can be uploaded or read.",
                file.display(),
                folder.display()
            ),
            Self::Private(file, _) => format!(
                "{} is hidden or is part of Errand's own data, and such files are not read.",
                file.display()
            ),
        })
    }
}

/// Passes a file that lies in the folder. The caller has resolved the links and `..` in `real` and
/// `folder`.
pub fn clear_upload(named: &Path, real: PathBuf, folder: &Path) -> Result<PathBuf, Refusal> {
    if real.starts_with(folder) {
        Ok(real)
    } else {
        Err(Refusal::Outside(named.into(), folder.into()))
    }
}

/// Passes a file that could be uploaded, unless it is hidden, as files with keys are, or is in
/// Errand's data. The paths are resolved as for [`clear_upload`].
pub fn clear_read(
    named: &Path,
    real: PathBuf,
    folder: &Path,
    data_folder: &Path,
) -> Result<PathBuf, Refusal> {
    let real = clear_upload(named, real, folder)?;
    let mut inside = real.components().skip(folder.components().count());
    let is_hidden = inside.any(|part| part.as_os_str().as_encoded_bytes().starts_with(b"."));
    // A conversation's own folder may lie in Errand's data.
    let has_own_folder_there = folder.starts_with(data_folder) && folder != data_folder;
    if is_hidden || (real.starts_with(data_folder) && !has_own_folder_there) {
        return Err(Refusal::Private(named.into(), folder.into()));
    }
    Ok(real)
}

/// Why a result was not saved. Each variant starts with the file as the agent named it.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}", self.words().agent)]
pub enum SaveRefusal {
    /// Holds the session's folder too.
    Outside(String, PathBuf),
    BadName(String),
    /// Holds the extensions that would do.
    Kind(String, &'static [&'static str]),
    Link(String),
    NotOurs(String),
    OtherColumns(String),
    Disk(String, String),
}

impl Worded for SaveRefusal {
    fn words(&self) -> Words {
        let cause = match self {
            Self::Outside(file, folder) => format!(
                "{file} lies outside the session's folder, {}, or in Errand's own data",
                folder.display()
            ),
            Self::BadName(file) => {
                format!("{file} is a hidden name, or not one that every system takes")
            }
            Self::Kind(file, kinds) => {
                format!(
                    "{file} has an ending that does not fit; this takes .{}",
                    kinds.join(" or .")
                )
            }
            Self::Link(file) => format!("{file} leads through a link"),
            Self::NotOurs(file) => {
                format!("{file} exists, and is not as this session saved it. Name another file")
            }
            Self::OtherColumns(file) => {
                format!("{file} holds a table with other columns. Name another file")
            }
            Self::Disk(file, cause) => format!("{file} could not be written: {cause}"),
        };
        Words::same(format!("Nothing was saved: {cause}."))
    }
}

/// Gives the path within the folder at which a file of one of these kinds may be saved. A name
/// without an extension gets the first. Links and existing files are the caller's to check.
pub fn clear_save(
    typed: &str,
    kinds: &'static [&'static str],
    folder: &Path,
    data_folder: &Path,
) -> Result<PathBuf, SaveRefusal> {
    let outside = || SaveRefusal::Outside(typed.into(), folder.into());
    let named = typed.trim().trim_matches(['"', '\'']).replace('\\', "/");
    let named = Path::new(&named);
    let mut inside = PathBuf::new();
    for part in named.strip_prefix(folder).unwrap_or(named).components() {
        let name = part.as_os_str().to_string_lossy();
        match part {
            Component::CurDir => {}
            Component::Normal(_) if name == "~" => return Err(outside()),
            Component::Normal(_) if safe_name(&name) == name => inside.push(part),
            Component::Normal(_) => return Err(SaveRefusal::BadName(typed.into())),
            _ => return Err(outside()),
        }
    }
    let has_own_folder_there = folder.starts_with(data_folder) && folder != data_folder;
    if folder.join(&inside).starts_with(data_folder) && !has_own_folder_there {
        return Err(outside());
    }
    match inside.extension() {
        _ if inside.file_name().is_none() => Err(SaveRefusal::BadName(typed.into())),
        None => Ok(inside.with_extension(kinds[0])),
        Some(kind) if kinds.iter().any(|known| kind.eq_ignore_ascii_case(known)) => Ok(inside),
        Some(_) => Err(SaveRefusal::Kind(typed.into(), kinds)),
    }
}

/// Returns a name that is valid on every system, names no other folder, and is neither hidden nor
/// taken for an option.
pub fn safe_name(suggested: &str) -> String {
    let visible = suggested.replace(changes_text_direction, "");
    let options = sanitize_filename::Options {
        windows: true,
        truncate: false,
        replacement: "_",
    };
    let name = sanitize_filename::sanitize_with_options(
        visible.trim_start_matches(['.', '-', ' ']),
        options,
    );

    let (stem, extension) = split_extension(&name);
    if stem.is_empty() {
        return "download".into();
    }
    let stem = &stem[..stem.floor_char_boundary(LONGEST_NAME)];
    format!("{stem}{extension}")
}

/// Such a character can make `afdp.exe` look like `aexe.pdf`.
fn changes_text_direction(character: char) -> bool {
    matches!(character, '\u{200e}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Returns `a.csv`, `a (2).csv`, and so on.
pub fn numbered_names(name: &str) -> impl Iterator<Item = String> {
    let (stem, extension) = split_extension(name);
    let numbered = (2..MOST_OF_ONE_NAME).map(move |number| format!("{stem} ({number}){extension}"));
    std::iter::once(name.to_owned()).chain(numbered)
}

/// The extension keeps its dot, and is empty if there is none.
fn split_extension(name: &str) -> (&str, &str) {
    match name.rfind('.') {
        Some(dot) if name.len() - dot <= LONGEST_EXTENSION => name.split_at(dot),
        _ => (name, ""),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_suggested_name_stays_a_plain_name() {
        for (suggested, safe) in [
            ("report.pdf", "report.pdf"),
            ("../../a/b.sh", "_.._a_b.sh"),
            (".bashrc", "bashrc"),
            ("", "download"),
            ("a\u{202e}fdp.exe", "afdp.exe"),
        ] {
            assert_eq!(safe_name(suggested), safe);
        }
        assert!(safe_name(&format!("{}.csv", "é".repeat(300))).ends_with("é.csv"));
    }

    #[test]
    fn a_result_is_saved_only_under_a_plain_name_in_the_folder() {
        let clear = |typed| {
            clear_save(
                typed,
                &["csv", "json"],
                "/work".as_ref(),
                "/work/data".as_ref(),
            )
        };
        for typed in [
            "out/a.csv",
            " \"./out/a.csv\" ",
            "/work/out/a.csv",
            r"out\a.csv",
            "out/a",
        ] {
            assert_eq!(clear(typed).unwrap(), Path::new("out/a.csv"), "{typed}");
        }
        for typed in [
            "../a.csv",
            "out/../../a.csv",
            "/works/a.csv",
            "~/a.csv",
            "data/a.json",
            ".git/a.json",
            "a.sh",
            "nul.csv",
            ".",
        ] {
            assert!(clear(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn a_folder_with_a_longer_name_is_outside() {
        assert!(clear_upload("x".as_ref(), "/work/a/x".into(), "/work/a".as_ref()).is_ok());
        assert!(
            clear_upload("x".as_ref(), "/work/a-private/x".into(), "/work/a".as_ref()).is_err()
        );
    }
}
