//! Gives the Windows program its manifest, by which Windows 11 24H2 and later open no console for
//! it at a double-click or at login. In a shell it stays a console program.

fn main() {
    println!("cargo::rerun-if-changed=packaging/windows/errand.manifest");
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|linker| linker == "msvc") {
        let manifest = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/packaging/windows/errand.manifest"
        );
        println!("cargo::rustc-link-arg-bins=/MANIFEST:EMBED");
        println!("cargo::rustc-link-arg-bins=/MANIFESTINPUT:{manifest}");
    }
}
