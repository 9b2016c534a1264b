//! What every screen is made of. Nothing here knows of the hub.

pub mod format;
pub mod style;
pub mod theme;
pub mod widgets;
