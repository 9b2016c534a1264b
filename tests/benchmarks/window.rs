//! The window's live view, its cost when idle, and a long session beside a short one.
//! `docs/figures.md` has the method.
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::print_stdout,
    dead_code,
    unused_imports
)]

#[cfg(target_os = "linux")]
#[path = "../product/desktop/screen.rs"]
mod screen;
#[path = "../product/support/mod.rs"]
mod support;

mod figures;
#[cfg(target_os = "linux")]
mod watching;

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    let backend = std::env::var("ICED_BACKEND").unwrap_or("tiny-skia".into());
    println!("drawn by {backend}");
    let targets_met = [
        watching::live_view(&backend),
        watching::long_session(&backend),
    ];
    figures::exit_code(&targets_met)
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("This benchmark needs X11.");
}
