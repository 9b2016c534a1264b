//! The small parts that every screen is made of.

mod buttons;
mod control;
mod focus;
mod inputs;
mod labels;
mod layout;
mod line;
mod navigation;
mod passage;
mod selection;
mod wrapper;

pub use lucide_icons::Icon;

pub use self::buttons::*;
pub use self::control::pressable;
pub use self::focus::{focus_in, is_typing, keyed, scroll_to, show_match};
pub use self::inputs::*;
pub use self::labels::*;
pub use self::layout::*;
pub use self::line::line;
pub use self::navigation::{CARD, LIST, SCREEN, navigable};
pub use self::passage::{Passage, passage};
pub use self::selection::{selectable, selectable_marking};
