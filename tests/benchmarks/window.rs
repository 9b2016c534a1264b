//! The window's live view, its cost when idle, and a long session beside a short one. `docs/figures.md` has the method.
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

#[cfg(target_os = "linux")]
mod watching;

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    let backend = std::env::var("ICED_BACKEND").unwrap_or("tiny-skia".into());
    println!("drawn by {backend}");
    let held = [
        watching::live_view(&backend),
        watching::long_session(&backend),
    ];
    u8::from(held.contains(&false)).into()
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("This benchmark needs X11.");
}
