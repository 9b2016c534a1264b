//! Computer use beside its peers, in one run at 1920×1080. `docs/figures.md` has the method.

#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::print_stdout,
    dead_code,
    unused_imports
)]

#[cfg(target_os = "linux")]
#[path = "../product/desktop/probe.rs"]
mod probe;
#[cfg(target_os = "linux")]
#[path = "../product/desktop/screen.rs"]
mod screen;
#[path = "../product/support/mod.rs"]
mod support;

#[cfg(target_os = "linux")]
mod computer_use;
mod figures;

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    let app = screen::App::on(
        screen::Screen::new(computer_use::SCREEN_SIZE),
        "computer.on = true",
    );
    app.allow_computer();
    figures::exit_code(&computer_use::measure(&app))
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("This benchmark needs X11.");
}
