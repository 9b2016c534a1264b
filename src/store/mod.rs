//! What Errand keeps on disk, all in one folder that only its owner can open.

pub mod conversation;
pub mod devices;
pub mod history;
pub mod home;
mod lock;
pub mod log;
pub mod profiles;
pub mod saved_files;
pub mod service_keys;
pub mod settings;
pub mod settings_file;
pub mod stops;
pub mod table_file;
pub mod vault;

use std::io::{self, Write};
use std::path::Path;

pub use home::Home;
pub use settings::{Settings, described};

/// Writes the whole file or nothing. If the path is a link, the file that it points to is replaced.
pub fn replace(path: &Path, text: &str) -> io::Result<()> {
    let path = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}
