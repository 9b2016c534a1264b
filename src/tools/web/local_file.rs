//! Tells a file in the session's folder from an address, for `web_read`.

use std::path::{Component, Path, PathBuf};

use url::Url;

use crate::guard::files::{self, Refusal};

/// Where the browser puts what it downloads.
const DOWNLOADS: &str = "downloads";

/// The real path of the file that the text names. It gives `None` where an address is meant.
pub fn find(typed: &str, folder: &Path, data_folder: &Path) -> Option<Result<PathBuf, Refusal>> {
    let named = path_in(typed.trim().trim_matches(['"', '\'', '<', '>']), folder)?;
    let missing = || Refusal::Missing(named.clone(), folder.into());
    let real = |path: &Path| dunce::canonicalize(path).map_err(|_| missing());
    let clear = || {
        let file = real(&folder.join(&named))?;
        let file = files::clear_read(&named, file, &real(folder)?, &real(data_folder)?)?;
        if file.is_file() {
            Ok(file)
        } else {
            Err(missing())
        }
    };
    Some(clear())
}

fn path_in(text: &str, folder: &Path) -> Option<PathBuf> {
    let path = Path::new(text);
    match Url::parse(text) {
        Ok(url) if url.scheme() == "file" => return url.to_file_path().ok(),
        // A path on Windows starts like an address, with a drive for its scheme.
        Ok(url) if url.has_host() && !path.is_absolute() => return None,
        _ if text.starts_with("//") => return None,
        _ => {}
    }

    let first = path.components().next()?;
    let is_a_path = !matches!(first, Component::Normal(_)) || first.as_os_str() == DOWNLOADS;
    let downloaded = Path::new(DOWNLOADS).join(path);
    if is_a_path || folder.join(path).is_file() {
        Some(path.into())
    } else if folder.join(&downloaded).is_file() {
        Some(downloaded)
    } else {
        is_a_file_name(text).then(|| path.into())
    }
}

/// `report.pdf` is no site, since no domain ends that way. It must not be sent to a name server.
fn is_a_file_name(text: &str) -> bool {
    const ENDINGS: [&str; 14] = [
        "pdf", "docx", "xlsx", "xls", "pptx", "odt", "ods", "odp", "epub", "csv", "txt", "json",
        "html", "png",
    ];
    let first = text.split(['/', '?', '#']).next().unwrap_or_default();
    let ending = first
        .rsplit_once('.')
        .map(|(_, ending)| ending.to_lowercase());
    ending.is_some_and(|ending| ENDINGS.contains(&ending.as_str()))
}
