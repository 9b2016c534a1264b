//! On Linux, links the program so that the hub and every bridge hold less of it in memory.

#![allow(clippy::print_stdout, reason = "that is how cargo is told")]

use std::env;
use std::process::Command;

/// The first that reads packed relocations. Unpacked, they are 3 MB to read at each start.
const GLIBC: [u32; 2] = [2, 36];
const LAYOUT: &str = "packaging/linux/layout.ld";

fn main() {
    println!("cargo::rerun-if-changed={LAYOUT}");
    if env::var("HOST") == env::var("TARGET")
        && glibc_version().is_some_and(|version| *version >= GLIBC[..])
    {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,pack-relative-relocs");
        if env::var("PROFILE").is_ok_and(|profile| profile == "release") && has_usual_linker() {
            println!(
                "cargo::rustc-link-arg-bins=-T{}/{LAYOUT}",
                env::var("CARGO_MANIFEST_DIR").unwrap_or_default()
            );
        }
    }
}

/// mold and gold cannot read the layout.
fn has_usual_linker() -> bool {
    env::var_os("RUSTC_LINKER").is_none()
        && !env::var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| flags.contains("link"))
}

fn glibc_version() -> Option<Vec<u32>> {
    let said = Command::new("getconf")
        .arg("GNU_LIBC_VERSION")
        .output()
        .ok()?
        .stdout;
    String::from_utf8_lossy(&said)
        .trim()
        .strip_prefix("glibc ")?
        .split('.')
        .map(|part| part.parse().ok())
        .collect()
}
