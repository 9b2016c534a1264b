//! What an agent sees of a page: its outline and text, searches, changes and pictures.

pub mod changes;
mod element;
pub mod find;
mod lines;
pub mod outline;
mod overlay;
mod print;
mod render;
mod requests;
pub mod screenshot;
pub mod table;
pub mod virtual_lists;
pub(super) mod wording;
