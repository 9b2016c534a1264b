//! What Errand keeps on disk, all in one folder that only its owner can open.

pub mod history;
pub mod home;
pub mod log;
pub mod settings;
pub mod settings_file;

pub use home::Home;
pub use settings::Settings;
