//! A routine in each of three real apps, beside the same calls sent back to back.
//! `docs/figures.md` has the method.
#![allow(
    clippy::unwrap_used,
    clippy::expect_used,
    clippy::print_stdout,
    dead_code,
    unused_imports
)]

#[cfg(target_os = "linux")]
#[path = "../product/apps/mod.rs"]
mod apps;
#[path = "../product/support/mod.rs"]
mod support;
#[cfg(target_os = "linux")]
#[path = "../product/desktop"]
mod desktop {
    pub mod screen;
}

mod figures;
#[cfg(target_os = "linux")]
mod replaying;

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    figures::exit_code(&[
        replaying::in_django(),
        replaying::in_gitea(),
        replaying::in_wagtail(),
    ])
}

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("This benchmark's apps are installed only on Linux.");
}
