//! What an agent sees of a page: its outline and text, searches, changes and pictures.

pub mod changes;
pub mod find;
pub mod outline;
mod render;
pub mod screenshot;
