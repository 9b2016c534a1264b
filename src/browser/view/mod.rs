//! What an agent sees of a page: its outline and text, searches, changes and pictures.

pub mod changes;
pub mod find;
mod lines;
pub mod outline;
mod overlay;
mod render;
pub mod screenshot;
pub mod virtual_lists;
pub(super) mod wording;
