//! The app on a display of its own, with xdotool as the person.

mod beside;
mod computer;
mod django;
mod documents;
mod driving;
mod probe;
mod reading;
pub mod screen;
mod stopping;
mod wayland;
mod window;
