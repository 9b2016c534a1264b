//! The app on a display of its own, with xdotool as the person.

mod computer;
mod django;
mod probe;
pub mod screen;
mod stopping;
mod wayland;
mod window;
