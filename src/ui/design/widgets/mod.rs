//! The small parts that every screen is made of.

mod buttons;
mod inputs;
mod labels;
mod layout;
mod line;
mod passage;
mod selection;

pub use lucide_icons::Icon;

pub use self::buttons::*;
pub use self::inputs::*;
pub use self::labels::*;
pub use self::layout::*;
pub use self::line::line;
pub use self::passage::{Passage, passage};
pub use self::selection::selectable;
